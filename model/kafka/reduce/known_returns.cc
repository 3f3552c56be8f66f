#include "model/kafka/reduce/known_returns.h"

namespace replicheck::kafka {

ReductionInfo KnownReturnsInfo() {
  return {.name = "known-returns",
          .field = &Reductions::known_returns,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = LossFeatures(),
          .needs = [](const Config& config) { return config.rules.isr_eligibility; },
          .only_for_proofs = true,
          .builds_on = &Reductions::epoch_order};
}

void ForgetReturns(const Config& config, State& state) {
  state.controller.unfenced_since = {};
  const BrokerId id = state.controller.leader;
  if (id == kNobody) return;
  Broker& leader = state.broker(id);
  for (int age = 1; age < leader.unread_versions; ++age) state.backlog[age - 1].unfenced_since = {};
  if (id == state.acting_leader() && leader.isr_versions_behind == 0 &&
      !config.repeats_known_isr() && leader.new_min_isr == state.controller.new_min_isr) {
    leader.unread_versions = 0;
  }
}

}  // namespace replicheck::kafka
