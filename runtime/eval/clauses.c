/* `for`, `if` and `let`, wherever they stand. */
#include "runtime/eval/handlers.h"

static void refuse_iteration(Machine *machine, const IrClause *clause, Value value) {
  Span span = clause->expr->span;
  if (value_is_stored_as(value, VALUE_MAP)) {
    const char *map = machine_quote(machine, span);
    machine_fail(machine, span, "this is a map, so it is not clear whether its keys or its values are meant");
    machine_help(machine, "write `keys(%s)` or `values(%s)`", map, map);
    return;
  }
  machine_fail(machine, span, "a list, a range or a set is needed here, but this is %s",
               machine_describe(machine, value));
  if (value_is_number(value))
    machine_help(machine, "to count up to it, write `1..%s`", machine_quote(machine, span));
}

bool clause_iterator(Frame *frame, const IrClause *clause, Iterator *iterator) {
  Value collection;
  if (clause->expr->op == IR_RANGE) {
    int64_t first, last;
    collection = building_range(frame, clause->expr, &first, &last);
    if (LIKELY(value_is_true(collection))) {
      *iterator = iterator_of_integers(first, last);
      return true;
    }
  } else {
    collection = evaluate(frame, clause->expr);
    if (value_is_stored_as(collection, VALUE_LIST) || value_is_stored_as(collection, VALUE_SET)) {
      *iterator = iterator_take_stored(collection);
      return true;
    }
  }
  if (value_is_none(collection)) return false;
  bool allowed =
      value_has_elements(collection) && !(clause->implicit && value_is_stored_as(collection, VALUE_MAP));
  if (allowed)
    *iterator = iterator_of(collection);
  else
    refuse_iteration(frame->machine, clause, collection);
  value_release(collection);
  return allowed;
}

bool clauses_bind(Frame *frame, IrClauses clauses) {
  for (size_t i = 0; i < clauses.count; i++)
    if (clause_run(frame, &clauses.items[i]) == FLOW_FAILED) return false;
  return true;
}

Flow clauses_run(Frame *frame, IrClauses clauses, Flow (*pass)(Frame *frame, void *context), void *context) {
  for (; clauses.count && clauses.items->kind != IR_CLAUSE_FOR; clauses.items++, clauses.count--) {
    Flow flow = clause_run(frame, clauses.items);
    if (flow != FLOW_ON) return flow == FLOW_DONE ? FLOW_ON : flow;
  }
  if (!clauses.count) return pass(frame, context);
  const IrClause *loop = clauses.items;
  IrClauses inner = {clauses.items + 1, clauses.count - 1};
  Iterator iterator;
  if (!clause_iterator(frame, loop, &iterator)) return FLOW_FAILED;
  Flow flow = FLOW_ON;
  while (flow == FLOW_ON && iterator.remaining) {
    value_replace(&frame->slots[loop->slot], iterator_next(&iterator));
    if (UNLIKELY(!machine_spend(frame->machine, loop->expr->span, 1)))
      flow = FLOW_FAILED;
    else
      flow = inner.count ? clauses_run(frame, inner, pass, context) : pass(frame, context);
  }
  iterator_free(&iterator);
  return flow;
}
