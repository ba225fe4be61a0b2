/* What makes every method an anytime one. While a question is searched, a beam search (beam.h) takes turns
   with the method, for a small share of its expansions. Where the plans are watched, so does a local search
   (local_search.h) that improves them. The best plan that any has found is the incumbent.
   Its total is the context's `upper`; methods that use the bound prune with it, and it is what there is to
   show if the search is stopped. With splits or a discount, see rollout.h. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_ANYTIME_H
#define ORMSC_RUNTIME_SOLVE_PATHS_ANYTIME_H

#include "runtime/solve/paths/beam.h"
#include "runtime/solve/paths/local_search.h"

typedef struct Anytime {
  PathSolver *solver;
  SolveContext *context;
  const Word *start;         /* of real play */
  struct PathSearch *search; /* NULL before and after the search for the value */

  StateList path;  /* of the incumbent */
  bool is_unshown; /* `on_plan` has not seen it */
  uint64_t shown_at;

  Beam *beam;               /* NULL until its first turn, and after its last */
  SolveContext own_context; /* for all but the method */
  bool beam_is_spent;
  uint64_t last_turn, credit; /* in the method's expansions; in fractions of the beam's */
  uint64_t first_work, beam_work;

  LocalSearch *local; /* NULL until there is an incumbent to improve */
  bool local_is_spent;
  uint64_t local_work;
  uint64_t local_effort, useful_effort;  /* in all, and up to its latest better plan */
  uint64_t local_credit, counted_effort; /* the effort that it may make, for so much of the method's */
  double last_stretch;                   /* when that of the time limit begins; 0 if there is none */
} Anytime;

/* From the start of a question until its witnesses are found too. */
void anytime_start(Anytime *anytime, PathSolver *solver, SolveContext *context, const Word *start);
void anytime_end(Anytime *anytime);
/* The search for the value is over. */
void anytime_leave_search(Anytime *anytime);

/* When the last stretch of the time limit begins; 0 if there is none, or nobody watches the plans. */
double anytime_last_stretch(const SolveContext *context);

/* A path from the start to a terminal state becomes the incumbent, if its total is better. */
void anytime_offer(Anytime *anytime, Number total, const StateList *path);

#endif
