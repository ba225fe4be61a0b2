#!/bin/sh
# Checks that each file includes only its own layer and those above it, by a path from the root.
#
#   layers.sh FILE...
exec awk '
  function layer(path, parts) {
    split(path, parts, "/")
    return rank[parts[1] == "runtime" ? parts[2] : parts[1]]
  }
  function tool(path, parts) {
    return split(path, parts, "/") > 3 && parts[2] == "tools" ? parts[3] : ""
  }
  function complain(why) {
    print FILENAME ":" FNR ": " why
    failed = 1
  }
  BEGIN {
    count = split("include support lang host number linalg conway matrix solve value data eval model native engine report render tools library cli", names)
    for (i = 1; i <= count; i++) rank[names[i]] = i
  }
  FNR == 1 && !layer(FILENAME) { complain("this folder is not one of the layers in scripts/layers.sh") }
  /^# *include *"/ {
    split($0, quoted, "\"")
    if (!layer(quoted[2])) complain(quoted[2] " is not a path from the root to a layer")
    else if (layer(quoted[2]) > layer(FILENAME)) complain(quoted[2] " is in a lower layer")
    else if (FILENAME ~ /^runtime\/solve\// && quoted[2] ~ /^lang\//) complain("a solver knows nothing of lang/")
    else if (FILENAME ~ /^runtime\/(render|tools)\// && quoted[2] ~ /^runtime\/solve\//) complain("only engine/ may run a solver")
    else if (tool(quoted[2]) && FILENAME ~ /^runtime\/tools\// && tool(quoted[2]) != tool(FILENAME)) complain(quoted[2] " belongs to another tool")
  }
  END { exit failed }
' "$@"
