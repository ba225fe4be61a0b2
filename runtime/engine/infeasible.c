/* Why a position of a model is infeasible, in words. */
#include "runtime/engine/answers.h"

#include "runtime/solve/graph/explorer.h"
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
    buffer_add(out, "the process ends in");
}

static void write_cause(Task *task, const Surroundings *around, Buffer *out) {
  const IrModel *model = position_model(task->position);
  size_t count = around->table.count;
  if (around->hopeless == count) {
    buffer_add(out, "The model's `bound` says that the start is hopeless.");
  } else if (around->has_terminal && space_of(task->space)->preference.count) {
    buffer_format(out, "A terminal state can be reached, but no way there was found that has a finite %s.",
                  model->objective.maximize ? "loss" : "cost");
  } else if (around->has_terminal) {
    buffer_format(out, "A terminal state can be reached, but every way there has an infinite %s%s.",
                  model->objective.maximize ? "loss" : "cost",
                  space_of(task->space)->may_split ? ", or splits off a part that cannot be finished" : "");
  } else if (!model->terminal_count && !model->has_finish && !model->has_become) {
    buffer_add(out, "No terminal state can be reached: the model has no `terminal` line. Add one that says "
                    "where it ends, as in `terminal n == 0`.");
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
  StateList way = {0};
  explorer_path(&around->explorer, around->dead_end, &way);
  buffer_format(out, " The nearest dead end, where no decision is available, is %s, after %s.",
                task_show_state(task, table_key(&around->table, around->dead_end)),
                task_show_path(task, &way));
  ARRAY_FREE(&way);
}

static bool explain_without_nature(Task *task, Infeasibility *why) {
  Buffer text = {0}, *out = &text;
  Surroundings around = {.table = table_new(space_of(task->space)), .dead_end = STATE_NONE};
  around.explorer = explorer_start(&task->context, &around.table, task->start);
  around.explorer.keeps_parents = true;
  bool ok = look_around(task, &around);
  if (ok) write_cause(task, &around, out);
  if (ok && around.dead_end != STATE_NONE) write_dead_end(task, &around, out);
  if (ok && model_space_met_symmetry(task->space))
    buffer_add(out, " A wrong `symmetry` can hide the way to the end.");
  if (ok && space_of(task->space)->preference.count && !explorer_is_complete(&around.explorer))
    buffer_add(out, " A wrong `prefer` can hide the way to the end.");
  why->reason = machine_keep(task->session->machine, out);
  explorer_free(&around.explorer);
  table_free(&around.table);
  return ok;
}

/* ---- With nature ---- */

static const char *describe_obstacle(Task *task, const Obstacle *obstacle) {
  const StateList *way = &obstacle->way;
  size_t words = space_of(task->space)->words;
  bool has_chance, has_adversary;
  task_find_draws(task, &has_chance, &has_adversary);
  Buffer text = {0};
  if (way->count > words)
    buffer_format(&text, "After %s, it may be in %s, where ", task_show_path(task, way),
                  task_show_state(task, way->items + way->count - words));
  else
    buffer_add(&text, "At the start, ");
  if (obstacle->kind == OBSTACLE_STUCK)
    buffer_add(&text, "no decision is available and no `terminal` line holds: a dead end.");
  else if (obstacle->kind == OBSTACLE_INFINITE)
    buffer_add(&text, "an amount is infinite, which is as bad as a dead end.");
  else if (has_adversary)
    buffer_add(&text, "the adversary can keep it from ever ending.");
  else
    buffer_add(&text, task->space->options.policy ? "it goes round for ever."
                                                  : "it goes round for ever, whatever is decided.");
  return machine_keep(task->session->machine, &text);
}

static void explain_obstacle(Task *task, const Obstacle *obstacle, Infeasibility *why) {
  const Objective *objective = &space_of(task->space)->objective;
  const IrModel *model = position_model(task->position);
  bool must_end = objective->total != TOTAL_AVERAGE && number_equal(objective->discount, NUMBER_ONE);
  why->reason = !must_end           ? "no policy is sure to avoid a dead end"
                : obstacle->can_end ? "no policy is sure to reach a terminal state"
                                    : "no terminal state is reachable";
  why->example = describe_obstacle(task, obstacle);
  why->advice =
      !must_end || model->has_finish || obstacle->can_end ? NULL
      : model->terminal_count
          ? "Check the `terminal` line. A decision that is meant to be the last needs a `finish` line."
          : "Say where the process ends, by a `terminal` line or by `finish` in a decision. A model that "
            "is meant to go on for ever needs a `discount` or `average`.";
}

bool infeasible_explain(Task *task, Infeasibility *why) {
  *why = (Infeasibility){0};
  if (family_of_model(space_of(task->space)) == FAMILY_PATHS) return explain_without_nature(task, why);
  Result result;
  bool solved = task_solve(task, task->start, (Request){.wants = WANT_POLICY}, &result);
  if (solved) explain_obstacle(task, &result.obstacle, why);
  result_free(&result);
  return solved;
}
