# The outbox can only send again. It delivers nothing through a partition that takes no writes:
# here the leader returns empty, and its follower exits at every start.
kafka-version: "2.0.0"
acks: all
unclean-election: false
replicas: 2
min-isr: 2
writes: 2
isolations: 1
disk-wipes: 1
outbox: true
property: eventual-delivery
rule:
  bounce_detection: on
