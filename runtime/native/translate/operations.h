/* Operations that need all their operands: by a table where that is quickest, else by code that suits the
   operands' kind, else by a table if one is still possible. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_OPERATIONS_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_OPERATIONS_H

#include "runtime/native/translate/translator.h"

/* Any operation that needs all its operands. Only the first may give TERM_UNHANDLED. */
const Term *term_try(Translator *t, const IrExpr *expr, const Term *const *operands);
const Term *term_apply(Translator *t, const IrExpr *expr, const Term *const *operands);
/* NULL if either operand is. */
const Term *term_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *term_call(Translator *t, Builtin function, const Term *const *operands, uint32_t count);

/* ---- compare.c ---- */

/* It may give TERM_UNHANDLED. */
const Term *compare_terms(Translator *t, IrOp op, const Term *a, const Term *b);
/* `==` as it is between elements, where positions are equal only by their arguments. */
const Term *term_equal_inside(Translator *t, const Term *a, const Term *b);

#endif
