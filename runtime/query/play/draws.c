#include "runtime/query/play/draws.h"

#include "runtime/query/play/worth.h"

#define EACH_BRANCH(branch, draw)                                                                            \
  for (const Outcome *(branch) = (draw) + 1; (branch) < (draw) + (draw)->size; (branch) += (branch)->size)

/* ---- The adversary ---- */

static Number worth_of_leaf(Match *match, const Scene *scene, const Outcome *leaf) {
  Number later = worth_for_adversary(match, moves_position(&scene->moves, leaf));
  if (number_is_none(later)) return later;
  if (match_is_average(match)) number_replace(&later, number_multiply(later, worth_far_discount()));
  number_replace(&later, match_combine(match, leaf->amount, later, 1));
  return later;
}

static Number add_weighted(const Match *match, Number sum, Number probability, Number worth) {
  Number term = number_multiply(probability, worth);
  number_replace(&term, number_add(sum, term));
  return number_is_none(term) ? match_infeasible(match) : term;
}

/* NUMBER_NONE on an error. It recurses once for each draw that the decision has. */
static Number worth_of(Match *match, Scene *scene, const Outcome *outcome) {
  if (outcome->kind == OUTCOME_CERTAIN) return worth_of_leaf(match, scene, outcome);
  SceneDraw *known = &scene->draws[outcome - scene->moves.tree.outcomes.items];
  Number result = NUMBER_ZERO;
  const Outcome *worst = NULL;
  EACH_BRANCH(branch, outcome) {
    Number worth = worth_of(match, scene, branch);
    if (number_is_none(worth)) {
      number_release(result);
      return worth;
    }
    if (outcome->kind == OUTCOME_CHANCE) {
      number_replace(&result, add_weighted(match, result, branch->probability, worth));
    } else if (!worst || match_prefers(match, PLAYER_LEFT, result, worth)) {
      worst = branch;
      number_replace(&result, number_retain(worth));
    }
    number_release(worth);
  }
  known->worst = worst;
  return result;
}

/* ---- Chance ---- */

static Lottery lottery_of(const Outcome *draw) {
  ARRAY(Number) probabilities = {0};
  EACH_BRANCH(branch, draw) ARRAY_PUSH(&probabilities, branch->probability);
  Lottery lottery = lottery_new(probabilities.items, probabilities.count);
  ARRAY_FREE(&probabilities);
  return lottery;
}

static const Outcome *draw_by_chance(Match *match, const Outcome *draw, Lottery *lottery) {
  if (!lottery->count) *lottery = lottery_of(draw);
  size_t index = lottery_draw(lottery, &match->random);
  const Outcome *branch = draw + 1;
  if (draw->size == lottery->count + 1) return branch + index;
  while (index--) branch += branch->size;
  return branch;
}

const Outcome *draws_follow(Match *match, Scene *scene, const Outcome *outcome, Turn *turn) {
  while (outcome && outcome->kind != OUTCOME_CERTAIN) {
    if (!scene->draws) scene->draws = memory_zeroed(scene->moves.tree.outcomes.count, sizeof *scene->draws);
    SceneDraw *known = &scene->draws[outcome - scene->moves.tree.outcomes.items];
    if (outcome->size == outcome[1].size + 1) {
      outcome++;
    } else if (outcome->kind == OUTCOME_CHANCE) {
      outcome = draw_by_chance(match, outcome, &known->lottery);
      if (turn) number_replace(&turn->probability, number_multiply(turn->probability, outcome->probability));
    } else {
      if (!known->worst) number_release(worth_of(match, scene, outcome));
      if (turn) turn->by_adversary = true;
      outcome = known->worst;
    }
  }
  return outcome;
}
