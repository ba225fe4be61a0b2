/* sqrt, ln and exp, correctly rounded to 15 decimal places by integer arithmetic, so that they are the same
   on every machine.

   ln and exp are approximated in fixed point. If the two ends of the error's interval round differently,
   the precision doubles. That ends: apart from ln(1) and exp(0) the results are irrational, so they never
   lie half way between two roundings. */
#include "runtime/eval/builtins/functions.h"

#include <math.h>

static const unsigned long SCALE = 1000000000000000; /* 10^15 */

enum {
  FIRST_PRECISION = 80,
  GUARD_BITS = 64,      /* they swallow the rounding errors of a series, a few units for each term */
  MOST_ERROR = 2,       /* of an approximation, in units of its last bit */
  EXP_VANISHES = -40,   /* e^-40 rounds to 0 */
  EXP_LARGEST = 100000, /* e^100000 has 43,430 digits */
};

/* Sets `out` to f(x) * 2^precision, give or take MOST_ERROR. False if the budget ran out. */
typedef bool Approximation(const Call *call, mpz_ptr out, mpq_srcptr x, mp_bitcnt_t precision);

/* above / below * 2^bits, rounded down. */
static void set_quotient(mpz_ptr out, mpz_srcptr above, mpz_srcptr below, mp_bitcnt_t bits) {
  mpz_mul_2exp(out, above, bits);
  mpz_fdiv_q(out, out, below);
}

static bool multiply_fixed(const Call *call, mpz_ptr product, mpz_srcptr factor, mp_bitcnt_t bits) {
  mpz_mul(product, product, factor);
  mpz_tdiv_q_2exp(product, product, bits);
  return machine_spend(call->machine, call->span, bits / 8);
}

/* ln(a / b) = 2 (z + z^3/3 + z^5/5 + ...) with z = (a - b) / (a + b). It is quick for a / b near 1. */
static bool ln_series(const Call *call, mpz_ptr sum, mpz_srcptr a, mpz_srcptr b, mp_bitcnt_t bits) {
  mpz_t power, square, term;
  mpz_inits(power, square, term, NULL);
  mpz_sub(power, a, b);
  mpz_add(term, a, b);
  set_quotient(power, power, term, bits);
  mpz_set(square, power);
  mpz_set_ui(sum, 0);
  bool going = multiply_fixed(call, square, power, bits);
  for (unsigned long n = 1; going && mpz_sgn(power); n += 2) {
    mpz_tdiv_q_ui(term, power, n);
    mpz_addmul_ui(sum, term, 2);
    going = multiply_fixed(call, power, square, bits);
  }
  mpz_clears(power, square, term, NULL);
  return going;
}

/* ln x = ln(x / 2^k) + k ln 2, where x / 2^k lies between 1/2 and 2. */
static bool approximate_ln(const Call *call, mpz_ptr out, mpq_srcptr x, mp_bitcnt_t precision) {
  long k = (long)mpz_sizeinbase(mpq_numref(x), 2) - (long)mpz_sizeinbase(mpq_denref(x), 2);
  mpz_t a, b, ln_2;
  mpz_inits(a, b, ln_2, NULL);
  mpz_mul_2exp(a, mpq_numref(x), (mp_bitcnt_t)(k < 0 ? -k : 0));
  mpz_mul_2exp(b, mpq_denref(x), (mp_bitcnt_t)(k > 0 ? k : 0));
  bool going = ln_series(call, out, a, b, precision + GUARD_BITS);
  mpz_set_ui(a, 2);
  mpz_set_ui(b, 1);
  going = going && ln_series(call, ln_2, a, b, precision + GUARD_BITS);
  mpz_mul_si(ln_2, ln_2, k);
  mpz_add(out, out, ln_2);
  mpz_fdiv_q_2exp(out, out, GUARD_BITS);
  mpz_clears(a, b, ln_2, NULL);
  return going;
}

/* e^r = 1 + r + r^2/2! + ... */
static bool exp_series(const Call *call, mpz_ptr sum, mpz_srcptr r, mp_bitcnt_t bits) {
  mpz_t term;
  mpz_init(term);
  mpz_setbit(term, bits);
  mpz_set_ui(sum, 0);
  bool going = true;
  for (unsigned long n = 1; going && mpz_sgn(term); n++) {
    mpz_add(sum, sum, term);
    going = multiply_fixed(call, term, r, bits);
    mpz_tdiv_q_ui(term, term, n);
  }
  mpz_clear(term);
  return going;
}

/* e^x is e^(x / 2^h) squared h times. Each squaring doubles the relative error, which costs one more bit. */
static bool approximate_exp(const Call *call, mpz_ptr out, mpq_srcptr x, mp_bitcnt_t precision) {
  double size = fabs(mpq_get_d(x)) + 1;
  mp_bitcnt_t whole_bits = (mp_bitcnt_t)(size * M_LOG2E) + 1;
  mp_bitcnt_t halvings = (mp_bitcnt_t)(log2(size) + sqrt((double)(precision + whole_bits)));
  mp_bitcnt_t bits = precision + whole_bits + halvings + GUARD_BITS;
  mpz_t r;
  mpz_init(r);
  set_quotient(r, mpq_numref(x), mpq_denref(x), bits - halvings);
  bool going = exp_series(call, out, r, bits);
  for (mp_bitcnt_t i = 0; i < halvings && going; i++) going = multiply_fixed(call, out, out, bits);
  mpz_fdiv_q_2exp(out, out, bits - precision);
  mpz_clear(r);
  return going;
}

/* x / 2^bits to the nearest integer, in place. */
static void round_off(mpz_ptr x, mp_bitcnt_t bits) {
  mpz_fdiv_q_2exp(x, x, bits - 1);
  mpz_add_ui(x, x, 1);
  mpz_fdiv_q_2exp(x, x, 1);
}

static Value unscaled(mpz_srcptr scaled) {
  Number x = number_of_mpz(scaled);
  number_replace(&x, number_divide(x, number_of_small((int64_t)SCALE)));
  return value_of_number(x);
}

static Value correctly_rounded(const Call *call, Approximation *approximate) {
  NumberView view;
  mpq_srcptr x = number_view(value_number(call->arguments[0]), &view);
  mpz_t low, high;
  mpz_inits(low, high, NULL);
  Value result = VALUE_NONE;
  for (mp_bitcnt_t precision = FIRST_PRECISION; value_is_none(result) && approximate(call, low, x, precision);
       precision *= 2) {
    mpz_mul_ui(low, low, SCALE);
    mpz_add_ui(high, low, MOST_ERROR * SCALE);
    mpz_sub_ui(low, low, MOST_ERROR * SCALE);
    round_off(low, precision);
    round_off(high, precision);
    if (!mpz_cmp(low, high)) result = unscaled(low);
  }
  mpz_clears(low, high, NULL);
  return result;
}

static Value exact_root(mpq_srcptr square) {
  mpq_t root;
  mpq_init(root);
  mpz_sqrt(mpq_numref(root), mpq_numref(square));
  mpz_sqrt(mpq_denref(root), mpq_denref(square));
  return value_of_number(number_take_mpq(root));
}

/* The integer root of 4 x SCALE^2 has one bit more than is wanted, and that bit decides the rounding. */
static Value rounded_root(mpq_srcptr x) {
  mpz_t root;
  mpz_init(root);
  mpz_mul_ui(root, mpq_numref(x), SCALE);
  mpz_mul_ui(root, root, SCALE);
  set_quotient(root, root, mpq_denref(x), 2);
  mpz_sqrt(root, root);
  round_off(root, 1);
  Value result = unscaled(root);
  mpz_clear(root);
  return result;
}

Value builtin_sqrt(const Call *call) {
  Number x = value_number(call->arguments[0]);
  if (!value_is_number(call->arguments[0]) || number_sign(x) < 0)
    return call_refuse(call, 0, "a number that is not negative");
  if (number_is_infinite(x)) return value_of_number(x);
  if (!machine_spend(call->machine, call->span, number_size(x))) return VALUE_NONE;
  NumberView view;
  mpq_srcptr rational = number_view(x, &view);
  bool is_square = mpz_perfect_square_p(mpq_numref(rational)) && mpz_perfect_square_p(mpq_denref(rational));
  return is_square ? exact_root(rational) : rounded_root(rational);
}

Value builtin_ln(const Call *call) {
  Number x = value_number(call->arguments[0]);
  if (!value_is_number(call->arguments[0]) || number_sign(x) <= 0)
    return call_refuse(call, 0, "a positive number");
  return number_is_infinite(x) ? value_of_number(x) : correctly_rounded(call, approximate_ln);
}

Value builtin_exp(const Call *call) {
  Number x = value_number(call->arguments[0]);
  if (!value_is_number(call->arguments[0])) return call_refuse(call, 0, "a number");
  if (number_less(x, number_of_small(EXP_VANISHES))) return VALUE_ZERO;
  if (number_is_infinite(x)) return value_of_number(x);
  if (!number_less(number_of_small(EXP_LARGEST), x)) return correctly_rounded(call, approximate_exp);
  return machine_fail(call->machine, call->span, "exp(%s) is too large: the limit is exp(%d)",
                      machine_show(call->machine, call->arguments[0]), EXP_LARGEST);
}
