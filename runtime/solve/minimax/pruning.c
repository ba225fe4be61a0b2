/* Alpha-beta to the end of the game, with bounds in a transposition table and no stored moves.

   Narrow windows make a search cheap, but may bring it back to a state again and again. So the third search
   of a state has the full window and is its last: no game costs more than three times its size.

   It gives up on meeting a cycle, where a value would depend on the way to it. What it had proved till then
   rests on no cycle, and stays true. */
#include "runtime/solve/minimax/solver.h"

enum { MOST_NARROW_SEARCHES = 2, MOST_PLIES = 10000, MANY_LONG_VALUES = 2000 };

/* The bound that answers what the window asks, or NUMBER_NONE. */
static Number recall(const TranspositionEntry *entry, Window window) {
  if (window_fails_low(window, entry->upper)) return entry->upper;
  if (window_fails_high(window, entry->lower) || number_equal(entry->lower, entry->upper))
    return entry->lower;
  return NUMBER_NONE;
}

static void widen(Ply *ply) {
  window_release(ply->asked);
  window_release(ply->window);
  ply->asked = ply->window = window_full();
}

/* A move that the table already shows to cause a cut-off spares the search of all the others. */
static void try_known_cut_first(const TranspositionTable *transpositions, Ply *ply) {
  const Expansion *expansion = &ply->expansion;
  for (uint32_t move = 0; move < expansion->move_count; move++) {
    StateId id =
        table_find(&transpositions->table, expansion_successor(expansion, transpositions->table.words, move));
    if (id == STATE_NONE) continue;
    const TranspositionEntry *entry = &transpositions->entries.items[id];
    bool is_left = expansion->mover == PLAYER_LEFT;
    Number sure = number_add(expansion->amounts.items[move], is_left ? entry->lower : entry->upper);
    bool cuts = !number_is_none(sure) &&
                (is_left ? window_fails_high(ply->window, sure) : window_fails_low(ply->window, sure));
    number_release(sure);
    if (!cuts) continue;
    ply_try_first(ply, move);
    return;
  }
}

/* A ply that is searched is marked with its state's id + 1. */
static bool visit(Pruning *pruning, TranspositionTable *transpositions, Ply *ply) {
  const Space *space = pruning->stack.context->space;
  StateId id = transposition_add(transpositions, ply->state);
  TranspositionEntry *entry = &transpositions->entries.items[id];
  Number known = recall(entry, ply->window);
  if (!number_is_none(known)) {
    ply_settle(ply, number_retain(known));
    return true;
  }
  pruning->gave_up = entry->on_stack || pruning->stack.height > MOST_PLIES;
  if (pruning->gave_up) return true;
  if (entry->searches < MOST_NARROW_SEARCHES)
    entry->searches++;
  else
    widen(ply);
  entry->on_stack = true;
  ply->mark = (size_t)id + 1;
  ply->expansion.may_share = space->has_chance; /* in a game, that only merges equal branches */
  if (!plies_expand(&pruning->stack)) return false;
  history_order(&pruning->history, space, ply);
  if (space->simple) try_known_cut_first(transpositions, ply);
  return true;
}

static void record(Pruning *pruning, TranspositionTable *transpositions, const Ply *ply) {
  TranspositionEntry *entry = &transpositions->entries.items[ply->mark - 1];
  bool terminal = ply->expansion.terminal;
  entry->on_stack = false;
  if ((terminal || !window_fails_low(ply->asked, ply->best)) && number_less(entry->lower, ply->best))
    number_replace(&entry->lower, number_retain(ply->best));
  if ((terminal || !window_fails_high(ply->asked, ply->best)) && number_less(ply->best, entry->upper))
    number_replace(&entry->upper, number_retain(ply->best));
  if (!terminal) history_credit(&pruning->history, pruning->stack.context->space, ply, 1);
}

/* Each outcome of chance needs the full window, so a game with much of it is often not pruned at all. Then
   floating point would meet no more states, and spare the long fractions. */
static bool is_time_to_stop(Pruning *pruning, const Ply *finished) {
  pruning->long_values += number_is_big(finished->best);
  return !pruning->has_cut && pruning->long_values > MANY_LONG_VALUES;
}

bool pruning_test(MinimaxSolver *solver, SolveContext *context, const Word *state, Number guess,
                  Number *result) {
  Pruning *pruning = &solver->pruning;
  TranspositionTable *transpositions = &solver->transpositions;
  Plies *stack = &pruning->stack;
  stack->context = context;
  bool ok = visit(pruning, transpositions, plies_enter(stack, state, window_around(guess, guess)));
  while (ok && !pruning->gave_up) {
    const Ply *ply = plies_top(stack);
    if (!ply_is_done(ply)) {
      ok = visit(pruning, transpositions, plies_follow(stack, ply->window));
      continue;
    }
    if (ply->mark) record(pruning, transpositions, ply);
    if (stack->height == 1) break;
    pruning->has_cut |= ply->tried < ply->order.count;
    solver->has_stopped = solver->may_stop && ply->mark && is_time_to_stop(pruning, ply);
    ok = !solver->has_stopped && plies_return(stack);
    if (ok && ply_has_worth(plies_top(stack))) ply_accept(plies_top(stack));
  }
  for (size_t i = 0; i < stack->height; i++)
    if (stack->levels.items[i].mark)
      transpositions->entries.items[stack->levels.items[i].mark - 1].on_stack = false;
  *result = plies_finish(stack);
  if (!ok || pruning->gave_up) number_replace(result, NUMBER_NONE);
  return ok;
}
