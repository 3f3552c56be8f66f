#!/usr/bin/env bash
# Compare the reductions with a search that prunes nothing, at three replicas and two faults
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

configure_tests
build release oracle_tests
exec build/release/oracle_tests "$@"
