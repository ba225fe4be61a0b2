#include "runtime/model/trial.h"

enum {
  FIRST_TRIAL_STATES = 1 << 11,
  FIRST_TRIAL_WORK = 1 << 18,
  TOLERATED_MISFITS = 16,
  /* The evaluator takes about so many times as long as a kernel. Once the misfits have cost as much as all
     else, starting again at most doubles the time. */
  STATES_FOR_A_MISFIT = 32,
};

uint64_t work_so_far(const Budget *budget) {
  return budget->work - (uint64_t)budget->until_poll;
}

WorkLimit work_limit_set(Budget *budget, uint64_t work) {
  WorkLimit limit = {work_so_far(budget), budget->work_limit};
  if (!limit.outer || budget->work + work < limit.outer) budget->work_limit = budget->work + work;
  return limit;
}

bool work_limit_lift(Budget *budget, WorkLimit limit) {
  bool is_reached = budget->overrun == OVERRUN_TIME && budget->work_limit != limit.outer &&
                    budget->work > budget->work_limit;
  budget->work_limit = limit.outer;
  if (is_reached) budget->overrun = OVERRUN_NONE;
  return is_reached;
}

/* A method that takes the states to be finitely many may come to one that takes for ever, hence the limit.
   The first state has none, as it also pays for the model's constants. */
WorkLimit trial_before_expansion(SpaceTrial *trial, Budget *budget) {
  if (trial->is_first && trial->may_stop && trial->expansions)
    return work_limit_set(budget, FIRST_TRIAL_WORK);
  return (WorkLimit){work_so_far(budget), budget->work_limit};
}

bool trial_after_expansion(SpaceTrial *trial, Machine *machine, Span span, WorkLimit limit, bool fine) {
  Budget *budget = machine->budget;
  bool is_over = false;
  if (trial->is_first) {
    if (trial->expansions++) trial->work += work_so_far(budget) - limit.started;
    is_over = work_limit_lift(budget, limit) ||
              trial->expansions > (budget->eager ? 2 : (uint64_t)FIRST_TRIAL_STATES << trial->doublings) ||
              trial->work > FIRST_TRIAL_WORK;
  } else if (trial->met_misfit) {
    trial->met_misfit = false;
    is_over = ++trial->expansions > (budget->eager ? 2 : TOLERATED_MISFITS) +
                                        (budget->states - trial->states_before) / STATES_FOR_A_MISFIT;
  }
  if (!is_over || budget->overrun) return fine;
  trial->is_over = true;
  if (!trial->may_stop) return fine;
  trial->has_stopped = true;
  budget->overrun = OVERRUN_TIME;
  budget->until_poll = 0;
  return machine_fail_budget(machine, span);
}
