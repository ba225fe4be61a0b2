/* The length of best play, and the choice among equally good moves.

   Both players keep the value. Where it is not 0, the player whom it favours hurries and the other delays;
   where it is 0, both hurry. A move with chance counts by its shortest branch. The winner must shorten the
   length: one who only kept the value might go round in circles, and get nothing.

   A draw that best play cannot end has the length GAME_LENGTH_ENDLESS, and the steps that lead to one count
   on from there, so that a reward on the way is still collected. */
#include "runtime/solve/minimax/solver.h"

#include "runtime/solve/minimax/game_graph.h"

/* A length that a node has from the start, unless a shorter one is found for it. */
typedef struct LengthSeed {
  uint32_t length;
  StateId node;
} LengthSeed;

typedef ARRAY(LengthSeed) LengthSeeds;

static int compare_seeds(const void *a, const void *b) {
  uint32_t x = ((const LengthSeed *)a)->length, y = ((const LengthSeed *)b)->length;
  return (x > y) - (x < y);
}

/* Stores the moves that keep the value, as far as the states whose lengths are known. */
static bool explore(MinimaxSolver *solver, Explorer *explorer, GameGraph *game, LengthSeeds *seeds) {
  const Expansion *expansion = &explorer->expansion;
  Ordinals best = {0};
  EXPLORE (explorer) {
    const Word *state = explorer_state(explorer);
    uint32_t known = transposition_length(&solver->transpositions, state);
    if (known != GAME_LENGTH_UNKNOWN) {
      ARRAY_PUSH(seeds, {known, explorer->at});
      ARRAY_PUSH(&game->nodes, {PLAYER_LEFT, NUMBER_ZERO});
      continue;
    }
    if (!minimax_best(solver, explorer->context, state, &explorer->expansion, &best)) break;
    Number value = transposition_value(&solver->transpositions, state);
    if (expansion->terminal || !number_sign(value))
      ARRAY_PUSH(seeds, {expansion->terminal ? 0 : GAME_LENGTH_ENDLESS, explorer->at});
    ARRAY_PUSH(&game->nodes, {expansion->mover, number_retain(value)});
    ARRAY_EACH (move, &best) game_graph_add_move(game, explorer, *move);
  }
  ARRAY_FREE(&best);
  return explorer_is_complete(explorer);
}

/* The nodes whose wait this ends are one step longer. */
static void spread(Attractor *attractor, uint32_t *lengths, StateId node) {
  size_t before = attractor->queue.count;
  attractor_spread(attractor, node);
  for (size_t i = before; i < attractor->queue.count; i++)
    lengths[attractor->queue.items[i]] = lengths[node] + 1;
}

static void spread_below(Attractor *attractor, uint32_t *lengths, uint32_t length) {
  while (attractor->served < attractor->queue.count &&
         lengths[attractor->queue.items[attractor->served]] < length)
    spread(attractor, lengths, attractor_take(attractor));
}

/* Breadth first from the ends. All seeds of one length are set before any spreads, or one of them could be
 * given that length plus 1 by another. */
static uint32_t *measure(const GameGraph *game, LengthSeeds *seeds) {
  Attractor attractor = attractor_new(&game->graph);
  uint32_t *lengths = memory_new(game->nodes.count, sizeof *lengths);
  for (StateId id = 0; id < game->nodes.count; id++) {
    const GameNode *node = &game->nodes.items[id];
    attractor_await_every_move(&attractor, id, player_prefers(node->mover, NUMBER_ZERO, node->value));
    lengths[id] = GAME_LENGTH_UNKNOWN;
  }
  if (seeds->count) qsort(seeds->items, seeds->count, sizeof *seeds->items, compare_seeds);
  for (size_t first = 0, end = 0; first < seeds->count; first = end) {
    uint32_t length = seeds->items[first].length;
    spread_below(&attractor, lengths, length);
    for (; end < seeds->count && seeds->items[end].length == length; end++) {
      StateId node = seeds->items[end].node;
      attractor.waiting[node] = 0;
      if (lengths[node] == GAME_LENGTH_UNKNOWN) lengths[node] = length;
    }
    for (size_t i = first; i < end; i++) spread(&attractor, lengths, seeds->items[i].node);
  }
  spread_below(&attractor, lengths, GAME_LENGTH_UNKNOWN);
  attractor_free(&attractor);
  return lengths;
}

bool minimax_length(MinimaxSolver *solver, SolveContext *context, const Word *state, uint32_t *length) {
  TranspositionTable *transpositions = &solver->transpositions;
  *length = transposition_length(transpositions, state);
  if (*length != GAME_LENGTH_UNKNOWN) return true;
  GameGraph game;
  Explorer explorer = game_graph_start(&game, context, state);
  LengthSeeds seeds = {0};
  bool ok = explore(solver, &explorer, &game, &seeds);
  explorer_free(&explorer);
  if (ok) {
    uint32_t *lengths = measure(&game, &seeds);
    for (StateId node = 0; node < game.nodes.count; node++) {
      StateId id = table_find(&transpositions->table, table_key(&game.table, node));
      INVARIANT(id != STATE_NONE);
      transpositions->entries.items[id].length = lengths[node];
    }
    *length = lengths[0];
    free(lengths);
  }
  ARRAY_FREE(&seeds);
  game_graph_free(&game);
  return ok;
}

static uint32_t length_after(const MinimaxSolver *solver, const Space *space, const Expansion *expansion,
                             size_t move) {
  GameBranches branches = {0};
  branches_append(&branches, expansion, move);
  uint32_t least = GAME_LENGTH_UNKNOWN;
  ARRAY_EACH (branch, &branches) {
    uint32_t length = transposition_length(&solver->transpositions,
                                           expansion_successor(expansion, space->words, branch->successor));
    if (length < least) least = length;
  }
  branches_free(&branches);
  return least;
}

bool minimax_choice(MinimaxSolver *solver, SolveContext *context, const Word *state, size_t *move) {
  Expansion expansion = {0};
  Ordinals best = {0};
  uint32_t length;
  bool ok = minimax_length(solver, context, state, &length) &&
            minimax_best(solver, context, state, &expansion, &best);
  for (size_t i = 0; ok && i < best.count; i++) {
    *move = best.items[i];
    if (length == GAME_LENGTH_ENDLESS ||
        length_after(solver, context->space, &expansion, *move) + 1 == length)
      break;
  }
  ARRAY_FREE(&best);
  expansion_free(&expansion);
  return ok;
}
