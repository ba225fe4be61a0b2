#include "tests/helpers/graph_space.h"

static void add_move(const GraphSpace *graph, const GraphMove *move, Expansion *expansion) {
  Number amount = expansion_keep(expansion, number_retain(move->amount));
  if (graph->space.simple) {
    ARRAY_PUSH(&expansion->amounts, amount);
  } else {
    ARRAY_PUSH(&expansion->moves, {.outcome = (uint32_t)expansion->outcomes.count});
    ARRAY_PUSH(&expansion->outcomes, {.kind = OUTCOME_CERTAIN,
                                      .size = 1,
                                      .probability = NUMBER_ONE,
                                      .amount = amount,
                                      .first_part = (uint32_t)expansion->successors.count,
                                      .part_count = (uint32_t)move->part_count});
  }
  for (size_t i = 0; i < move->part_count; i++) ARRAY_PUSH(&expansion->successors, move->parts[i]);
  expansion->move_count++;
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  const GraphSpace *graph = context;
  const GraphNode *node = &graph->nodes[*state];
  if (node->fails) return false;
  expansion->terminal = node->terminal;
  if (node->terminal)
    expansion->terminal_amount = expansion_keep(expansion, number_retain(node->terminal_amount));
  else
    for (size_t i = 0; i < node->moves.count; i++) add_move(graph, &node->moves.items[i], expansion);
  return true;
}

static bool read_bound(void *context, const Word *state, Number *bound) {
  const GraphSpace *graph = context;
  Number given = graph->nodes[*state].bound;
  *bound = number_is_none(given) ? NUMBER_MINUS_INFINITY : number_retain(given);
  return true;
}

GraphSpace *graph_space_new(size_t node_count) {
  GraphSpace *graph = memory_new(1, sizeof *graph);
  *graph = (GraphSpace){.space = {.words = 1,
                                  .key_count = node_count,
                                  .finite = true,
                                  .simple = true,
                                  .objective = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO},
                                  .context = graph,
                                  .expand = expand},
                        .node_count = node_count,
                        .nodes = memory_zeroed(node_count, sizeof *graph->nodes)};
  return graph;
}

void graph_space_free(GraphSpace *graph) {
  for (GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    number_release(node->terminal_amount);
    number_release(node->bound);
    ARRAY_EACH (move, &node->moves) number_release(move->amount);
    ARRAY_FREE(&node->moves);
  }
  free(graph->nodes);
  free(graph);
}

void graph_space_add_move(GraphSpace *graph, Word from, Word to, Number amount) {
  ARRAY_PUSH(&graph->nodes[from].moves, {amount, 1, {to}});
}

void graph_space_add_split(GraphSpace *graph, Word from, GraphMove move) {
  graph->space.simple = false;
  graph->space.may_split = true;
  ARRAY_PUSH(&graph->nodes[from].moves, move);
}

void graph_space_set_terminal(GraphSpace *graph, Word node, Number amount) {
  graph->nodes[node].terminal = true;
  number_replace(&graph->nodes[node].terminal_amount, amount);
}

void graph_space_set_bound(GraphSpace *graph, Word node, Number bound) {
  graph->space.bound = read_bound;
  number_replace(&graph->nodes[node].bound, bound);
}
