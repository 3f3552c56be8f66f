# A reassignment waits for a dead replica that it neither adds nor removes.
# Fixed in 4.3.0.
kafka-version: "4.2"
acks: all
unclean-election: false
replicas: 3
min-isr: 2
writes: 0
reassign: [2, 3, 4]
kills: 1
stay-down: 1
property: reassignment-completes
# These keep other failures from masking this one.
suspected-races: off
