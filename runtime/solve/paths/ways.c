#include "runtime/solve/paths/ways.h"

#include "runtime/solve/graph/lookahead.h"
#include "runtime/solve/total.h"

typedef struct WayCounter {
  StateTable table;
  QueueLookahead ahead;
  size_t first;       /* the id of the layer's first state */
  Totals layer, next; /* the ways to each state of the layer, and so far to each of the next */
} WayCounter;

static inline void pass_on(WayCounter *counter, const Expansion *expansion, Number ways) {
  const size_t first_of_next = counter->first + counter->layer.count;
  for (size_t move = 0; move < expansion->move_count; move++) {
    bool is_new;
    StateId id = lookahead_add(&counter->ahead, expansion, move, &is_new);
    if (is_new) {
      ARRAY_PUSH(&counter->next, number_retain(ways));
    } else if (id >= first_of_next) {
      Number *sum = &counter->next.items[id - first_of_next];
      number_replace(sum, number_add(*sum, ways));
    }
  }
}

/* Starts reading the sums that the chunk's states will add to. */
static void prefetch_sums(const WayCounter *counter, const Chunk *chunk) {
  const size_t first_of_next = counter->first + counter->layer.count, count = counter->next.count;
  for (size_t i = 0; count && i < chunk->batch.entries[chunk->count].first_part; i++) {
    size_t at = chunk->ids[i] - first_of_next;
    __builtin_prefetch(&counter->next.items[at < count ? at : 0]);
  }
}

/* Adds the ways to the layer's terminal states to `count`. With one of those, no later layer matters. */
static bool count_layer(WayCounter *counter, Number *count) {
  const StateTable *table = &counter->table;
  for (size_t i = 0; i < counter->layer.count; i++) {
    const Expansion *expansion =
        lookahead_expand(&counter->ahead, table->keys.items, table->count, counter->first + i);
    if (!expansion) return false;
    const Chunk *chunk = &counter->ahead.chunk;
    if (counter->ahead.ids && chunk->first == counter->first + i) prefetch_sums(counter, chunk);
    if (expansion->terminal)
      number_replace(count, number_add(*count, counter->layer.items[i]));
    else if (!number_sign(*count))
      pass_on(counter, expansion, counter->layer.items[i]);
  }
  return true;
}

static bool count_layers(SolveContext *context, const Word *start, Number *count) {
  WayCounter counter = {.table = table_new(context->space)};
  counter.ahead = lookahead_start(context, &counter.table);
  bool ok = true, is_new;
  table_add(&counter.table, start, &is_new);
  ARRAY_PUSH(&counter.layer, NUMBER_ONE);
  *count = NUMBER_ZERO;
  context->method = METHOD_BREADTH_FIRST;
  for (int64_t steps = 0; ok && counter.layer.count && !number_sign(*count); steps++) {
    number_replace(&context->lower, number_of_small(steps));
    context->states = counter.table.count; /* for the summary, should an allocation end the run */
    ok = count_layer(&counter, count);
    ARRAY_EACH (ways, &counter.layer) number_release(*ways);
    counter.first += counter.layer.count;
    Totals done = counter.layer;
    counter.layer = counter.next;
    counter.next = done;
    counter.next.count = 0;
  }
  context->states = counter.table.count;
  lookahead_free(&counter.ahead);
  table_free(&counter.table);
  totals_free(&counter.layer);
  totals_free(&counter.next);
  return ok;
}

bool ways_count(SolveContext *context, const Space *plain, const Word *start, Number *count) {
  if (context->space->reduce ? ways_count_under_symmetry(context, plain, start, count)
                             : count_layers(context, start, count))
    return true;
  number_replace(count, NUMBER_NONE);
  if (context->failure == FAILURE_BUDGET || context->budget->overrun)
    return solve_fail(context, FAILURE_BUDGET, NULL);
  solve_forget_error(context);
  return true;
}
