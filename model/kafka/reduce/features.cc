#include "model/kafka/reduce/features.h"

namespace replicheck::kafka {

const Features& ArguedFeatures() {
  static const Features features = {
      // Rules of truncation and fetching.
      "validate_fetch_offset", "halt_on_truncation", "skip_same_leader", "reconcile_missed_epoch",
      "epoch_truncation", "cut_to_current_hw", "epoch_pair_truncation", "epoch_on_election",
      "fetch_fencing", "drop_stale_epoch_answer", "trim_empty_epoch", "truncate_in_fetch",
      "ignore_diverged_fetch", "truncate_before_hw", "fetch_broker_epoch",
      "drop_stale_fetch_answer", "answer_read_when_sent", "reject_future_batches",
      "late_fetch_after_shutdown", "flush_after_append",
      // Rules of the ISR and the HW.
      "min_isr", "expand_needs_epoch_start", "keep_caught_up_follower", "async_isr",
      "isr_eligibility", "isr_broker_epoch", "no_bump_on_shrink", "strict_min_isr", "cap_min_isr",
      "hw_waits_for_caught_up",
      // Rules of restarts and elections.
      "unclean_option", "always_keep_last_isr", "bounce_detection", "kraft_unclean_config",
      "shrink_on_reregistration", "elr", "unclean_restart_detection", "last_known_leader",
      "last_known_leader_unfenced", "assignment_empties_elr", "no_role_after_missed_restart",
      "periodic_election",
      // Rules of clients.
      "monotonic_list_offsets", "consumer_validation", "any_first_sequence",
      "consumer_asks_old_leader",
      // Rules of operations. future.h says how operations bear on the rest of a run.
      "completion_needs_all", "shrinking_completion_needs_all", "clear_elr_on_min_isr_change",
      "report_failed_directory", "removed_replica_stays_eligible", "unlisted_elr_blocks_election",
      "clear_elr_with_empty_isr", "leader_lags_min_isr", "clean_start_without_data",
      "second_request_keeps_lists", "elr_off_at_any_time",
      // Races and their fixes.
      "keep_positions_on_skipped_epoch", "keep_positions_over_failover",
      "metadata_clears_pending_isr", "late_fetch_while_fenced", "unregistered_fetch",
      "retried_isr_request", "older_batch_in_answer", "reset_positions_on_epoch_gap",
      "keep_pending_isr", "check_epoch_while_fenced", "fetch_after_registration",
      "bump_epoch_on_refusal", "roll_after_truncation", "reject_past_batches",
      // Faults and their bounds.
      "kills", "power-losses", "disk-wipes", "isolations", "leader-moves", "clean-restarts",
      "controller-failovers", "log-holes", "zone-outages", "zone-cuts", "directory-failures",
      "empty-restarts", "faults", "at-once", "metadata-lag", "stay-down",
      // Settings of the cluster and the model.
      "kafka-version", "metadata", "metadata-version", "protocol-version", "message-format",
      "suspected-races", "rule", "model-revision", "late-messages", "fine-timing", "replicas",
      "zones", "min-isr", "unclean-election", "flush-every-write", "writes", "first-offset",
      // Settings of clients.
      "acks", "retries", "idempotence", "max-in-flight", "read-from-followers", "outbox",
      "skip-duplicates",
      // Operations.
      "reassign", "reassignments", "spare-brokers", "change-min-isr", "change-elr",
      "forced-elections", "upgrade-to"};
  return features;
}

}  // namespace replicheck::kafka
