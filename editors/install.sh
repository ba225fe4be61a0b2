#!/bin/sh
# Installs a program if it is missing and this is Debian or a relative.
#
#   install.sh PROGRAM PACKAGE
set -eu
command -v "$1" >/dev/null && exit
if ! command -v apt-get >/dev/null; then
  echo "This needs $1 on the PATH." >&2
  exit 2
fi
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
echo "setup: running ${sudo:+sudo }apt-get install $2"
$sudo apt-get update -qq || true
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2" >/dev/null
