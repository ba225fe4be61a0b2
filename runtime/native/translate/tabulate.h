/* Operations on operands with few values: the evaluator works out every case now, and the kernel looks it up.
 */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_TABULATE_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_TABULATE_H

#include "runtime/native/translate/translator.h"

/* How many values the term is seen to have; infinite if they cannot be listed. */
double term_cardinality(const Term *term);
/* Whether both are constants, or choices that vary together. */
bool term_same_selector(const Term *a, const Term *b);
/* A constant or a choice, for a term whose cardinality is modest. */
const Term *term_listed(Translator *t, const Term *term);

/* The expression's own operation, on these operands (NULL where one is left out), as the evaluator does it.
   TERM_UNHANDLED if the table would have more than `most` entries. */
const Term *tabulate_operation(Translator *t, const IrExpr *expr, const Term *const *operands, size_t most);
/* The same for a whole expression, over the variables that it reads. */
const Term *tabulate_expression(Translator *t, const IrExpr *expr, size_t most);
/* For a loop that starts with a `for`: how many cases there are of all that it reads besides that collection.
 */
double tabulate_cases(Translator *t, const IrExpr *loop);
/* What it gives on each of the collections in turn, for each case of the selector `which`; VALUE_NONE for an
   error. NULL if that takes too long. */
Value *tabulate_loop(Translator *t, const IrExpr *loop, const Value *collections, size_t count, Term *which);
/* The choice among such values, which declines the errors. */
const Term *term_of_cases(Translator *t, Term selector, Value *values);

#endif
