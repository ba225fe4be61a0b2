#include "tests/fuzz/fuzz.h"

#include <string.h>

FuzzTarget fuzz_target(const char *name) {
  static const struct {
    const char *name;
    FuzzTarget run;
  } TARGETS[] = {{"source", fuzz_source}, {"evaluator", fuzz_evaluator}, {"notation", fuzz_notation},
                 {"table", fuzz_table},   {"json", fuzz_json},           {"nfg", fuzz_nfg},
                 {"efg", fuzz_efg},       {"format", fuzz_format},       {"server", fuzz_server},
                 {"sealed", fuzz_sealed}};
  for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
    if (strcmp(TARGETS[i].name, name) == 0) return TARGETS[i].run;
  return NULL;
}

Budget fuzz_budget(void) {
  return budget_start(&ORMSC_DEFAULT_HOST, 0.05, 0);
}

void fuzz_show(Diagnostic *diagnostic) {
  Buffer text = {0};
  diagnostic_write(&text, diagnostic, false);
  FUZZ_REQUIRE(*diagnostic->message);
  buffer_free(&text);
  diagnostic_free(diagnostic);
}
