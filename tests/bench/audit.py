"""How `replicheck audit` and its readers grow with the number of topics."""

import itertools
import tempfile
from pathlib import Path

from measure import fastest

# Replication factor, min.insync.replicas and unclean election.
SETTINGS = [
    (replicas, min_isr, unclean)
    for replicas in (1, 2, 3)
    for min_isr in range(1, replicas + 1)
    for unclean in ("false", "true")
]
# The work is fixed by these bounds, not by the clock.
AUDIT = "audit --kafka-version 4.1 --acks all --faults 1 --margin 2 --time-limit 10m".split()
MANY_TOPICS = 5_000
READING_SIZES = (2_500, 40_000)
REPEATS = 3


def described(name, replicas, min_isr, unclean):
    brokers = ",".join(str(broker + 1) for broker in range(replicas))
    return (
        f"Topic: {name}\tPartitionCount: 1\tReplicationFactor: {replicas}\tConfigs: "
        f"min.insync.replicas={min_isr},unclean.leader.election.enable={unclean}\n"
        f"\tTopic: {name}\tPartition: 0\tLeader: 1\tReplicas: {brokers}\tIsr: {brokers}\n"
    )


def strimzi(name, replicas, min_isr, unclean):
    return (
        f"---\napiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata:\n  name: {name}\n"
        f"spec:\n  replicas: {replicas}\n  config:\n    min.insync.replicas: {min_isr}\n"
        f"    unclean.leader.election.enable: {unclean}\n"
    )


def write_topics(path, form, count):
    settings = zip(range(count), itertools.cycle(SETTINGS))
    path.write_text("".join(form(f"topic-{number}", *values) for number, values in settings))


def run_on_topics(program, arguments, form, count):
    """Returns the fastest run, and the size of the file that it read."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "topics"
        write_topics(path, form, count)
        run = fastest(REPEATS, [program, *arguments, path], exit_codes=(0, 1))
        return run, path.stat().st_size


def many_topics(program, report):
    seconds = []
    for count in (len(SETTINGS), MANY_TOPICS):
        run, _ = run_on_topics(program, AUDIT, described, count)
        seconds.append(report.add(f"`audit`, {count:,} topics", run).seconds)
    report.at_most("Time of 5,000 topics against their 12 settings", seconds[1] / seconds[0], 2)


def reading(program, report):
    for title, form in (("`kafka-topics`", described), ("Strimzi", strimzi)):
        rates = []
        for count in READING_SIZES:
            run, size = run_on_topics(program, ["settings"], form, count)
            rates.append(report.add(f"`settings`, {title}, {count:,} topics", run).seconds / size)
        report.at_most(
            f"Time for each byte of {title}, at 16 times the size", rates[1] / rates[0], 2
        )
