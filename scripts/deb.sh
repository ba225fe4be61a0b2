#!/bin/sh
# Makes a Debian package of what `make deb` has installed under FOLDER/root.
#
#   deb.sh FOLDER VERSION
#
# DEBFULLNAME and DEBEMAIL name the package's maintainer, as for Debian's own tools.
set -eu
folder=$1 version=$2
root=$folder/root
architecture=$(dpkg --print-architecture)
package=ormsc_${version}_$architecture.deb
maintainer="${DEBFULLNAME:-The ormsc authors} <${DEBEMAIL:-no-address@ormsc.invalid}>"
libraries=usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
umask 022

strip -R .comment "$root/usr/bin/ormsc"
strip -R .comment --strip-debug "$root/usr/lib/libormsc.a"

# Debian keeps libraries in a folder for each architecture.
mkdir "$root/$libraries"
mv "$root/usr/lib/libormsc.a" "$root/usr/lib/pkgconfig" "$root/$libraries"
sed -i -e 's|^prefix=.*|prefix=/usr|' -e 's|-L[^ ]*/lib ||' "$root/$libraries/pkgconfig/ormsc.pc"

printf 'ormsc (%s) unstable; urgency=medium\n\n  * Built from the source of this version.\n\n -- %s  %s\n' \
  "$version" "$maintainer" "$(date -R ${SOURCE_DATE_EPOCH:+-u -d "@$SOURCE_DATE_EPOCH"})" |
  gzip -9n >"$root/usr/share/doc/ormsc/changelog.gz"
gzip -9n "$root/usr/share/man/man1/ormsc.1"
mv "$root/usr/share/doc/ormsc/LICENSE" "$root/usr/share/doc/ormsc/copyright"

# dpkg-shlibdeps finds the libraries' packages, but only where there is a debian/control.
mkdir -p "$folder/debian" "$root/DEBIAN"
: >"$folder/debian/control"
depends=$(cd "$folder" && dpkg-shlibdeps -O root/usr/bin/ormsc)

cat >"$root/DEBIAN/control" <<END
Package: ormsc
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
Recommends: gcc | c-compiler, libedit2, libzip5 | libzip4t64 | libzip4
Suggests: libgmp-dev, libyajl-dev, pkgconf
Section: math
Priority: optional
Description: exact solver for sequential decisions and games
 ormsc runs models in the .orms language: dynamic programming, Markov decision
 processes, combinatorial games and matrix games, solved in exact numbers.
 The package also has its C library.
END

(cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)

dpkg-deb --root-owner-group --build "$root" "$folder/$package" >/dev/null
mv "$folder/$package" .
echo "Wrote $package"
