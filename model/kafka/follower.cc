// AbstractFetcherThread and ReplicaFetcherThread.

#include <algorithm>

#include "model/kafka/protocol.h"

namespace replicheck::kafka {
namespace {

struct Cut {
  Offset offset;
  bool settled = true;  // If not, the follower asks again about an earlier epoch.
};

// getOffsetTruncationState
Cut CutFor(const Config& config, const Broker& follower, std::optional<EpochEnd> answer) {
  if (!answer) return {follower.hw};
  const Offset leo = follower.log.leo();
  const std::optional<EpochEnd> own = config.rules.epoch_pair_truncation
                                          ? EndOfEpoch(config, follower, answer->epoch)
                                          : std::nullopt;
  if (!own) return {std::min(answer->offset, leo)};
  if (own->epoch != answer->epoch) return {std::min(own->offset, leo), false};
  return {std::min({own->offset, answer->offset, leo})};
}

// A follower without epochs has nothing to ask about.
void StartAsking(const Config& config, Broker& follower) {
  if (follower.cache.empty()) TruncateTo(config, follower, follower.hw);
  const bool asks = !follower.cache.empty() && !config.rules.truncate_in_fetch;
  follower.role = asks ? Role::kTruncating : Role::kFetching;
}

void ApplyEpochAnswer(const Config& config, Broker& follower, std::optional<EpochEnd> answer) {
  const Cut cut = CutFor(config, follower, answer);
  TruncateTo(config, follower, cut.offset);
  follower.role = Role::kFetching;
  if (!cut.settled) StartAsking(config, follower);
}

// truncateToEpochEndOffsets
void AskWhereToCut(const Config& config, Broker& follower, const Broker& leader) {
  if (config.rules.cut_to_current_hw) {
    TruncateTo(config, follower, leader.hw);
    follower.role = Role::kFetching;
  } else {
    ApplyEpochAnswer(config, follower, EndOfEpoch(config, leader, follower.cache.Latest()));
  }
}

FetchRequest NextRequest(const Config& config, const Broker& follower, BrokerId id) {
  FetchRequest request{.follower = id, .offset = follower.log.leo()};
  if (config.rules.truncate_in_fetch && !follower.cache.empty()) {
    request.last_epoch = follower.cache.Latest();
  }
  return request;
}

void HandleDivergence(const Config& config, Broker& follower, const FetchAnswer& answer) {
  const Offset cut = CutFor(config, follower, answer.divergence).offset;
  const Offset hw = std::min(answer.hw, follower.log.leo());
  if (config.rules.truncate_before_hw) {
    TruncateTo(config, follower, cut);
    return;
  }
  SetHw(follower, hw);
  follower.role = Role::kDiverged;
  follower.cut_at = cut;
}

// fetchOffsetAndTruncate
void HandleOutOfRange(const Config& config, State& state, BrokerId id) {
  Broker& follower = state.broker(id);
  const Offset leader_leo = state.broker(follower.leader).log.leo();
  if (leader_leo >= follower.log.leo()) return;
  if (config.rules.halt_on_truncation && !config.elects_uncleanly()) {
    ForgetRole(follower, Role::kNone);  // Its last request has been answered.
    StopProcess(config, state, id);
  } else {
    TruncateTo(config, follower, leader_leo);
  }
}

// An answer from an earlier epoch differs from a fresh one only if leadership has gone away and
// come back.
bool MayDelayAnswer(const Config& config, const State& state, const FetchRequest& request) {
  return config.delays_fetch_answers() && request.last_epoch && LeadershipMayReturn(config, state);
}

// One request and its answer. The leader learns what the follower holds only from the next one.
void AddFetches(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  const Broker& follower = state.broker(id);
  const Broker& leader = state.broker(follower.leader);
  const FetchRequest request = NextRequest(config, follower, id);

  // The last step is always the one in which the answer is lost. The others start from it.
  State& served = steps.Add({.kind = Kind::kFetch,
                             .broker = id,
                             .other = follower.leader,
                             .outcome = Outcome::kAnswerLost});
  const bool gives_up =
      follower.late == Late::kFetchAnswer && follower.late_leader == follower.leader;
  if (gives_up) ClearLate(served.broker(id));
  const FetchAnswer answer = HandleFetch(config, served, follower.leader, request);
  const bool leader_changed = !SameBytes(served.broker(follower.leader), leader);
  const auto answered = [&](Outcome outcome, int records = 0) -> State& {
    auto& [next, action] = steps.InsertBeforeLast();
    action.outcome = outcome;
    action.number = records;
    return next;
  };
  if (answer.outcome == Outcome::kDiverged) {
    HandleDivergence(config, answered(answer.outcome).broker(id), answer);
  } else if (answer.outcome == Outcome::kOutOfRange) {
    HandleOutOfRange(config, answered(answer.outcome), id);
  } else {
    for (int end = leader.log.leo(); end > request.offset; --end) {
      Broker& updated = answered(Outcome::kPlain, end - request.offset).broker(id);
      for (int offset = request.offset; offset < end; ++offset) {
        AppendRecord(config, state, updated, leader.log[offset]);
      }
      SetHw(updated, std::min<int>(answer.hw, end));
    }
    if (leader.log.leo() > request.offset && MayDelayAnswer(config, state, request)) {
      Broker& waiting = answered(Outcome::kAnswerDelayed, 1).broker(id);
      ClearLate(waiting);
      waiting.late = Late::kFetchAnswer;
      waiting.late_leader = follower.leader;
      waiting.late_offset = request.offset;
      waiting.late_record = leader.log[request.offset];
      waiting.late_hw = answer.hw;
    }
    if (const Offset hw = std::min(answer.hw, request.offset); hw != follower.hw) {
      SetHw(answered(Outcome::kPlain).broker(id), hw);
    } else {
      steps.last().action.outcome = Outcome::kPlain;  // An answer with no news is as good as lost.
    }
  }
  if (!leader_changed && !gives_up) steps.DropLast();
}

void AddLateFetch(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  const Broker& sender = state.broker(id);
  const Broker& leader = state.broker(sender.late_leader);
  if (!Serves(config, leader, sender.late_epoch) || EpochIsOver(config, state, leader)) return;
  // With fencing only a stop leaves a late fetch, so a running sender has restarted.
  FetchRequest request{.follower = id,
                       .offset = sender.late_offset,
                       .from_replaced_process = config.rules.fetch_fencing && sender.running()};
  if (sender.late_last_epoch != 0) request.last_epoch = sender.late_last_epoch - 1;
  // Replica.updateFetchStateOrThrow compares broker epochs only for a broker that is unfenced.
  const bool known_fenced = state.controller.fenced.contains(id) && leader.unseen == 0;
  if (sender.late == Late::kOutdatedFetch && !known_fenced) return;
  State& next = steps.Add({.kind = Kind::kLateFetch, .broker = id, .other = sender.late_leader});
  HandleFetch(config, next, sender.late_leader, request);
  ClearLate(next.broker(id));
}

void AddLateAnswer(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  const Broker& follower = state.broker(id);
  if (follower.role != Role::kTruncating || follower.leader != follower.late_leader) return;
  std::optional<EpochEnd> answer;
  if (follower.late_last_epoch != 0) {
    answer = {static_cast<Epoch>(follower.late_last_epoch - 1), follower.late_offset};
  }
  State& next = steps.Add({.kind = Kind::kLateAnswer, .broker = id, .other = follower.leader});
  ApplyEpochAnswer(config, next.broker(id), answer);
  ClearLate(next.broker(id));
}

// processFetchRequest, which takes any answer whose offset still fits.
void AddLateRecord(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  const Broker& follower = state.broker(id);
  if (follower.role != Role::kFetching || follower.leader != follower.late_leader) return;
  if (follower.log.leo() != follower.late_offset || EpochIsOver(config, state, follower)) return;
  Broker& updated =
      steps.Add({.kind = Kind::kLateAnswer, .broker = id, .other = follower.leader, .number = 1})
          .broker(id);
  AppendRecord(config, state, updated, follower.late_record);
  SetHw(updated, std::min(follower.late_hw, updated.log.leo()));
  ClearLate(updated);
}

}  // namespace

// makeFollower
void MakeFollower(const Config& config, State& state, BrokerId id, PartitionVersion version) {
  const Rules& rules = config.rules;
  Broker& broker = state.broker(id);
  const bool missed_epoch = version.epoch > broker.epoch + 1;
  if (rules.skip_same_leader && broker.follows() && broker.leader == version.leader &&
      !(rules.reconcile_missed_epoch && missed_epoch)) {
    broker.epoch = version.epoch;
    return;
  }
  LeaveLateMessage(config, state, id, /*stops=*/false);
  ForgetRole(broker, Role::kFetching);
  broker.epoch = version.epoch;
  broker.leader = version.leader;
  if (version.leader == kNobody) return;
  if (rules.cut_to_current_hw) {
    broker.role = Role::kTruncating;
  } else {
    StartAsking(config, broker);
  }
}

void LeaveLateMessage(const Config& config, State& state, BrokerId id, bool stops) {
  Broker& broker = state.broker(id);
  if (stops) {
    // Connections to the process end with it.
    if (broker.late >= Late::kEpochAnswer) ClearLate(broker);
    for (const BrokerId other : config.brokers()) {
      Broker& peer = state.broker(other);
      if (peer.late_leader == id && peer.late != Late::kEpochAnswer) ClearLate(peer);
    }
  }
  if (!config.leaves_late_messages()) return;
  if (broker.leader == kNobody || !state.broker(broker.leader).running()) return;
  const Broker& leader = state.broker(broker.leader);
  // With fencing, a fetch from before a change of role might as well have arrived before it.
  if (broker.role == Role::kFetching && (stops || !config.rules.fetch_fencing)) {
    const FetchRequest request = NextRequest(config, broker, id);
    broker.late = Late::kFetch;
    broker.late_leader = broker.leader;
    broker.late_offset = request.offset;
    broker.late_epoch = config.rules.fetch_fencing ? broker.epoch : 0;
    broker.late_last_epoch = request.last_epoch ? *request.last_epoch + 1 : 0;
  } else if (broker.role == Role::kTruncating && !stops && config.rules.epoch_truncation &&
             !config.rules.drop_stale_epoch_answer && Serves(config, leader, broker.epoch)) {
    const std::optional<EpochEnd> end = EndOfEpoch(config, leader, broker.cache.Latest());
    ClearLate(broker);
    broker.late = Late::kEpochAnswer;
    broker.late_leader = broker.leader;
    broker.late_offset = end ? end->offset : 0;
    broker.late_last_epoch = end ? end->epoch + 1 : 0;
  }
}

bool TruncatesForEver(const Config& config, const State& state, BrokerId id) {
  const Broker& follower = state.broker(id);
  if (config.rules.trim_empty_epoch || follower.role != Role::kTruncating) return false;
  const Broker& leader = state.broker(follower.leader);
  if (!Serves(config, leader, follower.epoch)) return false;
  Broker after = follower;
  AskWhereToCut(config, after, leader);
  return after == follower;
}

void AddFollowerSteps(const Config& config, const State& state, KafkaSteps& steps) {
  for (const BrokerId id : config.brokers()) {
    const Broker& broker = state.broker(id);
    if (broker.has_late_fetch()) AddLateFetch(config, state, id, steps);
    if (broker.late == Late::kEpochAnswer) AddLateAnswer(config, state, id, steps);
    if (broker.late == Late::kFetchAnswer) AddLateRecord(config, state, id, steps);
    if (broker.leader == kNobody || EpochIsOver(config, state, broker)) continue;
    const Action truncate{.kind = Kind::kTruncate, .broker = id, .other = broker.leader};
    if (broker.role == Role::kDiverged) {
      Broker& updated = steps.Add(truncate).broker(id);
      TruncateTo(config, updated, broker.cut_at);
      updated.role = Role::kFetching;
      updated.cut_at = 0;
    } else if (Serves(config, state.broker(broker.leader), broker.epoch)) {
      if (broker.role == Role::kFetching) {
        AddFetches(config, state, id, steps);
      } else {
        AskWhereToCut(config, steps.Add(truncate).broker(id), state.broker(broker.leader));
      }
    }
  }
}

}  // namespace replicheck::kafka
