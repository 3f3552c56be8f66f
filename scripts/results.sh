#!/usr/bin/env bash
# Rewrite results/ from its suites; with --check, fail if anything there is stale
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

[[ $# == 0 || $* == --check ]] || { echo "usage: ./dev results [--check]" >&2 && exit 2; }
build release replicheck
program=$ROOT/build/release/replicheck
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

# What real brokers did cannot be derived; `./dev test-cluster --save` and `conform` write that.
cp -r results/README.md results/confirmed results/conformance "$fresh"
for suite in results/*/suite.yaml; do
  folder=$fresh/$(basename "$(dirname "$suite")")
  install -D -m 644 "$suite" "$folder/suite.yaml"
  "$program" suite "$suite" --markdown "$folder/README.md" --traces "$folder/traces" --share-pages |
    tail -n 20 >"$fresh/log" || { cat "$fresh/log" && exit 1; }
  echo "$suite: $(tail -n 1 "$fresh/log")"
done
"$program" check examples/offset-14-15.yaml --save-trace "$fresh/log" >/dev/null || (($? == 1))
"$program" trace export "$fresh/log" --to svg >"$fresh/story/offset-14-15.svg"
rm "$fresh/log"

if [[ $# == 0 ]]; then
  rm -r results
  cp -r --no-preserve=mode "$fresh" results
elif ! diff -ru results "$fresh"; then
  echo "results/ is stale. Run ./dev results, and read the difference before you commit it." >&2
  exit 1
fi
