/* Divides the reachable states into the stages of a dynamic program, as a textbook would. */
#include "runtime/solve/graph/explorer.h"

/* Where play has ended, it does not matter after how many decisions. */
static bool number_by_depth(const Digraph *graph, const bool *has_moves, Stages *stages) {
  size_t *depth = stages->of;
  for (size_t id = 0; id < graph->count; id++)
    EACH_EDGE (edge, graph, id) {
      StateId target = graph->targets.items[edge];
      if (target && !depth[target]) depth[target] = depth[id] + 1;
      if (depth[target] != depth[id] + 1 && has_moves[target]) return false;
    }
  stages->count = 1;
  for (size_t id = 0; id < graph->count; id++)
    if (has_moves[id]) stages->count = depth[id] + 2;
  for (size_t id = 0; id < graph->count; id++) depth[id] = has_moves[id] ? stages->count - 1 - depth[id] : 0;
  return true;
}

static bool number_by_height(const Digraph *graph, const bool *has_moves, Stages *stages) {
  Components components = components_find(graph);
  bool acyclic = true;
  for (size_t component = 0; acyclic && component < components.count; component++) {
    acyclic = !components_is_cyclic(&components, graph, component);
    size_t id = components.members[components.first[component]], height = has_moves[id];
    EACH_EDGE (edge, graph, id) {
      size_t below = stages->of[graph->targets.items[edge]];
      if (below >= height) height = below + 1;
    }
    stages->of[id] = height;
  }
  stages->count = stages->of[0] + 1;
  components_free(&components);
  return acyclic;
}

static Stages number_stages(const Digraph *graph, const bool *has_moves) {
  Stages stages = {.of = memory_zeroed(graph->count, sizeof *stages.of)};
  if (number_by_depth(graph, has_moves, &stages)) return stages;
  stages.staging = BY_DECISIONS_LEFT;
  bool acyclic = number_by_height(graph, has_moves, &stages);
  if (acyclic && 2 * graph->count > 3 * stages.count) return stages;
  memset(stages.of, 0, graph->count * sizeof *stages.of);
  return (Stages){acyclic ? IN_ONE_TABLE : NO_STAGES, 1, stages.of};
}

bool stages_find(SolveContext *context, const Word *start, size_t most_states, Result *result) {
  StateTable table = table_new(context->space);
  StateGraph graph = {0};
  ARRAY(bool) has_moves = {0}; /* a move that ends play may have no edge */
  Explorer explorer = explorer_start(context, &table, start);
  explorer.most_states = most_states;
  explorer.graph = &graph;
  EXPLORE (&explorer) {
    if (!explorer_expand(&explorer)) break;
    explorer_follow_all(&explorer);
    ARRAY_PUSH(&has_moves, explorer.expansion.move_count > 0);
  }
  if (explorer_is_complete(&explorer)) result->stages = number_stages(&graph.edges, has_moves.items);
  if (context->failure == FAILURE_MODEL) solve_forget_error(context);
  result->too_many_states = table.count > most_states;
  result->states = table_take_keys(&table);
  ARRAY_FREE(&has_moves);
  explorer_free(&explorer);
  graph_free(&graph);
  table_free(&table);
  return !context->failure;
}
