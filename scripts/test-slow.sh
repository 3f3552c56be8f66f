#!/usr/bin/env bash
# Run the tests that repeat long searches to compare them with frozen counts and traces
GTEST_FILTER='*Slow*' exec bash "$(dirname "${BASH_SOURCE[0]}")/test.sh" "$@"
