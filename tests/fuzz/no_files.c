/* Takes the place of support/file.c, so that a made-up program can import and read nothing. */
#include "tests/fuzz/fuzz.h"

#define file_read fuzz_read_file
#include "support/file.c" /* NOLINT(bugprone-suspicious-include) */
#undef file_read

const char *file_read(const char *path, size_t limit, Buffer *contents);

const char *file_read(const char *path, size_t limit, Buffer *contents) {
  (void)path;
  (void)limit;
  (void)contents;
  return "there is no such file";
}
