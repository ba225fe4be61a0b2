#!/bin/sh
# Makes a Debian package of what `make deb` has installed under FOLDER/root.
#
#   deb.sh FOLDER VERSION
set -eu
folder=$1 version=$2
root=$folder/root
architecture=$(dpkg --print-architecture)
package=ormsc_${version}_$architecture.deb
umask 022

strip "$root/usr/bin/ormsc"
strip --strip-debug "$root/usr/lib/libormsc.a"
gzip -9n "$root/usr/share/man/man1/ormsc.1"
mv "$root/usr/share/doc/ormsc/LICENSE" "$root/usr/share/doc/ormsc/copyright"

# dpkg-shlibdeps finds the libraries' packages, but only where there is a debian/control.
mkdir -p "$folder/debian" "$root/DEBIAN"
: >"$folder/debian/control"
libraries=$(cd "$folder" && dpkg-shlibdeps -O root/usr/bin/ormsc)

cat >"$root/DEBIAN/control" <<END
Package: ormsc
Version: $version
Architecture: $architecture
Maintainer: The ormsc authors
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}
Recommends: gcc | c-compiler, libedit2
Suggests: libgmp-dev, libyajl-dev, pkgconf
Section: math
Priority: optional
Description: exact solver for sequential decisions and games
 ormsc runs models in the .orms language: dynamic programming, Markov decision
 processes, combinatorial games and matrix games, solved in exact numbers.
 The package also has its C library.
END

dpkg-deb --root-owner-group --build "$root" "$folder/$package" >/dev/null
mv "$folder/$package" .
echo "Wrote $package"
