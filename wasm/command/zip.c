#include "runtime/cli/answers.h"

const char *zip_read_answers(const char *path, ZipEntries *entries, const char **help) {
  (void)path;
  (void)entries;
  *help = "unpack it, and give the folder instead";
  return "the npm package does not read zips";
}
