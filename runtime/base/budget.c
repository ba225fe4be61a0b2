#include "runtime/base/budget.h"

#include "runtime/base/system.h"

enum { WORK_BETWEEN_POLLS = 4096 };
static const double SECONDS_BETWEEN_MEASUREMENTS = 0.01;

volatile sig_atomic_t budget_interrupted;

Budget budget_start(double time_limit, size_t memory_limit) {
  double now = system_seconds();
  return (Budget){
      .time_limit = time_limit, .memory_limit = memory_limit, .started = now, .last_measured = now};
}

double budget_elapsed(const Budget *budget) {
  return system_seconds() - budget->started;
}

bool budget_has_room(const Budget *budget, size_t bytes) {
  return !budget->memory_limit ||
         (bytes < budget->memory_limit && system_memory_used() < budget->memory_limit - bytes);
}

static Overrun find_overrun(Budget *budget) {
  if (budget_interrupted) return OVERRUN_INTERRUPT;
  double now = system_seconds();
  if (budget->time_limit > 0 && now - budget->started > budget->time_limit) return OVERRUN_TIME;
  if (now - budget->last_measured < SECONDS_BETWEEN_MEASUREMENTS) return OVERRUN_NONE;
  budget->last_measured = now;
  if (budget->on_progress) budget->on_progress(budget->progress_context, budget);
  return budget_has_room(budget, 0) ? OVERRUN_NONE : OVERRUN_MEMORY;
}

bool budget_poll(Budget *budget) {
  if (!budget->overrun) budget->overrun = find_overrun(budget);
  budget->until_poll = budget->overrun ? 0 : WORK_BETWEEN_POLLS;
  return !budget->overrun;
}
