/* The exact simplex method makes up for a bad guess. */
#include "tests/helpers/testing.h"

#include "runtime/linalg/sparse_program.h"

static void add_variable(SparseProgram *program, int64_t cost, int64_t first, int64_t second) {
  ProgramVariable variable = {.cost = number_of_int(cost)};
  if (first) ARRAY_PUSH(&variable.column, {0, number_of_int(first)});
  if (second) ARRAY_PUSH(&variable.column, {1, number_of_int(second)});
  ARRAY_PUSH(&program->variables, variable);
}

/* Maximize 2x + 3y, with x + 2y <= 3 and 10^7 (x + 2y) <= 2 * 10^6. The guess cuts the large entries down to
   10^6, and so takes both x and y, whose true columns are parallel. The optimum is x = 1/5. */
static void singular_guess_is_dropped(void **state) {
  (void)state;
  SparseProgram program = {2, .limits = dense_zeros(2)};
  program.limits[0] = number_of_int(3);
  program.limits[1] = number_of_int(2000000);
  add_variable(&program, 2, 1, 10000000);
  add_variable(&program, 3, 2, 20000000);
  add_variable(&program, 0, 1, 0);
  add_variable(&program, 0, 0, 1);
  Budget budget = {0};
  uint32_t start[] = {2, 3}, guess[] = {2, 3};
  sparse_program_guess(&program, guess, &budget);
  assert_int_equal(guess[0] + guess[1], 0 + 1);

  Number primal[4] = {0}, dual[2] = {0};
  assert_true(sparse_program_solve(&program, start, &budget, primal, dual));
  assert_true(number_equal(primal[0], number_of_ratio(1, 5)));
  assert_true(number_equal(primal[1], NUMBER_ZERO));
  assert_true(number_equal(dual[1], number_of_ratio(1, 5000000)));
  sparse_program_free(&program);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(singular_guess_is_dropped)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
