// Everything that fixes one state space of the Kafka model.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/kafka/rules.h"
#include "model/kafka/state.h"
#include "model/kafka/versions.h"

namespace replicheck::kafka {

inline constexpr int kMaxFaults = 25;  // Keeps every epoch within a byte.

// The clients beyond a producer that sends each message once. Each adds states, so a search has
// only those that its properties are about.
struct Clients {
  bool operator==(const Clients&) const = default;

  bool retrying_producer = false;  // Also the outbox, if that is set.
  bool reader = false;
  bool offset_watcher = false;
  bool application = false;  // A consumer with a position, which processes each record.
};

// docs/reductions.md argues for each.
struct Reductions {
  bool operator==(const Reductions&) const = default;

  bool symmetry = false;
  bool dead_fields = false;
  bool epoch_ranks = false;
  bool epoch_order = false;
  bool late_fetches = false;
  bool lesser_faults = false;
};

// What the properties of a search read beyond logs, the leader's HW, the controller and the history
// sets. Reductions keep these intact.
struct Observed {
  Observed operator|(const Observed& other) const {
    return {epoch_numbers || other.epoch_numbers,   record_epochs || other.record_epochs,
            record_offsets || other.record_offsets, record_order || other.record_order,
            broker_views || other.broker_views,     follower_hws || other.follower_hws};
  }

  bool epoch_numbers = false;   // Epochs as numbers, not only in their order.
  bool record_epochs = false;   // The epochs of records that some log holds.
  bool record_offsets = false;  // State::offset_of.
  bool record_order = false;    // Which message a record holds.
  // A broker's role, leader, epoch, ISR and positions, or its `flushed`.
  bool broker_views = false;
  bool follower_hws = false;  // Other than to ask whether logs differ below them.
};

struct Config {
  bool kraft() const { return metadata == Metadata::kKraft; }
  BrokerSet brokers() const { return BrokerSet::UpTo(replicas); }
  int effective_min_isr() const {
    return rules.cap_min_isr ? std::min(min_isr, replicas) : min_isr;
  }
  bool elects_uncleanly() const {
    return !rules.unclean_option || (unclean_election && (!kraft() || rules.kraft_unclean_config));
  }
  bool notices_every_restart() const {
    return kraft() ? rules.shrink_on_reregistration : rules.bounce_detection;
  }

  // The model's offset of the first write: 1 if a record stands for earlier offsets.
  Offset base() const { return first_offset > 0 ? 1 : 0; }
  std::int64_t RealOffset(int offset) const {
    return offset == 0 ? 0 : first_offset + offset - base();
  }

  bool leaves_late_messages() const {
    return late_messages && (!reductions.late_fetches || rules.late_fetch_while_fenced);
  }

  bool delays_fetch_answers() const {
    return late_messages && rules.truncate_in_fetch && !rules.drop_stale_fetch_answer;
  }

  int limit(Fault kind) const { return fault_limits[static_cast<int>(kind)]; }

  Version version;
  Metadata metadata = Metadata::kKraft;
  Rules rules;
  bool late_messages = true;

  int replicas = 3;
  int min_isr = 1;
  Acks acks = Acks::kAll;
  bool unclean_election = false;
  bool flush_every_write = false;

  int writes = 2;
  std::int64_t first_offset = 0;
  int max_faults = 0;
  std::array<int, kFaultKinds> fault_limits{};  // Each at most `max_faults`.

  int retries = 1;
  bool idempotence = false;
  int max_in_flight = 5;
  bool read_from_followers = false;
  bool outbox = false;
  bool skip_duplicates = false;

  Clients clients;
  Reductions reductions;
  Observed observed;
};

}  // namespace replicheck::kafka
