# Every broker stops, and the one that lost its unflushed log is elected. Flushing every write
# prevents it within these bounds.
kafka-version: "3.4"
acks: all
unclean-election: false
metadata: zookeeper
replicas: 3
min-isr: 2
writes: 1
kills: 2
power-losses: 1
property: acked-durability
# These keep other failures from masking this one.
late-messages: off
rule:
  async_isr: off
  isr_eligibility: off
