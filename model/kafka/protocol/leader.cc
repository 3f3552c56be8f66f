#include "model/kafka/protocol/leader.h"

#include <algorithm>

#include "model/kafka/protocol/isr_changes.h"
#include "model/kafka/protocol/late_messages.h"
#include "model/kafka/protocol/metadata.h"
#include "model/kafka/protocol/replica.h"

namespace replicheck::kafka {
namespace {

// updateFollowerFetchState
void StorePosition(const Config& config, State& state, BrokerId id, const FetchRequest& request) {
  const bool moved = state.broker(id).position(request.follower) != request.offset;
  state.broker(id).set_position(request.follower, request.offset);
  if (moved) state.timed_out.erase(request.follower);
  TryToExpandIsr(config, state, id, request);
  if (moved || !config.fine_timing) TryToRaiseHw(config, state, id);
}

// The part of makeLeader for a new leader epoch.
void StartEpoch(const Config& config, State& state, BrokerId id, Epoch epoch) {
  Broker& broker = state.broker(id);
  if (!broker.leads()) {
    LeaveLateMessageOnNewRole(config, state, id);
    ForgetRole(broker, Role::kLeader);
  } else if (epoch > Later(broker.epoch) && !config.keeps_old_positions()) {
    broker.positions = {};
  }
  state.timed_out = {};
  broker.epoch = epoch;
  broker.epoch_start = broker.log.leo();
  if (config.rules.epoch_on_election) {
    broker.cache.Assign(broker.epoch, broker.epoch_start, /*evicting=*/true);
  }
}

}  // namespace

// checkCurrentLeaderEpoch
bool Serves(const Config& config, const Broker& leader, Epoch follower_epoch) {
  return leader.leads() && (!config.rules.fetch_fencing || leader.epoch == follower_epoch);
}

// fetchRecords. The answer carries the HW from before the follower's position is stored.
FetchAnswer HandleFetch(const Config& config, State& state, BrokerId id,
                        const FetchRequest& request) {
  const Broker& leader = state.broker(id);
  FetchAnswer answer{.outcome = Outcome::kPlain, .hw = leader.hw};
  if (request.offset > leader.log.leo()) answer.outcome = Outcome::kOutOfRange;
  if (request.last_epoch) {
    const std::optional<EpochEnd> end = EndOfEpoch(config, leader, *request.last_epoch);
    if (!end) {
      answer.outcome = Outcome::kOutOfRange;
    } else if (end->epoch < *request.last_epoch || end->offset < request.offset) {
      answer.outcome = Outcome::kDiverged;
      answer.divergence = *end;
    }
  }
  if (answer.outcome == Outcome::kPlain ||
      (answer.outcome == Outcome::kDiverged && !config.rules.ignore_diverged_fetch) ||
      (answer.outcome == Outcome::kOutOfRange && !config.rules.validate_fetch_offset)) {
    StorePosition(config, state, id, request);
  }
  return answer;
}

// makeLeader
void MakeLeader(const Config& config, State& state, BrokerId id, int age) {
  const PartitionVersion version = VersionAt(state, age);
  Broker& broker = state.broker(id);
  if (broker.leads() && version.epoch == broker.epoch) {
    // An AlterPartition answer may already have told it of this version, or of a newer one.
    if (age > broker.isr_versions_behind) return;
    if (age == broker.isr_versions_behind && !config.repeats_known_isr()) return;
  } else {
    StartEpoch(config, state, id, version.epoch);
  }
  broker.unlisted = version.unlisted;
  for (const BrokerId removed : version.unlisted) broker.set_position(removed, -1);
  AdoptIsr(config, state, id, version.isr, age);
  // The HW that it held as a follower now commits records, even if it has not risen.
  AnswerWaitingWrites(config, state, broker);
}

// maybeIncrementLeaderHW
void TryToRaiseHw(const Config& config, State& state, BrokerId id) {
  Broker& leader = state.broker(id);
  const Rules& rules = config.rules_at(leader.stage);
  if (rules.strict_min_isr && leader.isr.size() < MinIsrOf(config, leader)) return;
  int hw = leader.log.leo();
  for (const BrokerId follower : leader.maximal_isr() - BrokerSet::Of(id)) {
    hw = std::min(hw, leader.position(follower));
  }
  // shouldWaitForReplicaToJoinIsr
  if (const BrokerId awaited = config.hesitation.awaited;
      awaited != kNobody && awaited != id && !state.timed_out.contains(awaited)) {
    if (!rules.fetch_broker_epoch || MayTakeForAlive(config, state, leader, awaited)) {
      hw = std::min(hw, leader.position(awaited));
    }
  }
  if (hw > leader.hw) {
    FinishFlush(leader);
    leader.hw = hw;
    AnswerWaitingWrites(config, state, leader);
  }
}

// checkEnoughReplicasReachOffset
void AnswerWaitingWrites(const Config& config, State& state, Broker& leader) {
  const RecordSet covered = leader.log.Below(leader.hw).records();
  state.committed = state.committed | (covered - state.holes);
  if (!config.rules.min_isr || leader.maximal_isr().size() >= MinIsrOf(config, leader)) {
    state.acknowledged = state.acknowledged | (leader.waiting & covered);
  }
  leader.waiting = leader.waiting - covered;
}

}  // namespace replicheck::kafka
