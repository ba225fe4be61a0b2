/* Proven bounds on long-run averages.

   For any biases h, the gain of a closed set of states lies between the least and the greatest entry of
   T h - h (Odoni). Those come together where all the gains are equal, as in an end component. Play ends or
   settles in one of these, so the value is the least expected gain of the place where it does: a total.

   Against an adversary the whole graph is taken as one set, which proves something only if its gains are
   equal. */
#include "runtime/solve/estimate/graph.h"

enum { MOST_STAGES = 16 };
/* The biases are proposed by a discount, whose distance from 1 shrinks by this much in each stage. */
static const double SHRINKAGE = 1.0 / 64;
/* About what rounding adds to the gap, as a share of the biases. */
static const double ROUNDING_SHARE = 1e-14;

/* A closed set of nodes. */
typedef struct GainClass {
  double gain;        /* an estimate, taken off each step so that the values stay small */
  FloatBounds biases; /* the least and the greatest */
} GainClass;

typedef struct GainSearch {
  FloatGraph *graph, inner;
  bool *inside;    /* the rows of `graph` that stay in their class, and make up `inner` */
  Indices sources; /* of the rows of `inner` */
  const uint32_t *class_of;
  size_t class_count;
  GainClass *classes;
  FloatBounds *gains; /* by class; not finite if play cannot stay there */
  FloatPolicy biases;
} GainSearch;

static const FloatBounds NO_BOUNDS = {INFINITY, -INFINITY};

static void widen(FloatBounds *bounds, double lower, double upper) {
  if (!(lower >= bounds->lower)) bounds->lower = lower;
  if (!(upper <= bounds->upper)) bounds->upper = upper;
}

static bool takes_steps(const GainSearch *search, uint32_t node) {
  return search->graph->kinds.items[node] == FLOAT_STATE && search->biases.choices[node] != NO_MOVE;
}

/* The row by which play stays in the class. */
static uint32_t staying_choice(const GainSearch *search, uint32_t node) {
  uint32_t row = search->biases.choices[node];
  return row == NO_MOVE ? NO_MOVE : search->sources.items[row];
}

/* ---- The gain of each class ---- */

static void set_discount(GainSearch *search, double shortfall) {
  const FloatGraph *graph = search->graph;
  FloatGraph *inner = &search->inner;
  for (size_t row = 0, next = 0; row < inner->rows.count; row++) {
    uint32_t source = search->sources.items[row], node = inner->shape.owners.items[row];
    bool is_step = graph->kinds.items[node] == FLOAT_STATE;
    inner->rows.items[row].constant =
        graph->rows.items[source].constant - (is_step ? search->classes[search->class_of[node]].gain : 0);
    EACH_TERM(term, graph, source)
    inner->weights.items[next++] = graph->weights.items[term] * (is_step ? 1 - shortfall : 1);
  }
}

/* Moves what the values of a class have in common into its gain. Gives their widest span. */
static double centre_biases(GainSearch *search, double shortfall) {
  double *values = search->biases.values, widest = 0;
  for (size_t i = 0; i < search->class_count; i++) search->classes[i].biases = NO_BOUNDS;
  for (uint32_t node = 0; node < float_node_count(search->graph); node++)
    if (takes_steps(search, node))
      widen(&search->classes[search->class_of[node]].biases, values[node], values[node]);
  for (uint32_t node = 0; node < float_node_count(search->graph); node++)
    if (search->biases.choices[node] != NO_MOVE)
      values[node] -= search->classes[search->class_of[node]].biases.lower;
  for (GainClass *class = search->classes; class < search->classes + search->class_count; class ++) {
    if (class->biases.lower == INFINITY) continue;
    class->gain += shortfall * class->biases.lower;
    widest = fmax(widest, class->biases.upper - class->biases.lower);
  }
  return widest;
}

/* Gives the widest gap, which is inf if nothing is proven. */
static double prove_gains(GainSearch *search) {
  const FloatGraph *graph = search->graph;
  size_t count = float_node_count(graph);
  const double *biases = search->biases.values;
  double *below = memory_copy(biases, count, sizeof *below),
         *above = memory_copy(biases, count, sizeof *above);
  float_bound_draws(graph, FLOAT_LOWER, below);
  float_bound_draws(graph, FLOAT_UPPER, above);
  for (size_t i = 0; i < search->class_count; i++) search->gains[i] = NO_BOUNDS;
  double widest = 0;
  for (uint32_t node = 0; node < count; node++) {
    const Indices *first = &search->inner.shape.first_move;
    bool has_rows = first->items[node] < first->items[node + 1];
    if (!(fabs(biases[node]) < FLOAT_LARGEST) || (has_rows && search->biases.choices[node] == NO_MOVE))
      widest = INFINITY;
    if (!takes_steps(search, node)) continue;
    FloatBounds *gain = &search->gains[search->class_of[node]];
    widen(gain, nextafter(float_lower_bound(graph, node, below, search->inside) - biases[node], -INFINITY),
          nextafter(float_upper_bound(graph, node, above, staying_choice(search, node)) - biases[node],
                    INFINITY));
    widest = fmax(widest, gain->upper - gain->lower);
  }
  free(below);
  free(above);
  return widest;
}

/* Rounding errs by a share of the biases, which in a long queue are far larger than their differences. So
   they are moved into the constants, and later stages find only what they still lack. */
static void fold_biases(GainSearch *search) {
  float_subtract_values(search->graph, search->biases.values);
  memset(search->biases.values, 0, float_node_count(search->graph) * sizeof *search->biases.values);
}

/* The discount leaves a gap of its shortfall times the span of the biases. */
static bool find_gains(GainSearch *search, double gap) {
  if (!float_analyse(&search->inner)) return false;
  double shortfall = SHRINKAGE, width = INFINITY;
  for (unsigned stage = 0; stage < MOST_STAGES && width > gap; stage++) {
    set_discount(search, shortfall);
    double margin = stage ? fmax(gap / 4, width * SHRINKAGE * SHRINKAGE) : gap / 4;
    if (!float_iterate(&search->inner, FLOAT_MIDDLE, margin, stage, &search->biases)) return false;
    double span = centre_biases(search, shortfall), before = width;
    width = prove_gains(search);
    if (width == INFINITY || (shortfall * span < width / 4 && width > before / 2)) break;
    if (shortfall * span > gap / 4) shortfall = fmax(shortfall * SHRINKAGE, gap / 8 / span);
    if (width > gap && ROUNDING_SHARE * span > gap) fold_biases(search);
  }
  return width < INFINITY;
}

/* ---- Where to settle ---- */

static void choose_by_class(const GainSearch *search, const uint32_t *merged_choices, const Indices *sources,
                            uint32_t *choices) {
  FloatGraph *graph = search->graph;
  for (uint32_t node = 0; node < float_node_count(graph); node++) {
    uint32_t row = merged_choices[search->class_of[node]];
    choices[node] = NO_MOVE;
    if (row == NO_MOVE) continue;
    row = sources->items[row];
    if (row == NO_MOVE)
      choices[node] = staying_choice(search, node);
    else if (graph->shape.owners.items[row] == node)
      choices[node] = row;
  }
  float_steer(graph, search->inside, choices);
}

/* Each class becomes a node, where play may stop for its gain. No other row costs anything. */
static bool choose_classes(const GainSearch *search, const Components *groups, double gap,
                           FloatBounds *bounds, uint32_t *choices) {
  const FloatGraph *graph = search->graph;
  bool *kept = memory_new(graph->rows.count, sizeof *kept);
  for (size_t row = 0; row < graph->rows.count; row++)
    kept[row] = float_is_live(graph, row) && !search->inside[row];
  Indices sources = {0};
  FloatGraph merged = float_merge(graph, groups, kept, search->gains, &sources);
  merged.must_end = true;
  for (size_t row = 0; row < merged.rows.count; row++) {
    FloatRow *own = &merged.rows.items[row];
    if (sources.items[row] != NO_MOVE)
      *own = (FloatRow){.leak = own->leak, .rate = own->rate, .ends = own->ends, .is_free = !own->ends};
  }
  FloatBounds *merged_bounds = memory_new(groups->count, sizeof *merged_bounds);
  uint32_t *merged_choices = memory_new(groups->count, sizeof *merged_choices);
  bool going = float_analyse(&merged) && float_bound_totals(&merged, gap, merged_bounds, merged_choices);
  for (uint32_t node = 0; going && node < float_node_count(graph); node++)
    bounds[node] = merged_bounds[groups->of[node]];
  if (going) choose_by_class(search, merged_choices, &sources, choices);
  float_graph_free(&merged);
  void *arrays[] = {kept, sources.items, merged_bounds, merged_choices};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  return going;
}

static void take_as_one_class(const GainSearch *search, FloatBounds *bounds, uint32_t *choices) {
  for (uint32_t node = 0; node < float_node_count(search->graph); node++) {
    choices[node] = staying_choice(search, node);
    bounds[node] = choices[node] == NO_MOVE ? (FloatBounds){INFINITY, INFINITY} : search->gains[0];
  }
}

bool float_bound_gains(FloatGraph *graph, double gap, FloatBounds *bounds, uint32_t *choices) {
  GainSearch search = {graph, .inside = memory_new(graph->rows.count, sizeof(bool)),
                       .biases = float_policy_new(graph)};
  bool going = true;
  for (size_t row = 0; row < graph->rows.count; row++) {
    const FloatRow *own = &graph->rows.items[row];
    search.inside[row] = float_is_live(graph, row) && !own->ends;
    going &= !own->splits && !(graph->has_adversary && own->ends && float_is_live(graph, row));
  }
  Components groups = {0};
  if (graph->has_adversary)
    groups = (Components){.count = 1, .of = memory_zeroed(float_node_count(graph), sizeof(uint32_t))};
  else
    going = going && float_end_components(graph, search.inside, &groups);
  search.class_of = groups.of;
  search.class_count = groups.count;
  search.classes = memory_zeroed(groups.count, sizeof(GainClass));
  search.gains = memory_new(groups.count, sizeof(FloatBounds));
  search.inner = float_merge(graph, NULL, search.inside, NULL, &search.sources);
  going = going && find_gains(&search, gap / 2);
  if (going && graph->has_adversary)
    take_as_one_class(&search, bounds, choices);
  else
    going = going && choose_classes(&search, &groups, gap, bounds, choices);
  float_graph_free(&search.inner);
  float_policy_free(&search.biases);
  components_free(&groups);
  void *arrays[] = {search.inside, search.sources.items, search.classes, search.gains};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  return going;
}
