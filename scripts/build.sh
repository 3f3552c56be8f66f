#!/usr/bin/env bash
# Build build/release/replicheck, installing what that needs
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

build release replicheck
