// The `dead-fields` reduction: a field that nothing will read gets one fixed value.

#include <algorithm>

#include "model/kafka/protocol.h"
#include "model/kafka/reductions.h"

namespace replicheck::kafka {
namespace {

// A position that cannot raise the HW or prove the follower caught up is as good as none.
void ClearDeadPositions(const Config& config, Broker& leader) {
  const int useful = leader.hw == leader.log.leo() ? leader.hw : leader.hw + 1;
  for (int i = 0; i < config.replicas; ++i)
    leader.positions[i] *= leader.positions[i] > useful ? 1 : 0;
}

void ClearDeadBookkeeping(const Config& config, State& state) {
  const bool power_may_fail = FaultsLeft(config, state, Fault::kPowerLoss) > 0;
  const bool may_crash = power_may_fail || FaultsLeft(config, state, Fault::kKill) > 0 ||
                         config.rules.halt_on_truncation;
  for (BrokerId id = 1; id <= config.replicas; ++id) {
    Broker& broker = state.broker(id);
    if (!power_may_fail) broker.flushed = 0;
    if (!may_crash) broker.saved_hw *= broker.running() ? 0 : 1;
    if (!broker.leads()) continue;
    broker.epoch_start *= broker.epoch_start > broker.hw ? 1 : 0;
    ClearDeadPositions(config, broker);
  }
}

void ClearDeadLateMessage(const Config& config, const State& state, Broker& broker) {
  const bool dead =
      broker.has_late_fetch()
          ? config.rules.fetch_fencing && state.broker(broker.late_leader).epoch > broker.late_epoch
          : broker.late == Late::kFetchAnswer && config.reductions.epoch_order &&
                LeaderStays(config, state) && broker.late_leader != state.controller.leader;
  if (dead) ClearLate(broker);
}

void ClearDeadRecordEpochs(const Config& config, State& state) {
  RecordSet in_use;
  if (config.rules.epoch_truncation || config.observed.record_epochs) {
    for (int i = 0; i < config.replicas; ++i) {
      in_use = in_use | state.brokers[i].log.records(state.records);
      in_use.insert(state.brokers[i].late_record);
    }
  }
  for (RecordId record = 1; record <= state.records; ++record) {
    state.record_epochs[record] *= in_use.contains(record) ? 1 : 0;
  }
}

// Only the controller's leader reads these marks, and only while it has yet to take up their
// versions. The newest mark of a broker makes the older ones idle, and so does the mark that a
// fenced broker has coming.
void ClearDeadReturns(State& state) {
  Controller& controller = state.controller;
  const BrokerId id = controller.leader;
  const int unseen = id == kNobody ? 0 : state.broker(id).unseen;
  if (unseen == 0) {
    controller.returned = {};
    return;
  }
  const Broker& leader = state.broker(id);
  const bool acting = id == state.acting_leader();
  // Those that it cannot propose before it takes up the version at hand, or a newer one.
  BrokerSet out_of_reach{0xFF};
  if (acting) {
    const bool may_shrink = leader.isr_age == (leader.proposal == Proposal::kAccepted ? 1 : 0);
    out_of_reach = may_shrink ? BrokerSet::Of(id) : leader.isr;
    if (leader.proposal != Proposal::kNone) out_of_reach = out_of_reach & leader.proposed_isr;
  }
  for (int age = unseen - 1; age > 0; --age) {
    OldVersion& version = state.backlog[age - 1];
    version.returned = version.returned - out_of_reach;
    out_of_reach = out_of_reach & version.isr;
  }
  controller.returned = controller.returned - out_of_reach - controller.fenced - BrokerSet::Of(id);
  BrokerSet idle = controller.returned | controller.fenced | BrokerSet::Of(id);
  for (int age = 1; age < unseen; ++age) {
    BrokerSet& returned = state.backlog[age - 1].returned;
    returned = returned - idle;
    idle = idle | returned;
  }
}

// If the leader stays and every log is a prefix of its own, no two logs will differ again, and no
// follower will lead. Each follower then gets the HW that its next fetch would bring.
void LevelFollowerHws(const Config& config, State& state) {
  const Broker& leader = state.broker(state.controller.leader);
  bool all_match = true;
  for (int i = 0; i < config.replicas; ++i) {
    const Broker& broker = state.brokers[i];
    all_match &= leader.log.Below(broker.log.leo()) == broker.log;
    all_match &= broker.late != Late::kFetchAnswer;
  }
  if (!all_match) return;
  for (int i = 0; i < config.replicas; ++i) {
    Broker& broker = state.brokers[i];
    broker.hw = std::min(leader.hw, broker.log.leo());
    broker.saved_hw = broker.running() ? 0 : broker.hw;
  }
}

}  // namespace

void ClearDeadFields(const Config& config, State& state) {
  const Rules& rules = config.rules;
  if (!config.observed.broker_views) ClearDeadBookkeeping(config, state);
  if (!config.observed.record_offsets) state.record_offsets = {};
  for (int i = 0; i < config.replicas; ++i) {
    Broker& broker = state.brokers[i];
    if (!rules.unclean_restart_detection) broker.stopped_cleanly = false;
    if (broker.late != Late::kNone) ClearDeadLateMessage(config, state, broker);
  }
  if (!config.observed.epoch_numbers) ClearDeadRecordEpochs(config, state);
  if (!rules.isr_broker_epoch) state.requested_restarted = false;
  if (!rules.isr_eligibility) {
    state.controller.returned = {};
    for (OldVersion& version : state.backlog) version.returned = {};
  }
}

// A follower outside the ISR gets in only by a fetch, which replaces its position. Another leader
// could add it, but that matters only if this one comes back with its positions.
void ClearPositionsOutsideIsr(const Config& config, State& state) {
  const BrokerId id = state.acting_leader();
  if (id == kNobody) return;
  if (LeadershipMayReturn(config, state) && config.rules.keep_positions_on_skipped_epoch) return;
  const Controller& controller = state.controller;
  Broker& leader = state.broker(id);
  BrokerSet may_count = leader.maximal_isr() | controller.isr | BrokerSet::Of(controller.requested);
  for (int age = 1; age < leader.unseen; ++age) may_count = may_count | state.backlog[age - 1].isr;
  for (const BrokerId follower : config.brokers() - may_count) leader.set_position(follower, -1);
}

void ClearDeadFieldsOfEpoch(const Config& config, State& state) {
  if (config.rules.isr_eligibility) ClearDeadReturns(state);
  const bool hws_are_read =
      config.observed.follower_hws || (config.clients.reader && config.read_from_followers);
  if (!hws_are_read && config.rules.truncate_in_fetch && LeaderStays(config, state)) {
    LevelFollowerHws(config, state);
  }
}

}  // namespace replicheck::kafka
