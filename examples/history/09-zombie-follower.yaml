# A follower that has missed two elections still counts towards the HW. Fixed in 2.1.0 (KIP-320).
kafka-version: "2.0.1"
acks: all
unclean-election: false
replicas: 3
min-isr: 3
writes: 2
leader-moves: 2
property: replica-consistency
# These keep other failures from masking this one.
late-messages: off
