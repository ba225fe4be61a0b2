#include "runtime/solve/minimax/search.h"

#include "support/random.h"

enum { MOST_REMEMBERED = 1 << 22, RANDOM_SCALE = 1 << 20 };

/* A ply's mark says how its current move is being searched. */
enum { MARK_PLAIN, MARK_SCOUTING, MARK_SEARCHING_AGAIN };

typedef struct Searcher {
  Plies stack;
  const Word *root;
  SearcherSettings settings;
  size_t most_visits; /* that are traced */
  Result *result;

  size_t depth;       /* of the present pass */
  size_t needed;      /* the depth at which all play seen so far has ended; above `depth` if some has not */
  uint32_t root_move; /* the only one to try, or NO_MOVE for all */

  History history;
  StateTable seen;
  Ordinals last_best; /* for each state seen */
} Searcher;

static bool uses(const Searcher *searcher, unsigned heuristic) {
  return searcher->settings.heuristics & heuristic;
}

/* ---- The trace ---- */

static void trace_entry(const Searcher *searcher, Ply *ply) {
  AlphaBetaTrace *trace = &searcher->result->trace;
  if (trace->count == searcher->most_visits) return;
  AlphaBetaVisit visit = {.level = searcher->stack.height - 1,
                          .probability = NUMBER_ONE,
                          .mover = ply->expansion.mover,
                          .terminal = ply->expansion.terminal,
                          .move_count = ply->order.count,
                          .alpha = number_retain(ply->asked.alpha.at),
                          .beta = number_retain(ply->asked.beta.at)};
  if (visit.level) {
    const Ply *below = ply - 1;
    visit.move = ply_move(below);
    visit.branch = (uint32_t)below->weighed;
    visit.probability = number_retain(below->branches.items[below->weighed].probability);
  }
  ARRAY_PUSH(trace, visit);
  ply->visit = trace->count;
}

static void trace_exit(const Searcher *searcher, const Ply *ply) {
  if (!ply->visit) return;
  AlphaBetaVisit *visit = &searcher->result->trace.items[ply->visit - 1];
  visit->tried = ply->tried;
  visit->last_alpha = number_retain(ply->window.alpha.at);
  visit->last_beta = number_retain(ply->window.beta.at);
  visit->value = number_retain(ply->best);
}

/* ---- One pass, to a fixed depth ---- */

static bool estimate(const Searcher *searcher, Ply *ply) {
  SolveContext *context = searcher->stack.context;
  const Space *space = context->space;
  Number value = NUMBER_ZERO;
  if (searcher->settings.random_estimate) {
    Random random = {searcher->settings.seed};
    for (size_t i = 0; i < space->words; i++) random.state = hash_join(random.state, ply->state[i]);
    value = number_of_ratio(random_between(&random, 1 - RANDOM_SCALE, RANDOM_SCALE - 1), RANDOM_SCALE);
  } else if (space->estimate && !space->estimate(space->context, ply->state, &value)) {
    return solve_fail(context, FAILURE_MODEL, ply->state);
  }
  ply_settle(ply, value);
  return true;
}

static void order_moves(Searcher *searcher, Ply *ply) {
  if (searcher->stack.height == 1 && searcher->root_move != NO_MOVE) {
    ply->order.items[0] = searcher->root_move;
    ply->order.count = 1;
    return;
  }
  if (uses(searcher, SEARCHER_HISTORY))
    history_order(&searcher->history, searcher->stack.context->space, ply);
  StateId id = searcher->seen.count ? table_find(&searcher->seen, ply->state) : STATE_NONE;
  if (id != STATE_NONE) ply_try_first(ply, searcher->last_best.items[id]);
}

static void learn(Searcher *searcher, const Ply *ply) {
  uint64_t depth_left = searcher->depth + 1 - searcher->stack.height;
  if (uses(searcher, SEARCHER_HISTORY))
    history_credit(&searcher->history, searcher->stack.context->space, ply, depth_left * depth_left);
  if (!uses(searcher, SEARCHER_DEEPENING) || searcher->seen.count == MOST_REMEMBERED) return;
  bool is_new;
  StateId id = table_add(&searcher->seen, ply->state, &is_new);
  if (is_new) ARRAY_PUSH(&searcher->last_best, 0);
  searcher->last_best.items[id] = ply->best_move;
}

static bool visit(Searcher *searcher, Ply *ply) {
  size_t level = searcher->stack.height - 1;
  if (!plies_expand(&searcher->stack)) return false;
  size_t needed = level + !ply->expansion.terminal;
  if (needed > searcher->needed) searcher->needed = needed;
  bool at_horizon = needed > searcher->depth;
  if (at_horizon && !estimate(searcher, ply)) return false;
  if (ply->order.count) order_moves(searcher, ply);
  searcher->result->count.nodes++;
  searcher->result->count.leaves += !ply->order.count;
  searcher->result->count.estimates += at_horizon;
  trace_entry(searcher, ply);
  return true;
}

static bool follow(Searcher *searcher, Ply *ply) {
  if (uses(searcher, SEARCHER_MINIMAL) && ply->tried && ply->mark == MARK_PLAIN) ply->mark = MARK_SCOUTING;
  Window window = ply->mark == MARK_SCOUTING ? window_minimal(ply->window, ply->expansion.mover)
                                             : window_copy(ply->window);
  Ply *next = plies_follow(&searcher->stack, window);
  window_release(window);
  return visit(searcher, next);
}

static bool back_up(Searcher *searcher) {
  bool from_leaf = !plies_top(&searcher->stack)->order.count;
  if (!plies_return(&searcher->stack)) return false;
  Ply *ply = plies_top(&searcher->stack);
  if (!ply_has_worth(ply)) return true;
  bool only_a_bound = ply->mark == MARK_SCOUTING && !from_leaf && ply->branches.count == 1;
  if (only_a_bound && window_holds(ply->window, ply->worth)) {
    ply->mark = MARK_SEARCHING_AGAIN;
    ply_retry(ply);
  } else {
    ply->mark = MARK_PLAIN;
    ply_accept(ply);
  }
  return true;
}

static bool is_done(const Searcher *searcher, const Ply *ply) {
  bool goes_on = searcher->settings.traces_all && searcher->result->trace.count < searcher->most_visits;
  return goes_on ? ply->tried == ply->order.count : ply_is_done(ply);
}

/* Takes over the window, and replaces `value`. */
static bool run_pass(Searcher *searcher, Window window, Number *value) {
  Plies *stack = &searcher->stack;
  bool ok = visit(searcher, plies_enter(stack, searcher->root, window));
  while (ok) {
    Ply *ply = plies_top(stack);
    if (!is_done(searcher, ply)) {
      ok = follow(searcher, ply);
      continue;
    }
    if (ply->order.count) learn(searcher, ply);
    trace_exit(searcher, ply);
    if (stack->height == 1) break;
    ok = back_up(searcher);
  }
  number_replace(value, plies_finish(stack));
  return ok;
}

/* ---- Aspiration and deepening ---- */

/* Looks between two guesses, and replaces `value`. */
static bool aspire(Searcher *searcher, Number guess, Number other, Number *value) {
  Window window = number_less(guess, other) ? window_around(guess, other) : window_around(other, guess);
  bool ok = run_pass(searcher, window_copy(window), value);
  if (ok && window_fails_high(window, *value))
    ok = run_pass(searcher, window_around(*value, NUMBER_INFINITY), value);
  else if (ok && window_fails_low(window, *value))
    ok = run_pass(searcher, window_around(NUMBER_MINUS_INFINITY, *value), value);
  window_release(window);
  return ok;
}

static bool deepen(Searcher *searcher, Number *value) {
  size_t goal = searcher->settings.depth;
  bool deepening = uses(searcher, SEARCHER_DEEPENING), aspiring = uses(searcher, SEARCHER_ASPIRATION);
  searcher->depth = deepening ? goal > 0 : aspiring ? 0 : goal;
  bool ok = run_pass(searcher, window_full(), value);
  /* Values alternate with the player who moves last before the horizon, so the value from two depths ago is a
   * good guess too. */
  Number earlier = number_retain(*value);
  while (ok && searcher->depth < goal && searcher->needed > searcher->depth) {
    searcher->depth = deepening ? searcher->depth + 1 : goal;
    searcher->needed = 0;
    Number last = number_retain(*value);
    ok = aspiring ? aspire(searcher, last, earlier, value) : run_pass(searcher, window_full(), value);
    number_replace(&earlier, last);
  }
  number_release(earlier);
  return ok;
}

/* ---- Choosing a move ---- */

/* Keeps those that are best at the present depth. One of them is known to be as good as `best`. */
static bool keep_best(Searcher *searcher, Player mover, Number *best, Ordinals *candidates) {
  size_t kept = 0;
  Number worth = NUMBER_NONE;
  bool ok = true;
  for (size_t i = 0; ok && i < candidates->count; i++) {
    searcher->root_move = candidates->items[i];
    ok = run_pass(searcher,
                  mover == PLAYER_LEFT ? window_around(*best, NUMBER_INFINITY)
                                       : window_around(NUMBER_MINUS_INFINITY, *best),
                  &worth);
    if (!ok || player_prefers(mover, *best, worth)) continue;
    if (player_prefers(mover, worth, *best)) kept = 0;
    number_replace(best, number_retain(worth));
    candidates->items[kept++] = searcher->root_move;
  }
  candidates->count = kept;
  number_release(worth);
  return ok;
}

static bool break_ties(Searcher *searcher, Number *best, uint32_t *move) {
  const Expansion *root = &searcher->stack.levels.items[0].expansion;
  Player mover = root->mover;
  Ordinals candidates = {0};
  for (uint32_t i = 0; i < root->move_count; i++) ARRAY_PUSH(&candidates, i);
  bool ok = true;
  for (searcher->depth = searcher->settings.depth; ok && searcher->depth && candidates.count > 1;) {
    searcher->needed = 0;
    ok = keep_best(searcher, mover, best, &candidates);
    number_replace(best, player_worst(mover));
    searcher->depth = (searcher->needed < searcher->depth ? searcher->needed : searcher->depth) - 1;
  }
  Random *ties = candidates.count > 1 ? searcher->settings.ties : NULL;
  if (ok) *move = candidates.count ? candidates.items[ties ? random_below(ties, candidates.count) : 0] : 0;
  ARRAY_FREE(&candidates);
  return ok;
}

bool searcher_solve(SolveContext *context, const Word *state, Request request, Result *result) {
  Searcher searcher = {.stack = {.context = context},
                       .root = state,
                       .settings = request.search,
                       .most_visits = request.most_rows,
                       .result = result,
                       .depth = request.search.depth,
                       .root_move = NO_MOVE,
                       .seen = table_new(context->space)};
  Number value = NUMBER_NONE;
  bool chooses = request.wants & WANT_CHOICE;
  bool is_plain = request.method == METHOD_ALPHA_BETA;
  bool ok = is_plain
                ? run_pass(&searcher, window_between(request.alpha, request.beta), &value)
                : deepen(&searcher, &value) && (!chooses || break_ties(&searcher, &value, &result->choice));
  if (ok && !chooses) result_settle(result, number_retain(value));
  number_release(value);
  result->exact = false;
  result->method = context->method = is_plain ? METHOD_ALPHA_BETA : METHOD_DEPTH_LIMITED;
  result->state_count = context->states = result->count.nodes;
  plies_free(&searcher.stack);
  history_free(&searcher.history);
  table_free(&searcher.seen);
  ARRAY_FREE(&searcher.last_best);
  return ok;
}
