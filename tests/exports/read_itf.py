"""Reads an ITF file with itf-py, and prints some of what it understood as JSON."""

import json
import sys

from itf_py import trace_from_json

with open(sys.argv[1], encoding="utf-8") as file:
    trace = trace_from_json(json.load(file))

json.dump(
    {
        "actions": [state.meta["action"] for state in trace.states],
        "up": [trace.states[-1].values[name].up for name in trace.vars],
        "loop": trace.loop,
    },
    sys.stdout,
)
