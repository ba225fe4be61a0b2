#include "runtime/number/ball.h"

Ball ball_of_big(Number x) {
  double middle = number_to_double(x); /* which cuts both terms short, and divides */
  return ball_rounded(middle, fabs(middle) * (3 * BALL_UNIT));
}

Number ball_middle(Ball x) {
  if (isinf(x.middle)) return x.middle > 0 ? NUMBER_INFINITY : NUMBER_MINUS_INFINITY;
  if (ball_is_exact(x)) return number_of_small((int64_t)x.middle);
  mpq_t middle;
  mpq_init(middle);
  mpq_set_d(middle, x.middle);
  return number_take_mpq(middle);
}

/* A lower bound on the size of its numbers, which is not positive if 0 may be one. */
static double least_size(Ball x) {
  return (fabs(x.middle) - x.radius) * (1 - 2 * BALL_UNIT);
}

static bool is_positive(Ball x) {
  return x.middle > x.radius;
}

static bool is_zero(Ball x) {
  return x.middle == 0 && ball_is_exact(x);
}

Ball ball_divide(Ball a, Ball b) {
  double quotient = a.middle / b.middle, least = least_size(b);
  if (!(least > 0 && least < INFINITY)) return BALL_UNKNOWN;
  if (is_zero(a)) return a;
  return ball_rounded(quotient, (a.radius + (fabs(quotient) + BALL_UNDERFLOW) * b.radius) / least);
}

void ball_sum_add(BallSum *sum, Ball term) {
  double before = sum->sum.middle, after = before + term.middle;
  if (!(fabs(after) < BALL_WHOLE)) {
    sum->sum = ball_add(sum->sum, term);
    return;
  }
  double taken = after - before, lost = (before - (after - taken)) + (term.middle - taken); /* exactly */
  sum->sum.middle = after;
  if (ball_is_exact(term) && lost == 0) return;
  sum->sum.radius = (sum->sum.radius + term.radius) * BALL_SAFETY + BALL_UNDERFLOW;
  sum->lost = ball_rounded(sum->lost.middle + lost, sum->lost.radius);
}

/* ---- Inexact functions ---- */

/* The result of the C library at the middle, where the function moves by at most `change` within the ball.
   Libraries document errors of one or two units in the last place, and this allows for 16 or more. */
static Ball from_library(double result, double change) {
  return ball_rounded(result, change * (1 + 0x1p-40) + fabs(result) * (16 * BALL_UNIT));
}

/* The language keeps 15 places, or 15 significant digits if that is more. */
static Ball to_15_digits(Ball x) {
  double relative = (fabs(x.middle) + x.radius) * 0.51e-14;
  x.radius = (x.radius + (relative < 0.51e-15 ? relative : 0.51e-15)) * BALL_SAFETY;
  return x;
}

Ball ball_sqrt(Ball x) {
  if (!is_positive(x)) return is_zero(x) ? x : BALL_UNKNOWN;
  double root = sqrt(x.middle); /* correctly rounded, by IEEE 754 */
  return to_15_digits(ball_rounded(root, x.radius / root));
}

static Ball logarithm(Ball x) {
  return is_positive(x) ? from_library(log(x.middle), x.radius / least_size(x)) : BALL_UNKNOWN;
}

Ball ball_ln(Ball x) {
  return to_15_digits(logarithm(x));
}

/* Far below 0 the language warns. Up to 1, e^r - 1 is less than 2r. */
Ball ball_exp(Ball x) {
  enum { LEAST = -90000 };
  if (!(x.middle > LEAST && x.radius < 1)) return BALL_UNKNOWN;
  double power = exp(x.middle);
  return to_15_digits(from_library(power, 2 * x.radius * power));
}

Ball ball_power(Ball base, Ball exponent) {
  enum { MOST_TIMES = 1 << 16 }; /* beyond which the exact power may pass the limit on digits */
  if (exponent.middle == 2 && ball_is_exact(exponent)) return ball_multiply(base, base);
  if (!ball_is_known(base) || !(fabs(exponent.middle) <= MOST_TIMES)) return BALL_UNKNOWN;
  if (is_zero(base) && is_positive(exponent)) return base;
  if (!ball_is_exact(exponent)) return ball_exp(ball_multiply(exponent, logarithm(base)));
  Ball power = {1, 0};
  for (unsigned times = (unsigned)fabs(exponent.middle); times; times >>= 1) {
    if (times & 1) power = ball_multiply(power, base);
    if (times > 1) base = ball_multiply(base, base);
  }
  return exponent.middle < 0 ? ball_divide((Ball){1, 0}, power) : power;
}

/* The extra error is for libraries that reduce the angle by a short pi. */
static Ball wave(double (*function)(double), Ball angle) {
  return from_library(function(angle.middle), angle.radius + fabs(angle.middle) * BALL_UNIT);
}

Ball ball_sin(Ball x) {
  return to_15_digits(wave(sin, x));
}

Ball ball_cos(Ball x) {
  return to_15_digits(wave(cos, x));
}

Ball ball_tan(Ball x) {
  return to_15_digits(ball_divide(wave(sin, x), wave(cos, x)));
}

Ball ball_atan(Ball x) {
  return to_15_digits(from_library(atan(x.middle), x.radius));
}

Ball ball_abs(Ball x) {
  return (Ball){fabs(x.middle), x.radius};
}

/* ---- Integers ---- */

Ball ball_floor(Ball x) {
  if (ball_is_exact(x) || !ball_is_known(x)) return x;
  Ball below = {floor(x.middle), 0};
  return ball_less(below, x) && ball_less(x, (Ball){below.middle + 1, 0}) ? below : BALL_UNKNOWN;
}

Ball ball_ceil(Ball x) {
  return ball_negate(ball_floor(ball_negate(x)));
}

/* A half is never decided, so it does not matter here which way it goes. */
Ball ball_round(Ball x) {
  return ball_is_exact(x) ? x : ball_floor(ball_rounded(x.middle + 0.5, x.radius));
}
