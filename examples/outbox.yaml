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
