#include "runtime/query/play/prospects.h"

#include "runtime/query/game/play.h"
#include "runtime/query/matrices.h"
#include "runtime/value/order.h"

/* `decision` may be VALUE_NONE. */
static Number ask_value(Match *match, Value position, Value decision) {
  return value_number(
      session_ask(match->session, match->span, BUILTIN_VALUE, (Value[]){position, decision}, 2));
}

static Number fate_for_left(Match *match, Value position, Player mover) {
  if (value_equal(position, VALUE_ZERO)) return match_payoff_if_stuck(match, mover);
  Fate fate;
  if (!game_play_fate(match->session, match->span, position, mover, &fate)) return NUMBER_NONE;
  return number_of_small(fate == FATE_DRAW ? 0 : (fate == FATE_WIN) == (mover == PLAYER_LEFT) ? 1 : -1);
}

/* Takes `total` and `later`; either may be NUMBER_NONE. */
static Number joined(const Match *match, Number total, Number later, uint64_t depth) {
  Number result = NUMBER_NONE;
  if (!number_is_none(total) && !number_is_none(later))
    result = number_equal(later, match_infeasible(match)) && match->kind == MATCH_MODEL
                 ? later
                 : match_combine(match, total, later, depth);
  number_release(total);
  number_release(later);
  return result;
}

static Number total_with(Match *match, const Standing *standing, Value decision) {
  Number later = ask_value(match, standing->position, decision);
  if (match_is_average(match)) return later;
  Number total = joined(match, number_retain(standing->total), later, standing->depth);
  ARRAY_EACH (part, &standing->waiting)
    if (!number_is_none(total))
      total = joined(match, total, ask_value(match, part->position, VALUE_NONE), part->depth);
  return total;
}

Number prospect_at_start(Match *match) {
  return match->kind == MATCH_GAME ? fate_for_left(match, match->start, match->first)
                                   : ask_value(match, match->start, VALUE_NONE);
}

Number prospect_now(Match *match, const Standing *standing) {
  if (match->kind == MATCH_MATRIX) return prospect_at_start(match);
  return match->kind == MATCH_GAME ? fate_for_left(match, standing->position, standing->mover)
                                   : total_with(match, standing, VALUE_NONE);
}

Number prospect_against(const Match *match, Player player, size_t strategy, const Number *mix) {
  const Matrix *payoffs = &match->payoffs;
  Number mean = NUMBER_ZERO;
  for (size_t other = 0; other < matrix_strategies(payoffs, (MatrixSide)player_opponent(player)); other++) {
    Number term = number_multiply(mix[other], matrix_payoff(payoffs, (MatrixSide)player, strategy, other));
    number_replace(&mean, number_add(mean, term));
    number_release(term);
  }
  return mean;
}

static Number against_optimal_mix(Match *match, Player player, size_t strategy) {
  MatrixSolution solution;
  if (!matrices_solution(match->session, match->span, match->start, &solution)) return NUMBER_NONE;
  Number mean = prospect_against(match, player, strategy, solution.strategy[player_opponent(player)]);
  matrix_solution_free(&solution);
  return mean;
}

/* In a matrix game, against the opponent's optimal strategy. */
static Number prospect_after(Match *match, const Standing *standing, size_t move) {
  if (match->kind == MATCH_MATRIX) return against_optimal_mix(match, standing->mover, move);
  const Scene *scene = standing_scene(standing, match);
  if (!scene) return NUMBER_NONE;
  if (match->kind != MATCH_GAME) return total_with(match, standing, scene_decision(scene, move));
  return fate_for_left(match, moves_position(&scene->moves, scene_outcome(scene, move)),
                       player_opponent(standing->mover));
}

static bool is_among_best(Match *match, const Standing *standing, size_t move, bool *found) {
  Value best = session_ask(match->session, match->span, BUILTIN_BEST, &standing->position, 1);
  const Scene *scene = value_is_none(best) ? NULL : standing_scene(standing, match);
  if (scene) *found = !collection_count(best) || collection_contains(best, scene_decision(scene, move));
  value_release(best);
  return scene;
}

bool prospect_judge(Match *match, const Standing *standing, size_t move, Judgement *judgement) {
  *judgement = (Judgement){.best = prospect_now(match, standing)};
  if (!number_is_none(judgement->best)) judgement->chosen = prospect_after(match, standing, move);
  if (number_is_none(judgement->chosen)) return false;
  judgement->optimal = number_equal(judgement->best, judgement->chosen);
  return !match_is_average(match) || is_among_best(match, standing, move, &judgement->optimal);
}

void judgement_free(Judgement *judgement) {
  number_release(judgement->best);
  number_release(judgement->chosen);
}

Number judgement_loss(const Judgement *judgement) {
  if (number_equal(judgement->best, judgement->chosen)) return NUMBER_ZERO;
  Number loss = number_subtract(judgement->best, judgement->chosen);
  number_replace(&loss, number_abs(loss));
  return loss;
}
