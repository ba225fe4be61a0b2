#!/bin/sh
# Writes the notices that must go with every copy of the WebAssembly modules.
#
#   notices.sh VERSION GMP_FOLDER YAJL_FOLDER
#
# WASI_COPYRIGHT names the C library's notice, where it is not Debian's.
set -eu
version=$1 gmp=$2 yajl=$3

heading() { printf '\n\n======== %s ========\n\n' "$1"; }

cat <<END
ormsc $version for WebAssembly contains these works. Their licences follow.

  ormsc        MIT
  GMP 6.2.1    GNU Lesser General Public License, version 3 or later
  YAJL 2.1.0   ISC
  wasi-libc    MIT, BSD and public domain, by file

GMP, the GNU Multiple Precision Arithmetic Library, is copyright 1991-2020 Free Software Foundation, Inc.
It is used unchanged. Its source is https://gmplib.org/download/gmp/gmp-6.2.1.tar.xz.
You may change it and link ormsc with the result: in the source of ormsc $version, give
GMP_SOURCE=FOLDER to \`make wasm\`, \`make npm\` or \`make playground\`.
END
heading ormsc
cat LICENSE
heading "GMP: the GNU Lesser General Public License"
cat "$gmp/COPYING.LESSERv3"
heading "GMP: the GNU General Public License, to which that refers"
cat "$gmp/COPYINGv3"
heading YAJL
cat "$yajl/COPYING"
heading wasi-libc
cat "${WASI_COPYRIGHT:-/usr/share/doc/wasi-libc/copyright}"
