#!/usr/bin/env bash
# The long checks: every round of the fault tests, installs from a package and from git, and the suite on Node 24.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/prepare

TEST_FULL=1 npm test -- test/full test/audit

npm install --prefix "$work/node-24" --no-audit --loglevel=error node@24
PATH="$work/node-24/node_modules/node/bin:$PATH" npm test
