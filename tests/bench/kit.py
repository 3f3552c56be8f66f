"""The models that are written on the kit: the quorum, and primary-backup against Stateright."""

import sys
import tempfile
from pathlib import Path

import peers
from measure import run_once, verdict

QUORUM = "--model quorum --voters 3 --elections 2 --writes 1 --faults 2 --delays 0 --threads 2"
QUORUM_CASES = ["--voter-set dynamic", "--voter-set static", "--voter-set static --disk-wipes 0"]
SIZES = {"backups": "2", "writes": "3", "crashes": "1"}


def quorum(program, report):
    spin = peers.spin_seconds()
    for options in QUORUM_CASES:
        title = f"Quorum, `{options}`"
        run = report.add(title, verdict(program, 3, f"{QUORUM} {options}".split()))
        report.at_most(title, run.seconds / spin, 1, " T")


def build_example(program, folder):
    """As a user does, against the installed library."""
    run_once(["cmake", "--install", Path(program).parent, "--prefix", folder / "prefix"])
    prefix = f"-DCMAKE_PREFIX_PATH={folder / 'prefix'}"
    run_once(["cmake", "-S", "examples/primary-backup", "-B", folder / "build", prefix])
    run_once(["cmake", "--build", folder / "build"])
    return folder / "build/primary-backup"


def primary_backup(program, report):
    options = "--in-order true --threads 2".split()
    options += [word for name, size in SIZES.items() for word in (f"--{name}", size)]
    with tempfile.TemporaryDirectory() as folder:
        example = build_example(program, Path(folder))
        ours = report.add("Primary-backup", verdict(example, 5, [*options, "--symmetry", "off"]))
        report.add("Primary-backup, symmetry", verdict(example, 5, options))
        theirs = peers.stateright(folder, 2, "primary-backup", SIZES.values())
    report.add("Primary-backup, Stateright", theirs)
    if ours.states != theirs.states:
        sys.exit(f"replicheck counted {ours.states:,} states, and Stateright {theirs.states:,}")
    report.at_least("Primary-backup against Stateright", theirs.seconds / ours.seconds, 5)
