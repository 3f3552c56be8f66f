// Maps states with the same future to one. docs/reductions.md has the arguments.

#include "model/kafka/reductions.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "model/kafka/kafka_model.h"
#include "model/kafka/protocol.h"

namespace replicheck::kafka {
namespace {

constexpr int kMostRankedFaults = 6;  // Keeps the epochs of an unreduced replay within 64.

void ForgetSeenVersions(const Config& config, State& state) {
  int most_unseen = 0;
  for (int i = 0; i < config.replicas; ++i) {
    most_unseen = std::max<int>(most_unseen, state.brokers[i].unseen);
  }
  if (most_unseen == 0) state.controller.returned = {};
  const int kept = std::max(most_unseen - 1, 0);
  std::fill(state.backlog.begin() + kept, state.backlog.end(), OldVersion{});
}

// With `epoch_order`, a broker in an earlier epoch does nothing more until it takes up this one.
void ForgetEarlierEpochs(const Config& config, State& state) {
  const Controller& controller = state.controller;
  const bool leader_stays = state.faults == config.max_faults && controller.leader != kNobody &&
                            state.broker(controller.leader).running() &&
                            !config.rules.halt_on_truncation;
  for (const BrokerId id : config.brokers()) {
    Broker& broker = state.broker(id);
    if (broker.late_epoch != controller.epoch) ClearLate(broker);
    if (broker.unseen == 0) continue;
    int in_epoch = 1;
    while (id == controller.leader && in_epoch < broker.unseen &&
           state.backlog[in_epoch - 1].epochs_ago == 0) {
      ++in_epoch;
    }
    broker.unseen = in_epoch;
    if (broker.epoch == controller.epoch) continue;
    if (!broker.leads()) {
      if (!config.rules.skip_same_leader) ForgetRole(broker, Role::kNone);
      continue;
    }
    const bool skips = broker.epoch + 1 < controller.epoch;
    const bool keeps_positions = !skips || config.rules.keep_positions_on_skipped_epoch;
    const auto positions = broker.positions;
    const RecordSet waiting = broker.waiting;
    ForgetRole(broker, Role::kNone);
    if (leader_stays && id != controller.leader) continue;
    if (keeps_positions) broker.positions = positions;
    if (waiting.empty() && broker.positions == decltype(positions){}) continue;
    broker.waiting = waiting;
    broker.role = Role::kLeader;
    broker.epoch = controller.epoch - 1;
  }
}

// Keeps only a late fetch that claims more than its sender now has, and can arrive while the sender
// is fenced for a second time.
void DropHarmlessLateFetches(const Config& config, State& state) {
  for (const BrokerId id : config.brokers()) {
    Broker& broker = state.broker(id);
    if (broker.late == Late::kNone) continue;
    const bool fenced_again =
        broker.late == Late::kOutdatedFetch && state.controller.fenced.contains(id);
    const bool may_arrive = fenced_again || FaultsLeft(config, state, Fault::kIsolation) > 0;
    if (!may_arrive || broker.late_offset <= broker.log.leo()) ClearLate(broker);
  }
}

void ClearDeadBookkeeping(const Config& config, State& state) {
  const Rules& rules = config.rules;
  const bool power_may_fail = FaultsLeft(config, state, Fault::kPowerLoss) > 0;
  const bool may_crash =
      power_may_fail || FaultsLeft(config, state, Fault::kKill) > 0 || rules.halt_on_truncation;
  for (int i = 0; i < config.replicas; ++i) {
    Broker& broker = state.brokers[i];
    if (!power_may_fail) broker.flushed = 0;
    if (!may_crash && broker.running()) broker.saved_hw = 0;
    if (!broker.leads()) continue;
    if (broker.epoch_start <= broker.hw) broker.epoch_start = 0;
    // A position that cannot raise the HW or prove the follower caught up is as good as none.
    const int useful = broker.hw == broker.log.leo() ? broker.hw : broker.hw + 1;
    for (std::uint8_t& position : broker.positions) position = position > useful ? position : 0;
  }
}

void ClearDeadFields(const Config& config, State& state) {
  const Rules& rules = config.rules;
  if (!config.observed.broker_views) ClearDeadBookkeeping(config, state);
  if (!config.observed.record_offsets) state.record_offsets = {};
  RecordSet held;
  for (int i = 0; i < config.replicas; ++i) {
    Broker& broker = state.brokers[i];
    held = held | broker.log.records();
    if (!rules.unclean_restart_detection) broker.stopped_cleanly = false;
    if (broker.has_late_fetch() && rules.fetch_fencing &&
        state.broker(broker.late_leader).epoch > broker.late_epoch) {
      ClearLate(broker);
    }
  }
  if (!config.observed.epoch_numbers) {
    const RecordSet in_use =
        rules.epoch_truncation || config.observed.record_epochs ? held : RecordSet{};
    for (const RecordId record : RecordSet::UpTo(state.records) - in_use) {
      state.record_epochs[record] = 0;
    }
  }
  if (!rules.isr_broker_epoch) state.requested_restarted = false;
  if (!rules.isr_eligibility) {
    state.controller.returned = {};
    for (OldVersion& version : state.backlog) version.returned = {};
  }
}

// Calls `visit` on each field that holds an epoch, with what is added to the epoch there.
template <class Visit>
void ForEachEpoch(const Config& config, State& state, Visit visit) {
  visit(state.controller.epoch, 0);
  visit(state.consumer.last_epoch, 0);
  for (int record = 1; record <= state.records; ++record) visit(state.record_epochs[record], 0);
  for (int i = 0; i < config.replicas; ++i) {
    Broker& broker = state.brokers[i];
    visit(broker.epoch, 0);
    for (int offset = 0; offset <= state.records; ++offset) visit(broker.cache.starts[offset], 1);
    if (broker.late == Late::kNone) continue;
    visit(broker.late_epoch, 0);
    visit(broker.late_last_epoch, 1);
  }
}

void RenumberEpochs(const Config& config, State& state) {
  const Epoch newest = state.controller.epoch;
  if (newest < 2) return;
  std::uint64_t live = 1;
  ForEachEpoch(config, state, [&](std::uint8_t stored, int added) {
    live |= std::uint64_t{1} << stored >> added;
  });
  // Some rules ask whether a broker has missed an epoch, and old versions count back from now.
  const std::uint64_t all = (std::uint64_t{2} << newest) - 1;
  for (int i = 0; i < config.replicas; ++i) {
    const Broker& broker = state.brokers[i];
    if (broker.role > Role::kNone) live |= std::uint64_t{2} << broker.epoch & all;
    if (broker.unseen > 1)
      live |= all & ~(all >> (state.backlog[broker.unseen - 2].epochs_ago + 1));
  }
  if (live == all) return;
  std::array<std::uint8_t, 65> rank_after;  // Of each epoch plus one, itself plus one.
  rank_after[0] = 0;
  for (int epoch = 0; epoch <= newest; ++epoch) {
    rank_after[epoch + 1] = rank_after[epoch] + (live >> epoch & 1);
  }
  ForEachEpoch(config, state, [&](std::uint8_t& stored, int added) {
    stored = rank_after[stored + 1 - added] - 1 + added;
  });
}

// The parts of a broker that no renaming changes, those that change least often first.
std::array<std::uint64_t, 2> SymmetryKey(const State& state, BrokerId id) {
  const Controller& controller = state.controller;
  const Broker& broker = state.broker(id);
  std::array<std::uint64_t, offsetof(Broker, leader) / 8> words;
  std::memcpy(words.data(), &broker, sizeof(words));
  std::uint64_t rest = 0;
  for (const std::uint64_t word : words) rest = (rest ^ rest >> 29) * 0x9E3779B97F4A7C15 + word;
  const int position =
      controller.leader == kNobody ? 0 : state.broker(controller.leader).positions[id - 1];
  const std::uint64_t standing =
      (controller.leader == id ? 8 : 0) | (controller.isr.contains(id) ? 4 : 0) |
      (controller.fenced.contains(id) ? 2 : 0) | (controller.elr.contains(id) ? 1 : 0);
  return {standing << 32 | broker.epoch << 24 | broker.log.leo() << 16 | position << 8 | broker.hw,
          rest};
}

State Renamed(const Config& config, const State& old, const Renaming& renaming) {
  const auto rename = [&](BrokerId& id) {
    id = id == kNobody ? kNobody : renaming.node[id - 1] + 1;
  };
  const auto rename_all = [&](BrokerSet& set) { set.bits = renaming.set[set.bits]; };
  State state = old;
  int most_unseen = 0;
  for (int i = 0; i < config.replicas; ++i) {
    Broker& broker = state.brokers[renaming.node[i]] = old.brokers[i];
    most_unseen = std::max<int>(most_unseen, broker.unseen);
    rename(broker.leader);
    rename(broker.late_leader);
    if (!broker.leads()) continue;
    rename_all(broker.isr);
    rename_all(broker.proposed_isr);
    for (int j = 0; j < config.replicas; ++j) {
      broker.positions[renaming.node[j]] = old.brokers[i].positions[j];
    }
  }
  Controller& controller = state.controller;
  rename(controller.leader);
  rename(controller.last_known_leader);
  rename(controller.requested);
  rename_all(controller.isr);
  rename_all(controller.elr);
  rename_all(controller.fenced);
  rename_all(controller.returned);
  for (int index = 0; index < most_unseen - 1; ++index) {
    rename(state.backlog[index].leader);
    rename_all(state.backlog[index].isr);
    rename_all(state.backlog[index].returned);
  }
  rename_all(state.milestone_brokers);
  return state;
}

}  // namespace

Reductions SoundReductions(const Config& config, Reductions wanted, bool depends_on_order) {
  const Rules& rules = config.rules;
  const Observed& observed = config.observed;
  // These two reorder steps, and keep only the state that a run ends in.
  const bool may_reorder = rules.fetch_fencing &&
                           (rules.drop_stale_epoch_answer || !rules.epoch_truncation) &&
                           !depends_on_order && !observed.broker_views && !observed.record_order &&
                           !config.clients.retrying_producer && !config.clients.application;
  wanted.epoch_order &= may_reorder;
  wanted.late_fetches &= may_reorder && rules.fetch_broker_epoch && rules.isr_eligibility;
  wanted.epoch_ranks &= !observed.epoch_numbers && config.max_faults <= kMostRankedFaults;
  return wanted;
}

void KafkaModel::Reduce(State& state) const {
  const Reductions& reductions = config_.reductions;
  if (reductions.late_fetches) DropHarmlessLateFetches(config_, state);
  if (reductions.dead_fields) ClearDeadFields(config_, state);
  if (reductions.epoch_order) ForgetEarlierEpochs(config_, state);
  ForgetSeenVersions(config_, state);
  if (reductions.epoch_ranks) RenumberEpochs(config_, state);
  if (!reductions.symmetry) return;
  symmetry_.Canonicalize(
      state, [&](int node) { return SymmetryKey(state, node + 1); },
      [&](const State& old, const Renaming& renaming) { return Renamed(config_, old, renaming); });
}

}  // namespace replicheck::kafka
