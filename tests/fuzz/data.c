/* Data files: each gives a value or a message, however it is asked for. */
#include "runtime/data/data.h"

#include "support/encoding.h"
#include "tests/fuzz/fuzz.h"

static void check_result(DataFile *file, Value result) {
  FUZZ_REQUIRE(value_is_none(result) ? file->error || file->budget->overrun : !file->error);
  if (file->error) fuzz_show(file->error);
  file->error = NULL;
  value_release(result);
}

static void read_as(const char *name, const char *bytes, size_t length, TableOptions options) {
  Buffer text = {0};
  if (!encoding_decode(bytes, length, &text)) {
    Arena arena = {0};
    Budget budget = fuzz_budget();
    DataFile file = {source_new(&arena, name, NULL, buffer_string(&text), text.length), .budget = &budget};
    check_result(&file, data_read(&file, options));
    check_result(&file, data_read_game(&file));
    check_result(&file, data_read_lines(&file, length % 2));
    arena_free(&arena);
  }
  buffer_free(&text);
}

/* The length picks the extension and the options, so that an ordinary file is a seed as it stands. */
void fuzz_table(const char *bytes, size_t length) {
  static const char *const NAMES[] = {"input.csv", "input.tsv", "input.txt"};
  read_as(NAMES[length % 3], bytes, length, (TableOptions){0});
  read_as("input.csv", bytes, length, (TableOptions){(Presence)(length % 3), (Presence)(length / 3 % 3)});
}

void fuzz_json(const char *bytes, size_t length) {
  read_as("input.json", bytes, length, (TableOptions){0});
}

void fuzz_efg(const char *bytes, size_t length) {
  read_as("input.efg", bytes, length, (TableOptions){0});
}

void fuzz_nfg(const char *bytes, size_t length) {
  read_as("input.nfg", bytes, length, (TableOptions){0});
}
