/* `for`, `if` and `let`, wherever they stand; and `stuck`, which runs just those lines of each decision. */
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
    if (clause_run(frame, &clauses.items[i]) == LOOP_ERROR) return false;
  return true;
}

static NEVER_INLINE LoopControl run_loop(Frame *frame, IrClauses clauses, ClausePass pass, void *context) {
  return clauses_loop(frame, clauses, pass, context);
}

LoopControl clauses_run(Frame *frame, IrClauses clauses, ClausePass pass, void *context) {
  for (; clauses.count && clauses.items->kind != IR_CLAUSE_FOR; clauses.items++, clauses.count--) {
    LoopControl control = clause_run(frame, clauses.items);
    if (control != LOOP_CONTINUE) return control == LOOP_BREAK ? LOOP_CONTINUE : control;
  }
  return clauses.count ? run_loop(frame, clauses, pass, context) : pass(frame, context);
}

/* LOOP_BREAK if some pass from line `from` on gets through to a draw or to the end of the decision. */
static LoopControl find_pass(Frame *frame, const IrDecision *decision, size_t from) {
  for (size_t i = from; i < decision->step_count && !step_is_draw(&decision->steps[i]); i++) {
    const IrStep *step = &decision->steps[i];
    if (step->kind != IR_STEP_CLAUSE) continue;
    LoopControl control = LOOP_CONTINUE;
    if (step->clause.kind != IR_CLAUSE_FOR) {
      if ((control = clause_run(frame, &step->clause)) == LOOP_CONTINUE) continue;
      return control == LOOP_BREAK ? LOOP_CONTINUE : control;
    }
    Iterator elements;
    if (!clause_iterator(frame, &step->clause, &elements)) return LOOP_ERROR;
    while (control == LOOP_CONTINUE && elements.remaining) {
      value_replace(&frame->slots[step->clause.slot], iterator_next(&elements));
      control = machine_spend(frame->machine, step->span, 1) ? find_pass(frame, decision, i + 1) : LOOP_ERROR;
    }
    iterator_free(&elements);
    return control;
  }
  return LOOP_BREAK;
}

static LoopControl find_decision(Machine *machine, Scope *scope) {
  LoopControl control = LOOP_CONTINUE;
  for (size_t i = 0; i < scope->model->decision_count && control == LOOP_CONTINUE; i++) {
    const IrDecision *decision = &scope->model->decisions[i];
    FRAME_OPEN(frame, machine, scope, decision->slot_count);
    control = find_pass(&frame, decision, 0);
    frame_close(&frame, decision->slot_count);
  }
  return control;
}

bool scope_has_decision(Machine *machine, Scope *scope, bool *any) {
  const IrModel *model = scope->model;
  if (!evaluate_has_stack(machine, model->span)) return false;
  scope_offered(machine, scope); /* marks the model as one that play has reached */
  LoopControl control = model->kind == IR_PARTIZAN ? LOOP_CONTINUE : find_decision(machine, scope);
  for (size_t player = 0; model->kind == IR_PARTIZAN && player < 2 && control == LOOP_CONTINUE; player++) {
    SCOPE_OPEN(turn, model, scope->instance, scope->state);
    turn.state[model->state_count] = value_of_player((Player)player);
    control = find_decision(machine, &turn);
    scope_close(machine, &turn);
  }
  *any = control == LOOP_BREAK;
  return control != LOOP_ERROR;
}
