#!/bin/sh
# Gradescope runs this once, as root, to make its image. It builds ormsc from the archive beside this file.
# The base image must be Ubuntu 22.04 or later: the bison of earlier ones is too old.
set -eu
root=${AUTOGRADER:-/autograder}

command -v make >/dev/null || { apt-get update && apt-get install -y make; }
mkdir -p "$root/build"
tar -xzf "$root"/source/ormsc-*.tar.gz -C "$root/build" --strip-components 1
make -C "$root/build" setup
make -C "$root/build" install PREFIX="$root/ormsc"

# A mistake in the exercise stops the build here, before any student meets it.
"$root/ormsc/bin/ormsc" check "$root/source/exercise.orms"
