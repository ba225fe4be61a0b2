#include "runtime/eval/evaluate.h"

#include <string.h>

#include "runtime/eval/handlers.h"

static void refuse_as_condition(Machine *machine, const IrExpr *expr, Value value) {
  machine_fail(machine, expr->span, "this must be true or false, but it is %s",
               machine_describe(machine, value));
}

Value evaluate_refuse_condition(Frame *frame, const IrExpr *expr, Value value) {
  Machine *machine = frame->machine;
  if (value_is_none(value)) return VALUE_NONE;
  refuse_as_condition(machine, expr, value);
  if (expr->op == IR_INTEGER)
    machine_help(
        machine,
        "write `true` or `false`, or a comparison; to offer several values, list them, as in `x in [1, 2]`");
  else if (value_is_number(value))
    machine_help(machine, "compare it with something, as in `%s > 0`", machine_quote(machine, expr->span));
  else if (value_kind(value) == VALUE_POSITION)
    machine_help(machine, "positions are added with `+`; `terminal(p)` asks whether play has ended");
  else if (value_is_collection(value))
    machine_help(machine,
                 "use `all(…)` or `any(…)` for its elements, or `len(…) > 0` to ask whether it has any");
  value_release(value);
  return VALUE_NONE;
}

bool evaluate_each(Frame *frame, IrExpr *const *exprs, size_t count, Value *values) {
  for (size_t i = 0; i < count; i++) {
    values[i] = exprs[i] ? evaluate(frame, exprs[i]) : VALUE_NONE;
    if (UNLIKELY(exprs[i] && value_is_none(values[i]))) {
      value_release_all(values, i);
      return false;
    }
  }
  return true;
}

Value evaluate_code(Machine *machine, Scope *scope, const IrCode *code) {
  FRAME_OPEN(frame, machine, scope, code->slot_count);
  Value value = evaluate(&frame, code->expr);
  frame_close(&frame, code->slot_count);
  return value;
}

Number evaluate_as_number(Machine *machine, Span span, Value value, const char *role) {
  if (LIKELY(value_is_number(value)) || value_is_none(value)) return value_number(value);
  machine_fail(machine, span, "%s must be a number, but this is %s", role, machine_describe(machine, value));
  if (value_is_bool(value)) machine_help(machine, "write `if … then 1 else 0`");
  value_release(value);
  return NUMBER_NONE;
}

bool evaluate_has_stack(Machine *machine, Span span) {
  if (LIKELY(!machine_stack_is_low(machine))) return true;
  postponed_allow(machine);
  machine_fail(machine, span, "too many calculations are waiting for each other here");
  machine_help(machine, "look for a recursion that never reaches its base case");
  return false;
}

static Value handle_literal(Frame *frame, const IrExpr *expr) {
  return value_retain(frame->machine->cache.literals[expr->index]);
}

static Value handle_symbol(Frame *frame, const IrExpr *expr) {
  (void)frame;
  if (expr->op == IR_BOOL) return value_of_bool(expr->integer);
  return expr->op == IR_MEMBER ? value_of_member(expr->member) : value_of_policy(expr->policy);
}

static Value handle_stuck(Frame *frame, const IrExpr *expr) {
  (void)expr;
  bool any;
  return scope_has_decision(frame->machine, frame->scope, &any) ? value_of_bool(!any) : VALUE_NONE;
}

static Value handle_not(Frame *frame, const IrExpr *expr) {
  Value truth = evaluate_condition(frame, expr->operands[0]);
  return value_is_none(truth) ? truth : value_of_bool(!value_is_true(truth));
}

/* Takes the value of the right side. `x == 4 or 5` is English, and gets its own advice. */
static NEVER_INLINE Value refuse_right_side(Frame *frame, const IrExpr *expr, Value value) {
  Machine *machine = frame->machine;
  if (value_is_none(value)) return VALUE_NONE;
  const char *left = machine_quote(machine, expr->operands[0]->span), *sign = strstr(left, "==");
  if (!sign) sign = strstr(left, "!=");
  if (!sign) return evaluate_refuse_condition(frame, expr->operands[1], value);
  refuse_as_condition(machine, expr->operands[1], value);
  value_release(value);
  const char *word = expr->op == IR_OR ? "or" : "and";
  return machine_help(machine, "each side of `%s` needs a comparison of its own, as in `%s %s %.*s %s`", word,
                      left, word, (int)(sign - left) + 2, left,
                      machine_quote(machine, expr->operands[1]->span));
}

/* The right side counts only if the left is `neutral`. */
static ALWAYS_INLINE Value short_circuit(Frame *frame, const IrExpr *expr, Value neutral) {
  Value truth = evaluate_condition(frame, expr->operands[0]);
  if (truth.bits != neutral.bits) return truth;
  truth = evaluate_truth(frame, expr->operands[1]);
  return LIKELY(value_is_bool(truth)) ? truth : refuse_right_side(frame, expr, truth);
}

static Value handle_and(Frame *frame, const IrExpr *expr) {
  return short_circuit(frame, expr, VALUE_TRUE);
}

static Value handle_or(Frame *frame, const IrExpr *expr) {
  return short_circuit(frame, expr, VALUE_FALSE);
}

static Value handle_if(Frame *frame, const IrExpr *expr) {
  Value truth = evaluate_condition(frame, expr->operands[0]);
  return value_is_none(truth) ? truth : evaluate(frame, expr->operands[value_is_true(truth) ? 1 : 2]);
}

static Value handle_block(Frame *frame, const IrExpr *expr) {
  return clauses_bind(frame, expr->clauses) ? evaluate(frame, expr->operands[0]) : VALUE_NONE;
}

static Value handle_field(Frame *frame, const IrExpr *expr) {
  Value position = evaluate(frame, expr->operands[0]);
  if (value_is_none(position)) return VALUE_NONE;
  Value field = position_field(frame->machine, expr->span, position, expr->name);
  value_release(position);
  return field;
}

/* IR_INTEGER needs none: evaluate_peek() always knows it. */
const Handler EVALUATE_HANDLERS[IR_OP_COUNT] = {
    [IR_LITERAL] = handle_literal,
    [IR_BOOL] = handle_symbol,
    [IR_MEMBER] = handle_symbol,
    [IR_POLICY] = handle_symbol,
    [IR_CONSTANT] = handle_constant,
    [IR_PARAM] = handle_unknown_yet,
    [IR_STATE] = handle_unknown_yet,
    [IR_MODEL_LET] = handle_model_let,
    [IR_LOCAL] = handle_unknown_yet,
    [IR_LAZY] = handle_lazy,
    [IR_STUCK] = handle_stuck,
    [IR_NEGATE] = handle_negate,
    [IR_NOT] = handle_not,
    [IR_ADD] = handle_add,
    [IR_SUBTRACT] = handle_subtract,
    [IR_MULTIPLY] = handle_multiply,
    [IR_DIVIDE] = handle_arithmetic,
    [IR_FLOOR_DIVIDE] = handle_arithmetic,
    [IR_MODULO] = handle_arithmetic,
    [IR_POWER] = handle_arithmetic,
    [IR_EQUAL] = handle_equal,
    [IR_NOT_EQUAL] = handle_not_equal,
    [IR_LESS] = handle_less,
    [IR_LESS_EQUAL] = handle_less_equal,
    [IR_GREATER] = handle_greater,
    [IR_GREATER_EQUAL] = handle_greater_equal,
    [IR_IN] = handle_membership,
    [IR_NOT_IN] = handle_membership,
    [IR_AND] = handle_and,
    [IR_OR] = handle_or,
    [IR_IF] = handle_if,
    [IR_RANGE] = handle_range,
    [IR_LIST] = handle_collection,
    [IR_TUPLE] = handle_collection,
    [IR_SET] = handle_collection,
    [IR_MAP] = handle_collection,
    [IR_INDEX] = handle_index,
    [IR_FIELD] = handle_field,
    [IR_UNPACK] = handle_unpack,
    [IR_CALL] = handle_call,
    [IR_BUILTIN] = handle_builtin,
    [IR_DECISION] = handle_collection,
    [IR_POSITION] = handle_position,
    [IR_BLOCK] = handle_block,
    [IR_LOOP] = handle_loop,
    [IR_REDUCE] = handle_reduce,
};
