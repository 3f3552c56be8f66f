#include "properties/explain.h"

#include <map>
#include <stdexcept>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "checker/random_run.h"
#include "model/kafka/wording.h"

namespace replicheck::kafka {
namespace {

using absl::StrCat;

// How `record` left the broker's log for the last time.
std::string HowItLeft(const KafkaRun& run, RecordId record, BrokerId id) {
  const int step = LastStepMaking(
      run, [&](const State& state) { return !state.broker(id).log.records().contains(record); });
  if (step == 0) return "never fetched %s";
  const Kind kind = run.actions[step - 1].kind;
  return StrCat(kind == Kind::kPowerLoss  ? "lost %s with the power"
                : kind == Kind::kDiskWipe ? "lost %s with its disk"
                                          : "cut %s from its log",
                " at step ", step);
}

std::string HowItWasElected(const Config& config, const KafkaRun& run, BrokerId id) {
  const int step =
      LastStepMaking(run, [&](const State& state) { return state.controller.leader == id; });
  if (step == 0) return "The controller never took the leadership away from it.";
  const Controller& before = run.states[step - 1].controller;
  const char* why = before.isr.contains(id) ? "it was in the ISR, and no election compares logs"
                    : ElectedAsLastKnownLeader(config, run.states[step - 1], run.states[step])
                        ? "it was the last known leader, which needs no unclean election"
                    : before.elr.contains(id) ? "it was in the ELR, and no election compares logs"
                                              : "unclean election lets any running broker lead";
  return StrCat("It was elected at step ", step, " because ", why, ".");
}

void ListLostOffsets(const Config& config, const State& state, RecordSet lost, Trace& trace) {
  constexpr std::int64_t kMostEarlierOffsets = 100;
  for (const RecordId record : lost) {
    const int offset = state.offset_of(record);
    if (offset == kNowhere) continue;
    const std::int64_t end = config.RealOffset(offset + 1);
    for (auto real = std::max(config.RealOffset(offset), end - kMostEarlierOffsets); real < end;
         ++real) {
      trace.lost_offsets.push_back(real);
    }
  }
  std::ranges::sort(trace.lost_offsets);
  trace.lost_offsets.erase(std::unique(trace.lost_offsets.begin(), trace.lost_offsets.end()),
                           trace.lost_offsets.end());
}

bool HitsUnder(const Config& config, const KafkaProperty& property, const KafkaRun& run) {
  const std::optional<KafkaRun> other =
      RunUntilHit(KafkaModel(config), property, run.states.front(), run.actions);
  return other.has_value();
}

bool GoesAlikeUnder(const Config& config, const KafkaRun& run) {
  const KafkaModel model(config);
  State state = run.states.front();
  for (const Action& action : run.actions) {
    const auto steps = SuccessorsOf(model, state);
    const auto same = std::ranges::find(steps, action, &Transition<State, Action>::action);
    if (same == steps.end()) return false;
    state = same->state;
  }
  return true;
}

}  // namespace

std::string Capitalized(std::string text) {
  if (text.starts_with("broker") || text.starts_with("the")) text[0] = absl::ascii_toupper(text[0]);
  return text;
}

int FirstStepWhere(const KafkaRun& run, const std::function<bool(const State&)>& holds) {
  return static_cast<int>(std::ranges::find_if(run.states, holds) - run.states.begin());
}

int LastStepMaking(const KafkaRun& run, const std::function<bool(const State&)>& holds) {
  int step = static_cast<int>(run.actions.size());
  while (step > 0 && holds(run.states[step - 1])) --step;
  return step;
}

void MarkRecords(const KafkaRun& run, RecordSet records, Cell::Mark mark, Trace& trace) {
  for (std::size_t step = 0; step < run.states.size(); ++step) {
    BrokerId id = 0;
    for (Party& party : step == 0 ? trace.start : trace.steps[step - 1].after) {
      if (!party.log) continue;
      const Log& log = run.states[step].broker(++id).log;
      for (int offset = 0; offset < log.leo(); ++offset) {
        if (records.contains(log[offset])) party.log->cells[offset].mark = mark;
      }
    }
  }
}

void ExplainLoss(const Config& config, const KafkaRun& run, RecordSet lost, BrokerId broker,
                 Trace& trace) {
  const State& end = run.states.back();
  MarkRecords(run, lost, Cell::Mark::kLost, trace);
  ListLostOffsets(config, end, lost, trace);
  std::map<std::string, RecordSet> by_fate;
  for (const RecordId record : lost) {
    if (end.offset_of(record) != kNowhere) by_fate[HowItLeft(run, record, broker)].insert(record);
  }
  if (by_fate.empty()) return;
  for (const auto& [fate, records] : by_fate) {
    std::string sentence = StrCat(Capitalized(BrokerName(broker)), " ", fate, ".");
    sentence.replace(sentence.find("%s"), 2, RecordNames(end, records));
    trace.conclusion.push_back(sentence);
  }
  if (end.controller.leader != broker) return;
  trace.conclusion.back() += " " + HowItWasElected(config, run, broker);
  BrokerSet holders;
  for (const BrokerId id : config.brokers()) {
    if (!(end.broker(id).log.records() & lost).empty()) holders.insert(id);
  }
  trace.conclusion.push_back(
      holders.empty()
          ? "No replica has a copy any more."
          : StrCat("What is left on ", BrokerNames(holders),
                   " does not help: followers copy from the leader, never the other way."));
}

void RequireRunWithoutReductions(Config config, const KafkaRun& run) {
  config.reductions = {};
  if (!GoesAlikeUnder(config, run))
    throw std::logic_error("a trace does not replay without reductions");
}

void AddCaveats(const Config& config, const KafkaProperty& property, const KafkaRun& run,
                Trace& trace) {
  const auto needs = [&](const Config& without) {
    const bool by_last_state = property.info.kind == PropertyKind::kInvariant;
    return !(by_last_state ? HitsUnder(without, property, run) : GoesAlikeUnder(without, run));
  };
  for (const RuleInfo& rule : RuleTable()) {
    if (!rule.suspected_race || !(config.rules.*rule.field)) continue;
    Config without = config;
    without.rules.*rule.field = false;
    if (!needs(without)) continue;
    trace.caveats.push_back(
        StrCat("This run needs ", rule.reference, " (rule ", rule.name,
               "), which has been reproduced on real brokers of Kafka 4.4.0; `replicheck confirm` "
               "plays it on yours. --suspected-races off leaves it out."));
  }
  for (std::size_t i = 0; i < run.actions.size(); ++i) {
    const Action& action = run.actions[i];
    if (action.kind == Kind::kLateFetch || action.kind == Kind::kLateAnswer) {
      trace.caveats.push_back(StrCat("Step ", i + 1,
                                     " needs a message that is delayed for a long time. "
                                     "--late-messages off leaves such messages out."));
    }
    if (action.kind != Kind::kRestart || run.states[i].controller.fenced.contains(action.broker))
      continue;
    if (!config.kraft()) {
      trace.caveats.push_back(
          StrCat("Step ", i + 1,
                 " needs a restart that the controller misses (KAFKA-1120, fixed in 2.2). The "
                 "broker then gets its role back only when the controller fails over or the "
                 "partition changes. --rule bounce_detection=on leaves that out."));
    } else {
      trace.caveats.push_back(StrCat("Step ", i + 1,
                                     " needs narrow timing: the broker registers after its old "
                                     "lease has lapsed, but before the "
                                     "controller has fenced it (KAFKA-18106, fixed in 4.0). --rule "
                                     "shrink_on_reregistration=on "
                                     "leaves that out."));
    }
  }
}

}  // namespace replicheck::kafka
