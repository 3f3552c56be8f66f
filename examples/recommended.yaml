# The usual advice for durable topics, against any two faults.
kafka-version: "4.1"
replicas: 3
min-isr: 2
acks: all
faults: 2
suspected-races: off
