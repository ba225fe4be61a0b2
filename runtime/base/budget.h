/* Limits on time and memory, Ctrl-C, and progress. Long work calls budget_spend() as it goes; that is a
   subtraction, and only now and then a look at the clock. Once a budget has run out it stays so. */
#ifndef ORMSC_RUNTIME_BASE_BUDGET_H
#define ORMSC_RUNTIME_BASE_BUDGET_H

#include <signal.h>
#include <stdint.h>

#include "support/memory.h"

typedef enum Overrun { OVERRUN_NONE, OVERRUN_TIME, OVERRUN_MEMORY, OVERRUN_INTERRUPT } Overrun;

/* A zeroed budget has no limits. */
typedef struct Budget {
  int64_t until_poll;
  Overrun overrun;
  double time_limit;   /* seconds; 0 for none */
  size_t memory_limit; /* bytes; 0 for none */
  double started, last_measured;
  uint64_t states; /* expanded so far, by all solvers */
  /* Called about a hundred times a second. */
  void (*on_progress)(void *context, const struct Budget *budget);
  void *progress_context;
} Budget;

/* Set by the handler of SIGINT. */
extern volatile sig_atomic_t budget_interrupted;

Budget budget_start(double time_limit, size_t memory_limit);
double budget_elapsed(const Budget *budget);
bool budget_poll(Budget *budget);

/* False when the work must stop. A unit of work is some tens of nanoseconds: a loop's pass, a small sum. */
static inline bool budget_spend(Budget *budget, uint64_t work) {
  return LIKELY((budget->until_poll -= (int64_t)work) > 0) || budget_poll(budget);
}

/* Whether the process may grow by `bytes`. A refusal does not use the budget up. */
bool budget_has_room(const Budget *budget, size_t bytes);

#endif
