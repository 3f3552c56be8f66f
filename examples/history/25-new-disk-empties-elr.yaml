# A broker with a new disk reports it, which empties the ELR, and is elected with an empty log.
# Fixed in 4.3.0.
kafka-version: "4.2"
acks: all
unclean-election: false
replicas: 2
min-isr: 2
writes: 1
clean-restarts: 1
disk-wipes: 1
property: acked-durability
# These keep other failures from masking this one.
suspected-races: off
