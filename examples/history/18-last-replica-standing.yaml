# The only ISR member loses its unflushed log and is elected again. Fixed by ELR (KIP-966), the
# default from 4.1.
kafka-version: "4.0"
acks: all
unclean-election: false
replicas: 3
min-isr: 2
writes: 1
isolations: 2
power-losses: 1
property: acked-durability
# These keep other failures from masking this one.
suspected-races: off
