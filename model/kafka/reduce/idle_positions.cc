#include "model/kafka/reduce/idle_positions.h"

namespace replicheck::kafka {

ReductionInfo IdlePositionsInfo() {
  return {.name = "idle-positions",
          .field = &Reductions::idle_positions,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = LossFeatures(),
          .only_for_proofs = true,
          .builds_on = &Reductions::epoch_order};
}

void ForgetIdlePositions(const Config& config, State& state) {
  for (const BrokerId id : config.brokers()) {
    Broker& leader = state.broker(id);
    if (leader.leads() && leader.hw == leader.log.leo()) {
      for (const BrokerId follower : config.brokers()) {
        if (leader.position(follower) <= leader.hw) leader.set_position(follower, -1);
      }
    }
  }
}

}  // namespace replicheck::kafka
