name: Can an acknowledged write be lost?
description: >
  Releases, settings and faults against acked-durability, with three replicas and two writes. Each
  violation links to its simplest run. "Has a caveat" marks one that needs a race, a message that is
  delayed for long, or narrow timing; its page says which.
defaults:
  replicas: 3
  writes: 2
  unclean-election: false
  property: acked-durability
  expect: any
  matrix:
    release:
      - {label: "0.10", kafka-version: "0.10"}
      - {label: "0.11", kafka-version: "0.11"}
      - {label: "2.0", kafka-version: "2.0"}
      - {label: "2.8", kafka-version: "2.8"}
      - {label: 3.4 KRaft, kafka-version: "3.4"}
      - {label: 3.9 ZooKeeper, kafka-version: "3.9", metadata: zookeeper}
      - {label: 3.9 KRaft, kafka-version: "3.9"}
      - {label: "4.0", kafka-version: "4.0"}
      - {label: "4.4", kafka-version: "4.4"}
    trouble:
      - {label: 1 kill, kills: 1}
      - {label: 1 power loss, power-losses: 1}
      - {label: any 1 fault, faults: 1}
      - {label: 2 kills, kills: 2}
      - {label: any 2 faults, faults: 2}
checks:
  - {name: "acks=all, min ISR 2", acks: all, min-isr: 2}
  - {name: "acks=all, min ISR 2, flushed", acks: all, min-isr: 2, flush-every-write: true}
  - {name: "acks=all, min ISR 1", acks: all, min-isr: 1}
  - {name: acks=1, acks: 1, min-isr: 2}
