/* A symmetry need only keep values, so the states of one class may have different numbers of plans. The
   classes therefore serve only to tell which real positions lie on optimal plans, and the ways to those are
   counted. There are three passes: forwards over all classes up to the nearest ending, backwards over the
   moves between them, and forwards over the real positions of the classes that are left. */
#include "runtime/solve/graph/lookahead.h"
#include "runtime/solve/paths/ways.h"
#include "runtime/solve/total.h"

/* Numbered breadth first, so each layer is a range of ids. */
typedef struct ClassLayers {
  SolveContext *context;
  StateTable table;
  ARRAY(size_t) ends;
  ARRAY(StateId) moves; /* for each class before the last layer: STATE_NONE, and its successors in the next */
  ARRAY(StateId) endings; /* the terminal classes of the last layer */
  uint64_t *optimal;      /* a bit for each class that lies on an optimal plan */
} ClassLayers;

static inline bool is_optimal(const ClassLayers *classes, StateId id) {
  return classes->optimal[id / 64] >> id % 64 & 1;
}

/* ---- The classes ---- */

static inline void add_moves(ClassLayers *classes, QueueLookahead *ahead, const Expansion *expansion,
                             size_t layer_end) {
  size_t count = classes->moves.count;
  ARRAY_RESERVE(&classes->moves, count + 1 + expansion->move_count);
  StateId *moves = classes->moves.items;
  moves[count++] = STATE_NONE;
  for (size_t move = 0; move < expansion->move_count; move++) {
    bool is_new;
    moves[count] = lookahead_add(ahead, expansion, move, &is_new);
    count += moves[count] >= layer_end;
  }
  classes->moves.count = count;
}

static bool explore_layer(ClassLayers *classes, QueueLookahead *ahead, size_t first, size_t end) {
  const StateTable *table = &classes->table;
  size_t earlier_moves = classes->moves.count;
  for (size_t id = first; id < end; id++) {
    const Expansion *expansion = lookahead_expand(ahead, table->keys.items, table->count, id);
    if (!expansion) return false;
    if (expansion->terminal) ARRAY_PUSH(&classes->endings, (StateId)id);
    if (!classes->endings.count) add_moves(classes, ahead, expansion, end);
  }
  if (classes->endings.count) classes->moves.count = earlier_moves;
  return true;
}

static bool explore_classes(ClassLayers *classes, const Word *start) {
  SolveContext *context = classes->context;
  StateTable *table = &classes->table;
  Word reduced[table->words];
  words_copy(reduced, start, table->words);
  if (!context->space->reduce(context->space->context, reduced))
    return solve_fail(context, FAILURE_MODEL, start);
  bool ok = true, is_new;
  table_add(table, reduced, &is_new);
  QueueLookahead ahead = lookahead_start(context, table);
  for (size_t first = 0; ok && first < table->count && !classes->endings.count;
       first = ARRAY_LAST(&classes->ends)) {
    number_replace(&context->lower, number_of_small((int64_t)classes->ends.count));
    context->states = table->count; /* for the summary, should an allocation end the run */
    ARRAY_PUSH(&classes->ends, table->count);
    ok = explore_layer(classes, &ahead, first, table->count);
  }
  context->states = table->count;
  lookahead_free(&ahead);
  return ok;
}

static bool mark_optimal(ClassLayers *classes) {
  enum { MOVES_AT_A_TIME = 1 << 12 };
  uint64_t *optimal = classes->optimal = memory_table(classes->table.count / 64 + 1, sizeof *optimal);
  ARRAY_EACH (id, &classes->endings) optimal[*id / 64] |= (uint64_t)1 << *id % 64;
  size_t layers = classes->ends.count, id = layers > 1 ? classes->ends.items[layers - 2] : 0;
  const StateId *moves = classes->moves.items;
  uint64_t leads_on = 0;
  for (size_t at = classes->moves.count; at--;) {
    if (at % MOVES_AT_A_TIME == 0 && !solve_spend(classes->context, MOVES_AT_A_TIME)) return false;
    if (moves[at] != STATE_NONE) {
      leads_on |= is_optimal(classes, moves[at]);
    } else {
      id--;
      optimal[id / 64] |= leads_on << id % 64;
      leads_on = 0;
    }
  }
  ARRAY_FREE(&classes->moves);
  return true;
}

/* ---- The real positions ---- */

/* Those that optimal plans reach in some number of steps. */
typedef struct RealLayer {
  StateTable table;
  Totals ways;
} RealLayer;

typedef struct RealCounter {
  ClassLayers *classes;
  const Space *plain;
  QueueLookahead ahead;
  Expansion unreduced;
  RealLayer layer, next;
  /* Optimal moves wait here, so that the reads of the table overlap. */
  StateList arrivals;
  ARRAY(StateId) sources;
} RealCounter;

static void real_layer_free(RealLayer *layer) {
  table_free(&layer->table);
  totals_free(&layer->ways);
}

static void pass_ways_on(RealCounter *counter) {
  RealLayer *next = &counter->next;
  for (size_t i = 0; i < counter->sources.count; i++) {
    bool is_new;
    Number ways = counter->layer.ways.items[counter->sources.items[i]];
    StateId id = table_add(&next->table, counter->arrivals.items + i * next->table.words, &is_new);
    if (is_new)
      ARRAY_PUSH(&next->ways, number_retain(ways));
    else
      number_replace(&next->ways.items[id], number_add(next->ways.items[id], ways));
  }
  counter->sources.count = counter->arrivals.count = 0;
}

/* Those of the latest expansion, before `symmetry`. NULL on failure. */
static const Word *real_successors(RealCounter *counter, const Word *state) {
  const QueueLookahead *ahead = &counter->ahead;
  const Space *plain = counter->plain;
  if (ahead->ids)
    return ahead->chunk.batch.unreduced + (size_t)(ahead->ids - ahead->chunk.ids) * plain->words;
  expansion_clear(&counter->unreduced);
  if (plain->expand(plain->context, state, &counter->unreduced)) return counter->unreduced.successors.items;
  solve_fail(ahead->context, FAILURE_MODEL, state);
  return NULL;
}

/* A class of an earlier layer is too far from an ending. The first passes have not valued one of a later
   layer, or one that they never met; and a position with no optimal move belies the symmetry. */
static bool follow_moves(RealCounter *counter, const Expansion *expansion, size_t source, size_t steps) {
  enum { ARRIVALS_AT_A_TIME = 64 };
  const ClassLayers *classes = counter->classes;
  const size_t words = classes->table.words, first = classes->ends.items[steps],
               end = classes->ends.items[steps + 1], waiting = counter->sources.count;
  const StateId *ids = counter->ahead.ids;
  const Word *real = real_successors(counter, table_key(&counter->layer.table, (StateId)source));
  for (size_t move = 0; real && move < expansion->move_count; move++) {
    StateId id = ids && ids[move] != STATE_NONE
                     ? ids[move]
                     : table_find(&classes->table, expansion_successor(expansion, words, move));
    if (id >= end) return false;
    if (id < first || !is_optimal(classes, id)) continue;
    table_prefetch(&counter->next.table, real + move * words);
    state_list_add(&counter->arrivals, real + move * words, words);
    ARRAY_PUSH(&counter->sources, (StateId)source);
  }
  if (counter->sources.count == waiting) return false;
  if (counter->sources.count >= ARRIVALS_AT_A_TIME) pass_ways_on(counter);
  return true;
}

static bool count_layer(RealCounter *counter, size_t steps, Number *count) {
  const RealLayer *layer = &counter->layer;
  const bool is_last = steps + 1 == counter->classes->ends.count;
  lookahead_rewind(&counter->ahead);
  for (size_t i = 0; i < layer->table.count; i++) {
    const Expansion *expansion =
        lookahead_expand(&counter->ahead, layer->table.keys.items, layer->table.count, i);
    if (!expansion || expansion->terminal != is_last) return false;
    if (is_last)
      number_replace(count, number_add(*count, layer->ways.items[i]));
    else if (!follow_moves(counter, expansion, i, steps))
      return false;
  }
  pass_ways_on(counter);
  return true;
}

static bool count_real_plans(ClassLayers *classes, const Space *plain, const Word *start, Number *count) {
  RealCounter counter = {.classes = classes,
                         .plain = plain,
                         .ahead = lookahead_start(classes->context, &classes->table),
                         .layer.table = table_of_words(plain->words, 0)};
  counter.ahead.wants_unreduced = true;
  bool ok = true, is_new;
  table_add(&counter.layer.table, start, &is_new);
  ARRAY_PUSH(&counter.layer.ways, NUMBER_ONE);
  for (size_t steps = 0; ok && steps < classes->ends.count; steps++) {
    counter.next = (RealLayer){.table = table_of_words(plain->words, 0)};
    ok = count_layer(&counter, steps, count);
    real_layer_free(&counter.layer);
    counter.layer = counter.next;
  }
  lookahead_free(&counter.ahead);
  real_layer_free(&counter.layer);
  expansion_free(&counter.unreduced);
  ARRAY_FREE(&counter.arrivals);
  ARRAY_FREE(&counter.sources);
  return ok;
}

bool ways_count_under_symmetry(SolveContext *context, const Space *plain, const Word *start, Number *count) {
  ClassLayers classes = {.context = context, .table = table_new(context->space)};
  *count = NUMBER_ZERO;
  context->method = METHOD_BREADTH_FIRST;
  bool ok =
      explore_classes(&classes, start) &&
      (!classes.endings.count || (mark_optimal(&classes) && count_real_plans(&classes, plain, start, count)));
  table_free(&classes.table);
  ARRAY_FREE(&classes.ends);
  ARRAY_FREE(&classes.moves);
  ARRAY_FREE(&classes.endings);
  free(classes.optimal);
  return ok;
}
