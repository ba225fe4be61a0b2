#!/bin/sh
# Unpacks the source of a library into FOLDER. The archive comes from the Debian mirror that this machine uses,
# or else from the library's makers, and must have the SHA-256 that is written here.
#
#   fetch.sh gmp|yajl FOLDER
set -eu
name=$1 folder=$2

case $name in
  gmp) # Debian's archive is the makers' without the manual.
    pool=pool/main/g/gmp/gmp_6.2.1+dfsg1.orig.tar.xz
    pool_hash=471b9e463e04362a0124f215afc5f0a4b99caedeeb62634c61bbc12988efa64c
    upstream=https://gmplib.org/download/gmp/gmp-6.2.1.tar.xz
    upstream_hash=fd4829912cddd12f84181c3451cc752be224643e87fac497b69edddadc49b4f2
    ;;
  yajl)
    pool=pool/main/y/yajl/yajl_2.1.0.orig.tar.gz
    pool_hash=3fb73364a5a30efe615046d07e6db9d09fd2b41c763c5f7d3bfb121cd5c5ac5a
    upstream=https://github.com/lloyd/yajl/archive/refs/tags/2.1.0.tar.gz
    upstream_hash=$pool_hash
    ;;
esac
archive=$folder.tar.${pool##*.}

is_right() {
  [ -f "$archive" ] || return 1
  hash=$({ sha256sum "$archive" || shasum -a 256 "$archive"; } 2>/dev/null | cut -d ' ' -f 1)
  [ "$hash" = "$pool_hash" ] || [ "$hash" = "$upstream_hash" ] && return 0
  echo "$archive is not the expected source of $name: its SHA-256 is $hash" >&2
  rm -f "$archive"
  return 1
}

download() {
  # shellcheck disable=SC2016 # apt expands it
  for mirror in $(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sort -u); do
    /usr/lib/apt/apt-helper download-file "$mirror$pool" "$archive" >/dev/null 2>&1 && is_right && return 0
  done
  curl -fsSL -o "$archive" "$upstream" && is_right
}

if ! is_right && ! download; then
  echo "The source of $name could not be fetched. Save $upstream as $archive, and try again." >&2
  exit 1
fi
rm -rf "$folder" "$folder.part"
mkdir "$folder.part"
tar -xf "$archive" -C "$folder.part" --strip-components 1
mv "$folder.part" "$folder"
touch "$folder"
