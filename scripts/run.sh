#!/usr/bin/env bash
# Build, then run replicheck with these arguments
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

build release replicheck
exec "$ROOT/build/release/replicheck" "$@"
