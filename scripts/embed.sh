#!/bin/sh
# Writes the C definition of an EmbeddedFolder (runtime/host/embedded.h) to standard output.
# A file's name is its path without FOLDER/ and without SUFFIX.
#
#   embed.sh SYMBOL FOLDER SUFFIX [FILE...]
set -eu
symbol=$1 folder=$2 suffix=$3
shift 3

echo '#include "runtime/host/embedded.h"'
echo '#define FILE_OF(name, text) {name, text, sizeof text - 1},'
echo 'static const EmbeddedFile files[] = {'
for file; do
  name=${file#"$folder"/}
  echo "FILE_OF(\"${name%"$suffix"}\", \"\""
  od -A n -v -t o1 "$file" | sed -e 's/ *\([0-7][0-7][0-7]\)/\\\1/g' -e 's/ *$//' -e 's/.*/"&"/'
  echo ')'
done
echo '{0}};'
echo "const EmbeddedFolder $symbol = {files, $#};"
