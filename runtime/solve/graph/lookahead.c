#include "runtime/solve/graph/lookahead.h"

enum {
  CHUNK_WORDS = 4096, /* of successors: a chunk stays in the processor's cache */
  FIRST_CHUNK_STATES = 16,
  MOST_CHUNK_STATES = 1024,
  /* A thread is started for no less work than this, which is a hundred times what starting it costs. */
  CHUNKS_A_THREAD = 8,
  MOST_CHUNKS_A_THREAD = 16, /* more would leave the cache before they are used */
  MOST_CHUNKS = 96,
  MOST_THREADS = 8, /* more would only wait for the solver's own share of the work */
  /* Nothing looks at the clock during a round, so it holds no more of the budget's work than this. */
  MOST_ROUND_WORK = 1 << 21,
  STATES_BEFORE_RETRYING = 1024,
  /* The rounds take some megabytes. Under a tight limit they might be what reaches it. */
  SPARE_BYTES_FOR_THREADS = 1 << 28,
};

typedef struct Team {
  void *threads[MOST_THREADS];
  size_t count;
} Team;

/* Chunks that any thread may take and fill. It is all that the other threads see. */
typedef struct ChunkRound {
  const PureSpace *pure;
  StateTable table; /* a copy, as the owner's counts change */
  Chunk chunks[MOST_CHUNKS];
  size_t count;
  atomic_size_t taken;
  Team team;
} ChunkRound;

typedef struct ChunkRounds {
  TableReaders readers;
  const OrmscThreads *host;
  size_t jobs; /* 0 until the queue has been long enough to ask */
  ChunkRound both[2], *current, *next;
  size_t served;       /* chunks of the current round */
  size_t end;          /* the index after the last state that is in a round */
  size_t chunk_states; /* as many as should fill half a chunk */
  size_t most_states, chunks_a_thread;
  size_t retry_at; /* the index from which chunks are tried again, after a state did not fit in one */
} ChunkRounds;

static size_t least(size_t a, size_t b) {
  return a < b ? a : b;
}

/* ---- Threads ---- */

/* If the host has no more threads, the caller does their share. */
static void team_start(Team *team, const OrmscThreads *host, size_t count, void (*work)(void *),
                       void *argument) {
  while (team->count < count && (team->threads[team->count] = host->start(work, argument))) team->count++;
}

static void team_join(Team *team, const OrmscThreads *host) {
  while (team->count) host->join(team->threads[--team->count]);
}

static void fill_chunks(void *argument) {
  ChunkRound *round = argument;
  for (size_t i; (i = atomic_fetch_add(&round->taken, 1)) < round->count;) {
    Chunk *chunk = &round->chunks[i];
    round->pure->expand(round->pure, chunk->states, chunk->count, &chunk->batch);
    if (!round->table.words) continue;
    chunk->miss_count =
        table_find_many(&round->table, chunk->batch.successors, chunk->batch.entries[chunk->count].first_part,
                        chunk->ids, chunk->misses);
    chunk->misses[chunk->miss_count].index = UINT32_MAX;
    chunk->table_shape = table_shape(&round->table);
  }
}

static void finish_next_round(TableReaders *readers) {
  ChunkRounds *rounds = (ChunkRounds *)readers;
  if (rounds->next->count) fill_chunks(rounds->next);
  team_join(&rounds->next->team, rounds->host);
}

static void share_work(TableReaders *readers, void (*work)(void *), void *argument) {
  const ChunkRounds *rounds = (ChunkRounds *)readers;
  Team team = {0};
  team_start(&team, rounds->host, rounds->jobs - 1, work, argument);
  work(argument);
  team_join(&team, rounds->host);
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

static bool has_threads(QueueLookahead *ahead) {
  ChunkRounds *rounds = ahead->rounds;
  if (!rounds->jobs && (rounds->jobs = count_jobs(ahead)) > 1) {
    rounds->host = &ahead->context->budget->host->threads;
    if (ahead->table) ahead->table->readers = &rounds->readers;
  }
  return rounds->jobs > 1;
}

/* ---- Chunks ---- */

static size_t room_for(const Space *space) {
  enum { LEAST_ROOM = 256 };
  return space->words < CHUNK_WORDS / LEAST_ROOM ? CHUNK_WORDS / space->words : LEAST_ROOM;
}

static size_t most_states_for(const Space *space) {
  size_t by_work = MOST_ROUND_WORK / MOST_CHUNKS / (space->pure->work_each + 1);
  return least(least(MOST_CHUNK_STATES, room_for(space) / 2), by_work);
}

static Chunk chunk_new(const Space *space, bool wants_unreduced) {
  size_t room = room_for(space), states = least(MOST_CHUNK_STATES, room / 2);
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
static void plan_round(QueueLookahead *ahead, ChunkRound *round, const Word *queue, size_t length,
                       size_t chunks) {
  const Space *space = ahead->context->space;
  ChunkRounds *rounds = ahead->rounds;
  round->pure = space->pure;
  if (ahead->table) round->table = *ahead->table;
  round->count = chunks;
  atomic_store_explicit(&round->taken, 0, memory_order_relaxed);
  for (Chunk *chunk = round->chunks; chunk < round->chunks + chunks; chunk++) {
    if (!chunk->states) *chunk = chunk_new(space, ahead->wants_unreduced);
    chunk->first = rounds->end;
    chunk->count = least(rounds->chunk_states, length - chunk->first);
    memcpy(chunk->states, queue + chunk->first * space->words, chunk->count * space->words * sizeof(Word));
    rounds->end += chunk->count;
  }
}

/* It takes at most half of the waiting states, so that another round can start while this one is used. */
static void start_next_round(QueueLookahead *ahead, const Word *queue, size_t length, size_t index) {
  ChunkRounds *rounds = ahead->rounds;
  size_t chunks =
      least(least(length - rounds->end, (length - index) / 2) / rounds->chunk_states, MOST_CHUNKS);
  if (chunks < rounds->chunks_a_thread || !has_threads(ahead)) return;
  chunks = least(chunks, MOST_CHUNKS_A_THREAD * (rounds->jobs - 1));
  plan_round(ahead, rounds->next, queue, length, chunks);
  team_start(&rounds->next->team, rounds->host, least(rounds->jobs - 1, chunks / rounds->chunks_a_thread),
             fill_chunks, rounds->next);
}

/* Later chunks are cut to the size that would have suited this one. */
static void learn_from(ChunkRounds *rounds, const Chunk *chunk) {
  const ExpansionBatch *batch = &chunk->batch;
  const BatchEntry *end = &batch->entries[chunk->count];
  size_t used = end->first_part > end->first_outcome ? end->first_part : end->first_outcome;
  size_t suited =
      batch->fitted < chunk->count ? batch->fitted / 2 : chunk->count * batch->room / 2 / (used + 1);
  rounds->chunk_states = least(suited ? suited : 1, rounds->most_states);
  if (!suited) rounds->retry_at = chunk->first + STATES_BEFORE_RETRYING;
}

static void prefetch_misses(const StateTable *table, const Chunk *chunk) {
  const Word *successors = chunk->batch.successors;
  if (table_shape(table) == chunk->table_shape)
    table_prefetch_misses(table, successors, chunk->misses, chunk->miss_count);
  else
    for (size_t i = 0; i < chunk->miss_count; i++)
      table_prefetch(table, successors + chunk->misses[i].index * table->words);
}

/* NULL if no round has the state. */
static const Chunk *find_chunk(ChunkRounds *rounds, size_t index) {
  for (;;) {
    ChunkRound *current = rounds->current;
    while (rounds->served < current->count) {
      const Chunk *chunk = &current->chunks[rounds->served++];
      if (index < chunk->first + chunk->count) return chunk;
    }
    if (!rounds->next->count) return NULL;
    finish_next_round(&rounds->readers);
    rounds->current = rounds->next;
    rounds->next = current;
    rounds->served = current->count = 0;
  }
}

static ChunkRounds *rounds_new(const Space *space, bool eager) {
  ChunkRounds *rounds = memory_zeroed(1, sizeof *rounds);
  rounds->readers = (TableReaders){finish_next_round, share_work};
  rounds->current = &rounds->both[0];
  rounds->next = &rounds->both[1];
  rounds->most_states = least(most_states_for(space), eager ? 2 : SIZE_MAX);
  rounds->chunks_a_thread = eager ? 1 : CHUNKS_A_THREAD;
  rounds->chunk_states = least(FIRST_CHUNK_STATES, rounds->most_states);
  return rounds;
}

bool lookahead_advance(QueueLookahead *ahead, const Word *queue, size_t length, size_t index) {
  const Space *space = ahead->context->space;
  if (!most_states_for(space)) return false;
  if (!ahead->rounds) ahead->rounds = rounds_new(space, ahead->context->budget->eager);
  ChunkRounds *rounds = ahead->rounds;
  const Chunk *chunk = find_chunk(rounds, index);
  if (chunk) {
    if (ahead->table) prefetch_misses(ahead->table, chunk);
  } else if (index < rounds->retry_at) {
    return false;
  } else {
    rounds->end = index;
    plan_round(ahead, rounds->current, queue, length, rounds->served = 1);
    fill_chunks(rounds->current);
    chunk = rounds->current->chunks;
  }
  ahead->chunk = *chunk;
  ahead->miss = chunk->misses;
  learn_from(rounds, chunk);
  if (!rounds->next->count && index >= rounds->retry_at) start_next_round(ahead, queue, length, index);
  return true;
}

void lookahead_rewind(QueueLookahead *ahead) {
  ChunkRounds *rounds = ahead->rounds;
  if (!rounds) return;
  atomic_store(&rounds->next->taken, MOST_CHUNKS);
  team_join(&rounds->next->team, rounds->host);
  rounds->current->count = rounds->next->count = rounds->served = rounds->retry_at = 0;
  ahead->chunk.count = 0;
}

void lookahead_free(QueueLookahead *ahead) {
  ChunkRounds *rounds = ahead->rounds;
  lookahead_rewind(ahead);
  if (rounds && ahead->table && ahead->table->readers == &rounds->readers) ahead->table->readers = NULL;
  for (size_t i = 0; rounds && i < COUNT_OF(rounds->both); i++)
    for (size_t j = 0; j < MOST_CHUNKS && rounds->both[i].chunks[j].states; j++)
      chunk_free(&rounds->both[i].chunks[j]);
  free(rounds);
  expansion_free(&ahead->own);
  *ahead = lookahead_start(ahead->context, ahead->table);
}
