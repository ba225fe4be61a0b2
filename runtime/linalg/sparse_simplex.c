/* The revised simplex method in fractions, from a guessed basis. If that is not feasible, the dual simplex
   method makes it so, with the costs lowered as far as it needs. Then the primal method makes it optimal.
   Both follow Bland's rule, the first variable that will do, and so cannot cycle. Steps are rare, so each one
   factors the basis anew. */
#include "runtime/linalg/sparse_program.h"

#include <string.h>

#include "support/invariant.h"

typedef struct RevisedSimplex {
  const SparseProgram *program;
  const ProgramVariable *variables;
  Budget *budget;
  uint32_t *basis;
  RationalFactors factors; /* of the matrix whose rows are the basis's columns */
  Number *values;          /* of the basic variables */
} RevisedSimplex;

void sparse_program_free(SparseProgram *program) {
  ARRAY_EACH (variable, &program->variables) {
    number_release(variable->cost);
    sparse_vector_free(&variable->column);
  }
  ARRAY_FREE(&program->variables);
  number_free_array(program->limits, program->rows);
}

/* ---- The basis ---- */

Number *dense_zeros(size_t count) {
  Number *numbers = memory_new(count, sizeof *numbers);
  for (size_t i = 0; i < count; i++) numbers[i] = NUMBER_ZERO;
  return numbers;
}

static Number dot(const SparseVector *vector, const Number *numbers) {
  Number sum = NUMBER_ZERO;
  ARRAY_EACH (entry, vector) number_add_product(&sum, entry->value, numbers[entry->index]);
  return sum;
}

static bool factor_basis(RevisedSimplex *simplex) {
  size_t rows = simplex->program->rows;
  SparseVector *columns = memory_new(rows, sizeof *columns);
  for (size_t i = 0; i < rows; i++) columns[i] = simplex->variables[simplex->basis[i]].column;
  rational_free(&simplex->factors);
  bool ok = rational_factor(columns, rows, simplex->budget, &simplex->factors) &&
            budget_spend(simplex->budget, 16 * simplex->program->variables.count);
  free(columns);
  if (!ok) return false;
  Number *limits = memory_new(rows, sizeof *limits);
  for (size_t i = 0; i < rows; i++) limits[i] = number_retain(simplex->program->limits[i]);
  number_free_array(simplex->values, rows);
  simplex->values = rational_solve_transposed(&simplex->factors, limits);
  return true;
}

static bool exchange(RevisedSimplex *simplex, size_t row, uint32_t entering) {
  INVARIANT(row < simplex->program->rows && entering != NO_NODE);
  simplex->basis[row] = entering;
  bool ok = factor_basis(simplex);
  INVARIANT(ok || simplex->budget->overrun);
  return ok;
}

/* `costs` is by variable. */
static Number *prices_of(const RevisedSimplex *simplex, const Number *costs) {
  Number *basic = memory_new(simplex->program->rows, sizeof *basic);
  for (size_t i = 0; i < simplex->program->rows; i++) basic[i] = number_retain(costs[simplex->basis[i]]);
  return rational_solve(&simplex->factors, basic);
}

/* What a unit of the variable would add to the objective. */
static Number gain_of(const RevisedSimplex *simplex, const Number *costs, const Number *prices, size_t j) {
  Number gain = dot(&simplex->variables[j].column, prices);
  number_replace(&gain, number_subtract(costs[j], gain));
  return gain;
}

/* ---- The dual method ---- */

/* The row of the first variable that is negative and may not be; or the number of rows. */
static size_t infeasible_row(const RevisedSimplex *simplex) {
  size_t rows = simplex->program->rows, first = rows;
  for (size_t i = 0; i < rows; i++)
    if (number_sign(simplex->values[i]) < 0 && !simplex->variables[simplex->basis[i]].is_free &&
        (first == rows || simplex->basis[i] < simplex->basis[first]))
      first = i;
  return first;
}

/* It lowers the cost of any variable that would gain. After the first step there is none. */
static uint32_t dual_ratio_test(const RevisedSimplex *simplex, Number *costs, size_t row) {
  size_t rows = simplex->program->rows;
  Number *unit = dense_zeros(rows), *prices = prices_of(simplex, costs), least = NUMBER_INFINITY;
  unit[row] = NUMBER_ONE;
  Number *inverse_row = rational_solve(&simplex->factors, unit);
  uint32_t entering = NO_NODE;
  for (uint32_t j = 0; j < simplex->program->variables.count; j++) {
    Number gain = gain_of(simplex, costs, prices, j), rate = dot(&simplex->variables[j].column, inverse_row);
    if (number_sign(gain) > 0) {
      number_replace(&costs[j], number_subtract(costs[j], gain));
      number_replace(&gain, NUMBER_ZERO);
    }
    Number ratio = number_sign(rate) < 0 ? number_divide(gain, rate) : NUMBER_INFINITY;
    if (number_less(ratio, least)) {
      number_replace(&least, number_retain(ratio));
      entering = j;
    }
    number_release(ratio);
    number_release(rate);
    number_release(gain);
  }
  number_release(least);
  number_free_array(inverse_row, rows);
  number_free_array(prices, rows);
  return entering;
}

static Number *costs_of(const SparseProgram *program) {
  Number *costs = memory_new(program->variables.count, sizeof *costs);
  for (size_t j = 0; j < program->variables.count; j++)
    costs[j] = number_retain(program->variables.items[j].cost);
  return costs;
}

static bool make_feasible(RevisedSimplex *simplex) {
  Number *costs = costs_of(simplex->program);
  bool ok = true;
  for (size_t row; ok && (row = infeasible_row(simplex)) < simplex->program->rows;)
    ok = exchange(simplex, row, dual_ratio_test(simplex, costs, row));
  number_free_array(costs, simplex->program->variables.count);
  return ok;
}

/* ---- The primal method ---- */

static uint32_t gaining_variable(const RevisedSimplex *simplex, const Number *costs, const Number *prices) {
  for (uint32_t j = 0; j < simplex->program->variables.count; j++) {
    Number gain = gain_of(simplex, costs, prices, j);
    int sign = number_sign(gain);
    number_release(gain);
    if (sign > 0) return j;
  }
  return NO_NODE;
}

static size_t primal_ratio_test(const RevisedSimplex *simplex, uint32_t entering) {
  size_t rows = simplex->program->rows, leaving = rows;
  Number *column = dense_zeros(rows), least = NUMBER_INFINITY;
  ARRAY_EACH (entry, &simplex->variables[entering].column) column[entry->index] = number_retain(entry->value);
  Number *rates = rational_solve_transposed(&simplex->factors, column);
  for (size_t i = 0; i < rows; i++) {
    if (number_sign(rates[i]) <= 0 || simplex->variables[simplex->basis[i]].is_free) continue;
    Number ratio = number_divide(simplex->values[i], rates[i]);
    int order = number_compare(ratio, least);
    if (order < 0 || (!order && simplex->basis[i] < simplex->basis[leaving])) {
      number_replace(&least, number_retain(ratio));
      leaving = i;
    }
    number_release(ratio);
  }
  number_release(least);
  number_free_array(rates, rows);
  return leaving;
}

/* Leaves the last prices in `dual`. */
static bool make_optimal(RevisedSimplex *simplex, Number *dual) {
  Number *costs = costs_of(simplex->program);
  uint32_t entering;
  do {
    Number *prices = prices_of(simplex, costs);
    for (size_t i = 0; i < simplex->program->rows; i++) number_replace(&dual[i], prices[i]);
    free(prices);
    entering = gaining_variable(simplex, costs, dual);
  } while (entering != NO_NODE && exchange(simplex, primal_ratio_test(simplex, entering), entering));
  number_free_array(costs, simplex->program->variables.count);
  return entering == NO_NODE;
}

bool sparse_program_solve(const SparseProgram *program, const uint32_t *start, Budget *budget, Number *primal,
                          Number *dual) {
  RevisedSimplex simplex = {program, program->variables.items, budget,
                            memory_copy(start, program->rows, sizeof *start),
                            .values = dense_zeros(program->rows)};
  sparse_program_guess(program, simplex.basis, budget);
  bool ok = factor_basis(&simplex);
  if (!ok && !budget->overrun) {
    memcpy(simplex.basis, start, program->rows * sizeof *start);
    ok = factor_basis(&simplex);
  }
  ok = ok && make_feasible(&simplex) && make_optimal(&simplex, dual);
  for (size_t j = 0; j < program->variables.count; j++) primal[j] = NUMBER_ZERO;
  for (size_t i = 0; i < program->rows; i++) primal[simplex.basis[i]] = simplex.values[i];
  rational_free(&simplex.factors);
  free(simplex.values);
  free(simplex.basis);
  return ok;
}
