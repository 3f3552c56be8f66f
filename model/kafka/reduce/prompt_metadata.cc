#include "model/kafka/reduce/prompt_metadata.h"

#include "model/kafka/protocol/follower.h"
#include "model/kafka/protocol/metadata.h"

namespace replicheck::kafka {
namespace {

bool FollowingChangesOnlyTheRole(const State& state, BrokerId id) {
  const Broker& broker = state.broker(id);
  // A former leader would forget its waiting writes, and a late message could be replaced.
  if (broker.role != Role::kNone || broker.late != Late::kNone) return false;
  if (broker.new_min_isr != state.controller.new_min_isr) return false;
  const bool would_cut_log = broker.cache.empty() && broker.log.leo() > broker.hw;
  return !would_cut_log && !broker.unregistered && !broker.flushing &&
         !state.overlooked.contains(id);
}

}  // namespace

ReductionInfo PromptMetadataInfo() {
  return {.name = "prompt-metadata",
          .field = &Reductions::prompt_metadata,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = (LossFeatures() | Features{"more than losses", "offset watcher"}),
          .needs = [](const Config& config) { return !config.rules.skip_same_leader; },
          .only_for_proofs = true,
          .builds_on = &Reductions::epoch_order};
}

void FollowAtOnce(const Config& config, State& state) {
  const Controller& controller = state.controller;
  BrokerSet told = config.brokers() - BrokerSet::Of(controller.leader);
  told = told - controller.unlisted;
  if (!config.kraft()) told = controller.leader == kNobody ? BrokerSet{} : told - controller.fenced;
  for (const BrokerId id : told) {
    if (state.broker(id).unread_versions == 0 || !FollowingChangesOnlyTheRole(state, id)) continue;
    state.broker(id).unread_versions = 0;
    MakeFollower(config, state, id, VersionAt(state, 0));
  }
}

}  // namespace replicheck::kafka
