/* The handlers of the IR's operations that have files of their own, and their cores for use without
   the IR. */
#ifndef ORMSC_RUNTIME_EVAL_HANDLERS_H
#define ORMSC_RUNTIME_EVAL_HANDLERS_H

#include "runtime/eval/evaluate.h"

/* variables.c */
Value handle_constant(Frame *frame, const IrExpr *expr);
Value handle_model_let(Frame *frame, const IrExpr *expr);
Value handle_lazy(Frame *frame, const IrExpr *expr);
Value handle_unknown_yet(Frame *frame, const IrExpr *expr);

/* arithmetic.c */
Value handle_negate(Frame *frame, const IrExpr *expr);
Value handle_add(Frame *frame, const IrExpr *expr);
Value handle_subtract(Frame *frame, const IrExpr *expr);
Value handle_multiply(Frame *frame, const IrExpr *expr);

Value handle_arithmetic(Frame *frame, const IrExpr *expr);
/* IR_ADD .. IR_POWER. */
Value arithmetic_apply(Machine *machine, Span span, IrOp op, Value a, Value b);

/* comparison.c */
Value handle_equal(Frame *frame, const IrExpr *expr);
Value handle_not_equal(Frame *frame, const IrExpr *expr);
Value handle_less(Frame *frame, const IrExpr *expr);
Value handle_less_equal(Frame *frame, const IrExpr *expr);
Value handle_greater(Frame *frame, const IrExpr *expr);
Value handle_greater_equal(Frame *frame, const IrExpr *expr);
Value handle_membership(Frame *frame, const IrExpr *expr);
/* IR_EQUAL .. IR_NOT_IN. */
Value comparison_apply(Machine *machine, Span span, IrOp op, Value a, Value b);
/* Fails unless the two may be compared in that way. */
bool comparison_check(Machine *machine, Span span, Value a, Value b, Comparison comparison);

/* indexing.c */
Value handle_index(Frame *frame, const IrExpr *expr);
/* The rest of it, once the operands are known. */
Value indexing_read(Frame *frame, const IrExpr *expr, Value container, const Value *indices, size_t count);
Value handle_unpack(Frame *frame, const IrExpr *expr);
Value indexing_unpack(Machine *machine, const IrExpr *expr, Value whole);
typedef ARRAY(size_t) Path;
/* Adds to `path` the positions by which the assignment's indices lead into `whole`, and checks that
   `replacement` may stand there. */
bool indexing_locate(Frame *frame, const IrAssignment *assignment, Value whole, Value replacement,
                     Path *path);
/* Takes `whole` and `replacement`. */
Value indexing_replace(Value whole, const size_t *path, size_t length, Value replacement);

/* building.c */
Value handle_range(Frame *frame, const IrExpr *expr);
Value handle_collection(Frame *frame, const IrExpr *expr);
/* Takes the machine's scratch values from `base` on, as the elements (or keys and values) of `expr`. */
Value building_finish(Machine *machine, const IrExpr *expr, ValueKind kind, size_t base);

/* reducers.c */
Value handle_loop(Frame *frame, const IrExpr *expr);
/* The rest of sum(xs), min(xs) or max(xs). Takes `xs`, which may be VALUE_NONE. */
Value reduce_collection(Frame *frame, const IrExpr *expr, Value collection);
Value handle_reduce(Frame *frame, const IrExpr *expr);

/* calls.c */
bool call_bind_arguments(Frame *caller, Frame *callee, const IrExpr *call);
Value handle_call(Frame *frame, const IrExpr *expr);
Value handle_builtin(Frame *frame, const IrExpr *expr);
Value handle_position(Frame *frame, const IrExpr *expr);

/* Applies an arithmetic operator or a comparison, and takes the operands. */
static inline Value operator_finish(Frame *frame, const IrExpr *expr, Value a, Value b) {
  Value result =
      (expr->op < IR_EQUAL ? arithmetic_apply : comparison_apply)(frame->machine, expr->span, expr->op, a, b);
  value_release(a);
  value_release(b);
  return result;
}

/* ---- Recursion that is deeper than the stack (postponed.c) ---- */

/* Call it just before failing for want of stack. */
void postponed_allow(Machine *machine);
/* For a recursive call whose body has failed with `lacks_stack`. It may give the result after all. */
Value postponed_unwind(Frame *callee, const IrExpr *call, bool is_outermost);
/* In calls.c: the rest of a call, once its arguments are in the frame. */
Value call_run_body(Frame *callee, const IrExpr *call);

#endif
