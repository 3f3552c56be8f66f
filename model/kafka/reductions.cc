// Which reductions apply, and the two that rest on the order of steps.

#include "model/kafka/reductions.h"

#include <algorithm>

#include "model/kafka/kafka_model.h"
#include "model/kafka/protocol.h"

namespace replicheck::kafka {
namespace {

constexpr int kMostRankedFaults = 6;  // Keeps the epochs of an unreduced replay within 64.

void ForgetSeenVersions(const Config& config, State& state) {
  int most_unseen = 0;
  int marks_in_use = 0;  // Only a leader reads them, and to lead a broker must take up a version.
  for (int i = 0; i < config.replicas; ++i) {
    const Broker& broker = state.brokers[i];
    most_unseen = std::max<int>(most_unseen, broker.unseen);
    marks_in_use = std::max(marks_in_use, broker.unseen - (broker.leads() ? 0 : 1));
  }
  const int kept = std::max(most_unseen - 1, 0);
  std::fill(state.backlog.begin() + kept, state.backlog.end(), OldVersion{});
  if (marks_in_use == 0) {
    state.controller.returned = {};
  } else if (marks_in_use == kept) {
    state.backlog[kept - 1].returned = {};
  }
}

// With `epoch_order`, a broker in an earlier epoch does nothing more until it takes up this one.
void ForgetEarlierEpochs(const Config& config, State& state) {
  const Controller& controller = state.controller;
  const bool leader_stays = LeaderStays(config, state);
  for (const BrokerId id : config.brokers()) {
    Broker& broker = state.broker(id);
    if (broker.has_late_fetch() && broker.late_epoch != controller.epoch) ClearLate(broker);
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
    if (!broker.has_late_fetch()) continue;
    const bool fenced_again =
        broker.late == Late::kOutdatedFetch && state.controller.fenced.contains(id);
    const bool may_arrive = fenced_again || FaultsLeft(config, state, Fault::kIsolation) > 0;
    if (!may_arrive || broker.late_offset <= broker.log.leo()) ClearLate(broker);
  }
}

}  // namespace

Reductions SoundReductions(const Config& config, Reductions wanted, bool depends_on_order) {
  const Rules& rules = config.rules;
  const Observed& observed = config.observed;
  // These two reorder steps, and keep only the state that a run ends in.
  const bool may_reorder = rules.fetch_fencing && rules.async_isr &&
                           (rules.drop_stale_epoch_answer || !rules.epoch_truncation) &&
                           !depends_on_order && !observed.broker_views && !observed.record_order &&
                           !config.clients.retrying_producer && !config.clients.application;
  wanted.epoch_order &= may_reorder;
  wanted.late_fetches &= may_reorder && rules.fetch_broker_epoch && rules.isr_eligibility;
  wanted.lesser_faults &= !observed.broker_views;
  wanted.epoch_ranks &= !observed.epoch_numbers && config.max_faults <= kMostRankedFaults;
  return wanted;
}

void KafkaModel::ForgetAtOnce(State& state) const {
  const Reductions& reductions = config_.reductions;
  if (reductions.late_fetches) DropHarmlessLateFetches(config_, state);
  if (reductions.dead_fields && reductions.epoch_order) ClearPositionsOutsideIsr(config_, state);
}

void KafkaModel::Reduce(State& state) const {
  const Reductions& reductions = config_.reductions;
  if (reductions.dead_fields) ClearDeadFields(config_, state);
  if (reductions.epoch_order) ForgetEarlierEpochs(config_, state);
  if (reductions.dead_fields && reductions.epoch_order) ClearDeadFieldsOfEpoch(config_, state);
  ForgetSeenVersions(config_, state);
  if (reductions.epoch_ranks) RenumberEpochs(config_, state);
  if (reductions.symmetry) SortBrokers(config_, symmetry_, state);
}

}  // namespace replicheck::kafka
