/* Runs a model's `terminal` and `decision` lines in one state, and builds its Expansion. What becomes of the
   next states is left to a sink: a space packs them, and moves.c makes positions of them. */
#ifndef ORMSC_RUNTIME_EVAL_DECISIONS_H
#define ORMSC_RUNTIME_EVAL_DECISIONS_H

#include "runtime/eval/evaluate.h"

struct Changes;

typedef struct MoveSink {
  Expansion *expansion;
  bool simple;            /* fill `amounts`, not `moves` and `outcomes` */
  bool for_solver;        /* amounts get the solvers' sign */
  Values *decisions;      /* if not NULL, it gets each move's decision */
  Value wanted;           /* unless VALUE_NONE, only moves with this decision are made */
  const IrPolicy *policy; /* if not NULL, it says which decision is wanted */

  /* Each adds the parts of one leaf, and counts them in `part_count`. In `next`, VALUE_NONE is unchanged. */
  bool (*add_state)(struct MoveSink *sink, const Scope *scope, const Value *next);
  bool (*add_position)(struct MoveSink *sink, Value position);
  /* A short cut that may be NULL: add_state() without building the new values. It may decline by giving
     false, and does if a value is outside its domain. */
  bool (*try_changes)(struct MoveSink *sink, const struct Changes *changes);
  size_t part_count;
} MoveSink;

bool decisions_expand(Machine *machine, Scope *scope, MoveSink *sink);

/* Whether any decision is available. */
bool decisions_any(Machine *machine, Scope *scope, bool *any);
/* Whether play has ended: by a `terminal` line, or in an impartial or partizan game for want of moves. */
bool decisions_ended(Machine *machine, Scope *scope, bool *ended);
Value decisions_ask_policy(Machine *machine, Scope *scope, const IrPolicy *policy);

#endif
