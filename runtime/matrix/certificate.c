/* The check on every answer. It reads only the game and the answer, not the work that led from one to the
   other. */
#include "runtime/matrix/matrix.h"
#include "runtime/number/integers.h"

/* The sum of payoff * weight over the player's strategies. The weights are integers. */
static Number weighted_payoff(const Matrix *matrix, MatrixSide side, const Number *weights, size_t reply) {
  size_t count = matrix_strategies(matrix, side);
  Number *payoffs = memory_new(count, sizeof *payoffs);
  for (size_t i = 0; i < count; i++)
    payoffs[i] = number_sign(weights[i]) ? number_retain(matrix_payoff(matrix, side, i, reply)) : NUMBER_ZERO;
  Number denominator = integers_clear_denominators(payoffs, count);
  Number sum = integers_dot(payoffs, 1, weights, count);
  number_replace(&sum, number_divide(sum, denominator));
  number_release(denominator);
  number_free_array(payoffs, count);
  return sum;
}

/* The probabilities are taken as whole weights out of a total, which spares a gcd for each term. */
static bool secures_value(const Matrix *matrix, MatrixSide side, const MatrixSolution *solution,
                          Budget *budget) {
  size_t count = solution->count[side];
  Number *weights = memory_new(count, sizeof *weights);
  for (size_t i = 0; i < count; i++) weights[i] = number_retain(solution->strategy[side][i]);
  Number total = integers_clear_denominators(weights, count);
  Number sum = integers_dot(&NUMBER_ONE, 0, weights, count),
         promised = number_multiply(solution->value, total);
  bool good = number_equal(sum, total);
  for (size_t i = 0; i < count; i++) good = good && number_sign(weights[i]) >= 0;
  for (size_t reply = 0; good && reply < matrix_strategies(matrix, matrix_opponent(side)); reply++) {
    Number payoff = weighted_payoff(matrix, side, weights, reply);
    good = matrix_preference(side, payoff, promised) >= 0 &&
           budget_spend(budget, count * (1 + number_size(payoff) / 512));
    number_release(payoff);
  }
  number_release(promised);
  number_release(sum);
  number_release(total);
  number_free_array(weights, count);
  return good;
}

bool matrix_certify(const Matrix *matrix, const MatrixSolution *solution, Budget *budget) {
  return secures_value(matrix, MATRIX_ROWS, solution, budget) &&
         secures_value(matrix, MATRIX_COLUMNS, solution, budget);
}
