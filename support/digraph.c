#include "support/digraph.h"

#include <string.h>

#include "support/invariant.h"

void digraph_free(Digraph *graph) {
  ARRAY_FREE(&graph->first);
  ARRAY_FREE(&graph->targets);
  graph->count = 0;
}

/* A counting sort of the edges by their targets. */
Digraph digraph_reverse(const Digraph *graph, size_t target_count) {
  size_t edges = graph->targets.count, *first = memory_zeroed(target_count + 1, sizeof *first);
  uint32_t *sources = memory_new(edges, sizeof *sources);
  for (size_t edge = 0; edge < edges; edge++) first[graph->targets.items[edge]]++;
  for (size_t target = 0; target < target_count; target++) first[target + 1] += first[target];
  for (size_t node = graph->count; node--;)
    EACH_EDGE (edge, graph, node) sources[--first[graph->targets.items[edge]]] = (uint32_t)node;
  return (Digraph){target_count, {first, target_count + 1, target_count + 1}, {sources, edges, edges}};
}

/* ---- Breadth-first search ---- */

static uint32_t *no_nodes(size_t count) {
  return memset(memory_new(count, sizeof(uint32_t)), 0xFF, count * sizeof(uint32_t));
}

uint32_t *digraph_parents(const Digraph *graph, uint32_t from) {
  uint32_t *parents = no_nodes(graph->count);
  Indices queue = {0};
  ARRAY_PUSH(&queue, from);
  for (size_t next = 0; next < queue.count; next++)
    EACH_EDGE (edge, graph, queue.items[next]) {
      uint32_t target = graph->targets.items[edge];
      if (parents[target] != NO_NODE) continue;
      parents[target] = queue.items[next];
      ARRAY_PUSH(&queue, target);
    }
  ARRAY_FREE(&queue);
  return parents;
}

Indices digraph_path(const Digraph *graph, uint32_t from, uint32_t to) {
  uint32_t *parents = digraph_parents(graph, from);
  INVARIANT(parents[to] != NO_NODE);
  size_t length = 2;
  for (uint32_t node = parents[to]; node != from; node = parents[node]) length++;
  Indices path = {memory_new(length, sizeof(uint32_t)), length, length};
  for (uint32_t node = to; length--; node = parents[node]) path.items[length] = node;
  free(parents);
  return path;
}

/* ---- Tarjan's algorithm, on an explicit stack ---- */

typedef struct TarjanVisit {
  uint32_t node;
  uint32_t lowest; /* the lowest place on the waiting stack that it is known to reach */
  size_t edge;
} TarjanVisit;

typedef struct Tarjan {
  const Digraph *graph;
  Components *components;
  uint32_t *place; /* on the waiting stack, from 1; 0 before the visit */
  Indices waiting; /* the visited nodes whose component is not yet complete */
  ARRAY(TarjanVisit) path;
  size_t left; /* how many nodes the search has left */
} Tarjan;

static void enter(Tarjan *tarjan, uint32_t node) {
  ARRAY_PUSH(&tarjan->waiting, node);
  tarjan->place[node] = (uint32_t)tarjan->waiting.count;
  ARRAY_PUSH(&tarjan->path, {node, tarjan->place[node], tarjan->graph->first.items[node]});
}

static void close_component(Tarjan *tarjan, uint32_t root) {
  Components *components = tarjan->components;
  uint32_t end = components->first[components->count];
  while (tarjan->waiting.count >= tarjan->place[root]) {
    uint32_t node = ARRAY_POP(&tarjan->waiting);
    components->of[node] = (uint32_t)components->count;
    components->place[node] = end - components->first[components->count];
    components->members[end++] = node;
  }
  components->first[++components->count] = end;
}

static void advance(Tarjan *tarjan) {
  TarjanVisit *visit = &ARRAY_LAST(&tarjan->path);
  if (visit->edge < tarjan->graph->first.items[visit->node + 1]) {
    uint32_t target = tarjan->graph->targets.items[visit->edge++];
    if (target >= tarjan->graph->count) return;
    uint32_t place = tarjan->place[target];
    if (!place)
      enter(tarjan, target);
    else if (tarjan->components->of[target] == NO_NODE && place < visit->lowest)
      visit->lowest = place;
    return;
  }
  tarjan->path.count--;
  tarjan->components->postorder[tarjan->left++] = visit->node;
  if (visit->lowest == tarjan->place[visit->node])
    close_component(tarjan, visit->node);
  else if (visit->lowest < visit[-1].lowest)
    visit[-1].lowest = visit->lowest;
}

Components components_find(const Digraph *graph) {
  Components components = {.of = no_nodes(graph->count),
                           .place = memory_new(graph->count, sizeof(uint32_t)),
                           .members = memory_new(graph->count, sizeof(uint32_t)),
                           .first = memory_zeroed(graph->count + 1, sizeof(uint32_t)),
                           .postorder = memory_new(graph->count, sizeof(uint32_t))};
  Tarjan tarjan = {graph, &components, .place = memory_zeroed(graph->count, sizeof(uint32_t))};
  for (uint32_t node = 0; node < graph->count; node++) {
    if (!tarjan.place[node]) enter(&tarjan, node);
    while (tarjan.path.count) advance(&tarjan);
  }
  free(tarjan.place);
  ARRAY_FREE(&tarjan.waiting);
  ARRAY_FREE(&tarjan.path);
  return components;
}

void components_free(Components *components) {
  free(components->of);
  free(components->place);
  free(components->members);
  free(components->first);
  free(components->postorder);
  *components = (Components){0};
}

bool components_is_cyclic(const Components *components, const Digraph *graph, size_t component) {
  if (components->first[component + 1] - components->first[component] > 1) return true;
  uint32_t node = components->members[components->first[component]];
  EACH_EDGE (edge, graph, node)
    if (graph->targets.items[edge] == node) return true;
  return false;
}
