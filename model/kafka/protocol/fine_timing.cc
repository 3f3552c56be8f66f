#include "model/kafka/protocol/fine_timing.h"

#include <algorithm>

#include "model/kafka/protocol/follower.h"
#include "model/kafka/protocol/isr_changes.h"
#include "model/kafka/protocol/metadata.h"
#include "model/kafka/protocol/producer.h"

namespace replicheck::kafka {
namespace {

// Keeps only the steps in which the hesitation makes a difference. It is rarely called, and
// inlining it would copy half of the protocol into the loop that every state goes through.
[[gnu::noinline]] void AddStepsWith(Hesitation hesitation, Config config, const State& state,
                                    const Scope& scope, KafkaSteps& steps) {
  config.hesitation = hesitation;
  thread_local KafkaSteps hesitant;
  hesitant.Reset(state);
  AddFollowerSteps(config, state, scope, hesitant);
  if (!hesitation.proposes_nobody) {
    AddProducerSteps(config, state, scope, hesitant);
    AddIsrChangeSteps(config, state, scope, hesitant);
    AddMetadataSteps(config, state, scope, hesitant);
  }
  for (auto& step : hesitant.all()) {
    const auto is_same = [&](const auto& known) {
      return known.action.kind == step.action.kind && known.action.broker == step.action.broker &&
             known.action.outcome == step.action.outcome && SameBytes(known.state, step.state);
    };
    if (std::ranges::any_of(steps.all(), is_same)) continue;
    step.action.hesitation = hesitation;
    step.action.unfair = true;
    steps.Add(step.action, step.state);
  }
}

}  // namespace

void AddFailedExpansions(const Config& config, const State& state, const Scope& scope,
                         KafkaSteps& steps) {
  const auto expands = [&](const auto& step) {
    const auto& [next, action] = step;
    return (action.kind == Kind::kFetch || action.kind == Kind::kLateFetch) &&
           next.broker(action.other).maximal_isr() != state.broker(action.other).maximal_isr();
  };
  if (std::ranges::none_of(steps.all(), expands)) return;
  AddStepsWith({.proposes_nobody = true}, config, state, scope, steps);
}

// A leader proposes nobody while an earlier request occupies its channel to the controller, or
// while it has not read that the follower is back. Its HW waits for a replica that was caught up
// within the lag time. Only the one that is furthest behind matters, so one is enough.
void AddHesitantSteps(const Config& config, const State& state, const Scope& scope,
                      KafkaSteps& steps) {
  const bool may_pass_over = config.rules.async_isr;
  if (may_pass_over) AddStepsWith({.proposes_nobody = true}, config, state, scope, steps);
  for (const BrokerId id : config.brokers()) {
    AddStepsWith({.awaited = id}, config, state, scope, steps);
    if (may_pass_over) AddStepsWith({id, true}, config, state, scope, steps);
  }
}

}  // namespace replicheck::kafka
