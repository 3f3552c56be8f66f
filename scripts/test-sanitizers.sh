#!/usr/bin/env bash
# Run tests under ASan with UBSan, or TSan: ./dev test-sanitizers asan|tsan [SUITE…]
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

preset=${1:-}
[[ $preset == [at]san ]] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
suites=("${@:2}")
need_packages "${TEST_PACKAGES[@]}"
build "$preset" "${suites[@]/%/_tests}"
pattern=$(IFS='|' && echo "^(${suites[*]:-.*})$")
# Tests with "Large" or "Slow" in their names run the same code as the others, for longer.
GTEST_FILTER='-*Large*:*Slow*' ctest --test-dir "build/$preset" -j "$(nproc)" --output-on-failure -R "$pattern"
