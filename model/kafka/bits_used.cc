// How many bits each field needs. The engine checks every state against this.

#include "checker/packing.h"
#include "model/kafka/kafka_model.h"

namespace replicheck::kafka {
namespace {

// Within some number of faults, each as the bits that it can use.
struct Ranges {
  Ranges(const Config& config, int faults) {
    const bool resends = config.clients.retrying_producer;
    records = resends && config.clients.application
                  ? kMaxRecords
                  : config.base() + config.writes + (resends ? config.retries : 0);
    // A fault brings a new epoch when its broker is given up on, when a late request has put it
    // back, and when it returns. Followers that exit bring their own.
    const int halts = config.rules.halt_on_truncation ? config.replicas : 0;
    const int epochs = std::min((4 + halts) * faults, 254);
    const bool one_epoch = config.reductions.epoch_order;
    const int per_fault = one_epoch ? (config.leaves_late_messages() ? 5 : 3) : 6 + 2 * halts;
    old_versions = std::min(per_fault * faults, kMaxBacklog);
    offset = BitsFor(records);
    epoch = BitsFor(epochs + 1);
    age = BitsFor(old_versions + 1);
    broker = BitsFor(config.replicas);
  }

  int records;
  int old_versions;
  std::uint8_t offset;
  std::uint8_t epoch;
  std::uint8_t age;
  std::uint8_t broker;
};

Broker BrokerBits(const Config& config, const Ranges& range, BrokerId id) {
  const Rules& rules = config.rules;
  Broker bits;
  for (int offset = 0; offset < range.records; ++offset) bits.log.ids.Set(offset, range.offset);
  for (int offset = 0; rules.epoch_truncation && offset <= range.records; ++offset) {
    bits.cache.starts[offset] = range.epoch;
  }
  bits.hw = bits.flushed = bits.saved_hw = bits.epoch_start = range.offset;
  bits.epoch = range.epoch;
  bits.unseen = bits.isr_age = range.age;
  bits.role = static_cast<Role>(BitsFor(static_cast<int>(Role::kLeader)));
  bits.waiting = RecordSet::UpTo(config.acks == Acks::kAll ? range.records : 0);
  bits.stopped_cleanly = config.limit(Fault::kCleanRestart) > 0;
  bits.leader = range.broker;
  bits.isr = config.brokers();
  if (rules.async_isr) {
    bits.proposal = static_cast<Proposal>(BitsFor(static_cast<int>(Proposal::kRefused)));
    bits.proposed_isr = config.brokers();
  }
  if (rules.truncate_in_fetch && !rules.truncate_before_hw) bits.cut_at = range.offset;
  if (config.leaves_late_messages()) {
    bits.late = static_cast<Late>(BitsFor(static_cast<int>(Late::kEpochAnswer)));
    bits.late_leader = range.broker;
    bits.late_offset = range.offset;
    if (rules.fetch_fencing) bits.late_epoch = range.epoch;
    if (rules.epoch_truncation) bits.late_last_epoch = range.epoch;
  }
  if (config.delays_fetch_answers()) {
    bits.late = static_cast<Late>(BitsFor(static_cast<int>(Late::kFetchAnswer)));
    bits.late_leader = range.broker;
    bits.late_offset = bits.late_record = bits.late_hw = range.offset;
  }
  for (const BrokerId other : config.brokers() - BrokerSet::Of(id)) {
    bits.positions[other - 1] = BitsFor(range.records + 1);
  }
  return bits;
}

void AddClientBits(const Config& config, const Ranges& range, State& bits) {
  bits.sent = BitsFor(config.writes);
  if (config.clients.retrying_producer) bits.retries = BitsFor(config.retries);
  if (config.clients.offset_watcher) bits.latest_reported = range.offset;
  if (config.clients.reader) bits.consumer.read = RecordSet::UpTo(range.records);
  if (!config.clients.application) return;
  bits.consumer.processed = bits.consumer.processed_twice = MessageSet::UpTo(config.writes);
  bits.consumer.position = range.offset;
  bits.consumer.last_epoch = range.epoch;
}

}  // namespace

State KafkaModel::BitsUsed(int faults) const {
  const Ranges range(config_, faults);
  const BrokerSet everyone = config_.brokers();
  State bits;
  for (const BrokerId id : everyone) bits.broker(id) = BrokerBits(config_, range, id);
  bits.controller = {range.broker, range.broker, range.broker, everyone,
                     everyone,     everyone,     everyone,     range.epoch};
  bits.requested_restarted = true;
  for (int index = 0; index < range.old_versions; ++index) {
    bits.backlog[index] = config_.reductions.epoch_order
                              ? OldVersion{0, kNobody, everyone, everyone}
                              : OldVersion{range.age, range.broker, everyone, everyone};
  }
  const bool keeps_offsets = config_.observed.record_offsets || !config_.reductions.dead_fields;
  for (int record = 1; record <= range.records; ++record) {
    bits.record_epochs[record] = range.epoch;
    bits.record_messages.Set(record, BitsFor(config_.writes));
    if (keeps_offsets) bits.record_offsets.Set(record, kNowhere);
  }
  bits.committed = bits.acknowledged = RecordSet::UpTo(range.records);
  bits.records = range.offset;
  AddClientBits(config_, range, bits);
  bits.faults = BitsFor(faults);
  for (int kind = 0; kind < kFaultKinds; ++kind) {
    const int limit = config_.fault_limits[kind];
    if (limit < config_.max_faults) bits.faults_by_kind[kind] = BitsFor(limit);
  }
  bits.milestones = BitsFor(milestones_.size());
  if (!milestones_.empty()) bits.milestone_brokers = everyone;
  return bits;
}

}  // namespace replicheck::kafka
