/* The common cases of the inexact functions, in machine words: an argument of a few words at most,
   and a result whose size is between 1/10,000 and some thousands.

   Each gives just what inexact.c would, or NUMBER_NONE to leave the case to it. */
#ifndef ORMSC_RUNTIME_EVAL_BUILTINS_QUICK_H
#define ORMSC_RUNTIME_EVAL_BUILTINS_QUICK_H

#include "runtime/number/number.h"

Number quick_sqrt(Number x);
Number quick_ln(Number x);
Number quick_exp(Number x);
Number quick_sin(Number x);
Number quick_cos(Number x);
Number quick_atan(Number x);
/* The power must be irrational. */
Number quick_power(Number base, Number exponent);

#endif
