#include "model/kafka/reduce/known_returns.h"

namespace replicheck::kafka {

ReductionInfo KnownReturnsInfo() {
  return {
      .name = "known-returns",
      .field = &Reductions::known_returns,
      .switched_by = ReductionInfo::Switch::kReductionOption,
      .owes = Owes::kMatchingSteps,
      .needs = [](const Config& config, const Observed&) { return config.rules.isr_eligibility; },
      .only_for_proofs = true,
      .builds_on = {&Reductions::idle_versions}};
}

void ForgetReturns(const Config& config, State& state) {
  state.controller.unfenced_since = {};
  for (OldVersion& version : state.backlog) version.unfenced_since = {};
  const BrokerId id = state.acting_leader();
  if (id == kNobody) return;
  Broker& leader = state.broker(id);
  if (GUARD(leader.isr_versions_behind == 0) && GUARD(!config.repeats_known_isr())) {
    leader.unread_versions = 0;
  }
}

}  // namespace replicheck::kafka
