#include "model/kafka/reduce/epoch_order.h"

#include <algorithm>

#include "model/kafka/protocol/late_messages.h"
#include "model/kafka/protocol/replica.h"
#include "model/kafka/reduce/future.h"
#include "model/kafka/reduce/unchanged_answers.h"

namespace replicheck::kafka {
namespace {

// Only the leader can tell the versions of one epoch apart. Any other broker needs just the newest.
int UnreadVersionsOfNewestEpoch(const State& state, BrokerId id) {
  int count = 1;
  while (id == state.controller.leader && count < state.broker(id).unread_versions &&
         state.backlog[count - 1].epochs_ago == 0) {
    ++count;
  }
  return count;
}

// If an old leader is named again, it goes on with its waiting writes and its followers' positions.
// Nothing else of its old role can matter, and neither can the exact epoch in which it led.
void ForgetOldLeadership(const Config& config, Epoch newest, bool may_lead_again, Broker& broker) {
  const bool skips_epoch = Later(broker.epoch) < newest;
  const bool keeps_positions = !skips_epoch || config.keeps_old_positions();
  const auto positions = broker.positions;
  const RecordSet waiting = broker.waiting;
  ForgetRole(broker, Role::kNone);
  if (!may_lead_again) return;
  if (keeps_positions) broker.positions = positions;
  if (waiting.empty() && broker.positions == decltype(positions){}) return;
  broker.waiting = waiting;
  broker.role = Role::kLeader;
  broker.epoch = Earlier(newest);
}

bool EpochsAreSealedOff(const Config& config) {
  const Rules& rules = config.rules;
  // A follower that exits in an earlier epoch would use up --at-once sooner if that step moved.
  if (rules.halt_on_truncation && config.at_once < config.broker_count()) return false;
  return rules.fetch_fencing && (rules.async_isr || config.expansions_may_fail) &&
         (rules.drop_stale_epoch_answer || !rules.epoch_truncation) &&
         !RewrittenAnswersCanHarm(config);
}

}  // namespace

ReductionInfo EpochOrderInfo() {
  return {
      .name = "epoch-order",
      .field = &Reductions::epoch_order,
      .switched_by = ReductionInfo::Switch::kReductionOption,
      .sound_with = UsualFeatures() - Features{"retrying producer", "application", "record order",
                                               "broker views", "states on the way", "fair loops"},
      .needs = EpochsAreSealedOff};
}

void NarrowToNewestEpoch(const State& state, Scope& scope) {
  scope.first_epoch = state.controller.epoch;
  scope.undone_removals = false;
}

void ForgetEarlierEpochs(const Config& config, State& state) {
  const Controller& controller = state.controller;
  const bool leader_stays = LeaderStays(config, state);
  for (const BrokerId id : config.brokers()) {
    Broker& broker = state.broker(id);
    if (broker.has_late_fetch() && broker.late_epoch != controller.epoch) ClearLate(broker);
    if (broker.unread_versions == 0) continue;
    broker.unread_versions = UnreadVersionsOfNewestEpoch(state, id);
    if (broker.epoch == controller.epoch) continue;
    if (broker.leads()) {
      const bool may_lead_again = !leader_stays || id == controller.leader;
      ForgetOldLeadership(config, controller.epoch, may_lead_again, broker);
    } else if (!config.rules.skip_same_leader) {
      ForgetRole(broker, Role::kNone);
    }
  }
}

// Within one epoch a fault makes up to three versions, or five if a late or unregistered fetch
// undoes a shrink.
void NarrowToVersionsOfOneEpoch(const Config& config, Limits& most) {
  const bool undoes_shrinks = config.late_requests || config.ever(&Rules::unregistered_fetch);
  const int per_fault = (undoes_shrinks ? 5 : 3) + VersionsOfRules(config);
  most.old_versions = std::min(per_fault * UpsetsWithin(config, most.faults), kMaxBacklog);
  most.epochs_ago = 0;
}

}  // namespace replicheck::kafka
