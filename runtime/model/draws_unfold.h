/* Opens up what hides separate draws from a plan (draws_plan.h). Where several draws, or a draw and the
   state, meet in one of these,

     a call of a `def` that is not recursive   its body takes its place
     a loop over a few known elements          it is written out pass by pass
     a list or tuple that is written out       indices and patterns pick from it at once
     a slice of it, or a loop over some places each element is there or not, by a condition of its own

   So with `let asked = [d, e]`, the line `reward sum(min(stock[i], asked[i]) for i in 1..2)` becomes
   `reward 0 + min(stock[1], d) + min(stock[2], e)`. Arguments and elements become new `let`s. */
#ifndef ORMSC_RUNTIME_MODEL_DRAWS_UNFOLD_H
#define ORMSC_RUNTIME_MODEL_DRAWS_UNFOLD_H

#include "runtime/eval/evaluate.h"

typedef struct UnfoldedDecision {
  IrDecision decision; /* the written lines above the first draw stay, and new slots come last */
  /* `let`s that the written lines would compute even if nothing reads them. If those lines have an error, so
     have the new ones or one of these. */
  IrExpr **required;
  size_t required_count;
} UnfoldedDecision;

/* `sample` is the decision's frame at its first draw, and its machine must be speculative. False if there is
   nothing to unfold, or too much. */
bool draws_unfold(const IrDecision *decision, Frame *sample, Arena *arena, UnfoldedDecision *unfolded);

#endif
