/* Random games of awkward kinds: the two routes agree, and their answers hold in plain rational
   arithmetic. */
#include "tests/helpers/testing.h"

#include "runtime/matrix/bimatrix.h"
#include "support/random.h"

typedef Number Entry(Random *random, int64_t i, int64_t j);

static Number ordinary(Random *random, int64_t i, int64_t j) {
  (void)i, (void)j;
  return number_of_ratio(random_between(random, -100, 100), random_between(random, 1, 6));
}

static Number degenerate(Random *random, int64_t i, int64_t j) {
  (void)i, (void)j;
  return number_of_int(random_between(random, -1, 1));
}

/* whole + factor * 10^exponent */
static Number with_power(int64_t whole, int64_t factor, int64_t exponent) {
  Number x = number_power(number_of_int(10), exponent);
  number_replace(&x, number_multiply(x, number_of_int(factor)));
  number_replace(&x, number_add(x, number_of_int(whole)));
  return x;
}

/* Ties that are broken only in the thirtieth digit. */
static Number nearly_degenerate(Random *random, int64_t i, int64_t j) {
  (void)i, (void)j;
  int64_t whole = random_between(random, 0, 1);
  return with_power(whole, random_between(random, -9, 9), -30);
}

static Number hilbert(Random *random, int64_t i, int64_t j) {
  (void)random;
  return number_of_ratio((i + j) % 2 ? -1 : 1, i + j + 1);
}

/* Far beyond the range of a double, in both directions. */
static Number huge(Random *random, int64_t i, int64_t j) {
  (void)i, (void)j;
  int64_t factor = random_between(random, -9, 9);
  return with_power(0, factor, 200 * random_between(random, -2, 2));
}

static Matrix random_game(Random *random, Entry *entry, int64_t least, int64_t most) {
  int64_t rows = random_between(random, least, most), columns = random_between(random, least, most);
  Matrix matrix = matrix_new((size_t)rows, (size_t)columns);
  for (int64_t i = 0; i < rows * columns; i++) matrix.entries[i] = entry(random, i / columns, i % columns);
  return matrix;
}

static void assert_optimal(const Matrix *matrix, const MatrixSolution *solution, MatrixSide side) {
  for (size_t reply = 0; reply < matrix_strategies(matrix, matrix_opponent(side)); reply++) {
    Number payoff = NUMBER_ZERO, total = NUMBER_ZERO;
    for (size_t own = 0; own < matrix_strategies(matrix, side); own++) {
      Number p = solution->strategy[side][own];
      Number term = number_multiply(p, matrix_payoff(matrix, side, own, reply));
      assert_true(number_sign(p) >= 0);
      number_replace(&payoff, number_add(payoff, term));
      number_replace(&total, number_add(total, p));
      number_release(term);
    }
    assert_true(number_equal(total, NUMBER_ONE));
    assert_true(matrix_preference(side, payoff, solution->value) >= 0);
    number_release(payoff);
  }
}

/* Whether the method found an answer, which must then be right. */
static bool agrees(const Matrix *matrix, MatrixMethod method, Number value) {
  Budget budget = {0};
  MatrixSolution solution;
  if (!matrix_solve_by(matrix, method, &budget, &solution)) return false;
  assert_true(number_equal(solution.value, value));
  matrix_solution_free(&solution);
  return true;
}

/* How many of the games the fast route could not certify, so that they fell back on slower ones. */
static int fallbacks(Entry *entry, int games, int64_t least, int64_t most) {
  Random random = {(uint64_t)games};
  int count = 0;
  while (games--) {
    Matrix matrix = random_game(&random, entry, least, most);
    Budget budget = {0};
    MatrixSolution solution;
    assert_true(matrix_solve(&matrix, &budget, &solution));
    assert_optimal(&matrix, &solution, MATRIX_ROWS);
    assert_optimal(&matrix, &solution, MATRIX_COLUMNS);
    assert_true(agrees(&matrix, MATRIX_BY_PIVOTING, solution.value));
    count += !agrees(&matrix, MATRIX_BY_LIFTING, solution.value) && solution.method > MATRIX_BY_LIFTING;
    matrix_solution_free(&solution);
    matrix_free(&matrix);
  }
  return count;
}

static void the_fast_route_solves_ordinary_games(void **state) {
  (void)state;
  assert_int_equal(fallbacks(ordinary, 300, 1, 10), 0);
  assert_int_equal(fallbacks(ordinary, 3, 33, 40), 0);
}

static void the_fast_route_solves_degenerate_games(void **state) {
  (void)state;
  assert_int_equal(fallbacks(degenerate, 1000, 1, 10), 0);
  assert_int_equal(fallbacks(degenerate, 5, 33, 40), 0);
}

static void pivoting_solves_what_floating_point_cannot(void **state) {
  (void)state;
  assert_in_range(fallbacks(nearly_degenerate, 100, 5, 10), 1, 99);
  assert_in_range(fallbacks(hilbert, 20, 4, 18), 1, 19);
  assert_in_range(fallbacks(huge, 30, 3, 7), 1, 29);
}

static void assert_solved_by_more_digits(Entry *entry, int64_t size) {
  Random random = {(uint64_t)size};
  Matrix matrix = random_game(&random, entry, size, size);
  Budget budget = {0};
  MatrixSolution solution;
  assert_true(matrix_solve(&matrix, &budget, &solution));
  assert_int_equal(solution.method, MATRIX_BY_PRECISION);
  assert_true(agrees(&matrix, MATRIX_BY_PIVOTING, solution.value));
  matrix_solution_free(&solution);
  matrix_free(&matrix);
}

/* Rows that differ in size by up to sixty digits. */
static Number badly_scaled(Random *random, int64_t i, int64_t j) {
  (void)j;
  return with_power(0, random_between(random, -99, 99), 15 * (i % 5));
}

static void more_digits_spare_larger_games_the_pivoting(void **state) {
  (void)state;
  assert_solved_by_more_digits(hilbert, 24);
  assert_solved_by_more_digits(badly_scaled, 20);
}

static void assert_crossing(const PayoffGraph *graph, const MatrixSolution *solution) {
  const PayoffLine *rising = &graph->lines.items[graph->crossing[0]];
  const PayoffLine *falling = &graph->lines.items[graph->crossing[1]];
  assert_true(rising->worthwhile && falling->worthwhile);
  assert_true(number_sign(rising->slope) >= 0 && number_sign(falling->slope) <= 0);
  Number best = graph->envelope.items[1];
  for (size_t i = 3; i < graph->envelope.count; i += 2)
    if (matrix_preference(graph->side, graph->envelope.items[i], best) > 0) best = graph->envelope.items[i];
  assert_true(number_equal(best, solution->value));
  for (size_t i = 0; i < graph->lines.count; i++) {
    const PayoffLine *line = &graph->lines.items[i];
    assert_true(line->worthwhile ||
                !number_sign(solution->strategy[matrix_opponent(graph->side)][line->reply]));
  }
}

static Number digit(Random *random, int64_t i, int64_t j) {
  (void)i, (void)j;
  return number_of_int(random_between(random, 0, 6));
}

static void mixed_solutions_lie_where_lines_cross(void **state) {
  (void)state;
  Random random = {5};
  int crossings = 0;
  for (int game = 0; game < 3000; game++) {
    Matrix matrix = random_game(&random, digit, 2, 6);
    Budget budget = {0};
    Dominance dominance;
    MatrixSolution solution;
    PayoffGraph graph = {0};
    assert_true(dominance_find(&matrix, &budget, &dominance));
    assert_true(matrix_solve(&matrix, &budget, &solution));
    ARRAY_EACH (step, &dominance.steps)
      assert_int_equal(number_sign(solution.strategy[step->side][step->removed]), 0);
    if (solution.method != MATRIX_BY_SADDLE && payoff_graph_make(&matrix, &dominance, &solution, &graph)) {
      assert_crossing(&graph, &solution);
      crossings++;
    }
    payoff_graph_free(&graph);
    matrix_solution_free(&solution);
    dominance_free(&dominance);
    matrix_free(&matrix);
  }
  assert_true(crossings > 500);
}

static void assert_dominates(const Bimatrix *game, const Dominance *dominance, const DominanceStep *step) {
  const Matrix *own = &game->own[step->side];
  assert_int_equal(number_sign(step->mixture[step->removed]), 0);
  ARRAY_EACH (reply, &dominance->kept[matrix_opponent(step->side)]) {
    Number mean = matrix_expected(own, MATRIX_COLUMNS, *reply, step->mixture);
    assert_true(number_compare(mean, *matrix_at(own, step->removed, *reply)) >=
                (step->kind == DOMINATION_STRICT));
    number_release(mean);
  }
}

static void mixtures_dominate_and_keep_the_value(void **state) {
  (void)state;
  Random random = {6};
  int mixtures = 0;
  for (int round = 0; round < 500; round++) {
    Matrix matrix = random_game(&random, digit, 3, 6);
    Bimatrix game = bimatrix_of_zero_sum(&matrix);
    Budget budget = {0};
    Dominance dominance = dominance_start(&matrix);
    MatrixSolution solution;
    assert_true(matrix_solve(&matrix, &budget, &solution));
    assert_true(dominance_remove_by_mixtures(&game, DOMINATION_EQUAL, &solution, &budget, &dominance));
    ARRAY_EACH (step, &dominance.steps) {
      if (step->mixture) assert_dominates(&game, &dominance, step);
      mixtures += step->mixture != NULL;
    }
    Matrix reduced = dominance_reduced_game(&matrix, &dominance, MATRIX_ROWS);
    assert_true(agrees(&reduced, MATRIX_BY_PIVOTING, solution.value));
    matrix_free(&reduced);
    matrix_solution_free(&solution);
    dominance_free(&dominance);
    bimatrix_free(&game);
    matrix_free(&matrix);
  }
  assert_true(mixtures > 100);
}

/* Each tableau must be the Gauss-Jordan step from the one before, in plain fractions. */
static void assert_pivoted(const SimplexStep *step, const Matrix *next) {
  const Matrix *table = &step->table;
  for (size_t j = 0; j < table->columns; j++) {
    Number scaled =
        number_divide(*matrix_at(table, step->leaving, j), *matrix_at(table, step->leaving, step->entering));
    for (size_t i = 0; i < table->rows; i++) {
      Number undone = number_retain(*matrix_at(next, i, j));
      if (i != step->leaving) number_add_product(&undone, scaled, *matrix_at(table, i, step->entering));
      assert_true(number_equal(undone, i == step->leaving ? scaled : *matrix_at(table, i, j)));
      number_release(undone);
    }
    number_release(scaled);
  }
}

static void tableaux_follow_one_another_to_the_value(void **state) {
  (void)state;
  Random random = {7};
  for (int round = 0; round < 200; round++) {
    Matrix matrix = random_game(&random, round % 2 ? ordinary : degenerate, 1, 6);
    Number shift = matrix_shift_to_positive(matrix_least(&matrix));
    SimplexSteps steps;
    assert_true(matrix_simplex_steps(&matrix, shift, &(Budget){0}, &steps));
    for (size_t i = 1; i < steps.count; i++) assert_pivoted(&steps.items[i - 1], &steps.items[i].table);
    const Matrix *last = &ARRAY_LAST(&steps).table;
    Number value = number_divide(NUMBER_ONE, *matrix_at(last, last->rows - 1, last->columns - 1));
    number_replace(&value, number_subtract(value, shift));
    assert_true(agrees(&matrix, MATRIX_BY_PIVOTING, value));
    number_release(value);
    matrix_simplex_steps_free(&steps);
    matrix_free(&matrix);
  }
}

static bool is_improved_on(const Bimatrix *game, MatrixCell cell) {
  const Matrix *left = &game->own[MATRIX_ROWS];
  for (size_t i = 0; i < left->rows * left->columns; i++) {
    int gains[2];
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
      gains[side] =
          number_compare(*bimatrix_at(game, side, (MatrixCell){i / left->columns, i % left->columns}),
                         *bimatrix_at(game, side, cell));
    if (gains[0] >= 0 && gains[1] >= 0 && gains[0] + gains[1]) return true;
  }
  return false;
}

static void pareto_optima_are_those_that_nothing_improves_on(void **state) {
  (void)state;
  Random random = {8};
  for (int round = 0; round < 300; round++) {
    Bimatrix game = {{random_game(&random, digit, 4, 4), random_game(&random, digit, 4, 4)}};
    MatrixCells optima = bimatrix_pareto_optima(&game);
    size_t found = 0;
    for (size_t i = 0; i < 16; i++) {
      MatrixCell cell = {i / 4, i % 4};
      if (is_improved_on(&game, cell)) continue;
      assert_true(found < optima.count);
      assert_memory_equal(&optima.items[found++], &cell, sizeof cell);
    }
    assert_int_equal(found, optima.count);
    ARRAY_FREE(&optima);
    bimatrix_free(&game);
  }
}

/* The search stops at each of its polls in turn. */
static void a_search_for_equilibria_may_stop_anywhere(void **state) {
  (void)state;
  Random random = {9};
  Bimatrix game = {{random_game(&random, digit, 8, 8), random_game(&random, digit, 8, 8)}};
  size_t stops = 0;
  for (bool done = false; !done; stops += !done) {
    Budget budget = {.until_poll = (int64_t)stops * 997, .work_limit = 1, .work = 1};
    Equilibria equilibria;
    done = equilibria_find(&game, &budget, &equilibria);
    assert_true(done == !budget.overrun);
    equilibria_free(&equilibria);
  }
  assert_true(stops > 10);
  bimatrix_free(&game);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_fast_route_solves_ordinary_games),
      cmocka_unit_test(the_fast_route_solves_degenerate_games),
      cmocka_unit_test(pivoting_solves_what_floating_point_cannot),
      cmocka_unit_test(more_digits_spare_larger_games_the_pivoting),
      cmocka_unit_test(mixed_solutions_lie_where_lines_cross),
      cmocka_unit_test(mixtures_dominate_and_keep_the_value),
      cmocka_unit_test(tableaux_follow_one_another_to_the_value),
      cmocka_unit_test(pareto_optima_are_those_that_nothing_improves_on),
      cmocka_unit_test(a_search_for_equilibria_may_stop_anywhere),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
