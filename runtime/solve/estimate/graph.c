/* What follows from the shape of the graph alone, and so is exact. */
#include "runtime/solve/estimate/graph.h"

void float_graph_free(FloatGraph *graph) {
  graph_free(&graph->shape);
  ARRAY_FREE(&graph->kinds);
  ARRAY_FREE(&graph->rows);
  ARRAY_FREE(&graph->weights);
  ARRAY_FREE(&graph->rewarded);
  components_free(&graph->components);
  attractor_free(&graph->attractor);
}

FloatRow float_row_between(FloatBounds bounds) {
  double middle = (bounds.lower + bounds.upper) / 2;
  double radius = nextafter(fmax(bounds.upper - middle, middle - bounds.lower), INFINITY);
  return (FloatRow){middle, radius * (1 + 8 * FLOAT_UNIT), 1, (float)(8 * FLOAT_UNIT), .ends = true};
}

/* Whether some term of the row lies in another set than its own node. */
static bool leaves(const FloatGraph *graph, size_t row, const uint32_t *set_of) {
  uint32_t own = set_of[graph->shape.owners.items[row]];
  EACH_TERM(term, graph, row)
  if (set_of[float_target(graph, term)] != own) return true;
  return false;
}

static bool only_waits(const FloatGraph *graph, size_t row) {
  const Digraph *terms = &graph->shape.moves;
  return digraph_degree(terms, row) == 1 && !graph->rows.items[row].ends &&
         float_target(graph, terms->first.items[row]) == graph->shape.owners.items[row];
}

/* ---- Ruling rows out ----

   Here an attractor awaits the rows that are left, and gathers the nodes that have lost too many. */

static Attractor losses_new(const FloatGraph *graph) {
  return (Attractor){.graph = &graph->shape,
                     .arrivals = graph->attractor.arrivals,
                     .waiting = memory_zeroed(float_node_count(graph), sizeof(uint32_t)),
                     .awaited = memory_zeroed(graph->rows.count, sizeof(bool))};
}

static void losses_free(Attractor *losses) {
  losses->arrivals = (Digraph){0};
  attractor_free(losses);
}

static void spread_losses(FloatGraph *graph, Attractor *losses) {
  for (StateId node; (node = attractor_take(losses)) != STATE_NONE;) {
    EACH_ROW(row, graph, node) graph->rows.items[row].constant = INFINITY;
    EACH_EDGE (edge, &losses->arrivals, node)
      graph->rows.items[losses->arrivals.targets.items[edge]].constant = INFINITY;
    attractor_spread(losses, node);
  }
}

/* Where play must end, a wait is of no use unless it pays. Without waits, one pass rules out a long row of
   states. */
static void rule_out_dead_ends(FloatGraph *graph, Attractor *losses) {
  for (uint32_t node = 0; node < float_node_count(graph); node++) {
    attractor_await_every_move(losses, node, !float_is_adversary(graph, node));
    if (!losses->waiting[node]) ARRAY_PUSH(&losses->queue, node);
    EACH_ROW(row, graph, node) {
      FloatRow *own = &graph->rows.items[row];
      if (graph->must_end && only_waits(graph, row) && !own->splits &&
          (own->is_free || own->constant > own->slack + FLOAT_UNDERFLOW))
        own->constant = INFINITY;
      if (!float_is_live(graph, row)) attractor_strike(losses, row);
    }
  }
  spread_losses(graph, losses);
}

/* ---- Leaving a component ---- */

void float_find_leaving(FloatGraph *graph, size_t component, const uint32_t *choices, Indices *nodes) {
  const Components *components = &graph->components;
  const uint32_t *first = components->members + components->first[component],
                 *end = components->members + components->first[component + 1];
  Attractor *attractor = &graph->attractor;
  for (const uint32_t *node = first; node < end; node++) {
    bool is_adversary = float_is_adversary(graph, *node);
    EACH_ROW(row, graph, *node)
    attractor->awaited[row] =
        float_is_live(graph, row) && (!choices || is_adversary || row == choices[*node]);
    attractor_await(attractor, *node, is_adversary);
    EACH_ROW(row, graph, *node)
    if (attractor->awaited[row] && (graph->rows.items[row].ends || leaves(graph, row, components->of)))
      attractor_strike(attractor, row);
  }
  nodes->count = 0;
  for (StateId node; (node = attractor_take(attractor)) != STATE_NONE; attractor_spread(attractor, node))
    ARRAY_PUSH(nodes, node);
  for (const uint32_t *node = first; node < end; node++)
    if (attractor->waiting[*node]) EACH_ROW(row, graph, *node) attractor->awaited[row] = false;
}

/* Lists the members anew, those that can leave first. Where play must end, the others are lost; then it gives
   true, and must be run again. */
static bool order_members(FloatGraph *graph, size_t component, Attractor *losses, Indices *order) {
  Components *components = &graph->components;
  uint32_t *members = components->members + components->first[component];
  uint32_t count = components->first[component + 1] - components->first[component];
  float_find_leaving(graph, component, NULL, order);
  for (uint32_t i = 0; i < count; i++) components->place[members[i]] = NO_NODE;
  ARRAY_EACH (node, order) components->place[*node] = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (components->place[members[i]] != NO_NODE) continue;
    ARRAY_PUSH(order, members[i]);
    if (graph->must_end) EACH_ROW(row, graph, members[i]) attractor_strike(losses, row);
  }
  for (uint32_t i = 0; i < count; i++) components->place[members[i] = order->items[i]] = i;
  bool loses = losses->queue.count;
  spread_losses(graph, losses);
  return loses;
}

static bool splits_on_cycle(const FloatGraph *graph) {
  const uint32_t *of = graph->components.of;
  for (size_t row = 0; row < graph->rows.count; row++) {
    if (!graph->rows.items[row].splits) continue;
    EACH_TERM(term, graph, row)
    if (of[float_target(graph, term)] == of[graph->shape.owners.items[row]]) return true;
  }
  return false;
}

/* The exact solver refuses such a game, and says where. */
static bool rewards_on_cycle(const FloatGraph *graph) {
  const uint32_t *of = graph->components.of;
  uint32_t node = 0;
  ARRAY_EACH (term, &graph->rewarded) {
    while (graph->shape.edges.first.items[node + 1] <= *term) node++;
    if (of[float_target(graph, *term)] == of[node]) return true;
  }
  return false;
}

bool float_analyse(FloatGraph *graph) {
  const Components *components = &graph->components;
  graph->components = components_find(&graph->shape.edges);
  if (splits_on_cycle(graph) || rewards_on_cycle(graph)) return false;
  graph->attractor = attractor_new(&graph->shape);
  Attractor losses = losses_new(graph);
  rule_out_dead_ends(graph, &losses);
  Indices order = {0};
  bool going = budget_spend(graph->budget, graph->rows.count);
  for (size_t component = 0; going && component < components->count; component++) {
    if (!components_is_cyclic(components, &graph->shape.edges, component)) continue;
    while (going && order_members(graph, component, &losses, &order))
      going = budget_spend(graph->budget, order.count);
  }
  for (size_t row = 0; going && graph->is_game && row < graph->rows.count; row++)
    going = float_is_live(graph, row);
  ARRAY_FREE(&order);
  losses_free(&losses);
  return going;
}

/* ---- End components ---- */

static Components components_within(const FloatGraph *graph, const bool *rows) {
  Digraph edges = {0};
  for (uint32_t node = 0; node < float_node_count(graph); node++) {
    EACH_ROW(row, graph, node)
    if (rows[row]) EACH_TERM(term, graph, row) digraph_add_edge(&edges, float_target(graph, term));
    digraph_end_node(&edges);
  }
  Components components = components_find(&edges);
  digraph_free(&edges);
  return components;
}

/* Rows that leave their strongly connected component are taken away, until none does. A wait always stays
   inside, but is no way back to any other node. */
bool float_end_components(const FloatGraph *graph, bool *inside, Components *groups) {
  Attractor losses = losses_new(graph);
  for (uint32_t node = 0; node < float_node_count(graph); node++) {
    EACH_ROW(row, graph, node) losses.awaited[row] = inside[row] && !only_waits(graph, row);
    attractor_await(&losses, node, true);
    if (!losses.waiting[node]) ARRAY_PUSH(&losses.queue, node);
  }
  *groups = (Components){0};
  bool going = true;
  for (bool changed = true; going && changed; going = budget_spend(graph->budget, graph->rows.count)) {
    for (StateId node; (node = attractor_take(&losses)) != STATE_NONE;) attractor_spread(&losses, node);
    components_free(groups);
    *groups = components_within(graph, losses.awaited);
    changed = false;
    for (size_t row = 0; row < graph->rows.count; row++) {
      if (!losses.awaited[row] || !leaves(graph, row, groups->of)) continue;
      attractor_strike(&losses, row);
      changed = true;
    }
  }
  for (size_t row = 0; row < graph->rows.count; row++)
    inside[row] = inside[row] && (losses.awaited[row] || only_waits(graph, row));
  losses_free(&losses);
  return going;
}

void float_steer(FloatGraph *graph, const bool *inside, uint32_t *choices) {
  const Digraph *arrivals = &graph->attractor.arrivals;
  Indices found = {0};
  for (uint32_t node = 0; node < float_node_count(graph); node++)
    if (choices[node] != NO_MOVE) ARRAY_PUSH(&found, node);
  for (size_t next = 0; next < found.count; next++)
    EACH_EDGE (edge, arrivals, found.items[next]) {
      uint32_t row = arrivals->targets.items[edge], node = graph->shape.owners.items[row];
      if (!inside[row] || choices[node] != NO_MOVE) continue;
      choices[node] = row;
      ARRAY_PUSH(&found, node);
    }
  ARRAY_FREE(&found);
}

/* ---- Merging ---- */

static void add_row(FloatGraph *merged, FloatRow row, uint32_t source, Indices *sources) {
  ARRAY_PUSH(&merged->rows, row);
  ARRAY_PUSH(sources, source);
  graph_end_move(&merged->shape);
}

static void copy_rows(const FloatGraph *graph, uint32_t node, const Components *groups, const bool *kept,
                      FloatGraph *merged, Indices *sources) {
  EACH_ROW(row, graph, node) {
    if (!kept[row]) continue;
    EACH_TERM(term, graph, row) {
      uint32_t target = float_target(graph, term);
      digraph_add_edge(&merged->shape.edges, groups ? groups->of[target] : target);
      ARRAY_PUSH(&merged->weights, graph->weights.items[term]);
    }
    add_row(merged, graph->rows.items[row], (uint32_t)row, sources);
  }
}

FloatGraph float_merge(const FloatGraph *graph, const Components *groups, const bool *kept,
                       const FloatBounds *stops, Indices *sources) {
  FloatGraph merged = {graph->budget, graph->discount, graph->must_end,
                       .has_adversary = !groups && graph->has_adversary};
  for (uint32_t node = 0; node < (groups ? groups->count : float_node_count(graph)); node++) {
    if (!groups) copy_rows(graph, node, groups, kept, &merged, sources);
    for (uint32_t i = groups ? groups->first[node] : 0; groups && i < groups->first[node + 1]; i++)
      copy_rows(graph, groups->members[i], groups, kept, &merged, sources);
    if (stops && isfinite(stops[node].lower))
      add_row(&merged, float_row_between(stops[node]), NO_MOVE, sources);
    ARRAY_PUSH(&merged.kinds, groups ? FLOAT_STATE : graph->kinds.items[node]);
    graph_end_node(&merged.shape);
  }
  return merged;
}
