/* Which moves are optimal: those that attain the minimum in the functional equation. */
#include "runtime/solve/paths/plan.h"

/* The most that the rest may come to, after `spent`, if the total is to stay within `limit`. */
static Number limit_for_rest(const PathSolver *solver, Number limit, Number spent, bool is_last_part) {
  if (number_is_none(limit)) return NUMBER_NONE;
  if (solver->space->objective.total == TOTAL_MAX) return number_retain(limit);
  if (solver->space->objective.total == TOTAL_MIN || number_is_infinite(spent)) return NUMBER_NONE;
  if (solver->space->objective.total == TOTAL_PRODUCT)
    return number_sign(spent) && !number_is_infinite(limit) ? number_divide(limit, spent) : NUMBER_NONE;
  return is_last_part || solver->never_negative ? number_subtract(limit, spent) : NUMBER_NONE;
}

bool optimal_total_after(PathSolver *solver, SolveContext *context, Transition step, Number limit,
                         Number *total) {
  const Objective *objective = &solver->space->objective;
  *total = transition_total(objective, step);
  /* The step alone is too much, and a search behind it might never end. */
  if (objective->total == TOTAL_MAX && total_better(objective, limit, *total))
    number_replace(total, NUMBER_NONE);
  bool ok = true;
  for (size_t i = 0; i < step.part_count && !number_is_none(*total); i++) {
    Number rest, rest_limit = limit_for_rest(solver, limit, *total, i + 1 == step.part_count);
    ok = path_value_within(solver, context, step.parts + i * solver->space->words, rest_limit, &rest);
    number_replace(total, total_join(objective, *total, rest));
    number_release(rest);
    number_release(rest_limit);
  }
  return ok;
}

static bool list_moves(PathSolver *solver, SolveContext *context, const Word *state, Number value,
                       size_t most, const Expansion *expansion, Ordinals *moves) {
  const Objective *objective = &solver->space->objective;
  bool ok = true, contradicted = false;
  uint32_t move = learned_about(&solver->learned, state).first_move;
  for (; ok && move < expansion->move_count && moves->count < most; move++) {
    Number total;
    ok = optimal_total_after(solver, context, transition_at(solver->plain, expansion, move), value, &total);
    if (number_equal(total, value)) ARRAY_PUSH(moves, move);
    contradicted |= total_better(objective, total, value);
    number_release(total);
  }
  contradicted |= !moves->count && !number_equal(total_of_ending(objective, expansion), value);
  return ok && (!contradicted || solve_fault(context, FAULT_CONTRADICTION, state));
}

bool optimal_moves(PathSolver *solver, SolveContext *context, const Word *state, size_t most,
                   Expansion *expansion, Ordinals *moves) {
  Number value;
  moves->count = 0;
  bool ok = path_value_within(solver, context, state, NUMBER_NONE, &value) &&
            path_expand_plain(solver, context, state, expansion) &&
            (number_is_none(value) || list_moves(solver, context, state, value, most, expansion, moves));
  number_release(value);
  return ok;
}
