// The state of one Kafka partition. A field that its owner's role does not use is zero, so that
// equal situations are equal states.

#pragma once

#include <array>
#include <cstdint>

#include "model/kafka/log.h"

namespace replicheck::kafka {

using BrokerId = std::uint8_t;  // From 1.
using BrokerSet = SmallSet<std::uint8_t>;
using MessageId = std::uint8_t;  // From 1, in the order in which the application hands them over.
using MessageSet = SmallSet<std::uint16_t>;

inline constexpr BrokerId kNobody = 0;
inline constexpr int kMaxBrokers = 5;
inline constexpr int kMaxBacklog = 16;  // Old metadata versions that a broker can still take up.
inline constexpr Offset kNowhere = 15;  // The offset of a record that never reached a broker.

enum class Role : std::uint8_t {
  kStopped,
  kNone,        // Running, but has no metadata yet.
  kTruncating,  // A follower that must ask the leader where to cut its log.
  kFetching,
  kDiverged,  // A follower that has heard where to cut its log, and has not yet done so.
  kLeader,
};

// The leader's one pending ISR change.
enum class Proposal : std::uint8_t { kNone, kSent, kAccepted, kRefused };

// A message that may arrive after its follower has stopped or changed role.
enum class Late : std::uint8_t {
  kNone,
  kFetch,
  kOutdatedFetch,  // The sender's next process has been unfenced since.
  kEpochAnswer,
  kFetchAnswer,
};

// Symmetry compares the fields before `leader` as they are, so none of them may name a broker.
struct Broker {
  bool running() const { return role != Role::kStopped; }
  bool leads() const { return role == Role::kLeader; }
  bool follows() const { return role >= Role::kTruncating && role <= Role::kDiverged; }
  bool has_late_fetch() const { return late == Late::kFetch || late == Late::kOutdatedFetch; }
  BrokerSet maximal_isr() const { return isr | proposed_isr; }
  // The last fetch offset of a follower, or -1 if there has been none.
  int position(BrokerId follower) const { return positions[follower - 1] - 1; }
  void set_position(BrokerId follower, int offset) { positions[follower - 1] = offset + 1; }
  bool operator==(const Broker&) const = default;

  Log log;
  EpochCache cache;

  Offset hw = 0;
  Offset flushed = 0;   // No power loss takes the records below this.
  Offset saved_hw = 0;  // The checkpoint on disk lies between this and `hw`.
  Offset epoch_start = 0;
  Epoch epoch = 0;
  std::uint8_t unseen = 0;   // Metadata versions that it has yet to take up.
  std::uint8_t isr_age = 0;  // How many versions a leader's partition epoch is behind.
  Role role = Role::kStopped;

  RecordSet waiting;  // Appended with acks=all and not yet answered.
  Proposal proposal = Proposal::kNone;
  bool stopped_cleanly = false;
  Late late = Late::kNone;
  Offset late_offset = 0;
  Epoch late_epoch = 0;              // A late fetch's current leader epoch.
  std::uint8_t late_last_epoch = 0;  // One more than the epoch it asks or answers about, or 0.

  BrokerId leader = kNobody;  // Whom it follows.
  BrokerId late_leader = kNobody;
  BrokerSet isr;
  BrokerSet proposed_isr;
  Offset cut_at = 0;         // Where a diverged follower will cut.
  RecordId late_record = 0;  // What a late fetch answer carries.
  Offset late_hw = 0;
  std::array<std::uint8_t, kMaxBrokers> positions{};
  std::array<std::uint8_t, 4> padding{};
};

// A version of the partition's metadata that has been replaced.
struct OldVersion {
  bool operator==(const OldVersion&) const = default;

  std::uint8_t epochs_ago = 0;
  BrokerId leader = kNobody;  // Left out while `epochs_ago` is 0.
  BrokerSet isr;
  BrokerSet returned;
};

struct Controller {
  bool operator==(const Controller&) const = default;

  BrokerId leader = kNobody;
  BrokerId last_known_leader = kNobody;
  // The broker that the leader's AlterPartition request on its way would add. Any change of the
  // partition makes the request void.
  BrokerId requested = kNobody;
  BrokerSet isr;
  BrokerSet elr;
  BrokerSet fenced;
  BrokerSet returned;  // Registered or unfenced since this version was made.
  Epoch epoch = 0;
};

enum class Fault : std::uint8_t {
  kKill,
  kPowerLoss,
  kDiskWipe,
  kIsolation,
  kLeaderMove,
  kCleanRestart,
};
inline constexpr int kFaultKinds = 6;

struct Consumer {
  bool operator==(const Consumer&) const = default;

  RecordSet read;
  MessageSet processed;
  MessageSet processed_twice;
  Offset position = 0;
  Epoch last_epoch = 0;  // Of the record before `position`.
};

struct State {
  Broker& broker(BrokerId id) { return brokers[id - 1]; }
  const Broker& broker(BrokerId id) const { return brokers[id - 1]; }

  // The running broker that the controller names, once it has taken up that epoch.
  BrokerId acting_leader() const {
    if (controller.leader == kNobody) return kNobody;
    const Broker& named = broker(controller.leader);
    return named.leads() && named.epoch == controller.epoch ? controller.leader : kNobody;
  }

  Epoch epoch_of(RecordId record) const { return record_epochs[record]; }
  // 0 for the record that stands for all earlier offsets.
  MessageId message_of(RecordId record) const { return record_messages[record]; }
  Offset offset_of(RecordId record) const { return record_offsets[record]; }
  MessageSet messages_of(RecordSet some) const {
    MessageSet messages;
    for (const RecordId record : some) messages.insert(message_of(record));
    return messages;
  }
  bool operator==(const State&) const = default;

  std::array<Broker, kMaxBrokers> brokers{};
  Controller controller;
  std::array<OldVersion, kMaxBacklog> backlog{};  // The newest first.

  std::array<Epoch, kMaxRecords + 1> record_epochs{};
  Nibbles record_messages;
  Nibbles record_offsets;

  // History: the HW can fall, so these cannot be derived.
  RecordSet committed;
  RecordSet acknowledged;
  std::uint8_t records = 0;
  MessageId sent = 0;
  std::uint8_t retries = 0;
  Offset latest_reported = 0;  // The highest answer to ListOffsets.

  Consumer consumer;

  // Counted only for the kinds of fault that have a limit of their own.
  std::array<std::uint8_t, kFaultKinds> faults_by_kind{};
  std::uint8_t faults = 0;
  bool requested_restarted = false;  // `controller.requested` has restarted since its fetch.

  // How many of a goal's milestones the run has passed, and the brokers that passed them.
  std::uint8_t milestones = 0;
  BrokerSet milestone_brokers;
  std::array<std::uint8_t, 6> padding{};
};

}  // namespace replicheck::kafka
