/* The shared draws of one space (see Expansion in space.h). What follows a draw is worked out once for each
   combination of the values that it reads, by the decision's plan (draws_plan.h).

   Each stage remembers its merged branches by the values that it reads itself: the throws of three dice, and
   the hands that they make of some kept ones. An even stage also remembers the shared draw, by those values
   and the ones that are only carried past: the same kept dice, with these boxes open.

   A minimax game gets no shared leaves, but each move's merged branches as one draw. There branches merge
   only if their amounts are equal too, since a reward on a cycle is an error even where the mean is 0.

   All this is speculative. A move that meets an error, a warning or an infinite amount is left to the written
   lines, which say what it means. So is a decision that gains too little, as counted in leaves. */
#ifndef ORMSC_RUNTIME_MODEL_DRAWS_SHARED_H
#define ORMSC_RUNTIME_MODEL_DRAWS_SHARED_H

#include "runtime/model/decisions.h"

typedef struct Sharing Sharing;

/* NULL if the model cannot share its draws. */
Sharing *sharing_new(const IrModel *model, const Space *space);
void sharing_free(Sharing *sharing);

/* At a decision's first draw: adds the move, as a shared leaf if it can, and else by walk_draw(). */
LoopControl sharing_walk_draw(Sharing *sharing, DecisionWalk *walk, const IrStep *step);
/* After each expansion that was allowed to share. */
void sharing_count_moves(Sharing *sharing, size_t moves);
/* Whether the evaluator with sharing is likely to beat a kernel, which lists every leaf. */
bool sharing_pays(const Sharing *sharing);

#endif
