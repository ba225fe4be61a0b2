/* Backward induction as it is done by hand: row after row of the table, from the last stage to the first.
   Where every move leads to a higher state, or every move to a lower one, the order of the states themselves
   is such an order. It reads the table nearly in sequence, where a depth-first search jumps about in it, and
   the states can be expanded in batches. The price is a first pass, which finds the states that play reaches.

   A sweep only fills the table in. It gives way at anything unusual, and the depth-first search then goes on
   from where it was; so that search alone meets errors and cycles. Each state is counted once. */
#include "runtime/solve/paths/sweep.h"

#include "runtime/solve/graph/lookahead.h"

typedef struct Sweep {
  PathSearch *search;
  DpTable *dp;
  QueueLookahead ahead;
  uint64_t *met; /* a bit for each state that has a value, or is reached */
  StateList states, next_layer;
  bool rises, falls; /* some move does not lead to a lower state; or not to a higher one */
  bool must_stop;
} Sweep;

/* Takes the first `count` states of the chunk. False to give way. */
typedef bool ChunkVisitor(Sweep *sweep, const Chunk *chunk, size_t count);

static bool visit_states(Sweep *sweep, ChunkVisitor *visit) {
  QueueLookahead *ahead = &sweep->ahead;
  const Chunk *chunk = &ahead->chunk;
  lookahead_rewind(ahead);
  for (size_t at = 0; at < sweep->states.count; at += chunk->batch.fitted) {
    if (!lookahead_advance(ahead, sweep->states.items, sweep->states.count, at) || !chunk->batch.fitted ||
        !visit(sweep, chunk, chunk->batch.fitted))
      return false;
    if (chunk->batch.fitted < chunk->count) lookahead_rewind(ahead);
  }
  return true;
}

/* ---- Forwards ---- */

/* Whether a state is new cannot be predicted, so each is written down, and only the count depends on it. */
static bool mark_successors(Sweep *sweep, const Chunk *chunk, size_t count) {
  const BatchEntry *entries = chunk->batch.entries;
  const Word *successors = chunk->batch.successors;
  const uint64_t limit = sweep->dp->direct_count;
  size_t length = sweep->next_layer.count, moves = entries[count].first_part;
  ARRAY_RESERVE(&sweep->next_layer, length + moves);
  Word *layer = sweep->next_layer.items;
  uint64_t *met = sweep->met;
  bool rises = false, falls = false;
  for (size_t i = 0, move = 0; i < count; i++) {
    if (UNLIKELY(entries[i].status == BATCH_LEFT_OUT)) return false;
    const Word state = chunk->states[i];
    for (size_t end = entries[i + 1].first_part; move < end; move++) {
      const Word next = successors[move];
      if (UNLIKELY(next >= limit)) {
        if (dp_has_value(dp_find(sweep->dp, &successors[move]))) continue;
        return false;
      }
      rises |= next >= state;
      falls |= next <= state;
      uint64_t bits = met[next / 64];
      met[next / 64] = bits | (uint64_t)1 << next % 64;
      layer[length] = next;
      length += !(bits >> next % 64 & 1);
    }
  }
  sweep->next_layer.count = length;
  sweep->rises |= rises;
  sweep->falls |= falls;
  sweep->must_stop = !solve_spend(sweep->search->context, moves);
  return !(sweep->rises && sweep->falls) && !sweep->must_stop;
}

static bool find_states(Sweep *sweep) {
  enum { FAIR_TRIAL = 1024, LEAST_MEAN_WIDTH = 16 };
  const Word start = *sweep->search->start;
  const DpTable *dp = sweep->dp;
  for (size_t state = 0; state < dp->direct_count; state++)
    if (UNLIKELY(dp_has_value(dp->direct[state]))) sweep->met[state / 64] |= (uint64_t)1 << state % 64;
  sweep->met[start / 64] |= (uint64_t)1 << start % 64;
  ARRAY_PUSH(&sweep->states, start);
  for (size_t layers = 0, found = 0; sweep->states.count; layers++) {
    found += sweep->states.count;
    if ((layers > FAIR_TRIAL && found / layers < LEAST_MEAN_WIDTH) || !visit_states(sweep, mark_successors))
      return false;
    StateList done = sweep->states;
    sweep->states = sweep->next_layer;
    sweep->next_layer = done;
    sweep->next_layer.count = 0;
  }
  return true;
}

/* ---- Backwards ---- */

static inline LeastTotal best_move(const DpTable *dp, const Space *space, const Word *successors,
                                   const Number *amounts, size_t count) {
  const Objective *objective = &space->objective;
  const bool adds_plainly = dp_adds_plainly(space);
  LeastTotal least = DP_NO_TOTAL;
  Number other = NUMBER_NONE;
  for (size_t move = 0; move < count; move++) {
    DpCell cell = dp_find(dp, &successors[move]);
    if (LIKELY(adds_plainly && dp_offer(dp, &least, amounts[move], cell))) continue;
    INVARIANT(dp_has_value(cell));
    total_improve(objective, &other, total_join(objective, amounts[move], dp_value(dp, cell)));
  }
  least.other = other;
  return least;
}

/* The commonest case: a state that is not open, whose amounts and values are integers that fit in a cell. It
   gives the index of the first state that is otherwise, or `end`. */
static size_t find_whole_values(const DpTable *dp, const Chunk *chunk, size_t at, size_t end,
                                bool unit_steps) {
  const BatchEntry *entries = chunk->batch.entries;
  const Word *states = chunk->states, *successors = chunk->batch.successors;
  const Number *amounts = chunk->batch.amounts;
  const uint64_t limit = dp->direct_count, amount_mask = unit_steps ? 0 : UINT64_MAX;
  DpCell *cells = dp->direct;
  for (size_t move = entries[at].first_part; at < end; at++) {
    int64_t least = INT64_MAX;
    for (size_t last = entries[at + 1].first_part; move < last; move++) {
      if (UNLIKELY(successors[move] >= limit)) return at;
      const DpCell cell = cells[successors[move]];
      const Number amount = amounts[move & amount_mask];
      if (UNLIKELY(!(cell & amount.bits & 1))) {
        if (cell == DP_INFEASIBLE && number_is_small(amount)) continue;
        return at;
      }
      const int64_t sum = number_small(amount) + ((int32_t)cell >> 1);
      least = sum < least ? sum : least;
    }
    if (UNLIKELY(least < INT32_MIN / 2 || least > INT32_MAX / 2 || cells[states[at]] != DP_UNKNOWN)) break;
    cells[states[at]] = (DpCell)number_of_small(least).bits;
  }
  return at;
}

static bool find_values(Sweep *sweep, const Chunk *chunk, size_t count) {
  PathSearch *search = sweep->search;
  const Space *space = search->solver->space;
  const ExpansionBatch *batch = &chunk->batch;
  for (size_t i = 0; i < count; i++) {
    size_t start = i, room = pure_states_before_sample(search->context);
    if (dp_adds_plainly(space))
      i = find_whole_values(sweep->dp, chunk, i, i + size_min(room, count - i), space->unit_steps);
    if (i > start) {
      search->result.state_count += i - start;
      size_t moves = batch->entries[i].first_part - batch->entries[start].first_part;
      sweep->must_stop = !pure_count_many(search->context, i - start, moves);
      if (sweep->must_stop || i == count) return !sweep->must_stop;
    }
    const Word *state = &chunk->states[i];
    size_t first = batch->entries[i].first_part, moves = batch->entries[i + 1].first_part - first;
    if (LIKELY(dp_find(sweep->dp, state) != DP_OPEN)) {
      if (UNLIKELY(!pure_count(search->context, state, moves, 0))) {
        sweep->must_stop = true;
        return false;
      }
      search->result.state_count++;
    }
    LeastTotal least = best_move(sweep->dp, space, batch->successors + first,
                                 batch->amounts + (space->unit_steps ? 0 : first), moves);
    if (batch->entries[i].status == BATCH_TERMINAL &&
        !amount_is_dead(space->objective.total, batch->endings[i]))
      least.other = number_retain(batch->endings[i]);
    dp_store_least(sweep->dp, space, state, least);
  }
  return true;
}

static void value_states(Sweep *sweep, size_t word_count) {
  enum { STATES_AT_A_TIME = 1 << 17 };
  ARRAY_RESERVE(&sweep->states, STATES_AT_A_TIME + 64);
  for (size_t i = 0; i < word_count; i++) {
    size_t word = sweep->rises ? word_count - 1 - i : i;
    for (uint64_t bits = sweep->met[word]; bits;) {
      int bit = sweep->rises ? 63 - __builtin_clzll(bits) : __builtin_ctzll(bits);
      bits ^= (uint64_t)1 << bit;
      Word state = (Word)word * 64 + (Word)bit;
      if (!dp_has_value(sweep->dp->direct[state])) sweep->states.items[sweep->states.count++] = state;
    }
    if (sweep->states.count < STATES_AT_A_TIME && i + 1 < word_count) continue;
    if (!visit_states(sweep, find_values)) return;
    sweep->states.count = 0;
  }
}

/* A table that fits the processor's cache gains nothing, and a slow kernel loses by its second pass. */
bool sweep_suits(const PathSearch *search) {
  enum { CACHED_CELLS = 1 << 20, CELLS_PER_STATE = 256 };
  const Space *space = search->solver->space;
  const PureSpace *pure = space_pure(space);
  uint64_t cells = search->solver->dp.direct_count;
  if (!pure || !space->simple || *search->start >= cells) return false;
  return search->context->budget->eager ||
         (!pure->work_each && cells >= CACHED_CELLS && search->most_states == SEARCH_NO_CAP &&
          search->result.state_count >= cells / CELLS_PER_STATE);
}

bool sweep_table(PathSearch *search) {
  DpTable *dp = &search->solver->dp;
  size_t word_count = (size_t)(dp->direct_count / 64 + 1);
  Sweep sweep = {search, dp, lookahead_start(search->context, NULL),
                 .met = memory_table(word_count, sizeof(uint64_t))};
  if (find_states(&sweep)) value_states(&sweep, word_count);
  lookahead_free(&sweep.ahead);
  ARRAY_FREE(&sweep.states);
  ARRAY_FREE(&sweep.next_layer);
  free(sweep.met);
  return !sweep.must_stop;
}
