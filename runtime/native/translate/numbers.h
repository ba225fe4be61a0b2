/* Arithmetic. Integers are plain C, checked for overflow only where their bounds allow it. Other numbers are
   numerators over a denominator that is known now, or else inline Numbers. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_NUMBERS_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_NUMBERS_H

#include "runtime/native/translate/translator.h"

/* ---- numbers.c ---- */

/* Both may give TERM_UNHANDLED. */
const Term *numbers_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *numbers_builtin(Translator *t, Builtin builtin, const Term *const *operands, size_t count);

const Term *numbers_negate(Translator *t, const Term *x);
/* Of two integers. The first is for + - *, the second for `div` and `mod`. */
const Term *numbers_ring(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *numbers_divide(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *numbers_extreme(Translator *t, bool least, const Term *a, const Term *b);
const Term *numbers_xor(Translator *t, const Term *a, const Term *b);

/* ---- ratios.c. Operands are numbers. ---- */

/* NULL if the integer `numerator` is. */
const Term *term_over(Translator *t, const Term *numerator, int64_t denominator);
/* The least multiple of `multiple` that makes all finite values whole; 0 if there is no modest one. */
int64_t ratios_denominator(const Term *term, int64_t multiple);
int64_t ratios_denominator_of_values(const Value *values, size_t count, int64_t multiple);
/* The term times such a denominator; it declines an infinite value. */
const Term *ratios_numerator(Translator *t, const Term *term, int64_t denominator);
/* The same for one value, as a Conversion. */
bool ratios_to_numerator(Value value, const void *denominator, int64_t *numerator);
const char *ratios_bits(Translator *t, const Term *ratio);
/* From IR_ADD to IR_MODULO. */
const Term *ratios_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *ratios_compare(Translator *t, const char *symbol, const Term *a, const Term *b);
const Term *ratios_floor(Translator *t, const Term *x);
/* It may give TERM_UNHANDLED. */
const Term *ratios_extreme(Translator *t, bool least, const Term *a, const Term *b);

#endif
