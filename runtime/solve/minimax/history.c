/* The history heuristic: a move that was best in one state is tried early in others.

   A solver knows moves only by their ordinals, which shift from state to state. So two moves count as the
   same when they add the same to the packed state, as filling one cell of a board does. */
#include "runtime/solve/minimax/plies.h"

enum { HISTORY_SIZE = 1 << 12 };

void history_free(History *history) {
  free(history->scores);
  ARRAY_FREE(&history->keys);
}

static uint64_t *score_of(History *history, const Space *space, const Ply *ply, size_t move) {
  if (!history->scores) history->scores = memory_zeroed(HISTORY_SIZE, sizeof *history->scores);
  const Expansion *expansion = &ply->expansion;
  const Word *next = expansion_successor(expansion, space->words, move_parts(expansion, move).first);
  uint64_t hash = expansion->mover;
  for (size_t i = 0; i < space->words; i++) hash = hash_join(hash, next[i] - ply->state[i]);
  return &history->scores[hash % HISTORY_SIZE];
}

void history_order(History *history, const Space *space, Ply *ply) {
  ARRAY_RESERVE(&history->keys, ply->order.count);
  uint64_t *keys = history->keys.items;
  uint32_t *order = ply->order.items;
  for (size_t i = 0; i < ply->order.count; i++) {
    uint32_t move = order[i];
    uint64_t key = *score_of(history, space, ply, move);
    size_t at = i;
    for (; at && keys[at - 1] < key; at--) {
      keys[at] = keys[at - 1];
      order[at] = order[at - 1];
    }
    keys[at] = key;
    order[at] = move;
  }
}

void history_credit(History *history, const Space *space, const Ply *ply, uint64_t weight) {
  bool refuted = ply->expansion.mover == PLAYER_LEFT ? window_fails_low(ply->asked, ply->best)
                                                     : window_fails_high(ply->asked, ply->best);
  if (!refuted) *score_of(history, space, ply, ply->best_move) += weight;
}
