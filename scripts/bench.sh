#!/usr/bin/env bash
# Measure speed and memory, also against Spin and Rumur: ./dev bench [GROUP…]
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

need_packages python3 spin rumur
build release replicheck
exec python3 -B tests/bench/bench.py "$@"
