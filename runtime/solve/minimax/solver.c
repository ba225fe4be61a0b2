#include "runtime/solve/minimax/solver.h"

MinimaxSolver minimax_solver_new(const Space *space) {
  return (MinimaxSolver){.transpositions = {.table = table_new(space)}, .small_game = MINIMAX_SMALL_GAME};
}

void minimax_solver_free(MinimaxSolver *solver) {
  transposition_free(&solver->transpositions);
  pruning_free(&solver->pruning);
}

static bool prunes(const MinimaxSolver *solver) {
  return solver->is_large && !solver->pruning.gave_up;
}

static void note_work(const MinimaxSolver *solver, SolveContext *context, size_t known_before) {
  static const char *const names[] = {[WHOLE_INDUCTION] = "backward induction",
                                      [WHOLE_RETROGRADE] = "retrograde analysis",
                                      [WHOLE_STRATEGIES] = "strategy iteration"};
  context->method = prunes(solver) ? "alpha-beta with a transposition table" : names[solver->method];
  context->states += solver->transpositions.table.count - known_before;
}

static bool solve_whole(MinimaxSolver *solver, SolveContext *context, const Word *state) {
  WholeResult result;
  size_t most_states = solver->is_large ? SIZE_MAX : solver->small_game;
  bool ok = whole_solve(context, &solver->transpositions, state, most_states, &result);
  solver->is_large |= result.too_large;
  solver->fault = result.fault;
  if (result.method > solver->method) solver->method = result.method;
  return ok;
}

/* Gives `guess` if that is the value, and else a bound on the value that rules the guess out. */
static bool test(MinimaxSolver *solver, SolveContext *context, const Word *state, Number guess,
                 Number *result) {
  bool ok = true;
  size_t known_before = solver->transpositions.table.count;
  solver->fault = MINIMAX_INFINITIES_CLASH;
  for (*result = NUMBER_NONE; ok && number_is_none(*result);) {
    *result = number_retain(transposition_value(&solver->transpositions, state));
    if (number_is_none(*result))
      ok = prunes(solver)
               ? pruning_test(&solver->pruning, context, &solver->transpositions, state, guess, result)
               : solve_whole(solver, context, state);
  }
  note_work(solver, context, known_before);
  return ok;
}

/* Each refuted guess gives the next, as in MTD(f). */
bool minimax_value(MinimaxSolver *solver, SolveContext *context, const Word *state, Number *value) {
  Number guess = NUMBER_ZERO;
  bool ok;
  while ((ok = test(solver, context, state, guess, value)) && !number_equal(guess, *value))
    number_replace(&guess, *value);
  number_release(guess);
  return ok;
}

static bool weigh(MinimaxSolver *solver, SolveContext *context, const Word *state, const Expansion *expansion,
                  const GameBranches *branches, Number *worth) {
  *worth = NUMBER_ZERO;
  for (size_t i = 0; i < branches->count; i++) {
    const GameBranch *branch = &branches->items[i];
    Number value;
    const Word *next = expansion_successor(expansion, context->space->words, branch->successor);
    bool ok = minimax_value(solver, context, next, &value) &&
              (branch_weigh(branch, value, worth) || solve_fail(context, FAILURE_SOLVER, state));
    number_release(value);
    if (ok) continue;
    number_replace(worth, NUMBER_NONE);
    return false;
  }
  return true;
}

bool minimax_move_value(MinimaxSolver *solver, SolveContext *context, const Word *state, size_t move,
                        Number *value) {
  Expansion expansion = {0};
  GameBranches branches = {0};
  /* The move itself may lie on a cycle with a reward, which only a look from the state shows. */
  bool ok = minimax_value(solver, context, state, value) && solve_expand(context, state, &expansion);
  number_replace(value, NUMBER_NONE);
  if (ok) {
    branches_append(&branches, &expansion, move);
    ok = weigh(solver, context, state, &expansion, &branches, value);
  }
  branches_free(&branches);
  expansion_free(&expansion);
  return ok;
}

/* To refute a certain move takes only a bound on what follows it. */
static bool is_worth(MinimaxSolver *solver, SolveContext *context, const Word *state,
                     const Expansion *expansion, const GameBranches *branches, Number value, bool *equal) {
  const GameBranch *first = &branches->items[0];
  bool is_plain = branches->count == 1 && !number_is_infinite(first->reward), ok;
  Number wanted = is_plain ? number_subtract(value, first->reward) : number_retain(value), found;
  if (is_plain)
    ok = test(solver, context, expansion_successor(expansion, context->space->words, first->successor),
              wanted, &found);
  else
    ok = weigh(solver, context, state, expansion, branches, &found);
  *equal = number_equal(wanted, found);
  number_release(wanted);
  number_release(found);
  return ok;
}

bool minimax_best(MinimaxSolver *solver, SolveContext *context, const Word *state, Expansion *expansion,
                  Ordinals *moves) {
  Number value;
  GameBranches branches = {0};
  moves->count = 0;
  bool ok = minimax_value(solver, context, state, &value) && solve_expand(context, state, expansion);
  for (uint32_t move = 0; ok && move < expansion->move_count; move++) {
    bool keeps;
    branches_append(&branches, expansion, move);
    ok = is_worth(solver, context, state, expansion, &branches, value, &keeps);
    if (ok && keeps) ARRAY_PUSH(moves, move);
    branches_clear(&branches);
  }
  branches_free(&branches);
  number_release(value);
  return ok;
}
