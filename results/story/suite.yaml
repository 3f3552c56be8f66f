name: The loss of offsets 14 and 15
description: >
  A popular account of Kafka's replication says that it keeps replicas consistent, yet can lose
  messages. It fits Kafka 0.10 with acks=1. Offsets up to 11 are on all three replicas, and a
  producer writes 12 to 15. The search finds each run; no step is scripted.
checks:
  - name: sync
    description: The four records reach every replica. The HW trails by one fetch round.
    file: ../../examples/sync.yaml
    expect: reached
  - name: a follower fails
    description: It cuts its log back to the HW, catches up, and rejoins the ISR. Nothing is lost.
    file: ../../examples/follower-recovers.yaml
    expect: reached
  - name: the leader fails
    description: It alone holds 14 and 15. When it returns, it cuts them.
    file: ../../examples/offset-14-15.yaml
    expect: {verdict: violated, faults: 1, lost-offsets: [14, 15]}
  - name: the leader fails on Kafka 4.4
    description: No upgrade makes acks=1 safe.
    file: ../../examples/offset-14-15.yaml
    kafka-version: "4.4"
    expect: {verdict: violated, faults: 1, lost-offsets: [14, 15]}
  - name: consistent yet lossy
    description: >
      The claim is true of one kill: the lost records were acknowledged, but never committed. It is
      false by the account's own rule, in which a replica cuts to the partition's current HW and not
      to its own. With two kills it is false of Kafka 0.10 too.
    file: ../../examples/consistent-yet-lossy.yaml
    matrix:
      case:
        - label: acks=1, one kill
          expect: {acked-durability: violated}
        - label: the same, by the account's rule
          rule: {cut_to_current_hw: on}
          expect: {replica-consistency: violated, acked-durability: violated}
        - label: acks=all, one kill
          acks: all
          min-isr: 2
          expect: holds
        - label: acks=all, two kills
          acks: all
          min-isr: 2
          kills: 2
          expect:
            replica-consistency: violated
            committed-durability: violated
            acked-durability: violated
    expect: any
