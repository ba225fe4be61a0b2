#!/bin/sh
# Reports the lines that the tests reached, for each folder and in all. The annotated sources, with "#####"
# on the lines that never ran, are left in BUILD/lines.txt.
#
#   coverage.sh BUILD SOURCE...
set -eu
build=$1
shift

for source; do
  ${GCOV:-gcov} -t -o "$build/${source%/*}" "$source" 2>/dev/null
done >"$build/lines.txt"

# A header's lines turn up once for each file that includes it, so only the .c files count.
awk -F: '
  function report(name, hit, all) { return sprintf("%-28s %6d of %6d lines  %5.1f%%", name, hit, all, 100 * hit / all) }
  $2 + 0 == 0 && $3 == "Source" { counts = $4 ~ /\.c$/; folder = $4; sub(/\/[^\/]*$/, "", folder) }
  counts && $1 ~ /[0-9#=]\*?$/ { lines[folder]++; total++; if ($1 ~ /[0-9]/) { reached[folder]++; sum++ } }
  END {
    if (!total) { print "gcov gave no figures; for clang, set GCOV=\"llvm-cov gcov\""; exit 1 }
    for (folder in lines) print report(folder, reached[folder], lines[folder]) | "sort"
    close("sort")
    print report("in all", sum, total)
  }
' "$build/lines.txt"
