/* The functions whose results may be irrational. Such a result is correctly rounded, to 15 decimal places or
   to 15 significant digits, whichever keeps more.

   If the two ends of an approximation's interval round differently, the precision doubles. That ends, because
   the rational results are dealt with first, and no other is 0 or lies half way between two roundings. */
#include "runtime/eval/builtins/approximation.h"
#include "runtime/eval/builtins/builtins.h"
#include "runtime/eval/builtins/quick.h"

enum {
  DIGITS = 15,
  FIRST_PRECISION = 80,
  EXP_LARGEST = 100000, /* e^100000 has 43,430 digits */
};

/* ---- Rounding ---- */

/* The power of ten that keeps enough digits of size / 2^bits, which is positive. */
static void find_scale(mpz_ptr scale, mpz_srcptr size, mp_bitcnt_t bits) {
  uint64_t length = mpz_sizeinbase(size, 2), zeros = bits > length ? bits - length : 0;
  mpz_t least, scaled;
  mpz_inits(least, scaled, NULL);
  mpz_ui_pow_ui(least, 10, DIGITS - 1);
  mpz_mul_2exp(least, least, bits);
  mpz_ui_pow_ui(scale, 10, DIGITS + (unsigned long)(zeros * 30102999 / 100000000)); /* just under log10(2) */
  for (mpz_mul(scaled, size, scale); mpz_cmp(scaled, least) < 0; mpz_mul_ui(scaled, scaled, 10))
    mpz_mul_ui(scale, scale, 10);
  mpz_clears(least, scaled, NULL);
}

/* x * scale / 2^bits to the nearest integer, in place. */
static void round_off(mpz_ptr x, mpz_srcptr scale, mp_bitcnt_t bits) {
  mpz_mul(x, x, scale);
  mpz_fdiv_q_2exp(x, x, bits - 1);
  mpz_add_ui(x, x, 1);
  mpz_fdiv_q_2exp(x, x, 1);
}

/* NUMBER_NONE if the approximation is too coarse to decide the rounding. */
static Number rounding_of(const Approximation *a) {
  if (mpz_cmpabs_ui(a->scaled, APPROXIMATION_ERROR) <= 0) return NUMBER_NONE;
  mpq_t rounded;
  mpq_init(rounded);
  mpz_ptr low = mpq_numref(rounded), scale = mpq_denref(rounded);
  mpz_t high;
  mpz_init(high);
  mpz_abs(low, a->scaled);
  mpz_add_ui(high, low, APPROXIMATION_ERROR);
  mpz_sub_ui(low, low, APPROXIMATION_ERROR);
  find_scale(scale, low, a->precision);
  round_off(low, scale, a->precision);
  round_off(high, scale, a->precision);
  bool settled = !mpz_cmp(low, high);
  mpz_clear(high);
  if (!settled) {
    mpq_clear(rounded);
    return NUMBER_NONE;
  }
  if (mpz_sgn(a->scaled) < 0) mpz_neg(low, low);
  mpq_canonicalize(rounded);
  return number_take_mpq(rounded);
}

static Value correctly_rounded(Approximation a, Approximator *approximate) {
  mpz_init(a.scaled);
  Number result = NUMBER_NONE;
  for (mp_bitcnt_t precision = FIRST_PRECISION; number_is_none(result); precision *= 2) {
    a.precision = precision;
    if (!machine_allow_bits(a.machine, a.span, (double)precision / 2) || !approximate(&a)) break;
    result = rounding_of(&a);
  }
  mpz_clear(a.scaled);
  return value_of_number(result);
}

/* A result of quick.h. */
static Value charged(Machine *machine, Span span, Number quick) {
  enum { QUICK_WORK = 4 };
  if (machine_spend(machine, span, QUICK_WORK)) return value_of_number(quick);
  number_release(quick);
  return VALUE_NONE;
}

/* The function's value at the call's argument, which is finite. `quickly` may be NULL. */
static Value rounded_call(const Call *call, Number (*quickly)(Number), Approximator *approximate) {
  Number x = value_number(call->arguments[0]), quick = quickly ? quickly(x) : NUMBER_NONE;
  if (!number_is_none(quick)) return charged(call->machine, call->span, quick);
  if (!machine_spend(call->machine, call->span, number_size(x))) return VALUE_NONE;
  NumberView view;
  Approximation a = {.machine = call->machine, .span = call->span, .x = number_view(x, &view)};
  return correctly_rounded(a, approximate);
}

/* ---- Roots and powers ---- */

Number inexact_rational_root(Number x, Number degree) {
  if (number_is_infinite(x) || number_size(x) <= 1) return x;
  if (!number_less(degree, number_of_int((int64_t)number_size(x)))) return NUMBER_NONE;
  NumberView view;
  mpq_srcptr power = number_view(x, &view);
  INVARIANT(number_small(degree) <= UINT32_MAX); /* it is less than the bits of x, so it fits any `long` */
  unsigned long n = (unsigned long)number_small(degree);
  mpq_t root;
  mpq_init(root);
  if (mpz_root(mpq_numref(root), mpq_numref(power), n) && mpz_root(mpq_denref(root), mpq_denref(power), n))
    return number_take_mpq(root);
  mpq_clear(root);
  return NUMBER_NONE;
}

static Number quick_irrational_sqrt(Number x) {
  return quick_power(x, number_of_ratio(1, 2));
}

Value builtin_sqrt(const Call *call) {
  Number x = value_number(call->arguments[0]);
  if (!value_is_number(call->arguments[0]) || number_sign(x) < 0)
    return call_refuse(call, 0, "a number that is not negative");
  Number root = quick_sqrt(x);
  if (!number_is_none(root)) return charged(call->machine, call->span, root);
  root = inexact_rational_root(x, number_of_small(2));
  if (number_is_none(root)) return rounded_call(call, quick_irrational_sqrt, approximate_sqrt);
  if (machine_spend(call->machine, call->span, number_size(x))) return value_of_number(root);
  number_release(root);
  return VALUE_NONE;
}

/* Whether exponent * ln(x) is plainly beyond EXP_LARGEST, since |ln(a / b)| > |a - b| / (a + b). To work
   it out would take as many digits of the logarithm as the exponent has. */
static bool power_is_far_out(mpq_srcptr x, mpq_srcptr exponent) {
  mpz_t bound, limit;
  mpz_inits(bound, limit, NULL);
  mpz_sub(bound, mpq_numref(x), mpq_denref(x));
  mpz_mul(bound, bound, mpq_numref(exponent));
  mpz_add(limit, mpq_numref(x), mpq_denref(x));
  mpz_mul(limit, limit, mpq_denref(exponent));
  mpz_mul_ui(limit, limit, EXP_LARGEST);
  bool beyond = mpz_cmpabs(bound, limit) > 0;
  mpz_clears(bound, limit, NULL);
  return beyond;
}

static bool power_is_in_range(Approximation a) {
  if (power_is_far_out(a.x, a.exponent)) return false;
  mpz_init(a.scaled);
  a.precision = FIRST_PRECISION;
  bool going = approximate_ln_of_power(&a);
  mpz_tdiv_q_2exp(a.scaled, a.scaled, a.precision);
  bool inside = going && mpz_cmpabs_ui(a.scaled, EXP_LARGEST) < 0;
  mpz_clear(a.scaled);
  return inside;
}

Value inexact_power(Machine *machine, Span span, Number base, Number exponent) {
  Number quick = quick_power(base, exponent);
  if (!number_is_none(quick)) return charged(machine, span, quick);
  NumberView views[2];
  Approximation a = {.machine = machine,
                     .span = span,
                     .x = number_view(base, &views[0]),
                     .exponent = number_view(exponent, &views[1])};
  if (power_is_in_range(a)) return correctly_rounded(a, approximate_power);
  if (machine->error) return VALUE_NONE;
  bool large = number_less(NUMBER_ONE, base) == (number_sign(exponent) > 0);
  return machine_fail(
      machine, span, "%s to the power %s is too %s: the limit for an inexact result is exp(%d)",
      machine_show(machine, value_of_number(base)), machine_show(machine, value_of_number(exponent)),
      large ? "large" : "close to 0", large ? EXP_LARGEST : -EXP_LARGEST);
}

/* ---- ln and exp ---- */

Value builtin_ln(const Call *call) {
  Number x = value_number(call->arguments[0]);
  if (!value_is_number(call->arguments[0]) || number_sign(x) <= 0)
    return call_refuse(call, 0, "a positive number");
  if (number_equal(x, NUMBER_ONE)) return VALUE_ZERO;
  return number_is_infinite(x) ? value_of_number(x) : rounded_call(call, quick_ln, approximate_ln);
}

Value builtin_exp(const Call *call) {
  Number x = value_number(call->arguments[0]);
  if (!value_is_number(call->arguments[0])) return call_refuse(call, 0, "a number");
  if (number_is_infinite(x)) return number_sign(x) > 0 ? value_of_number(x) : VALUE_ZERO;
  if (number_less(x, number_of_small(-EXP_LARGEST))) {
    /* No error, because a term that is so small is usually meant to vanish. */
    machine_warn(call->machine, call->span, "exp(%s) is taken as 0, since it is below the limit of exp(-%d)",
                 machine_show(call->machine, call->arguments[0]), EXP_LARGEST);
    return VALUE_ZERO;
  }
  if (!number_less(number_of_small(EXP_LARGEST), x)) return rounded_call(call, quick_exp, approximate_exp);
  return machine_fail(call->machine, call->span, "exp(%s) is too large: the limit is exp(%d)",
                      machine_show(call->machine, call->arguments[0]), EXP_LARGEST);
}

/* ---- Angles ---- */

Value builtin_pi(const Call *call) {
  (void)call;
  return value_of_number(number_of_ratio(3141592653589793, 1000000000000000));
}

static Value of_angle(const Call *call, Number (*quickly)(Number), Approximator *approximate,
                      Number at_zero) {
  Number x = value_number(call->arguments[0]);
  if (!value_is_finite(call->arguments[0]))
    return call_refuse(call, 0, "a finite number, an angle in radians");
  return number_sign(x) ? rounded_call(call, quickly, approximate) : value_of_number(at_zero);
}

Value builtin_sin(const Call *call) {
  return of_angle(call, quick_sin, approximate_sin, NUMBER_ZERO);
}

Value builtin_cos(const Call *call) {
  return of_angle(call, quick_cos, approximate_cos, NUMBER_ONE);
}

Value builtin_tan(const Call *call) {
  return of_angle(call, NULL, approximate_tan, NUMBER_ZERO);
}

Value builtin_atan(const Call *call) {
  Number x = value_number(call->arguments[0]);
  if (!value_is_number(call->arguments[0])) return call_refuse(call, 0, "a number");
  if (!number_is_infinite(x))
    return number_sign(x) ? rounded_call(call, quick_atan, approximate_atan) : VALUE_ZERO;
  Value angle =
      correctly_rounded((Approximation){.machine = call->machine, .span = call->span}, approximate_half_pi);
  if (number_sign(x) < 0 && !value_is_none(angle))
    value_replace(&angle, value_of_number(number_negate(value_number(angle))));
  return angle;
}
