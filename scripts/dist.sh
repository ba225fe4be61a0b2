#!/bin/sh
# Makes NAME.tar.gz of the sources: the files that git tracks or, in an unpacked archive, all but the build.
#
#   dist.sh NAME
set -eu
name=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch" "$name.tar.gz.part"' EXIT

if [ -e .git ]; then
  git -c core.quotePath=false ls-files
else
  find . \( -path ./build -o -name node_modules \) -prune -o ! -type d ! -name '*.tar.gz' ! -name '*.deb' -print
fi >"$scratch/files"

mkdir "$scratch/$name"
tar -cf "$scratch/files.tar" -T "$scratch/files"
tar -xf "$scratch/files.tar" -C "$scratch/$name"
tar -czf "$name.tar.gz.part" -C "$scratch" "$name"
mv "$name.tar.gz.part" "$name.tar.gz"
echo "Wrote $name.tar.gz"
