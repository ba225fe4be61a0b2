#!/bin/sh
# Compiles the handouts of the examples, and of the hard cases beside this script, with pdflatex. An error, a box that
# passes the margin, or a character that a font lacks is a failure. To start TeX only four times, each form is one book:
#
#   whole      the bodies of --explain --standalone, in its preamble
#   worksheet  the same for --worksheet
#   fragment   fragments, in the article whose lines are shortest for its type
#   bare       fragments, in a document that has only amsmath
#
# Meanwhile equations.py checks what typeset equations mean.
#
#   run.sh ORMSC FOLDER    leaves the books in the folder
set -eu
ormsc=$1 folder=$2
rm -rf "$folder"
mkdir -p "$folder"

body() { # FILE FLAG...
  printf '\n\\clearpage\\typeout{handout of %s}\n' "$1"
  "$ormsc" run "$@" --format latex >"$folder/$book.part" 2>"$folder/$book.messages" || {
    cat "$folder/$book.messages" >&2
    return 1
  }
  if [ "$book" = fragment ]; then cat "$folder/$book.part"; else sed '1,/^\\begin{document}/d; /^\\end{document}/d' "$folder/$book.part"; fi
}

write_bodies() { # FLAG...
  for file in examples/*/*.orms examples/matrix/*.csv tests/handouts/*.orms; do body "$file" "$@"; done >"$folder/$book.body"
}

compile() { # BOOK PREAMBLE BODY
  printf '%s\n\\input{%s}\n\\end{document}\n' "$2" "$3" >"$folder/$1.tex"
  (cd "$folder" && pdflatex -interaction=batchmode "$1.tex" >/dev/null 2>&1) || echo "$1: pdflatex failed"
  awk -v book="$1" '/^handout of / { file = $3 } /^(! |Overfull|Missing character)/ { print book ": " file ": " $0 }' "$folder/$1.log"
}

whole_book() { # BOOK FLAG
  book=$1
  write_bodies "$2" --standalone
  compile "$book" "$(sed '/^\\begin{document}/q' "$folder/$book.part")" "$book.body"
}

fragment_books() {
  book=fragment
  write_bodies --explain
  compile fragment '\documentclass[11pt]{article}\usepackage{amsmath,tikz}\begin{document}' fragment.body
  compile bare '\documentclass[12pt]{article}\usepackage{amsmath}\begin{document}' fragment.body
}

whole_book whole --explain >"$folder/whole.faults" &
whole=$!
whole_book worksheet --worksheet >"$folder/worksheet.faults" &
worksheet=$!
fragment_books >"$folder/fragment.faults"
python3 -B tests/handouts/equations.py "$ormsc"
wait "$whole"
wait "$worksheet"
if grep -h . "$folder"/*.faults; then exit 1; fi
echo "$(grep -c 'handout of' "$folder/whole.body") handouts compile in each form, with no overfull box"
