/* What is fuzzed. A target takes any bytes at all; it may refuse them, but must not crash, leak or hang.
   libfuzzer.c searches for bytes that make one do so (`make fuzz`). Those that once did are kept in
   tests/fuzz/inputs/TARGET/, and replay_test.c gives them to their target again (`make test`). */
#ifndef ORMSC_TESTS_FUZZ_FUZZ_H
#define ORMSC_TESTS_FUZZ_FUZZ_H

#include <stdio.h>
#include <stdlib.h>

#include "lang/diagnostic.h"
#include "runtime/host/budget.h"

typedef void (*FuzzTarget)(const char *bytes, size_t length);

void fuzz_source(const char *bytes, size_t length);
void fuzz_evaluator(const char *bytes, size_t length);
void fuzz_sealed(const char *bytes, size_t length);
void fuzz_format(const char *bytes, size_t length);
void fuzz_server(const char *bytes, size_t length);
void fuzz_notation(const char *bytes, size_t length);
void fuzz_table(const char *bytes, size_t length);
void fuzz_json(const char *bytes, size_t length);
void fuzz_nfg(const char *bytes, size_t length);
void fuzz_efg(const char *bytes, size_t length);

/* NULL if there is none of that name. */
FuzzTarget fuzz_target(const char *name);

/* Enough for a small model, and little enough to try many. */
Budget fuzz_budget(void);
/* Lays the message out as if to show it, and frees it. */
void fuzz_show(Diagnostic *diagnostic);

#define FUZZ_REQUIRE(condition)                                                                              \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition), abort()))

#endif
