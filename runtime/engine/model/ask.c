#include "runtime/engine/model/ask.h"

#include "runtime/engine/model/nature.h"
#include "runtime/eval/position.h"
#include "runtime/solve/paths/plan.h"

bool ask_has_nature(const Task *task) {
  return nature_is_needed(space_of(task->space));
}

Number ask_in_model_terms(const Task *task, Number total) {
  return model_flip(position_model(task->position), number_is_none(total) ? NUMBER_INFINITY : total);
}

bool ask_value(Task *task, const Word *state, Number *total) {
  *total = NUMBER_NONE;
  if (!ask_has_nature(task)) {
    Solver *solver = sequential_solver(task);
    return solver && sequential_check(task, solver_value(solver, &task->context, state, total));
  }
  StateValue result;
  if (!nature_ask_state(task, state, &result)) return false;
  if (result.feasible) *total = result.value;
  return true;
}

static bool check_has_value(Task *task, const Word *state) {
  Number total;
  bool ok = ask_value(task, state, &total);
  number_release(total);
  return ok;
}

static bool sequential_move_value(Task *task, Solver *solver, const Word *state, uint32_t move,
                                  Number *total) {
  Expansion expansion = {0};
  bool ok = solver_expand_plain(solver, &task->context, state, &expansion);
  if (ok) {
    Transition step = transition_at(solver->plain, &expansion, move);
    ok = optimal_total_after(solver, &task->context, step, NUMBER_NONE, total);
    /* Asking for the parts themselves brings up the cycle. */
    if (ok && total_is_unbounded(&solver->space->objective, *total))
      for (size_t i = 0; ok && i < step.part_count; i++)
        ok = check_has_value(task, step.parts + i * solver->space->words);
  }
  expansion_free(&expansion);
  return sequential_check(task, ok);
}

bool ask_move_value(Task *task, const Word *state, uint32_t move, Number *total) {
  *total = NUMBER_NONE;
  if (!ask_has_nature(task)) {
    Solver *solver = sequential_solver(task);
    return solver && sequential_move_value(task, solver, state, move, total);
  }
  MoveValues values = {0};
  bool ok = nature_ask_moves(task, state, &values);
  if (ok) *total = number_retain(values.items[move].value);
  nature_free_moves(&values);
  return ok;
}

bool ask_best(Task *task, const Word *state, Ordinals *moves) {
  moves->count = 0;
  if (!ask_has_nature(task)) {
    Expansion expansion = {0};
    bool ok = check_has_value(task, state) &&
              sequential_check(task, optimal_moves(sequential_solver(task), &task->context, state, SIZE_MAX,
                                                   &expansion, moves));
    expansion_free(&expansion);
    return ok;
  }
  MoveValues values = {0};
  bool ok = nature_ask_moves(task, state, &values);
  for (uint32_t move = 0; ok && move < values.count; move++)
    if (values.items[move].best) ARRAY_PUSH(moves, move);
  nature_free_moves(&values);
  return ok;
}

bool ask_choice(Task *task, const Word *state, uint32_t *move) {
  if (!ask_has_nature(task)) {
    Solver *solver = sequential_solver(task);
    return solver && sequential_check(task, plan_first_move(solver, &task->context, state, move));
  }
  StateValue result;
  if (!nature_ask_state(task, state, &result)) return false;
  number_release(result.value);
  *move = result.choice;
  return true;
}
