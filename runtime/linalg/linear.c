/* Building a system, and solving it roughly. The exact solution is in linear_exact.c. */
#include "runtime/linalg/linear.h"

#include <math.h>

#include "runtime/linalg/sparse.h"

void linear_add_term(LinearSystem *system, uint32_t column, Number weight) {
  digraph_add_edge(&system->pattern, column);
  ARRAY_PUSH(&system->weights, number_retain(weight));
}

void linear_end_row(LinearSystem *system, Number constant) {
  digraph_end_node(&system->pattern);
  ARRAY_PUSH(&system->constants, number_retain(constant));
}

void linear_free(LinearSystem *system) {
  number_free_array(system->constants.items, system->constants.count);
  number_free_array(system->weights.items, system->weights.count);
  digraph_free(&system->pattern);
  *system = (LinearSystem){0};
}

/* After its step, a row says x[row] = solution[row] + the sum of weight * x[column] over its entries of U. */
typedef struct FloatElimination {
  const LinearSystem *system;
  Elimination plan;
  double *weights; /* one for each entry of the plan */
  double *leaks;   /* for each row, 1 less the sum of those weights */
  double *row;     /* the row in hand, spread out */
  double *solution;
} FloatElimination;

/* Gives the row's leak: the chance that play ends there, 1 less the sum of the weights. It is found exactly
 * because it may be tiny. */
static double spread_row(FloatElimination *estimate, uint32_t row) {
  const LinearSystem *system = estimate->system;
  Number leak = NUMBER_ONE;
  EACH_EDGE (term, &system->pattern, row) {
    estimate->row[system->pattern.targets.items[term]] += number_to_double(system->weights.items[term]);
    number_replace(&leak, number_subtract(leak, system->weights.items[term]));
  }
  double rough = number_to_double(leak);
  number_release(leak);
  return rough;
}

/* The pivot is the sum of the chances of going elsewhere, not 1 less that of staying, so that no digits
   cancel (Grassmann, Taksar and Heyman). Gives the work done. */
static uint64_t eliminate_row(FloatElimination *estimate, size_t step) {
  const Elimination *plan = &estimate->plan;
  uint32_t row = plan->order[step];
  double leak = spread_row(estimate, row),
         constant = number_to_double(estimate->system->constants.items[row]);
  uint64_t work = 0;
  for (size_t entry = plan->first[step]; entry < plan->middle[step]; entry++) {
    uint32_t known = plan->columns[entry], earlier = plan->step_of[known];
    double weight = estimate->row[known];
    estimate->row[known] = 0;
    leak += weight * estimate->leaks[known];
    constant += weight * estimate->solution[known];
    for (size_t other = plan->middle[earlier]; other < plan->first[earlier + 1]; other++, work++)
      estimate->row[plan->columns[other]] += weight * estimate->weights[other];
  }
  double pivot = leak;
  for (size_t entry = plan->middle[step]; entry < plan->first[step + 1]; entry++)
    pivot += estimate->row[plan->columns[entry]];
  for (size_t entry = plan->middle[step]; entry < plan->first[step + 1]; entry++) {
    estimate->weights[entry] = estimate->row[plan->columns[entry]] / pivot;
    estimate->row[plan->columns[entry]] = 0;
  }
  estimate->row[row] = 0;
  estimate->leaks[row] = leak / pivot;
  estimate->solution[row] = constant / pivot;
  return 1 + work / 16;
}

static bool substitute_back(FloatElimination *estimate) {
  const Elimination *plan = &estimate->plan;
  for (size_t step = plan->count; step--;) {
    double *unknown = &estimate->solution[plan->order[step]];
    for (size_t entry = plan->middle[step]; entry < plan->first[step + 1]; entry++)
      *unknown += estimate->weights[entry] * estimate->solution[plan->columns[entry]];
    if (!isfinite(*unknown)) return false;
  }
  return true;
}

bool linear_estimate(const LinearSystem *system, Budget *budget, double *solution) {
  size_t count = system->pattern.count;
  FloatElimination estimate = {.system = system, .solution = solution};
  bool going = elimination_plan(&system->pattern, budget, &estimate.plan);
  estimate.weights = memory_new(estimate.plan.first[count], sizeof(double));
  estimate.leaks = memory_new(count, sizeof(double));
  estimate.row = memory_zeroed(count, sizeof(double));
  for (size_t step = 0; going && step < count; step++)
    going = budget_spend(budget, eliminate_row(&estimate, step));
  going = going && substitute_back(&estimate);
  elimination_free(&estimate.plan);
  free(estimate.weights);
  free(estimate.leaks);
  free(estimate.row);
  return going;
}
