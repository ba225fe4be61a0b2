/* Limits on time and memory, cancelling, and progress. It is also how the layers above reach the host. Long
   work calls budget_spend() as it goes; that is a subtraction, and only now and then a look at the clock.
   Once a budget has run out it stays so.

   What is kept only to save time must never cause a failure. So at the limit on memory the owner is first
   asked to forget what is not in use; and work that built on such a store may give up, and start again
   without it. */
#ifndef ORMSC_RUNTIME_HOST_BUDGET_H
#define ORMSC_RUNTIME_HOST_BUDGET_H

#include <stdatomic.h>

#include "include/ormsc.h"
#include "support/memory.h"

typedef enum Overrun { OVERRUN_NONE, OVERRUN_TIME, OVERRUN_MEMORY, OVERRUN_INTERRUPT } Overrun;

/* A zeroed budget has no limits, and no host: its clock stands still. */
typedef struct Budget {
  int64_t until_poll;
  Overrun overrun;
  const OrmscHost *host;
  const atomic_bool *cancelled; /* may be NULL */
  double time_limit;            /* seconds; 0 for none */
  OrmscClock clock;             /* which counts them */
  size_t memory_limit;          /* bytes; 0 for none */
  uint64_t work_limit;          /* likewise; it runs out as time does, but alike in every run */
  uint64_t jobs;                /* threads that may work at once; 0 for one on each core */
  bool eager;                   /* for tests: what is meant for large models serves small ones too */
  double started, last_measured;
  uint64_t states; /* expanded so far, by all solvers */
  /* As of the last poll: the work in all, and what was spent while no state was expanded. */
  uint64_t work, work_between_states, states_at_poll;
  /* Called about a hundred times a second. */
  void (*on_progress)(void *context, const struct Budget *budget);
  void *progress_context;

  /* Called inside any poll or allocation. */
  void (*forget)(void *context);
  void *forget_context;
  bool forgot_little;                /* the latest forgetting gained next to nothing */
  size_t memory_used, memory_wanted; /* when the memory ran out; the latter in one allocation, or 0 */
} Budget;

Budget budget_start(const OrmscHost *host, double time_limit, size_t memory_limit);
/* The host's seconds and bytes; 0 if it does not tell. */
double budget_clock(const Budget *budget, OrmscClock clock);
size_t budget_memory(const Budget *budget, OrmscMemory which);

static inline double budget_now(const Budget *budget) {
  return budget_clock(budget, budget->clock);
}

double budget_elapsed(const Budget *budget);
bool budget_poll(Budget *budget);
/* A poll that leaves memory out. */
bool budget_is_in_time(Budget *budget);

/* False when a poll is due. */
static inline bool budget_deduct(Budget *budget, uint64_t work) {
  return LIKELY((budget->until_poll -= (int64_t)work) > 0);
}

/* False when the work must stop. A unit of work is some tens of nanoseconds: a loop's pass, a small sum. */
static inline bool budget_spend(Budget *budget, uint64_t work) {
  return budget_deduct(budget, work) || budget_poll(budget);
}

/* Whether the process may grow by `bytes`. A refusal does not use the budget up. */
bool budget_has_room(const Budget *budget, size_t bytes);
/* The same, after forgetting if need be. */
bool budget_make_room(Budget *budget, size_t bytes);
/* Forgets, and gives the bytes that were gained. */
size_t budget_reclaim(Budget *budget);
/* Uses the budget up, as `wanted` more bytes do not fit. */
void budget_run_out_of_memory(Budget *budget, size_t wanted);
/* After memory has run out and the work has stopped: if forgetting makes room, the budget is usable again. */
bool budget_recover(Budget *budget);

#endif
