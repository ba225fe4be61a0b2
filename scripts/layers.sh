#!/bin/sh
# Checks the layers. A file includes only its own layer and those that it stands on, by a path from the root.
# Reports and tools reach no solver, and no two types have one name.
# The command uses only the library's public header. Below the command, only the POSIX host touches the machine,
# and no message names a flag.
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
  # Sets `code` to the line without its comments and literals, and `texts` to its string literals.
  function take_apart(rest, token) {
    code = texts = ""
    if (in_comment) rest = "/*" rest
    while (match(rest, /\/\*|"([^"\\]|\\.)*"|\047([^\047\\]|\\.)+\047/)) {
      code = code substr(rest, 1, RSTART - 1)
      token = substr(rest, RSTART, RLENGTH)
      rest = substr(rest, RSTART + RLENGTH)
      if (token ~ /^"/) texts = texts token
      if (token != "/*") continue
      in_comment = !index(rest, "*/")
      rest = in_comment ? "" : substr(rest, index(rest, "*/") + 2)
    }
    code = " " code rest
  }
  # The first header of solve/ that the file reaches through others, apart from those that only describe data.
  function solver_behind(file, names, count, i, found) {
    if (file in behind) return behind[file]
    behind[file] = file ~ /^runtime\/solve\// && file !~ /\/(space|total|method|result|sequence_form)\.h$/ ? file : ""
    count = split(includes[file], names, " ")
    for (i = 1; i <= count && behind[file] == ""; i++) {
      found = solver_behind(names[i])
      behind[file] = found
    }
    return behind[file]
  }
  function define_type(name) {
    sub(/;.*| \{$/, "", name)
    sub(/.* /, "", name)
    if (name in defined_in) complain("a type named " name " is also in " defined_in[name])
    defined_in[name] = FILENAME
  }
  BEGIN {
    portable_headers = "<(ctype|errno|float|gmp|inttypes|limits|math|std[a-z]+|strings?|yajl/[a-z_]+)\\.h>"
    machine_calls = "[^A-Za-z0-9_.>](clock|time|getenv|system|fopen|exit|_Exit|printf|fprintf|puts|fputs|putchar|perror)\\("
    count = split("include support lang host number linalg conway matrix solve value data eval model native engine report render tools library cli", names)
    for (i = 1; i <= count; i++) rank[names[i]] = i
  }
  FNR == 1 {
    is_command = FILENAME ~ /^runtime\/cli\//
    is_portable = !is_command && FILENAME !~ /^runtime\/host\/posix/
    in_comment = 0
  }
  FNR == 1 && !layer(FILENAME) { complain("this folder is not one of the layers in scripts/layers.sh") }
  /^# *include *"/ {
    split($0, quoted, "\"")
    includes[FILENAME] = includes[FILENAME] " " quoted[2]
    if (!layer(quoted[2])) complain(quoted[2] " is not a path from the root to a layer")
    else if (layer(quoted[2]) > layer(FILENAME)) complain(quoted[2] " is in a higher layer")
    else if (is_command && quoted[2] !~ /^(include|support|runtime\/cli)\//) complain("the command may use only include/ormsc.h and support/")
    else if (FILENAME ~ /^runtime\/solve\// && quoted[2] ~ /^lang\//) complain("a solver knows nothing of lang/")
    else if (FILENAME ~ /^runtime\/(report|render|tools|library)\// && quoted[2] ~ /^runtime\/solve\//) complain("only engine/ may run a solver")
    else if (tool(quoted[2]) && FILENAME ~ /^runtime\/tools\// && tool(quoted[2]) != tool(FILENAME)) complain(quoted[2] " belongs to another tool")
  }
  is_portable { take_apart($0) }
  # support/memory.c asks for huge pages where there are any.
  is_portable && /^# *include *</ && $0 !~ portable_headers && !(FILENAME == "support/memory.c" && /sys\/mman/) {
    complain("only the host may include this header")
  }
  is_portable && texts ~ /["` (](--[a-z]|-[De]["` ]|ormsc (run|check|play|simulate|grade|graph|page|examples))/ {
    complain("only the command may name a flag: use word_for() of support/words.h")
  }
  is_portable && (code ~ machine_calls || texts ~ /"\/(proc|sys|dev)\//) { complain("only the host may touch the machine") }
  /^} [A-Z][A-Za-z]*;|^struct [A-Z][A-Za-z]* \{$/ || /^typedef (ARRAY\(|enum .*} |u?int)/ { define_type($0) }
  END {
    for (file in includes)
      if (file ~ /^runtime\/(report|render|tools)\// && solver_behind(file) != "") {
        print file ": it reaches " solver_behind(file) ", but may only read Results"
        failed = 1
      }
    exit failed
  }
' "$@"
