/* libFuzzer's entrance. It leaves flags with two hyphens alone, so --target=NAME says what to fuzz. */
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static FuzzTarget target;

int LLVMFuzzerInitialize(int *count, char ***words) { /* NOLINT(readability-non-const-parameter) */
  static const char FLAG[] = "--target=";
  for (int i = 1; i < *count; i++)
    if (strncmp((*words)[i], FLAG, strlen(FLAG)) == 0) target = fuzz_target((*words)[i] + strlen(FLAG));
  if (target) return 0;
  fputs("say what to fuzz: --target=source, evaluator, notation, table, json, nfg or efg\n", stderr);
  exit(EXIT_FAILURE);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  target((const char *)bytes, length);
  return 0;
}
