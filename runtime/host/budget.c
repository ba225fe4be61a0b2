#include "runtime/host/budget.h"

#include <math.h>

#include "runtime/host/stack.h"
#include "runtime/host/system.h"

enum { WORK_BETWEEN_POLLS = 4096 };
static const double SECONDS_BETWEEN_MEASUREMENTS = 0.01, LONGEST_PAUSE_SECONDS = 0.1;

volatile sig_atomic_t budget_interrupted;

Budget budget_start(double time_limit, size_t memory_limit) {
  double now = system_seconds();
  return (Budget){
      .time_limit = time_limit, .memory_limit = memory_limit, .started = now, .last_measured = now};
}

double budget_elapsed(const Budget *budget) {
  return system_seconds() - budget->started;
}

/* ---- Memory ---- */

/* The peak is cheaper to read than the present use. */
bool budget_has_room(const Budget *budget, size_t bytes) {
  size_t limit = budget->memory_limit;
  return !limit ||
         (bytes < limit && (system_memory_peak() < limit - bytes || system_memory_used() < limit - bytes));
}

size_t budget_reclaim(Budget *budget) {
  size_t before = system_memory_used();
  if (budget->forget) budget->forget(budget->forget_context);
  system_memory_trim();
  stack_trim();
  size_t after = system_memory_used();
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
  budget->memory_used = system_memory_used();
  budget->memory_wanted = wanted;
}

bool budget_recover(Budget *budget) {
  if (budget->overrun != OVERRUN_MEMORY || !has_room_after_forgetting(budget, 0)) return false;
  budget->overrun = OVERRUN_NONE;
  return true;
}

/* ---- Polling ---- */

static bool is_in_time_at(Budget *budget, double now) {
  if (budget_interrupted)
    budget->overrun = OVERRUN_INTERRUPT;
  else if (budget->time_limit > 0 && now - budget->started > budget->time_limit)
    budget->overrun = OVERRUN_TIME;
  return !budget->overrun;
}

bool budget_is_in_time(Budget *budget) {
  return !budget->overrun && is_in_time_at(budget, system_seconds());
}

static void look_at_limits(Budget *budget) {
  enum { WORK_PER_MEASUREMENT = 10 };
  double now = system_seconds();
  if (!is_in_time_at(budget, now) || now - budget->last_measured < SECONDS_BETWEEN_MEASUREMENTS) return;
  if (budget->on_progress) budget->on_progress(budget->progress_context, budget);
  bool has_room = budget_has_room(budget, 0);
  /* The allocator's count can be slow to take, and is then taken less often. */
  budget->last_measured = now + fmin(WORK_PER_MEASUREMENT * (system_seconds() - now), LONGEST_PAUSE_SECONDS);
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
