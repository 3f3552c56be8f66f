#include "confirm/stageable.h"

#include <sstream>

#include "model/kafka/protocol/rules.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck::confirm {
namespace {

constexpr std::int64_t kMostEarlierRecords = 10'000;  // They must fit into one fetch answer.

std::string WhyNotStageable(const kafka::Config& config, const ScriptStep& step) {
  switch (step.action.kind) {
    case kafka::Kind::kResend:
      return config.idempotence && !config.outbox ? "an idempotent producer's retry" : "";
    case kafka::Kind::kRead:
      return step.before.broker(step.action.broker).leads() ? "" : "a read from a follower";
    case kafka::Kind::kFetch:
      return step.action.outcome == kafka::Outcome::kAnswerDelayed ? "a delayed fetch answer" : "";
    case kafka::Kind::kListOffsets:
      return "a consumer's question for the latest offset";
    case kafka::Kind::kProcess:
    case kafka::Kind::kSeek:
      return "a step of the consuming application";
    case kafka::Kind::kWrite:
    case kafka::Kind::kLateFetch:
    case kafka::Kind::kTruncate:
    case kafka::Kind::kLateAnswer:
    case kafka::Kind::kMetadata:
    case kafka::Kind::kShrinkIsr:
    case kafka::Kind::kIsrRequest:
    case kafka::Kind::kIsrAnswer:
    case kafka::Kind::kKill:
    case kafka::Kind::kPowerLoss:
    case kafka::Kind::kDiskWipe:
    case kafka::Kind::kCleanShutdown:
    case kafka::Kind::kFence:
    case kafka::Kind::kIsolate:
    case kafka::Kind::kRestart:
    case kafka::Kind::kRejoin:
    case kafka::Kind::kMoveLeader:
      break;
  }
  return "";
}

}  // namespace

absl::Status CheckRules(const kafka::Config& config, const std::string& kafka_version) {
  // Not looked up among the known releases, so that a newer one counts as the newest of those.
  kafka::Version version;
  char dot = 0;
  std::istringstream(kafka_version) >> version.parts[0] >> dot >> version.parts[1] >> dot >>
      version.parts[2];
  ASSIGN_OR_RETURN(const kafka::Rules real, kafka::ResolveRules(version, kafka::Metadata::kKraft,
                                                                true, {{"elr", config.rules.elr}}));
  std::vector<std::string> foreign;
  if (!config.kraft()) foreign.emplace_back("ZooKeeper");
  for (const kafka::RuleInfo& rule : kafka::RuleTable()) {
    if (rule.suspected_race || config.rules.*rule.field == real.*rule.field) continue;
    foreign.push_back(rule.name + (config.rules.*rule.field ? "=on" : "=off"));
  }
  if (foreign.empty()) return absl::OkStatus();
  if (constexpr std::size_t kShown = 4; foreign.size() > kShown + 1) {
    foreign[kShown] = Counted(foreign.size() - kShown, "other rule");
    foreign.resize(kShown + 1);
  }
  return BadInput("the trace was made for ", Listed(foreign), ", which Kafka ", kafka_version,
                  " lacks. Find one with --kafka-version ", version.Line(),
                  ", or play this one all the same with --force");
}

absl::Status CheckSteps(const Script& script) {
  if (script.config.first_offset > kMostEarlierRecords) {
    return BadInput("the topic would have to be filled up to offset ", script.config.first_offset,
                    ", and the most is ", kMostEarlierRecords, ". Use a lower --first-offset");
  }
  for (std::size_t index = 0; index < script.steps.size(); ++index) {
    const std::string what = WhyNotStageable(script.config, script.steps[index]);
    if (!what.empty()) return BadInput("step ", index + 1, " is ", what, ", which is not staged");
  }
  return absl::OkStatus();
}

}  // namespace replicheck::confirm
