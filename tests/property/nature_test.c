/* Random small processes, with free cycles, dead ends, ties, both signs and adversaries, against
   brute force. */
#include "runtime/solve/mdp/solver.h"

#include <math.h>

#include "support/random.h"
#include "tests/helpers/brute_policies.h"
#include "tests/helpers/testing.h"

enum { MOST = BRUTE_MOST_STATES };

typedef struct Recipe {
  Objective objective;
  bool chance, adversary;
  int least_amount, most_states, rounds;
} Recipe;

typedef struct Writer {
  const Recipe *recipe;
  Random random;
  int count;
  Buffer text;
} Writer;

static int roll(Writer *writer, int sides) {
  return (int)random_below(&writer->random, (uint64_t)sides);
}

static void write_amount(Writer *writer) {
  int least = writer->recipe->least_amount;
  if (!roll(writer, 40))
    buffer_add(&writer->text, "inf");
  else if (roll(writer, 3))
    buffer_format(&writer->text, "%d/%d", least + roll(writer, 5), 1 + !roll(writer, 6));
  else
    buffer_add(&writer->text, writer->recipe->objective.total == TOTAL_PRODUCT ? "1" : "0");
}

static void write_tree(Writer *writer, int depth) {
  int kind = roll(writer, 3 + 5 * depth), share = 1 + roll(writer, 3);
  bool chance = kind == 0 && writer->recipe->chance, adversary = kind == 1 && writer->recipe->adversary;
  if (depth == 2 || !(chance || adversary)) {
    write_amount(writer);
    if (roll(writer, 12)) buffer_format(&writer->text, ">%d", roll(writer, writer->count));
    return;
  }
  buffer_add(&writer->text, chance ? "(" : "[");
  for (int branch = 0; branch < 2; branch++, share = 4 - share) {
    if (chance) buffer_format(&writer->text, "%d/4:", share);
    write_tree(writer, depth + 1);
    buffer_add(&writer->text, " ");
  }
  buffer_add(&writer->text, chance ? ")" : "]");
}

static NatureSpace *random_space(Writer *writer) {
  writer->count = 1 + roll(writer, writer->recipe->most_states);
  buffer_truncate(&writer->text, 0);
  for (int state = 0; state < writer->count; state++) {
    if (state) buffer_add(&writer->text, "; ");
    if (!roll(writer, 6)) {
      buffer_format(&writer->text, "=%d", roll(writer, 7) - 3);
      continue;
    }
    for (int moves = roll(writer, 15) ? 1 + roll(writer, 3) : 0; moves--;) {
      write_tree(writer, 0);
      if (moves) buffer_add(&writer->text, ", ");
    }
  }
  NatureSpace *space = nature_space_parse(buffer_string(&writer->text));
  space->space.objective = writer->recipe->objective;
  return space;
}

/* ---- Play that must end within so many steps, as a second opinion ---- */

typedef struct Horizon {
  const NatureSpace *space;
  double values[MOST]; /* NAN where infeasible */
} Horizon;

static double rough_leaf(const Horizon *horizon, const Expansion *expansion, const Outcome *leaf) {
  const Objective *objective = &horizon->space->space.objective;
  double amount = number_to_double(leaf->amount);
  double rest = leaf->part_count ? horizon->values[expansion->successors.items[leaf->first_part]]
                                 : number_to_double(objective->empty);
  if (isnan(rest) || (isinf(amount) && objective->total != TOTAL_MIN)) return NAN;
  if (objective->total == TOTAL_SUM) return amount + rest;
  if (objective->total == TOTAL_PRODUCT) return amount * rest;
  return objective->total == TOTAL_MAX ? fmax(amount, rest) : fmin(amount, rest);
}

static double rough_tree(const Horizon *horizon, const Expansion *expansion, const Outcome *root) {
  if (root->kind == OUTCOME_CERTAIN) return rough_leaf(horizon, expansion, root);
  const Outcome *second = root + 1 + root[1].size;
  double a = rough_tree(horizon, expansion, root + 1), b = rough_tree(horizon, expansion, second);
  if (root->kind == OUTCOME_ADVERSARY) return isnan(a) || a > b ? a : b;
  return number_to_double(root[1].probability) * a + number_to_double(second->probability) * b;
}

static void lengthen(Horizon *horizon, int steps) {
  while (steps--)
    for (size_t state = 0; state < horizon->space->count; state++) {
      const Expansion *expansion = &horizon->space->states[state];
      double *value = &horizon->values[state];
      if (expansion->terminal) *value = number_to_double(expansion->terminal_amount);
      ARRAY_EACH (move, &expansion->moves)
        *value = fmin(*value, rough_tree(horizon, expansion, expansion->outcomes.items + move->outcome));
    }
}

/* Whether longer play does better than the best stationary policies. */
static bool more_steps_gain(const NatureSpace *space, const Number *stationary) {
  Horizon horizon = {.space = space};
  for (size_t state = 0; state < space->count; state++)
    horizon.values[state] = number_is_infinite(stationary[state]) ? NAN : number_to_double(stationary[state]);
  lengthen(&horizon, 1);
  for (size_t state = 0; state < space->count; state++)
    if (horizon.values[state] < number_to_double(stationary[state]) - 1e-9) return true;
  return false;
}

/* ---- Checks ---- */

typedef struct StateValue {
  Number value;
  bool feasible;
  uint32_t choice;
} StateValue;

typedef struct Answers {
  bool solved;
  StateValue results[MOST];
  uint32_t policy[MOST];
} Answers;

static void assert_choice_is_best(const Result *result) {
  assert_int_equal(result->choice != NO_MOVE, result->feasible && result->move_values.count);
  bool is_among_best = result->choice == NO_MOVE;
  ARRAY_EACH (move, &result->best) {
    is_among_best |= *move == result->choice;
    assert_true(number_equal(result->move_values.items[*move], result->lower));
  }
  assert_true(is_among_best);
  ARRAY_EACH (value, &result->move_values) assert_false(number_less(*value, result->lower));
}

static bool solve_and_check(MdpSolver *mdp, SolveContext *context, Word state, StateValue *answer) {
  Result result = {0};
  bool solved = mdp_solve(mdp, context, &state, (Request){.wants = WANT_BEST}, &result);
  if (solved) assert_choice_is_best(&result);
  *answer = (StateValue){number_retain(result.lower), result.feasible, result.choice};
  result_free(&result);
  return solved;
}

static Answers answer_all(NatureSpace *space) {
  Budget budget = {0};
  SolveContext context = solve_context_start(&space->space, &budget);
  MdpSolver *mdp = mdp_new(&space->space);
  Answers answers = {.solved = true};
  for (Word state = 0; answers.solved && state < space->count; state++) {
    StateValue *result = &answers.results[state];
    answers.solved = solve_and_check(mdp, &context, state, result);
    answers.policy[state] = result->choice == NO_MOVE ? 0 : result->choice;
  }
  assert_int_equal(context.failure, answers.solved ? FAILURE_NONE : FAILURE_SOLVER);
  mdp_free(mdp);
  solve_context_free(&context);
  return answers;
}

static bool agree(const NatureSpace *space, Number value, Number brute) {
  if (space->space.objective.total != TOTAL_AVERAGE || number_is_infinite(brute))
    return number_equal(value, brute);
  return fabs(number_to_double(value) - number_to_double(brute)) < 1e-13;
}

/* Against an adversary, each state may need a policy of its own. */
static bool one_policy_attains(const NatureSpace *space, const Number *best) {
  uint32_t policy[MOST] = {0};
  for (size_t carried = 0; carried < space->count;) {
    Number values[MOST];
    brute_policies(space, policy, values);
    bool attains = true;
    for (size_t state = 0; state < space->count; state++) {
      attains &= number_equal(values[state], best[state]);
      number_release(values[state]);
    }
    if (attains) return true;
    for (carried = 0; carried < space->count && ++policy[carried] >= space->states[carried].move_count;
         carried++)
      policy[carried] = 0;
  }
  return false;
}

static bool agrees_with_policies(const NatureSpace *space, const Answers *answers) {
  Number best[MOST], followed[MOST];
  brute_policies(space, NULL, best);
  brute_policies(space, answers->policy, followed);
  const Objective *objective = &space->space.objective;
  bool must_end = objective->total == TOTAL_SUM && number_equal(objective->discount, NUMBER_ONE);
  bool gains = must_end && more_steps_gain(space, best);
  bool right = answers->solved ? !gains : gains || (must_end && !one_policy_attains(space, best));
  for (size_t state = 0; state < space->count; state++) {
    Number value = answers->results[state].value;
    right &= !answers->solved || (agree(space, value, best[state]) && agree(space, value, followed[state]));
    number_release(best[state]);
    number_release(followed[state]);
  }
  return right;
}

static bool agrees_with_horizon(const NatureSpace *space, const Answers *answers) {
  Horizon horizon = {space, {NAN, NAN, NAN, NAN, NAN, NAN}};
  lengthen(&horizon, answers->solved ? 3 * MOST * MOST : 2);
  Horizon longer = horizon;
  lengthen(&longer, MOST);
  bool right = true, settled = true;
  for (size_t state = 0; state < space->count; state++) {
    const StateValue *result = &answers->results[state];
    double value = horizon.values[state];
    settled &= longer.values[state] == value || isnan(longer.values[state]);
    if (answers->solved)
      right &= result->feasible ? number_to_double(result->value) == value : isnan(value) != 0;
  }
  return answers->solved ? right && settled : !settled && space->space.objective.total == TOTAL_PRODUCT;
}

static void check(Recipe recipe) {
  Writer writer = {.recipe = &recipe, .random = {(uint64_t)recipe.rounds}};
  int feasible = 0;
  for (int round = 0; round < recipe.rounds; round++) {
    NatureSpace *space = random_space(&writer);
    Answers answers = answer_all(space);
    bool summed = recipe.objective.total == TOTAL_SUM || recipe.objective.total == TOTAL_AVERAGE;
    if (!(summed ? agrees_with_policies : agrees_with_horizon)(space, &answers))
      fail_msg("wrong on %s", buffer_string(&writer.text));
    feasible += answers.solved && answers.results[0].feasible;
    for (size_t state = 0; state < MOST; state++) number_release(answers.results[state].value);
    nature_space_free(space);
  }
  assert_true(feasible > recipe.rounds / 4);
  buffer_free(&writer.text);
}

static void totals(void **state) {
  (void)state;
  Objective sum = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO};
  for (int least = -1; least <= 0; least++) {
    check((Recipe){sum, .chance = true, false, least, 6, 1000});
    check((Recipe){sum, false, .adversary = true, least, 5, 1001});
    check((Recipe){sum, .chance = true, .adversary = true, least, 5, 1002});
  }
}

static void discounts(void **state) {
  (void)state;
  Objective discounted = {TOTAL_SUM, number_of_ratio(9, 10), NUMBER_ZERO};
  check((Recipe){discounted, .chance = true, false, -2, 6, 500});
  check((Recipe){discounted, .chance = true, .adversary = true, -2, 5, 501});
}

static void averages(void **state) {
  (void)state;
  Objective average = {TOTAL_AVERAGE, NUMBER_ONE, NUMBER_ZERO};
  check((Recipe){average, .chance = true, false, -2, 5, 400});
  check((Recipe){average, .chance = true, .adversary = true, -2, 4, 601});
}

static void greatest_least_and_product(void **state) {
  (void)state;
  check((Recipe){{TOTAL_MAX, NUMBER_ONE, NUMBER_MINUS_INFINITY}, false, true, -2, 6, 2000});
  check((Recipe){{TOTAL_MIN, NUMBER_ONE, NUMBER_INFINITY}, false, true, -2, 6, 2001});
  check((Recipe){{TOTAL_PRODUCT, NUMBER_ONE, NUMBER_ONE}, false, true, 0, 6, 2002});
  check((Recipe){{TOTAL_PRODUCT, NUMBER_ONE, number_of_int(-1)}, false, true, 0, 6, 2003});
}

/* Too large for brute force; but under a discount or an average, to satisfy the equations is to be
   optimal. */
static void larger_processes_satisfy_their_equations(void **state) {
  (void)state;
  const Objective objectives[] = {{TOTAL_SUM, number_of_ratio(99, 100), NUMBER_ZERO},
                                  {TOTAL_AVERAGE, NUMBER_ONE, NUMBER_ZERO}};
  for (uint64_t round = 0; round < 200; round++) {
    Recipe recipe = {objectives[round % 2], .chance = true, .adversary = round % 4 < 2, -2, 80, 1};
    Writer writer = {.recipe = &recipe, .random = {round}};
    NatureSpace *space = random_space(&writer);
    Budget budget = {0};
    SolveContext context = solve_context_start(&space->space, &budget);
    MdpSolver *mdp = mdp_new(&space->space);
    for (Word start = 0; start < space->count; start++) {
      StateValue result;
      assert_true(solve_and_check(mdp, &context, start, &result));
      number_release(result.value);
    }
    mdp_free(mdp);
    solve_context_free(&context);
    nature_space_free(space);
    buffer_free(&writer.text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(totals),
      cmocka_unit_test(discounts),
      cmocka_unit_test(averages),
      cmocka_unit_test(greatest_least_and_product),
      cmocka_unit_test(larger_processes_satisfy_their_equations),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
