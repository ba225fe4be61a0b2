#include "runtime/engine/model/plans.h"

#include "runtime/engine/model/ask.h"
#include "runtime/engine/model/best_space.h"
#include "runtime/engine/model/infeasible.h"
#include "runtime/engine/model/nature.h"
#include "runtime/engine/replay.h"
#include "runtime/eval/position.h"
#include "runtime/solve/paths/plan.h"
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
  else if (space_of(task->space)->objective.total == TOTAL_AVERAGE)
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
  AllPlans *ways;
} Wanted;

static bool find_by(Solver *solver, SolveContext *context, const Word *start, Wanted wanted) {
  return wanted.plan ? plan_find(solver, context, start, wanted.plan)
                     : all_plans_find(solver, context, start, wanted.ways);
}

static bool find_discounted(Task *task, Wanted wanted) {
  BestSpace best;
  best_space_open(&best, task);
  Solver *solver = solver_new(&best.space, NULL, NUMBER_ZERO, METHOD_BELLMAN_FORD);
  SolveContext context = solve_context_start(&best.space, task->context.budget);
  bool ok = find_by(solver, &context, task->start, wanted);
  if (context.failure == FAILURE_BUDGET) solve_fail(&task->context, FAILURE_BUDGET, NULL);
  if (context.failure == FAILURE_SOLVER) {
    solve_fail(&task->context, FAILURE_SOLVER, context.culprit.items);
    sequential_explain_fault(task, solver);
  }
  solve_context_free(&context);
  solver_free(solver);
  best_space_close(&best);
  return ok;
}

static bool find(Task *task, Wanted wanted) {
  if (ask_has_nature(task)) return find_discounted(task, wanted);
  Solver *solver = sequential_solver(task);
  return solver && sequential_check(task, find_by(solver, &task->context, task->start, wanted));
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

/* Fails unless the replay has come to the value. */
static bool confirm(Task *task, const Replay *replay) {
  Number total;
  if (replay->machine->error || !ask_value(task, task->start, &total)) return false;
  Number value = ask_in_model_terms(task, total);
  bool holds = replay_confirm(replay, task->space, value);
  number_release(total);
  number_release(value);
  return holds;
}

/* A split whose parts' plans are being replayed. */
typedef struct OpenSplit {
  Value sum;
  Number weight;
  size_t next_part;
  size_t first_element; /* of the list that holds the parts' lists */
} OpenSplit;

/* The lists of a nested plan that are still being filled lie on one stack, the innermost from `first` on. */
typedef struct NestedPlan {
  Replay replay;
  Values elements;
  size_t first;
  ARRAY(OpenSplit) splits;
} NestedPlan;

static void close_list(NestedPlan *nested, size_t first) {
  Value list = list_of(nested->elements.items + first, nested->elements.count - first);
  nested->elements.count = first;
  ARRAY_PUSH(&nested->elements, list);
}

static void close_split(NestedPlan *nested) {
  OpenSplit split = ARRAY_POP(&nested->splits);
  value_release(split.sum);
  number_release(split.weight);
  close_list(nested, split.first_element);
}

/* Closes the splits that have no part left, and starts on the next part, if there is one. */
static void enter_next_part(NestedPlan *nested) {
  for (; nested->splits.count; close_split(nested)) {
    OpenSplit *split = &ARRAY_LAST(&nested->splits);
    if (split->next_part == value_compound(split->sum)->count) continue;
    replay_enter_part(&nested->replay, value_compound(split->sum)->items[split->next_part++], split->weight);
    nested->first = nested->elements.count;
    return;
  }
}

static bool add_step(NestedPlan *nested, PlanStep step) {
  Replay *replay = &nested->replay;
  if (step.move != NO_MOVE) {
    if (!replay_move(replay, step.move)) return false;
    ARRAY_PUSH(&nested->elements, value_retain(replay->decision));
  }
  if (step.part_count == 1) return true;
  if (step.part_count) {
    size_t count;
    sum_parts(&replay->position, &count);
    if (count != step.part_count) return replay->is_legal = false;
    ARRAY_PUSH(&nested->splits,
               {value_retain(replay->position), number_retain(replay->weight), 0, nested->first});
  } else {
    if (!replay_end(replay)) return false;
    close_list(nested, nested->first);
  }
  enter_next_part(nested);
  return true;
}

/* The plan's decisions, once a replay has borne them out. */
static Value replay_plan(Task *task, const Plan *plan) {
  Machine *machine = task->session->machine;
  NestedPlan nested = {.replay = replay_start(machine, task->span, task->position)};
  ARRAY_RESERVE(&nested.elements, 1);
  bool ok = machine_allow_elements(machine, task->span, (double)plan->steps.count);
  for (size_t i = 0; ok && i < plan->steps.count; i++) ok = add_step(&nested, plan->steps.items[i]);
  nested.replay.is_legal &= !nested.splits.count && !ARRAY_LAST(&plan->steps).part_count;
  Value list = confirm(task, &nested.replay) ? ARRAY_POP(&nested.elements) : VALUE_NONE;
  while (nested.splits.count) close_split(&nested);
  ARRAY_FREE(&nested.splits);
  values_free(&nested.elements);
  replay_free(&nested.replay);
  return list;
}

Value plans_one(Task *task, Plan *plan) {
  if (!check_possible(task, "plan") || !find(task, (Wanted){.plan = plan})) return VALUE_NONE;
  if (plan->steps.count) return replay_plan(task, plan);
  return check_play_ends(task) ? infeasible_fail(task, "plan") : VALUE_NONE;
}

/* ---- All plans ---- */

static bool find_ways(Task *task, const char *question, AllPlans *ways) {
  if (!check_possible(task, question)) return false;
  if (space_of(task->space)->objective.total == TOTAL_SUM)
    return find(task, (Wanted){.ways = ways}) && (number_sign(ways->count) || check_play_ends(task));
  Machine *machine = task->session->machine;
  const IrModel *model = position_model(task->position);
  machine_fail(machine, task->span, "`%s` needs amounts that are added up, but `%s` has `%s`", question,
               model->name, machine_quote(machine, model->objective.span));
  machine_help(machine, "`plan` gives one optimal plan");
  return false;
}

Value plans_count(Task *task) {
  AllPlans ways = {0};
  Value count = find_ways(task, "ways", &ways) ? value_of_number(number_retain(ways.count)) : VALUE_NONE;
  all_plans_free(&ways);
  return count;
}

/* The decision of each of the ways' moves. */
static bool name_moves(Task *task, const AllPlans *ways, Value *names) {
  Moves moves = {0};
  bool ok = true;
  for (StateId id = 0; ok && id < ways->states.count; id++) {
    const OptimalState *state = &ways->states.items[id];
    Value position = model_space_unpack(task->space, table_key(&ways->table, id));
    ok = model_space_moves(task->space, position, &moves);
    for (size_t i = state->first_move; ok && i < state->first_move + state->move_count; i++)
      names[i] = value_retain(moves.decisions.items[ways->moves.items[i].move]);
    value_release(position);
  }
  moves_free(&moves);
  return ok;
}

static bool replay_way(Task *task, const AllPlans *ways, const PlanCursor *way) {
  Replay replay = replay_start(task->session->machine, task->span, task->position);
  bool ok = true;
  for (size_t i = 0; ok && i < way->count; i++)
    ok = replay_move(&replay, ways->moves.items[way->items[i]].move);
  if (ok) replay_end(&replay);
  ok = confirm(task, &replay);
  replay_free(&replay);
  return ok;
}

/* Millions of plans may be made of a few moves, so a plan is replayed only if it has a move that is new. */
static bool check_way(Task *task, const AllPlans *ways, const PlanCursor *way, bool *replayed) {
  bool is_new = !way->count;
  ARRAY_EACH (move, way) {
    is_new |= !replayed[*move];
    replayed[*move] = true;
  }
  return !is_new || replay_way(task, ways, way);
}

static Value list_ways(Task *task, const AllPlans *ways) {
  Value *names = memory_zeroed(ways->moves.count, sizeof *names);
  bool *replayed = memory_zeroed(ways->moves.count, sizeof *replayed);
  Values plans = {0};
  PlanCursor way = {0};
  bool ok = name_moves(task, ways, names), more = true;
  for (all_plans_first(ways, &way); ok && more; more = all_plans_next(ways, &way)) {
    Values decisions = {0};
    ARRAY_EACH (move, &way) ARRAY_PUSH(&decisions, value_retain(names[*move]));
    ARRAY_PUSH(&plans, list_take(&decisions));
    ok = check_way(task, ways, &way, replayed) &&
         machine_spend(task->session->machine, task->span, 1 + way.count);
  }
  value_release_all(names, ways->moves.count);
  free(names);
  free(replayed);
  ARRAY_FREE(&way);
  if (ok) return list_take(&plans);
  values_free(&plans);
  return VALUE_NONE;
}

static Value list_if_few(Task *task, const AllPlans *ways) {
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
  AllPlans ways = {0};
  Value plans = find_ways(task, "plans", &ways) ? list_if_few(task, &ways) : VALUE_NONE;
  all_plans_free(&ways);
  return plans;
}
