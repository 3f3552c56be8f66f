# Two leaders each remove a voter from the same four, and their majorities do not meet. Raft's first
# design allowed that, and no release of Kafka does.
model: quorum
voter-set: dynamic
voters: 4
spare-controllers: 0
voter-changes: 2
writes: 0
faults: 0
# With four voters, a message that is held up makes the search slow.
delays: 0
rule: {change_needs_own_hw: off}
property: committed-durability
