#include "model/kafka/protocol/controller.h"

#include <algorithm>

#include "model/kafka/protocol/fault_budget.h"
#include "model/kafka/protocol/late_messages.h"
#include "model/kafka/protocol/metadata.h"

namespace replicheck::kafka {
namespace {

// maybePopulateTargetElr
void SetIsr(const Config& config, Controller& controller, BrokerSet isr) {
  const bool below_min_isr = config.rules.elr && isr.size() < config.effective_min_isr();
  controller.elr = below_min_isr ? (controller.elr | controller.isr) - isr : BrokerSet{};
  controller.isr = isr;
}

struct Candidates {
  BrokerSet brokers;
  bool unclean = false;
};

// electAnyLeader. No election compares logs.
Candidates CandidatesIn(const Config& config, const Controller& controller) {
  const BrokerSet live = config.brokers() - controller.fenced;
  const BrokerSet eligible = controller.isr.empty() ? controller.elr : controller.isr;
  if (!(eligible & live).empty()) return {eligible & live};
  BrokerSet last = BrokerSet::Of(controller.last_known_leader);
  if (config.rules.last_known_leader_unfenced) last = last & live;
  if (eligible.empty() && !last.empty()) return {last, true};
  return {config.elects_uncleanly() ? live : BrokerSet{}, true};
}

// tryElection
void Elect(const Config& config, Controller& controller, BrokerId winner, bool unclean) {
  if (!controller.isr.contains(winner)) controller.isr = BrokerSet::Of(winner);
  if (!config.kraft()) controller.isr = controller.isr - controller.fenced;
  controller.elr = unclean ? BrokerSet{} : controller.elr - controller.isr;
  controller.leader = winner;
  controller.last_known_leader = kNobody;
}

// PartitionChangeBuilder.build
void PublishIfChanged(const Config& config, State& state, const Controller& old) {
  Controller& now = state.controller;
  if (now.leader == old.leader && now.isr == old.isr && now.elr == old.elr) return;
  const bool shrank = !now.isr.includes(old.isr);
  if (now.leader != old.leader || (shrank && !config.rules.no_bump_on_shrink)) {
    now.epoch = Later(now.epoch);
  }
  Publish(config, state, old);
}

// The last step has changed the controller from `old`. If the partition now lacks a leader, this
// makes one step for each candidate. It also publishes the result.
void HoldElection(const Config& config, const Controller& old, KafkaSteps& steps) {
  Controller& now = steps.last().state.controller;
  // The controller looks at the partition only if it has changed, or a broker has been unfenced.
  const bool reconsidered = now.isr != old.isr || now.elr != old.elr || now.leader != old.leader ||
                            !now.fenced.includes(old.fenced);
  Candidates candidates =
      now.leader == kNobody && reconsidered ? CandidatesIn(config, now) : Candidates{};
  if (candidates.brokers.empty()) {
    if (config.rules.last_known_leader && now.leader == kNobody && old.leader != kNobody) {
      now.last_known_leader = old.leader;
    }
    PublishIfChanged(config, steps.last().state, old);
  }
  for (const BrokerId winner : candidates.brokers) {
    candidates.brokers.erase(winner);
    auto& [next, action] = candidates.brokers.empty() ? steps.last() : steps.InsertBeforeLast();
    action.other = winner;
    Elect(config, next.controller, winner, candidates.unclean);
    PublishIfChanged(config, next, old);
  }
}

// Without the ELR the last member usually stays listed, so that it can lead again when it returns.
void RemoveFromIsr(const Config& config, Controller& controller, BrokerId id) {
  if (controller.leader == id) controller.leader = kNobody;
  if (!controller.isr.contains(id)) return;
  const bool may_be_empty =
      config.rules.elr || (!config.rules.always_keep_last_isr && config.elects_uncleanly());
  if (controller.isr.size() > 1 || may_be_empty) {
    SetIsr(config, controller, controller.isr - BrokerSet::Of(id));
  }
}

// handleBrokerUnfenced
void Unfence(const Config& config, State& state, BrokerId id) {
  state.controller.fenced.erase(id);
  state.controller.unfenced_since.insert(id);
  // From now on a leader can tell that a fetch on its way is from the broker's earlier process.
  Broker& broker = state.broker(id);
  if (!config.rules.fetch_broker_epoch || !broker.has_late_fetch()) return;
  broker.late = Late::kOutdatedFetch;
  if (!config.rules.late_fetch_while_fenced) ClearLate(broker);
}

// alterPartition, for the expansion that is on its way.
void AddIsrRequest(const Config& config, const State& state, KafkaSteps& steps) {
  const Controller& controller = state.controller;
  if (controller.requested == kNobody) return;
  const BrokerSet isr = controller.isr | BrokerSet::Of(controller.requested);
  const bool refused = (config.rules.isr_eligibility && !(isr & controller.fenced).empty()) ||
                       (config.rules.isr_broker_epoch && state.requested_restarted);
  State& next = steps.Add({.kind = Kind::kIsrRequest,
                           .broker = controller.leader,
                           .other = controller.requested,
                           .outcome = refused ? Outcome::kRefused : Outcome::kPlain});
  Broker& sender = next.broker(controller.leader);
  if (sender.proposal == Proposal::kSent) {
    sender.proposal = refused ? Proposal::kRefused : Proposal::kAccepted;
  }
  next.controller.requested = kNobody;
  next.requested_restarted = false;
  if (!refused) ChangeIsr(config, next, isr);
}

// maybeFenceOneStaleBroker, for a broker that has stopped.
void AddFence(const Config& config, BrokerId id, KafkaSteps& steps) {
  steps.Add({.kind = Kind::kFence, .broker = id});
  Fence(config, id, steps);
}

// The same, for a broker that runs but whose heartbeats do not arrive.
void AddIsolation(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (!FaultAllowedNow(config, state, Fault::kIsolation)) return;
  State& next = steps.Add({.kind = Kind::kIsolate, .broker = id});
  CountFaults(config, next, Fault::kIsolation);
  Fence(config, id, steps);
}

// processBrokerHeartbeat, from a broker that is fenced.
void AddRejoin(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  State& next = steps.Add({.kind = Kind::kRejoin, .broker = id});
  Unfence(config, next, id);
  // ZooKeeper's controller sends it the current state, not the versions that it missed.
  if (Broker& broker = next.broker(id); !config.kraft() && broker.unread_versions > 1) {
    broker.unread_versions = 1;
    broker.isr_versions_behind = std::min(broker.isr_versions_behind, broker.unread_versions);
  }
  HoldElection(config, state.controller, steps);
}

// electLeaders, with any unfenced member of the ISR as the preferred leader.
void AddLeaderMoves(const Config& config, const State& state, KafkaSteps& steps) {
  const Controller& old = state.controller;
  if (old.leader == kNobody || !FaultAllowedNow(config, state, Fault::kLeaderMove)) return;
  for (const BrokerId id : old.isr - old.fenced - BrokerSet::Of(old.leader)) {
    State& next = steps.Add({.kind = Kind::kMoveLeader, .broker = id});
    CountFaults(config, next, Fault::kLeaderMove);
    next.controller.leader = id;
    PublishIfChanged(config, next, old);
  }
}

}  // namespace

void ChangeIsr(const Config& config, State& state, BrokerSet isr) {
  const Controller old = state.controller;
  SetIsr(config, state.controller, isr);
  // Under ZooKeeper the leader's own change of the ISR never starts a new leader epoch.
  if (config.kraft()) {
    PublishIfChanged(config, state, old);
  } else {
    Publish(config, state, old);
  }
}

// handleBrokerFenced
void Fence(const Config& config, BrokerId id, KafkaSteps& steps) {
  Controller& controller = steps.last().state.controller;
  const Controller old = controller;
  controller.fenced.insert(id);
  RemoveFromIsr(config, controller, id);
  HoldElection(config, old, steps);
}

// ClusterControlManager.registerBroker. The broker tells the controller whether it stopped cleanly.
void Register(const Config& config, BrokerId id, KafkaSteps& steps) {
  State& state = steps.last().state;
  const Controller old = state.controller;
  Controller& controller = state.controller;
  if (config.rules.unclean_restart_detection && !state.broker(id).stopped_cleanly) {
    RemoveFromIsr(config, controller, id);
    controller.elr.erase(id);
  }
  state.broker(id).stopped_cleanly = false;
  if (controller.requested == id) state.requested_restarted = true;
  // A request from the leader's earlier process has a stale broker epoch, and so is void.
  if (old.leader == id) {
    controller.requested = kNobody;
    state.requested_restarted = false;
  }
  // In KRaft a broker that was fenced stays so until it has caught up with the metadata.
  if (!config.kraft() || !controller.fenced.contains(id)) Unfence(config, state, id);
  HoldElection(config, old, steps);
}

void AddControllerSteps(const Config& config, const State& state, KafkaSteps& steps) {
  AddIsrRequest(config, state, steps);
  for (const BrokerId id : config.brokers()) {
    const bool fenced = state.controller.fenced.contains(id);
    if (!state.broker(id).running()) {
      if (!fenced) AddFence(config, id, steps);
    } else if (fenced) {
      AddRejoin(config, state, id, steps);
    } else {
      AddIsolation(config, state, id, steps);
    }
  }
  AddLeaderMoves(config, state, steps);
}

}  // namespace replicheck::kafka
