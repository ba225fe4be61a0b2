#include "runtime/query/play/attempt.h"

Attempt attempt_start(Machine *machine, double seconds) {
  Budget *budget = machine->budget;
  Attempt attempt = {machine, seconds, budget->time_limit, NULL};
  double limit = budget_elapsed(budget) + seconds;
  if (budget->time_limit <= 0 || limit < budget->time_limit) budget->time_limit = limit;
  return attempt;
}

bool attempt_finish(Attempt *attempt) {
  Machine *machine = attempt->machine;
  Budget *budget = machine->budget;
  bool gave_up = budget->overrun == OVERRUN_TIME && budget->time_limit != attempt->outer_limit;
  budget->time_limit = attempt->outer_limit;
  if (gave_up) budget->overrun = OVERRUN_NONE;
  if (budget->overrun || !machine->error) return !machine->error;
  Diagnostic *error = machine_take_error(machine);
  Buffer reason = {0};
  if (gave_up)
    buffer_format(&reason, "the solver needs more than %g s, which --think can allow", attempt->seconds);
  else
    buffer_add(&reason, error->message);
  diagnostic_free(error);
  attempt->reason = machine_keep(machine, &reason);
  return true;
}
