#!/bin/sh
# Checks the layout and types of the playground's sources, and then uses the page in browsers; or only times it.
# As root on Debian, it installs the browsers.
#
#   run.sh PLAYGROUND.html [bench]
set -eu
PLAYGROUND=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
cd "$(dirname "$0")/.."

# need PACKAGE COMMAND... prints the path of the first of the commands that there is.
need() {
  package=$1
  shift
  for name; do command -v "$name" && return; done
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "The playground's tests need $package on the PATH." >&2
    exit 2
  fi
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$package" fonts-dejavu-core >/dev/null
  command -v "$package"
}

CHROMIUM=$(need chromium chromium chromium-browser)
export PLAYGROUND CHROMIUM
[ "${2-}" = bench ] && exec node tests/bench.js
FIREFOX=$(need firefox-esr firefox-esr firefox)
export FIREFOX

npm run -s format -- --check
node_modules/.bin/tsc -p .
node --test --test-concurrency=2 --test-reporter=spec tests/*.test.js
