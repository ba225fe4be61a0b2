#include "runtime/solve/graph/lookahead.h"

#include <stdatomic.h>

enum {
  CHUNK_WORDS = 4096, /* of successors: a chunk stays in the processor's cache */
  FIRST_CHUNK_STATES = 16,
  MOST_CHUNK_STATES = 1024,
  /* A thread is started for no less work than this, which is a hundred times what starting it costs. */
  CHUNKS_A_THREAD = 8,
  MOST_CHUNKS_A_THREAD = 32, /* more would leave the cache before they are used */
  MOST_CHUNKS = 96,
  MOST_THREADS = 8, /* more would only wait for the solver's own share of the work */
  /* Nothing looks at the clock while chunks are filled, so together they hold no more work than this. */
  MOST_WORK_AHEAD = 1 << 21,
  STATES_BEFORE_RETRYING = 1024,
  /* The chunks take some megabytes. Under a tight limit they might be what reaches it. */
  SPARE_BYTES_FOR_THREADS = 1 << 28,
};

typedef struct RingSlot {
  Chunk chunk;
  atomic_bool is_filled;
} RingSlot;

/* A thread that fills chunks until none is waiting. It then ends, so that it never idles. */
typedef struct ChunkWorker {
  void *thread; /* NULL if there is none to join */
  struct ChunkRing *ring;
  atomic_bool is_done;
} ChunkWorker;

/* The solver's thread plans chunks, any thread takes and fills one, and the solver's is served them in order.
   The three counts only grow, and chunk n is in slot n mod slot_count. */
typedef struct ChunkRing {
  TableReaders readers;
  const OrmscThreads *host;
  const PureSpace *pure;
  StateTable table; /* the workers' copy, as the owner's counts change */
  size_t jobs;      /* 0 until the queue has been long enough to ask */
  ChunkWorker workers[MOST_THREADS - 1];
  size_t slot_count;
  RingSlot slots[MOST_CHUNKS];
  atomic_size_t planned, taken;
  atomic_bool must_stop;

  size_t served;
  Chunk single;        /* for states that are in no slot */
  size_t end;          /* the index after the last state that is in a chunk */
  size_t chunk_states; /* as many as should fill half a chunk */
  size_t most_states, chunks_a_thread;
  size_t retry_at; /* the index from which chunks are tried again, after a state did not fit in one */
} ChunkRing;

/* ---- Threads ---- */

static void fill_chunk(Chunk *chunk, const PureSpace *pure, const StateTable *table) {
  pure->expand(pure, chunk->states, chunk->count, &chunk->batch);
  if (!table) return;
  size_t successors = chunk->batch.entries[chunk->count].first_part;
  chunk->miss_count = table_find_many(table, chunk->batch.successors, successors, chunk->ids, chunk->misses);
  chunk->misses[chunk->miss_count].index = UINT32_MAX;
  chunk->table_shape = table_shape(table);
}

/* False if all are taken. */
static bool fill_next_slot(ChunkRing *ring, const StateTable *table) {
  size_t next = atomic_load(&ring->taken);
  do
    if (next == atomic_load(&ring->planned)) return false;
  while (!atomic_compare_exchange_weak(&ring->taken, &next, next + 1));
  RingSlot *slot = &ring->slots[next % ring->slot_count];
  fill_chunk(&slot->chunk, ring->pure, table);
  atomic_store(&slot->is_filled, true);
  return true;
}

static void fill_slots(void *argument) {
  ChunkWorker *worker = argument;
  ChunkRing *ring = worker->ring;
  while (!atomic_load(&ring->must_stop) && fill_next_slot(ring, ring->table.words ? &ring->table : NULL))
    continue;
  atomic_store(&worker->is_done, true);
}

/* Gives how many are left. */
static size_t join_workers(ChunkRing *ring, bool only_if_done) {
  size_t left = 0;
  for (ChunkWorker *worker = ring->workers; worker + 1 < ring->workers + ring->jobs; worker++) {
    if (worker->thread && (!only_if_done || atomic_load(&worker->is_done))) {
      ring->host->join(worker->thread);
      worker->thread = NULL;
    }
    left += worker->thread != NULL;
  }
  return left;
}

/* Each finishes the chunk that it has taken. */
static void stop_workers(TableReaders *readers) {
  ChunkRing *ring = (ChunkRing *)readers;
  atomic_store(&ring->must_stop, true);
  join_workers(ring, false);
  atomic_store(&ring->must_stop, false);
}

/* It waits until half of what lies ahead is unfilled, so that a thread lasts. If the host has no more
   threads, the solver's does their share. */
static void start_workers(ChunkRing *ring, const StateTable *table) {
  size_t taken = atomic_load(&ring->taken), waiting = atomic_load(&ring->planned) - taken;
  if (waiting < ring->chunks_a_thread || waiting < taken - ring->served) return;
  size_t wanted = size_min(ring->jobs - 1, waiting / ring->chunks_a_thread),
         running = join_workers(ring, true);
  if (!running && table) ring->table = *table;
  for (ChunkWorker *worker = ring->workers; running < wanted; worker++) {
    if (worker->thread) continue;
    worker->ring = ring;
    atomic_store(&worker->is_done, false);
    if (!(worker->thread = ring->host->start(fill_slots, worker))) return;
    running++;
  }
}

static void share_work(TableReaders *readers, void (*work)(void *), void *argument) {
  ChunkRing *ring = (ChunkRing *)readers;
  stop_workers(readers);
  for (size_t i = 0; i + 1 < ring->jobs; i++) ring->workers[i].thread = ring->host->start(work, argument);
  work(argument);
  join_workers(ring, false);
}

static size_t count_jobs(const QueueLookahead *ahead) {
  const Budget *budget = ahead->context->budget;
  if (budget->jobs == 1 || !budget->host || !budget->host->threads.start ||
      (ahead->table && ahead->table->readers) || !budget_has_room(budget, SPARE_BYTES_FOR_THREADS))
    return 1;
  if (!ahead->table && ahead->context->space->pure->is_light && !budget->eager) return 1;
  uint64_t jobs = budget->jobs ? budget->jobs : budget->host->threads.cores();
  return jobs < 1 ? 1 : jobs < MOST_THREADS ? (size_t)jobs : MOST_THREADS;
}

static void ask_for_threads(QueueLookahead *ahead) {
  ChunkRing *ring = ahead->ring;
  if ((ring->jobs = count_jobs(ahead)) == 1) return;
  ring->host = &ahead->context->budget->host->threads;
  ring->slot_count = size_min(MOST_CHUNKS_A_THREAD * (ring->jobs - 1), MOST_CHUNKS);
  if (ahead->table) ahead->table->readers = &ring->readers;
}

/* ---- Chunks ---- */

static size_t room_for(const Space *space) {
  enum { LEAST_ROOM = 256 };
  return space->words < CHUNK_WORDS / LEAST_ROOM ? CHUNK_WORDS / space->words : LEAST_ROOM;
}

static size_t most_states_for(const Space *space) {
  size_t by_work = MOST_WORK_AHEAD / MOST_CHUNKS / (space->pure->work_each + 1);
  return size_min(size_min(MOST_CHUNK_STATES, room_for(space) / 2), by_work);
}

static Chunk chunk_new(const Space *space, bool wants_unreduced) {
  size_t room = room_for(space), states = size_min(MOST_CHUNK_STATES, room / 2);
  bool has_trees = !space->simple && !space->pure->parts_each;
  return (Chunk){
      .states = memory_new(states * space->words, sizeof(Word)),
      .batch = {.room = room,
                .entries = memory_new(states + 1, sizeof(BatchEntry)),
                .endings = memory_new(states, sizeof(Number)),
                .successors = memory_new(room * space->words, sizeof(Word)),
                .unreduced = wants_unreduced ? memory_new(room * space->words, sizeof(Word)) : NULL,
                .amounts = space->simple ? memory_new(room, sizeof(Number)) : NULL,
                .moves = has_trees ? memory_new(room, sizeof(Move)) : NULL,
                .outcomes = has_trees ? memory_new(room, sizeof(Outcome)) : NULL},
      .ids = memory_new(room, sizeof(StateId)),
      .misses = memory_new(room + 1, sizeof(TableMiss))};
}

static void chunk_free(Chunk *chunk) {
  free(chunk->states);
  free(chunk->batch.entries);
  free(chunk->batch.endings);
  free(chunk->batch.successors);
  free(chunk->batch.unreduced);
  free(chunk->batch.amounts);
  free(chunk->batch.moves);
  free(chunk->batch.outcomes);
  free(chunk->ids);
  free(chunk->misses);
}

/* The states are copied, since the queue may move. */
static void plan_chunk(QueueLookahead *ahead, Chunk *chunk, const Word *queue, size_t length) {
  const Space *space = ahead->context->space;
  ChunkRing *ring = ahead->ring;
  if (!chunk->states) *chunk = chunk_new(space, ahead->wants_unreduced);
  chunk->first = ring->end;
  chunk->count = size_min(ring->chunk_states, length - chunk->first);
  memcpy(chunk->states, queue + chunk->first * space->words, chunk->count * space->words * sizeof(Word));
  ring->end += chunk->count;
}

/* The slot that was served last is still in use. */
static void plan_ahead(QueueLookahead *ahead, const Word *queue, size_t length) {
  ChunkRing *ring = ahead->ring;
  size_t planned = atomic_load(&ring->planned), chunks = (length - ring->end) / ring->chunk_states;
  if (planned == ring->served && chunks < 2 * ring->chunks_a_thread) return;
  if (!ring->jobs) ask_for_threads(ahead);
  if (ring->jobs == 1) return;
  for (; chunks && planned + 1 - ring->served < ring->slot_count; chunks--) {
    RingSlot *slot = &ring->slots[planned % ring->slot_count];
    plan_chunk(ahead, &slot->chunk, queue, length);
    atomic_store_explicit(&slot->is_filled, false, memory_order_relaxed);
    atomic_store(&ring->planned, ++planned);
  }
  start_workers(ring, ahead->table);
}

/* Later chunks are cut to the size that would have suited this one. */
static void learn_from(ChunkRing *ring, const Chunk *chunk) {
  const ExpansionBatch *batch = &chunk->batch;
  const BatchEntry *end = &batch->entries[chunk->count];
  size_t used = end->first_part > end->first_outcome ? end->first_part : end->first_outcome;
  size_t suited =
      batch->fitted < chunk->count ? batch->fitted / 2 : chunk->count * batch->room / 2 / (used + 1);
  ring->chunk_states = size_min(suited ? suited : 1, ring->most_states);
  if (!suited) ring->retry_at = chunk->first + STATES_BEFORE_RETRYING;
}

static void prefetch_misses(const StateTable *table, const Chunk *chunk) {
  const Word *successors = chunk->batch.successors;
  if (table_shape(table) == chunk->table_shape)
    table_prefetch_misses(table, successors, chunk->misses, chunk->miss_count);
  else
    for (size_t i = 0; i < chunk->miss_count; i++)
      table_prefetch(table, successors + chunk->misses[i].index * table->words);
}

/* NULL if no slot has the state. While another thread fills the chunk, this one fills later ones. */
static const Chunk *find_chunk(ChunkRing *ring, const StateTable *table, size_t index) {
  while (ring->served != atomic_load(&ring->planned)) {
    RingSlot *slot = &ring->slots[ring->served++ % ring->slot_count];
    while (!atomic_load(&slot->is_filled))
      if (!fill_next_slot(ring, table)) stop_workers(&ring->readers);
    if (index < slot->chunk.first + slot->chunk.count) return &slot->chunk;
  }
  return NULL;
}

static ChunkRing *ring_new(const Space *space, bool eager) {
  ChunkRing *ring = memory_zeroed(1, sizeof *ring);
  ring->readers = (TableReaders){stop_workers, share_work};
  ring->pure = space->pure;
  ring->most_states = size_min(most_states_for(space), eager ? 2 : SIZE_MAX);
  ring->chunks_a_thread = eager ? 1 : CHUNKS_A_THREAD;
  ring->chunk_states = size_min(FIRST_CHUNK_STATES, ring->most_states);
  return ring;
}

bool lookahead_advance(QueueLookahead *ahead, const Word *queue, size_t length, size_t index) {
  const Space *space = ahead->context->space;
  if (!most_states_for(space)) return false;
  if (!ahead->ring) ahead->ring = ring_new(space, ahead->context->budget->eager);
  ChunkRing *ring = ahead->ring;
  const Chunk *chunk = find_chunk(ring, ahead->table, index);
  if (chunk) {
    if (ahead->table) prefetch_misses(ahead->table, chunk);
  } else if (index < ring->retry_at) {
    return false;
  } else {
    ring->end = index;
    plan_chunk(ahead, &ring->single, queue, length);
    fill_chunk(&ring->single, space->pure, ahead->table);
    chunk = &ring->single;
  }
  ahead->chunk = *chunk;
  ahead->miss = chunk->misses;
  learn_from(ring, chunk);
  if (index >= ring->retry_at) plan_ahead(ahead, queue, length);
  return true;
}

void lookahead_rewind(QueueLookahead *ahead) {
  ChunkRing *ring = ahead->ring;
  if (!ring) return;
  stop_workers(&ring->readers);
  ring->served = atomic_load(&ring->planned);
  atomic_store(&ring->taken, ring->served);
  ring->retry_at = ahead->chunk.count = 0;
}

void lookahead_free(QueueLookahead *ahead) {
  ChunkRing *ring = ahead->ring;
  lookahead_rewind(ahead);
  if (ring) {
    if (ahead->table && ahead->table->readers == &ring->readers) ahead->table->readers = NULL;
    for (size_t i = 0; i < ring->slot_count; i++) chunk_free(&ring->slots[i].chunk);
    chunk_free(&ring->single);
  }
  free(ring);
  expansion_free(&ahead->own);
  *ahead = lookahead_start(ahead->context, ahead->table);
}
