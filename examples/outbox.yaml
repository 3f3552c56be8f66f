# The application keeps each message in a table until it has been processed, and sends again what
# stays unmarked. Try --outbox false, and --skip-duplicates true.
kafka-version: "0.10"
acks: 1
unclean-election: false
replicas: 3
writes: 2
kills: 1
outbox: true
property: [eventual-delivery, processed-once]
# Before Kafka 2.2 a restart that the controller misses can stop the partition for good, and then
# nothing is delivered.
rule:
  no_role_after_missed_restart: off
