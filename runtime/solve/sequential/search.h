/* One search for the value of one state: what the methods share, and the methods themselves. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_SEARCH_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_SEARCH_H

#include "runtime/solve/sequential/solver.h"

typedef struct Search {
  Solver *solver;
  Inquiry *inquiry;
  const Word *start; /* reduced, and of unknown value */
  Number limit;      /* a value above it may be given as NUMBER_NONE; NUMBER_NONE for no limit */
  Number value;      /* the result, owned */
  Effort effort;
} Search;

typedef enum Progress {
  PROGRESS_FAILED,
  PROGRESS_SOLVED,
  PROGRESS_UNFINISHED, /* it has done the work that it was allowed */
  PROGRESS_CYCLE,      /* it has met a cycle that another method must deal with */
} Progress;

#define SEARCH_NO_CAP UINT64_MAX

/* Picks the methods, and runs them (strategy.c). */
bool search_run(Search *search, bool is_question);

/* These find the value of every state that can be reached. If the start's total improves without limit,
   Bellman-Ford leaves the cycle in the inquiry. */
Progress backward_induction(Search *search, uint64_t most_states);
Progress bellman_ford(Search *search, uint64_t most_states);

/* These stop as soon as the value of the start is certain. Only widening allows splits. */
Progress breadth_first(Search *search);
Progress branch_and_bound(Search *search);
Progress widening(Search *search);

/* Dijkstra's algorithm and A*. It can be run a little at a time, and so can IDA*. */
typedef struct BestFirst BestFirst;
BestFirst *best_first_new(Search *search, Method method);
Progress best_first_run(BestFirst *self, uint64_t most_states);
/* Whether the states so far branch out like a tree, so that storing them saves little work. */
bool best_first_sees_a_tree(const BestFirst *self);
void best_first_free(BestFirst *self);

typedef struct IdaStar IdaStar;
IdaStar *ida_star_new(Search *search);
Progress ida_star_run(IdaStar *ida, uint64_t most_expansions);
void ida_star_free(IdaStar *ida);

/* ---- For the methods ---- */

static inline Progress progress_of(bool solved) {
  return solved ? PROGRESS_SOLVED : PROGRESS_FAILED;
}

bool search_check_hopeless(Search *search, const Word *state);

/* The most that the state's value can be hoped to be, owned: by the model's `bound` if that is to be used,
   and by what holds for any state. NUMBER_NONE if it is hopeless. */
static inline bool search_estimate(Search *search, const Word *state, bool use_bound, Number *estimate) {
  const Space *space = search->solver->space;
  *estimate = NUMBER_MINUS_INFINITY;
  if (use_bound && space->bound && UNLIKELY(!space->bound(space->context, state, estimate))) {
    *estimate = NUMBER_NONE;
    return inquiry_fail(search->inquiry, FAILURE_MODEL, state);
  }
  if (UNLIKELY(amount_is_dead(space->objective.total, *estimate))) {
    *estimate = NUMBER_NONE;
    return search_check_hopeless(search, state);
  }
  Number floor = search->solver->floor;
  if (!number_is_none(floor) && number_less(*estimate, floor)) number_replace(estimate, number_retain(floor));
  return true;
}

static inline bool search_exceeds_limit(const Search *search, Number total) {
  return !number_is_none(search->limit) && number_less(search->limit, total);
}

/* Fails if the state's `bound` is worse than a total that a plan from it achieves. */
bool search_check_bound(Search *search, const Word *state, Number achieved);

/* Ends a search with an optimal path, which leads to a terminal state or one of known value. An empty path
   says that there is none within the limit. `is_first`: no optimal path comes before it in written order. */
bool search_conclude(Search *search, const Trail *path, bool is_first);

/* After the conclusion, hands the states that were met over to the lessons. */
void search_teach(Search *search, Sweep sweep);

/* Notes, for the message about a limit, that the value is at least this. */
void search_prove(Search *search, Number floor);

#endif
