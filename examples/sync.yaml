# Offsets 12 to 15 reach every replica, with the HW one fetch round behind.
kafka-version: "0.10"
acks: 1
unclean-election: false
replicas: 3
first-offset: 12
writes: 4
faults: 0
goal: sync
