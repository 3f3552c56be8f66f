# The leader's log directory fails, and it stays the leader until someone restarts it.
# Fixed in 3.7.0.
kafka-version: "3.6"
acks: all
unclean-election: false
replicas: 3
min-isr: 2
writes: 0
directory-failures: 1
stay-down: 1
property: leader-returns
# These keep other failures from masking this one.
suspected-races: off
