#!/bin/sh
# Checks the layout and types of the scripts in web/, and plays the pages of some examples in Chromium and Firefox.
# It installs the npm packages that it needs, and as root on Debian also the browsers and Node.js.
#
#   run.sh ORMSC
#
# With SCREENSHOTS set to a folder, the tests leave pictures of the pages there.
set -eu
ORMSC=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
export ORMSC
cd "$(dirname "$0")"

sh ../../scripts/need.sh npm npm >/dev/null
CHROMIUM=$(sh ../../scripts/need.sh 'chromium fonts-dejavu-core' chromium chromium-browser)
FIREFOX=$(sh ../../scripts/need.sh firefox-esr firefox-esr firefox)
export CHROMIUM FIREFOX
npm ls >/dev/null 2>&1 || npm ci --no-audit --no-fund

npm run -s format -- --check
node_modules/.bin/tsc -p .
node --test --test-concurrency=2 --test-reporter=spec ./*.test.js
