#!/bin/sh
# fuzz.sh FUZZER SECONDS TARGET...: fuzzes each target in turn, from seeds made of the project's own files.
# What it learns, and each input that fails, stays beside FUZZER. Fails if any input did.
set -eu
fuzzer=$1 seconds=$2
shift 2
home=$(dirname "$fuzzer")

copy_files() { # FOLDER FIND_TEST...
  folder=$1
  shift
  find examples stdlib tests/cases -type f \( "$@" \) | while IFS= read -r file; do
    cp "$file" "$folder/$(echo "$file" | tr / -)"
  done
}

copy_games() { # FOLDER
  grep -rhoE 'game\("[^"]*"' examples tests/cases docs | cut -d '"' -f 2 | sort -u |
    awk -v folder="$1" '{ file = folder "/game-" NR; printf "%s", $0 >file; close(file) }'
}

seed() { # TARGET FOLDER
  case $1 in
    source | evaluator | format | server) copy_files "$2" -name '*.orms' ;;
    notation) copy_games "$2" ;;
    table) copy_files "$2" -name '*.csv' -o -name '*.tsv' -o -name '*.txt' ;;
    *) copy_files "$2" -name "*.$1" ;;
  esac
  if [ -d "tests/fuzz/inputs/$1" ]; then cp "tests/fuzz/inputs/$1"/* "$2"; fi
}

status=0
for target; do
  corpus=$home/corpus/$target failures=$home/failures/$target log=$home/$target.log
  mkdir -p "$corpus" "$failures"
  seed "$target" "$corpus"
  : >"$log"
  end=$(($(date +%s) + seconds))
  # A failure ends the fuzzer, so it starts again for the time that is left, unless a seed was at fault.
  while left=$((end - $(date +%s))) && [ "$left" -gt 0 ]; do
    "$fuzzer" --target="$target" -max_total_time="$left" -timeout=25 -max_len=4096 -print_final_stats=1 \
      -entropic_scale_per_exec_time=1 -artifact_prefix="$failures/" "$corpus" >>"$log" 2>&1 || status=1
    [ "$(grep -ac INITED "$log")" = "$(grep -ac '^INFO: Seed:' "$log")" ] || break
  done
  tried=$(awk '/number_of_executed_units/ { sum += $2 } END { print sum + 0 }' "$log")
  failed=$(grep -aEc 'written to .*/(crash|leak|oom|timeout)-' "$log" || true)
  echo "$target: $tried inputs, $failed failures (see $log)"
done
exit $status
