/* Recursions that are deeper than the stack. The work is counted by the budget, so no clock is read. */
#include "runtime/eval/queries.h"
#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

enum { DEPTH = 100 };

/* A loop of `width` passes, `above` calls down, whose every pass overflows the stack. */
static uint64_t work_of(int above, int width) {
  Buffer text = {0};
  buffer_format(&text,
                "def f(k, i) = if k < 0 then 1 + f(k + 1, i)\n"
                "  else if k == 0 then sum(f(%d, j) for j in 1..%d)\n"
                "  else if k == 1 then i else 1 + f(k - 1, i)\n"
                "print f(-%d, 0)\n",
                DEPTH, width, above);
  Compiled compiled = compiled_cleanly(text.bytes);
  Budget budget = {0};
  Machine *machine = machine_new(compiled.program, &budget, 32 << 10);
  Values values = {0};
  assert_true(query_evaluate(machine, &compiled.program->queries[0], &values));
  assert_int_equal(value_small(values.items[0]), above + width * (DEPTH - 1) + width * (width + 1) / 2);
  values_free(&values);
  machine_free(machine);
  compiled_free(&compiled);
  buffer_free(&text);
  return budget.work;
}

static void a_wide_loop_over_deep_calls_takes_linear_work(void **state) {
  (void)state;
  for (int above = 0; above < DEPTH; above += 13)
    assert_in_range(work_of(above, 1000), 1000 * DEPTH, 1000 * DEPTH * 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_wide_loop_over_deep_calls_takes_linear_work)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
