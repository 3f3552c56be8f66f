# A follower restarts unnoticed, cuts its log to its stale HW, and is elected. Fixed in 0.11
# (KIP-101).
kafka-version: "0.10"
acks: all
unclean-election: false
replicas: 2
min-isr: 2
writes: 1
kills: 2
property: acked-durability
