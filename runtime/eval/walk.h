/* A walk through the lines of one decision: into each `for` and each draw of nature, and back. At the end of
   the lines it has an amount and a list of changes, which make one leaf of the expansion. */
#ifndef ORMSC_RUNTIME_EVAL_WALK_H
#define ORMSC_RUNTIME_EVAL_WALK_H

#include "runtime/eval/changes.h"
#include "runtime/eval/decisions.h"

typedef struct Walk {
  Frame frame;
  MoveSink *sink;             /* NULL if it only asks whether a decision is available */
  const IrDecision *decision; /* NULL in a `terminal` line */
  const IrStep *end;
  Player player;

  Number amount;             /* NUMBER_NONE before the first `cost` or `reward` */
  const IrStep *amount_step; /* the last of them */
  Changes *changes;          /* NULL in a `terminal` line, and without a sink */
  const IrStep *ending;      /* the `become` or `finish` */
  size_t draws;              /* how many enclose the present line */
  Number probability;        /* of the innermost draw's present branch, borrowed */

  const IrStep *failed_at;
  Value failed_draw;
} Walk;

/* walk.c: from `step` to the end. */
Flow walk_steps(Walk *walk, const IrStep *step);
/* The decision with its present arguments. */
Value walk_decision(const Walk *walk);
/* Adds a node to the move's tree, and starts the move if this is its root. Gives the node's index. */
size_t walk_add_outcome(Walk *walk, OutcomeKind kind);

/* draws.c: a `chance` or `adversary` line, and all that follows it. */
Flow walk_draw(Walk *walk, const IrStep *step);

#endif
