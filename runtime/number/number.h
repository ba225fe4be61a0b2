/* Exact numbers in one word. Each number has just one form, the first of these that fits:

     ...1   an integer of 63 bits
     0010   a fraction: 32 bits of numerator over 28 of denominator; 1/0 and -1/0 are inf and -inf
     1110   a decimal of 15 places, as inexact numbers are: 60 bits of digits, so up to 576
     0000   a pointer to a GMP rational with a count of references

   So equal words are equal numbers, and most arithmetic allocates nothing. runtime/value/ uses the other
   tags, so a number is a value as it stands. Arguments are borrowed. The caller owns every result and gives
   it up with number_release(). */
#ifndef ORMSC_RUNTIME_NUMBER_NUMBER_H
#define ORMSC_RUNTIME_NUMBER_NUMBER_H

#include <stdint.h>
#include <stdio.h> /* before gmp.h, which then declares its stream functions */

#include <gmp.h>

#include "support/buffer.h"

typedef struct Number {
  uint64_t bits;
} Number;

enum { NUMBER_TAG_MASK = 15, NUMBER_TAG_FRACTION = 2 };

/* The start of everything that a number or a value points to. A BigNumber's `kind` is 0. */
typedef struct Counted {
  uint32_t references;
  uint8_t kind;
} Counted;

typedef struct BigNumber {
  Counted counted;
  mpq_t rational;
} BigNumber;

#define NUMBER_SMALL_MAX (INT64_MAX / 2)
#define NUMBER_SMALL_MIN (INT64_MIN / 2)

/* No number: what inf - inf, 0 * inf and x / 0 give, and what zeroed memory holds. It may be released. */
#define NUMBER_NONE ((Number){0})
#define NUMBER_ZERO ((Number){1})
#define NUMBER_ONE ((Number){3})
#define NUMBER_INFINITY ((Number){(uint64_t)1 << 32 | NUMBER_TAG_FRACTION})
#define NUMBER_MINUS_INFINITY ((Number){UINT64_MAX << 32 | NUMBER_TAG_FRACTION})

/* Sends GMP's allocations through support/memory.h. */
void number_use_guarded_memory(void);

/* The big numbers that this thread has made, in words, so that a message at a limit can tell whether they
   took the work. Its reader may reset `longest`. */
typedef struct NumberTally {
  uint64_t words, longest;
} NumberTally;

extern _Thread_local NumberTally number_tally;

/* ---- Ownership ---- */

static inline bool number_is_none(Number x) {
  return !x.bits;
}

static inline bool number_is_big(Number x) {
  return !(x.bits & NUMBER_TAG_MASK) && x.bits;
}

static inline BigNumber *number_big(Number x) {
  return (BigNumber *)(uintptr_t)x.bits;
}

void number_destroy(BigNumber *big);

static inline Number number_retain(Number x) {
  if (number_is_big(x)) number_big(x)->counted.references++;
  return x;
}

static inline void number_release(Number x) {
  if (number_is_big(x) && !--number_big(x)->counted.references) number_destroy(number_big(x));
}

/* Releases what `place` held, and takes over `owned`. */
static inline void number_replace(Number *place, Number owned) {
  number_release(*place);
  *place = owned;
}

/* Releases each number, then the array. */
void number_free_array(Number *numbers, size_t count);

/* ---- Conversion ---- */

static inline bool number_is_small(Number x) {
  return x.bits & 1;
}

static inline int64_t number_small(Number x) {
  return (int64_t)x.bits >> 1;
}

/* `integer` must lie in NUMBER_SMALL_MIN .. NUMBER_SMALL_MAX. */
static inline Number number_of_small(int64_t integer) {
  return (Number){(uint64_t)integer << 1 | 1};
}

Number number_of_ratio(int64_t numerator, int64_t denominator);

static inline Number number_of_int(int64_t integer) {
  return LIKELY(integer >= NUMBER_SMALL_MIN && integer <= NUMBER_SMALL_MAX) ? number_of_small(integer)
                                                                            : number_of_ratio(integer, 1);
}

Number number_of_mpz(mpz_srcptr integer);
/* It clears `rational`, which must be in lowest terms. */
Number number_take_mpq(mpq_ptr rational);

/* Room for GMP's view of an inline number. */
typedef struct NumberView {
  mpq_t rational;
  mp_limb_t numerator, denominator;
} NumberView;

/* A finite number as a read-only GMP rational, valid while `x` and `view` live. It allocates nothing. */
mpq_srcptr number_view(Number x, NumberView *view);

/* The nearest double, roughly; it is infinite for a number too large. */
double number_to_double(Number x);
/* False unless it is an integer that fits. */
bool number_to_int64(Number x, int64_t *integer);

/* ---- Properties ---- */

static inline bool number_is_infinite(Number x) {
  return (uint32_t)x.bits == NUMBER_TAG_FRACTION;
}

bool number_is_integer(Number x);
int number_sign(Number x);
/* The bits of the numerator and the denominator together: what to check before a large operation. */
size_t number_size(Number x);
/* The same as a real number, log2(|numerator| * denominator), for the size of a power. `x` is finite, and not
   0. */
double number_log_size(Number x);
uint64_t number_hash(Number x);

int number_compare_slowly(Number a, Number b);

/* Negative, zero or positive. */
static inline int number_compare(Number a, Number b) {
  if (LIKELY(a.bits & b.bits & 1))
    return ((int64_t)a.bits > (int64_t)b.bits) - ((int64_t)a.bits < (int64_t)b.bits);
  return number_compare_slowly(a, b);
}

static inline bool number_less(Number a, Number b) {
  return LIKELY(a.bits & b.bits & 1) ? (int64_t)a.bits < (int64_t)b.bits : number_compare_slowly(a, b) < 0;
}

/* These two give one of their arguments, borrowed. */
static inline Number number_lesser(Number a, Number b) {
  return number_less(b, a) ? b : a;
}

static inline Number number_greater(Number a, Number b) {
  return number_less(a, b) ? b : a;
}

static inline bool number_equal(Number a, Number b) {
  return a.bits == b.bits || (number_is_big(a) && number_is_big(b) &&
                              mpq_equal(number_big(a)->rational, number_big(b)->rational));
}

/* ---- Arithmetic. No operand may be NUMBER_NONE. ---- */

Number number_add_slowly(Number a, int sign, Number b);
Number number_multiply_slowly(Number a, Number b);

static inline Number number_add(Number a, Number b) {
  int64_t sum;
  if (LIKELY(a.bits & b.bits & 1 && !__builtin_add_overflow((int64_t)a.bits, (int64_t)(b.bits - 1), &sum)))
    return (Number){(uint64_t)sum};
  return number_add_slowly(a, 1, b);
}

static inline Number number_subtract(Number a, Number b) {
  int64_t difference;
  if (LIKELY(a.bits & b.bits & 1 &&
             !__builtin_sub_overflow((int64_t)a.bits, (int64_t)(b.bits - 1), &difference)))
    return (Number){(uint64_t)difference};
  return number_add_slowly(a, -1, b);
}

static inline Number number_multiply(Number a, Number b) {
  int64_t product;
  if (LIKELY(a.bits & b.bits & 1 &&
             !__builtin_mul_overflow(number_small(a), (int64_t)(b.bits - 1), &product)))
    return (Number){(uint64_t)product | 1};
  return number_multiply_slowly(a, b);
}

static inline Number number_negate(Number x) {
  return number_subtract(NUMBER_ZERO, x);
}

/* sum += a * b. The product must be defined. */
static inline void number_add_product(Number *sum, Number a, Number b) {
  Number product = number_multiply(a, b);
  number_replace(sum, number_add(*sum, product));
  number_release(product);
}

Number number_divide(Number a, Number b);
Number number_abs(Number x);
/* An infinite number is its own floor, ceiling and rounding. */
Number number_floor(Number x);
Number number_ceil(Number x);
/* Halves go away from zero. */
Number number_round(Number x);
/* floor(a / b), and a - b * floor(a / b). NUMBER_NONE if `b` is 0, or either is infinite. */
Number number_floor_divide(Number a, Number b);
Number number_modulo(Number a, Number b);
/* The caller has checked that the result is of a bearable size. NUMBER_NONE for 0 to a negative power. */
Number number_power(Number base, int64_t exponent);
/* x * 10^exponent. */
Number number_shift(Number x, int64_t exponent);

/* ---- Text ---- */

/* "16/7", "-3", "inf". */
void number_write(Buffer *out, Number x);
/* "2.286": halves go away from zero, and there is no "-0". */
void number_write_decimal(Buffer *out, Number x, size_t places);

enum { NUMBER_LARGEST_EXPONENT = 1000000 };

/* Reads all of "-12", "0.35", ".5", "1e-6" or "16/7". NUMBER_NONE for anything else, a zero denominator or
   an exponent beyond NUMBER_LARGEST_EXPONENT. */
Number number_parse(const char *text, size_t length);

#endif
