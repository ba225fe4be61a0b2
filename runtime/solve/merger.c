#include "runtime/solve/merger.h"

Merger merger_new(OutcomeKind kind, size_t words) {
  return (Merger){.kind = kind, .keys = table_of_words(words, 0)};
}

void merger_free(Merger *merger) {
  ARRAY_EACH (branch, &merger->branches) {
    number_release(branch->probability);
    number_release(branch->amount);
  }
  ARRAY_FREE(&merger->branches);
  table_free(&merger->keys);
}

static void merge_by_chance(MergedBranch *kept, MergedBranch branch) {
  number_replace(&kept->probability, number_add(kept->probability, branch.probability));
  if (number_equal(kept->amount, branch.amount)) return;
  Number share = number_divide(branch.probability, kept->probability);
  Number difference = number_subtract(branch.amount, kept->amount);
  number_add_product(&kept->amount, share, difference);
  number_release(share);
  number_release(difference);
}

void merger_add(Merger *merger, const Word *key, MergedBranch branch) {
  bool is_new;
  uint32_t place = table_add(&merger->keys, key, &is_new);
  if (is_new) {
    ARRAY_PUSH(&merger->branches,
               {number_retain(branch.probability), number_retain(branch.amount), branch.leaves});
    return;
  }
  MergedBranch *kept = &merger->branches.items[place];
  kept->leaves += branch.leaves;
  if (merger->kind == OUTCOME_CHANCE)
    merge_by_chance(kept, branch);
  else if (number_less(kept->amount, branch.amount))
    number_replace(&kept->amount, number_retain(branch.amount));
}
