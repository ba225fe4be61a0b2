#include "runtime/eval/queries.h"

#include <string.h>

#include "runtime/eval/handlers.h"

typedef struct QueryRows {
  const IrQuery *query;
  Values *cells;
} QueryRows;

static LoopControl add_row(Frame *frame, void *context) {
  const QueryRows *rows = context;
  Values *cells = rows->cells;
  size_t width = rows->query->expr_count;
  if (!width) return LOOP_CONTINUE;
  ARRAY_RESERVE(cells, cells->count + width);
  if (!evaluate_each(frame, rows->query->exprs, width, cells->items + cells->count)) return LOOP_ERROR;
  cells->count += width;
  return cells->count <= LIMIT_ELEMENTS ||
                 machine_allow_elements(frame->machine, rows->query->span, (double)cells->count)
             ? LOOP_CONTINUE
             : LOOP_ERROR;
}

bool query_evaluate(Machine *machine, const IrQuery *query, Values *cells) {
  FRAME_OPEN(frame, machine, NULL, query->slot_count);
  LoopControl control = clauses_run(&frame, query->clauses, add_row, &(QueryRows){query, cells});
  frame_close(&frame, query->slot_count);
  return control != LOOP_ERROR;
}

static Verdict verdict_of(Machine *machine, const IrExpr *condition, Value truth) {
  if (value_is_none(truth)) return VERDICT_ERROR;
  if (value_is_true(truth)) return VERDICT_HOLDS;
  machine_fail(machine, condition->span, "assertion failed: `%s` is false",
               machine_quote(machine, condition->span));
  if (machine->messages.reason) diagnostic_context(machine->error, "%s", machine->messages.reason);
  return VERDICT_FAILS;
}

typedef struct ComparedSides {
  Machine *machine;
  Value left, right;
} ComparedSides;

/* Each ends in a NUL. */
static void write_sides(Buffer *out, void *context) {
  const ComparedSides *sides = context;
  buffer_add(out, machine_show(sides->machine, sides->left));
  buffer_add_char(out, '\0');
  buffer_add(out, machine_show(sides->machine, sides->right));
}

static Verdict check_comparison(Frame *frame, const IrExpr *comparison) {
  Machine *machine = frame->machine;
  Value left, right;
  if (!evaluate_both(frame, comparison, &left, &right)) return VERDICT_ERROR;
  Verdict verdict = verdict_of(machine, comparison,
                               comparison_apply(machine, comparison->span, comparison->op, left, right));
  if (verdict == VERDICT_FAILS) {
    Buffer sides = {0};
    machine_write_feedback(machine, &sides, write_sides, &(ComparedSides){machine, left, right});
    diagnostic_context(machine->error, "the left side is %s", sides.bytes);
    diagnostic_context(machine->error, "the right side is %s", sides.bytes + strlen(sides.bytes) + 1);
    buffer_free(&sides);
  }
  value_release(left);
  value_release(right);
  return verdict;
}

Verdict query_check(Frame *frame, const IrExpr *condition) {
  frame->machine->messages.reason = NULL;
  if (condition->op >= IR_EQUAL && condition->op <= IR_NOT_IN) return check_comparison(frame, condition);
  if (condition->op == IR_BLOCK)
    return clauses_bind(frame, condition->clauses) ? query_check(frame, condition->operands[0])
                                                   : VERDICT_ERROR;
  if (condition->op != IR_AND)
    return verdict_of(frame->machine, condition, evaluate_condition(frame, condition));
  Verdict verdict = query_check(frame, condition->operands[0]);
  return verdict == VERDICT_HOLDS ? query_check(frame, condition->operands[1]) : verdict;
}

Verdict query_assert(Machine *machine, const IrQuery *query) {
  FRAME_OPEN(frame, machine, NULL, query->slot_count);
  Verdict verdict = query_check(&frame, query->exprs[0]);
  frame_close(&frame, query->slot_count);
  return verdict;
}
