// The producer, the outbox that sends again, and Partition.appendRecordsToLeader.

#include "model/kafka/protocol.h"

namespace replicheck::kafka {
namespace {

RecordId NewRecord(State& state, MessageId message, Epoch epoch, Offset offset) {
  const RecordId record = ++state.records;
  state.record_messages.Set(record, message);
  state.record_offsets.Set(record, offset);
  state.record_epochs[record] = epoch;
  return record;
}

// The outbox sends a message again as a new one, which idempotence does not recognise.
bool ChecksSequences(const Config& config) {
  return config.clients.retrying_producer && config.idempotence && !config.outbox;
}

// ProducerAppendInfo.checkSequence. If an acknowledged predecessor is gone, the producer starts a
// new sequence (KIP-360).
bool InSequence(const State& state, const Broker& leader, MessageId message) {
  const MessageSet held = state.messages_of(leader.log.records());
  const MessageSet settled = held | state.messages_of(state.acknowledged);
  return held.contains(message) || (settled.includes(MessageSet::UpTo(message - 1)) &&
                                    MessageSet::UpTo(message).includes(held));
}

void Deliver(const Config& config, State& state, const Action& action) {
  Broker& leader = state.broker(action.broker);
  RecordId record = 0;
  if (ChecksSequences(config)) {
    for (const RecordId held : leader.log.records()) {
      if (state.message_of(held) == action.number) record = held;
    }
  }
  if (record == 0) {
    record = NewRecord(state, action.number, leader.epoch, leader.log.leo());
    AppendRecord(config, state, leader, record);
  }
  if (action.outcome != Outcome::kAnswerLost) {
    (config.acks == Acks::kAll ? leader.waiting : state.acknowledged).insert(record);
  }
  TryToRaiseHw(config, state, action.broker);
  if (ChecksSequences(config)) AnswerWaitingWrites(config, state, leader);
}

bool WouldTake(const Config& config, const State& state, BrokerId id, MessageId message) {
  const Broker& leader = state.broker(id);
  return AcceptsWrites(config, leader) && !EpochIsOver(config, state, leader) &&
         (!ChecksSequences(config) || InSequence(state, leader, message));
}

int RetriesLeft(const Config& config, const State& state) {
  const bool retries = config.acks != Acks::kNone || config.outbox;
  return config.clients.retrying_producer && retries ? config.retries - state.retries : 0;
}

// The producer's idea of the leader may be stale, so any broker that believes it leads may get it.
void AddSends(const Config& config, const State& state, Action action, KafkaSteps& steps) {
  for (const BrokerId id : config.brokers()) {
    if (!WouldTake(config, state, id, action.number)) continue;
    action.broker = id;
    action.outcome = Outcome::kPlain;
    Deliver(config, steps.Add(action, state), action);
    if (RetriesLeft(config, state) == 0 || config.outbox) continue;
    action.outcome = Outcome::kAnswerLost;
    Deliver(config, steps.Add(action, state), action);
  }
}

void AddFirstSends(const Config& config, const State& state, KafkaSteps& steps) {
  const bool may_retry = RetriesLeft(config, state) > 0;
  if (may_retry && !config.outbox) {
    const int unanswered = state.sent - state.messages_of(state.acknowledged).size();
    if (unanswered >= config.max_in_flight) return;
  }
  State sending = state;
  Action action{.kind = Kind::kWrite, .number = ++sending.sent};
  AddSends(config, sending, action, steps);
  if (config.acks != Acks::kNone && !may_retry) return;
  action.outcome = Outcome::kRequestLost;
  State& next = steps.Add(action, sending);
  if (config.acks == Acks::kNone) {
    next.acknowledged.insert(NewRecord(next, action.number, 0, kNowhere));
  }
}

// Whether the message arrives only if it is sent again. That can happen only finitely often, so
// such resends need no bound, and running out of retries cannot fake a loss.
bool NeedsResend(const Config& config, const State& state, MessageId message) {
  if (!config.clients.application || state.acting_leader() == kNobody) return false;
  if (!config.outbox && (config.retries == 0 || config.acks == Acks::kNone)) return false;
  const Log& log = state.broker(state.acting_leader()).log;
  const RecordSet passed = log.Below(config.outbox ? state.consumer.position : 0).records();
  return !state.messages_of(log.records() - passed).contains(message);
}

void AddResends(const Config& config, const State& state, KafkaSteps& steps) {
  const MessageSet done =
      config.outbox ? state.consumer.processed : state.messages_of(state.acknowledged);
  for (const MessageId message : MessageSet::UpTo(state.sent) - done) {
    State timed_out = state;
    for (const BrokerId id : config.brokers()) {
      for (const RecordId record : state.broker(id).waiting) {
        if (state.message_of(record) == message && !config.outbox) {
          timed_out.broker(id).waiting.erase(record);
        }
      }
    }
    Action action{.kind = Kind::kResend, .number = message};
    if (NeedsResend(config, state, message) &&
        WouldTake(config, state, state.acting_leader(), message)) {
      action.broker = state.acting_leader();
      action.outcome = Outcome::kNeeded;
      Deliver(config, steps.Add(action, timed_out), action);
    }
    if (RetriesLeft(config, state) == 0) continue;
    ++timed_out.retries;
    AddSends(config, timed_out, action, steps);
  }
}

}  // namespace

bool AcceptsWrites(const Config& config, const Broker& leader) {
  return leader.leads() && (config.acks != Acks::kAll || !config.rules.min_isr ||
                            leader.isr.size() >= config.effective_min_isr());
}

void AddProducerSteps(const Config& config, const State& state, KafkaSteps& steps) {
  if (state.records == kMaxRecords) return;  // See KafkaModel::AtCapacity.
  if (state.sent < config.writes) AddFirstSends(config, state, steps);
  if (config.clients.retrying_producer) AddResends(config, state, steps);
}

}  // namespace replicheck::kafka
