#include "runtime/solve/minimax/pruning.h"

enum { MOST_NARROW_SEARCHES = 2, MOST_PLIES = 10000 };

void pruning_free(Pruning *pruning) {
  plies_free(&pruning->stack);
  history_free(&pruning->history);
}

/* The bound that answers what the window asks, or NUMBER_NONE. */
static Number recall(const GameFacts *facts, Window window) {
  if (window_fails_low(window, facts->upper)) return facts->upper;
  if (window_fails_high(window, facts->lower) || number_equal(facts->lower, facts->upper))
    return facts->lower;
  return NUMBER_NONE;
}

static void widen(Ply *ply) {
  window_release(ply->asked);
  window_release(ply->window);
  ply->asked = ply->window = window_full();
}

/* A move that the table already shows to cause a cut-off spares the search of all the others. */
static void try_known_cut_first(const GameKnowledge *knowledge, Ply *ply) {
  const Expansion *expansion = &ply->expansion;
  for (uint32_t move = 0; move < expansion->move_count; move++) {
    StateId id = table_find(&knowledge->table, expansion_successor(expansion, knowledge->table.words, move));
    if (id == STATE_NONE) continue;
    const GameFacts *facts = &knowledge->facts.items[id];
    bool is_left = expansion->mover == PLAYER_LEFT;
    Number sure = number_add(expansion->amounts.items[move], is_left ? facts->lower : facts->upper);
    bool cuts = !number_is_none(sure) &&
                (is_left ? window_fails_high(ply->window, sure) : window_fails_low(ply->window, sure));
    number_release(sure);
    if (!cuts) continue;
    ply_try_first(ply, move);
    return;
  }
}

/* A ply that is searched is marked with its state's id + 1. */
static bool visit(Pruning *pruning, GameKnowledge *knowledge, Ply *ply) {
  const Space *space = pruning->stack.inquiry->space;
  StateId id = knowledge_add(knowledge, ply->state);
  GameFacts *facts = &knowledge->facts.items[id];
  Number known = recall(facts, ply->window);
  if (!number_is_none(known)) {
    ply_settle(ply, number_retain(known));
    return true;
  }
  pruning->gave_up = facts->on_stack || pruning->stack.height > MOST_PLIES;
  if (pruning->gave_up) return true;
  if (facts->searches < MOST_NARROW_SEARCHES)
    facts->searches++;
  else
    widen(ply);
  facts->on_stack = true;
  ply->mark = (size_t)id + 1;
  if (!plies_expand(&pruning->stack)) return false;
  history_order(&pruning->history, space, ply);
  if (space->simple) try_known_cut_first(knowledge, ply);
  return true;
}

static void record(Pruning *pruning, GameKnowledge *knowledge, const Ply *ply) {
  GameFacts *facts = &knowledge->facts.items[ply->mark - 1];
  bool terminal = ply->expansion.terminal;
  facts->on_stack = false;
  if ((terminal || !window_fails_low(ply->asked, ply->best)) && number_less(facts->lower, ply->best))
    number_replace(&facts->lower, number_retain(ply->best));
  if ((terminal || !window_fails_high(ply->asked, ply->best)) && number_less(ply->best, facts->upper))
    number_replace(&facts->upper, number_retain(ply->best));
  if (!terminal) history_credit(&pruning->history, pruning->stack.inquiry->space, ply, 1);
}

bool pruning_test(Pruning *pruning, Inquiry *inquiry, GameKnowledge *knowledge, const Word *state,
                  Number guess, Number *result) {
  Plies *stack = &pruning->stack;
  stack->inquiry = inquiry;
  bool ok = visit(pruning, knowledge, plies_enter(stack, state, window_around(guess, guess)));
  while (ok && !pruning->gave_up) {
    const Ply *ply = plies_top(stack);
    if (!ply_is_done(ply)) {
      ok = visit(pruning, knowledge, plies_follow(stack, ply->window));
      continue;
    }
    if (ply->mark) record(pruning, knowledge, ply);
    if (stack->height == 1) break;
    ok = plies_back_up(stack);
  }
  for (size_t i = 0; i < stack->height; i++)
    if (stack->levels.items[i].mark) knowledge->facts.items[stack->levels.items[i].mark - 1].on_stack = false;
  *result = plies_finish(stack);
  if (!ok || pruning->gave_up) number_replace(result, NUMBER_NONE);
  return ok;
}
