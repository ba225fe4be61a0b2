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

for tool in chromium firefox-esr npm; do
  command -v "$tool" >/dev/null || command -v "${tool%-esr}" >/dev/null && continue
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "The browser tests need $tool on the PATH." >&2
    exit 2
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$tool" fonts-dejavu-core >/dev/null
done
npm ls >/dev/null 2>&1 || npm ci --no-audit --no-fund

npm run -s format -- --check
node_modules/.bin/tsc -p .
CHROMIUM=$(command -v chromium) FIREFOX=$(command -v firefox-esr || command -v firefox) \
  node --test --test-concurrency=1 --test-reporter=spec ./*.test.js
