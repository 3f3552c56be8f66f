# A lone leader commits a write, and a replica from outside the ISR is elected. Unclean election
# was the default before 0.11 (KIP-106).
kafka-version: "0.10"
acks: all
unclean-election: true
replicas: 2
writes: 1
isolations: 1
kills: 1
property: acked-durability
# These keep other failures from masking this one.
late-messages: off
rule:
  bounce_detection: on
