#!/usr/bin/env bash
# Compare the default check with a search that reduces nothing, on 2,000 random settings
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

run_long_tests 'Parts/*' "$@"
