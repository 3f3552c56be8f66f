// Partition, on a broker that believes it leads.

#include <algorithm>

#include "model/kafka/protocol.h"

namespace replicheck::kafka {
namespace {

void AdoptIsr(const Config& config, State& state, BrokerId id, BrokerSet isr, int age) {
  Broker& leader = state.broker(id);
  leader.isr = isr;
  leader.isr_age = age;
  leader.proposal = Proposal::kNone;
  leader.proposed_isr = {};
  // Under ZooKeeper no LeaderAndIsr request repeats the leader's own change.
  if (!config.kraft()) leader.unseen = age;
  TryToRaiseHw(config, state, id);
}

// maybeExpandIsr
void TryToExpandIsr(const Config& config, State& state, BrokerId id, const FetchRequest& request) {
  const Rules& rules = config.rules;
  Broker& leader = state.broker(id);
  if (leader.isr.contains(request.follower) || leader.proposal != Proposal::kNone) return;
  if (request.offset < leader.hw) return;
  if (rules.expand_needs_epoch_start && request.offset < leader.epoch_start) return;
  if (rules.isr_eligibility && !KnownAlive(state, leader, request.follower)) return;
  if (rules.isr_broker_epoch && request.from_replaced_process) return;

  const BrokerSet isr = leader.isr | BrokerSet::Of(request.follower);
  const bool current = leader.isr_age == 0;
  if (!rules.async_isr) {
    if (!current) return;  // The conditional write to ZooKeeper fails.
    ChangeIsr(config, state, isr);
    AdoptIsr(config, state, id, isr, 0);
    return;
  }
  // AlterPartitionManager sends one request at a time, even if the partition has forgotten it.
  if (current && state.controller.requested != kNobody) return;
  leader.proposal = Proposal::kSent;
  leader.proposed_isr = isr;
  if (current) {
    state.controller.requested = request.follower;
    state.requested_restarted = request.from_replaced_process;
  }
}

// updateFollowerFetchState
void StorePosition(const Config& config, State& state, BrokerId id, const FetchRequest& request) {
  state.broker(id).set_position(request.follower, request.offset);
  TryToExpandIsr(config, state, id, request);
  TryToRaiseHw(config, state, id);
}

// maybeShrinkIsr, together with the controller's consent. A pending shrink binds the leader to
// nothing, so one that is accepted later, or never, allows no run that this does not.
void AddShrinks(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  const Broker& leader = state.broker(id);
  if (leader.isr_age != 0 || leader.proposal != Proposal::kNone) return;
  if (state.controller.requested != kNobody) return;
  const int isolations_left = FaultsLeft(config, state, Fault::kIsolation);
  BrokerSet lagging;
  BrokerSet healthy;  // Giving up on one of these is a fault.
  for (const BrokerId follower : leader.isr - BrokerSet::Of(id)) {
    if (config.rules.keep_caught_up_follower && leader.position(follower) == leader.log.leo()) {
      continue;
    }
    if (state.broker(follower).running() && !TruncatesForEver(config, state, follower)) {
      if (isolations_left == 0) continue;
      healthy.insert(follower);
    }
    lagging.insert(follower);
  }
  for (BrokerSet dropped = lagging; !dropped.empty();
       dropped.bits = (dropped.bits - 1) & lagging.bits) {
    const int isolations = (dropped & healthy).size();
    if (isolations > isolations_left) continue;
    State& next = steps.Add({.kind = Kind::kShrinkIsr,
                             .broker = id,
                             .outcome = isolations == 0 ? Outcome::kNeeded : Outcome::kPlain,
                             .dropped = dropped});
    CountFaults(config, next, Fault::kIsolation, isolations);
    const BrokerSet isr = leader.isr - dropped;
    ChangeIsr(config, next, isr);
    if (!config.rules.async_isr) {
      AdoptIsr(config, next, id, isr, 0);
      continue;
    }
    // The leader ignores an answer that carries a new leader epoch, and waits for the metadata.
    const bool same_epoch = next.controller.epoch == leader.epoch;
    next.broker(id).proposal = same_epoch ? Proposal::kAccepted : Proposal::kSent;
    next.broker(id).proposed_isr = isr;
  }
}

// handleAlterPartitionUpdate and handleAlterPartitionError
void AddIsrAnswer(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  const Broker& leader = state.broker(id);
  if (leader.proposal == Proposal::kAccepted) {
    State& next = steps.Add({.kind = Kind::kIsrAnswer, .broker = id});
    AdoptIsr(config, next, id, leader.proposed_isr, leader.isr_age - 1);
  } else if (leader.proposal == Proposal::kRefused) {
    State& next = steps.Add({.kind = Kind::kIsrAnswer, .broker = id, .outcome = Outcome::kRefused});
    next.broker(id).proposal = Proposal::kNone;
    next.broker(id).proposed_isr = {};
  }
}

}  // namespace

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
  const bool led_before = broker.leads();
  if (led_before && version.epoch == broker.epoch) {
    if (age > broker.isr_age) return;  // An AlterPartition answer has told it of a newer version.
    if (age == broker.isr_age && !config.rules.metadata_clears_pending_isr) return;
  } else {
    if (!led_before) {
      LeaveLateMessage(config, state, id, /*stops=*/false);
      ForgetRole(broker, Role::kLeader);
    } else if (version.epoch > broker.epoch + 1 && !config.rules.keep_positions_on_skipped_epoch) {
      broker.positions = {};
    }
    broker.epoch = version.epoch;
    broker.epoch_start = broker.log.leo();
    if (config.rules.epoch_on_election) {
      broker.cache.Assign(broker.epoch, broker.epoch_start, /*evicting=*/true);
    }
  }
  AdoptIsr(config, state, id, version.isr, age);
  // The HW that it held as a follower is now a leader's, even if it has not risen.
  AnswerWaitingWrites(config, state, broker);
}

// maybeIncrementLeaderHW
void TryToRaiseHw(const Config& config, State& state, BrokerId id) {
  Broker& leader = state.broker(id);
  if (config.rules.strict_min_isr && leader.isr.size() < config.effective_min_isr()) return;
  int hw = leader.log.leo();
  for (const BrokerId follower : leader.maximal_isr() - BrokerSet::Of(id)) {
    hw = std::min(hw, leader.position(follower));
  }
  if (hw > leader.hw) {
    leader.hw = hw;
    AnswerWaitingWrites(config, state, leader);
  }
}

// checkEnoughReplicasReachOffset
void AnswerWaitingWrites(const Config& config, State& state, Broker& leader) {
  const RecordSet covered = leader.log.Below(leader.hw).records();
  state.committed = state.committed | covered;
  if (!config.rules.min_isr || leader.maximal_isr().size() >= config.effective_min_isr()) {
    state.acknowledged = state.acknowledged | (leader.waiting & covered);
  }
  leader.waiting = leader.waiting - covered;
}

void AddLeaderSteps(const Config& config, const State& state, KafkaSteps& steps) {
  for (const BrokerId id : config.brokers()) {
    if (!state.broker(id).leads() || EpochIsOver(config, state, state.broker(id))) continue;
    AddIsrAnswer(config, state, id, steps);
    AddShrinks(config, state, id, steps);
  }
}

}  // namespace replicheck::kafka
