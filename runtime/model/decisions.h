/* Runs a model's `terminal` and `decision` lines in one state, and builds its Expansion. What becomes of the
   next states is left to a sink: a space packs them, and moves.c makes positions of them. */
#ifndef ORMSC_RUNTIME_MODEL_DECISIONS_H
#define ORMSC_RUNTIME_MODEL_DECISIONS_H

#include "runtime/eval/changes.h"

typedef struct MoveSink {
  Expansion *expansion;
  bool simple;             /* fill `amounts`, not `moves` and `outcomes` */
  bool for_solver;         /* amounts get the solvers' sign */
  Values *decisions;       /* if not NULL, it gets each move's decision */
  struct Draws *draws;     /* if not NULL, it gets what nature draws */
  Value wanted;            /* unless VALUE_NONE, only moves with this decision are made */
  const IrPolicy *policy;  /* if not NULL, it says which decision is wanted */
  bool *needs_chance;      /* if not NULL, a mixture from the policy is an error, which sets this */
  bool skips_draws;        /* a move's tree ends at its first draw, without branches */
  struct Lottery *lottery; /* if not NULL, the one move whose draws are not skipped */
  struct Sharing *sharing; /* if not NULL, moves may end in its shared draws */

  /* Each adds the parts of one leaf, and counts them in `part_count`. In `next`, VALUE_NONE is unchanged. */
  bool (*add_state)(struct MoveSink *sink, const Scope *scope, const Value *next);
  bool (*add_position)(struct MoveSink *sink, Value position);
  /* A short cut that may be NULL: add_state() without building the new values. It may decline by giving
     false, and does if a value is outside its domain. */
  bool (*try_changes)(struct MoveSink *sink, const Changes *changes);
  size_t part_count;
} MoveSink;

bool decisions_expand(Machine *machine, Scope *scope, MoveSink *sink);

/* moves_ended() for one part of a sum, without its sign. */
bool decisions_ended(Machine *machine, Value part, bool *ended);

/* ---- What a policy gives (policies.c) ---- */

/* See moves_ask_policy(). */
Value policy_ask(Machine *machine, Scope *scope, const IrPolicy *policy);
/* Whether the model's totals have a mean, as they must to be mixed by chance. */
bool policy_may_mix(const IrPolicy *policy);
/* Fails unless the sink can take a mixture of its policy. */
bool policy_allow_mixture(Machine *machine, const MoveSink *sink);

/* ---- A depth-first walk through the lines of one decision, into each `for` and each draw of nature. At the
   end of the lines it has an amount and a list of changes, which make one leaf of the expansion. ---- */

typedef struct DecisionWalk {
  Frame frame;
  MoveSink *sink;
  const IrDecision *decision; /* NULL in a `terminal` line */
  const IrStep *end;
  Player player;

  Number amount;             /* NUMBER_NONE before the first `cost` or `reward` */
  const IrStep *amount_step; /* the last of them */
  Changes *changes;          /* NULL in a `terminal` line */
  const IrStep *ending;      /* the `become` or `finish` */
  size_t draws;              /* how many enclose the present line */
  Number probability;        /* of the innermost draw's present branch, borrowed */
  Value checked_map;         /* the last whose probabilities were added up: long fractions make that slow */

  const IrStep *failed_at;
  Value failed_draw;
} DecisionWalk;

/* walk.c: from `step` to the end. */
LoopControl walk_steps(DecisionWalk *walk, const IrStep *step);
/* One line that does not branch. */
LoopControl walk_line(DecisionWalk *walk, const IrStep *step);
/* The decision with its present arguments. */
Value walk_decision(const DecisionWalk *walk);
/* Adds a node to the move's tree, and starts the move if this is its root. Gives the node's index. */
size_t walk_add_outcome(DecisionWalk *walk, OutcomeKind kind);

/* draws.c: a `chance` or `adversary` line, and all that follows it. */
LoopControl walk_draw(DecisionWalk *walk, const IrStep *step);
static inline OutcomeKind draw_kind(const IrStep *step) {
  return step->kind == IR_STEP_CHANCE ? OUTCOME_CHANCE : OUTCOME_ADVERSARY;
}

/* The two steps of walk_draw(). The first adds each branch to the machine's scratch values: what is drawn,
   then its probability. */
bool draw_find_branches(DecisionWalk *walk, const IrStep *step);
bool draw_bind(DecisionWalk *walk, const IrStep *step, Value drawn);
/* Fails unless the probabilities that are written at `span` add up to 1. A formula may have lost a tail. */
bool draw_check_total(Machine *machine, Span span, Number total, bool by_formula);

#endif
