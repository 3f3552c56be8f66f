#!/usr/bin/env bash
# Steps through exported pages in Chromium, and gives the other exports to itf-py, Graphviz and
# Mermaid. REPLICHECK names the program to test; by default the release build is brought up to date.
set -euo pipefail
[[ -z ${REPLICHECK:-} ]] || REPLICHECK=$(realpath "$REPLICHECK")
cd "$(dirname "$0")/.."
source scripts/lib.sh
source report/viewer/tools.sh

need_packages chromium fonts-dejavu-core graphviz python3-venv
need_node_modules
venv=build/itf-venv
if ! "$venv/bin/python" -c 'import itf_py' 2>/dev/null; then
  echo "Installing itf-py in $venv" >&2
  /usr/bin/python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet itf-py==0.5.0
fi
[[ -n ${REPLICHECK:-} ]] || build release replicheck
node --test tests/exports/*.test.js
