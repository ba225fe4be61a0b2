/* The check on every answer. It reads only the game and the answer, not the work that led from one to the
   other. */
#include "runtime/matrix/matrix.h"
#include "runtime/number/integers.h"

/* A mixed strategy as whole weights on the strategies that it plays. */
typedef struct Mix {
  size_t *played, count;
  Number *weights, total;
} Mix;

static Mix mix_of(const Number *probabilities, size_t count) {
  Mix mix = {.played = memory_new(count, sizeof(size_t)), .weights = memory_new(count, sizeof(Number))};
  for (size_t i = 0; i < count; i++) {
    if (!number_sign(probabilities[i])) continue;
    mix.played[mix.count] = i;
    mix.weights[mix.count++] = number_retain(probabilities[i]);
  }
  mix.total = integers_clear_denominators(mix.weights, mix.count);
  return mix;
}

static bool is_distribution(const Mix *mix) {
  const Number one = NUMBER_ONE;
  Number sum = integers_dot(&one, 0, mix->weights, mix->count);
  bool good = number_equal(sum, mix->total);
  number_release(sum);
  for (size_t i = 0; i < mix->count; i++) good = good && number_sign(mix->weights[i]) > 0;
  return good;
}

/* The expected payoff times the mix's total. */
static Number weighted_payoff(const Matrix *matrix, MatrixSide side, const Mix *mix, size_t reply) {
  Number *payoffs = memory_new(mix->count, sizeof *payoffs);
  for (size_t i = 0; i < mix->count; i++)
    payoffs[i] = number_retain(matrix_payoff(matrix, side, mix->played[i], reply));
  Number denominator = integers_clear_denominators(payoffs, mix->count);
  Number sum = integers_dot(payoffs, 1, mix->weights, mix->count);
  number_replace(&sum, number_divide(sum, denominator));
  number_release(denominator);
  number_free_array(payoffs, mix->count);
  return sum;
}

static bool secures_value(const Matrix *matrix, MatrixSide side, const MatrixSolution *solution,
                          Budget *budget) {
  Mix mix = mix_of(solution->strategy[side], solution->count[side]);
  Number promised = number_multiply(solution->value, mix.total);
  bool good = is_distribution(&mix);
  for (size_t reply = 0; good && reply < matrix_strategies(matrix, matrix_opponent(side)); reply++) {
    Number payoff = weighted_payoff(matrix, side, &mix, reply);
    good = matrix_preference(side, payoff, promised) >= 0 &&
           budget_spend(budget, mix.count * (1 + number_size(payoff) / 512));
    number_release(payoff);
  }
  number_release(promised);
  number_release(mix.total);
  number_free_array(mix.weights, mix.count);
  free(mix.played);
  return good;
}

bool matrix_certify(const Matrix *matrix, const MatrixSolution *solution, Budget *budget) {
  return secures_value(matrix, MATRIX_ROWS, solution, budget) &&
         secures_value(matrix, MATRIX_COLUMNS, solution, budget);
}
