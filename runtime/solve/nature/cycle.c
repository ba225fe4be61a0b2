/* Finds the cycle to show when a total is unbounded. */
#include "runtime/solve/nature/methods.h"

#define UNREACHED UINT32_MAX

/* Breadth first from the successors of `from`. Gives each state reached its predecessor, and the caller
   frees. */
static uint32_t *predecessors_from(const Digraph *graph, uint32_t from) {
  uint32_t *before = memory_new(graph->count, sizeof *before);
  for (size_t state = 0; state < graph->count; state++) before[state] = UNREACHED;
  ARRAY(uint32_t) queue = {0};
  ARRAY_PUSH(&queue, from);
  for (size_t next = 0; next < queue.count; next++) {
    uint32_t state = queue.items[next];
    for (size_t edge = graph->first[state]; edge < graph->first[state + 1]; edge++) {
      if (before[graph->targets[edge]] != UNREACHED) continue;
      before[graph->targets[edge]] = state;
      ARRAY_PUSH(&queue, graph->targets[edge]);
    }
  }
  ARRAY_FREE(&queue);
  return before;
}

/* The cheapest state of the last cyclic component that the stray state leads to. */
static uint32_t find_culprit(const LinearSystem *chain, const Components *components, uint32_t stray) {
  Digraph graph = linear_graph(chain);
  uint32_t *before = predecessors_from(&graph, stray), culprit = UNREACHED;
  for (size_t i = 0; i < graph.count; i++) {
    uint32_t state = components->members[i];
    if (culprit != UNREACHED && components->of[state] != components->of[culprit]) break;
    if (before[state] == UNREACHED || !components_is_cyclic(components, &graph, components->of[state]))
      continue;
    if (culprit == UNREACHED || number_less(chain->constants.items[state], chain->constants.items[culprit]))
      culprit = state;
  }
  free(before);
  return culprit;
}

static void record_cycle(Process *process, const Digraph *graph, uint32_t culprit) {
  uint32_t *before = predecessors_from(graph, culprit);
  size_t length = 2;
  for (uint32_t state = before[culprit]; state != culprit; state = before[state]) length++;
  ARRAY_RESERVE(&process->cycle, length);
  process->cycle.count = length;
  for (uint32_t state = culprit; length--; state = before[state]) process->cycle.items[length] = state;
  free(before);
}

bool cycle_fail(Process *process, TroubleKind kind, uint32_t stray) {
  LinearSystem chain = process_chain(process);
  Digraph graph = linear_graph(&chain);
  Components components;
  if (components_find(&graph, process->budget, &components)) {
    uint32_t culprit = find_culprit(&chain, &components, stray);
    record_cycle(process, &graph, culprit);
    process_fail(process, kind, process->choices[culprit]);
  }
  components_free(&components);
  linear_free(&chain);
  return false;
}
