#!/bin/sh
# Prints the path of the first of the commands that there is. On Debian or a relative, it installs the packages if
# there is none.
#
#   need.sh 'PACKAGE...' COMMAND...
set -eu
packages=$1
shift
for name; do command -v "$name" && exit; done
if ! command -v apt-get >/dev/null; then
  echo "This needs $1 on the PATH." >&2
  exit 2
fi
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
echo "setup: running ${sudo:+sudo }apt-get install $packages" >&2
$sudo apt-get update -qq >&2 || true
# shellcheck disable=SC2086 # one word for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages >/dev/null
command -v "$1"
