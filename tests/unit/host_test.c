#include "tests/helpers/testing.h"

#include <stdlib.h>

#include "runtime/host/budget.h"
#include "runtime/host/posix.h"

enum { MUCH_WORK = 1 << 20 };

static size_t memory(OrmscMemory which) {
  return ORMSC_DEFAULT_HOST.memory(ORMSC_DEFAULT_HOST.context, which);
}

static void a_zeroed_budget_has_no_limits(void **state) {
  (void)state;
  Budget budget = {0};
  for (int i = 0; i < 100; i++) assert_true(budget_spend(&budget, MUCH_WORK));
  assert_true(budget_has_room(&budget, SIZE_MAX));
}

/* These tests move the budget's start back instead of waiting. */
static void time_runs_out_for_good(void **state) {
  (void)state;
  Budget budget = budget_start(&ORMSC_DEFAULT_HOST, 3600, 0);
  assert_true(budget_spend(&budget, MUCH_WORK));
  budget.started -= 3601;
  assert_true(budget_elapsed(&budget) > 3600);
  assert_false(budget_spend(&budget, MUCH_WORK));
  assert_int_equal(budget.overrun, OVERRUN_TIME);
  budget.started += 3601;
  assert_false(budget_spend(&budget, 0));
}

static void a_refusal_of_room_does_not_use_the_budget_up(void **state) {
  (void)state;
  size_t limit = memory(ORMSC_MEMORY_USED) + ((size_t)1 << 30);
  Budget budget = budget_start(&ORMSC_DEFAULT_HOST, 0, limit);
  assert_true(budget_has_room(&budget, 1 << 20));
  assert_false(budget_has_room(&budget, limit - 1));
  assert_false(budget_has_room(&budget, SIZE_MAX));
  assert_true(budget_poll(&budget));
}

static void memory_runs_out(void **state) {
  (void)state;
  Budget budget = budget_start(&ORMSC_DEFAULT_HOST, 0, 1024);
  budget.last_measured -= 1;
  assert_false(budget_poll(&budget));
  assert_int_equal(budget.overrun, OVERRUN_MEMORY);
}

static void an_interrupt_stops_the_work(void **state) {
  (void)state;
  Budget budget = budget_start(&ORMSC_DEFAULT_HOST, 0, 0);
  atomic_bool cancelled = true;
  budget.cancelled = &cancelled;
  bool going = budget_spend(&budget, MUCH_WORK);
  assert_false(going);
  assert_int_equal(budget.overrun, OVERRUN_INTERRUPT);
}

static void note_states(void *context, const Budget *budget) {
  *(uint64_t *)context = budget->states;
}

static void progress_is_reported(void **state) {
  (void)state;
  uint64_t seen = 0;
  Budget budget = budget_start(&ORMSC_DEFAULT_HOST, 0, 0);
  budget.on_progress = note_states;
  budget.progress_context = &seen;
  budget.states = 17;
  budget.last_measured -= 1;
  assert_true(budget_poll(&budget));
  assert_int_equal(seen, 17);
}

static void *touched_block(size_t bytes) {
  volatile char *block = memory_new(bytes, 1);
  for (size_t at = 0; at < bytes; at += 1024) block[at] = 1;
  return (void *)block;
}

static void memory_in_use_counts_touched_pages(void **state) {
  (void)state;
  enum { BYTES = 32 << 20 };
  size_t before = memory(ORMSC_MEMORY_USED);
  void *block = touched_block(BYTES);
  assert_true(memory(ORMSC_MEMORY_USED) >= before + BYTES / 2);
  assert_true(memory(ORMSC_MEMORY_PEAK) >= BYTES / 2);
  assert_true(memory(ORMSC_MEMORY_AVAILABLE) > BYTES);
  free(block);
}

/* It stands for the memory in use where there is no /proc. */
static void the_allocators_count_falls(void **state) {
  (void)state;
  enum { BYTES = 32 << 20 };
  if (posix_memory_allocated() == memory(ORMSC_MEMORY_PEAK)) return; /* this allocator keeps no count */
  void *block = touched_block(BYTES);
  size_t with = posix_memory_allocated();
  free(block);
  assert_true(posix_memory_allocated() + BYTES / 2 < with);
}

static void count_call(void *context) {
  ++*(int *)context;
}

static void a_budget_forgets_only_when_short_of_room(void **state) {
  (void)state;
  int calls = 0;
  Budget budget = budget_start(&ORMSC_DEFAULT_HOST, 0, memory(ORMSC_MEMORY_PEAK) + ((size_t)1 << 30));
  budget.forget = count_call;
  budget.forget_context = &calls;
  assert_true(budget_make_room(&budget, 1));
  assert_int_equal(calls, 0);
  budget_run_out_of_memory(&budget, 1);
  assert_true(budget_recover(&budget));
  assert_int_equal(calls, 1);
  assert_true(budget_poll(&budget));
  /* Twice in a row there was next to nothing to gain. */
  budget_run_out_of_memory(&budget, 1);
  assert_false(budget_recover(&budget));
  assert_false(budget_poll(&budget));
}

enum { FRAME_BYTES = 4096, DEEP_BYTES = 32 << 20 };

static size_t descend(size_t frames) {
  volatile unsigned char frame[FRAME_BYTES];
  frame[0] = 1;
  size_t below = frames > 1 ? descend(frames - 1) : 0;
  return below + frame[0];
}

static int recurse_deeply(void *context, size_t stack_bytes) {
  if (stack_bytes < (size_t)2 * DEEP_BYTES) return 0;
  *(size_t *)context = descend(DEEP_BYTES / FRAME_BYTES);
  return 7;
}

static void the_stack_is_larger_than_an_ordinary_one(void **state) {
  (void)state;
  size_t depth = 0;
  assert_int_equal(ORMSC_DEFAULT_HOST.with_stack(NULL, recurse_deeply, &depth), 7);
  assert_int_equal(depth, DEEP_BYTES / FRAME_BYTES);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_zeroed_budget_has_no_limits),
      cmocka_unit_test(time_runs_out_for_good),
      cmocka_unit_test(a_refusal_of_room_does_not_use_the_budget_up),
      cmocka_unit_test(memory_runs_out),
      cmocka_unit_test(an_interrupt_stops_the_work),
      cmocka_unit_test(progress_is_reported),
      cmocka_unit_test(memory_in_use_counts_touched_pages),
      cmocka_unit_test(the_allocators_count_falls),
      cmocka_unit_test(a_budget_forgets_only_when_short_of_room),
      cmocka_unit_test(the_stack_is_larger_than_an_ordinary_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
