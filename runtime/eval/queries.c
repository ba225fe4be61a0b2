#include "runtime/eval/queries.h"

#include <string.h>

#include "runtime/eval/handlers.h"

enum { QUOTED_CONDITION_BYTES = 160 };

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
               machine_quote_up_to(machine, condition->span, QUOTED_CONDITION_BYTES));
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

typedef struct Passes {
  const IrExpr *loop;
  Verdict verdict;
  bool any;
} Passes;

/* "for a = 1, (r, c) = (2, 3)", as the error's first note unless it arose elsewhere. */
static void note_pass(Frame *frame, const IrExpr *loop, bool comes_first) {
  Machine *machine = frame->machine;
  Buffer text = {0};
  for (uint32_t i = 1; i < loop->operand_count; i++)
    buffer_format(&text, "%s%s = %s", i > 1 ? ", " : "", machine_quote(machine, loop->operands[i]->span),
                  machine_show(machine, frame->slots[loop->operands[i]->index]));
  Diagnostic *error = machine->error;
  diagnostic_context(error, "for %s", buffer_string(&text));
  buffer_free(&text);
  if (!comes_first) return;
  __typeof__(*error->notes.items) note = ARRAY_LAST(&error->notes);
  memmove(error->notes.items + 1, error->notes.items, (error->notes.count - 1) * sizeof note);
  error->notes.items[0] = note;
}

static LoopControl check_pass(Frame *frame, void *context) {
  Passes *passes = context;
  passes->any = true;
  passes->verdict = query_check(frame, passes->loop->operands[0]);
  if (passes->verdict == VERDICT_HOLDS) return LOOP_CONTINUE;
  if (!frame->machine->budget->overrun) note_pass(frame, passes->loop, passes->verdict == VERDICT_FAILS);
  return LOOP_BREAK;
}

static Verdict check_passes(Frame *frame, const IrExpr *loop) {
  Passes passes = {loop, VERDICT_HOLDS, false};
  if (clauses_run(frame, loop->clauses, check_pass, &passes) == LOOP_ERROR) return VERDICT_ERROR;
  if (!passes.any)
    machine_warn(frame->machine, loop->span, "this `assert` checks nothing, as its clauses give no pass");
  return passes.verdict;
}

Verdict query_check(Frame *frame, const IrExpr *condition) {
  frame->machine->messages.reason = NULL;
  if (condition->op == IR_LOOP && condition->reducer == IR_REDUCE_ALL && condition->index)
    return check_passes(frame, condition);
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
