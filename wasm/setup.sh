#!/bin/sh
# Installs what building for WebAssembly needs, if it is missing and this is Debian or a relative.
#
#   setup.sh AR OPTIMIZER COMPILER...
set -eu
ar=$1 optimizer=$2
shift 2

works() {
  command -v "$ar" >/dev/null && command -v "$optimizer" >/dev/null &&
    echo '#include <stdio.h>
      int main(void) { return puts(""); }' | "$@" -x c - -o "$probe" 2>/dev/null
}

probe=$(mktemp)
trap 'rm -f "$probe"' EXIT
works "$@" && exit

if command -v apt-get >/dev/null; then
  sh "$(dirname "$0")/../scripts/setup.sh" clang lld llvm wasi-libc libclang-rt-dev-wasm32 binaryen xz-utils
  works "$@" && exit
fi
echo "setup: \`$*\`, \`$ar\` and \`$optimizer\` must be able to build for WebAssembly: see docs/installing.md" >&2
exit 1
