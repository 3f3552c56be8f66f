#include "model/kafka/protocol/controller.h"

#include <algorithm>

#include "model/kafka/protocol/fault_budget.h"
#include "model/kafka/protocol/follower.h"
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

// LeaderAcceptor. Without fine timing a new disk may win, and has then kept its directory's id.
BrokerSet AcceptableLeaders(const Config& config, const State& state) {
  BrokerSet acceptable = config.brokers() - state.controller.fenced;
  for (const BrokerId id : config.fine_timing ? acceptable : BrokerSet{}) {
    if (state.broker(id).new_directory) acceptable.erase(id);
  }
  return acceptable;
}

// electAnyLeader. No election compares logs.
Candidates CandidatesIn(const Config& config, const State& state) {
  const Controller& controller = state.controller;
  const BrokerSet live = AcceptableLeaders(config, state);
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
  // A replica on a disk that it has not reported wins no election, so this one kept its directory
  // id.
  if (now.leader != old.leader && now.leader != kNobody && !config.fine_timing) {
    state.broker(now.leader).new_directory = false;
  }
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
  Candidates candidates = now.leader == kNobody && reconsidered
                              ? CandidatesIn(config, steps.last().state)
                              : Candidates{};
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
  if (config.fine_timing) state.unnoticed_returns.insert(id);
  // A leader reads the metadata in order, so it first has to read the versions made before this.
  const BrokerId leader = state.controller.leader;
  if (leader == kNobody || state.broker(leader).unread_versions == 0)
    state.never_unfenced.erase(id);
  state.overlooked.erase(id);
  // From now on a leader can tell that a fetch on its way is from the broker's earlier process.
  Broker& broker = state.broker(id);
  if (!config.rules.fetch_broker_epoch || broker.late != Late::kFetch) return;
  broker.late = Late::kOutdatedFetch;
  if (!config.rules.late_fetch_while_fenced) ClearLate(broker);
}

// alterPartition, for the expansion that is on its way.
void AddIsrRequest(const Config& config, const State& state, KafkaSteps& steps) {
  const Controller& controller = state.controller;
  if (controller.requested == kNobody) return;
  const BrokerSet isr = controller.isr | BrokerSet::Of(controller.requested);
  const bool stale = config.rules.isr_broker_epoch && state.requested_restarted;
  const bool refused =
      stale || (config.rules.isr_eligibility && !(isr & controller.fenced).empty());
  State& next = steps.Add({.kind = Kind::kIsrRequest,
                           .broker = controller.leader,
                           .other = controller.requested,
                           .outcome = refused ? Outcome::kRefused : Outcome::kPlain});
  Broker& sender = next.broker(controller.leader);
  if (sender.proposal == Proposal::kSent) {
    sender.proposal = refused ? Proposal::kRefused : Proposal::kAccepted;
  }
  ForgetIsrRequest(next);
  if (!refused) {
    ChangeIsr(config, next, isr);
  } else if (config.rules.bump_epoch_on_refusal) {
    Publish(config, next, controller);
  } else if (config.rules.retried_isr_request && !stale) {
    // What was refused may have been a retry. The refusal changes no epoch, so the first copy,
    // which is still on its way, stays valid.
    next.stray_requests.insert(controller.requested);
    if (state.requested_without_epoch) next.strays_without_epoch.insert(controller.requested);
  }
}

// alterPartition, for a shrink that is on its way.
void AddShrinkConsent(const Config& config, const State& state, KafkaSteps& steps) {
  if (state.requested_shrink.empty()) return;
  const Controller& old = state.controller;
  State& next = steps.Add(
      {.kind = Kind::kIsrRequest, .broker = old.leader, .dropped = state.requested_shrink});
  ChangeIsr(config, next, old.isr - state.requested_shrink);
  // The leader ignores an answer that carries a new leader epoch, and waits for the metadata.
  Broker& sender = next.broker(old.leader);
  if (sender.proposal == Proposal::kSent && next.controller.epoch == old.epoch) {
    sender.proposal = Proposal::kAccepted;
  }
}

// alterPartition, for the first copy of a request. The leader waits for no answer to it.
void AddLateIsrRequests(const Config& config, const State& state, KafkaSteps& steps) {
  const Controller& controller = state.controller;
  for (const BrokerId id : state.stray_requests) {
    const BrokerSet isr = controller.isr | BrokerSet::Of(id);
    if (!(isr & controller.fenced).empty()) continue;
    ChangeIsr(config,
              steps.Add({.kind = Kind::kLateIsrRequest, .broker = controller.leader, .other = id}),
              isr);
  }
}

// The registration of a broker that has been running without one.
void AddRegistration(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (!MayRegister(config, state, id)) return;
  const auto add = [&](Outcome outcome, bool fetch_lacks_epoch) {
    Broker& broker =
        steps.Add({.kind = Kind::kRegister, .broker = id, .outcome = outcome}).broker(id);
    broker.fetch_lacks_epoch = fetch_lacks_epoch;
    broker.unregistered = false;
    // It serves nobody until it has read its own registration, so no older version can make it
    // lead.
    broker.unread_versions = std::min<std::uint8_t>(broker.unread_versions, 1);
    Register(config, id, steps);
  };
  const bool fetches = SendsFetches(config, state.broker(id)) && state.broker(id).leader != kNobody;
  add(Outcome::kPlain, fetches);
  if (fetches && config.fine_timing) add(Outcome::kRequestLost, false);
}

// handleAssignReplicasToDirs, which up to Kafka 4.2 builds its change as if the ELR were off. The
// step need not come: a wipe may also leave the directory's id as it was.
void AddDirectoryAssignment(const Config& config, const State& state, BrokerId id,
                            KafkaSteps& steps) {
  const Broker& broker = state.broker(id);
  if (!broker.new_directory || !broker.registered()) return;
  if (state.controller.elr.empty() && !config.fine_timing) return;
  State& next = steps.Add({.kind = Kind::kAssignDirectory, .broker = id});
  next.broker(id).new_directory = false;
  if (config.rules.assignment_empties_elr) next.controller.elr = {};
  Publish(config, next, state.controller);
}

// maybeFenceOneStaleBroker, for a process that has stopped.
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
  for (const BrokerId id :
       (old.isr & AcceptableLeaders(config, state)) - BrokerSet::Of(old.leader)) {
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

// A controller that notices every restart reacts as if it had fenced the broker first, so the
// registration can wait for that step.
bool MayRegister(const Config& config, const State& state, BrokerId id) {
  return !config.notices_every_restart() || state.controller.fenced.contains(id);
}

// handleBrokerFenced
void Fence(const Config& config, BrokerId id, KafkaSteps& steps) {
  State& state = steps.last().state;
  Controller& controller = state.controller;
  const Controller old = controller;
  if (config.fine_timing && !old.fenced.contains(id)) {
    state.fenced_since.insert(id);
    state.unnoticed_fencings.insert(id);
  }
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
  if (config.fine_timing) state.never_unfenced.insert(id);
  // A request that names the broker epoch of its earlier process is now stale.
  if (controller.requested == id && !state.requested_without_epoch)
    state.requested_restarted = true;
  if (config.rules.isr_broker_epoch && !state.strays_without_epoch.contains(id))
    state.stray_requests.erase(id);
  // A request from the leader's earlier process has a stale broker epoch, and so is void.
  if (old.leader == id) VoidIsrRequests(state);
  // In KRaft a broker that was fenced stays so until it has caught up with the metadata.
  if (!config.kraft() || !controller.fenced.contains(id)) Unfence(config, state, id);
  const bool missed = !config.notices_every_restart() && !old.fenced.contains(id);
  if (missed && config.rules.no_role_after_missed_restart) state.overlooked.insert(id);
  const std::size_t first_outcome = steps.all().size() - 1;
  HoldElection(config, old, steps);
  if (old.leader != id) return;
  // It serves nobody until it has read its registration, and with it the version that deposes it.
  for (auto& step : steps.all().subspan(first_outcome)) step.state.broker(id).unread_versions = 1;
}

void AddControllerSteps(const Config& config, const State& state, KafkaSteps& steps) {
  AddIsrRequest(config, state, steps);
  AddShrinkConsent(config, state, steps);
  AddLateIsrRequests(config, state, steps);
  const BrokerSet victims = PossibleVictims(config, state);
  for (const BrokerId id : config.brokers()) {
    const bool fenced = state.controller.fenced.contains(id);
    if (!state.broker(id).registered()) {
      if (!fenced) AddFence(config, id, steps);
      if (state.broker(id).unregistered) AddRegistration(config, state, id, steps);
    } else if (fenced) {
      AddRejoin(config, state, id, steps);
    } else if (victims.contains(id)) {
      AddIsolation(config, state, id, steps);
    }
    AddDirectoryAssignment(config, state, id, steps);
  }
  AddLeaderMoves(config, state, steps);
}

}  // namespace replicheck::kafka
