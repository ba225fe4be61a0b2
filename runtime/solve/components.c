#include "runtime/solve/components.h"

#include <string.h>

#include "support/array.h"

#define UNPLACED UINT32_MAX

typedef struct Visit {
  uint32_t node;
  uint32_t lowest; /* the lowest place on the waiting stack that it is known to reach */
  size_t edge;
} Visit;

typedef struct Tarjan {
  const Digraph *graph;
  Components *components;
  uint32_t *place; /* on the waiting stack, from 1; 0 before the visit */
  ARRAY(uint32_t) waiting;
  ARRAY(Visit) path;
} Tarjan;

static void enter(Tarjan *tarjan, uint32_t node) {
  ARRAY_PUSH(&tarjan->waiting, node);
  tarjan->place[node] = (uint32_t)tarjan->waiting.count;
  ARRAY_PUSH(&tarjan->path, {node, tarjan->place[node], tarjan->graph->first[node]});
}

static void close_component(Tarjan *tarjan, uint32_t root) {
  Components *components = tarjan->components;
  uint32_t end = components->first[components->count];
  while (tarjan->waiting.count >= tarjan->place[root]) {
    uint32_t node = ARRAY_POP(&tarjan->waiting);
    components->of[node] = (uint32_t)components->count;
    components->members[end++] = node;
  }
  components->first[++components->count] = end;
}

static void advance(Tarjan *tarjan) {
  Visit *visit = &ARRAY_LAST(&tarjan->path);
  if (visit->edge < tarjan->graph->first[visit->node + 1]) {
    uint32_t target = tarjan->graph->targets[visit->edge++], place = tarjan->place[target];
    if (!place)
      enter(tarjan, target);
    else if (tarjan->components->of[target] == UNPLACED && place < visit->lowest)
      visit->lowest = place;
    return;
  }
  tarjan->path.count--;
  if (visit->lowest == tarjan->place[visit->node])
    close_component(tarjan, visit->node);
  else if (visit->lowest < visit[-1].lowest)
    visit[-1].lowest = visit->lowest;
}

bool components_find(const Digraph *graph, Budget *budget, Components *components) {
  *components = (Components){.of = memory_new(graph->count, sizeof(uint32_t)),
                             .members = memory_new(graph->count, sizeof(uint32_t)),
                             .first = memory_zeroed(graph->count + 1, sizeof(uint32_t))};
  memset(components->of, 0xFF, graph->count * sizeof(uint32_t));
  Tarjan tarjan = {graph, components, .place = memory_zeroed(graph->count, sizeof(uint32_t))};
  bool going = true;
  for (uint32_t node = 0; going && node < graph->count; node++) {
    if (!tarjan.place[node]) enter(&tarjan, node);
    while (tarjan.path.count && (going = budget_spend(budget, 1))) advance(&tarjan);
  }
  free(tarjan.place);
  ARRAY_FREE(&tarjan.waiting);
  ARRAY_FREE(&tarjan.path);
  return going;
}

void components_free(Components *components) {
  free(components->of);
  free(components->members);
  free(components->first);
  *components = (Components){0};
}

bool components_is_cyclic(const Components *components, const Digraph *graph, size_t component) {
  if (components->first[component + 1] - components->first[component] > 1) return true;
  uint32_t node = components->members[components->first[component]];
  for (size_t edge = graph->first[node]; edge < graph->first[node + 1]; edge++)
    if (graph->targets[edge] == node) return true;
  return false;
}
