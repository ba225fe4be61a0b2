#!/bin/sh
# Installs what the build and the tests need, but only what is missing, and says what it runs.
# `make setup` calls it with CC and FLAGS set, and with DEMO_ONLY to spare a first visit what only `grade`, `graph` and the tests use.
#
#   setup.sh [PACKAGE...]    with packages, it installs just those, by apt-get
set -eu
CC=${CC:-cc} FLAGS=${FLAGS:-}

has() { command -v "$1" >/dev/null 2>&1; }

has_library() { # HEADER LIBRARY
  # shellcheck disable=SC2086 # CC and FLAGS may hold several words
  printf '#include <%s>\n' stdarg.h stddef.h stdint.h stdio.h setjmp.h "$1" |
    { cat && echo 'int main(void) { return 0; }'; } |
    $CC $FLAGS -x c - -o "$scratch/probe" "-l$2" >/dev/null 2>&1
}

has_bison() {
  bison --version 2>/dev/null |
    awk 'NR == 1 { split($NF, v, "."); ok = v[1] > 3 || (v[1] == 3 && v[2] >= 6) } END { exit !ok }'
}

missing_needs() {
  has_library stdlib.h m || echo compiler
  has flex || echo flex
  has_bison || echo bison
  has_library gmp.h gmp || echo gmp
  has_library yajl/yajl_parse.h yajl || echo yajl
  has_library histedit.h edit || echo libedit
  has_library cmocka.h cmocka || echo cmocka
  [ -n "${DEMO_ONLY:-}" ] || has_library zip.h zip || echo libzip
  [ -n "${DEMO_ONLY:-}" ] || has dot || echo graphviz
  [ -n "${DEMO_ONLY:-}" ] || has pkg-config || echo pkgconf
  [ -n "${DEMO_ONLY:-}" ] || has zip || echo zip
}

packages_for() { # NEED
  case $manager:$1 in
    apt-get:compiler) echo gcc libc6-dev ;;
    apt-get:gmp | apt-get:yajl | apt-get:cmocka) echo "lib$1-dev" ;;
    apt-get:libedit | apt-get:libzip) echo "$1-dev" ;;
    dnf:cmocka) echo libcmocka-devel ;;
    dnf:gmp | dnf:yajl | dnf:libedit | dnf:libzip) echo "$1-devel" ;;
    *:compiler) echo gcc ;;
    *) echo "$1" ;;
  esac
}

run() {
  if [ "$manager" != brew ] && [ "$(id -u)" != 0 ]; then
    has sudo || fail "there is no sudo here; as root, run: $*"
    set -- sudo "$@"
  fi
  echo "setup: running $*"
  "$@"
}

fail() {
  echo "setup: $*" >&2
  exit 1
}

install_packages() {
  case $manager in
    apt-get)
      run apt-get update -qq || echo "setup: going on with the present lists of packages"
      run env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
      ;;
    dnf) run dnf install -y "$@" ;;
    pacman) run pacman -S --needed --noconfirm "$@" ;;
    brew) run brew install "$@" ;;
  esac
}

if [ $# != 0 ]; then
  manager=apt-get
  install_packages "$@"
  exit
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

needs=$(missing_needs | xargs)
if [ -z "$needs" ]; then
  echo "setup: nothing is missing"
  exit 0
fi
echo "setup: missing: $needs"

for manager in apt-get dnf pacman brew none; do has $manager && break; done
[ "$manager" != none ] || fail "there is no apt, dnf, pacman or Homebrew here; please install those by hand"
# shellcheck disable=SC2046 # one word for each package
install_packages $(for need in $needs; do packages_for "$need"; done)

hash -r
needs=$(missing_needs | xargs)
[ -z "$needs" ] || fail "still missing: $needs (bison must be 3.6 or later)"
