# A replica joins the ISR by reaching a new leader's stale HW. Fixed in 2.0.1 (KAFKA-7128).
kafka-version: "2.2"
acks: all
unclean-election: false
replicas: 3
min-isr: 2
writes: 1
kills: 1
isolations: 1
leader-moves: 1
property: acked-durability
rule:
  expand_needs_epoch_start: off
# These keep other failures from masking this one.
late-messages: off
