#include "runtime/host/budget.h"

#include <math.h>

#include "runtime/host/stack.h"

enum { WORK_BETWEEN_POLLS = 4096 };
static const double SECONDS_BETWEEN_MEASUREMENTS = 0.01, LONGEST_PAUSE_SECONDS = 0.1;

_Thread_local uintptr_t stack_limit;

Budget budget_start(const OrmscHost *host, double time_limit, size_t memory_limit) {
  Budget budget = {.host = host, .time_limit = time_limit, .memory_limit = memory_limit};
  budget.started = budget.last_measured = budget_now(&budget);
  return budget;
}

double budget_clock(const Budget *budget, OrmscClock clock) {
  const OrmscHost *host = budget->host;
  return host && host->seconds ? host->seconds(host->context, clock) : 0;
}

size_t budget_memory(const Budget *budget, OrmscMemory which) {
  const OrmscHost *host = budget->host;
  return host && host->memory ? host->memory(host->context, which) : 0;
}

double budget_elapsed(const Budget *budget) {
  return budget_now(budget) - budget->started;
}

/* ---- Memory ---- */

/* The peak is cheaper to read than the present use. */
bool budget_has_room(const Budget *budget, size_t bytes) {
  size_t limit = budget->memory_limit;
  return !limit || (bytes < limit && (budget_memory(budget, ORMSC_MEMORY_PEAK) < limit - bytes ||
                                      budget_memory(budget, ORMSC_MEMORY_USED) < limit - bytes));
}

size_t budget_reclaim(Budget *budget) {
  size_t before = budget_memory(budget, ORMSC_MEMORY_USED);
  if (budget->forget) budget->forget(budget->forget_context);
  if (budget->host && budget->host->trim) budget->host->trim(budget->host->context);
  size_t after = budget_memory(budget, ORMSC_MEMORY_USED);
  return before > after ? before - after : 0;
}

/* Work that keeps forgetting a little and learning it again would crawl instead of failing. */
static bool has_room_after_forgetting(Budget *budget, size_t bytes) {
  enum { LITTLE = 16 };
  bool was_little = budget->forgot_little;
  budget->forgot_little = budget_reclaim(budget) < budget->memory_limit / LITTLE;
  return !(was_little && budget->forgot_little) && budget_has_room(budget, bytes);
}

bool budget_make_room(Budget *budget, size_t bytes) {
  return budget_has_room(budget, bytes) || has_room_after_forgetting(budget, bytes);
}

void budget_run_out_of_memory(Budget *budget, size_t wanted) {
  budget->overrun = OVERRUN_MEMORY;
  budget->until_poll = 0;
  budget->memory_used = budget_memory(budget, ORMSC_MEMORY_USED);
  budget->memory_wanted = wanted;
}

bool budget_recover(Budget *budget) {
  if (budget->overrun != OVERRUN_MEMORY || !has_room_after_forgetting(budget, 0)) return false;
  budget->overrun = OVERRUN_NONE;
  return true;
}

/* ---- Polling ---- */

static bool is_in_time_at(Budget *budget, double now) {
  if (budget->cancelled && *budget->cancelled)
    budget->overrun = OVERRUN_INTERRUPT;
  else if (budget->time_limit > 0 && now - budget->started > budget->time_limit)
    budget->overrun = OVERRUN_TIME;
  return !budget->overrun;
}

bool budget_is_in_time(Budget *budget) {
  return !budget->overrun && is_in_time_at(budget, budget_now(budget));
}

static void look_at_limits(Budget *budget) {
  enum { WORK_PER_MEASUREMENT = 10 };
  double now = budget_now(budget);
  if (!is_in_time_at(budget, now) || now - budget->last_measured < SECONDS_BETWEEN_MEASUREMENTS) return;
  if (budget->on_progress) budget->on_progress(budget->progress_context, budget);
  bool has_room = budget_has_room(budget, 0);
  /* The allocator's count can be slow to take, and is then taken less often. */
  budget->last_measured =
      now + fmin(WORK_PER_MEASUREMENT * (budget_now(budget) - now), LONGEST_PAUSE_SECONDS);
  if (!has_room && !has_room_after_forgetting(budget, 0)) budget_run_out_of_memory(budget, 0);
}

bool budget_poll(Budget *budget) {
  uint64_t work = (uint64_t)(WORK_BETWEEN_POLLS - budget->until_poll);
  if (budget->overrun) work = 0;
  budget->work += work;
  if (budget->states == budget->states_at_poll) budget->work_between_states += work;
  budget->states_at_poll = budget->states;
  if (!budget->overrun && budget->work_limit && budget->work > budget->work_limit)
    budget->overrun = OVERRUN_TIME;
  if (!budget->overrun) look_at_limits(budget);
  budget->until_poll = budget->overrun ? 0 : WORK_BETWEEN_POLLS;
  return !budget->overrun;
}
