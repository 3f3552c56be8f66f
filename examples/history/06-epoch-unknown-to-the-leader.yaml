# A follower asks about an epoch that the leader never saw, and cuts too little. Fixed in 2.0.0
# (KIP-279).
kafka-version: "1.1"
acks: all
unclean-election: false
replicas: 2
min-isr: 2
writes: 3
first-offset: 1
leader-moves: 2
property: replica-consistency
# These keep other failures from masking this one.
late-messages: off
rule:
  fetch_fencing: on
