#!/usr/bin/env bash
# Remove each guard of each reduction in turn, and see that the check of reductions notices
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

run_long_tests 'Mutants.*' "$@"
