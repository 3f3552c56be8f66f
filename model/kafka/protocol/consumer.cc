#include "model/kafka/protocol/consumer.h"

#include "model/kafka/protocol/replica.h"

namespace replicheck::kafka {
namespace {

// The reader gets all that is below the HW of any broker that serves it, even a deposed leader.
void AddReads(const Config& config, const State& state, const Scope& scope, KafkaSteps& steps) {
  for (const BrokerId id : config.brokers()) {
    const Broker& broker = state.broker(id);
    if (broker.unregistered) continue;
    if (!broker.leads() && !(config.read_from_followers && broker.follows())) continue;
    const RecordSet visible =
        broker.log.Below(broker.hw).records() - RecordSet::UpTo(config.base()) - state.holes;
    if (state.consumer.read.includes(visible) || !scope.includes(broker)) continue;
    steps.Add({.kind = Kind::kRead, .broker = id}).consumer.read = state.consumer.read | visible;
  }
}

// OffsetFetcher.validatePositionsIfNeeded, or else auto.offset.reset=latest. A consumer also
// passes over a hole.
std::optional<Offset> PositionToSeek(const Config& config, const State& state,
                                     const Broker& leader) {
  const Consumer& consumer = state.consumer;
  if (config.rules.consumer_validation && consumer.position > 0) {
    const std::optional<EpochEnd> end = EndOfEpoch(config, leader, consumer.last_epoch);
    if (end && end->offset < consumer.position) return end->offset;
  }
  if (consumer.position > leader.log.leo()) return leader.hw;
  if (consumer.position < leader.hw && state.holes.contains(leader.log[consumer.position])) {
    return consumer.position + 1;
  }
  return std::nullopt;
}

// The application's consumer moves back if the log was cut, or else processes the next record.
void AddApplicationStep(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  const Broker& leader = state.broker(id);
  const auto move_to = [&](Consumer& consumer, Offset position) {
    consumer.position = position;
    const bool keeps_epoch = config.rules.consumer_validation && position > 0;
    consumer.last_epoch = keeps_epoch ? state.epoch_of(leader.log[position - 1]) : kFirstEpoch;
  };
  const bool unfair = id != state.acting_leader();
  if (const std::optional<Offset> target = PositionToSeek(config, state, leader)) {
    const Action seek{.kind = Kind::kSeek, .broker = id, .number = *target, .unfair = unfair};
    move_to(steps.Add(seek).consumer, *target);
  } else if (state.consumer.position < leader.hw) {
    const MessageId message = state.message_of(leader.log[state.consumer.position]);
    const Action process{.kind = Kind::kProcess, .broker = id, .number = message, .unfair = unfair};
    Consumer& next = steps.Add(process).consumer;
    if (next.processed.contains(message) && !config.skip_duplicates) {
      next.processed_twice.insert(message);
    }
    next.processed.insert(message);
    move_to(next, next.position + 1);
  }
}

}  // namespace

// Partition.fetchOffsetForTimestamp
bool ReportsLatestOffset(const Config& config, const Broker& leader) {
  return !config.rules.monotonic_list_offsets || leader.hw >= leader.epoch_start;
}

void AddConsumerSteps(const Config& config, const State& state, const Scope& scope,
                      KafkaSteps& steps) {
  if (config.clients.reader) AddReads(config, state, scope, steps);
  const BrokerId id = state.acting_leader();
  if (config.clients.application && config.rules.consumer_asks_old_leader) {
    for (const BrokerId old : config.brokers()) {
      if (old != id && state.broker(old).leads()) AddApplicationStep(config, state, old, steps);
    }
  }
  if (id == kNobody) return;
  const Broker& leader = state.broker(id);
  if (config.clients.offset_watcher && ReportsLatestOffset(config, leader) &&
      leader.hw > state.latest_reported) {
    steps.Add({.kind = Kind::kListOffsets, .broker = id}).latest_reported = leader.hw;
  }
  if (config.clients.application) AddApplicationStep(config, state, id, steps);
}

}  // namespace replicheck::kafka
