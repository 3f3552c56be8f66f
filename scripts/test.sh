#!/usr/bin/env bash
# Build and run the tests; arguments go to ctest
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

configure_tests
build release
ctest --test-dir build/release -j "$(nproc)" --output-on-failure "$@"
