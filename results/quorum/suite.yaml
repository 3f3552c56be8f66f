name: The controller quorum
description: >
  What operators do that breaks KRaft's quorum, and rules that it once lacked. Each case is followed
  by the same check without its cause. All have three voters, Kafka 4.4 and one message that
  can be held up, unless they say otherwise.
checks:
  - name: O1 a wiped static voter
    file: ../../examples/quorum/o1-wiped-static-voter.yaml
    description: A formatted voter elects a controller that lacks a committed record.
    expect: {verdict: violated, faults: 1, lost-offsets: [1]}
  - name: O1 with kills in place of the wipe
    file: ../../examples/quorum/o1-wiped-static-voter.yaml
    disk-wipes: 0
    kills: 2
    expect: holds

  - name: O2 voting twice
    file: ../../examples/quorum/o2-voting-twice.yaml
    description: A formatted voter has forgotten its vote.
    expect: {one-leader-per-epoch: violated, log-matching: violated}
  - name: O2 with dynamic voters
    file: ../../examples/quorum/o2-voting-twice.yaml
    voter-set: dynamic
    expect: holds

  - name: O3 two of three wiped
    file: ../../examples/quorum/o3-two-of-three-wiped.yaml
    description: The two elect one of themselves, with an empty log.
    expect: {verdict: violated, faults: 2, lost-offsets: [0]}
  - name: O3 with dynamic voters
    file: ../../examples/quorum/o3-two-of-three-wiped.yaml
    description: Nothing is lost, but the quorum is stuck.
    voter-set: dynamic
    elections: 1
    property: [committed-durability, leader-returns]
    expect: {committed-durability: holds, leader-returns: {verdict: violated, faults: 2}}

  - name: O4 a wiped dynamic voter
    file: ../../examples/quorum/o4-wiped-dynamic-voter.yaml
    description: Nothing is lost, but one more failure stops the quorum.
    expect: {leader-returns: {verdict: violated, faults: 2}}
  - name: O4 when the stopped voter returns
    file: ../../examples/quorum/o4-wiped-dynamic-voter.yaml
    stay-down: 0
    property: leader-returns
    expect: holds
  - name: O4 replacing the voter
    description: Its old pair of node id and directory id is removed, and then the new one is added.
    model: quorum
    voter-set: dynamic
    disk-wipes: 1
    voter-changes: 2
    spare-controllers: 0
    elections: 0
    writes: 0
    find: >-
      "2/1" in controller_1.voters and controller_1.hw == controller_1.leo
    expect: reached

  - name: O5 the old identity
    file: ../../examples/quorum/o5-old-identity.yaml
    description: A disk that keeps its directory id brings O1 and O2 back.
    matrix: {new-disk: [same-id, old-image]}
    expect: {committed-durability: violated, one-leader-per-epoch: violated}

  - name: O6 a standalone replacement
    file: ../../examples/quorum/o6-standalone-replacement.yaml
    description: It elects itself.
    expect: {committed-durability: violated, one-leader-per-epoch: violated}

  - name: O7 the wrong voter removed
    file: ../../examples/quorum/o7-wrong-voter-removed.yaml
    description: With one voter down, the two that remain cannot commit or elect.
    expect: {leader-returns: {verdict: violated, faults: 1, actions: [remove-voter]}}
  - name: O7 with a leader that stays up
    file: ../../examples/quorum/o7-wrong-voter-removed.yaml
    description: It resigns, and nobody is elected until the stopped voter returns.
    assume: controller_1.up
    delays: 0
    expect: {leader-returns: {verdict: violated, faults: 1, actions: [remove-voter]}}
  - name: O7 when the stopped voter returns
    file: ../../examples/quorum/o7-wrong-voter-removed.yaml
    stay-down: 0
    expect: holds
  - name: O7 without the removal
    file: ../../examples/quorum/o7-wrong-voter-removed.yaml
    voter-changes: 0
    expect: holds

  - name: Q1 no check quorum, Kafka 3.6
    file: ../../examples/quorum/q1-no-check-quorum.yaml
    description: A leader that is cut off goes on leading.
    expect: violated
  - name: Q1 with Kafka 3.7
    file: ../../examples/quorum/q1-no-check-quorum.yaml
    kafka-version: "3.7"
    expect: holds

  - name: Q2 no pre-vote, Kafka 3.9
    file: ../../examples/quorum/q2-no-pre-vote.yaml
    description: A voter that returns deposes a working leader.
    expect: violated
  - name: Q2 with Kafka 4.0
    file: ../../examples/quorum/q2-no-pre-vote.yaml
    kafka-version: "4.0"
    expect: holds

  - name: Q14 an observer does not flush
    file: ../../examples/quorum/q14-observer-does-not-flush.yaml
    description: A new voter helps to commit a write that it has not flushed. There are two voters at first.
    expect: {verdict: violated, faults: 1}
  - name: Q14 with the rule
    file: ../../examples/quorum/q14-observer-does-not-flush.yaml
    rule: {observers_flush: on, flush_before_commit: on}
    expect: holds

  - name: Q16 a change of voters without a HW
    file: ../../examples/quorum/q16-change-without-own-hw.yaml
    description: Two leaders each remove one of four voters.
    expect: {verdict: violated, faults: 0}
  - name: Q16 with the rule
    file: ../../examples/quorum/q16-change-without-own-hw.yaml
    rule: {change_needs_own_hw: on}
    expect: holds

  - name: A sole voter loses power
    file: ../../examples/quorum/sole-voter-loses-power.yaml
    description: It has committed a record that it has yet to flush.
    expect: {verdict: violated, faults: 1}
  - name: A sole voter that flushes first
    file: ../../examples/quorum/sole-voter-loses-power.yaml
    rule: {flush_before_commit: on}
    expect: holds

  - name: A restarted candidate dies
    file: ../../examples/quorum/restarted-candidate-dies.yaml
    description: It dies of each answer, and the other voter's log is too old to win.
    expect: violated
  - name: A restarted candidate with Kafka 3.9
    file: ../../examples/quorum/restarted-candidate-dies.yaml
    kafka-version: "3.9"
    expect: holds
