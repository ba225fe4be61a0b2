#include "runtime/query/slips.h"

#include "runtime/eval/position.h"
#include "runtime/query/model/chart.h"
#include "runtime/query/model/infeasible.h"
#include "runtime/value/order.h"
#include "runtime/value/text.h"

/* ---- An infeasible value ---- */

/* `decimal` makes a text of it. */
static bool shows_infinity(Value value, bool looks_inside) {
  if (value_is_number(value)) return number_is_infinite(value_number(value));
  if (value_kind(value) == VALUE_TEXT) {
    Bytes text = text_bytes(&value);
    return text.length >= 3 && !memcmp(text.start + text.length - 3, "inf", 3);
  }
  if (!looks_inside || !(value_is_stored_as(value, VALUE_LIST) || value_is_stored_as(value, VALUE_TUPLE)))
    return false;
  for (size_t i = 0; i < value_compound(value)->count; i++)
    if (shows_infinity(value_compound(value)->items[i], false)) return true;
  return false;
}

static void warn_infeasible(Session *session, Span span, Value position, const IrPolicy *policy) {
  Machine *machine = session->machine;
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){.policy = policy});
  Infeasibility why;
  Diagnostic *warning = !infeasible_explain_nature(&task, &why) ? NULL
                        : policy ? machine_warn(machine, span, "%s is infeasible under the policy `%s`", machine_show(machine, position), policy->name)
                                 : machine_warn(machine, span, "%s is infeasible: %s", machine_show(machine, position), why.reason);
  if (warning) diagnostic_context(warning, "%s", why.example);
  if (warning && why.advice && !policy) diagnostic_help(warning, "%s", why.advice);
  task.inquiry.method = NULL;
  task_close(&task);
  machine_drop_error(machine);
}

void slips_warn_infeasible(Session *session, const Values *printed) {
  Value position = session->infeasible.position;
  bool is_shown = false;
  ARRAY_EACH (value, printed) is_shown |= !value_is_none(position) && shows_infinity(*value, true);
  session->infeasible.position = VALUE_NONE;
  if (is_shown) warn_infeasible(session, session->infeasible.span, position, session->infeasible.policy);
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
  const bool *offered = machine->offered[model->index];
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
    if (machine->offered[i] && has_suspect(machine, machine->program->models[i])) return true;
  return has_suspect(machine, model);
}

/* Lists the moves in each state that `start` can reach, which marks the decisions that are available. False if
   it cannot reach them all. It takes the states that it meets from `allowance`, and notes their models in `reached`. */
static bool try_all_states(Session *session, Value start, size_t *allowance, bool *reached) {
  Machine *machine = session->machine;
  const IrModel *model = position_model(start);
  Task task;
  task_open(&task, session, model->span, start, (SpaceOptions){.without_symmetry = true});
  Chart chart = chart_draw(&task, *allowance, false);
  bool complete = chart.complete;
  *allowance -= complete && chart.table.count < *allowance ? chart.table.count : *allowance;
  Moves moves = {0};
  for (size_t id = chart.table.count; complete && id-- && leads_to_suspect(machine, model);) {
    Value position = model_space_unpack(task.space, table_state(&chart.table, (StateId)id));
    complete = moves_list(machine, task.span, position, &moves);
    if (complete && value_kind(position) == VALUE_POSITION && !moves.tree.terminal) reached[position_model(position)->index] = true;
    value_release(position);
  }
  moves_free(&moves);
  chart_free(&chart);
  task_close(&task);
  machine_drop_error(machine);
  return complete;
}

static void warn_unavailable(Machine *machine, const IrModel *model, const IrDecision *decision) {
  Diagnostic *warning =
      machine_warn(machine, decision->span, "the decision `%s` is never available in `%s`, in any state that the questions here can reach",
                   decision->name->name, model->name);
  if (!warning) return;
  size_t conditions = 0;
  for (size_t i = 0; i < decision->step_count; i++)
    conditions += decision->steps[i].kind == IR_STEP_CLAUSE && decision->steps[i].clause.kind == IR_CLAUSE_IF;
  diagnostic_help(warning, "%s",
                  conditions > 1 ? "all its `when` lines must hold at once; for either of two, write `when a or b`"
                  : conditions   ? "check its `when` line, and that play does not end before that can hold"
                                 : "check that no range of its arguments is empty, as `3..1` is");
}

/* The search for a counter-example takes at most about twice the states that the answers took. */
void slips_warn_unavailable(Session *session) {
  enum { LEAST_STATES = 1000, MOST_STATES = 100000 };
  Machine *machine = session->machine;
  uint64_t spent = machine->budget->states;
  size_t allowance = spent < MOST_STATES / 2 ? LEAST_STATES + 2 * spent : MOST_STATES;
  bool *reached = memory_zeroed(machine->program->model_count, sizeof *reached), complete = true;
  for (size_t i = 0, count = session->starts.values.count; complete && i < count; i++) {
    Value start = session->starts.values.items[i];
    complete = !leads_to_suspect(machine, position_model(start)) || try_all_states(session, start, &allowance, reached);
  }
  for (size_t i = 0; complete && i < machine->program->model_count; i++) {
    const IrModel *model = machine->program->models[i];
    for (size_t k = 0; reached[i] && k < model->decision_count; k++)
      if (is_suspect(machine, model, k)) warn_unavailable(machine, model, &model->decisions[k]);
  }
  free(reached);
}

/* ---- A move that changes nothing ---- */

const char *slips_find_idle_move(Task *task, Span *span) {
  Machine *machine = task->session->machine;
  Value position = model_space_unpack(task->space, task->inquiry.cycle.items);
  Moves moves = {0};
  Buffer text = {0};
  bool is_listed = value_kind(position) == VALUE_POSITION && moves_list(machine, task->span, position, &moves);
  for (size_t move = 0; is_listed && move < moves.tree.move_count && !text.length; move++) {
    if (!value_equal(moves_position(&moves, moves_outcome(&moves, move)), position)) continue;
    Value decision = moves.decisions.items[move];
    *span = model_decision(position_model(position), decision)->span;
    buffer_format(&text, "the move %s changes nothing in %s", machine_show(machine, decision), machine_show(machine, position));
  }
  moves_free(&moves);
  value_release(position);
  return text.length ? machine_keep(machine, &text) : NULL;
}
