/* Irrational numbers to any precision, by integer arithmetic alone, so that they are the same on every
   machine. inexact.c rounds them.

   Each function brings its argument near a point where its series is quick, by halving it or taking roots
   about sqrt(precision) times, and then undoes that. Each such step doubles the error, and so costs a bit. */
#ifndef ORMSC_RUNTIME_EVAL_BUILTINS_APPROXIMATION_H
#define ORMSC_RUNTIME_EVAL_BUILTINS_APPROXIMATION_H

#include "runtime/eval/machine.h"

enum { APPROXIMATION_ERROR = 2 };

/* A request for f(x), and its answer. */
typedef struct Approximation {
  Machine *machine;
  Span span;
  mpq_srcptr x, exponent; /* the latter for a power */
  mp_bitcnt_t precision;  /* the bits after the point; a function may raise it, if its result is tiny */
  mpz_t scaled;           /* f(x) * 2^precision, give or take APPROXIMATION_ERROR */
} Approximation;

/* False, with the machine's error set, if the budget ran out. */
typedef bool Approximator(Approximation *approximation);

Approximator approximate_sqrt, approximate_ln, approximate_sin, approximate_cos, approximate_tan,
    approximate_atan, approximate_half_pi;
/* exponent * ln(x) */
Approximator approximate_ln_of_power;
/* The caller has checked that the result's logarithm is of a bearable size. */
Approximator approximate_exp, approximate_power;

#endif
