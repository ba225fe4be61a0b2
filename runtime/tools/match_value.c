#include "runtime/tools/match.h"

/* `decision` may also be a policy, or VALUE_NONE. */
static Number ask_value(Match *match, Value position, Value decision) {
  return value_number(
      session_ask(match->session, match->span, BUILTIN_VALUE, (Value[]){position, decision}, 2));
}

static Number fate_for_left(Match *match, Value position, Player mover) {
  if (value_equal(position, VALUE_ZERO)) return match_payoff_if_stuck(match, mover);
  GameOutcome outcome;
  if (!game_play_outcome_for(match->session, match->span, position, mover, &outcome)) return NUMBER_NONE;
  return number_of_small(outcome == GAME_DRAW ? 0 : (outcome == GAME_WIN) == (mover == PLAYER_LEFT) ? 1 : -1);
}

/* Takes `total` and `later`; either may be NUMBER_NONE. */
static Number joined(const Match *match, Number total, Number later, uint64_t depth) {
  Number result = NUMBER_NONE;
  if (!number_is_none(total) && !number_is_none(later))
    result =
        rules_is_infeasible(&match->rules, later) ? later : rules_combine(&match->rules, total, later, depth);
  number_release(total);
  number_release(later);
  return result;
}

static Number total_with(Match *match, const MatchState *state, Value decision) {
  Number later = ask_value(match, state->position, decision);
  if (match_is_average(match)) return later;
  Number total = joined(match, number_retain(state->total), later, state->depth);
  ARRAY_EACH (part, &state->waiting)
    if (!number_is_none(total))
      total = joined(match, total, ask_value(match, part->position, VALUE_NONE), part->depth);
  return total;
}

Number optimum_at_start(Match *match) {
  return match->rules.is_combinatorial ? fate_for_left(match, match->start, match->first)
                                       : ask_value(match, match->start, VALUE_NONE);
}

Number optimum_now(Match *match, const MatchState *state) {
  if (match->hidden) {
    hidden_refuse(match->machine, match->span, match->start, "advice on a position",
                  "the player does not know the position");
    return NUMBER_NONE;
  }
  if (match->rules.kind == PLAY_MATRIX) return optimum_at_start(match);
  return match->rules.is_combinatorial ? fate_for_left(match, state->position, state->mover)
                                       : total_with(match, state, VALUE_NONE);
}

bool optimum_is_infeasible(const Match *match, Value position, Number optimum) {
  bool feasible = !rules_is_infeasible(&match->rules, optimum);
  if (!feasible && match_keeps_best(match))
    model_is_feasible(match->session, match->span, position, &feasible);
  return !feasible;
}

static Number against_optimal_mix(Match *match, Player player, size_t strategy) {
  MatrixSolution solution;
  if (!matrices_solution(match->session, match->span, match->start, &solution)) return NUMBER_NONE;
  Number mean = matrix_expected(&match->payoffs, (MatrixSide)player, strategy,
                                solution.strategy[player_opponent(player)]);
  matrix_solution_free(&solution);
  return mean;
}

/* In a matrix game, against the opponent's optimal strategy. */
static Number optimum_after(Match *match, const MatchState *state, size_t move) {
  if (match->rules.kind == PLAY_MATRIX) return against_optimal_mix(match, state->mover, move);
  const LegalMoves *legal = match_state_moves(state, match);
  if (!legal) return NUMBER_NONE;
  if (!match->rules.is_combinatorial) return total_with(match, state, legal_decision(legal, move));
  return fate_for_left(match, match_successor(match, legal_outcome(legal, move)),
                       player_opponent(state->mover));
}

static bool is_among_best(Match *match, const MatchState *state, size_t move, bool *found) {
  Value best = session_ask(match->session, match->span, BUILTIN_BEST, &state->position, 1);
  const LegalMoves *legal = value_is_none(best) ? NULL : match_state_moves(state, match);
  if (legal) *found = !collection_count(best) || collection_contains(best, legal_decision(legal, move));
  value_release(best);
  return legal;
}

bool bias_of_position(Session *session, Span span, Value position, Number *bias) {
  Machine *machine = session_machine(session);
  *bias = sum_is_empty(position)
              ? NUMBER_ZERO
              : value_number(session_ask(session, span, BUILTIN_BIAS, (Value[]){position, VALUE_NONE}, 2));
  if (!machine->budget->overrun) machine_drop_error(machine);
  return !machine->error;
}

bool judge_move(Match *match, const MatchState *state, size_t move, MoveJudgement *judgement) {
  if (match->hidden) return secrets_judge(match, state, move, judgement);
  *judgement = (MoveJudgement){.best = optimum_now(match, state)};
  if (!number_is_none(judgement->best)) judgement->chosen = optimum_after(match, state, move);
  if (number_is_none(judgement->chosen)) return false;
  judgement->optimal = number_equal(judgement->best, judgement->chosen);
  return !match_is_average(match) || is_among_best(match, state, move, &judgement->optimal);
}

void judgement_free(MoveJudgement *judgement) {
  number_release(judgement->best);
  number_release(judgement->chosen);
}

Number regret(Number best, Number total) {
  if (number_equal(best, total)) return NUMBER_ZERO;
  Number difference = number_subtract(best, total);
  number_replace(&difference, number_abs(difference));
  return difference;
}

/* ---- An agent's play ---- */

static Number part_value(Match *match, Value part, unsigned changes) {
  const IrPolicy *policy = match->agents[PLAYER_LEFT].policy;
  if (changes) return variant_value(match->session, match->span, part, policy, changes);
  bool follows = policy && (position_model(part) == policy->model || position_model(part)->has_become);
  return ask_value(match, part, follows ? value_of_policy(policy) : VALUE_NONE);
}

static Number sum_value(Match *match, Value sum, unsigned changes) {
  size_t count;
  Number total = match->rules.neutral;
  if (match->agents[PLAYER_LEFT].kind == AGENT_RANDOM && agent_value_is_known(match))
    changes |= VARIANT_RANDOM;
  const Value *parts = sum_parts(&sum, &count);
  for (size_t i = 0; i < count && !number_is_none(total); i++) {
    Number value = part_value(match, parts[i], changes);
    number_replace(&total, number_is_none(value) ? value : rules_combine(&match->rules, total, value, 0));
    number_release(value);
  }
  return total;
}

bool agent_value_is_known(const Match *match) {
  const Agent *agent = &match->agents[PLAYER_LEFT];
  return agent->kind == AGENT_RANDOM ? match_adds(match) : !agent->effort;
}

Number agent_value(Match *match, Value position) {
  return sum_value(match, position, 0);
}

Number agent_value_for_adversary(Match *match, Value position) {
  return sum_value(match, position, match_is_average(match) ? VARIANT_FAR_SIGHTED : 0);
}

/* ---- Time boxes ---- */

TimeBox time_box_start(Machine *machine, double seconds) {
  Budget *budget = machine->budget;
  TimeBox box = {machine, seconds, budget->time_limit, NULL};
  double limit = budget_elapsed(budget) + seconds;
  if (budget->time_limit <= 0 || limit < budget->time_limit) budget->time_limit = limit;
  return box;
}

bool time_box_finish(TimeBox *box) {
  Machine *machine = box->machine;
  Budget *budget = machine->budget;
  bool gave_up = budget->overrun == OVERRUN_TIME && budget->time_limit != box->outer_limit;
  budget->time_limit = box->outer_limit;
  if (gave_up) budget->overrun = OVERRUN_NONE;
  if (budget->overrun || !machine->error) return !machine->error;
  Diagnostic *error = machine_take_error(machine);
  Buffer reason = {0};
  if (gave_up)
    buffer_format(&reason, "the solver needs more than %g s, which %s can allow", box->seconds,
                  machine_word(machine, ORMSC_WORD_PATIENCE));
  else
    buffer_add(&reason, error->message);
  diagnostic_free(error);
  box->reason = machine_keep(machine, &reason);
  return true;
}
