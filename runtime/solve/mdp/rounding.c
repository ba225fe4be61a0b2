/* Backward induction in ball arithmetic, for a question that needs only a few digits of a long value.

   The search is the exact one, so it meets the same states, warnings and errors. But once long numbers have
   taken some work, a state gets a ball in place of its value. A dead end is inf, and a cycle is unknown. If
   exact values are wanted after all, these states are forgotten, and the solver rounds no more. */
#include "runtime/solve/mdp/results.h"

/* Stands for the value of a state that has a ball. No sum has it. */
#define ROUNDED NUMBER_INFINITY

static Balls *balls_of(MdpSolver *mdp, StateId id) {
  return id_is_shared(id) ? &mdp->rounding.shared : &mdp->rounding.states;
}

static bool rounding_has(const MdpSolver *mdp, StateId id) {
  return mdp->rounding.has_begun && results_worth(mdp, id).gain.bits == ROUNDED.bits;
}

static inline Ball ball_of_state(MdpSolver *mdp, StateId id) {
  Number value = results_worth(mdp, id).gain;
  if (value.bits == ROUNDED.bits) return balls_of(mdp, id)->items[id & ~FIRST_SHARED];
  return number_is_none(value) ? BALL_INFINITY : ball_of_number(value);
}

Ball rounding_value(MdpSolver *mdp, StateId id) {
  return ball_of_state(mdp, id);
}

void rounding_store(MdpSolver *mdp, StateId id, Ball ball) {
  Balls *balls = balls_of(mdp, id);
  while (balls->count <= (id & ~FIRST_SHARED)) ARRAY_PUSH(balls, BALL_UNKNOWN);
  balls->items[id & ~FIRST_SHARED] = ball;
  results_store(mdp, id, (Worth){ROUNDED, NUMBER_NONE}, NO_MOVE);
}

/* The factor is positive. */
static inline Ball weighted(Number factor, Ball x) {
  return factor.bits == NUMBER_ONE.bits || isinf(x.middle) ? x : ball_multiply(ball_of_number(factor), x);
}

static ALWAYS_INLINE Ball ball_of_leaf(MdpSolver *mdp, const Outcome *leaf, const uint32_t *parts) {
  if (amount_is_dead(TOTAL_SUM, leaf->amount)) return BALL_INFINITY;
  if (!leaf->part_count) return ball_of_number(leaf->amount);
  Ball rest = ball_of_state(mdp, parts[leaf->first_part]);
  for (uint32_t i = 1; i < leaf->part_count; i++)
    rest = ball_add(rest, ball_of_state(mdp, parts[leaf->first_part + i]));
  if (leaf->kind != OUTCOME_SHARED) rest = weighted(mdp->objective.discount, rest);
  return leaf->amount.bits == NUMBER_ZERO.bits ? rest : ball_add(ball_of_number(leaf->amount), rest);
}

Ball rounding_move(MdpSolver *mdp, const Outcome *root, const uint32_t *parts) {
  if (root->size == 1) return ball_of_leaf(mdp, root, parts);
  Ball worth = {root->kind == OUTCOME_CHANCE ? 0 : -INFINITY, 0};
  EACH_BRANCH (branch, root) {
    Ball next = branch->size == 1 ? ball_of_leaf(mdp, branch, parts) : rounding_move(mdp, branch, parts);
    if (!ball_is_known(next)) return next;
    worth = root->kind == OUTCOME_CHANCE ? ball_add(worth, weighted(branch->probability, next))
                                         : ball_greater(worth, next);
  }
  return worth;
}

Ball rounding_best(MdpSolver *mdp, const Choices *choices) {
  Ball best = BALL_INFINITY;
  for (size_t move = 0; move < choices->count; move++) {
    Ball worth = rounding_move(mdp, choices_tree(choices, move), choices->parts);
    if (!ball_is_known(worth)) return worth;
    best = ball_lesser(best, worth);
  }
  return best;
}

void rounding_end(MdpSolver *mdp) {
  for (StateId id = 0; id < mdp->rounding.states.count; id++) {
    if (!rounding_has(mdp, id)) continue;
    mdp->values.items[id] = NUMBER_NONE;
    mdp->marks.items[id] = MARK_UNSEEN;
  }
  for (StateId draw = 0; draw < mdp->rounding.shared.count; draw++) {
    if (!rounding_has(mdp, FIRST_SHARED + draw)) continue;
    mdp->shared.worths.items[draw].gain = NUMBER_NONE;
    mdp->shared.marks.items[draw] = MARK_UNSEEN;
  }
  ARRAY_FREE(&mdp->rounding.states);
  ARRAY_FREE(&mdp->rounding.shared);
  mdp->rounding = (Rounding){.is_over = true};
}
