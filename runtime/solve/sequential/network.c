#include "runtime/solve/sequential/network.h"

enum { ARCS_PER_STATE = 8 };

Network network_new(const Search *search) {
  Network network = {.table = table_new(search->solver->space)};
  bool is_new;
  table_add(&network.table, search->start, &is_new);
  return network;
}

void network_free(Network *network) {
  ARRAY_EACH (arc, &network->arcs) number_release(arc->total);
  ARRAY_FREE(&network->arcs);
  ARRAY_FREE(&network->arc_ends);
  ARRAY_FREE(&network->parts);
  totals_free(&network->endings);
  table_free(&network->table);
}

static void add_arcs(Network *network, const Space *space, StateId from, const Expansion *expansion) {
  for (uint32_t move = 0; move < expansion->move_count; move++) {
    Step step = step_at(space, expansion, move);
    Number total = step_total(&space->objective, step);
    if (number_is_none(total)) continue;
    ARRAY_PUSH(&network->arcs, {total, from, move, network->parts.count});
    bool is_new;
    for (size_t i = 0; i < step.part_count; i++)
      ARRAY_PUSH(&network->parts, table_add(&network->table, step.parts + i * space->words, &is_new));
  }
}

static bool explore_state(Network *network, Search *search, bool use_bound, Expansion *expansion,
                          Number *ending) {
  const Solver *solver = search->solver;
  StateId id = (StateId)network->endings.count;
  const Word *state = table_state(&network->table, id);
  Cell cell = known_find(&solver->known, state);
  if (cell_has_value(cell)) {
    *ending = number_retain(known_value(&solver->known, cell));
    return true;
  }
  Number estimate;
  if (!search_estimate(search, state, use_bound, &estimate)) return false;
  if (number_is_none(estimate)) return true;
  number_release(estimate);
  if (!inquiry_expand(search->inquiry, state, expansion)) return false;
  *ending = number_retain(total_of_ending(&solver->space->objective, expansion));
  add_arcs(network, solver->space, id, expansion);
  return true;
}

bool network_explore(Network *network, Search *search, uint64_t most_states, bool use_bound) {
  Expansion expansion = {0};
  bool ok = true;
  while (ok && network->endings.count < network->table.count && network->endings.count < most_states &&
         network->arcs.count / ARCS_PER_STATE < most_states) {
    Number ending = NUMBER_NONE;
    ok = explore_state(network, search, use_bound, &expansion, &ending);
    ARRAY_PUSH(&network->endings, ending);
    ARRAY_PUSH(&network->arc_ends, network->arcs.count);
  }
  search->effort.states = network->table.count;
  expansion_free(&expansion);
  return ok;
}

typedef struct Cursor {
  size_t state, next;
} Cursor;

static size_t first_successor(const Network *network, size_t state) {
  return network_first_part(network, network_first_arc(network, state));
}

StateId *network_order(const Network *network) {
  size_t count = network->table.count, listed = 0;
  StateId *order = memory_new(count, sizeof *order);
  bool *seen = memory_zeroed(count, sizeof *seen);
  ARRAY(Cursor) stack = {0};
  seen[0] = true;
  ARRAY_PUSH(&stack, {0, 0});
  while (stack.count) {
    if (ARRAY_LAST(&stack).next == first_successor(network, ARRAY_LAST(&stack).state + 1)) {
      order[listed++] = (StateId)ARRAY_POP(&stack).state;
      continue;
    }
    StateId next = network->parts.items[ARRAY_LAST(&stack).next++];
    if (!seen[next]) ARRAY_PUSH(&stack, {next, first_successor(network, next)});
    seen[next] = true;
  }
  ARRAY_FREE(&stack);
  free(seen);
  return order;
}
