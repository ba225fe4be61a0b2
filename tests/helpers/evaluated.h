/* Runs a text's `print` lines in the evaluator alone, which answers no questions, and keeps their values. */
#ifndef ORMSC_TESTS_HELPERS_EVALUATED_H
#define ORMSC_TESTS_HELPERS_EVALUATED_H

#include "runtime/eval/machine.h"
#include "tests/helpers/compiled.h"

typedef struct Evaluated {
  Compiled compiled;
  Budget budget;
  Machine *machine;
  Values values; /* of every expression, in order */
} Evaluated;

/* Fails the test at any message. */
Evaluated *evaluated_new(const char *text);
void evaluated_free(Evaluated *evaluated);

/* Takes the value, and gives its text, which lasts as long as the machine. */
const char *evaluated_take_text(Evaluated *evaluated, Value value);
/* Fails the test unless the machine has an error with these words in it; then forgets the error. */
void evaluated_expect_error(Evaluated *evaluated, const char *words);

#endif
