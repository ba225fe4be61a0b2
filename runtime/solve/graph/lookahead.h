/* Expands the states of a queue before their turn, in chunks, and looks their successors up in a table. The
   lookups of a chunk wait for memory side by side, and where the queue is long, other threads prepare the
   next chunks while the solver works through this one.

   Only the solver's thread adds to the table, counts, spends the budget and meets errors, and it does so
   state by state in the queue's order. A lookup is a hint: an id that it finds stays right, and a state that
   it misses is looked up again in its turn. So no result depends on the threads, or on their number. */
#ifndef ORMSC_RUNTIME_SOLVE_GRAPH_LOOKAHEAD_H
#define ORMSC_RUNTIME_SOLVE_GRAPH_LOOKAHEAD_H

#include "runtime/solve/pure_space.h"

/* The states first .. first + count - 1 of the queue. */
typedef struct Chunk {
  size_t first, count;
  Word *states;
  ExpansionBatch batch;
  /* These are filled only if there is a table. */
  StateId *ids;      /* by successor, or STATE_NONE */
  TableMiss *misses; /* those with STATE_NONE; then one more, past every successor */
  size_t miss_count;
  uint64_t table_shape; /* when they were missed */
} Chunk;

typedef struct QueueLookahead {
  SolveContext *context;
  StateTable *table;
  bool wants_unreduced;   /* see ExpansionBatch; set before the first chunk */
  Chunk chunk;            /* the latest, borrowed from the ring */
  struct ChunkRing *ring; /* NULL until a chunk has been worth making */
  Expansion view, own;    /* the former borrows from the chunk */
  const StateId *ids;     /* for the successors of the latest expansion; NULL if none was looked up */
  const TableMiss *miss;  /* of the chunk; none before it is still to be added */
} QueueLookahead;

/* The table may be NULL. It must stay where it is until the lookahead is freed. */
static inline QueueLookahead lookahead_start(SolveContext *context, StateTable *table) {
  return (QueueLookahead){.context = context, .table = table};
}

/* After this it is as good as new, and may serve another queue. */
void lookahead_free(QueueLookahead *ahead);
/* The same, but it keeps its memory and its table. */
void lookahead_rewind(QueueLookahead *ahead);

/* Moves on to the chunk with the state at `index`, of the `length` that the queue has had so far. Indices may
   not go back. False if the space is not pure, or the state has too many moves. */
bool lookahead_advance(QueueLookahead *ahead, const Word *queue, size_t length, size_t index);

/* Whether the state's expansion is in the chunk, after moving on if need be. */
static inline bool lookahead_has(QueueLookahead *ahead, const Word *queue, size_t length, size_t index) {
  enum { FEWEST_STATES = 4 };
  const Chunk *chunk = &ahead->chunk;
  if (!space_pure(ahead->context->space)) return false;
  if (UNLIKELY(index - chunk->first >= chunk->count) &&
      ((length - index < FEWEST_STATES && !ahead->context->budget->eager) ||
       !lookahead_advance(ahead, queue, length, index)))
    return false;
  return LIKELY(chunk->batch.entries[index - chunk->first].status != BATCH_LEFT_OUT);
}

/* As solve_expand(), for a state that it has. The expansion is borrowed until the next; NULL on failure. */
static ALWAYS_INLINE const Expansion *lookahead_take(QueueLookahead *ahead, size_t index) {
  const Space *space = ahead->context->space;
  const ExpansionBatch *batch = &ahead->chunk.batch;
  const size_t at = index - ahead->chunk.first, words = space->words;
  const BatchEntry entry = batch->entries[at], next = batch->entries[at + 1];
  Expansion *view = &ahead->view;
  view->terminal = entry.status == BATCH_TERMINAL;
  view->terminal_amount = UNLIKELY(view->terminal) ? batch->endings[at] : NUMBER_ZERO;
  view->mover = (Player)entry.mover;
  view->move_count = next.first_move - entry.first_move;
  view->successors.items = batch->successors + entry.first_part * words;
  view->successors.count = (next.first_part - entry.first_part) * words;
  if (LIKELY(space->simple)) {
    view->amounts.items = batch->amounts + (space->unit_steps ? 0 : entry.first_move);
    view->amounts.count = view->move_count;
  } else if (!(view->parts_each = space->pure->parts_each)) {
    view->moves.items = batch->moves + entry.first_move;
    view->moves.count = view->move_count;
    view->outcomes.items = batch->outcomes + entry.first_outcome;
    view->outcomes.count = next.first_outcome - entry.first_outcome;
  }
  ahead->ids = ahead->table ? ahead->chunk.ids + entry.first_part : NULL;
  return pure_count(ahead->context, ahead->chunk.states + at * words, view->move_count, view->outcomes.count)
             ? view
             : NULL;
}

/* The same for any state of the queue. */
static ALWAYS_INLINE const Expansion *lookahead_expand(QueueLookahead *ahead, const Word *queue,
                                                       size_t length, size_t index) {
  if (lookahead_has(ahead, queue, length, index)) return lookahead_take(ahead, index);
  SolveContext *context = ahead->context;
  const size_t words = context->space->words;
  ahead->ids = NULL;
  if (!solve_expand(context, queue + index * words, &ahead->own)) return NULL;
  for (size_t at = 0; ahead->table && at < ahead->own.successors.count; at += words)
    table_prefetch(ahead->table, ahead->own.successors.items + at);
  return &ahead->own;
}

/* It changes whenever the table's slots move. */
static inline uint64_t table_shape(const StateTable *table) {
  return table->id_mask + table->slot_bits;
}

static inline StateId lookahead_add_miss(QueueLookahead *ahead, bool *is_new) {
  StateTable *table = ahead->table;
  TableMiss miss = *ahead->miss++;
  const Word *state = ahead->chunk.batch.successors + miss.index * table->words;
  return LIKELY(table_shape(table) == ahead->chunk.table_shape) ? table_add_missed(table, state, miss, is_new)
                                                                : table_add(table, state, is_new);
}

/* The id of a successor of the latest expansion, which is added to the table if it is new. Successors must
   come in order. */
static inline StateId lookahead_add(QueueLookahead *ahead, const Expansion *expansion, size_t successor,
                                    bool *is_new) {
  if (!ahead->ids)
    return table_add(ahead->table, expansion_successor(expansion, ahead->table->words, successor), is_new);
  *is_new = false;
  if (ahead->ids[successor] != STATE_NONE) return ahead->ids[successor];
  size_t index = (size_t)(ahead->ids + successor - ahead->chunk.ids);
  while (UNLIKELY(ahead->miss->index < index)) ahead->miss++;
  return lookahead_add_miss(ahead, is_new);
}

/* Adds all successors of the latest expansion, which is that of the state at `index`. Those of any state that
   was skipped are added with them. */
static inline void lookahead_add_all(QueueLookahead *ahead, const Expansion *expansion, size_t index) {
  bool is_new;
  if (UNLIKELY(!ahead->ids)) {
    for (size_t at = 0; at < expansion->successors.count; at += ahead->table->words)
      table_add(ahead->table, expansion->successors.items + at, &is_new);
    return;
  }
  size_t end = ahead->chunk.batch.entries[index - ahead->chunk.first + 1].first_part;
  while (ahead->miss->index < end) lookahead_add_miss(ahead, &is_new);
}

#endif
