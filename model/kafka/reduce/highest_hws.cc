#include "model/kafka/reduce/highest_hws.h"

namespace replicheck::kafka {
namespace {

bool FollowersNeedNoHw(const Config& config) {
  const Rules& rules = config.rules;
  // A bounded check can fall back on the search for traces when a log loses its epochs.
  const bool keeps_epochs = rules.trim_empty_epoch && !config.takes_stale_answers();
  if (config.unlimited() && !keeps_epochs) return false;
  return GUARD(rules.epoch_on_election) && GUARD(rules.expand_needs_epoch_start);
}

}  // namespace

ReductionInfo HighestHwsInfo() {
  return {.name = "highest-hws",
          .field = &Reductions::highest_hws,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .owes = Owes::kMatchingSteps,
          .needs =
              [](const Config& config, const Observed& observed) {
                return GUARD(AsksOnlyAboutLosses(config, observed)) && FollowersNeedNoHw(config);
              },
          .only_for_proofs = true,
          .builds_on = {&Reductions::epoch_order}};
}

void RaiseHws(const Config& config, State& state) {
  for (int i = 0; i < config.broker_count(); ++i) {
    Broker& broker = state.brokers.values[i];
    if (GUARD(broker.waiting.empty())) {
      while (state.committed.contains(broker.log[broker.hw])) ++broker.hw;
    }
    broker.saved_hw = broker.running() ? 0 : broker.hw;
  }
}

bool MayCutToOwnHw(const Config& config, const State& state) {
  for (const BrokerId id : config.brokers()) {
    if (state.broker(id).cache.empty() && state.broker(id).log.leo() > 0) return true;
  }
  return false;
}

}  // namespace replicheck::kafka
