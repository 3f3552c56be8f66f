# Two unclean stops empty the ELR, and the last known leader is elected without its unflushed log.
# Only flushing every write prevents it.
kafka-version: "4.1"
acks: all
unclean-election: false
replicas: 2
min-isr: 2
writes: 1
kills: 1
power-losses: 1
property: acked-durability
# These keep other failures from masking this one.
suspected-races: off
