# A lone leader's HW shows consumers a record that it then loses. Changed in 3.7.0 (KAFKA-15583).
kafka-version: "4.1"
acks: 1
unclean-election: false
replicas: 2
min-isr: 2
writes: 1
isolations: 1
power-losses: 1
property: consumed-durability
rule:
  strict_min_isr: off
# These keep other failures from masking this one.
suspected-races: off
