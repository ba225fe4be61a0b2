/* Ball arithmetic: a double, and a proven bound on its distance from an exact number. It is for answers that
   need only a few digits of a long number. Where a ball is too wide to decide, the caller works exactly.

   A radius of 0 means that the middle is the number itself, which is then an integer or infinite. Every other
   ball is finite, or else unknown: that is what overflow gives, and any operation that may have no value. */
#ifndef ORMSC_RUNTIME_NUMBER_BALL_H
#define ORMSC_RUNTIME_NUMBER_BALL_H

#include <math.h>

#include "runtime/number/inline.h"
#include "support/array.h"

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "the bounds on rounding errors need IEEE 754 arithmetic: build without -ffast-math and -Ofast"
#endif

typedef struct Ball {
  double middle, radius;
} Ball;

typedef ARRAY(Ball) Balls;

#define BALL_UNKNOWN ((Ball){NAN, NAN})
#define BALL_INFINITY ((Ball){INFINITY, 0})

/* Twice the relative error of one rounding. */
#define BALL_UNIT 0x1p-52
/* Covers the roundings of the radius itself, and then any underflow. */
#define BALL_SAFETY (1 + 0x1p-48)
#define BALL_UNDERFLOW 0x1p-1000
/* Integers below this are doubles. */
#define BALL_WHOLE 0x1p53
/* The radius that an iteration aims for, unless more digits are known to be needed. */
#define BALL_USUAL_AIM 1e-9

static inline bool ball_is_known(Ball x) {
  return x.radius >= 0;
}

static inline bool ball_is_exact(Ball x) {
  return x.radius == 0;
}

/* `middle` has been rounded once, and was within `radius` before that. */
static inline Ball ball_rounded(double middle, double radius) {
  radius = (radius + fabs(middle) * BALL_UNIT) * BALL_SAFETY + BALL_UNDERFLOW;
  return LIKELY(radius < INFINITY) ? (Ball){middle, radius} : BALL_UNKNOWN;
}

Ball ball_of_big(Number x);

static inline Ball ball_of_number(Number x) {
  if (number_is_small(x)) {
    double whole = (double)number_small(x);
    return LIKELY(fabs(whole) < BALL_WHOLE) ? (Ball){whole, 0} : ball_rounded(whole, 0);
  }
  if (UNLIKELY(number_is_big(x))) return ball_of_big(x);
  Ratio terms = inline_terms(x);
  if (UNLIKELY(!terms.denominator)) return (Ball){terms.numerator > 0 ? INFINITY : -INFINITY, 0};
  double middle = (double)terms.numerator / (double)terms.denominator;
  return (Ball){middle, fabs(middle) * (2 * BALL_UNIT)};
}

/* The middle of a known ball, exactly. */
Number ball_middle(Ball x);

/* ---- Order ---- */

/* Whether every number in `a` is less than every one in `b`. False if either is unknown. */
static inline bool ball_less(Ball a, Ball b) {
  return b.middle - a.middle > (a.radius + b.radius) * BALL_SAFETY;
}

static inline Ball ball_negate(Ball x) {
  return (Ball){-x.middle, x.radius};
}

/* For this and the next, neither ball may be unknown. */
static inline Ball ball_lesser(Ball a, Ball b) {
  if (ball_less(a, b)) return a;
  if (ball_less(b, a)) return b;
  return (Ball){a.middle < b.middle ? a.middle : b.middle, a.radius > b.radius ? a.radius : b.radius};
}

static inline Ball ball_greater(Ball a, Ball b) {
  return ball_negate(ball_lesser(ball_negate(a), ball_negate(b)));
}

/* ---- Arithmetic. An unknown operand gives an unknown result. ---- */

static inline Ball ball_add(Ball a, Ball b) {
  double sum = a.middle + b.middle, radius = a.radius + b.radius;
  if (radius == 0 && fabs(sum) < BALL_WHOLE) return (Ball){sum, 0};
  if (UNLIKELY(isinf(sum)) && (isinf(a.middle) || isinf(b.middle))) return (Ball){sum, 0};
  return ball_rounded(sum, radius);
}

static inline Ball ball_subtract(Ball a, Ball b) {
  return ball_add(a, ball_negate(b));
}

static inline Ball ball_multiply(Ball a, Ball b) {
  double product = a.middle * b.middle;
  if (a.radius + b.radius == 0 && fabs(product) < BALL_WHOLE) return (Ball){product, 0};
  return ball_rounded(product, (fabs(a.middle) + a.radius) * b.radius + fabs(b.middle) * a.radius);
}

Ball ball_divide(Ball a, Ball b);

/* A sum whose error does not grow with the number of terms (Neumaier). A zeroed one is 0. */
typedef struct BallSum {
  Ball sum;
  Ball lost; /* to the roundings of the first */
} BallSum;

void ball_sum_add(BallSum *sum, Ball term);

static inline Ball ball_sum_total(BallSum sum) {
  return ball_add(sum.sum, sum.lost);
}

/* The language's functions, with their rounding to 15 digits. */
Ball ball_power(Ball base, Ball exponent);
Ball ball_sqrt(Ball x);
Ball ball_ln(Ball x);
Ball ball_exp(Ball x);
Ball ball_sin(Ball x);
Ball ball_cos(Ball x);
Ball ball_tan(Ball x);
Ball ball_atan(Ball x);
Ball ball_abs(Ball x);

/* These are exact, or unknown. */
Ball ball_floor(Ball x);
Ball ball_ceil(Ball x);
Ball ball_round(Ball x);

#endif
