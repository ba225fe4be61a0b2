/* When a space should make way for one with a better guess at its domains (guess.h).

   Small models are not worth a probe. So the first space of an instance has the declared layout, and is taken
   to be finite, for a short first trial. Later ones have a guessed layout, for as long as few states are
   misfits. A space whose trial is over stops its solver as a time limit would, if the work can start again
   (engine/restart.c), and otherwise carries on. All this is decided by counting what the evaluator does
   whether or not there is a kernel, so a run repeats exactly. */
#ifndef ORMSC_RUNTIME_MODEL_TRIAL_H
#define ORMSC_RUNTIME_MODEL_TRIAL_H

#include "runtime/eval/machine.h"

typedef struct SpaceTrial {
  bool is_first;
  bool is_hopeful;    /* a first trial takes the states to be finitely many */
  unsigned doublings; /* of the length of a first trial */
  bool may_stop;      /* the open task can start again */
  bool is_over, has_stopped;
  bool is_heeded;         /* the guess has been told that it is over */
  uint64_t expansions;    /* in a first trial, all; later, those that met a misfit */
  uint64_t work;          /* of a first trial */
  uint64_t states_before; /* the budget's, when the space was made */
  uint64_t states_ahead;  /* that the work is likely to meet in this space */
  bool met_misfit;        /* in the present expansion */
} SpaceTrial;

/* ---- A limit on work, within whatever limit the budget has ---- */

typedef struct WorkLimit {
  uint64_t started, outer;
} WorkLimit;

uint64_t work_so_far(const Budget *budget);
WorkLimit work_limit_set(Budget *budget, uint64_t work);
/* Gives whether it was reached, and then makes the budget usable again. */
bool work_limit_lift(Budget *budget, WorkLimit limit);

/* ---- Around each expansion by the evaluator ---- */

WorkLimit trial_before_expansion(SpaceTrial *trial, Budget *budget);
/* Gives `fine`, or false if the solver must stop. */
bool trial_after_expansion(SpaceTrial *trial, Machine *machine, Span span, WorkLimit limit, bool fine);

#endif
