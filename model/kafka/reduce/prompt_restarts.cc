#include "model/kafka/reduce/prompt_restarts.h"

#include "model/kafka/protocol/controller.h"
#include "model/kafka/protocol/stops.h"

namespace replicheck::kafka {

namespace {

// A cancel with unclean election can put a stopped broker into the ISR, and a higher metadata
// version lets a broker that starts later fetch unchecked.
bool RestartsStayAlike(const Config& config) {
  return config.kraft() && !(config.operations.reassignments > 0 && config.unclean_election) &&
         config.ever(&Rules::unregistered_fetch) == config.always(&Rules::unregistered_fetch);
}

}  // namespace

ReductionInfo PromptRestartsInfo() {
  return {.name = "prompt-restarts",
          .field = &Reductions::prompt_restarts,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = LossFeatures(),
          .needs = RestartsStayAlike,
          .only_for_proofs = true,
          .builds_on = &Reductions::highest_hws};
}

void RestartAtOnce(const Config& config, State& state) {
  const Controller& controller = state.controller;
  const BrokerSet of_concern = controller.isr | controller.elr | controller.offline |
                               state.stray_requests | BrokerSet::Of(controller.last_known_leader) |
                               BrokerSet::Of(controller.requested);
  for (const BrokerId id : controller.fenced - of_concern) {
    Broker& broker = state.broker(id);
    if (broker.running() || broker.late != Late::kNone) continue;
    if (broker.directory_failed) continue;
    StartProcess(config, broker, broker.hw);
    if (broker.registered()) NoteRegistration(broker);
  }
}

}  // namespace replicheck::kafka
