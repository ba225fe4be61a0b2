# Writes the C definition of `embedded_manual` (server.h) from pages of the manual.
#
# A word's text is every row that starts with it, in the tables of the first of the pages `tables` that has one.
# After a tab comes its example: the shortest line of `orms` code that uses it. Lines right after its table come
# first, and then those that show their output.

function trimmed(text) {
  gsub(/^ +| +$/, "", text)
  return text
}

function without_links(text, link) {
  while (match(text, /\[[^]]*\]\([^) ]*(\.md|#)[^) ]*\)/)) {
    link = substr(text, RSTART + 1, RLENGTH)
    text = substr(text, 1, RSTART - 1) substr(link, 1, index(link, "](") - 1) substr(text, RSTART + RLENGTH)
  }
  return text
}

# Fills `cells` from 2 on, and gives the index of the last.
function split_row(row, cells, count, i) {
  gsub(/\\\|/, "\001", row)
  count = split(row, cells, "|") - 1
  for (i = 2; i <= count; i++) {
    gsub(/\001/, "|", cells[i])
    cells[i] = trimmed(cells[i])
  }
  return count
}

function add_row(word, text) {
  if (word in page && (page[word] != FILENAME || latest_row[word] == FNR)) return
  if (word in page) help[word] = help[word] "\\n\\n"
  else words[++word_count] = word
  page[word] = FILENAME
  latest_row[word] = FNR
  blocks_before[word] = blocks
  help[word] = help[word] quoted(text)
}

function take_row(cells, count, text, i, forms, word) {
  count = split_row($0, cells)
  text = cells[2] ": " without_links(cells[meaning])
  for (i = 3; i <= count; i++)
    if (i != meaning) text = text " (" (titles[i] == "of" ? "for " : titles[i] ": ") cells[i] ")"
  count = split(cells[2], forms, "`")
  for (i = 2; i <= count; i += 2) {
    if (match(forms[i], /^[A-Za-z_][A-Za-z_]+\(?/)) add_row(substr(forms[i], 1, RLENGTH), text)
    # An operator stands between its operands.
    while (titles[2] == "word" && match(forms[i], / (and|or|then|else|in|div|mod|by|of|with|as) /)) {
      word = substr(forms[i], RSTART + 1, RLENGTH - 2)
      forms[i] = substr(forms[i], RSTART + RLENGTH - 1)
      if (!(word in page)) add_row(word, text)
    }
  }
}

function follows_row(word) {
  return word in page && page[word] == FILENAME && blocks_before[word] == blocks - 1
}

function take_example(line, rest, score, word, rank) {
  score = length(line) + (line ~ /# => / ? 0 : 1000)
  rest = line
  sub(/ +# .*/, "", rest)
  gsub(/"[^"]*"/, "", rest)
  while (match(rest, /[A-Za-z_][A-Za-z_0-9]*\(?/)) {
    word = substr(rest, RSTART, RLENGTH)
    rest = substr(rest, RSTART + RLENGTH)
    rank = score - 2000 * (follows_row(word) || word ~ /\($/ && follows_row(substr(word, 1, length(word) - 1)))
    if (!(word in best) || rank < best[word]) {
      best[word] = rank
      example[word] = line
    }
  }
}

# Like split(), but not inside brackets or quotes.
function split_outside(text, parts, separator, count, depth, in_text, i, character) {
  parts[count = 1] = ""
  for (i = 1; i <= length(text); i++) {
    character = substr(text, i, 1)
    if (character == "\"") in_text = !in_text
    if (!in_text) depth += (index("([{", character) > 0) - (index(")]}", character) > 0)
    if (character == separator && !depth && !in_text) parts[++count] = ""
    else parts[count] = parts[count] character
  }
  return count
}

# `print a, b # => 1 2` is an example for each of its values.
function take_code(line, at, count, values, outputs, i) {
  if (line ~ /^(#|})|[{=,]$/ || line ~ /# (error|warning)/) return
  sub(/ +# /, "    # ", line)
  at = line ~ /^print / ? index(line, "# => ") : 0
  count = at ? split_outside(substr(line, 7, at - 7), values, ",") : 0
  if (!count || count != split_outside(substr(line, at + 5), outputs, " ")) take_example(line)
  else for (i = 1; i <= count; i++) take_example("print " trimmed(values[i]) "    # => " outputs[i])
}

function quoted(text, result, i, character) {
  for (i = 1; i <= length(text); i++) {
    character = substr(text, i, 1)
    result = result (index("\\\"?", character) ? "\\" : "") character
  }
  return result
}

FNR == 1 { has_tables = index(" " tables " ", " " FILENAME " ") > 0 }
/^```/ { in_code = $0 ~ /^```orms/; blocks += in_code; next }
in_code { take_code(trimmed($0)); next }
!/^\|/ { row = 0; next }
++row == 1 {
  meaning = split_row($0, titles)
  is_wanted = has_tables && titles[2] ~ /^(word|function|question|declaration|query|line|clause|objective|domain)$/
  for (i = meaning; i > 2; i--)
    if (titles[i] == "gives") meaning = i
}
row > 2 && is_wanted { take_row() }

END {
  print "#include \"runtime/host/embedded.h\""
  print "#define ENTRY(name, text) {name, text, sizeof text - 1},"
  print "static const EmbeddedFile entries[] = {"
  for (i = 1; i <= word_count; i++) {
    word = words[i]
    # The tables write some functions, such as `sum`, without their brackets.
    used = page[word] ~ /builtins/ && (word "(") in example ? word "(" : word
    print "ENTRY(\"" word "\", \"" help[word] "\\t" quoted(example[used]) "\")"
  }
  print "};"
  print "const EmbeddedFolder embedded_manual = {entries, " word_count "};"
}
