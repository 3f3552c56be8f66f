#include "audit/prover.h"

#include <algorithm>
#include <tuple>

#include "model/kafka/run.h"
#include "program/check_options.h"
#include "program/run_check.h"
#include "properties/families.h"
#include "text/status.h"

namespace replicheck::audit {
namespace {

std::vector<Setting> CheckSettings(const Case& in, const Demand& demand, int writes) {
  std::vector<Setting> settings = in.Settings();
  settings.push_back({"writes", absl::StrCat(writes)});
  std::ranges::move(demand.Settings(), std::back_inserter(settings));
  settings.push_back({"property", kProperty});
  return settings;
}

kafka::Fault FaultOfStep(kafka::Kind kind) {
  switch (kind) {
    case kafka::Kind::kKill:
      return kafka::Fault::kKill;
    case kafka::Kind::kPowerLoss:
      return kafka::Fault::kPowerLoss;
    case kafka::Kind::kDiskWipe:
      return kafka::Fault::kDiskWipe;
    case kafka::Kind::kCleanShutdown:
      return kafka::Fault::kCleanRestart;
    case kafka::Kind::kMoveLeader:
      return kafka::Fault::kLeaderMove;
    default:
      return kafka::Fault::kIsolation;
  }
}

// One step may count as several faults, so the states tell.
absl::StatusOr<Mix> MixOfTrace(const Trace& trace) {
  ASSIGN_OR_RETURN(const kafka::SavedRun saved, kafka::RunOfTrace(trace));
  const kafka::KafkaRun& run = saved.run;
  Mix mix{};
  for (std::size_t i = 0; i < run.actions.size(); ++i) {
    mix[static_cast<int>(FaultOfStep(run.actions[i].kind))] +=
        run.states[i + 1].faults - run.states[i].faults;
  }
  return mix;
}

auto Complexity(const Loss& loss) {
  return std::tuple(SizeOf(loss.mix), loss.run->caveats.size(), loss.run->steps.size());
}

}  // namespace

Trace Loss::ToTrace() const {
  Trace trace = *run;
  trace.settings = CheckSettings(in, Demand::UpTo(mix), writes);
  return trace;
}

Answer Prover::Ask(const Cases& cases, const Demand& demand, Effort effort) {
  std::vector<Question> questions;
  for (const Case& in : cases) {
    if (!in.AcceptsWrites()) continue;
    Knowledge* known = &known_[in.Key()];
    if (in.ephemeral_storage) questions.push_back({&in, demand.WithStopsAsWipes(), known});
    questions.push_back({&in, demand, known});
  }
  if (std::optional<Loss> loss = SmallestLoss(questions)) return {.loss = std::move(loss)};

  // Most losses need just one write, and a search with one is several times cheaper.
  const int most_writes = effort == Effort::kQuick ? 1 : writes_;
  for (const int writes : {1, most_writes}) {
    for (const Question& question : questions) {
      if (IsClear(question, writes)) continue;
      if (effort != Effort::kRecall && IsWorthTrying(question, writes)) {
        const absl::Status status = Search(question, writes);
        if (!status.ok()) status_ = absl::InternalError(status.message());
      }
      if (std::optional<Loss> loss = SmallestLoss({question})) return {.loss = std::move(loss)};
      if (!IsClear(question, writes)) return {};
    }
  }
  return {.survives = true};
}

void Prover::Allow(Clock::time_point deadline, Clock::duration patience) {
  search_.deadline = deadline;
  patience_ = patience;
}

bool Prover::CanSearch() const {
  return status_.ok() && search_.ReasonToStop() == StopReason::kNone;
}

bool Prover::IsClear(const Question& question, int writes) {
  return std::ranges::any_of(question.known->clear, [&](const Bounds& clear) {
    return clear.Includes({question.demand, writes});
  });
}

std::optional<Loss> Prover::SmallestLoss(const std::vector<Question>& questions) {
  std::optional<Loss> smallest;
  for (const Question& question : questions) {
    for (const Loss& loss : question.known->losses) {
      if (!question.demand.Allows(loss.mix)) continue;
      if (smallest && Complexity(*smallest) <= Complexity(loss)) continue;
      smallest = loss;
      smallest->in = *question.in;
    }
  }
  return smallest;
}

// A search starts afresh, so one that was cut short is repeated only with clearly more time.
bool Prover::IsWorthTrying(const Question& question, int writes) const {
  if (!CanSearch() || question.in->config.replicas > kafka::kMaxBrokers) return false;
  const Clock::duration time =
      search_.deadline ? std::min(patience_, *search_.deadline - Clock::now()) : patience_;
  return std::ranges::none_of(question.known->unfinished, [&](const Attempt& attempt) {
    return attempt.bounds.demand == question.demand && attempt.bounds.writes == writes &&
           time / 3 * 2 <= attempt.too_short;
  });
}

absl::Status Prover::Search(const Question& question, int writes) {
  const Clock::time_point start = Clock::now();
  SearchOptions search = search_;
  if (search.deadline && *search.deadline - start > patience_) search.deadline = start + patience_;
  const Options options = OptionsOf(CheckSettings(*question.in, question.demand, writes), "audit");
  ASSIGN_OR_RETURN(const Plan plan, PlanOf({KafkaFamily()}, options, Purpose::kExhaustive));
  ASSIGN_OR_RETURN(CheckResult result, RunCheck(plan, search));
  ++searches_;

  PropertyResult& found = result.properties.front();
  Knowledge& known = *question.known;
  if (found.clear_up_to_faults) {
    known.clear.push_back({question.demand.AtMost(*found.clear_up_to_faults), writes});
  }
  if (found.trace) {
    ASSIGN_OR_RETURN(const Mix mix, MixOfTrace(*found.trace));
    known.losses.push_back(
        {*question.in, mix, writes, std::make_shared<const Trace>(*std::move(found.trace))});
  } else if (found.verdict != Verdict::kHolds) {
    stopped_by_ = result.stopped_by;
    const bool timed_out = search.ReasonToStop() == StopReason::kTime;
    known.unfinished.push_back(
        {{question.demand, writes}, timed_out ? Clock::now() - start : Clock::duration::max()});
  }
  return absl::OkStatus();
}

}  // namespace replicheck::audit
