#include "runtime/solve/minimax/branches.h"

void branches_flatten(GameBranches *branches, const Outcome *outcome, Number probability) {
  if (outcome->kind == OUTCOME_CERTAIN) {
    ARRAY_PUSH(branches, {number_retain(probability), number_retain(outcome->amount), outcome->first_part});
    return;
  }
  EACH_BRANCH (branch, outcome) {
    Number joint = number_multiply(probability, branch->probability);
    branches_flatten(branches, branch, joint);
    number_release(joint);
  }
}

void branches_append(GameBranches *branches, const Expansion *expansion, size_t move) {
  if (!expansion->moves.count)
    ARRAY_PUSH(branches, {NUMBER_ONE, number_retain(expansion->amounts.items[move]), (uint32_t)move});
  else
    branches_flatten(branches, &expansion->outcomes.items[expansion->moves.items[move].outcome], NUMBER_ONE);
}

void branches_clear(GameBranches *branches) {
  ARRAY_EACH (branch, branches) {
    number_release(branch->probability);
    number_release(branch->reward);
  }
  branches->count = 0;
}

void branches_free(GameBranches *branches) {
  branches_clear(branches);
  ARRAY_FREE(branches);
}

bool branch_weigh(const GameBranch *branch, Number value, Number *sum) {
  Number term = number_add(branch->reward, value);
  if (number_is_none(term)) return false;
  number_replace(&term, number_multiply(branch->probability, term));
  number_replace(&term, number_add(*sum, term));
  if (number_is_none(term)) return false;
  number_replace(sum, term);
  return true;
}
