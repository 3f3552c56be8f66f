#include "model/kafka/reduce/late_fetches.h"

#include "model/kafka/protocol/late_messages.h"
#include "model/kafka/reduce/epoch_order.h"
#include "model/kafka/reduce/future.h"

namespace replicheck::kafka {

namespace {

// Revision 1 overlooked this, and keeps the states that it always had.
bool MayProposeAStoppedBroker(const Config& config) {
  return config.repeats_known_isr() && config.revision > 1;
}

}  // namespace

ReductionInfo LateFetchesInfo() {
  return {.name = "late-fetches",
          .field = &Reductions::late_fetches,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = UsualFeatures() -
                        Features{"retrying producer", "application", "record order", "broker views",
                                 "states on the way", "fair loops", "fair loops in one epoch"},
          .needs = [](const Config& config) {
            return EpochOrderInfo().needs(config) && config.always(&Rules::fetch_broker_epoch) &&
                   config.rules.isr_eligibility;
          }};
}

void NarrowToHarmfulLateFetches(Config& config) {
  config.late_requests =
      config.late_requests && (config.rules.late_fetch_while_fenced ||
                               config.rules.unregistered_fetch || MayProposeAStoppedBroker(config));
}

void DropHarmlessLateFetches(const Config& config, State& state) {
  for (const BrokerId id : config.brokers()) {
    Broker& broker = state.broker(id);
    if (!broker.has_late_fetch()) continue;
    const bool stop_unnoticed = !broker.registered() && !state.controller.fenced.contains(id);
    if (stop_unnoticed && MayProposeAStoppedBroker(config)) continue;
    const bool fenced_again =
        broker.late == Late::kOutdatedFetch && state.controller.fenced.contains(id);
    const bool unchecked = config.rules.unregistered_fetch && broker.late != Late::kOutdatedFetch;
    const bool may_arrive = unchecked || fenced_again || MayStillBeIsolated(config, state, id);
    if (!may_arrive || broker.late_offset <= broker.log.leo()) ClearLate(broker);
  }
}

}  // namespace replicheck::kafka
