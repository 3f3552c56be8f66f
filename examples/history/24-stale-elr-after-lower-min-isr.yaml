# The ELR still vouches for a replica after a lower min ISR has let the HW move on without it.
# Fixed before 4.0.0, so no release has this.
kafka-version: "4.1"
acks: all
unclean-election: false
replicas: 2
min-isr: 2
writes: 1
change-min-isr: 1
isolations: 2
property: acked-durability
# These keep other failures from masking this one.
suspected-races: off
rule:
  clear_elr_on_min_isr_change: off
