/* The lines of a decision from its first draw on, rearranged so that what follows each draw reads as little
   as possible. This is variable elimination, with the draws in written order.

   Stage 0 comes before the first draw, and stage j after the j-th. Each part of an expression is computed in
   the earliest stage that knows all that it reads, and is kept in a slot. An amount is split into its terms,
   and each is paid in its own stage. So in

     chance demand in 0..12
     cost 2 * q + max(0, demand - (stock + q))
     next (week, stock) = (week + 1, max(0, stock + q - demand))

   stage 0 pays 2 * q, stage 1 reads only stock + q, and week + 1 is carried past it.

   A plan computes some things that the written lines would skip, and in another order. If it meets no error
   and no infinite amount, it gives what they give. */
#ifndef ORMSC_RUNTIME_MODEL_DRAWS_PLAN_H
#define ORMSC_RUNTIME_MODEL_DRAWS_PLAN_H

#include "runtime/eval/evaluate.h"
#include "support/digraph.h"

typedef struct DrawStage {
  IrStep draw;         /* none in stage 0 */
  ARRAY(IrStep) lines; /* binds and amounts */

  /* The earlier slots that this stage or a later one reads. Its own `input_count` come first. */
  Indices live;
  size_t input_count;
  Indices outputs; /* its slots that a later stage reads */
} DrawStage;

typedef struct DrawPlan {
  ARRAY(DrawStage) stages;
  ARRAY(IrStep) ending; /* the `next`, `become` or `finish` lines, which run after the last stage */
  Indices given;        /* the slots that the lines above the first draw bind */
  uint32_t slot_count;  /* the decision's own come first */
  Arena arena;
} DrawPlan;

/* `sample` is the decision's frame at its first draw. A plan without stages is of no use. */
DrawPlan draw_plan_new(const IrDecision *decision, const Frame *sample);
void draw_plan_free(DrawPlan *plan);

#endif
