/* The built-in functions. The checker has seen to the number of arguments; each function checks
   their kinds. */
#ifndef ORMSC_RUNTIME_EVAL_BUILTINS_BUILTINS_H
#define ORMSC_RUNTIME_EVAL_BUILTINS_BUILTINS_H

#include "runtime/eval/machine.h"

/* For every builtin before BUILTIN_FIRST_QUESTION. */
Value builtin_call(const Call *call);

/* For `^` with a fractional exponent. The root of `x`, which is not negative; NUMBER_NONE if it is
 * irrational. */
Number inexact_rational_root(Number x, Number degree);
/* An irrational power of a positive base, rounded. */
Value inexact_power(Machine *machine, Span span, Number base, Number exponent);

#endif
