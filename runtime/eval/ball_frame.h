/* What the files behind enclose.h share. */
#ifndef ORMSC_RUNTIME_EVAL_BALL_FRAME_H
#define ORMSC_RUNTIME_EVAL_BALL_FRAME_H

#include "runtime/eval/enclose.h"

enum { MOST_BALLS = 64, PENALTY = 16 };

typedef union BallSlot {
  Ball ball;
  Value table; /* owned */
} BallSlot;

/* A `for` that is going through a table. */
typedef struct TableLoop {
  const IrClause *clause;
  size_t position;
  Value exact; /* the collection, once an element has been needed exactly */
  struct TableLoop *outer;
} TableLoop;

/* A frame, with a ball or a table for some of the slots that have no exact value yet. */
typedef struct BallFrame {
  Frame *exact;
  BallSlot *slots;
  uint64_t balls, tables; /* a bit for each slot that has one */
  uint64_t own;           /* the slots that were bound here, and not by the evaluator */
  struct BallFrame *caller;
  const IrExpr *call;
  TableLoop *loops;
  Enclosure *other; /* for a result that is no ball; NULL if only a number will do */
  double aim;       /* the error that the site can probably bear in a `value` */
  bool may_chain;   /* it may still make one recursive call without the memo */
} BallFrame;

static inline uint64_t bit_of(uint32_t slot) {
  return slot < MOST_BALLS ? (uint64_t)1 << slot : 0;
}

static inline void forget_slots(BallFrame *frame, uint64_t slots) {
  for (uint64_t left = frame->tables & slots; left; left &= left - 1)
    value_release(frame->slots[__builtin_ctzll(left)].table);
  frame->balls &= ~slots;
  frame->tables &= ~slots;
  frame->own &= ~slots;
}

/* Marks work that has been done once in balls, so that its questions are not counted twice. */
static inline Value repeat(Frame *frame, const IrExpr *expr, Handler handler) {
  frame->machine->enclosing.repeats++;
  Value value = handler(frame, expr);
  frame->machine->enclosing.repeats--;
  return value;
}

static inline Ball take(Value value) {
  Ball ball = ball_of_value(value);
  value_release(value);
  return ball;
}

static inline Ball by_evaluator(BallFrame *frame, const IrExpr *expr) {
  return take(evaluate(frame->exact, expr));
}

/* Unknown if the value is no number or is out of range, and after an error. */
typedef Ball Encloser(BallFrame *frame, const IrExpr *expr);
extern Encloser *const ENCLOSERS[IR_OP_COUNT];

static ALWAYS_INLINE Ball enclose(BallFrame *frame, const IrExpr *expr) {
  stack_mirror_frame();
  Value known = evaluate_peek(frame->exact, expr);
  return known.bits            ? ball_of_value(known)
         : ENCLOSERS[expr->op] ? ENCLOSERS[expr->op](frame, expr)
                               : by_evaluator(frame, expr);
}

/* ---- enclose.c. Those with `other` put there what is no ball, unless it is NULL. ---- */

/* By repeat(). */
Value evaluate_again(Frame *frame, const IrExpr *expr);
/* Whether a glance shows that it is worked out in integers alone, at which the evaluator is faster. */
bool is_whole(const Frame *frame, const IrExpr *expr);
/* Whether it is arithmetic that a ball can follow, and may give a long number. */
bool is_worth_a_ball(const Frame *frame, const IrExpr *expr);
/* Fills `place` if the exact value turns up. */
Ball enclose_definition(BallFrame *frame, const IrExpr *definition, Value *place);
Ball enclose_call_or(BallFrame *frame, const IrExpr *expr, Enclosure *other);
Ball enclose_constant_or(BallFrame *frame, const IrExpr *expr, Enclosure *other);

/* ---- enclose_control.c ---- */

Encloser enclose_if, enclose_block, enclose_reduction;
/* Of an `if`, a block or a comprehension that may give any value. */
Enclosure enclose_control(BallFrame *frame, const IrExpr *expr);
/* These give VALUE_NONE if the balls do not decide them. The second is for `argmin` and `argmax`. */
Value enclose_comparison(BallFrame *frame, const IrExpr *expr);
Value enclose_argument(BallFrame *frame, const IrExpr *expr);
Value enclose_count(BallFrame *frame, const IrExpr *expr, Handler exactly);

/* ---- enclose_tables.c ---- */

/* Any expression. What balls cannot do is left to the evaluator, so it fails only with an error. */
Enclosure enclose_any(BallFrame *frame, const IrExpr *expr);
/* Takes the enclosure, and gives its ball, or else moves it to `other`. */
Ball enclosure_split(Enclosure enclosure, Enclosure *other);
/* An element of a table, which is borrowed. */
Enclosure enclosure_of_part(Value part);
/* Takes it for a slot below MOST_BALLS. False if it has no value. */
bool hold_in_slot(BallFrame *frame, uint32_t slot, Enclosure enclosure);
bool may_be_table(const Machine *machine, const IrExpr *expr);
/* Whether it has a part that is a table; with `or_untried`, also one that may turn out to be. */
bool reads_table(const Frame *frame, const IrExpr *expr, bool or_untried);
/* `len`, `keys` or `in`. VALUE_NONE if the answer depends on a ball. */
Value enclose_shape(BallFrame *frame, const IrExpr *expr);

#endif
