# "Kafka keeps replicas consistent, yet can lose messages": true with acks=1 and one kill. Try
# --acks all, then --acks all --min-isr 2 --kills 2, or --rule cut_to_current_hw=on.
kafka-version: "0.10"
acks: 1
unclean-election: false
replicas: 3
writes: 2
kills: 1
