#include "runtime/query/model/plans.h"

#include "runtime/eval/position.h"
#include "runtime/query/model/ask.h"
#include "runtime/query/model/best_space.h"
#include "runtime/query/model/infeasible.h"
#include "runtime/query/model/nature.h"
#include "runtime/solve/sequential/plan.h"
#include "runtime/solve/sequential/ways.h"
#include "runtime/value/collection.h"

#define SEE_THE_POLICY                                                                                       \
  "`best` gives the optimal decisions in one position, and `solve` shows the whole policy"

/* ---- Finding them ---- */

/* Where it cannot be told which models `become` leads to, the space only says that nature might have a part.
   Solving shows whether it has. */
static bool has_draw(Task *task, OutcomeKind kind) {
  const IrModel *model = position_model(task->position);
  return (kind == OUTCOME_CHANCE ? model->has_chance : model->has_adversary) ||
         nature_met_draw(nature_of_task(task), kind);
}

/* Sets `objection` to why the position has no plans, as a clause, or to NULL. */
static bool find_objection(Task *task, const char **objection) {
  *objection = NULL;
  if (!ask_has_nature(task)) return true;
  Number total = NUMBER_NONE;
  if (!has_draw(task, OUTCOME_CHANCE) && !has_draw(task, OUTCOME_ADVERSARY) &&
      !ask_value(task, task->start, &total))
    return false;
  number_release(total);
  if (has_draw(task, OUTCOME_CHANCE))
    *objection = "what happens next depends on chance";
  else if (has_draw(task, OUTCOME_ADVERSARY))
    *objection = "what happens next depends on the adversary";
  else if (task->space->space.objective.total == TOTAL_AVERAGE)
    *objection = "play for a long-run average need not end";
  return true;
}

static bool check_possible(Task *task, const char *question) {
  const char *reason;
  if (!find_objection(task, &reason)) return false;
  if (!reason) return true;
  Machine *machine = task->session->machine;
  machine_fail(machine, task->span, "`%s` is about fixed lists of decisions, but in `%s` %s", question,
               position_model(task->position)->name, reason);
  machine_help(machine, SEE_THE_POLICY);
  return false;
}

/* What is wanted: one of the two, and the other is NULL. */
typedef struct Wanted {
  Plan *plan;
  Ways *ways;
} Wanted;

static bool find_by(Solver *solver, Inquiry *inquiry, const Word *start, Wanted wanted) {
  return wanted.plan ? plan_find(solver, inquiry, start, wanted.plan)
                     : ways_find(solver, inquiry, start, wanted.ways);
}

static bool find_discounted(Task *task, Wanted wanted) {
  BestSpace best;
  best_space_open(&best, task);
  Solver *solver = solver_new(&best.space, NULL, NUMBER_ZERO, METHOD_BELLMAN_FORD);
  Inquiry inquiry = inquiry_start(&best.space, task->inquiry.budget);
  bool ok = find_by(solver, &inquiry, task->start, wanted);
  if (inquiry.failure == FAILURE_BUDGET) inquiry_fail(&task->inquiry, FAILURE_BUDGET, NULL);
  if (inquiry.failure == FAILURE_SOLVER) {
    inquiry_fail(&task->inquiry, FAILURE_SOLVER, inquiry.culprit.items);
    sequential_explain_fault(task, solver);
  }
  inquiry_free(&inquiry);
  solver_free(solver);
  best_space_close(&best);
  return ok;
}

static bool find(Task *task, Wanted wanted) {
  if (ask_has_nature(task)) return find_discounted(task, wanted);
  Solver *solver = sequential_solver(task);
  return solver && sequential_check(task, find_by(solver, &task->inquiry, task->start, wanted));
}

/* For a position without a plan: under a discount it may be feasible all the same. */
static bool check_play_ends(Task *task) {
  Number total;
  if (!ask_value(task, task->start, &total)) return false;
  if (number_is_none(total)) return true;
  number_release(total);
  Machine *machine = task->session->machine;
  machine_fail(machine, task->span, "%s has no optimal plan that ends: it is best to go on for ever",
               machine_show(machine, task->position));
  machine_help(machine, SEE_THE_POLICY);
  return false;
}

bool plans_exist(Task *task, bool *exist) {
  Plan plan = {0};
  const char *objection;
  bool ok = find_objection(task, &objection) && (objection || find(task, (Wanted){.plan = &plan}));
  *exist = plan.steps.count > 0;
  plan_free(&plan);
  return ok;
}

/* ---- One plan ---- */

/* A list of a nested plan that is still being filled: its elements lie on a stack, from `first` on. */
typedef struct OpenList {
  size_t first;
  uint32_t parts_left;
} OpenList;

typedef struct Nesting {
  Values elements;
  ARRAY(OpenList) open;
} Nesting;

/* Closes the innermost list, and each one around it that was waiting only for that. */
static void close_lists(Nesting *nesting) {
  do {
    size_t first = ARRAY_POP(&nesting->open).first;
    Value list = list_of(nesting->elements.items + first, nesting->elements.count - first);
    nesting->elements.count = first;
    ARRAY_PUSH(&nesting->elements, list);
  } while (nesting->open.count && !--ARRAY_LAST(&nesting->open).parts_left);
  if (nesting->open.count) ARRAY_PUSH(&nesting->open, {nesting->elements.count, 0});
}

static bool add_step(Task *task, Nesting *nesting, PlanStep step, const Word *state) {
  if (step.move != PLAN_END) {
    Value decision = sequential_decision(task, state, step.move);
    if (value_is_none(decision)) return false;
    ARRAY_PUSH(&nesting->elements, decision);
  }
  if (!step.part_count) close_lists(nesting);
  if (step.part_count > 1) {
    ARRAY_LAST(&nesting->open).parts_left = step.part_count;
    ARRAY_PUSH(&nesting->open, {nesting->elements.count, 0});
  }
  return true;
}

static Value plan_as_list(Task *task, const Plan *plan) {
  Nesting nesting = {0};
  ARRAY_RESERVE(&nesting.elements, 1);
  ARRAY_PUSH(&nesting.open, {0, 0});
  bool ok = machine_allow_elements(task->session->machine, task->span, (double)plan->steps.count);
  for (size_t i = 0; ok && i < plan->steps.count; i++)
    ok = add_step(task, &nesting, plan->steps.items[i], plan->states.items + i * task->space->space.words);
  Value list = ok ? ARRAY_POP(&nesting.elements) : VALUE_NONE;
  values_free(&nesting.elements);
  ARRAY_FREE(&nesting.open);
  return list;
}

Value plans_one(Task *task) {
  Plan plan = {0};
  Value list = VALUE_NONE;
  if (check_possible(task, "plan") && find(task, (Wanted){.plan = &plan}) &&
      (plan.steps.count || check_play_ends(task)))
    list = plan.steps.count ? plan_as_list(task, &plan) : infeasible_fail(task, "plan");
  plan_free(&plan);
  return list;
}

/* ---- All plans ---- */

static bool find_ways(Task *task, const char *question, Ways *ways) {
  if (!check_possible(task, question)) return false;
  if (task->space->space.objective.total == TOTAL_SUM)
    return find(task, (Wanted){.ways = ways}) && (number_sign(ways->count) || check_play_ends(task));
  Machine *machine = task->session->machine;
  const IrModel *model = position_model(task->position);
  machine_fail(machine, task->span, "`%s` needs amounts that are added up, but `%s` has `%s`", question,
               model->name, machine_quote(machine, model->objective.span));
  machine_help(machine, "`plan` gives one optimal plan");
  return false;
}

Value plans_count(Task *task) {
  Ways ways = {0};
  Value count = find_ways(task, "ways", &ways) ? value_of_number(number_retain(ways.count)) : VALUE_NONE;
  ways_free(&ways);
  return count;
}

/* The decision of each of the ways' moves. */
static bool name_moves(Task *task, const Ways *ways, Value *names) {
  Moves moves = {0};
  bool ok = true;
  for (StateId id = 0; ok && id < ways->states.count; id++) {
    const WayState *state = &ways->states.items[id];
    Value position = model_space_unpack(task->space, table_state(&ways->table, id));
    ok = model_space_moves(task->space, position, &moves);
    for (size_t i = state->first_move; ok && i < state->first_move + state->move_count; i++)
      names[i] = value_retain(moves.decisions.items[ways->moves.items[i].move]);
    value_release(position);
  }
  moves_free(&moves);
  return ok;
}

static Value list_ways(Task *task, const Ways *ways) {
  Value *names = memory_zeroed(ways->moves.count, sizeof *names);
  Values plans = {0};
  Way way = {0};
  bool ok = name_moves(task, ways, names), more = true;
  for (ways_first(ways, &way); ok && more; more = ways_next(ways, &way)) {
    Values decisions = {0};
    ARRAY_EACH (move, &way) ARRAY_PUSH(&decisions, value_retain(names[*move]));
    ARRAY_PUSH(&plans, list_take(&decisions));
    ok = machine_spend(task->session->machine, task->span, 1 + way.count);
  }
  value_release_all(names, ways->moves.count);
  free(names);
  ARRAY_FREE(&way);
  if (ok) return list_take(&plans);
  values_free(&plans);
  return VALUE_NONE;
}

static Value list_if_few(Task *task, const Ways *ways) {
  Machine *machine = task->session->machine;
  if (!number_sign(ways->count)) return list_take(&(Values){0});
  if (number_is_infinite(ways->count)) {
    machine_fail(
        machine, task->span,
        "%s has infinitely many optimal plans, because they can go round a cycle that changes no total",
        machine_show(machine, task->position));
    return machine_help(machine, "`plan` gives one of them");
  }
  if (machine_allow_elements(machine, task->span, number_to_double(ways->count)))
    return list_ways(task, ways);
  return machine_help(machine, "`ways` counts the optimal plans without listing them");
}

Value plans_all(Task *task) {
  Ways ways = {0};
  Value plans = find_ways(task, "plans", &ways) ? list_if_few(task, &ways) : VALUE_NONE;
  ways_free(&ways);
  return plans;
}
