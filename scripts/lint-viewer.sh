#!/usr/bin/env bash
# Checks the trace viewer and its tests with ESLint, tsc and Prettier.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib.sh
source report/viewer/tools.sh

need_node_modules
node_modules/.bin/eslint --max-warnings 0 report/viewer tests/exports eslint.config.js
node_modules/.bin/tsc
node_modules/.bin/prettier --log-level warn --check report/viewer tests/exports eslint.config.js
