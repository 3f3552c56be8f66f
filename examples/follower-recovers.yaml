# A follower stops with offsets 12 and 13, cuts its log back to the partition's HW when it returns,
# and rejoins the ISR. Nothing is lost.
kafka-version: "0.10"
acks: 1
unclean-election: false
replicas: 3
first-offset: 12
writes: 4
kills: 1
rule:
  cut_to_current_hw: on
goal: follower-recovers
