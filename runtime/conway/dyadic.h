/* The numbers that are games: fractions whose denominator is a power of 2. The caller owns each result. */
#ifndef ORMSC_RUNTIME_CONWAY_DYADIC_H
#define ORMSC_RUNTIME_CONWAY_DYADIC_H

#include "runtime/number/number.h"

/* One end of an interval; it may be infinite. */
typedef struct Limit {
  Number at;
  bool included;
} Limit;

/* 1/2^k for a number with the denominator 2^k. */
Number dyadic_step(Number x);
Number dyadic_birthday(Number x);
/* The number born first in the interval; NUMBER_NONE if it is empty. */
Number dyadic_simplest(Limit low, Limit high);

#endif
