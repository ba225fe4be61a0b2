/* In this file, an integer that comes with `bits` stands for itself divided by 2^bits. */
#include "runtime/eval/builtins/approximation.h"

/* Extra precision that absorbs the rounding errors of a series (a few units for each term), and up to 32
 * further halvings. */
enum { GUARD_BITS = 64 };

static mp_bitcnt_t size_of(mpz_srcptr x) {
  return (mp_bitcnt_t)mpz_sizeinbase(x, 2);
}

static mp_bitcnt_t excess(mp_bitcnt_t a, mp_bitcnt_t b) {
  return a > b ? a - b : 0;
}

/* |x| is less than 2 to this power. */
static mp_bitcnt_t whole_bits(mpq_srcptr x) {
  return excess(size_of(mpq_numref(x)) + 1, size_of(mpq_denref(x)));
}

/* Argument reduction goes on until the argument is below 2^-smallness. This choice balances the steps of the
 * reduction against the terms of the series. */
static mp_bitcnt_t smallness_for(mp_bitcnt_t precision) {
  mp_bitcnt_t root = 4;
  while (2 * root * root < precision) root++;
  return root;
}

static bool spend(const Approximation *a, mp_bitcnt_t bits) {
  return machine_spend(a->machine, a->span, bits / 8);
}

static bool multiply(const Approximation *a, mpz_ptr product, mpz_srcptr factor, mp_bitcnt_t bits) {
  mpz_mul(product, product, factor);
  mpz_tdiv_q_2exp(product, product, bits);
  return spend(a, bits);
}

/* `out` may be `above`, but not `below`. */
static void divide(mpz_ptr out, mpz_srcptr above, mpz_srcptr below, mp_bitcnt_t bits) {
  mpz_mul_2exp(out, above, bits);
  mpz_tdiv_q(out, out, below);
}

static void init_one(mpz_ptr one, mp_bitcnt_t bits) {
  mpz_init(one);
  mpz_setbit(one, bits);
}

bool approximate_sqrt(Approximation *a) {
  divide(a->scaled, mpq_numref(a->x), mpq_denref(a->x), 2 * a->precision);
  mpz_sqrt(a->scaled, a->scaled);
  return spend(a, a->precision);
}

/* ---- Logarithms and arc tangents ---- */

/* z + sign z^3/3 + z^5/5 + sign z^7/7 + ..., in place: atanh z for the sign 1, and atan z for -1. */
static bool arc_series(const Approximation *a, mpz_ptr z, int sign, mp_bitcnt_t bits) {
  mpz_t power, square, term;
  mpz_init_set(power, z);
  mpz_inits(square, term, NULL);
  mpz_mul_si(square, z, sign);
  bool going = multiply(a, square, z, bits);
  for (unsigned long n = 3; going && mpz_sgn(power); n += 2) {
    going = multiply(a, power, square, bits);
    mpz_tdiv_q_ui(term, power, n);
    mpz_add(z, z, term);
  }
  mpz_clears(power, square, term, NULL);
  return going;
}

/* ln x = -ln(1/x) = 2 ln(sqrt x) = 2 atanh((x - 1) / (x + 1)). */
static bool logarithm(const Approximation *a, mpz_ptr out, mp_bitcnt_t precision) {
  mp_bitcnt_t smallness = smallness_for(precision), bits = precision + smallness + GUARD_BITS, roots = 0;
  mpz_srcptr above = mpq_numref(a->x), below = mpq_denref(a->x);
  bool inverted = mpz_cmp(above, below) < 0, going = true;
  mpz_t x, one;
  mpz_init(x);
  init_one(one, bits);
  divide(x, inverted ? below : above, inverted ? above : below, bits);
  for (mpz_sub(out, x, one); going && size_of(out) > bits - smallness; roots++) {
    mpz_mul_2exp(x, x, bits);
    mpz_sqrt(x, x);
    mpz_sub(out, x, one);
    going = spend(a, size_of(x));
  }
  mpz_add(x, x, one);
  divide(out, out, x, bits);
  going = going && arc_series(a, out, 1, bits);
  mpz_tdiv_q_2exp(out, out, bits - precision - roots - 1);
  if (inverted) mpz_neg(out, out);
  mpz_clears(x, one, NULL);
  return going;
}

bool approximate_ln(Approximation *a) {
  return logarithm(a, a->scaled, a->precision);
}

/* atan t = 2 atan(t / (1 + sqrt(1 + t^2))). */
bool approximate_atan(Approximation *a) {
  mp_bitcnt_t smallness = smallness_for(a->precision), bits = a->precision + smallness + GUARD_BITS;
  mp_bitcnt_t halvings = 0;
  mpz_ptr t = a->scaled;
  mpz_t divisor, one;
  mpz_init(divisor);
  init_one(one, bits);
  divide(t, mpq_numref(a->x), mpq_denref(a->x), bits);
  bool going = true;
  for (; going && size_of(t) > bits - smallness; halvings++) {
    mpz_mul_2exp(divisor, one, bits);
    mpz_addmul(divisor, t, t);
    mpz_sqrt(divisor, divisor);
    mpz_add(divisor, divisor, one);
    divide(t, t, divisor, bits);
    going = spend(a, size_of(divisor));
  }
  going = going && arc_series(a, t, -1, bits);
  mpz_tdiv_q_2exp(t, t, bits - a->precision - halvings);
  mpz_clears(divisor, one, NULL);
  return going;
}

/* ---- Exponentials and powers ---- */

/* Adds the terms of 1 + r + r^2/2! + ... to `even` and `odd` in turn. With the sign -1, every second term of
   each is subtracted, which gives cos r and sin r. */
static bool exp_series(const Approximation *a, mpz_ptr even, mpz_ptr odd, mpz_srcptr r, int sign,
                       mp_bitcnt_t bits) {
  mpz_t term;
  init_one(term, bits);
  mpz_set_ui(even, 0);
  mpz_set_ui(odd, 0);
  bool going = true;
  for (long n = 1; going && mpz_sgn(term); n++) {
    mpz_ptr sum = n % 2 ? even : odd;
    mpz_add(sum, sum, term);
    going = multiply(a, term, r, bits);
    mpz_tdiv_q_ui(term, term, (unsigned long)n);
    if (sign < 0 && n % 2 == 0) mpz_neg(term, term);
  }
  mpz_clear(term);
  return going;
}

/* At least the bits of e^y before the point, as log2(e) is less than 3/2. */
static mp_bitcnt_t whole_bits_of_exp(mpz_srcptr y, mp_bitcnt_t bits) {
  mpz_t whole;
  mpz_init(whole);
  mpz_tdiv_q_2exp(whole, y, bits);
  mp_bitcnt_t count = mpz_sgn(whole) > 0 ? mpz_get_ui(whole) * 3 / 2 : 0;
  mpz_clear(whole);
  return count + 4;
}

/* e^y is e^(y / 2^h) squared h times; `exponent` approximates y. The squares keep a fixed number of
   significant bits, so a tiny result costs no more than one near 1. */
static bool exponential(Approximation *a, Approximator *exponent) {
  mp_bitcnt_t precision = a->precision;
  if (!exponent(a)) return false;
  mp_bitcnt_t significant = precision + whole_bits_of_exp(a->scaled, precision);
  mp_bitcnt_t halvings = excess(size_of(a->scaled), precision) + smallness_for(significant);
  mp_bitcnt_t bits = significant + halvings + GUARD_BITS;
  a->precision = bits - halvings;
  mpz_t even, odd;
  mpz_inits(even, odd, NULL);
  bool going = exponent(a) && exp_series(a, even, odd, a->scaled, 1, bits);
  mpz_add(a->scaled, even, odd);
  mpz_clears(even, odd, NULL);
  int64_t point = (int64_t)bits; /* the result so far is scaled / 2^point */
  for (mp_bitcnt_t i = 0; i < halvings && going; i++) {
    mp_bitcnt_t dropped = excess(2 * size_of(a->scaled), bits);
    going = multiply(a, a->scaled, a->scaled, dropped);
    point = 2 * point - (int64_t)dropped;
  }
  if (!going) return false;
  mp_bitcnt_t unsure = size_of(a->scaled) - significant;
  mpz_tdiv_q_2exp(a->scaled, a->scaled, unsure);
  a->precision = (mp_bitcnt_t)point - unsure;
  return true;
}

static bool approximate_itself(Approximation *a) {
  divide(a->scaled, mpq_numref(a->x), mpq_denref(a->x), a->precision);
  return true;
}

bool approximate_exp(Approximation *a) {
  return exponential(a, approximate_itself);
}

bool approximate_ln_of_power(Approximation *a) {
  mp_bitcnt_t extra = whole_bits(a->exponent) + 2;
  bool going = logarithm(a, a->scaled, a->precision + extra);
  mpz_mul(a->scaled, a->scaled, mpq_numref(a->exponent));
  mpz_tdiv_q(a->scaled, a->scaled, mpq_denref(a->exponent));
  mpz_tdiv_q_2exp(a->scaled, a->scaled, extra);
  return going;
}

bool approximate_power(Approximation *a) {
  return exponential(a, approximate_ln_of_power);
}

/* ---- Angles ---- */

/* Gauss and Legendre's method, which doubles the right digits in each round. */
static bool pi(const Approximation *a, mpz_ptr out, mp_bitcnt_t precision) {
  mp_bitcnt_t bits = precision + GUARD_BITS;
  mpz_t arithmetic, geometric, divisor, gap;
  init_one(arithmetic, bits);
  init_one(geometric, 2 * bits - 1);
  mpz_sqrt(geometric, geometric);
  init_one(divisor, bits - 2);
  init_one(gap, bits);
  bool going = true;
  for (mp_bitcnt_t round = 0; going && mpz_sgn(gap); round++) {
    mpz_sub(gap, arithmetic, geometric);
    mpz_tdiv_q_2exp(gap, gap, 1);
    mpz_mul(geometric, geometric, arithmetic);
    mpz_sqrt(geometric, geometric);
    mpz_sub(arithmetic, arithmetic, gap);
    going = multiply(a, gap, gap, bits - round);
    mpz_sub(divisor, divisor, gap);
  }
  mpz_mul(out, arithmetic, arithmetic);
  mpz_tdiv_q(out, out, divisor);
  mpz_tdiv_q_2exp(out, out, GUARD_BITS);
  mpz_clears(arithmetic, geometric, divisor, gap, NULL);
  return going;
}

bool approximate_half_pi(Approximation *a) {
  return pi(a, a->scaled, a->precision - 1);
}

/* x, less some whole turns. */
static bool reduce_angle(const Approximation *a, mpz_ptr out, mp_bitcnt_t bits) {
  enum { BITS_OF_A_TURN = 3 };
  mp_bitcnt_t extra = whole_bits(a->x);
  divide(out, mpq_numref(a->x), mpq_denref(a->x), bits + extra);
  mpz_t turn;
  mpz_init(turn);
  bool going = extra <= BITS_OF_A_TURN || pi(a, turn, bits + extra + 1);
  if (mpz_sgn(turn)) mpz_tdiv_r(out, out, turn);
  mpz_tdiv_q_2exp(out, out, extra);
  mpz_clear(turn);
  return going;
}

/* cos 2r = (cos r + sin r)(cos r - sin r), and sin 2r = 2 sin r cos r. */
static bool cosine_and_sine(const Approximation *a, mpz_ptr cosine, mpz_ptr sine, mp_bitcnt_t precision) {
  mp_bitcnt_t smallness = smallness_for(precision), bits = precision + smallness + GUARD_BITS;
  mpz_t r, sum, difference;
  mpz_inits(r, sum, difference, NULL);
  bool going = reduce_angle(a, r, bits);
  mp_bitcnt_t halvings = excess(size_of(r), bits - smallness);
  mpz_tdiv_q_2exp(r, r, halvings);
  going = going && exp_series(a, cosine, sine, r, -1, bits);
  for (mp_bitcnt_t i = 0; i < halvings && going; i++) {
    mpz_add(sum, cosine, sine);
    mpz_sub(difference, cosine, sine);
    going = multiply(a, sine, cosine, bits - 1) && multiply(a, sum, difference, bits);
    mpz_swap(cosine, sum);
  }
  mpz_tdiv_q_2exp(cosine, cosine, bits - precision);
  mpz_tdiv_q_2exp(sine, sine, bits - precision);
  mpz_clears(r, sum, difference, NULL);
  return going;
}

bool approximate_sin(Approximation *a) {
  mpz_t cosine;
  mpz_init(cosine);
  bool going = cosine_and_sine(a, cosine, a->scaled, a->precision);
  mpz_clear(cosine);
  return going;
}

bool approximate_cos(Approximation *a) {
  mpz_t sine;
  mpz_init(sine);
  bool going = cosine_and_sine(a, a->scaled, sine, a->precision);
  mpz_clear(sine);
  return going;
}

/* The quotient loses two bits for each leading zero of the cosine. */
bool approximate_tan(Approximation *a) {
  mpz_t cosine;
  mpz_init(cosine);
  bool going, enough = false;
  for (mp_bitcnt_t spare = GUARD_BITS; !enough; spare *= 2) {
    mp_bitcnt_t bits = a->precision + spare;
    going = cosine_and_sine(a, cosine, a->scaled, bits);
    enough = !going || 2 * excess(bits, size_of(cosine)) + 8 <= spare;
  }
  if (going) divide(a->scaled, a->scaled, cosine, a->precision);
  mpz_clear(cosine);
  return going;
}
