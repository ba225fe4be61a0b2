#include "tests/helpers/testing.h"

#include "runtime/linalg/modular.h"
#include "runtime/matrix/matrix.h"

static Matrix game(size_t rows, size_t columns, const int64_t *entries) {
  Matrix matrix = matrix_new(rows, columns);
  for (size_t i = 0; i < rows * columns; i++) matrix.entries[i] = number_of_int(entries[i]);
  return matrix;
}

static Matrix exam(void) {
  return game(3, 5, (int64_t[]){-1, 4, 2, 1, 5, 7, 0, 8, 4, 1, -3, -1, 4, 0, 0});
}

static void assert_ratio(Number x, int64_t numerator, int64_t denominator) {
  assert_true(number_equal(x, number_of_ratio(numerator, denominator)));
}

static void saddles_are_listed_row_by_row(void **state) {
  (void)state;
  Matrix matrix = game(2, 3, (int64_t[]){0, 9, 1, 2, 5, 2});
  MatrixCells saddles = matrix_saddles(&matrix);
  assert_int_equal(saddles.count, 2);
  assert_memory_equal(saddles.items, ((MatrixCell[]){{1, 0}, {1, 2}}), 2 * sizeof(MatrixCell));
  ARRAY_FREE(&saddles);
  matrix_free(&matrix);
}

static void assert_steps(Matrix matrix, const char *expected) {
  Budget budget = {0};
  Dominance dominance;
  Buffer text = {0};
  assert_true(dominance_find(&matrix, &budget, &dominance));
  ARRAY_EACH (step, &dominance.steps)
    buffer_format(&text, "%c%zu%c%zu ", "rc"[step->side], step -> removed + 1, "?=~<"[step->kind],
                  step -> by + 1);
  assert_string_equal(buffer_string(&text), expected);
  buffer_free(&text);
  dominance_free(&dominance);
  matrix_free(&matrix);
}

static void dominance_names_a_survivor(void **state) {
  (void)state;
  assert_steps(exam(), "r3<2 c3<1 c5<2 ");
  assert_steps(game(3, 1, (int64_t[]){1, 2, 3}), "r1<3 r2<3 ");
  assert_steps(game(2, 2, (int64_t[]){0, 0, 0, 0}), "r2=1 c2=1 ");
  assert_steps(game(2, 2, (int64_t[]){1, 3, 0, 4}), "c2<1 r2<1 ");
  assert_steps(game(2, 2, (int64_t[]){1, 3, 1, 4}), "r1~2 c2<1 ");
}

static void the_certificate_refuses_wrong_answers(void **state) {
  (void)state;
  Matrix matrix = exam();
  Budget budget = {0};
  MatrixSolution solution;
  assert_true(matrix_solve(&matrix, &budget, &solution));
  assert_ratio(solution.value, 16, 7);
  assert_true(matrix_certify(&matrix, &solution, &budget));
  Number *x = solution.strategy[MATRIX_ROWS];
  const struct {
    Number *place, wrong;
  } faults[] = {{&solution.value, number_of_ratio(15, 7)},
                {&solution.value, number_of_ratio(17, 7)},
                {&x[0], NUMBER_ONE},
                {&solution.strategy[MATRIX_COLUMNS][1], NUMBER_ZERO}};
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    Number right = *faults[i].place;
    *faults[i].place = faults[i].wrong;
    assert_false(matrix_certify(&matrix, &solution, &budget));
    *faults[i].place = right;
  }
  matrix_solution_free(&solution);
  matrix_free(&matrix);
}

static void the_certificate_refuses_negative_probabilities(void **state) {
  (void)state;
  Matrix matrix = game(2, 1, (int64_t[]){1, 1});
  Budget budget = {0};
  MatrixSolution solution = matrix_solution_new(2, 1, MATRIX_BY_SADDLE);
  solution.value = solution.strategy[MATRIX_COLUMNS][0] = NUMBER_ONE;
  solution.strategy[MATRIX_ROWS][0] = number_of_int(2);
  solution.strategy[MATRIX_ROWS][1] = number_of_int(-1);
  assert_false(matrix_certify(&matrix, &solution, &budget));
  matrix_solution_free(&solution);
  matrix_free(&matrix);
}

static void lifting_solves_a_system_and_its_transpose(void **state) {
  (void)state;
  Matrix a = game(2, 2, (int64_t[]){0, 3, -7, 2});
  const Number b[] = {NUMBER_ONE, NUMBER_ONE};
  const int64_t over_21[2][2] = {{-1, 7}, {9, -3}};
  Budget budget = {0};
  ModularFactors factors;
  assert_true(modular_factor(a.entries, 2, &budget, &factors));
  for (int transposed = 0; transposed < 2; transposed++) {
    Fractions x;
    assert_true(lifting_solve(a.entries, &factors, transposed, b, &budget, &x));
    for (size_t i = 0; i < 2; i++)
      assert_ratio(number_divide(x.numerators[i], x.denominator), over_21[transposed][i], 21);
    fractions_free(&x);
  }
  modular_free(&factors);
  matrix_free(&a);
}

/* Its determinant is a multiple of the prime, whatever is added to the entries. */
static void a_game_singular_modulo_the_prime_is_pivoted(void **state) {
  (void)state;
  Matrix matrix = matrix_new(5, 5);
  for (size_t i = 0; i < 25; i++) matrix.entries[i] = number_of_int(i % 6 ? 0 : (int64_t)MODULAR_PRIME);
  Budget budget = {0};
  MatrixSolution solution;
  assert_true(matrix_solve(&matrix, &budget, &solution));
  assert_int_equal(solution.method, MATRIX_BY_PIVOTING);
  number_replace(&solution.value, number_multiply(solution.value, number_of_int(5)));
  assert_ratio(solution.value, (int64_t)MODULAR_PRIME, 1);
  matrix_solution_free(&solution);
  matrix_free(&matrix);
}

static void a_spent_budget_stops_every_method(void **state) {
  (void)state;
  Matrix matrix = exam();
  Budget budget = {.overrun = OVERRUN_TIME};
  MatrixSolution solution;
  assert_false(matrix_solve(&matrix, &budget, &solution));
  assert_false(matrix_solve_by(&matrix, MATRIX_BY_LIFTING, &budget, &solution));
  assert_false(matrix_solve_by(&matrix, MATRIX_BY_PIVOTING, &budget, &solution));
  matrix_free(&matrix);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(saddles_are_listed_row_by_row),
      cmocka_unit_test(dominance_names_a_survivor),
      cmocka_unit_test(the_certificate_refuses_wrong_answers),
      cmocka_unit_test(the_certificate_refuses_negative_probabilities),
      cmocka_unit_test(lifting_solves_a_system_and_its_transpose),
      cmocka_unit_test(a_game_singular_modulo_the_prime_is_pivoted),
      cmocka_unit_test(a_spent_budget_stops_every_method),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
