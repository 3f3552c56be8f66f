// The cluster, the clients and the bounds of one check.

#pragma once

#include <algorithm>
#include <cstdint>

#include "checker/model.h"
#include "model/kafka/protocol/faults.h"
#include "model/kafka/protocol/rules.h"
#include "model/kafka/protocol/versions.h"
#include "model/parts/ids.h"

namespace replicheck::kafka {

// Raise this with every change to what the model does or how a search stores it. A checkpoint of an
// older revision then starts afresh, since its states prove nothing about this one.
inline constexpr int kRevision = 2;

inline constexpr int kMaxFaults = 25;  // Keeps every epoch within a byte.
inline constexpr int kUsualMetadataLag = 3;

// The clients beyond a producer that sends each message once. Each adds states, so a search has
// only those that its properties are about.
struct Clients {
  Clients operator|(const Clients& other) const {
    const auto [retries, reads, watches, processes] = other;
    return {retrying_producer || retries, reader || reads, offset_watcher || watches,
            application || processes};
  }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
  auto operator<=>(const Clients&) const = default;

  bool retrying_producer = false;  // Also the outbox, if that is set.
  bool reader = false;
  bool offset_watcher = false;
  bool application = false;  // A consumer with a position, which processes each record.
};

// Where a leader holds back in one step. Only fine timing has such steps.
struct Hesitation {
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
  auto operator<=>(const Hesitation&) const = default;

  BrokerId awaited = kNobody;  // The HW waits for this replica, though it is outside the ISR.
  bool proposes_nobody = false;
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
  // Whether a follower takes records that it asked for in an earlier epoch.
  bool takes_stale_answers() const {
    return late_records && rules.truncate_in_fetch && !rules.drop_stale_fetch_answer;
  }
  // Whether it takes a record that replaced the answer's own while the answer was held up.
  bool takes_rewritten_answers() const {
    return late_records && rules.answer_read_when_sent && !rules.roll_after_truncation &&
           (!rules.reject_future_batches || rules.older_batch_in_answer);
  }
  bool delays_fetch_answers() const { return takes_stale_answers() || takes_rewritten_answers(); }
  bool keeps_old_positions() const {
    return rules.keep_positions_on_skipped_epoch && !rules.reset_positions_on_epoch_gap;
  }
  bool repeats_known_isr() const {
    return rules.metadata_clears_pending_isr && !rules.keep_pending_isr;
  }
  bool flush_lags() const { return flush_every_write && rules.flush_after_append; }
  bool unlimited() const { return max_faults == kUnlimitedFaults; }
  bool has_own_limit(Fault fault) const { return fault_limits[fault] < max_faults; }

  // One record at the model's offset 0 stands for all that precede --first-offset. This is the
  // model's offset of the first write: 1 if there is such a record.
  Offset base() const { return first_offset > 0 ? 1 : 0; }
  std::int64_t RealOffset(int offset) const {
    return offset == 0 ? 0 : first_offset + offset - base();
  }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
  auto operator<=>(const Config&) const = default;

  int revision = kRevision;
  // The steps never read these two: they only say where `rules` came from.
  Version version;
  bool suspected_races = true;

  Metadata metadata = Metadata::kKraft;
  Rules rules;
  // A follower's fetch, or the answer to its question about an epoch, may still be on its way
  // after the follower has stopped or changed role.
  bool late_requests = true;
  bool late_records = true;  // A fetch's answer may be held up while the leadership changes.

  // Also the orders of events that the model otherwise joins or moves. See fine_timing.h.
  bool fine_timing = false;
  // Before 2.7: a leader may also fail to add a follower to the ISR. Only proofs have this.
  bool expansions_may_fail = false;
  Hesitation hesitation;

  int replicas = 3;
  int min_isr = 1;
  Acks acks = Acks::kAll;
  bool unclean_election = false;
  bool flush_every_write = false;

  int writes = 2;
  std::int64_t first_offset = 0;
  int max_faults = 0;
  PerFault<int> fault_limits;  // Each at most `max_faults`.
  int at_once = kMaxBrokers;   // A fault must leave no more brokers unhealthy than this.
  // The bound on a broker's unread versions, for those checks of unlimited faults that need one.
  int metadata_lag = kUsualMetadataLag;

  int retries = 1;
  bool idempotence = false;
  int max_in_flight = 5;
  bool read_from_followers = false;
  bool outbox = false;
  bool skip_duplicates = false;

  Clients clients;
};

}  // namespace replicheck::kafka
