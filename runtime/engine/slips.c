/* Warnings about slips in a model that show only when it runs. */
#include "runtime/engine/answers.h"

#include "runtime/solve/graph/explorer.h"
#include "runtime/value/text.h"

/* ---- An infeasible value ---- */

/* `decimal` and `text` make a text of it. */
static bool shows_infinity(Value value, size_t depth) {
  if (value_is_number(value)) return number_is_infinite(value_number(value));
  if (value_kind(value) == VALUE_TEXT) {
    Bytes text = text_bytes(&value);
    for (size_t at = 0; at + strlen("inf") <= text.length; at++)
      if (!memcmp(text.start + at, "inf", strlen("inf"))) return true;
  }
  bool is_map = value_is_stored_as(value, VALUE_MAP);
  if (!depth || !(is_map || value_is_stored_as(value, VALUE_LIST) || value_is_stored_as(value, VALUE_TUPLE)))
    return false;
  for (size_t i = 0; i < (size_t)value_compound(value)->count << is_map; i++)
    if (shows_infinity(value_compound(value)->items[i], depth - 1)) return true;
  return false;
}

static void warn_infeasible(Session *session, Span span, Value position, const IrPolicy *policy) {
  Machine *machine = session->machine;
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){.policy = policy});
  Infeasibility why;
  Diagnostic *warning = !infeasible_explain(&task, &why) ? NULL
                        : policy ? machine_warn(machine, span, "%s is infeasible under the policy `%s`",
                                                machine_show(machine, position), policy->name)
                                 : machine_warn(machine, span, "%s is infeasible: %s",
                                                machine_show(machine, position), why.reason);
  if (warning) diagnostic_context(warning, "%s", why.example);
  if (warning && why.advice && !policy) diagnostic_help(warning, "%s", why.advice);
  task.context.method = METHOD_AUTOMATIC;
  task_close(&task);
  machine_drop_error(machine);
}

void slips_warn_infeasible(Session *session, const Values *printed) {
  enum { DEEPEST = 3 };
  Value position = session->infeasible.position;
  bool is_shown = false;
  ARRAY_EACH (value, printed) is_shown |= !value_is_none(position) && shows_infinity(*value, DEEPEST);
  if (!is_shown) return;
  session->infeasible.position = VALUE_NONE;
  warn_infeasible(session, session->infeasible.span, position, session->infeasible.policy);
  value_release(position);
}

/* ---- A decision that is never available ---- */

/* A condition on the parameters alone switches a decision off on purpose. */
static bool has_switch(const IrExpr *condition) {
  if (!(condition->reads & (IR_READS_STATE | IR_READS_FRAME))) return true;
  for (size_t i = 0; condition->op == IR_AND && i < condition->operand_count; i++)
    if (has_switch(condition->operands[i])) return true;
  return false;
}

/* Whether the evaluator has never seen it available, and it should have. */
static bool is_suspect(const Machine *machine, const IrModel *model, size_t index) {
  const bool *offered = machine->cache.offered[model->index];
  if (!model->span.source->folder || (offered && offered[index])) return false;
  const IrDecision *decision = &model->decisions[index];
  for (const IrStep *step = decision->steps; step && step < decision->steps + decision->step_count; step++)
    if (step->kind == IR_STEP_CLAUSE && step->clause.kind == IR_CLAUSE_IF && has_switch(step->clause.expr))
      return false;
  return true;
}

static bool has_suspect(const Machine *machine, const IrModel *model) {
  for (size_t i = 0; i < model->decision_count; i++)
    if (is_suspect(machine, model, i)) return true;
  return false;
}

static bool leads_to_suspect(const Machine *machine, const IrModel *model) {
  for (size_t i = 0; model->has_become && i < machine->program->model_count; i++)
    if (machine->cache.offered[i] && has_suspect(machine, machine->program->models[i])) return true;
  return has_suspect(machine, model);
}

/* Lists the moves in each state that `start` can reach, which marks the decisions that are available. False
   if it cannot reach them all. It takes the states that it meets from `allowance`, and notes their models in
   `reached`. */
static bool try_all_states(Session *session, Value start, size_t *allowance, bool *reached) {
  Machine *machine = session->machine;
  const IrModel *model = position_model(start);
  Task task;
  task_open(&task, session, model->span, start, (SpaceOptions){.without_symmetry = true});
  StateTable table = table_new(task.context.space);
  bool complete = reach_within(&task.context, task.start, *allowance, &table);
  *allowance -= complete && table.count < *allowance ? table.count : *allowance;
  Moves moves = {0};
  for (size_t id = table.count; complete && id-- && leads_to_suspect(machine, model);) {
    Value position = model_space_unpack(task.space, table_key(&table, (StateId)id));
    complete = moves_list(machine, task.span, position, &moves);
    if (complete && value_kind(position) == VALUE_POSITION && !moves.tree.terminal)
      reached[position_model(position)->index] = true;
    value_release(position);
  }
  moves_free(&moves);
  table_free(&table);
  task_close(&task);
  machine_drop_error(machine);
  return complete;
}

static void warn_unavailable(Machine *machine, const IrModel *model, const IrDecision *decision) {
  Diagnostic *warning = machine_warn(
      machine, decision->span,
      "the decision `%s` is never available in `%s`, in any state that the questions here can reach",
      decision->name->name, model->name);
  if (!warning) return;
  size_t conditions = 0;
  for (size_t i = 0; i < decision->step_count; i++)
    conditions += decision->steps[i].kind == IR_STEP_CLAUSE && decision->steps[i].clause.kind == IR_CLAUSE_IF;
  diagnostic_help(warning, "%s",
                  conditions > 1
                      ? "all its `when` lines must hold at once; for either of two, write `when a or b`"
                  : conditions ? "check its `when` line, and that the end does not come before that can hold"
                               : "check that no range of its arguments is empty, as `3..1` is");
}

/* The states that the answers did not need may be endless, or ever larger, and looking through them must
   never cost a run much. So it gets a small budget of its own, and gives up silently. */
void slips_warn_unavailable(Session *session) {
  enum {
    LEAST_STATES = 1000,
    MOST_STATES = 100000,
    LEAST_WORK = 200000,
    MOST_WORK = 4000000,
    ROOM = 1 << 26
  };
  Machine *machine = session->machine;
  Budget *budget = machine->budget;
  if (budget->overrun || !budget_has_room(budget, ROOM)) return;
  budget->work_limit = budget->work + LEAST_WORK + (budget->work < MOST_WORK ? budget->work : MOST_WORK);
  uint64_t spent = budget->states;
  size_t allowance = spent < MOST_STATES / 2 ? LEAST_STATES + 2 * spent : MOST_STATES;
  bool *reached = memory_zeroed(machine->program->model_count, sizeof *reached), complete = true;
  for (size_t i = 0, count = session->starts.values.count; complete && i < count; i++) {
    Value start = session->starts.values.items[i];
    complete = !leads_to_suspect(machine, position_model(start)) ||
               try_all_states(session, start, &allowance, reached);
  }
  for (size_t i = 0; complete && i < machine->program->model_count; i++) {
    const IrModel *model = machine->program->models[i];
    for (size_t k = 0; reached[i] && k < model->decision_count; k++)
      if (is_suspect(machine, model, k)) warn_unavailable(machine, model, &model->decisions[k]);
  }
  free(reached);
  budget->work_limit = 0;
  budget->overrun = OVERRUN_NONE;
}

/* ---- A move that changes nothing ---- */

/* A split changes nothing if it leaves the position, and beside it only parts in which play has ended. */
static bool is_unchanged(Task *task, Value position, Value after) {
  size_t count, same = 0;
  const Value *parts = sum_parts(&after, &count);
  bool ended = true;
  for (size_t i = 0; i < count && ended; i++) {
    if (value_equal(parts[i], position))
      same++;
    else if (!moves_ended(task->session->machine, task->span, parts[i], &ended))
      return false;
  }
  return ended && same == 1;
}

const char *slips_find_idle_move(Task *task, Span *span) {
  Machine *machine = task->session->machine;
  Value position = model_space_unpack(task->space, task->context.cycle.items);
  Moves moves = {0};
  Buffer text = {0};
  bool is_listed =
      value_kind(position) == VALUE_POSITION && moves_list(machine, task->span, position, &moves);
  for (size_t move = 0; is_listed && move < moves.tree.move_count && !text.length; move++) {
    if (!is_unchanged(task, position, moves_position(&moves, moves_outcome(&moves, move)))) continue;
    Value decision = moves.decisions.items[move];
    *span = model_decision(position_model(position), decision)->span;
    buffer_format(&text, "the move %s changes nothing in %s", machine_show(machine, decision),
                  machine_show(machine, position));
  }
  moves_free(&moves);
  value_release(position);
  return text.length ? machine_keep(machine, &text) : NULL;
}
