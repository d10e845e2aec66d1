#!/usr/bin/env bash
# The long checks: every round of the fault tests, every page of the console in both themes, installs from a package
# and from git, the image and the Compose stacks, the suite on Node 24, and the soak.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/prepare

# Debian's Compose is the old one, in Python.
micromamba create --yes --quiet --prefix "$work/compose" --channel conda-forge docker-compose >/dev/null
export TEST_COMPOSE="$work/compose/bin/docker-compose"
if ! command -v haproxy >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends haproxy >/dev/null
fi
npm install --prefix "$work/node-24" --no-audit --loglevel=error node@24
export TEST_NODE_24="$work/node-24/node_modules/node/bin/node"

status=0
TEST_FULL=1 npm test -- test/full test/console test/audit/crashes test/operations/faults || status=1

# The soak judges memory and handles, not time, so it can share the machine.
npm run bench soak >"$work/soak.log" 2>&1 &
soak=$!
PATH="$(dirname "$TEST_NODE_24"):$PATH" npm test || status=1
wait "$soak" || status=1
cat "$work/soak.log"
exit "$status"
