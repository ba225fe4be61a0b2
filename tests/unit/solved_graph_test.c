/* Which positions a page gets when not all of them fit. */
#include "runtime/eval/queries.h"
#include "runtime/tools/solved_graph.h"
#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

enum { STACK_BYTES = 1 << 20, PLENTY = 1000000 };

/* Optimal play goes straight ahead, and `astray` counts the slips. */
static const char LANES[] = "model Lanes {\n state ahead: 0..2 = 0\n state astray: 0..2 = 0\n"
                            " decision go { next ahead = ahead + 1 }\n"
                            " decision slip { when astray < 2\n next astray = astray + 1 }\n"
                            " terminal ahead == 2\n minimize steps\n}\nsolve Lanes\n";

/* `expected` has the state variables of each expanded position, in order. */
static void expect_order(const char *text, GraphLimits limits, const char *expected, bool complete) {
  Compiled compiled = compiled_cleanly(text);
  Budget budget = budget_start(&ORMSC_DEFAULT_HOST, 0, 0);
  Session *session =
      session_new(compiled.program, &budget, (OrmscOptions){.native = ORMSC_NATIVE_NEVER}, STACK_BYTES);
  Values start = {0};
  SolvedGraph solved;
  assert_true(query_evaluate(session_machine(session), &compiled.program->queries[0], &start));
  Report report = report_start(session, compiled.program->queries[0].span, (ReportOptions){0}, NULL);
  assert_true(solved_graph_start(&solved, &report, start.items[0], limits));
  assert_true(solved_graph_near_optimal(&solved));

  Buffer order = {0};
  ARRAY_EACH (id, &solved.expanded)
    caption_part(&order, graph_position(&solved.graph, *id), (NumberStyle){0});
  assert_string_equal(buffer_string(&order), expected);
  assert_int_equal(solved.count, solved.expanded.count);
  assert_int_equal(solved.complete, complete);
  assert_true(budget_poll(&budget));
  assert_null(budget.on_progress);

  buffer_free(&order);
  solved_graph_free(&solved);
  values_free(&start);
  session_free(session);
  compiled_free(&compiled);
}

static void fewer_slips_come_first(void **state) {
  (void)state;
  expect_order(LANES, (GraphLimits){.positions = 9, .outcomes = PLENTY, .effort = PLENTY},
               "Lanes(0, 0)Lanes(1, 0)Lanes(2, 0)"
               "Lanes(0, 1)Lanes(1, 1)Lanes(2, 1)"
               "Lanes(0, 2)Lanes(1, 2)Lanes(2, 2)",
               true);
  expect_order(LANES, (GraphLimits){.positions = 4, .outcomes = PLENTY, .effort = PLENTY},
               "Lanes(0, 0)Lanes(1, 0)Lanes(2, 0)Lanes(0, 1)", false);
  expect_order(LANES, (GraphLimits){.positions = PLENTY, .outcomes = 4, .effort = PLENTY},
               "Lanes(0, 0)Lanes(1, 0)", false);
}

static void a_question_without_an_end_is_given_up(void **state) {
  (void)state;
  const char *line = "model Line {\n state x: number = 0\n"
                     " decision step(d in [-1, 1]) { when x == 0 or d == -1\n next x = x + d }\n"
                     " terminal x == 1\n minimize steps\n}\nsolve Line\n";
  expect_order(line, (GraphLimits){.positions = PLENTY, .outcomes = PLENTY, .effort = 100}, "Line(0)Line(1)",
               false);
  expect_order(line, (GraphLimits){.positions = PLENTY, .outcomes = PLENTY, .seconds = 0.05},
               "Line(0)Line(1)", false);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(fewer_slips_come_first),
      cmocka_unit_test(a_question_without_an_end_is_given_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
