# A replica that lost its tail leads and writes anew; the old leader keeps its own record for good.
# Fixed in 0.11 (KIP-101), though the first record is still lost.
kafka-version: "0.10"
acks: all
unclean-election: false
replicas: 2
writes: 2
kills: 1
power-losses: 1
property: replicas-converge
# These keep other failures from masking this one.
late-messages: off
rule:
  bounce_detection: on
  halt_on_truncation: off
