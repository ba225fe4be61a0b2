/* Finds the cycle to show when a total is unbounded. */
#include "runtime/solve/nature/methods.h"

/* The cheapest state of the last cyclic component that the stray state leads to. */
static uint32_t find_culprit(const LinearSystem *chain, const Components *components, uint32_t stray) {
  const Digraph *graph = &chain->pattern;
  uint32_t *before = digraph_parents(graph, stray), culprit = NO_NODE;
  for (size_t i = 0; i < graph->count; i++) {
    uint32_t state = components->members[i];
    if (culprit != NO_NODE && components->of[state] != components->of[culprit]) break;
    if (before[state] == NO_NODE || !components_is_cyclic(components, graph, components->of[state])) continue;
    if (culprit == NO_NODE || number_less(chain->constants.items[state], chain->constants.items[culprit]))
      culprit = state;
  }
  free(before);
  INVARIANT(culprit != NO_NODE);
  return culprit;
}

bool cycle_fail(Process *process, TroubleKind kind, uint32_t stray) {
  LinearSystem chain = process_chain(process);
  Components components = components_find(&chain.pattern);
  uint32_t culprit = find_culprit(&chain, &components, stray);
  process->cycle = digraph_path(&chain.pattern, culprit, culprit);
  components_free(&components);
  linear_free(&chain);
  return process_fail(process, kind, process->choices[culprit]);
}
