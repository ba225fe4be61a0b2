/* Work on GMP's integers, for long calculations in which fractions would cost a gcd for each term. */
#ifndef ORMSC_RUNTIME_NUMBER_INTEGERS_H
#define ORMSC_RUNTIME_NUMBER_INTEGERS_H

#include <limits.h>

#include "runtime/number/number.h"

/* Read-only, and valid while `integer` and `view` live. */
static inline mpz_srcptr integers_view(Number integer, NumberView *view) {
  return mpq_numref(number_view(integer, view));
}

/* ---- Vectors ---- */

/* All 0. */
mpz_t *integers_new(size_t count);
void integers_free(mpz_t *integers, size_t count);

/* The least common denominator. Like the next function, it passes over any NUMBER_NONE. */
Number integers_common_denominator(const Number *numbers, size_t count);
/* Multiplies the numbers by that denominator, in place, and returns it. */
Number integers_clear_denominators(Number *numbers, size_t count);

/* The sum of a[i * stride] * b[i], all of them integers. */
Number integers_dot(const Number *a, size_t stride, const Number *b, size_t count);

/* ---- With operands of 64 bits. GMP takes them as `long`s, which are narrower in WebAssembly, so
   other layers never pass it one directly. ---- */

/* How many words of 64 bits the magnitude takes. */
static inline size_t integer_words(mpz_srcptr x) {
  return mpz_size(x);
}

/* The lowest word of the magnitude. */
static inline uint64_t integer_low_word(mpz_srcptr x) {
  return mpz_getlimbn(x, 0);
}

/* False if it does not fit. */
static inline bool integer_to_int64(mpz_srcptr x, int64_t *value) {
  uint64_t word = integer_low_word(x);
  bool is_negative = mpz_sgn(x) < 0;
  *value = (int64_t)(is_negative ? -word : word);
  return integer_words(x) <= 1 && (*value < 0) == is_negative;
}

/* Where a `long` has 64 bits, GMP's own functions for one are a little faster. */
#define INTEGER_LONG_IS_WORD (ULONG_MAX == UINT64_MAX)
/* GMP's view of a word, to the end of the block. */
#define INTEGER_OF_WORD(word) mpz_roinit_n((mpz_t){{0}}, (mp_limb_t[]){word}, 1)

static inline void integer_set(mpz_ptr x, uint64_t word) {
  if (INTEGER_LONG_IS_WORD)
    mpz_set_ui(x, (unsigned long)word);
  else
    mpz_set(x, INTEGER_OF_WORD(word));
}

static inline uint64_t integer_magnitude(int64_t x) {
  return x < 0 ? -(uint64_t)x : (uint64_t)x;
}

static inline void integer_multiply(mpz_ptr product, mpz_srcptr x, int64_t factor) {
  if (INTEGER_LONG_IS_WORD) {
    mpz_mul_si(product, x, (long)factor);
  } else {
    mpz_mul(product, x, INTEGER_OF_WORD(integer_magnitude(factor)));
    if (factor < 0) mpz_neg(product, product);
  }
}

/* sum += term * factor */
static inline void integer_add_multiple(mpz_ptr sum, mpz_srcptr term, int64_t factor) {
  uint64_t size = integer_magnitude(factor);
  if (INTEGER_LONG_IS_WORD) {
    if (factor > 0) mpz_addmul_ui(sum, term, (unsigned long)size);
    if (factor < 0) mpz_submul_ui(sum, term, (unsigned long)size);
  } else {
    if (factor > 0) mpz_addmul(sum, term, INTEGER_OF_WORD(size));
    if (factor < 0) mpz_submul(sum, term, INTEGER_OF_WORD(size));
  }
}

/* From 0 to divisor - 1. */
static inline uint64_t integer_remainder(mpz_srcptr x, uint64_t divisor) {
  uint64_t remainder = mpn_mod_1(mpz_limbs_read(x), (mp_size_t)mpz_size(x), divisor);
  return remainder && mpz_sgn(x) < 0 ? divisor - remainder : remainder;
}

/* In place, rounding down. Gives the remainder. */
static inline uint64_t integer_divide(mpz_ptr x, uint64_t divisor) {
  if (INTEGER_LONG_IS_WORD) return mpz_fdiv_q_ui(x, x, (unsigned long)divisor);
  uint64_t remainder = integer_remainder(x, divisor);
  mpz_fdiv_q(x, x, INTEGER_OF_WORD(divisor));
  return remainder;
}

/* The same, but faster, where there is no remainder. */
static inline void integer_divide_exactly(mpz_ptr x, uint64_t divisor) {
  if (INTEGER_LONG_IS_WORD)
    mpz_divexact_ui(x, x, (unsigned long)divisor);
  else
    mpz_divexact(x, x, INTEGER_OF_WORD(divisor));
}

/* Room for GMP's view of an integer of 128 bits. */
typedef struct WideView {
  mpz_t integer;
  mp_limb_t limbs[2];
} WideView;

/* Read-only, and valid while `view` lives. */
mpz_srcptr integer_view_wide(__int128_t x, WideView *view);

#endif
