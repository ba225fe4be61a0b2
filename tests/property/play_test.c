/* Playing agrees with solving, on random models: the runs find the solver's value, and a review accounts for
   every step of the way from the optimum. */
#include "tests/helpers/testing.h"

#include <math.h>
#include <string.h>

#include "runtime/eval/queries.h"
#include "runtime/tools/play/play.h"
#include "runtime/tools/simulate/simulate.h"
#include "tests/helpers/compiled.h"
#include "tests/helpers/random_model.h"

enum { STACK_BYTES = 1 << 22, PATIENCE = 600, STATES = 5 };

typedef struct Trial {
  Buffer source;
  Compiled compiled;
  Budget budget;
  Values starts;
  Match match;
} Trial;

/* The source's first query prints the start. */
static void trial_open(Trial *trial, OrmscOptions players, bool humans, uint64_t seed) {
  trial->compiled = compiled_text(trial->source.bytes);
  const IrProgram *program = trial->compiled.program;
  if (!program) fputs(trial->source.bytes, stderr);
  assert_non_null(program);
  OrmscOptions settings = {.native = ORMSC_NATIVE_NEVER};
  players.seed = seed;
  Session *session = session_new(program, &trial->budget, settings, STACK_BYTES);
  assert_true(query_evaluate(session_machine(session), program->queries, &trial->starts));
  if (!match_open(&trial->match, session, program->queries->span, trial->starts.items[0], players, humans))
    fail_msg("%s\n%s", trial->match.machine->error->message, trial->source.bytes);
}

static void trial_close(Trial *trial) {
  match_close(&trial->match);
  values_free(&trial->starts);
  session_free(trial->match.session);
  compiled_free(&trial->compiled);
  buffer_free(&trial->source);
}

/* For each state, decision and draw. */
static void write_table(Buffer *out, Random *random, const char *name, int least, int most) {
  buffer_format(out, "let %s = [", name);
  for (size_t i = 0; i < (size_t)STATES * 8; i++)
    buffer_format(out, "%d, ", (int)random_between(random, least, most));
  buffer_add(out, "]\n");
}

static const char *const CERTAIN = "let (a, b) = (0, 0)";
static const char *const ADVERSE = "adversary a in 0..1; let b = 0";
static const char *const DRAWS[] = {"chance a in {0: 1/3, 1: 2/3}; chance b in 0..1",
                                    "adversary a in 0..1; chance b in {0: 2/5, 1: 3/5}",
                                    "chance a in 0..1; adversary b in 0..1"};

/* Play goes anywhere if `wanders`, and else on towards state 0, perhaps in two parts. */
static void write_model(Buffer *out, Random *random, const char *draws, const char *objective, bool wanders) {
  write_table(out, random, "amounts", strstr(objective, "product") ? 0 : -2, 6);
  write_table(out, random, "targets", 0, 4 * STATES - 1);
  bool splits = !wanders && !strstr(objective, "product") && random_below(random, 2);
  buffer_format(out, "model M {\n state at: 0..%d = %d\n decision go(d in 0..1) {\n %s\n", STATES, STATES,
                draws);
  buffer_add(out, "let i = 8 * at - 4 * d - 2 * a - b\n cost amounts[i]\n");
  if (wanders)
    buffer_format(out, "next at = %s targets[i] mod %d", strstr(objective, "average") ? "1 +" : "", STATES);
  else
    buffer_format(out, "become M(targets[i] mod at)%s", splits ? " + M(at div 2)" : "");
  buffer_format(out, "\n }\n terminal at == 0 { cost 3 }\n %s\n}\n", objective);
  buffer_add(out, "policy Rule for M = go(at mod 2)\nprint M\n");
}

/* An average is taken over a finite run, which leaves a small bias. */
static bool check_mean(Trial *trial, const char *policy, uint64_t seed) {
  trial_open(trial, (OrmscOptions){.policy = policy}, false, seed);
  Simulation simulation;
  bool is_average = match_is_average(&trial->match);
  OrmscOptions settings = {
      .runs = is_average ? 40 : 300, .most_steps = is_average ? 500 : 0, .patience = PATIENCE};
  if (!simulation_run(&simulation, &trial->match, settings))
    fail_msg("%s\n%s", trial->match.machine->error->message, trial->source.bytes);
  double exact =
      number_to_double(!strstr(policy, "optimal") ? simulation.own.value : simulation.optimum.value);
  double allowed =
      5 * simulation.summary.deviation / sqrt((double)settings.runs) + (is_average ? 0.05 : 1e-6);
  if (isfinite(exact) &&
      (simulation.results < settings.runs || !(fabs(simulation.summary.mean - exact) <= allowed)))
    fail_msg("%s has the mean %g, not %g, in\n%s", policy, simulation.summary.mean, exact,
             trial->source.bytes);
  simulation_free(&simulation);
  trial_close(trial);
  return isfinite(exact);
}

static void test_runs_find_the_exact_mean(void **state) {
  (void)state;
  static const char *const OBJECTIVES[] = {"minimize cost",
                                           "maximize reward",
                                           "discount 1/2; minimize cost",
                                           "discount 2/3; maximize reward",
                                           "minimize average cost",
                                           "maximize average reward"};
  static const char *const POLICIES[] = {"optimal", "random", "Rule", "optimal:random"};
  Random random = {1};
  for (size_t round = 0; round < 216; round++) {
    Trial trial = {0};
    size_t objective = round / 12 % COUNT_OF(OBJECTIVES);
    bool wanders = objective > 3 || (objective > 1 && random_below(&random, 2));
    write_model(&trial.source, &random, DRAWS[round % 3], OBJECTIVES[objective], wanders);
    assert_true(check_mean(&trial, POLICIES[round / 3 % 4], round));
  }
}

static SampleSummary summary_of_runs(const char *source, const char *policy, uint64_t seed,
                                     bool skips_draws) {
  Trial trial = {0};
  buffer_add(&trial.source, source);
  trial_open(&trial, (OrmscOptions){.policy = policy}, false, seed);
  if (skips_draws) trial.match.waste = INT32_MAX;
  Simulation simulation;
  assert_true(simulation_run(&simulation, &trial.match,
                             (OrmscOptions){.runs = 20, .most_steps = 50, .patience = PATIENCE}));
  bool may_skip = !strstr(source, "adversary") && !simulation.is_infeasible;
  if (trial.match.graph.skips_draws != (skips_draws && may_skip)) fail_msg("%s in\n%s", policy, source);
  SampleSummary summary = simulation.summary;
  simulation_free(&simulation);
  trial_close(&trial);
  return summary;
}

static void test_skipping_draws_changes_no_run(void **state) {
  (void)state;
  static const char *const OBJECTIVES[] = {"minimize cost", "discount 1/2; maximize reward",
                                           "minimize average cost"};
  static const char *const POLICIES[] = {"optimal", "random", "Rule", "q-learning:20", "mcts:4"};
  static const char *const LINES[] = {"chance a in {0: 1/3, 1: 2/3}; chance b in 0..1",
                                      "chance (a, b) in [(0, 0), (1, 0), (0, 1), (1, 0), (1, 1)]",
                                      "chance a in [1]; chance b in 0..1 with if b == d then 1 else 0",
                                      "chance a in 0..d; chance b in 0..1 with (1 + b + a * b) / (3 + a)",
                                      "chance a in 0..1; adversary b in 0..1"};
  Random random = {7};
  for (size_t round = 0; round < 75; round++) {
    size_t policy = round / 5 % 5, objective = policy == 4 ? 0 : round / 25 % (policy == 3 ? 2 : 3);
    Buffer source = {0};
    write_model(&source, &random, LINES[round % 5], OBJECTIVES[objective], objective);
    SampleSummary listed = summary_of_runs(source.bytes, POLICIES[policy], round, false),
                  skipped = summary_of_runs(source.bytes, POLICIES[policy], round, true);
    assert_memory_equal(&listed.mean, &skipped.mean, sizeof listed.mean);
    assert_memory_equal(&listed.deviation, &skipped.deviation, sizeof listed.deviation);
    buffer_free(&source);
  }
}

/* These must come out exactly, even where best play goes round a cycle once. */
static void test_optimal_play_gets_the_best_or_worst_amount(void **state) {
  (void)state;
  static const char *const OBJECTIVES[] = {"minimize min cost", "minimize max cost", "minimize product cost"};
  Random random = {2};
  size_t feasible = 0;
  for (size_t round = 0; round < 200; round++) {
    Trial trial = {0};
    const char *objective = OBJECTIVES[round % 3];
    write_model(&trial.source, &random, round / 4 % 2 ? CERTAIN : ADVERSE, objective, true);
    feasible += check_mean(&trial, round % 8 < 2 ? "optimal:random" : "optimal", round);
  }
  assert_true(feasible > 50);
}

/* They may confuse moves that are almost equally good, but must lose far less than random play does. */
static void test_searchers_and_learners_come_near_the_optimum(void **state) {
  (void)state;
  static const char *const OBJECTIVES[] = {"minimize cost", "maximize reward", "discount 2/3; minimize cost"};
  static const char *const PLAYERS[] = {"random", "mcts:300", "q-learning:2000"};
  double lost[COUNT_OF(PLAYERS)] = {0};
  for (size_t round = 0; round < 24 * COUNT_OF(PLAYERS); round++) {
    size_t model = round / COUNT_OF(PLAYERS), player = round % COUNT_OF(PLAYERS);
    Trial trial = {0};
    Random random = {model};
    write_model(&trial.source, &random, model % 4 == 3 ? CERTAIN : DRAWS[model % 4], OBJECTIVES[model % 3],
                model % 6 == 5);
    trial_open(&trial, (OrmscOptions){.policy = PLAYERS[player]}, false, round);
    Simulation simulation;
    assert_true(simulation_run(&simulation, &trial.match, (OrmscOptions){.runs = 100, .patience = PATIENCE}));
    double optimum = number_to_double(simulation.optimum.value);
    double loss = (simulation.summary.mean - optimum) * (trial.match.rules.objective.maximize ? -1 : 1);
    lost[player] += loss;
    if (player && !(fabs(loss) <= 0.5 + 0.4 * simulation.summary.deviation))
      fail_msg("%s loses %g in\n%s", PLAYERS[player], loss, trial.source.bytes);
    const LearningCurve *curve = &simulation.curves[PLAYER_LEFT];
    assert_int_equal(curve->count, player == 2 ? CURVE_STEPS + 1 : 0);
    if (curve->count && !(fabs(ARRAY_LAST(curve).estimate - optimum) <= 0.5 + 0.05 * fabs(optimum)))
      fail_msg("the estimate is %g, not %g, in\n%s", ARRAY_LAST(curve).estimate, optimum, trial.source.bytes);
    simulation_free(&simulation);
    trial_close(&trial);
  }
  assert_true(lost[1] < lost[0] / 8 && lost[2] < lost[0] / 8);
}

static void test_the_mistakes_add_up_to_the_loss(void **state) {
  (void)state;
  Random random = {3};
  for (size_t round = 0; round < 100; round++) {
    Trial trial = {0};
    write_model(&trial.source, &random, CERTAIN, round % 2 ? "minimize cost" : "discount 2/3; minimize cost",
                false);
    trial_open(&trial, (OrmscOptions){0}, true, round);
    MatchHistory history;
    Review review;
    assert_true(history_open(&history, &trial.match));
    while (!history.now.ending) {
      assert_true(history_move(&history, random_below(&random, 2)));
      if (!random_below(&random, 4)) history_rewind(&history, history.entries.count - 1);
    }
    assert_true(history_review(&history, PATIENCE, &review));
    Number due = number_add(review.optimum, review.loss);
    assert_true(number_equal(due, history.now.total));
    number_release(due);
    review_free(&review);
    history_close(&history);
    trial_close(&trial);
  }
}

/* By Bouton's theorem, and its misère form. The loser plays at random. */
static void test_the_winner_of_nim_wins_every_game(void **state) {
  (void)state;
  static const char *const WINNERS[] = {"optimal",         "optimal:random", "search:9",
                                        "search:9:random", "mcts:3000",      "q-learning:3000"};
  Random random = {4};
  for (size_t round = 0; round < 100; round++) {
    Trial trial = {0};
    int a = (int)random_between(&random, 0, 2), b = (int)random_between(&random, 0, 2),
        c = (int)random_between(&random, 1, 3);
    bool misere = round / COUNT_OF(WINNERS) % 2, right_starts = random_below(&random, 2);
    bool starter_wins = ((a ^ b ^ c) != 0) != (misere && (a | b | c) == 1);
    Player winner = starter_wins == right_starts ? PLAYER_RIGHT : PLAYER_LEFT;
    buffer_format(&trial.source,
                  "impartial game H {\n state n = 0\n decision take(k in 1..n) { next n = n - k }\n %s\n}\n"
                  "print H(%d) + H(%d) + H(%d)\n",
                  misere ? "misere" : "", a, b, c);
    OrmscOptions players = {.players = {"random", "random"}, .first = right_starts ? "right" : "left"};
    players.players[winner] = WINNERS[round % COUNT_OF(WINNERS)];
    trial_open(&trial, players, false, round);
    Simulation simulation;
    assert_true(simulation_run(&simulation, &trial.match, (OrmscOptions){.runs = 10, .patience = PATIENCE}));
    assert_int_equal(simulation.wins[winner], 10);
    assert_int_equal(number_sign(simulation.optimum.value), winner == PLAYER_LEFT ? 1 : -1);
    simulation_free(&simulation);
    trial_close(&trial);
  }
}

static bool converse(Dialogue *dialogue, Random *random, Document *document) {
  static const char *const LINES[] = {"1",      "1",     "2",    "3",       "d0", "hint",
                                      "values", "moves", "undo", "restart", "()"};
  bool ok = true;
  for (size_t i = 0; ok && i < 12 && !play_is_over(dialogue); i++)
    ok = play_step(dialogue, play_prompt(dialogue) ? LINES[random_below(random, COUNT_OF(LINES))] : NULL,
                   document);
  return ok && play_conclude(dialogue, document);
}

/* Many of these models have faults, which a hint may meet before play does. */
static void test_a_dialogue_fails_only_with_a_message(void **state) {
  (void)state;
  Random random = {5};
  size_t concluded = 0;
  for (size_t round = 0; round < 300; round++) {
    Trial trial = {0};
    random_model_write(&trial.source, &random);
    trial_open(&trial, (OrmscOptions){0}, true, round);
    Document *document = document_new();
    OrmscOptions settings = {.seed = round, .patience = PATIENCE};
    Dialogue *dialogue =
        play_open(trial.match.session, trial.match.span, trial.match.start, settings, document);
    bool ok = dialogue && converse(dialogue, &random, document);
    assert_true(ok == !trial.match.machine->error);
    concluded += ok;
    document_free(document);
    play_close(dialogue);
    trial_close(&trial);
  }
  assert_true(concluded > 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_runs_find_the_exact_mean),
      cmocka_unit_test(test_skipping_draws_changes_no_run),
      cmocka_unit_test(test_optimal_play_gets_the_best_or_worst_amount),
      cmocka_unit_test(test_searchers_and_learners_come_near_the_optimum),
      cmocka_unit_test(test_the_mistakes_add_up_to_the_loss),
      cmocka_unit_test(test_the_winner_of_nim_wins_every_game),
      cmocka_unit_test(test_a_dialogue_fails_only_with_a_message),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
