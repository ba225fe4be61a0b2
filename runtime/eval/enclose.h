/* Where only a few digits of a number matter, they are first sought in ball arithmetic (number/ball.h): for
   `decimal`, `round`, `floor`, `ceil`, `argmin`, `argmax`, `<` and its kin. Each such place in the program is
   a *site*.

   Balls follow sums, products, inexact functions, lists, `if`, `let`, `def`s and `value`. All else is
   left to the evaluator, and so is any step that the ball cannot decide. So both take the same branches in
   the same order, and meet the same warnings and errors. A site where balls fail loses credit, and is then
   evaluated exactly until it has met enough fractions to earn another try.

   A *table* is a list, tuple or map with balls in it. Constants, memos and slots keep theirs apart from exact
   values, so the evaluator never meets one: where it needs the value, it works that out for itself. */
#ifndef ORMSC_RUNTIME_EVAL_ENCLOSE_H
#define ORMSC_RUNTIME_EVAL_ENCLOSE_H

#include <string.h>

#include "runtime/eval/evaluate.h"

static inline BallSite *site_of(Machine *machine, const IrExpr *expr) {
  return &machine->enclosing.sites[(expr->span.start * 37 + expr->span.end) % ENCLOSING_SITES];
}

static inline bool is_rounding(Builtin builtin) {
  return builtin == BUILTIN_DECIMAL || builtin == BUILTIN_ROUND || builtin == BUILTIN_FLOOR ||
         builtin == BUILTIN_CEIL;
}

static inline bool is_shape(Builtin builtin) {
  return builtin == BUILTIN_LEN || builtin == BUILTIN_KEYS;
}

static inline const IrExpr *without_keys(const IrExpr *expr) {
  return expr->op == IR_BUILTIN && expr->builtin == BUILTIN_KEYS ? expr->operands[0] : expr;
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
  if (value_is_number(value)) return ball_of_number(value_number(value));
  Ball ball = BALL_UNKNOWN;
  if (value_is_stored_as(value, VALUE_BALL)) memcpy(&ball, value_compound(value)->items, sizeof ball);
  return ball;
}

/* A value that may be a ball or a table, unless it is exact. It is owned. */
typedef struct Enclosure {
  Value value;
  bool is_exact;
} Enclosure;

/* Evaluates a site, by `exactly` if need be. */
Value enclose_site(Frame *frame, const IrExpr *expr, Handler exactly);
/* For a comparison without credit, which is a site only if it would otherwise need a whole table exactly. */
Value enclose_if_tabled(Frame *frame, const IrExpr *expr, Handler exactly);
/* Whether it is a variable or a remembered call, or a part of one, that has no exact value so far. */
bool enclose_is_lookup(const Frame *frame, const IrExpr *expr);
/* Works out an argument or a loop's element that has only a ball or a table. */
Value enclose_exact_local(Frame *exact, const IrExpr *local);

/* Within a site, `len`, `keys` and `in` are sites too, since they need no exact elements. */
static inline bool enclose_wants_shape(const Frame *frame, const IrExpr *expr, const IrExpr *collection) {
  return UNLIKELY(frame->machine->enclosing.open_sites) && enclose_is_lookup(frame, collection) &&
         site_of(frame->machine, expr)->credit >= 0;
}

/* ---- In calls.c: a recursive `def` remembers balls beside its exact results. ---- */

/* The call's ball, from the memo or else from `body`. Unknown if the recursion is circular or too deep. With
   `other`, which `body` fills too, any other result goes there. */
Ball call_enclose_memoised(Frame *callee, const IrExpr *call, Ball (*body)(void *context), void *context,
                           Enclosure *other);

#endif
