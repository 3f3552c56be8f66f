# A leader with no record of its own epoch answers "undefined", so its follower cuts to a stale HW.
# Fixed in 2.0.1 (KAFKA-7415).
kafka-version: "2.0.0"
acks: all
unclean-election: false
replicas: 2
min-isr: 2
writes: 2
kills: 1
leader-moves: 2
property: acked-durability
# These keep other failures from masking this one.
late-messages: off
rule:
  fetch_fencing: on
