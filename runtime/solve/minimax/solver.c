#include "runtime/solve/minimax/solver.h"

MinimaxSolver minimax_solver_new(const Space *space) {
  return (MinimaxSolver){.transpositions = {.table = table_new(space)},
                         .small_game = MINIMAX_SMALL_GAME,
                         .method = METHOD_BACKWARD_INDUCTION};
}

void minimax_solver_free(MinimaxSolver *solver) {
  transposition_free(&solver->transpositions);
  plies_free(&solver->pruning.stack);
  history_free(&solver->pruning.history);
}

static bool prunes(const MinimaxSolver *solver) {
  return solver->is_large && !solver->pruning.gave_up;
}

/* Gives `guess` if that is the value, and else a bound on the value that rules the guess out. */
static bool test(MinimaxSolver *solver, SolveContext *context, const Word *state, Number guess,
                 Number *result) {
  bool ok = true;
  size_t known_before = solver->transpositions.table.count;
  for (*result = NUMBER_NONE; ok && number_is_none(*result);) {
    *result = number_retain(transposition_value(&solver->transpositions, state));
    if (number_is_none(*result))
      ok = prunes(solver) ? pruning_test(solver, context, state, guess, result)
                          : whole_solve(solver, context, state);
  }
  context->method = prunes(solver) ? METHOD_TRANSPOSITIONS : solver->method;
  context->states += solver->transpositions.table.count - known_before;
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
                  size_t move, Number *worth) {
  GameBranches branches = {0};
  branches_append(&branches, expansion, move);
  *worth = NUMBER_ZERO;
  for (size_t i = 0; !number_is_none(*worth) && i < branches.count; i++) {
    const GameBranch *branch = &branches.items[i];
    Number value;
    const Word *next = expansion_successor(expansion, context->space->words, branch->successor);
    if (!minimax_value(solver, context, next, &value) ||
        !(branch_weigh(branch, value, worth) || solve_fault(context, FAULT_INFINITIES_CLASH, state)))
      number_replace(worth, NUMBER_NONE);
    number_release(value);
  }
  branches_free(&branches);
  return !number_is_none(*worth);
}

bool minimax_move_value(MinimaxSolver *solver, SolveContext *context, const Word *state, size_t move,
                        Number *value) {
  Expansion expansion = {0};
  /* The move itself may lie on a cycle with a reward, which only a look from the state shows. */
  bool ok = minimax_value(solver, context, state, value) && solve_expand(context, state, &expansion);
  number_replace(value, NUMBER_NONE);
  ok = ok && weigh(solver, context, state, &expansion, move, value);
  expansion_free(&expansion);
  return ok;
}

/* Borrowed; NUMBER_NONE if chance has a choice in the move. */
static Number certain_reward(const Expansion *expansion, size_t move) {
  if (!expansion->moves.count) return expansion->amounts.items[move];
  const Outcome *root = &expansion->outcomes.items[expansion->moves.items[move].outcome], *leaf = root;
  while (leaf->kind != OUTCOME_CERTAIN) leaf++;
  return leaf + 1 == root + root->size ? leaf->amount : NUMBER_NONE;
}

/* To refute a certain move takes only a bound on what follows it. */
static bool is_worth(MinimaxSolver *solver, SolveContext *context, const Word *state,
                     const Expansion *expansion, size_t move, Number value, bool *equal) {
  Number reward = certain_reward(expansion, move);
  bool is_plain = !number_is_none(reward) && !number_is_infinite(reward);
  Number wanted = is_plain ? number_subtract(value, reward) : number_retain(value), found;
  const Word *next = expansion_successor(expansion, context->space->words, move_parts(expansion, move).first);
  bool ok = is_plain ? test(solver, context, next, wanted, &found)
                     : weigh(solver, context, state, expansion, move, &found);
  *equal = number_equal(wanted, found);
  number_release(wanted);
  number_release(found);
  return ok;
}

bool minimax_best(MinimaxSolver *solver, SolveContext *context, const Word *state, Expansion *expansion,
                  Ordinals *moves) {
  Number value;
  moves->count = 0;
  bool ok = minimax_value(solver, context, state, &value) && solve_expand(context, state, expansion);
  for (uint32_t move = 0; ok && move < expansion->move_count; move++) {
    bool keeps;
    ok = is_worth(solver, context, state, expansion, move, value, &keeps);
    if (ok && keeps) ARRAY_PUSH(moves, move);
  }
  number_release(value);
  return ok;
}

/* ---- Requests ---- */

/* Notes whether the line has come back to a state. A line that never ends may do so only up to symmetry. In a
   line that ends, two states may be stored as one. */
static bool note_visit(MinimaxSolver *solver, SolveContext *context, const Word *state, StateTable *visited,
                       Plan *line) {
  const Space *space = context->space;
  Word stored[space->words];
  words_copy(stored, state, space->words);
  uint32_t length = 0;
  if (space->reduce && !minimax_length(solver, context, state, &length)) return false;
  if (space->reduce && length >= GAME_LENGTH_ENDLESS && !space->reduce(space->context, stored))
    return solve_fail(context, FAILURE_MODEL, NULL);
  bool is_new;
  line->repeated = table_add(visited, stored, &is_new);
  if (!is_new) line->end = PLAN_REPEATS;
  return true;
}

/* Makes the chosen move of an expanded state, which `state` then becomes, unless the line stops there. */
static bool take_choice(MinimaxSolver *solver, SolveContext *context, const Expansion *expansion, Word *state,
                        Plan *line) {
  size_t move, words = context->space->words;
  if (!minimax_choice(solver, context, state, &move)) return false;
  ARRAY_PUSH(&line->steps, {(uint32_t)move, 1});
  if (number_is_none(certain_reward(expansion, move))) {
    line->end = PLAN_MEETS_CHANCE;
    return minimax_move_value(solver, context, state, move, &line->rest);
  }
  words_copy(state, expansion_successor(expansion, words, move_parts(expansion, move).first), words);
  return true;
}

/* The states are the real ones, not those stored for them, so that symmetry changes no move. */
static bool find_main_line(MinimaxSolver *solver, SolveContext *context, const Space *plain,
                           const Word *start, Plan *line) {
  StateTable visited = table_new(plain);
  Expansion expansion = {0};
  Word state[plain->words];
  words_copy(state, start, plain->words);
  bool ok = true;
  while (ok && !line->end) {
    state_list_add(&line->states, state, plain->words);
    expansion_clear(&expansion);
    ok = plain->expand(plain->context, state, &expansion) || solve_fail(context, FAILURE_MODEL, state);
    if (!ok || expansion.terminal) break;
    ok = note_visit(solver, context, state, &visited, line) &&
         (line->end || take_choice(solver, context, &expansion, state, line));
  }
  if (!line->end) ARRAY_PUSH(&line->steps, {NO_MOVE, 0});
  expansion_free(&expansion);
  table_free(&visited);
  return ok;
}

bool minimax_solve(MinimaxSolver *solver, SolveContext *context, const Space *plain, const Word *state,
                   Request request, Result *result) {
  Number value;
  if (!(request.wants & WANT_MOVE_VALUE ? minimax_move_value(solver, context, state, request.move, &value)
                                        : minimax_value(solver, context, state, &value)))
    return false;
  result_settle(result, value);
  Expansion expansion = {0};
  size_t choice = NO_MOVE;
  bool ok =
      (!(request.wants & WANT_BEST) || minimax_best(solver, context, state, &expansion, &result->best)) &&
      (!(request.wants & WANT_CHOICE) || minimax_choice(solver, context, state, &choice));
  expansion_free(&expansion);
  result->choice = (uint32_t)choice;
  result->method = context->method;
  result->state_count = solver->transpositions.table.count;
  return ok && (!(request.wants & WANT_PLAN) || find_main_line(solver, context, plain, state, &result->plan));
}
