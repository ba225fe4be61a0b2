/* Proven bounds on expected totals, with or without a discount. Write T for the right side of the equations.

   If a policy ends, or there is a discount, and its own rows make no more of U than U, then it is worth at
   most U against any adversary. If T L >= L, then no such policy is worth less than L. Both follow by
   applying the inequality again and again, and both are checked with every rounding error counted against
   them.

   U is proposed by solving with each step a little dearer, and L with each a little cheaper. A free cycle
   would then pay, so first each is merged into one node, where L needs no room for rounding.

   In a game the minimizer need not end play, so there L is checked for the maximizer's picks alone, and these
   must end it too. */
#include "runtime/solve/estimate/graph.h"

enum { MOST_TRIES = 4 };
/* Bounds that miss their aim by more than this factor are worth a second pass. */
enum { TOLERABLE_MISS = 16 };
/* A first guess at how long play lasts without a discount. The bounds part by two margins in each step. */
static const double LIKELY_STEPS = 1e4;

/* ---- The checks ---- */

/* The mean of some values is no less than the least of them. */
static double lower_bound_of_row(const FloatGraph *graph, size_t row, const double *values) {
  FloatWorth worth = float_evaluate(graph, row, values);
  double bound = worth.value - (worth.rounding + graph->rows.items[row].slack), least = INFINITY;
  if (!graph->rows.items[row].is_free) return bound;
  EACH_TERM(term, graph, row)
  if (values[float_target(graph, term)] < least) least = values[float_target(graph, term)];
  return least > bound ? least : bound;
}

double float_lower_bound(const FloatGraph *graph, uint32_t node, const double *values, const bool *allowed) {
  double sign = float_is_adversary(graph, node) ? -1 : 1, best = INFINITY;
  EACH_ROW(row, graph, node) {
    if (!float_is_live(graph, row) || (allowed && !allowed[row])) continue;
    double bound = sign * lower_bound_of_row(graph, row, values);
    if (bound < best) best = bound;
  }
  return sign * best;
}

double float_upper_bound(const FloatGraph *graph, uint32_t node, const double *values, uint32_t choice) {
  double worst = -INFINITY;
  EACH_ROW(row, graph, node) {
    if (graph->kinds.items[node] == FLOAT_STATE && row != choice) continue;
    FloatWorth worth = float_evaluate(graph, row, values);
    double bound = worth.value + (worth.rounding + graph->rows.items[row].slack);
    if (bound > worst) worst = bound;
  }
  return worst;
}

static bool is_feasible(const FloatGraph *graph, uint32_t node) {
  EACH_ROW(row, graph, node)
  if (float_is_live(graph, row)) return true;
  return false;
}

/* Draws are nested no deeper than a decision has lines. */
static void bound_draw(const FloatGraph *graph, uint32_t node, FloatSide side, double *values, bool *done) {
  if (graph->kinds.items[node] == FLOAT_STATE || done[node]) return;
  done[node] = true;
  if (!is_feasible(graph, node)) return;
  EACH_EDGE (term, &graph->shape.edges, node)
    bound_draw(graph, float_target(graph, term), side, values, done);
  values[node] = side == FLOAT_UPPER ? float_upper_bound(graph, node, values, NO_MOVE)
                                     : float_lower_bound(graph, node, values, NULL);
}

void float_bound_draws(const FloatGraph *graph, FloatSide side, double *values) {
  bool *done = memory_zeroed(float_node_count(graph), sizeof *done);
  for (uint32_t node = 0; node < float_node_count(graph); node++) bound_draw(graph, node, side, values, done);
  free(done);
}

static bool surely_ends(FloatGraph *graph, const uint32_t *choices) {
  const Components *components = &graph->components;
  Indices leaving = {0};
  bool ends = true;
  for (size_t component = 0; ends && component < components->count; component++) {
    if (!components_is_cyclic(components, &graph->shape.edges, component)) continue;
    size_t feasible = 0;
    for (uint32_t i = components->first[component]; i < components->first[component + 1]; i++)
      feasible += is_feasible(graph, components->members[i]);
    float_find_leaving(graph, component, choices, &leaving);
    ends = leaving.count == feasible;
  }
  ARRAY_FREE(&leaving);
  return ends;
}

/* No sum overflows or is undefined once all the values have passed the test of their size. */
static bool is_upper_bound(FloatGraph *graph, const FloatPolicy *upper) {
  for (uint32_t node = 0; node < float_node_count(graph); node++) {
    if (!is_feasible(graph, node)) continue;
    if (upper->choices[node] == NO_MOVE || !(fabs(upper->values[node]) < FLOAT_LARGEST) ||
        !(float_upper_bound(graph, node, upper->values, upper->choices[node]) <= upper->values[node]))
      return false;
  }
  return !graph->must_end || surely_ends(graph, upper->choices);
}

static bool is_lower_bound(const FloatGraph *graph, const double *lower, const bool *allowed) {
  for (uint32_t node = 0; node < float_node_count(graph); node++)
    if (is_feasible(graph, node) &&
        !(fabs(lower[node]) < FLOAT_LARGEST && float_lower_bound(graph, node, lower, allowed) >= lower[node]))
      return false;
  return true;
}

/* ---- Proposing the lower bound ---- */

/* Under a discount it is enough to lower all values alike, by the residual over 1 - discount (MacQueen). */
static bool lower_alike(const FloatGraph *graph, double gap, double *values) {
  double residual = 0, largest = 0;
  float_bound_draws(graph, FLOAT_LOWER, values);
  for (uint32_t node = 0; node < float_node_count(graph); node++) {
    double excess = values[node] - float_lower_bound(graph, node, values, NULL);
    if (excess > residual && is_feasible(graph, node)) residual = excess;
    if (fabs(values[node]) > largest) largest = fabs(values[node]);
  }
  double drop = (1.25 * residual + 8 * FLOAT_UNIT * largest) / (1 - graph->discount);
  if (!(drop <= gap)) return false;
  for (uint32_t node = 0; node < float_node_count(graph); node++) values[node] -= drop;
  float_bound_draws(graph, FLOAT_LOWER, values);
  return true;
}

static bool lower_merged(const FloatGraph *graph, const Components *groups, const bool *kept, double margin,
                         double *values) {
  Indices sources = {0};
  FloatGraph merged = float_merge(graph, groups, kept, NULL, &sources);
  ARRAY_FREE(&sources);
  FloatPolicy lower = float_policy_new(&merged);
  for (uint32_t node = 0; node < float_node_count(graph); node++)
    lower.values[groups->of[node]] = values[node];
  bool going = float_analyse(&merged) && float_iterate(&merged, FLOAT_LOWER, margin, true, &lower);
  for (uint32_t node = 0; node < float_node_count(graph); node++)
    values[node] = lower.values[groups->of[node]];
  float_policy_free(&lower);
  float_graph_free(&merged);
  return going;
}

/* The adversary keeps to its picks, which can only lower the values. */
static bool lower_by_iteration(FloatGraph *graph, const uint32_t *picks, double margin, FloatPolicy *lower) {
  if (!graph->must_end)
    return float_iterate(graph, FLOAT_LOWER, margin, true, lower) &&
           is_lower_bound(graph, lower->values, NULL);
  bool *kept = memory_new(graph->rows.count, sizeof *kept),
       *inside = memory_new(graph->rows.count, sizeof *inside);
  bool merges = graph->has_adversary;
  for (size_t row = 0; row < graph->rows.count; row++) {
    uint32_t node = graph->shape.owners.items[row];
    kept[row] = float_is_live(graph, row) && (!float_is_adversary(graph, node) || row == picks[node]);
    inside[row] =
        kept[row] && (graph->is_game ? !graph->rows.items[row].ends : graph->rows.items[row].is_free);
  }
  Components groups;
  bool going = float_end_components(graph, inside, &groups);
  for (size_t row = 0; row < graph->rows.count; row++) {
    kept[row] = kept[row] && !inside[row];
    merges |= inside[row];
    going &= !(graph->is_game && inside[row]);
  }
  going = going && (merges ? lower_merged(graph, &groups, kept, margin, lower->values)
                           : float_iterate(graph, FLOAT_LOWER, margin, true, lower));
  going = going && is_lower_bound(graph, lower->values, graph->is_game ? kept : NULL);
  components_free(&groups);
  free(kept);
  free(inside);
  return going;
}

static bool find_lower(FloatGraph *graph, const FloatPolicy *upper, double gap, double margin,
                       FloatPolicy *lower) {
  size_t size = float_node_count(graph) * sizeof *lower->values;
  memcpy(lower->values, upper->values, size);
  if (!graph->must_end && lower_alike(graph, gap, lower->values) &&
      is_lower_bound(graph, lower->values, NULL))
    return true;
  memcpy(lower->values, upper->values, size);
  return lower_by_iteration(graph, upper->choices, margin, lower);
}

/* ---- Both ---- */

/* Gives the widest gap. */
static double store_bounds(const FloatGraph *graph, const FloatPolicy *lower, const FloatPolicy *upper,
                           FloatBounds *bounds, uint32_t *choices) {
  double widest = 0;
  for (uint32_t node = 0; node < float_node_count(graph); node++) {
    choices[node] = upper->choices[node];
    bounds[node] = (FloatBounds){INFINITY, INFINITY};
    if (choices[node] == NO_MOVE) continue;
    bounds[node] = (FloatBounds){lower->values[node], upper->values[node]};
    INVARIANT(bounds[node].lower <= bounds[node].upper);
    if (bounds[node].upper - bounds[node].lower > widest) widest = bounds[node].upper - bounds[node].lower;
  }
  return widest;
}

/* Gives the widest gap, which is inf if nothing is proven. */
static double find_bounds(FloatGraph *graph, double gap, FloatBounds *bounds, uint32_t *choices) {
  FloatPolicy lower = float_policy_new(graph), upper = float_policy_new(graph);
  double margin = gap / 4 * (graph->must_end ? 1 / LIKELY_STEPS : 1 - graph->discount), width = INFINITY;
  for (unsigned tries = 0; tries < MOST_TRIES && width > gap; tries++) {
    if (!float_iterate(graph, FLOAT_UPPER, margin, tries, &upper) || !is_upper_bound(graph, &upper)) break;
    /* A cycle that costs less than the margin spoils the lower bound. */
    if (!find_lower(graph, &upper, gap, margin, &lower)) {
      margin /= LIKELY_STEPS;
      continue;
    }
    double before = width;
    width = store_bounds(graph, &lower, &upper, bounds, choices);
    if (width > before / 2) break;
    margin *= gap / width / 4;
  }
  float_policy_free(&lower);
  float_policy_free(&upper);
  return width;
}

/* ---- A second pass ----

   Rounding errs by a share of the values, which after long play are far larger than a step's amount. But for
   any V, what the values exceed V by solves the same equations with the constants c + P V - V. Those are
   found from differences of neighbouring values, and so err far less. */

static void subtract_from_row(FloatGraph *graph, size_t row, const double *values) {
  FloatRow *own = &graph->rows.items[row];
  double base = values[graph->shape.owners.items[row]];
  double magnitude = fabs(own->constant) + fabs(own->leak * base);
  own->constant -= own->leak * base;
  EACH_TERM(term, graph, row) {
    double difference = values[float_target(graph, term)] - base;
    own->is_free &= difference == 0;
    own->constant += graph->weights.items[term] * difference;
    magnitude += graph->weights.items[term] * fabs(difference);
  }
  own->slack = (own->slack + 2 * own->rate * magnitude + FLOAT_UNDERFLOW) * (1 + 4 * FLOAT_UNIT);
}

void float_subtract_values(FloatGraph *graph, const double *values) {
  for (size_t row = 0; row < graph->rows.count; row++)
    if (float_is_live(graph, row)) subtract_from_row(graph, row, values);
}

static void tighten(FloatGraph *graph, double gap, double width, FloatBounds *bounds, uint32_t *choices) {
  ARRAY_EACH (row, &graph->rows)
    if (row->splits) return;
  size_t count = float_node_count(graph);
  double *bases = memory_new(count, sizeof *bases);
  for (uint32_t node = 0; node < count; node++) bases[node] = bounds[node].lower;
  float_subtract_values(graph, bases);
  FloatBounds *excess = memory_new(count, sizeof *excess);
  uint32_t *better = memory_new(count, sizeof *better);
  bool is_tighter = find_bounds(graph, gap, excess, better) < width;
  for (uint32_t node = 0; is_tighter && node < count; node++) {
    double base = bases[node];
    choices[node] = better[node];
    if (base < INFINITY)
      bounds[node] = (FloatBounds){nextafter(base + excess[node].lower, -INFINITY),
                                   nextafter(base + excess[node].upper, INFINITY)};
  }
  free(bases);
  free(excess);
  free(better);
}

bool float_bound_totals(FloatGraph *graph, double gap, FloatBounds *bounds, uint32_t *choices) {
  double width = find_bounds(graph, gap, bounds, choices);
  if (width < INFINITY && width > TOLERABLE_MISS * gap) tighten(graph, gap, width, bounds, choices);
  return width < INFINITY;
}
