name: Kafka's known failures
description: >
  Each failure is found where Kafka had it, and is gone after the change that is named. The
  examples keep other failures out of the way, so "holds" here is no verdict on a whole release.
checks:
  - file: ../../examples/history/01-acks-1-failover.yaml
    name: 01-acks-1-failover
    description: >
      The leader acknowledges a write that no follower has, and stops. By design: acks=all prevents
      it.
    expect: violated
  - file: ../../examples/history/01-acks-1-failover.yaml
    name: 01 with acks=all
    acks: all
    expect: holds

  - file: ../../examples/history/02-unclean-election.yaml
    name: 02-unclean-election
    description: >
      A lone leader commits a write, and a replica from outside the ISR is elected. Unclean election
      was the default before 0.11 (KIP-106).
    expect: violated
  - file: ../../examples/history/02-unclean-election.yaml
    name: 02 with unclean-election=false
    unclean-election: false
    expect: holds

  - file: ../../examples/history/03-restart-truncates-to-hw.yaml
    name: 03-restart-truncates-to-hw
    description: >
      A follower restarts unnoticed, cuts its log to its stale HW, and is elected. Fixed in 0.11
      (KIP-101).
    expect: violated
  - file: ../../examples/history/03-restart-truncates-to-hw.yaml
    name: 03 with Kafka 0.11
    kafka-version: "0.11"
    expect: holds

  - file: ../../examples/history/04-two-quick-elections.yaml
    name: 04-two-quick-elections
    description: >
      A follower cuts its log to its stale HW after one election, and wins the next (KAFKA-1211).
      Fixed in 0.11 (KIP-101).
    expect: violated
  - file: ../../examples/history/04-two-quick-elections.yaml
    name: 04 with Kafka 0.11
    kafka-version: "0.11"
    expect: holds

  - file: ../../examples/history/05-divergence-after-power-loss.yaml
    name: 05-divergence-after-power-loss
    description: >
      A replica that lost its tail leads and writes anew; the old leader keeps its own record for
      good. Fixed in 0.11 (KIP-101), though the first record is still lost.
    expect: violated
  - file: ../../examples/history/05-divergence-after-power-loss.yaml
    name: 05 with Kafka 0.11
    description: Failures 7 and 10 would mask the fix, and are switched off.
    kafka-version: "0.11"
    rule: {epoch_on_election: on, skip_same_leader: off}
    expect: holds

  - file: ../../examples/history/06-epoch-unknown-to-the-leader.yaml
    name: 06-epoch-unknown-to-the-leader
    description: >
      A follower asks about an epoch that the leader never saw, and cuts too little. Fixed in 2.0.0
      (KIP-279).
    expect: violated
  - file: ../../examples/history/06-epoch-unknown-to-the-leader.yaml
    name: 06 with Kafka 2.0.0
    kafka-version: "2.0.0"
    expect: holds

  - file: ../../examples/history/07-leader-that-has-not-written.yaml
    name: 07-leader-that-has-not-written
    description: >
      A leader with no record of its own epoch answers "undefined", so its follower cuts to a stale
      HW. Fixed in 2.0.1 (KAFKA-7415).
    expect: violated
  - file: ../../examples/history/07-leader-that-has-not-written.yaml
    name: 07 with epoch_on_election=on
    rule: {epoch_on_election: on}
    expect: holds

  - file: ../../examples/history/08-isr-growth-on-a-stale-hw.yaml
    name: 08-isr-growth-on-a-stale-hw
    description: >
      A replica joins the ISR by reaching a new leader's stale HW. Fixed in 2.0.1 (KAFKA-7128).
    expect: violated
  - file: ../../examples/history/08-isr-growth-on-a-stale-hw.yaml
    name: 08 with expand_needs_epoch_start=on
    rule: {expand_needs_epoch_start: on}
    expect: holds

  - file: ../../examples/history/09-zombie-follower.yaml
    name: 09-zombie-follower
    description: >
      A follower that has missed two elections still counts towards the HW. Fixed in 2.1.0
      (KIP-320).
    expect: violated
  - file: ../../examples/history/09-zombie-follower.yaml
    name: 09 with Kafka 2.1.0
    kafka-version: "2.1.0"
    expect: holds

  - file: ../../examples/history/10-missed-epoch-same-leader.yaml
    name: 10-missed-epoch-same-leader
    description: >
      A follower misses an epoch, sees the same leader as before, and does not truncate. Fixed in
      2.0.1 (KAFKA-7164).
    expect: violated
  - file: ../../examples/history/10-missed-epoch-same-leader.yaml
    name: 10 with Kafka 2.0.1
    kafka-version: "2.0.1"
    expect: holds

  - file: ../../examples/history/11-latest-offset-falls.yaml
    name: 11-latest-offset-falls
    description: >
      A new leader reports its stale HW as the latest offset. Fixed in 2.2.0 (KIP-207).
    expect: violated
  - file: ../../examples/history/11-latest-offset-falls.yaml
    name: 11 with Kafka 2.2.0
    kafka-version: "2.2.0"
    expect: holds

  - file: ../../examples/history/12-followers-exit.yaml
    name: 12-followers-exit
    description: >
      The leader comes back empty, and its follower exits at every start rather than cut its log.
      Changed in 2.0.1 (KAFKA-7414).
    expect: violated
  - file: ../../examples/history/12-followers-exit.yaml
    name: 12 with Kafka 2.0.1
    kafka-version: "2.0.1"
    expect: holds

  - file: ../../examples/history/13-endless-truncation.yaml
    name: 13-endless-truncation
    description: >
      A follower asks for ever about an epoch of its own that has no records. Fixed in 2.6.1
      (KAFKA-10706).
    expect: violated
  - file: ../../examples/history/13-endless-truncation.yaml
    name: 13 with Kafka 2.6.1
    kafka-version: "2.6.1"
    expect: holds

  - file: ../../examples/history/14-diverged-fetch-counted.yaml
    name: 14-diverged-fetch-counted
    description: >
      A fetch that is answered "diverged" still raises the HW. Fixed in 2.8.1 (KAFKA-13141).
    expect: violated
  - file: ../../examples/history/14-diverged-fetch-counted.yaml
    name: 14 with Kafka 2.8.1
    kafka-version: "2.8.1"
    expect: holds

  - file: ../../examples/history/15-hw-raised-before-truncation.yaml
    name: 15-hw-raised-before-truncation
    description: >
      A follower takes the leader's HW before it cuts a diverged record. Fixed in 3.4.1
      (KAFKA-14704).
    expect: violated
  - file: ../../examples/history/15-hw-raised-before-truncation.yaml
    name: 15 with Kafka 3.4.1
    kafka-version: "3.4.1"
    expect: holds

  - file: ../../examples/history/16-late-isr-expansion.yaml
    name: 16-late-isr-expansion
    description: >
      A delayed request adds a broker to the ISR that has lost its disk meanwhile. Fixed for KRaft
      in 3.5.0 (KIP-903), and never for ZooKeeper.
    expect: violated
  - file: ../../examples/history/16-late-isr-expansion.yaml
    name: 16 with Kafka 3.5.0
    kafka-version: "3.5.0"
    expect: holds

  - file: ../../examples/history/17-commit-below-min-isr.yaml
    name: 17-commit-below-min-isr
    description: >
      A lone leader's HW shows consumers a record that it then loses. Changed in 3.7.0
      (KAFKA-15583).
    expect: violated
  - file: ../../examples/history/17-commit-below-min-isr.yaml
    name: 17 with strict_min_isr=on
    rule: {strict_min_isr: on}
    expect: holds

  - file: ../../examples/history/18-last-replica-standing.yaml
    name: 18-last-replica-standing
    description: >
      The only ISR member loses its unflushed log and is elected again. Fixed by ELR (KIP-966), the
      default from 4.1.
    expect: violated
  - file: ../../examples/history/18-last-replica-standing.yaml
    name: 18 with Kafka 4.1
    kafka-version: "4.1"
    expect: holds

  - file: ../../examples/history/19-one-lost-tail-all-killed.yaml
    name: 19-one-lost-tail-all-killed
    description: >
      Every broker stops, and the one that lost its unflushed log is elected. Flushing every write
      prevents it within these bounds.
    expect: violated
  - file: ../../examples/history/19-one-lost-tail-all-killed.yaml
    name: 19 with flush-every-write=true
    flush-every-write: true
    expect: holds

  - file: ../../examples/history/20-last-known-leader-lost-data.yaml
    name: 20-last-known-leader-lost-data
    description: >
      Two unclean stops empty the ELR, and the last known leader is elected without its unflushed
      log. Flushing every write prevents it within these bounds.
    expect: violated
  - file: ../../examples/history/20-last-known-leader-lost-data.yaml
    name: 20 with flush-every-write=true
    flush-every-write: true
    expect: holds

  - file: ../../examples/history/21-reassignment-below-min-isr.yaml
    name: 21-reassignment-below-min-isr
    description: A reassignment completes while a replica that stays is out of the ISR. Fixed in 3.8.0.
    expect: violated
  - file: ../../examples/history/21-reassignment-below-min-isr.yaml
    name: 21 with Kafka 3.8
    kafka-version: "3.8"
    expect: holds

  - file: ../../examples/history/22-reassignment-never-completes.yaml
    name: 22-reassignment-never-completes
    description: A reassignment waits for a dead replica that it neither adds nor removes. Fixed in 4.3.0.
    expect: violated
  - file: ../../examples/history/22-reassignment-never-completes.yaml
    name: 22 with Kafka 4.3
    kafka-version: "4.3"
    expect: holds

  - file: ../../examples/history/23-unclean-setting-ignored.yaml
    name: 23-unclean-setting-ignored
    description: KRaft ignores unclean.leader.election.enable. Fixed in 3.9.0.
    expect: violated
  - file: ../../examples/history/23-unclean-setting-ignored.yaml
    name: 23 with Kafka 3.9
    kafka-version: "3.9"
    expect: holds

  - file: ../../examples/history/24-stale-elr-after-lower-min-isr.yaml
    name: 24-stale-elr-after-lower-min-isr
    description: The ELR outlives a lower min ISR. Fixed before 4.0.0.
    expect: violated
  - file: ../../examples/history/24-stale-elr-after-lower-min-isr.yaml
    name: 24 with clear_elr_on_min_isr_change=on
    rule: {clear_elr_on_min_isr_change: on}
    expect: holds

  - file: ../../examples/history/25-new-disk-empties-elr.yaml
    name: 25-new-disk-empties-elr
    description: >
      A wiped broker reports its new log directory, which empties the ELR, and is elected as the last
      known leader. Fixed in 4.3.0.
    expect: violated
  - file: ../../examples/history/25-new-disk-empties-elr.yaml
    name: 25 with Kafka 4.3
    kafka-version: "4.3"
    expect: holds

  - file: ../../examples/history/26-failed-directory-not-reported.yaml
    name: 26-failed-directory-not-reported
    description: The controller never hears that the leader's directory has failed. Fixed in 3.7.0.
    expect: violated
  - file: ../../examples/history/26-failed-directory-not-reported.yaml
    name: 26 with Kafka 3.7
    kafka-version: "3.7"
    expect: holds

  - file: ../../examples/history/race-a-positions-kept.yaml
    name: race-a-positions-kept
    description: >
      A leader skips an epoch in which another led, and trusts its followers' old positions.
    expect: violated
  - file: ../../examples/history/race-a-positions-kept.yaml
    name: race-a with reset_positions_on_epoch_gap=on
    rule: {reset_positions_on_epoch_gap: on}
    expect: holds

  - file: ../../examples/history/race-b-proposal-forgotten.yaml
    name: race-b-proposal-forgotten
    description: >
      Metadata that the leader already knows of makes it forget an ISR expansion that is on its way.
    expect: violated
  - file: ../../examples/history/race-b-proposal-forgotten.yaml
    name: race-b with keep_pending_isr=on
    rule: {keep_pending_isr: on}
    expect: holds

  - file: ../../examples/history/race-c-late-fetch-while-fenced.yaml
    name: race-c-late-fetch-while-fenced
    description: >
      A fetch from a follower's earlier process arrives while the follower is fenced, so its broker
      epoch is not checked, and an ISR expansion that is on its way then makes that position count.
    expect: violated
  - file: ../../examples/history/race-c-late-fetch-while-fenced.yaml
    name: race-c with check_epoch_while_fenced=on
    rule: {check_epoch_while_fenced: on}
    expect: holds

  - file: ../../examples/history/race-d-removed-replica-elected.yaml
    name: race-d-removed-replica-elected
    description: A replica that was removed and added again is elected from the ELR.
    expect: violated
  - file: ../../examples/history/race-d-removed-replica-elected.yaml
    name: race-d with removed_replica_stays_eligible=off
    rule: {removed_replica_stays_eligible: off}
    expect: holds

  - file: ../../examples/history/race-e-removed-replica-blocks-election.yaml
    name: race-e-removed-replica-blocks-election
    description: A removed replica in the ELR keeps the last known leader from being elected.
    expect: violated
  - file: ../../examples/history/race-e-removed-replica-blocks-election.yaml
    name: race-e with unlisted_elr_blocks_election=off
    rule: {unlisted_elr_blocks_election: off}
    expect: holds

  - file: ../../examples/history/race-f-leader-lags-min-isr.yaml
    name: race-f-leader-lags-min-isr
    description: The controller fills the ELR by a raised min ISR before the leader uses it.
    expect: violated
  - file: ../../examples/history/race-f-leader-lags-min-isr.yaml
    name: race-f with leader_lags_min_isr=off
    rule: {leader_lags_min_isr: off}
    expect: holds

  - file: ../../examples/history/race-f-nobody-left-to-elect.yaml
    name: race-f-nobody-left-to-elect
    description: Changing min ISR during an outage leaves nobody to elect.
    expect: violated
  - file: ../../examples/history/race-f-nobody-left-to-elect.yaml
    name: race-f with clear_elr_with_empty_isr=off
    rule: {clear_elr_with_empty_isr: off}
    expect: holds

  - file: ../../examples/history/race-g-clean-start-without-data.yaml
    name: race-g-clean-start-without-data
    description: A broker starts cleanly without its data, and is elected from the ELR.
    expect: violated
  - file: ../../examples/history/race-g-clean-start-without-data.yaml
    name: race-g with clean_start_without_data=off
    rule: {clean_start_without_data: off}
    expect: holds

  - file: ../../examples/history/race-h-second-request-keeps-lists.yaml
    name: race-h-second-request-keeps-lists
    description: A second request leaves a reassignment that never completes.
    expect: violated
  - file: ../../examples/history/race-h-second-request-keeps-lists.yaml
    name: race-h with second_request_keeps_lists=off
    rule: {second_request_keeps_lists: off}
    expect: holds

  - file: ../../examples/history/race-j-elr-switched-off.yaml
    name: race-j-elr-switched-off
    description: Switching the ELR off during an outage leaves nobody to elect.
    expect: violated
  - file: ../../examples/history/race-j-elr-switched-off.yaml
    name: race-j with elr_off_at_any_time=off
    rule: {elr_off_at_any_time: off}
    expect: holds

  - file: ../../examples/history/race-l-fetch-before-registering.yaml
    name: race-l-fetch-before-registering
    description: >
      A restarted broker fetches before it registers, so the request that adds it to the ISR outlives
      its log.
    expect: violated
  - file: ../../examples/history/race-l-fetch-before-registering.yaml
    name: race-l with fetch_after_registration=on
    rule: {fetch_after_registration: on}
    expect: holds

  - file: ../../examples/history/race-m-retried-request.yaml
    name: race-m-retried-request
    description: >
      The first copy of an ISR expansion arrives after its retry was refused.
    expect: violated
  - file: ../../examples/history/race-m-retried-request.yaml
    name: race-m with bump_epoch_on_refusal=on
    rule: {bump_epoch_on_refusal: on}
    expect: holds

  - file: ../../examples/history/race-n-answer-rewritten.yaml
    name: race-n-answer-rewritten
    description: >
      A fetch answer picks up a record of an earlier epoch on its way, which hides a divergence.
    expect: violated
  - file: ../../examples/history/race-n-answer-rewritten.yaml
    name: race-n with roll_after_truncation=on
    rule: {roll_after_truncation: on}
    expect: holds
