#include "properties/kafka/caveats.h"

#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "checker/random_run.h"

namespace replicheck::kafka {
namespace {

using absl::StrCat;

bool TakesSameSteps(const KafkaModel& model, const KafkaRun& run) {
  State state = run.states.front();
  for (const Action& action : run.actions) {
    const auto steps = SuccessorsOf(model, state);
    const auto same = std::ranges::find(steps, action, &Transition<State, Action>::action);
    if (same == steps.end()) return false;
    state = same->state;
  }
  return true;
}

// Whether the run fails to show the same thing once the rule is off.
bool NeedsRule(const KafkaModel& model, RuleField rule, const KafkaProperty& property,
               const KafkaRun& run) {
  Config config = model.config();
  config.rules.*rule = false;
  const KafkaModel without(config, model.reductions(), model.observed());
  if (property.info.kind != PropertyKind::kInvariant) return !TakesSameSteps(without, run);
  return !RunUntilHit(without, property, run.states.front(), run.actions);
}

const char* UnnoticedRestartCaveat(const Config& config) {
  if (config.kraft()) {
    return " needs narrow timing: the broker registers after its old lease has lapsed, but before "
           "the controller has fenced it (KAFKA-18106, fixed in 4.0). --rule "
           "shrink_on_reregistration=on leaves that out.";
  }
  return " needs a restart that the controller misses (KAFKA-1120, fixed in 2.2). The broker then "
         "gets its role back only when the controller fails over or the partition changes. --rule "
         "bounce_detection=on leaves that out.";
}

}  // namespace

void RequireRunWithoutReductions(const Config& config, const KafkaRun& run) {
  if (!TakesSameSteps(KafkaModel(config), run)) {
    throw std::logic_error("a trace does not replay without reductions");
  }
}

void AddCaveats(const KafkaModel& model, const KafkaProperty& property, const KafkaRun& run,
                Trace& trace) {
  for (const RuleInfo& rule : RuleTable()) {
    if (!rule.suspected_race || !(model.config().rules.*rule.field)) continue;
    if (!NeedsRule(model, rule.field, property, run)) continue;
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
    if (action.kind == Kind::kRestart && !run.states[i].controller.fenced.contains(action.broker)) {
      trace.caveats.push_back(StrCat("Step ", i + 1, UnnoticedRestartCaveat(model.config())));
    }
  }
}

}  // namespace replicheck::kafka
