/* Work on GMP's integers, for long calculations in which fractions would cost a gcd for each term. */
#ifndef ORMSC_RUNTIME_NUMBER_INTEGERS_H
#define ORMSC_RUNTIME_NUMBER_INTEGERS_H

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

/* ---- With operands of 64 bits. GMP takes them as `long`s or limbs, which are narrower on some machines, so
   other layers never pass it one directly. ---- */

/* How many words of 64 bits the magnitude takes. */
static inline size_t integer_words(mpz_srcptr x) {
  return mpz_size(x);
}

/* The lowest word of the magnitude. */
static inline uint64_t integer_low_word(mpz_srcptr x) {
  return mpz_get_ui(x);
}

static inline void integer_set(mpz_ptr x, uint64_t word) {
  mpz_set_ui(x, word);
}

static inline void integer_multiply(mpz_ptr product, mpz_srcptr x, int64_t factor) {
  mpz_mul_si(product, x, factor);
}

/* sum += term * factor */
static inline void integer_add_multiple(mpz_ptr sum, mpz_srcptr term, int64_t factor) {
  if (factor > 0) mpz_addmul_ui(sum, term, (uint64_t)factor);
  if (factor < 0) mpz_submul_ui(sum, term, -(uint64_t)factor);
}

/* From 0 to divisor - 1. */
static inline uint64_t integer_remainder(mpz_srcptr x, uint64_t divisor) {
  return mpz_fdiv_ui(x, divisor);
}

/* In place, rounding down. Gives the remainder. */
static inline uint64_t integer_divide(mpz_ptr x, uint64_t divisor) {
  return mpz_fdiv_q_ui(x, x, divisor);
}

/* The same, but faster, where there is no remainder. */
static inline void integer_divide_exactly(mpz_ptr x, uint64_t divisor) {
  mpz_divexact_ui(x, x, divisor);
}

/* Room for GMP's view of an integer of 128 bits. */
typedef struct WideView {
  mpz_t integer;
  mp_limb_t limbs[2];
} WideView;

/* Read-only, and valid while `view` lives. */
mpz_srcptr integer_view_wide(__int128_t x, WideView *view);

#endif
