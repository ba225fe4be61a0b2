#include "runtime/solve/mdp/trees.h"

#define WORTH_DEAD ((Worth){NUMBER_NONE, NUMBER_NONE})

int worth_compare(Worth a, Worth b) {
  if (number_is_none(a.gain) || number_is_none(b.gain))
    return number_is_none(a.gain) - number_is_none(b.gain);
  int order = number_compare(a.gain, b.gain);
  return order || number_is_none(a.bias) ? order : number_compare(a.bias, b.bias);
}

/* Play that has ended costs nothing more, so its gain is 0. */
static Worth worth_of_average_leaf(const Valuation *valuation, const Outcome *leaf, const uint32_t *parts) {
  if (!leaf->part_count) return (Worth){NUMBER_ZERO, number_retain(leaf->amount)};
  uint32_t next = parts[leaf->first_part];
  Number gain = valuation->values[next];
  if (number_is_none(gain)) return WORTH_DEAD;
  Number bias = number_subtract(leaf->amount, gain);
  number_replace(&bias, number_add(bias, valuation->biases[next]));
  return (Worth){number_retain(gain), bias};
}

static Worth worth_of_leaf(const Valuation *valuation, const Outcome *leaf, const uint32_t *parts) {
  const Objective *objective = valuation->objective;
  if (amount_is_dead(objective->total, leaf->amount)) return WORTH_DEAD;
  if (objective->total == TOTAL_AVERAGE) return worth_of_average_leaf(valuation, leaf, parts);
  Number rest = leaf->part_count ? valuation->values[parts[leaf->first_part]] : objective->empty;
  Number total = total_join(objective, leaf->amount, rest);
  for (uint32_t i = 1; i < leaf->part_count; i++)
    number_replace(&total, total_join(objective, total, valuation->values[parts[leaf->first_part + i]]));
  return (Worth){total, NUMBER_NONE};
}

/* Its amount belongs to the same step as the draw's. */
static Worth worth_of_shared(const Valuation *valuation, const Outcome *leaf, const uint32_t *parts) {
  Worth draw = valuation->shared[parts[leaf->first_part] - FIRST_SHARED];
  if (number_is_none(draw.gain)) return WORTH_DEAD;
  if (valuation->objective->total != TOTAL_AVERAGE)
    return (Worth){number_add(leaf->amount, draw.gain), NUMBER_NONE};
  return (Worth){number_retain(draw.gain), number_add(leaf->amount, draw.bias)};
}

static Worth worth_of_chance(const Valuation *valuation, const Outcome *draw, const uint32_t *parts) {
  Worth mean = {NUMBER_ZERO, valuation->objective->total == TOTAL_AVERAGE ? NUMBER_ZERO : NUMBER_NONE};
  EACH_BRANCH (branch, draw) {
    Worth worth = worth_of_tree(valuation, branch, parts);
    if (number_is_none(worth.gain)) {
      worth_release(mean);
      return WORTH_DEAD;
    }
    number_add_product(&mean.gain, branch->probability, worth.gain);
    if (!number_is_none(mean.bias)) number_add_product(&mean.bias, branch->probability, worth.bias);
    worth_release(worth);
  }
  return mean;
}

/* Keeps the greater of the two if `sign` is 1, the less if -1, and releases the other. True if that
   is new. */
static bool keep_extreme(Worth *kept, Worth rival, int sign) {
  int order = worth_compare(rival, *kept);
  bool wins = sign > 0 ? order > 0 : order < 0;
  worth_release(wins ? *kept : rival);
  if (wins) *kept = rival;
  return wins;
}

Worth worth_of_tree(const Valuation *valuation, const Outcome *root, const uint32_t *parts) {
  if (root->kind == OUTCOME_CERTAIN) return worth_of_leaf(valuation, root, parts);
  if (root->kind == OUTCOME_CHANCE) return worth_of_chance(valuation, root, parts);
  if (root->kind == OUTCOME_SHARED) return worth_of_shared(valuation, root, parts);
  Worth worst = worth_of_tree(valuation, root + 1, parts);
  EACH_BRANCH (branch, root)
    if (branch > root + 1) keep_extreme(&worst, worth_of_tree(valuation, branch, parts), 1);
  return worst;
}

Worth worth_of_best(const Valuation *valuation, const Choices *choices, uint32_t *choice) {
  Worth best = WORTH_DEAD;
  for (uint32_t move = 0; move < choices->count; move++)
    if (keep_extreme(&best, worth_of_tree(valuation, choices_tree(choices, move), choices->parts), -1))
      *choice = move;
  return best;
}
