/* Compiles a text for a test, and shows the result as text: its messages, and its IR in prefix notation. */
#ifndef ORMSC_TESTS_HELPERS_COMPILED_H
#define ORMSC_TESTS_HELPERS_COMPILED_H

#include "lang/compile.h"

typedef struct Compiled {
  Arena arena;
  Diagnostics diagnostics;
  const IrProgram *program;
  Buffer shown;
} Compiled;

Compiled compiled_from(CompileOptions options);
/* As the file test.orms, which need not have anything to run. */
Compiled compiled_text(const char *text);
/* Likewise, and fails the test at any message. */
Compiled compiled_cleanly(const char *text);
void compiled_free(Compiled *compiled);

/* The results below are valid until the next of these calls. */
const char *compiled_messages(Compiled *compiled);
/* "1 4": the line of each message. */
const char *compiled_lines(Compiled *compiled);
/* (+ 1 (* c0 $1)): c, p, s and l number constants, params, states and lets; $ and ? plain and lazy slots. */
const char *compiled_show(Compiled *compiled, const IrExpr *expr);

#endif
