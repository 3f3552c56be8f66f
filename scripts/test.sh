#!/usr/bin/env bash
# Build and run the tests; arguments go to ctest
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

configure_tests
build release
# Tests with "Slow" in their names are left to ./dev test-slow.
GTEST_FILTER=${GTEST_FILTER:--*Slow*} ctest --test-dir build/release -j "$(nproc)" --output-on-failure "$@"
