# A delayed request adds a broker to the ISR that has lost its disk meanwhile. Fixed for KRaft in
# 3.5.0 (KIP-903), and never for ZooKeeper.
kafka-version: "3.4"
acks: all
unclean-election: false
replicas: 3
min-isr: 2
writes: 1
isolations: 1
disk-wipes: 1
leader-moves: 1
property: acked-durability
# These keep other failures from masking this one.
suspected-races: off
late-messages: off
rule:
  shrink_on_reregistration: on
