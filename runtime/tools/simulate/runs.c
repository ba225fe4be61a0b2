#include "runtime/tools/simulate/simulate.h"

#include "runtime/tools/agents.h"

static const double NEGLIGIBLE_WEIGHT = 1e-9;
enum { SIMULATION_STEPS = 10000, LONGEST_DEFAULT_RUN = 1000000 };

/* ---- The runs ---- */

static void set_lengths(Simulation *simulation, Match *match) {
  OrmscOptions *settings = &simulation->settings;
  match->rounds_off = match_is_endless(match);
  if (match_is_discounted(match)) match->horizon = steps_that_count(match, NEGLIGIBLE_WEIGHT, UINT32_MAX);
  if (!settings->most_steps)
    settings->most_steps =
        (uint64_t)fmax(SIMULATION_STEPS, fmin((double)match->horizon, LONGEST_DEFAULT_RUN));
  if (match->rules.kind == PLAY_MATRIX) settings->most_steps = 2;
  if (match_is_average(match)) simulation->warm_up = settings->most_steps / 10;
}

/* It is sought only once. */
static bool seek(Match *match, Number (*solve)(Match *), double patience, ExactValue *exact) {
  if (exact->reason || !number_is_none(exact->value)) return true;
  TimeBox box = time_box_start(match->machine, patience);
  exact->value = solve(match);
  bool ok = time_box_finish(&box);
  exact->reason = box.reason;
  return ok;
}

/* Only in a model that has been solved, since then the branches that are left out hide no mistake. */
static bool consider_skipping_draws(Simulation *simulation, Match *match) {
  if (simulation->optimum.reason || !match_should_skip_draws(match)) return true;
  if (!seek(match, optimum_at_start, simulation->settings.patience, &simulation->optimum)) return false;
  if (!simulation->optimum.reason) match_skip_draws(match);
  return true;
}

static bool play_until(Simulation *simulation, Match *match, MatchState *state, uint64_t steps) {
  while (!state->ending && state->steps < steps) {
    size_t move;
    if (!consider_skipping_draws(simulation, match)) return false;
    if (!agents_move(match, state, &move) || !match_state_step(state, match, move, NULL)) return false;
  }
  return true;
}

/* The state must be freed either way. */
static bool play_run(Simulation *simulation, Match *match, MatchState *state) {
  if (!match_state_start(state, match) || !play_until(simulation, match, state, simulation->warm_up))
    return false;
  if (match_is_average(match)) state->rounded_total = 0;
  return play_until(simulation, match, state, simulation->settings.most_steps) &&
         machine_spend(match->machine, match->span, 1);
}

static double result_of(const Simulation *simulation, const Match *match, const MatchState *end) {
  if (match_is_average(match))
    return end->ending ? 0 : end->rounded_total / (double)(end->steps - simulation->warm_up);
  return match->rounds_off ? end->rounded_total : number_to_double(end->total);
}

static void count_run(Simulation *simulation, const Match *match, const MatchState *end, Sample *sample) {
  bool cut_off = !end->ending && !match_is_average(match);
  simulation->mean_steps += (double)end->steps;
  simulation->dead_ends += end->ending == ENDING_DEAD_END;
  simulation->cut_off += cut_off;
  simulation->passed_horizon += end->passed_horizon;
  if (end->ending == ENDING_DEAD_END || (cut_off && match->rules.kind == PLAY_MODEL)) return;
  double result = result_of(simulation, match, end);
  simulation->wins[PLAYER_LEFT] += result > 0;
  simulation->wins[PLAYER_RIGHT] += result < 0;
  ARRAY_PUSH(sample, result);
}

static bool play_runs(Simulation *simulation, Match *match) {
  Sample sample = {0};
  MatchState end = {0};
  Random unused = match->random;
  bool ok = true;
  for (uint64_t run = 0; ok && run < simulation->settings.runs; run++) {
    if (!simulation->is_certain) {
      match_state_free(&end);
      ok = play_run(simulation, match, &end);
      simulation->is_certain = match->random.state == unused.state;
    }
    if (ok) count_run(simulation, match, &end, &sample);
  }
  simulation->mean_steps /= (double)simulation->settings.runs;
  simulation->results = sample.count;
  if (ok) simulation->summary = sample_summarize(&sample);
  match_state_free(&end);
  ARRAY_FREE(&sample);
  return ok;
}

/* ---- Learning ---- */

static bool add_point(Simulation *simulation, Match *match, Player player, const Simulation *test) {
  LearningCurve *curve = &simulation->curves[player];
  const Agent *agent = &match->agents[player];
  CurvePoint point = {q_table_episodes(agent->table), 0, test->summary.mean, test->settings.runs,
                      test->results};
  if (!q_learning_estimate(match, agent->table, &point.estimate)) return false;
  if (curve->count && ARRAY_LAST(curve).episodes == point.episodes) curve->count--;
  ARRAY_PUSH(curve, point);
  return true;
}

/* The last test is the simulation itself. */
static bool learn_and_play(Simulation *simulation, Match *match) {
  const Agent *agents = match->agents;
  bool ok = true, learns = agents[PLAYER_LEFT].table || agents[PLAYER_RIGHT].table;
  for (uint64_t step = learns ? 0 : CURVE_STEPS; ok && step <= CURVE_STEPS; step++) {
    Simulation trial = {simulation->settings, .warm_up = simulation->warm_up, .optimum = simulation->optimum};
    if (trial.settings.runs > CURVE_RUNS) trial.settings.runs = CURVE_RUNS;
    match->is_learning = step < CURVE_STEPS;
    Simulation *test = match->is_learning ? &trial : simulation;
    for (const Agent *agent = agents; ok && agent < agents + 2; agent++)
      ok = !agent->table || q_learning_train(match, agent->table, agent->effort * step / CURVE_STEPS);
    ok = ok && play_runs(test, match);
    simulation->optimum = test->optimum;
    for (Player player = PLAYER_LEFT; ok && player <= PLAYER_RIGHT; player++)
      ok = !agents[player].table || add_point(simulation, match, player, test);
  }
  return ok;
}

/* ---- The exact values ---- */

static Number mean_payoff(Match *match) {
  MatrixSolution mixes;
  if (!matrices_solution(match->session, match->span, match->start, &mixes)) return NUMBER_NONE;
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    const Agent *agent = &match->agents[player];
    for (size_t i = 0; agent->kind != AGENT_OPTIMAL && i < mixes.count[player]; i++)
      number_replace(&mixes.strategy[player][i], agent->kind == AGENT_RANDOM
                                                     ? number_of_ratio(1, (int64_t)mixes.count[player])
                                                     : number_of_small(i == agent->strategy));
  }
  Number mean = NUMBER_ZERO;
  for (size_t row = 0; row < mixes.count[PLAYER_LEFT]; row++) {
    Number term = matrix_expected(&match->payoffs, MATRIX_ROWS, row, mixes.strategy[PLAYER_RIGHT]);
    number_add_product(&mean, mixes.strategy[PLAYER_LEFT][row], term);
    number_release(term);
  }
  matrix_solution_free(&mixes);
  return mean;
}

/* NUMBER_NONE, without an error, where it is the optimum or no method gives it. */
static Number own_value(Match *match) {
  const Agent *left = &match->agents[PLAYER_LEFT];
  if (left->kind == AGENT_OPTIMAL && match->agents[PLAYER_RIGHT].kind == AGENT_OPTIMAL) return NUMBER_NONE;
  if (match->rules.kind == PLAY_MATRIX) return mean_payoff(match);
  if (match->rules.kind == PLAY_MODEL && agent_value_is_known(match)) return agent_value(match, match->start);
  if (match->rules.kind != PLAY_MINIMAX || !left->policy) return NUMBER_NONE;
  Value arguments[] = {match->start, value_of_policy(left->policy)};
  return value_number(session_ask(match->session, match->span, BUILTIN_VALUE, arguments, 2));
}

static bool check_feasible(Simulation *simulation, Match *match) {
  if (match->rules.kind != PLAY_MODEL || match->agents[PLAYER_LEFT].kind != AGENT_OPTIMAL) return true;
  Number optimum = optimum_at_start(match);
  simulation->is_infeasible = optimum_is_infeasible(match, match->start, optimum);
  if (simulation->is_infeasible) {
    simulation->optimum.value = optimum;
    simulation->settings.runs = 0;
    simulation->summary = sample_summarize(&(Sample){0});
  }
  number_release(optimum);
  return !match->machine->error && !number_is_none(optimum);
}

bool simulation_run(Simulation *simulation, Match *match, OrmscOptions settings) {
  *simulation = (Simulation){.settings = settings};
  set_lengths(simulation, match);
  if (!check_feasible(simulation, match)) return false;
  if (simulation->is_infeasible) return true;
  return learn_and_play(simulation, match) &&
         seek(match, optimum_at_start, settings.patience, &simulation->optimum) &&
         seek(match, own_value, settings.patience, &simulation->own);
}

void simulation_free(Simulation *simulation) {
  number_release(simulation->optimum.value);
  number_release(simulation->own.value);
  ARRAY_FREE(&simulation->curves[PLAYER_LEFT]);
  ARRAY_FREE(&simulation->curves[PLAYER_RIGHT]);
}
