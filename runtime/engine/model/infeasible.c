#include "runtime/engine/model/infeasible.h"

#include "runtime/engine/model/nature.h"
#include "runtime/eval/position.h"
#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/mdp/explain.h"
#include "runtime/solve/total.h"

/* The solver may have needed far fewer states than play can reach, if a split has one infeasible part. */
enum { MOST_STATES = 1 << 20 };

/* What lies around the start. */
typedef struct Surroundings {
  StateTable table;
  Explorer explorer;
  size_t hopeless;
  StateId dead_end;
  bool has_terminal;
} Surroundings;

static bool is_hopeless(Task *task, const Word *state, bool *hopeless) {
  const Space *space = space_of(task->space);
  Number bound = NUMBER_ZERO;
  if (space->bound && !space->bound(space->context, state, &bound))
    return solve_fail(&task->context, FAILURE_MODEL, state);
  *hopeless = amount_is_dead(space->objective.total, bound);
  number_release(bound);
  return true;
}

static bool look_around(Task *task, Surroundings *around) {
  Explorer *explorer = &around->explorer;
  const Expansion *expansion = &explorer->expansion;
  EXPLORE (explorer) {
    if (explorer->at == MOST_STATES || around->has_terminal) break;
    bool hopeless = false;
    if (!is_hopeless(task, explorer_state(explorer), &hopeless)) return false;
    around->hopeless += hopeless;
    if (hopeless) continue;
    if (!explorer_expand(explorer)) return false;
    around->has_terminal = expansion->terminal;
    if (!expansion->terminal && !expansion->move_count && around->dead_end == STATE_NONE)
      around->dead_end = explorer->at;
    explorer_follow_all(explorer);
  }
  return true;
}

static void write_goal(Task *task, Buffer *out) {
  const IrModel *model = position_model(task->position);
  if (model->terminal_count == 1 && !model->has_become)
    buffer_format(out, "`%s` holds in",
                  machine_quote(task->session->machine, model->terminals[0].condition->span));
  else
    buffer_add(out, "play ends in");
}

static void write_cause(Task *task, const Surroundings *around, Buffer *out) {
  const IrModel *model = position_model(task->position);
  size_t count = around->table.count;
  if (around->hopeless == count) {
    buffer_add(out, "The model's `bound` says that the start is hopeless.");
  } else if (around->has_terminal) {
    buffer_format(out, "A terminal state can be reached, but every way there has an infinite %s%s.",
                  model->objective.maximize ? "loss" : "cost",
                  space_of(task->space)->may_split ? ", or splits off a part that cannot be finished" : "");
  } else if (!model->terminal_count && !model->has_finish && !model->has_become) {
    buffer_add(out, "No terminal state can be reached: the model has no `terminal` line. Add one that says "
                    "where play ends, as in `terminal n == 0`.");
  } else if (!explorer_is_complete(&around->explorer) || count == 1) {
    buffer_add(out, "No terminal state can be reached.");
  } else {
    buffer_add(out, "No terminal state can be reached: ");
    write_goal(task, out);
    buffer_format(out, " none of the %zu states that the decisions lead to", count);
    if (around->hopeless)
      buffer_format(out, ", and the `bound` says that %zu of them %s hopeless", around->hopeless,
                    around->hopeless == 1 ? "is" : "are");
    buffer_format(out, ". To see them, `print states(%s)`.",
                  machine_show(task->session->machine, task->position));
  }
}

static void write_dead_end(Task *task, const Surroundings *around, Buffer *out) {
  if (!around->dead_end) {
    buffer_add(out, " The start is a dead end: no decision is available there. Check the `when` lines, and "
                    "that no range of arguments runs backwards, as `3..1` does.");
    return;
  }
  StateList trail = {0};
  explorer_path(&around->explorer, around->dead_end, &trail);
  Value position = model_space_unpack(task->space, table_key(&around->table, around->dead_end));
  buffer_format(out, " The nearest dead end, where no decision is available, is %s, after ",
                machine_show(task->session->machine, position));
  task_write_path(task, &trail, out);
  buffer_add(out, ".");
  value_release(position);
  ARRAY_FREE(&trail);
}

bool infeasible_explain(Task *task, Buffer *out) {
  Surroundings around = {.table = table_new(space_of(task->space)), .dead_end = STATE_NONE};
  around.explorer = explorer_start(&task->context, &around.table, task->start);
  around.explorer.keeps_parents = true;
  bool ok = look_around(task, &around);
  if (ok) write_cause(task, &around, out);
  if (ok && around.dead_end != STATE_NONE) write_dead_end(task, &around, out);
  if (ok && model_space_met_symmetry(task->space))
    buffer_add(out, " A wrong `symmetry` can hide the way to the end.");
  explorer_free(&around.explorer);
  table_free(&around.table);
  return ok;
}

Value infeasible_fail(Task *task, const char *thing) {
  Machine *machine = task->session->machine;
  Buffer reason = {0};
  if (infeasible_explain(task, &reason)) {
    machine_fail(machine, task->span, "there is no %s, because %s is infeasible", thing,
                 machine_show(machine, task->position));
    diagnostic_context(machine->error, "%s", buffer_string(&reason));
  }
  buffer_free(&reason);
  return VALUE_NONE;
}

/* ---- With nature ---- */

static const char *describe_obstacle(Task *task, const Obstacle *obstacle) {
  Machine *machine = task->session->machine;
  size_t words = space_of(task->space)->words;
  Value position = model_space_unpack(task->space, obstacle->way.items + obstacle->way.count - words);
  Buffer text = {0};
  if (obstacle->way.count > words) {
    buffer_add(&text, "After ");
    task_write_path(task, &obstacle->way, &text);
    buffer_format(&text, ", play may be in %s, where ", machine_show(machine, position));
  } else {
    buffer_add(&text, "At the start, ");
  }
  value_release(position);
  if (obstacle->kind == OBSTACLE_STUCK)
    buffer_add(&text, "no decision is available and no `terminal` line holds: a dead end.");
  else if (obstacle->kind == OBSTACLE_INFINITE)
    buffer_add(&text, "an amount is infinite, which is as bad as a dead end.");
  else if (position_model(task->position)->has_adversary ||
           nature_met_draw(nature_of_task(task), OUTCOME_ADVERSARY))
    buffer_add(&text, "the adversary can keep play from ever ending.");
  else
    buffer_add(&text, model_space_options(task->space).policy
                          ? "it goes round for ever."
                          : "it goes round for ever, whatever is decided.");
  return machine_keep(machine, &text);
}

bool infeasible_explain_nature(Task *task, Infeasibility *why) {
  StateValue result;
  Obstacle obstacle;
  if (!nature_ask_state(task, task->start, &result)) return false;
  number_release(result.value);
  if (!nature_find_obstacle(nature_of_task(task), &task->context, task->start, &obstacle)) return false;
  const Objective *objective = &space_of(task->space)->objective;
  const IrModel *model = position_model(task->position);
  bool must_end = objective->total != TOTAL_AVERAGE && number_equal(objective->discount, NUMBER_ONE);
  why->reason = !must_end          ? "no policy is sure to avoid a dead end"
                : obstacle.can_end ? "no policy is sure to reach a terminal state"
                                   : "no terminal state is reachable";
  why->example = describe_obstacle(task, &obstacle);
  why->advice = !must_end || model->has_finish || obstacle.can_end ? NULL
                : model->terminal_count
                    ? "Check the `terminal` line. A decision that is meant to end play needs a `finish` line."
                    : "Say where play ends, by a `terminal` line or by `finish` in a decision. A model that "
                      "is meant to go on for ever needs a `discount` or `average`.";
  ARRAY_FREE(&obstacle.way);
  return true;
}
