/* The lines of a decision from its first draw on, rearranged so that what follows each draw reads as little
   as possible. This is variable elimination, with the draws in written order.

   Stage 0 comes before the first draw, and each draw has two more. The odd one draws, and computes what
   depends on the draw alone; the even one computes what depends on other things too. Each part of an
   expression belongs to the earliest stage that can compute it, and is kept in a slot. An amount is split
   into its terms, and each is paid in its own stage. So in

     chance faces in throws(left)
     reward bonus + 10 * len(faces)
     next (round, score) = (round + 1, max(score + bonus, sum(faces)))

   stage 0 pays the bonus, and stage 1 reads only `left`, pays the rest and hands on sum(faces). Stage 2 reads
   that and score + bonus, and round + 1 is carried past both.

   A plan computes some things that the written lines would skip, and in another order. If it meets no error
   and no infinite amount, it gives what they give. */
#ifndef ORMSC_RUNTIME_MODEL_DRAWS_PLAN_H
#define ORMSC_RUNTIME_MODEL_DRAWS_PLAN_H

#include "runtime/eval/evaluate.h"
#include "support/digraph.h"

typedef struct DrawStage {
  IrStep draw;         /* in an odd stage */
  ARRAY(IrStep) lines; /* binds and amounts */

  /* Here an even stage includes the odd one before it. `live` has the earlier slots that this stage or a
     later one reads, with its own `input_count` first. `outputs` has its slots that a later one reads. */
  Indices live, outputs;
  size_t input_count;
} DrawStage;

typedef struct DrawPlan {
  ARRAY(DrawStage) stages;
  ARRAY(IrStep) ending; /* the `next`, `become` or `finish` lines, which run after the last stage */
  Indices given;        /* the slots that the lines above the first draw bind */
  uint32_t slot_count;  /* the decision's own come first */
  bool is_unfolded;     /* see draws_unfold.h */
  Arena arena;
} DrawPlan;

/* `sample` is the decision's frame at its first draw, and its machine is speculative. A plan without stages
 * is of no use. */
DrawPlan draw_plan_new(const IrDecision *decision, Frame *sample, bool may_unfold);
void draw_plan_free(DrawPlan *plan);

#endif
