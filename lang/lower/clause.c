/* Patterns, clauses and comprehensions. Slots are handed out in rising order, and passes/hoist.c relies on
   it: what an expression binds itself has higher slots than what it reads from outside. */
#include "lang/lower/lower.h"

IrExpr clause_add(CodeFrame *frame, Clauses *clauses, IrClauseKind kind, IrExpr *value) {
  uint32_t slot = frame->slot_count++;
  ARRAY_PUSH(clauses, (IrClause){kind, slot, .expr = value});
  return (IrExpr){kind == IR_CLAUSE_LET ? IR_LAZY : IR_LOCAL, slot, .definition = value, .span = value->span};
}

void clause_bind(CodeFrame *frame, Clauses *clauses, IrClauseKind kind, const Node *pattern, IrExpr *value) {
  IrExpr whole = clause_add(frame, clauses, kind, value);
  if (pattern->kind == NODE_NAME) scope_bind(frame, pattern, whole);
  IrClauseKind of_parts = kind == IR_CLAUSE_LET ? IR_CLAUSE_LET : IR_CLAUSE_BIND;
  uint32_t index = 0;
  NODES_EACH (part, pattern->items)
    clause_bind(frame, clauses, of_parts, part, build_unpack(frame, whole, pattern, index++));
}

/* `i in 1..3 and j in 1..3` would take the elements of a truth value. */
static void refuse_joined_choices(CodeFrame *frame, const Node *collection) {
  IrOp op = collection->kind == NODE_CHAIN ? collection->items.tail->op : IR_ADD;
  if (op != IR_AND && op != IR_OR) return;
  diagnostic_help(
      REPORT(frame, collection->span, "a collection is needed after `in`, but `%s` gives true or false",
             op == IR_AND ? "and" : "or"),
      op == IR_AND ? "a decision's arguments are parted by commas, and a comprehension has a `for` or "
                     "an `if` for each part"
                   : "list the values, as in `[1, 2]`");
}

void lower_clause(CodeFrame *frame, Clauses *clauses, const Node *clause) {
  if (clause->kind == NODE_FOR) refuse_joined_choices(frame, clause->second);
  if (clause->kind == NODE_IF || clause->kind == NODE_WHEN)
    ARRAY_PUSH(clauses, (IrClause){IR_CLAUSE_IF, .expr = lower_expression(frame, clause->first)});
  else
    clause_bind(frame, clauses, clause->kind == NODE_FOR ? IR_CLAUSE_FOR : IR_CLAUSE_LET, clause->first,
                lower_expression(frame, clause->second));
}

IrClauses lower_clauses(CodeFrame *frame, Nodes clauses) {
  Clauses lowered = {0};
  NODES_EACH (clause, clauses) lower_clause(frame, &lowered, clause);
  return build_clauses(frame, &lowered);
}

IrExpr *lower_loop(CodeFrame *frame, const Node *comprehension, IrReducer reducer, Span span) {
  IrExpr *loop = build_operation(frame, IR_LOOP, span, comprehension->second ? 2 : 1);
  loop->reducer = reducer;
  scope_enter(frame);
  loop->clauses = lower_clauses(frame, comprehension->items);
  loop->operands[0] = lower_expression(frame, comprehension->first);
  if (comprehension->second) loop->operands[1] = lower_expression(frame, comprehension->second);
  scope_leave(frame, comprehension);
  return loop;
}
