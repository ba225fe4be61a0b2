/* Random systems: the solution must satisfy its equations, and the estimate must be near it. */
#include <math.h>

#include "runtime/linalg/linear.h"
#include "support/random.h"
#include "tests/helpers/testing.h"

static Number random_constant(Random *random) {
  Number x = number_of_ratio(random_between(random, -9, 9), random_between(random, 1, 4));
  if (random_below(random, 20)) return x;
  Number huge = number_power(number_of_ratio(7, 3), random_between(random, -90, 90));
  number_replace(&x, number_add(x, huge));
  number_release(huge);
  return x;
}

/* Each row leaks, or leads to the one before. */
static LinearSystem random_system(Random *random, uint32_t count) {
  LinearSystem system = {0};
  for (uint32_t row = 0; row < count; row++) {
    int64_t terms = random_between(random, 0, 4), shares = terms + (!row || !random_below(random, 3));
    for (int64_t term = 0; term < terms; term++)
      linear_add_term(&system, row && !term ? row - 1 : (uint32_t)random_below(random, count),
                      number_of_ratio(1, shares));
    Number constant = random_constant(random);
    linear_end_row(&system, constant);
    number_release(constant);
  }
  return system;
}

static void assert_solves(const LinearSystem *system, const Number *x) {
  for (size_t row = 0; row < system->constants.count; row++) {
    Number sum = number_retain(system->constants.items[row]);
    EACH_EDGE (term, &system->pattern, row) {
      Number product = number_multiply(system->weights.items[term], x[system->pattern.targets.items[term]]);
      number_replace(&sum, number_add(sum, product));
      number_release(product);
    }
    assert_true(number_equal(sum, x[row]));
    number_release(sum);
  }
}

static void assert_estimated(const LinearSystem *system, const Number *x) {
  size_t count = system->constants.count;
  double *rough = memory_new(count, sizeof *rough), largest = 0;
  assert_true(linear_estimate(system, &(Budget){0}, rough));
  for (size_t row = 0; row < count; row++) largest = fmax(largest, fabs(number_to_double(x[row])));
  for (size_t row = 0; row < count; row++)
    assert_true(fabs(rough[row] - number_to_double(x[row])) <= 1e-9 * (1 + largest));
  free(rough);
}

static void solutions_satisfy_their_equations(void **state) {
  (void)state;
  Random random = {1};
  for (uint32_t round = 0; round < 3000; round++) {
    uint32_t count = (uint32_t)random_below(&random, round % 50 ? 8 : 150);
    LinearSystem system = random_system(&random, count);
    Number *x = memory_new(count, sizeof *x);
    assert_true(linear_solve(&system, &(Budget){0}, x));
    assert_solves(&system, x);
    assert_estimated(&system, x);
    number_free_array(x, count);
    linear_free(&system);
  }
}

static LinearSystem ring(uint32_t count, Number weight) {
  LinearSystem system = {0};
  for (uint32_t row = 0; row < count; row++) {
    linear_add_term(&system, (row + 1) % count, row ? NUMBER_ONE : weight);
    linear_end_row(&system, NUMBER_ONE);
  }
  return system;
}

static void a_chain_that_never_ends_is_refused(void **state) {
  (void)state;
  for (uint32_t count = 1; count < 4; count++) {
    LinearSystem system = ring(count, NUMBER_ONE);
    Number x[3];
    double rough[3];
    assert_false(linear_solve(&system, &(Budget){0}, x));
    assert_false(linear_estimate(&system, &(Budget){0}, rough));
    linear_free(&system);
  }
}

static void a_determinant_that_the_first_prime_divides_is_no_obstacle(void **state) {
  (void)state;
  Number weight = number_of_ratio(57, INT64_C(1) << 62), x[2];
  LinearSystem system = ring(2, weight);
  assert_true(linear_solve(&system, &(Budget){0}, x));
  assert_solves(&system, x);
  number_release(x[0]);
  number_release(x[1]);
  number_release(weight);
  linear_free(&system);
}

static void a_spent_budget_stops_it(void **state) {
  (void)state;
  LinearSystem system = ring(3, number_of_ratio(1, 2));
  Number x[3];
  assert_false(linear_solve(&system, &(Budget){.overrun = OVERRUN_TIME}, x));
  linear_free(&system);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(solutions_satisfy_their_equations),
      cmocka_unit_test(a_chain_that_never_ends_is_refused),
      cmocka_unit_test(a_determinant_that_the_first_prime_divides_is_no_obstacle),
      cmocka_unit_test(a_spent_budget_stops_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
