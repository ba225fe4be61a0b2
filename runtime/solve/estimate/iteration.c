/* Policy iteration in floating point, one component at a time. A policy is improved by Gauss-Seidel sweeps
   from the exits backwards, and evaluated by a Krylov method. Against an adversary, its picks are settled
   before the choices change (Hoffman and Karp). */
#include "runtime/solve/estimate/graph.h"

#include "runtime/linalg/iterative.h"

enum { MOST_ROUNDS = 400, MOST_REPAIRS = 30, MOST_GLIMPSES = 12, MOST_IDLE_ROUNDS = 6 };
/* The nodes in a window, and the least and the most sweeps that each gets there. */
enum { WINDOW = 8192, FEWEST_VISITS = 4, MOST_VISITS = 64 };
/* An evaluation need cut the residual by no more than this: the next round goes on from there. */
static const double FINEST_SHARE = 1e-5;
static const double GLIMPSE = 1e4; /* steps */
/* Where cycles are free, the errors that this leaves could make a policy look best that takes ages to end. So
   until the residual is small, each step costs this share of it. */
static const double HASTE = 1e-5;

typedef struct FloatSolver {
  FloatGraph *graph;
  double side, margin;
  double *values;
  uint32_t *choices;

  /* The component in hand. */
  uint32_t component, count;
  const uint32_t *members;
  uint32_t *safe; /* by place: the choices of a policy that surely leaves */
  Indices leaving;
  unsigned effort, repairs, glimpses;
} FloatSolver;

FloatPolicy float_policy_new(const FloatGraph *graph) {
  size_t count = float_node_count(graph);
  return (FloatPolicy){memory_zeroed(count, sizeof(double)), memory_new(count, sizeof(uint32_t))};
}

void float_policy_free(FloatPolicy *policy) {
  free(policy->values);
  free(policy->choices);
}

/* ---- One node ---- */

static inline FloatWorth worth_of(const FloatSolver *solver, size_t row) {
  FloatWorth worth = float_evaluate(solver->graph, row, solver->values);
  worth.value += solver->side * (solver->graph->rows.items[row].slack + 2 * worth.rounding + solver->margin);
  return worth;
}

static inline double tolerance_of(const FloatSolver *solver, FloatWorth worth) {
  return (solver->margin + worth.rounding) / 2;
}

/* Of a feasible node. `choice` has a row to start with, and keeps it in a near tie: else rounding errors
   could swap equally good rows for ever. */
static inline FloatWorth best_worth(const FloatSolver *solver, uint32_t node, uint32_t *choice) {
  const FloatGraph *graph = solver->graph;
  double sign = float_is_adversary(graph, node) ? -1 : 1;
  uint32_t before = *choice;
  FloatWorth best = worth_of(solver, before);
  double to_beat = sign * best.value - tolerance_of(solver, best) / 2;
  EACH_ROW(row, graph, node) {
    if (row == before || !float_is_live(graph, row)) continue;
    FloatWorth worth = worth_of(solver, row);
    if (!(sign * worth.value < to_beat)) continue;
    best = worth;
    to_beat = sign * worth.value;
    *choice = (uint32_t)row;
  }
  return best;
}

/* The row's worth if the members from this node on were all worth the same as it; NAN if it leads to nothing
   else. For a component of one node that is the solution. */
static double first_worth(const FloatSolver *solver, uint32_t node, size_t row) {
  const FloatGraph *graph = solver->graph;
  const Components *components = &graph->components;
  const FloatRow *own = &graph->rows.items[row];
  double sum = own->constant, magnitude = fabs(sum), staying = 0;
  bool goes_on = own->ends || !graph->must_end;
  EACH_TERM(term, graph, row) {
    uint32_t target = float_target(graph, term);
    double weight = graph->weights.items[term];
    if (components->of[target] == solver->component && components->place[target] >= components->place[node]) {
      staying += weight;
    } else {
      sum += weight * solver->values[target];
      magnitude += weight * fabs(solver->values[target]);
      goes_on = true;
    }
  }
  if (!goes_on) return NAN;
  double leak = staying < 1 - 0x1p-40 ? 1 - staying : 0x1p-40;
  double rounding = own->rate * (magnitude + staying * fabs(sum) / leak) + FLOAT_UNDERFLOW;
  return (sum + solver->side * (own->slack + 2 * rounding + (staying > 0 ? solver->margin : 0))) / leak;
}

/* Since the members are listed from the exits backwards, these choices surely leave. */
static void choose_first(const FloatSolver *solver, uint32_t node, bool sets_value) {
  const FloatGraph *graph = solver->graph;
  double sign = float_is_adversary(graph, node) ? -1 : 1, best = INFINITY;
  solver->choices[node] = NO_MOVE;
  EACH_ROW(row, graph, node) {
    double worth = float_is_live(graph, row) ? sign * first_worth(solver, node, row) : NAN;
    if (!(worth < best)) continue;
    best = worth;
    solver->choices[node] = (uint32_t)row;
  }
  if (sets_value) solver->values[node] = solver->choices[node] == NO_MOVE ? 0 : sign * best;
}

/* ---- Sweeps ---- */

typedef enum SweepKind { SWEEP_FORWARDS, SWEEP_BACKWARDS, SWEEP_PICKS } SweepKind;

/* Updates the members at the places from .. to - 1, and gives how many at the start were settled already. */
static size_t sweep(const FloatSolver *solver, size_t from, size_t to, SweepKind kind) {
  size_t settled = 0;
  for (size_t i = 0; i < to - from; i++) {
    uint32_t node = solver->members[kind == SWEEP_BACKWARDS ? to - 1 - i : from + i];
    uint32_t *choice = &solver->choices[node];
    bool is_settled = true;
    if (*choice != NO_MOVE) {
      bool is_fixed = kind == SWEEP_PICKS && !float_is_adversary(solver->graph, node);
      FloatWorth worth = is_fixed ? worth_of(solver, *choice) : best_worth(solver, node, choice);
      is_settled = fabs(worth.value - solver->values[node]) <= tolerance_of(solver, worth) / 4;
      solver->values[node] = worth.value;
    }
    settled += is_settled && settled == i;
  }
  return settled;
}

static bool spend_on(const FloatSolver *solver, size_t nodes) {
  const FloatGraph *graph = solver->graph;
  return budget_spend(graph->budget,
                      1 + nodes * (uint64_t)(1 + graph->weights.count / float_node_count(graph)) / 8);
}

/* Values that are too low make it look wise to linger, and then rise by only a step's cost in each sweep. */
static void make_pessimistic(const FloatSolver *solver) {
  double least = INFINITY, greatest = -INFINITY;
  for (const uint32_t *node = solver->members; node < solver->members + solver->count; node++) {
    if (solver->choices[*node] == NO_MOVE) continue;
    least = fmin(least, solver->values[*node]);
    greatest = fmax(greatest, solver->values[*node]);
  }
  for (const uint32_t *node = solver->members; node < solver->members + solver->count; node++)
    if (solver->choices[*node] != NO_MOVE) solver->values[*node] += greatest - least;
}

/* Where play drifts towards the exits, a value hardly depends on those far behind it. So a window slides from
   the exits backwards, as fast as the values in it settle, and few sweeps are spent on unsettled inputs. */
static bool slide_window(const FloatSolver *solver) {
  size_t width = solver->graph->budget->eager ? FEWEST_VISITS : WINDOW;
  size_t slowest = (width + MOST_VISITS - 1) / MOST_VISITS, fastest = width / FEWEST_VISITS;
  if (solver->count <= width) return true;
  make_pessimistic(solver);
  for (size_t end = slowest; end < solver->count + width;) {
    size_t from = end > width ? end - width : 0, to = end < solver->count ? end : solver->count;
    size_t step = sweep(solver, from, to, SWEEP_FORWARDS);
    if (!spend_on(solver, to - from)) return false;
    end += step < slowest || !from ? slowest : step < fastest ? step : fastest;
  }
  return true;
}

/* How far the values are from solving their equations, in tolerances. If `improves`, the choices become the
   best by those values; the picks always do. */
static double largest_residual(const FloatSolver *solver, bool improves) {
  double largest = 0;
  for (uint32_t i = 0; i < solver->count; i++) {
    uint32_t node = solver->members[i], *choice = &solver->choices[node];
    if (*choice == NO_MOVE) continue;
    FloatWorth worth = improves || float_is_adversary(solver->graph, node) ? best_worth(solver, node, choice)
                                                                           : worth_of(solver, *choice);
    double residual = fabs(worth.value - solver->values[node]) / tolerance_of(solver, worth);
    if (!(residual <= largest)) largest = isnan(residual) ? INFINITY : residual;
  }
  return largest;
}

/* ---- Evaluation ---- */

/* Where the new choices could keep play in the component, the old ones are put back. If that goes on, some
   cycle pays, or seems to. */
static bool keep_leaving(FloatSolver *solver) {
  FloatGraph *graph = solver->graph;
  if (!graph->must_end) return true;
  float_find_leaving(graph, solver->component, solver->choices, &solver->leaving);
  ARRAY_EACH (node, &solver->leaving) solver->safe[graph->components.place[*node]] = solver->choices[*node];
  bool repairs = false;
  for (uint32_t i = 0; i < solver->count; i++) {
    repairs |= solver->choices[solver->members[i]] != solver->safe[i];
    solver->choices[solver->members[i]] = solver->safe[i];
  }
  return (solver->repairs += repairs) <= MOST_REPAIRS;
}

/* A policy on the way may take ages to end, which makes its equations hard. It is seldom worth solving them:
   a glimpse of how long it takes is enough to replace it. */
static bool solve_chain(FloatSolver *solver, FloatMatrix *chain, double *change, double share) {
  Budget *budget = solver->graph->budget;
  unsigned before = solver->effort;
  bool may_glimpse = solver->graph->must_end && solver->glimpses < MOST_GLIMPSES;
  for (; solver->effort < (may_glimpse ? 2 : ITERATIVE_EFFORTS); solver->effort++)
    if (iterative_solve(chain, change, share, solver->effort, budget)) return true;
  if (!may_glimpse) return false;
  solver->glimpses++;
  solver->effort = before;
  ARRAY_EACH (weight, &chain->weights) *weight *= 1 - 1 / GLIMPSE;
  for (unsigned effort = before; effort < ITERATIVE_EFFORTS; effort++)
    if (iterative_solve(chain, change, share, effort, budget)) return true;
  return false;
}

/* Solves for the correction that the values need, under the present choices and picks. */
static bool evaluate(FloatSolver *solver) {
  const FloatGraph *graph = solver->graph;
  const Components *components = &graph->components;
  FloatMatrix chain = {0};
  double *change = memory_zeroed(solver->count, sizeof *change), largest = 0;
  for (uint32_t i = 0; i < solver->count; digraph_end_node(&chain.pattern), i++) {
    uint32_t node = solver->members[i], row = solver->choices[node];
    if (row == NO_MOVE) continue;
    EACH_TERM(term, graph, row)
    if (components->of[float_target(graph, term)] == solver->component)
      float_matrix_add(&chain, components->place[float_target(graph, term)], graph->weights.items[term]);
    change[i] = worth_of(solver, row).value - solver->values[node];
    if (fabs(change[i]) > largest) largest = fabs(change[i]);
  }
  double share = fmax(FINEST_SHARE, fmin(0.1, solver->margin / 8 / largest));
  bool solved = isfinite(largest) && solve_chain(solver, &chain, change, share);
  for (uint32_t i = 0; solved && i < solver->count; i++) solver->values[solver->members[i]] += change[i];
  free(change);
  float_matrix_free(&chain);
  return solved;
}

/* ---- A component ---- */

static uint64_t hash_choices(const FloatSolver *solver) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < solver->count; i++) hash = hash_join(hash, solver->choices[solver->members[i]]);
  return hash;
}

static bool run_rounds(FloatSolver *solver) {
  uint64_t hash = 0;
  double margin = solver->margin;
  bool hastens = solver->graph->must_end && solver->side > 0;
  for (unsigned round = 0, idle = 0; round < MOST_ROUNDS && idle < MOST_IDLE_ROUNDS + solver->glimpses;
       round++) {
    if (round && solver->graph->has_adversary && largest_residual(solver, false) > 1) {
      sweep(solver, 0, solver->count, SWEEP_PICKS);
    } else {
      double residual = largest_residual(solver, true);
      if (isinf(residual)) return false;
      if (residual <= 1 && solver->margin == margin) return true;
      double haste = HASTE * (residual <= 1 ? solver->margin : residual * solver->margin);
      if (hastens) solver->margin = fmax(margin, round ? fmin(solver->margin, haste) : haste);
      sweep(solver, 0, solver->count, SWEEP_BACKWARDS);
      sweep(solver, 0, solver->count, SWEEP_FORWARDS);
    }
    if (!spend_on(solver, 3 * (size_t)solver->count) || !keep_leaving(solver) || !evaluate(solver))
      return false;
    uint64_t before = hash;
    hash = hash_choices(solver);
    idle = hash == before ? idle + 1 : 0;
  }
  return false;
}

static bool solve_component(FloatSolver *solver, bool is_warm) {
  for (uint32_t i = 0; i < solver->count; i++) {
    choose_first(solver, solver->members[i], !is_warm || solver->count == 1);
    solver->safe[i] = solver->choices[solver->members[i]];
  }
  solver->effort = solver->repairs = solver->glimpses = 0;
  if (solver->count == 1) return spend_on(solver, 1);
  return (is_warm || slide_window(solver)) && run_rounds(solver);
}

bool float_iterate(FloatGraph *graph, FloatSide side, double margin, bool is_warm, FloatPolicy *policy) {
  const Components *components = &graph->components;
  FloatSolver solver = {graph,           side,
                        margin,          policy->values,
                        policy->choices, .safe = memory_new(float_node_count(graph), sizeof(uint32_t))};
  bool going = true;
  for (; going && solver.component < components->count; solver.component++) {
    solver.members = components->members + components->first[solver.component];
    solver.count = components->first[solver.component + 1] - components->first[solver.component];
    going = solve_component(&solver, is_warm);
  }
  free(solver.safe);
  ARRAY_FREE(&solver.leaving);
  return going;
}
