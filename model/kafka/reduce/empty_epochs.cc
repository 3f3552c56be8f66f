#include "model/kafka/reduce/empty_epochs.h"

#include "model/kafka/protocol/replica.h"

namespace replicheck::kafka {

ReductionInfo EmptyEpochsInfo() {
  return {.name = "empty-epochs",
          .field = &Reductions::empty_epochs,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = LossFeatures(),
          .only_for_proofs = true,
          .builds_on = &Reductions::epoch_order};
}

void ForgetEmptyEpochs(const Config& config, State& state) {
  const bool divergence_is_harmless = config.rules.trim_empty_epoch &&
                                      config.rules.ignore_diverged_fetch &&
                                      config.always(&Rules::truncate_before_hw);
  for (const BrokerId id : config.brokers() - BrokerSet::Of(state.controller.leader)) {
    Broker& broker = state.broker(id);
    if (broker.leads() && broker.waiting.empty() && !config.keeps_old_positions()) {
      ForgetRole(broker, Role::kNone);
    }
    if (!divergence_is_harmless) continue;
    EpochCache cache = broker.cache;
    cache.DropFrom(broker.log.leo());
    // A follower with no epoch at all cuts its log to its HW, and takes no stale answer.
    if (!cache.empty() || (broker.log.leo() == 0 && !config.takes_stale_answers())) {
      broker.cache = cache;
    }
  }
}

}  // namespace replicheck::kafka
