/* `for`, `if` and `let`, wherever they stand. */
#include <string.h>

#include "runtime/eval/handlers.h"

static void advise_on_number(Machine *machine, const IrClause *clause, Number number) {
  const char *source = machine_quote(machine, clause->expr->span), *dash = strchr(source, '-');
  if (clause->implicit)
    machine_help(machine, "give it a list, as in `[8, 5, 3]`, or several values with commas between them");
  else if (dash && dash > source && number_sign(number) <= 0)
    machine_help(machine, "`-` subtracts; a range has two dots, as in `%.*s..%s`", (int)(dash - source),
                 source, dash + 1);
  else
    machine_help(machine, "to count up to it, write `1..%s`", source);
}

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
  if (value_is_number(value)) advise_on_number(machine, clause, value_number(value));
}

bool clause_iterator_of(Machine *machine, const IrClause *clause, Value collection, Iterator *iterator) {
  if (value_is_none(collection)) return false;
  bool allowed =
      value_has_elements(collection) && !(clause->implicit && value_is_stored_as(collection, VALUE_MAP));
  if (allowed)
    *iterator = iterator_of(collection);
  else
    refuse_iteration(machine, clause, collection);
  value_release(collection);
  return allowed;
}

bool clauses_bind(Frame *frame, IrClauses clauses) {
  for (size_t i = 0; i < clauses.count; i++)
    if (clause_run(frame, &clauses.items[i]) == FLOW_FAILED) return false;
  return true;
}

static NEVER_INLINE Flow run_loop(Frame *frame, IrClauses clauses, ClausePass pass, void *context) {
  return clauses_loop(frame, clauses, pass, context);
}

Flow clauses_run(Frame *frame, IrClauses clauses, ClausePass pass, void *context) {
  for (; clauses.count && clauses.items->kind != IR_CLAUSE_FOR; clauses.items++, clauses.count--) {
    Flow flow = clause_run(frame, clauses.items);
    if (flow != FLOW_ON) return flow == FLOW_DONE ? FLOW_ON : flow;
  }
  return clauses.count ? run_loop(frame, clauses, pass, context) : pass(frame, context);
}
