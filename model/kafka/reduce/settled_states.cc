#include "model/kafka/reduce/settled_states.h"

#include "model/kafka/reduce/future.h"

namespace replicheck::kafka {
namespace {

bool IsSettled(const Config& config, const Observed& observed, const State& state) {
  // Runs without faults are kept, as they show whether any write is acknowledged at all.
  if (state.faults == 0 || !LeaderStays(config, state)) return false;
  // With acks=0 a write that never arrives is acknowledged too.
  if (config.acks == Acks::kNone && state.sent < config.writes) return false;
  const Log& log = state.broker(state.controller.leader).log;
  if (!log.records().includes(state.committed | state.acknowledged | state.consumer.read)) {
    return false;
  }
  if (!observed.log_pairs && !config.clients.reader) return true;
  for (const BrokerId id : config.brokers()) {
    const Broker& broker = state.broker(id);
    if (log.Below(broker.log.leo()) != broker.log || broker.late == Late::kFetchAnswer)
      return false;
  }
  return true;
}

}  // namespace

ReductionInfo SettledStatesInfo() {
  return {.name = "settled-states",
          .field = &Reductions::settled_states,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = LossFeatures() - Features{"ISR logs", "unlimited faults"},
          .only_for_proofs = true,
          .builds_on = &Reductions::epoch_order};
}

void DropSettledStates(const Config& config, const Observed& observed, KafkaSteps& steps) {
  steps.DropIf([&](const auto& step) { return IsSettled(config, observed, step.state); });
}

}  // namespace replicheck::kafka
