#include "model/kafka/reduce/prompt_restarts.h"

#include "model/kafka/protocol/stops.h"

namespace replicheck::kafka {

ReductionInfo PromptRestartsInfo() {
  return {.name = "prompt-restarts",
          .field = &Reductions::prompt_restarts,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = LossFeatures(),
          .needs = [](const Config& config) { return config.kraft(); },
          .only_for_proofs = true,
          .builds_on = &Reductions::highest_hws};
}

void RestartAtOnce(const Config& config, State& state) {
  const Controller& controller = state.controller;
  const BrokerSet of_concern = controller.isr | controller.elr | state.stray_requests |
                               BrokerSet::Of(controller.last_known_leader) |
                               BrokerSet::Of(controller.requested);
  for (const BrokerId id : controller.fenced - of_concern) {
    Broker& broker = state.broker(id);
    if (broker.running() || broker.late != Late::kNone) continue;
    StartProcess(config, broker, broker.hw);
    if (broker.registered()) broker.stopped_cleanly = false;
  }
}

}  // namespace replicheck::kafka
