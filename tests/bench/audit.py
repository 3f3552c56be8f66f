#!/usr/bin/env python3
"""Measures how `replicheck audit` and its readers grow with the number of topics.

Usage: audit.py [PATH-TO-REPLICHECK]. Prints Markdown tables, and exits 1 if a target is missed.
"""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Replication factor, min.insync.replicas and unclean election.
SETTINGS = [
    (replicas, min_isr, unclean)
    for replicas in (1, 2, 3)
    for min_isr in range(1, replicas + 1)
    for unclean in ("false", "true")
]
# The work is fixed by these bounds, not by the clock.
AUDIT = "--kafka-version 4.1 --acks all --faults 1 --margin 1 --time-limit 10m".split()
MANY_TOPICS = 5_000
READING_SIZES = (2_500, 10_000, 40_000)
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


def best_time(command):
    """Returns the seconds of the fastest run, and its output."""
    runs = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"exit code {done.returncode}: {done.stderr}")
        runs.append((time.perf_counter() - start, done.stdout))
    return min(runs)


def equal_topics_are_cheap(program, path):
    print("| Topics | Distinct settings | Checks | Seconds | Ratio |\n|--:|--:|--:|--:|--:|")
    times = []
    for count in (len(SETTINGS), MANY_TOPICS):
        write_topics(path, described, count)
        seconds, output = best_time([program, "audit", path, "--format", "json", *AUDIT])
        report = json.loads(output)
        times.append(seconds)
        print(
            f"| {len(report['topics']):,} | {len(report['groups'])} | {report['checks']} "
            f"| {seconds:.2f} | {seconds / times[0]:.2f} |"
        )
    return times[1] <= 2 * times[0]


def reading_is_linear(program, path):
    print("\n| Form | Topics | MB | Seconds | Seconds per MB |\n|---|--:|--:|--:|--:|")
    linear = True
    for title, form in (("`kafka-topics --describe`", described), ("Strimzi", strimzi)):
        rates = []
        for count in READING_SIZES:
            write_topics(path, form, count)
            megabytes = path.stat().st_size / 1e6
            seconds, _ = best_time([program, "settings", path])
            rates.append(seconds / megabytes)
            print(f"| {title} | {count:,} | {megabytes:.1f} | {seconds:.2f} | {rates[-1]:.2f} |")
        linear &= rates[-1] <= 2 * rates[0]
    return linear


def main():
    program = sys.argv[1] if len(sys.argv) > 1 else "build/release/replicheck"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "topics"
        met = [equal_topics_are_cheap(program, path), reading_is_linear(program, path)]
    if not all(met):
        sys.exit("A target was missed: at most twice the time, or twice the time per MB.")


if __name__ == "__main__":
    main()
