# A fetch that is answered "diverged" still raises the HW. Fixed in 2.8.1 (KAFKA-13141).
kafka-version: "2.8.0"
acks: all
unclean-election: false
replicas: 2
min-isr: 2
writes: 2
kills: 1
leader-moves: 1
property: acked-durability
