/* Breadth-first search, for the fewest steps: all states one step from the start, then all at two steps, and
   so on up to the first terminal state. Since moves are tried in written order, the path by which each state
   is first reached is the first of its shortest paths. */
#include "runtime/solve/graph/lookahead.h"
#include "runtime/solve/paths/search.h"

typedef struct Queue {
  size_t words;
  StateList states; /* every state met, in order; none is ever removed */
  ARRAY(StateId) parents;
  /* Which states have been met: one bit each for those below `bit_count`, once that is the smaller form. */
  StateTable hashed;
  uint64_t *bits, bit_count;
  QueueLookahead ahead;
} Queue;

static void switch_to_bits(Queue *queue, uint64_t key_count) {
  lookahead_free(&queue->ahead);
  queue->ahead.table = NULL;
  queue->bit_count = key_count;
  queue->bits = memory_table(key_count / 64 + 1, sizeof *queue->bits);
  state_list_add(&queue->states, queue->hashed.keys.items, queue->hashed.count);
  ARRAY_EACH (state, &queue->states)
    if (*state < key_count) queue->bits[*state / 64] |= (uint64_t)1 << *state % 64;
}

/* Until there are bits, the hash table's own list of states serves as the queue. */
static const Word *queued_state(const Queue *queue, size_t index) {
  return queue->bits ? &queue->states.items[index] : table_key(&queue->hashed, (StateId)index);
}

static void enqueue_hashed(Queue *queue, const Expansion *expansion, StateId parent) {
  lookahead_add_all(&queue->ahead, expansion, parent);
  while (queue->parents.count < queue->hashed.count) ARRAY_PUSH(&queue->parents, parent);
}

/* Whether a state is new cannot be predicted, so each is written down, and only the count depends on it. */
static void enqueue_by_bits(Queue *queue, const Word *states, size_t count, StateId parent) {
  size_t length = queue->states.count;
  /* More states than an id can tell apart are refused, like any other request for too much memory. */
  ARRAY_RESERVE(&queue->parents, length + count < STATE_NONE ? length + count : SIZE_MAX);
  ARRAY_RESERVE(&queue->states, length + count);
  uint64_t *bits = queue->bits, bit_count = queue->bit_count;
  Word *queued = queue->states.items;
  StateId *parents = queue->parents.items;
  for (size_t i = 0; i < count; i++) {
    Word state = states[i];
    bool is_new;
    if (LIKELY(state < bit_count)) {
      is_new = !(bits[state / 64] >> state % 64 & 1);
      bits[state / 64] |= (uint64_t)1 << state % 64;
    } else {
      table_add(&queue->hashed, &states[i], &is_new);
    }
    queued[length] = state;
    parents[length] = parent;
    length += is_new;
  }
  queue->states.count = queue->parents.count = length;
}

static void enqueue(Queue *queue, const Space *space, const Expansion *expansion, StateId parent) {
  enum { BITS_PER_HASHED_STATE = 512 };
  if (queue->bits) {
    enqueue_by_bits(queue, expansion->successors.items, expansion->successors.count, parent);
    return;
  }
  enqueue_hashed(queue, expansion, parent);
  if (space->key_count && queue->hashed.count >= space->key_count / BITS_PER_HASHED_STATE)
    switch_to_bits(queue, space->key_count);
}

static bool find_goal(PathSearch *search, Queue *queue, ClosedList *closed, StateId *goal) {
  const Space *space = search->solver->space;
  ARRAY_PUSH(&closed->layer_ends, 1);
  for (StateId next = 0; *goal == STATE_NONE && next < queue->parents.count; next++) {
    if (next == ARRAY_LAST(&closed->layer_ends)) {
      Number depth = number_of_small((int64_t)closed->layer_ends.count);
      if (search_exceeds_limit(search, depth)) break;
      search_prove(search, depth);
      ARRAY_PUSH(&closed->layer_ends, queue->parents.count);
    }
    const Expansion *expansion =
        lookahead_expand(&queue->ahead, queued_state(queue, 0), queue->parents.count, next);
    if (!expansion) return false;
    if (expansion->terminal) *goal = next;
    enqueue(queue, space, expansion, next);
  }
  return true;
}

SearchStatus breadth_first(PathSearch *search) {
  /* After a first search, best-first order finds the same plan sooner, because it uses the learned bounds. */
  if (search->solver->may_cycle) return best_first(search);
  size_t words = search->solver->space->words;
  Queue queue = {.words = words, .hashed = table_of_words(words, 0)};
  ClosedList closed = {0};
  StateId goal = STATE_NONE;
  bool is_new;
  table_add(&queue.hashed, search->start, &is_new);
  ARRAY_PUSH(&queue.parents, STATE_NONE);
  queue.ahead = lookahead_start(search->context, &queue.hashed);
  bool ok = find_goal(search, &queue, &closed, &goal);
  lookahead_free(&queue.ahead);
  search->result.state_count = queue.parents.count;

  StateList path = {0};
  for (StateId id = goal; id != STATE_NONE; id = queue.parents.items[id])
    state_list_add(&path, queued_state(&queue, id), words);
  state_list_reverse(&path, words);
  ok = ok && search_conclude(search, &path, true);
  ARRAY_FREE(&path);

  closed.states = queue.bits ? queue.states : table_take_keys(&queue.hashed);
  if (ok)
    search_learn(search, closed);
  else
    closed_list_free(&closed);
  ARRAY_FREE(&queue.parents);
  table_free(&queue.hashed);
  free(queue.bits);
  return status_of(ok);
}
