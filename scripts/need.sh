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
# shellcheck disable=SC2086 # one word for each package
sh "$(dirname "$0")/setup.sh" $packages >&2
command -v "$1"
