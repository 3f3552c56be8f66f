# A follower misses an epoch, sees the same leader as before, and does not truncate. Fixed in 2.0.1
# (KAFKA-7164).
kafka-version: "2.0.0"
acks: all
unclean-election: false
replicas: 3
min-isr: 3
writes: 2
leader-moves: 2
property: replica-consistency
# These keep other failures from masking this one.
late-messages: off
rule:
  fetch_fencing: on
  epoch_on_election: on
