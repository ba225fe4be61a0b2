/* Where only a few digits of a number matter, they are first sought in ball arithmetic (number/ball.h): for
   `decimal`, `round`, `floor`, `ceil`, `argmin`, `argmax`, `<` and its kin. Each such place in the program is
   a *site*.

   The ball follows sums, products, inexact functions, `if`, `let`, calls of `def`s and `value`. All else is
   left to the evaluator, and so is any step that the ball cannot decide. So both take the same branches in
   the same order, and meet the same warnings and errors. A site where balls fail loses credit, and is then
   evaluated exactly until it has met enough fractions to earn another try. */
#ifndef ORMSC_RUNTIME_EVAL_ENCLOSE_H
#define ORMSC_RUNTIME_EVAL_ENCLOSE_H

#include "runtime/eval/evaluate.h"

static inline BallSite *site_of(Machine *machine, const IrExpr *expr) {
  return &machine->enclosing.sites[(expr->span.start * 37 + expr->span.end) % ENCLOSING_SITES];
}

static inline bool is_rounding(Builtin builtin) {
  return builtin == BUILTIN_DECIMAL || builtin == BUILTIN_ROUND || builtin == BUILTIN_FLOOR ||
         builtin == BUILTIN_CEIL;
}

enum { SITE_MOST_CREDIT = 64 };

static inline void site_earn(BallSite *site) {
  if (site->credit < SITE_MOST_CREDIT) site->credit++;
}

/* Whether exact work on it takes longer than work on a ball. */
static inline bool is_fractional(Value value) {
  return !value_is_small(value) && value_is_number(value) && !number_is_infinite(value_number(value));
}

/* Whether it takes much longer. */
static inline bool is_long(Value value) {
  return is_fractional(value) && (value_is_pointer(value) || inline_is_decimal(value_number(value)));
}

static ALWAYS_INLINE Ball ball_of_value(Value value) {
  return value_is_number(value) ? ball_of_number(value_number(value)) : BALL_UNKNOWN;
}

/* Evaluates a site, by `exactly` if need be. */
Value enclose_site(Frame *frame, const IrExpr *expr, Handler exactly);

/* ---- In calls.c: a recursive `def` remembers balls beside its exact results. ---- */

/* The call's ball, from the memo or else from `body`. Unknown if the recursion is circular or too deep. */
Ball call_enclose_memoised(Frame *callee, const IrExpr *call, Ball (*body)(void *context), void *context);

#endif
