/* Estimates against the exact solver, on random and on ill-conditioned processes. */
#include "runtime/solve/estimate/estimator.h"

#include "runtime/solve/estimate/graph.h"
#include "runtime/solve/minimax/solver.h"
#include "runtime/solve/solver.h"
#include "support/random.h"
#include "tests/helpers/nature_space.h"
#include "tests/helpers/testing.h"

enum { MOST_STATES = 24, ROUNDS = 200 };

typedef struct Mixture {
  Total total;
  int discount_scale; /* the discount is 1 - 1/this, or 1 for 0 */
  bool adversary, rare_events, splits;
  int least_amount;
  int least_share; /* in percent, of the processes with a value, that must get an estimate */
} Mixture;

static int roll(Random *random, int sides) {
  return (int)random_below(random, (uint64_t)sides);
}

static void write_tree(Buffer *text, Random *random, const Mixture *mixture, int count, int depth) {
  int kind = roll(random, 3 + 4 * depth);
  if (kind <= 1 && depth < 2) {
    bool is_chance = kind == 0 || !mixture->adversary;
    int scale = mixture->rare_events && roll(random, 2) ? 9999991 : 7, share = 1 + roll(random, 6);
    buffer_add(text, is_chance ? "(" : "[");
    for (int branch = 0; branch < 2; branch++, share = scale - share) {
      if (is_chance) buffer_format(text, "%d/%d:", share, scale);
      write_tree(text, random, mixture, count, depth + 1);
      buffer_add(text, " ");
    }
    buffer_add(text, is_chance ? ")" : "]");
    return;
  }
  if (!roll(random, 60))
    buffer_add(text, "inf");
  else
    buffer_format(text, "%d/3", roll(random, 2) * (mixture->least_amount + roll(random, 9)));
  if (!mixture->splits && (roll(random, 14) || (mixture->total == TOTAL_AVERAGE && mixture->adversary)))
    buffer_format(text, ">%d", roll(random, count));
  for (int parts = mixture->splits && count > 0 ? roll(random, 3) : 0, part = 0; part < parts; part++)
    buffer_format(text, "%c%d", part ? '+' : '>', roll(random, count));
}

/* With splits, a state leads only to earlier ones. */
static NatureSpace *random_space(const Mixture *mixture, uint64_t seed) {
  Random random = {seed};
  Buffer text = {0};
  int count = 1 + roll(&random, seed % 4 ? 6 : MOST_STATES);
  for (int state = 0; state < count; state++) {
    if (state) buffer_add(&text, "; ");
    if (!roll(&random, 8)) {
      buffer_format(&text, "=%d/7", roll(&random, 40) - 20);
      continue;
    }
    for (int moves = roll(&random, 20) ? 1 + roll(&random, 3) : 0; moves--;) {
      write_tree(&text, &random, mixture, mixture->splits ? state : count, 0);
      if (moves) buffer_add(&text, ", ");
    }
  }
  NatureSpace *space = nature_space_parse(buffer_string(&text));
  buffer_free(&text);
  int scale = mixture->discount_scale;
  space->space.objective =
      (Objective){mixture->total, scale ? number_of_ratio(scale - 1, scale) : NUMBER_ONE, NUMBER_ZERO};
  return space;
}

/* ---- Checks ---- */

static void assert_between(double lower, Number x, double upper) {
  mpq_t bound;
  mpq_init(bound);
  NumberView view;
  mpq_set_d(bound, lower);
  assert_true(mpq_cmp(bound, number_view(x, &view)) <= 0);
  mpq_set_d(bound, upper);
  assert_true(mpq_cmp(bound, number_view(x, &view)) >= 0);
  mpq_clear(bound);
}

static void assert_near(const Result *a, const Result *b, double within) {
  assert_int_equal(a->feasible, b->feasible);
  if (!a->feasible) return;
  Number error = number_subtract(a->lower, b->lower);
  assert_between(-within, error, within);
  number_release(error);
}

typedef struct Trial {
  NatureSpace *space;
  Budget budget;
  SolveContext context;
  MdpSolver *exact;
} Trial;

static void trial_start(Trial *trial, NatureSpace *space) {
  *trial = (Trial){space, .exact = mdp_new(&space->space)};
  trial->context = solve_context_start(&space->space, &trial->budget);
}

static void trial_free(Trial *trial) {
  mdp_free(trial->exact);
  solve_context_free(&trial->context);
  nature_space_free(trial->space);
}

static bool solve_exactly(Trial *trial, Word state, Request request, Result *result) {
  *result = (Result){0};
  return mdp_solve(trial->exact, &trial->context, &state, request, result);
}

/* With no gap to aim for, the bounds are as tight as rounding lets them be, so a lost rounding error shows.
 */
static bool check_tightest_bounds(Trial *trial, Word start) {
  FloatTable table = {.states = mdp_new(&trial->space->space)};
  FloatGraph graph;
  Indices ids = {0};
  assert_true(float_read(&table, &trial->context, results_id(table.states, &start), NO_MOVE, &graph, &ids));
  FloatBounds bounds[ids.count];
  uint32_t choices[ids.count];
  bool is_average = trial->space->space.objective.total == TOTAL_AVERAGE;
  bool proven = float_analyse(&graph) &&
                (is_average ? float_bound_gains : float_bound_totals)(&graph, 1e-15, bounds, choices);
  for (size_t node = 0; proven && node < ids.count; node++) {
    if (ids.items[node] == STATE_NONE) continue;
    Result exact;
    assert_true(
        solve_exactly(trial, *table_key(&table.states->table, ids.items[node]), (Request){0}, &exact));
    assert_int_equal(exact.feasible, bounds[node].lower < INFINITY);
    if (exact.feasible) assert_between(bounds[node].lower, exact.lower, bounds[node].upper);
    result_free(&exact);
  }
  float_graph_free(&graph);
  ARRAY_FREE(&ids);
  mdp_free(table.states);
  void *arrays[] = {table.places.items, table.shared_places.items};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  return proven;
}

/* A process that the exact solver refuses must get no estimate. */
static bool check_estimate(Trial *trial, Estimator *estimator, Word state, Request request,
                           uint32_t *choice) {
  Result exact, estimate = {0};
  bool estimated = estimator_solve(estimator, &trial->context, &state, request, &estimate);
  assert_int_equal(trial->context.failure, FAILURE_NONE);
  if (estimated) {
    assert_true(solve_exactly(trial, state, request, &exact));
    assert_near(&exact, &estimate, request.within);
    assert_true(!estimate.feasible || !estimate.exact);
    result_free(&exact);
  }
  *choice = estimate.choice;
  result_free(&estimate);
  return estimated;
}

/* Takes every other move out of a copy of the process. */
static void check_policy(Trial *trial, NatureSpace *copy, const uint32_t *choices, double within) {
  for (Word state = 0; state < copy->count; state++) {
    Expansion *expansion = &copy->states[state];
    if (choices[state] != NO_MOVE) expansion->moves.items[0] = expansion->moves.items[choices[state]];
    expansion->moves.count = expansion->move_count = choices[state] != NO_MOVE;
  }
  Trial following;
  trial_start(&following, copy);
  for (Word state = 0; state < copy->count; state++) {
    Result optimal, achieved;
    assert_true(solve_exactly(trial, state, (Request){0}, &optimal));
    assert_true(solve_exactly(&following, state, (Request){0}, &achieved));
    assert_near(&optimal, &achieved, within);
    result_free(&optimal);
    result_free(&achieved);
  }
  trial_free(&following);
}

static bool has_values(NatureSpace *space) {
  Trial trial;
  trial_start(&trial, space);
  bool solved = true;
  for (Word state = 0; solved && state < space->count; state++) {
    Result result;
    solved = solve_exactly(&trial, state, (Request){0}, &result);
    result_free(&result);
  }
  trial_free(&trial);
  return solved;
}

/* Gives whether the answer was rounded. It must fail just where the exact solver does. */
static bool check_rounded(Trial *trial, Solver *solver, Word state, Request request) {
  Budget budget = {.eager = true};
  SolveContext context = solve_context_start(&trial->space->space, &budget);
  Result exact, rounded;
  trial->context.failure = FAILURE_NONE;
  bool solved = solve_exactly(trial, state, request, &exact);
  assert_int_equal(solver_solve(solver, &context, &state, request, &rounded), solved);
  assert_int_equal(context.failure, trial->context.failure);
  if (solved) assert_near(&exact, &rounded, rounded.error);
  if (solved && request.wants & WANT_BEST) {
    assert_int_equal(rounded.best.count, exact.best.count);
    for (size_t i = 0; i < exact.best.count; i++)
      assert_int_equal(rounded.best.items[i], exact.best.items[i]);
  }
  bool is_rounded = rounded.error > 0;
  result_free(&exact);
  result_free(&rounded);
  solve_context_free(&context);
  return is_rounded;
}

/* Requests of every kind take turns on one solver, the exact ones last. */
static void check_rounding(Mixture mixture) {
  int rounded = 0;
  for (uint64_t seed = 0; seed < ROUNDS; seed++) {
    Trial trial;
    trial_start(&trial, random_space(&mixture, seed));
    if (seed % 7 == 0) trial.space->failing = 1;
    Solver *solver = solver_new(&trial.space->space, (SolverOptions){.family = FAMILY_MDP});
    Request request = {.may_round = true, .aim = 1e-9};
    Word start = trial.space->count - 1;
    rounded += check_rounded(&trial, solver, start, request);
    request.wants = WANT_MOVE_VALUE;
    for (; request.move < trial.space->states[start].move_count; request.move++)
      check_rounded(&trial, solver, start, request);
    for (Word state = start + 1; state--;)
      check_rounded(&trial, solver, state,
                    (Request){.wants = WANT_BEST, .may_round = state, .aim = seed % 2 ? 1e-9 : 0});
    solver_free(solver);
    trial_free(&trial);
  }
  assert_in_range(rounded, ROUNDS / 4, ROUNDS);
}

static void rounding(void **state) {
  (void)state;
  check_rounding((Mixture){TOTAL_SUM, .adversary = true, .splits = true, .least_amount = -4});
  check_rounding((Mixture){TOTAL_SUM, 10, .rare_events = true, .splits = true, .least_amount = -4});
  check_rounding((Mixture){TOTAL_SUM, .adversary = true, .least_amount = -1});
  check_rounding((Mixture){TOTAL_SUM, 10, .least_amount = -4});
}

static void check_mixture(Mixture mixture) {
  int solvable = 0, estimated = 0, tight = 0;
  for (uint64_t seed = 0; seed < ROUNDS; seed++) {
    Trial trial;
    trial_start(&trial, random_space(&mixture, seed));
    trial.budget.eager = seed % 2;
    Estimator *estimator = estimator_new(false);
    Request request = {.within = seed % 3 ? 1e-4 : 0.5};
    uint32_t choices[MOST_STATES];
    bool all = true;
    for (Word state = 0; state < trial.space->count; state++)
      all &= check_estimate(&trial, estimator, state, request, &choices[state]);
    if (all) check_policy(&trial, random_space(&mixture, seed), choices, request.within);
    request.wants = WANT_MOVE_VALUE;
    for (; request.move < trial.space->states[0].move_count; request.move++)
      check_estimate(&trial, estimator, 0, request, &choices[0]);
    tight += check_tightest_bounds(&trial, trial.space->count - 1);
    solvable += all || has_values(random_space(&mixture, seed));
    estimated += all;
    estimator_free(estimator);
    trial_free(&trial);
  }
  assert_in_range(100 * estimated / solvable, mixture.least_share, 100);
  assert_in_range(100 * tight / solvable, mixture.least_share / 2, 1000);
}

static void totals(void **state) {
  (void)state;
  check_mixture((Mixture){TOTAL_SUM, .least_share = 100});
  check_mixture((Mixture){TOTAL_SUM, .least_amount = -2, .least_share = 97});
  check_mixture((Mixture){TOTAL_SUM, .adversary = true, .least_share = 100});
  check_mixture((Mixture){TOTAL_SUM, .adversary = true, .least_amount = -2, .least_share = 97});
  check_mixture(
      (Mixture){TOTAL_SUM, .adversary = true, .splits = true, .least_amount = -4, .least_share = 100});
  check_mixture((Mixture){TOTAL_SUM, .adversary = true, .rare_events = true, .least_share = 90});
}

static void discounts(void **state) {
  (void)state;
  check_mixture((Mixture){TOTAL_SUM, 10, .adversary = true, .least_amount = -4, .least_share = 100});
  check_mixture((Mixture){TOTAL_SUM, 10000, .rare_events = true, .least_amount = -4, .least_share = 100});
  check_mixture((Mixture){TOTAL_SUM, 100000000, .adversary = true, .least_amount = -4, .least_share = 45});
}

static void averages(void **state) {
  (void)state;
  check_mixture((Mixture){TOTAL_AVERAGE, .least_amount = -4, .least_share = 100});
  check_mixture((Mixture){TOTAL_AVERAGE, .rare_events = true, .least_amount = -4, .least_share = 95});
  check_mixture((Mixture){TOTAL_AVERAGE, .adversary = true, .least_amount = -4, .least_share = 50});
}

/* A fair walk takes some 10,000 steps to a wall, and each adds the error of writing 2/5 and 3/5 as doubles.
 */
static void rounding_errors_add_up_along_a_walk(void **state) {
  (void)state;
  enum { LENGTH = 500 };
  Buffer text = {0};
  buffer_add(&text, "=-1; =-1; =-1");
  for (int at = 3; at < LENGTH; at++) buffer_format(&text, "; (2/5:0>%d 3/5:0>%d)", at - 3, at + 2);
  buffer_add(&text, "; =1; =1");
  Trial trial;
  trial_start(&trial, nature_space_parse(text.bytes));
  assert_true(check_tightest_bounds(&trial, LENGTH / 2));
  trial_free(&trial);
  buffer_free(&text);
}

/* ---- Minimax games ---- */

/* The first three states are terminal. Few steps have a reward, since none on a cycle may. */
static NatureSpace *random_game(uint64_t seed) {
  Random random = {seed};
  Buffer text = {0};
  int count = 4 + roll(&random, 6);
  buffer_format(&text, "=%d/7; =%d/7; =%d/7", roll(&random, 20) - 15, roll(&random, 20) - 10,
                roll(&random, 20) - 5);
  for (int state = 3; state < count; state++)
    for (int move = 0, moves = 1 + roll(&random, 3); move < moves; move++) {
      int reward = roll(&random, 15) ? 0 : roll(&random, 5) - 2, first = roll(&random, count),
          second = roll(&random, count);
      buffer_format(&text, "%c (1/3:%d>%d 2/3:0>%d)", move ? ',' : ';', reward, first,
                    roll(&random, 3) ? second : first);
    }
  NatureSpace *game = nature_space_parse(buffer_string(&text));
  buffer_free(&text);
  for (int state = 0; state < count; state++)
    game->states[state].mover = roll(&random, 2) ? PLAYER_LEFT : PLAYER_RIGHT;
  return game;
}

static bool solve_game(Trial *trial, Word state, Result *result) {
  MinimaxSolver solver = minimax_solver_new(&trial->space->space);
  *result = (Result){0};
  bool solved = minimax_solve(&solver, &trial->context, &trial->space->space, &state, (Request){0}, result);
  minimax_solver_free(&solver);
  return solved;
}

/* The value stays as near when one player is bound to the choices. A refused game must get no estimate. */
static void games(void **state) {
  (void)state;
  int estimated = 0;
  for (uint64_t seed = 0; seed < 5 * ROUNDS; seed++) {
    Trial trial;
    trial_start(&trial, random_game(seed));
    Estimator *estimator = estimator_new(true);
    Request request = {.within = 1e-6};
    Result estimates[MOST_STATES] = {0}, exact;
    Word known = 0;
    while (known < trial.space->count &&
           estimator_solve(estimator, &trial.context, &known, request, &estimates[known]))
      known++;
    estimated += known == trial.space->count;
    for (int pass = 0; pass < 1 + (known == trial.space->count); pass++)
      for (Word at = 0; at < known; at++) {
        assert_true(solve_game(&trial, at, &exact));
        assert_near(&exact, &estimates[at], request.within);
        result_free(&exact);
        Expansion *own = &trial.space->states[at];
        if (known < trial.space->count || pass || own->terminal || own->mover != seed % 2) continue;
        own->moves.items[0] = own->moves.items[estimates[at].choice];
        own->moves.count = own->move_count = 1;
      }
    for (Word at = 0; at < known; at++) result_free(&estimates[at]);
    estimator_free(estimator);
    trial_free(&trial);
  }
  assert_in_range(estimated, 2 * ROUNDS, 5 * ROUNDS);
}

/* ---- Near ties in the exact method ---- */

/* A grid in which a step slips sideways, to each side once in a thousand times. Going right and going down
   differ only by the chance of slipping all the way to a wall. */
static Process slippery_grid(uint32_t side, bool adversary, Budget *budget) {
  static const int STEPS[][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
  Trees trees = {0};
  for (int cell = 0, last = (int)side - 1; cell < (int)(side * side); cell++) {
    Outcome outcomes[20];
    Move moves[4];
    uint32_t parts[12], count = 0;
    for (uint32_t at = 0; at < 12; at++) {
      uint32_t move = at / 3, branch = at % 3;
      if (!branch) {
        moves[move] = (Move){.outcome = count};
        if (adversary) outcomes[count++] = (Outcome){OUTCOME_ADVERSARY, .size = 5, .probability = NUMBER_ONE};
        outcomes[count++] = (Outcome){OUTCOME_CHANCE, .size = 4, .probability = NUMBER_ONE};
      }
      const int *step = STEPS[(move + branch + 3) % 4];
      int row = cell / (int)side + step[0], column = cell % (int)side + step[1];
      parts[at] = row < 0 || row > last || column < 0 || column > last
                      ? (uint32_t)cell
                      : (uint32_t)row * side + (uint32_t)column;
      outcomes[count++] = (Outcome){OUTCOME_CERTAIN, 1,  number_of_ratio(branch == 1 ? 998 : 1, 1000),
                                    NUMBER_ONE,      at, parts[at] != side * side - 1};
    }
    trees_add_state(&trees, &(Choices){4, moves, outcomes, parts}, TOTAL_SUM);
  }
  return process_new(trees, (Objective){TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO}, budget);
}

static void one_exact_solve_confirms_the_guess(void **state) {
  (void)state;
  for (int adversary = 0; adversary < 2; adversary++) {
    Budget budget = {0};
    Process process = slippery_grid(20, adversary, &budget);
    bool changed = true;
    assert_int_equal(process.has_adversary, adversary);
    assert_true(ending_make_sure(&process) && guess_policy(&process) && iteration_evaluate(&process) &&
                iteration_improve(&process, &changed));
    assert_false(changed);
    process_free(&process);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(totals),
      cmocka_unit_test(discounts),
      cmocka_unit_test(averages),
      cmocka_unit_test(games),
      cmocka_unit_test(rounding),
      cmocka_unit_test(rounding_errors_add_up_along_a_walk),
      cmocka_unit_test(one_exact_solve_confirms_the_guess),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
