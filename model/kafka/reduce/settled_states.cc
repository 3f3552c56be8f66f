#include "model/kafka/reduce/settled_states.h"

#include "model/kafka/reduce/future.h"

namespace replicheck::kafka {

bool IsSettled(const Config& config, const Observed& observed, const State& state) {
  // Runs without faults are kept, as they show whether any write is acknowledged at all.
  const BrokerId leader = state.controller.leader;
  if (state.faults == 0 || leader == kNobody || !GUARD(LeaderStays(config, state))) return false;
  // With acks=0 a write that never arrives is acknowledged too.
  if (!GUARD(config.acks != Acks::kNone || state.sent == config.writes)) return false;
  const Log& log = state.broker(leader).log;
  if (!GUARD(log.records().includes(state.committed | state.acknowledged | state.consumer.read))) {
    return false;
  }
  if (GUARD(!observed.log_pairs) && GUARD(!config.clients.reader)) return true;
  for (const BrokerId id : config.brokers()) {
    const Broker& broker = state.broker(id);
    if (!(GUARD(log.Below(broker.log.leo()) == broker.log) && GUARD(!broker.awaits_answer())))
      return false;
  }
  return true;
}

ReductionInfo SettledStatesInfo() {
  return {.name = "settled-states",
          .field = &Reductions::settled_states,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .owes = Owes::kNothingLost,
          .needs =
              [](const Config& config, const Observed& observed) {
                return AsksOnlyAboutLosses(config, observed) && GUARD(!observed.isr_logs) &&
                       !config.unlimited();
              },
          .only_for_proofs = true,
          .builds_on = {&Reductions::epoch_order}};
}

void DropSettledStates(const Config& config, const Observed& observed, KafkaSteps& steps) {
  steps.DropIf([&](const auto& step) { return IsSettled(config, observed, step.state); });
}

}  // namespace replicheck::kafka
