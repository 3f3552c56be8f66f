# A follower takes the leader's HW before it cuts a diverged record. Fixed in 3.4.1 (KAFKA-14704).
kafka-version: "3.4.0"
acks: all
unclean-election: false
replicas: 2
writes: 2
isolations: 1
property: replica-consistency
# These keep other failures from masking this one.
suspected-races: off
