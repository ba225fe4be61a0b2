#!/bin/sh
# Checks the layout and types of the playground's sources, and then uses the page in browsers; or only times it.
# On Debian, it installs the browsers.
#
#   run.sh PLAYGROUND.html [bench]
set -eu
PLAYGROUND=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
cd "$(dirname "$0")/.."

CHROMIUM=$(sh ../scripts/need.sh 'chromium fonts-dejavu-core' chromium chromium-browser)
export PLAYGROUND CHROMIUM
[ "${2-}" = bench ] && exec node tests/bench.js
FIREFOX=$(sh ../scripts/need.sh firefox-esr firefox-esr firefox)
export FIREFOX

npm run -s format -- --check
node_modules/.bin/tsc -p .
node --test --test-concurrency=2 --test-reporter=spec tests/*.test.js
