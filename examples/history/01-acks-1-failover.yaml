# The leader acknowledges a write that no follower has, and stops. By design: acks=all prevents it.
kafka-version: "4.1"
acks: 1
unclean-election: false
replicas: 2
writes: 1
kills: 1
property: acked-durability
# These keep other failures from masking this one.
suspected-races: off
