/* Merges the branches of one draw that go on alike, under a sum or an average. Those of chance add up their
   probabilities and keep their mean amount; of the adversary's, only the greatest amount can count. */
#ifndef ORMSC_RUNTIME_SOLVE_MERGER_H
#define ORMSC_RUNTIME_SOLVE_MERGER_H

#include "runtime/solve/space.h"

typedef struct MergedBranch {
  Number probability, amount; /* both finite */
  double leaves;              /* how many it stands for */
} MergedBranch;

/* Branch i goes on as key i says. They are in order of first appearance. It owns their numbers. */
typedef struct Merger {
  OutcomeKind kind;
  WordTable keys;
  ARRAY(MergedBranch) branches;
} Merger;

Merger merger_new(OutcomeKind kind, size_t words);
void merger_free(Merger *merger);
/* Borrows the numbers. */
void merger_add(Merger *merger, const Word *key, MergedBranch branch);

#endif
