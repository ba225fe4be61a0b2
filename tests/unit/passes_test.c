/* Dependencies, warnings and hoisting. */
#include <string.h>

#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

#define ASSERT_SHOWS(expr, expected) assert_string_equal(compiled_show(&compiled, expr), expected)

static void finds_recursion(void **state) {
  (void)state;
  Compiled compiled = compiled_cleanly(
      "def a(n) = b(n)\ndef b(n) = a(n) + d(n)\ndef c(n) = a(n)\ndef d(n) = n\ndef e(n) = e(n)");
  const bool expected[] = {true, true, false, false, true};
  for (size_t i = 0; i < COUNT_OF(expected); i++)
    assert_int_equal(compiled.program->functions[i]->recursive, expected[i]);
  compiled_free(&compiled);
}

static void follows_reads_through_defs_and_lets(void **state) {
  (void)state;
  Compiled compiled =
      compiled_cleanly("impartial game G { param p; state s; let a = f(1); let b = p; let c = 1\n"
                       "def f(x) = g(x) + b; def g(x) = f(x) + s }");
  const IrModel *model = compiled.program->models[0];
  assert_int_equal(model->lets[0]->value.expr->reads, IR_READS_PARAM | IR_READS_STATE);
  assert_int_equal(model->lets[1]->value.expr->reads, IR_READS_PARAM);
  assert_int_equal(model->lets[2]->value.expr->reads, 0);
  assert_int_equal(compiled.program->functions[1]->reads, IR_READS_PARAM | IR_READS_STATE);
  compiled_free(&compiled);
}

static void follows_a_long_line_of_constants(void **state) {
  (void)state;
  enum { COUNT = 50000 };
  Buffer text = {0};
  for (int i = 0; i < COUNT; i++) buffer_format(&text, "let a%d = a%d\n", i, (i + 1) % COUNT);
  Compiled compiled = compiled_text(text.bytes);
  assert_string_equal(compiled_lines(&compiled), "1");
  compiled_free(&compiled);
  buffer_free(&text);
}

static void warns_of_what_is_rarely_meant(void **state) {
  (void)state;
  Compiled compiled =
      compiled_text("minimax game G { state a\nstate b\ndecision d { next a = {1..3} }; terminal stuck }");
  assert_non_null(compiled.program);
  assert_string_equal(compiled_lines(&compiled), "2 3");
  assert_non_null(strstr(compiled_messages(&compiled), "warning: no decision changes the state `b`"));
  compiled_free(&compiled);
}

static void moves_each_expression_to_its_rate(void **state) {
  (void)state;
  Compiled compiled = compiled_cleanly("impartial game G { param p; state s\n"
                                       "decision d(k in 1..p - 1) { next s = k + (s + 1) * (p + 2^12) } }");
  const IrModel *model = compiled.program->models[0];
  const IrStep *steps = model->decisions[0].steps;
  ASSERT_SHOWS(steps[0].clause.expr, "(.. 1 l0)");
  ASSERT_SHOWS(steps[1].assignments[0].value, "(+ $0 l1)");
  ASSERT_SHOWS(model->lets[0]->value.expr, "(- p0 1)");
  ASSERT_SHOWS(model->lets[1]->value.expr, "(* (+ s0 1) l2)");
  ASSERT_SHOWS(model->lets[2]->value.expr, "(+ p0 c0)");
  ASSERT_SHOWS(compiled.program->constants[0]->value.expr, "(^ 2 12)");
  Span span = steps[0].clause.expr->operands[1]->span;
  assert_memory_equal(span.source->text + span.start, "p - 1", span.end - span.start);
  compiled_free(&compiled);
}

static void moved_code_gets_its_own_frame(void **state) {
  (void)state;
  Compiled compiled = compiled_cleanly("def f(x, y) = x + sum(b for a in 1..3 let b = a)");
  ASSERT_SHOWS(compiled.program->functions[0]->body.expr, "(+ $0 c0)");
  IrCode moved = compiled.program->constants[0]->value;
  ASSERT_SHOWS(moved.expr, "(sum [for 0 (.. 1 3)] [let 1 $0] ?1)");
  assert_int_equal(moved.slot_count, 2);
  compiled_free(&compiled);
}

static void moves_nothing_unless_it_optimizes(void **state) {
  (void)state;
  const char *text = "def f(x) = x + 2^12\nprint f(1)";
  Compiled compiled = compiled_from(
      (CompileOptions){.path = "test.orms", .text = text, .length = strlen(text), .no_optimize = true});
  ASSERT_SHOWS(compiled.program->functions[0]->body.expr, "(+ $0 (^ 2 12))");
  compiled_free(&compiled);
}

static void leaves_what_must_stay(void **state) {
  (void)state;
  Compiled compiled = compiled_cleanly("model M { state s; minimize steps; terminal s + 1 > 2\n"
                                       "view [[not stuck, x in 1..3, s[1..2] + x] for x in s] }\n"
                                       "def f(n) = f(1)\nprint 1 + 2");
  const IrModel *model = compiled.program->models[0];
  ASSERT_SHOWS(model->terminals[0].condition, "(> (+ s0 1) 2)");
  ASSERT_SHOWS(model->view.expr, "(list [for 0 s0] (list (not stuck) (in $0 (.. 1 3)) (+ l0 $0)))");
  ASSERT_SHOWS(model->lets[0]->value.expr, "(at s0 (.. 1 2))");
  assert_int_equal(model->view.expr->reads, IR_READS_STATE);
  ASSERT_SHOWS(compiled.program->functions[0]->body.expr, "(f 1)");
  ASSERT_SHOWS(compiled.program->queries[0].exprs[0], "(+ 1 2)");
  compiled_free(&compiled);
}

static void outcomes_keep_their_mark(void **state) {
  (void)state;
  Compiled compiled =
      compiled_cleanly("model M { state s; minimize steps\n"
                       "decision d { chance x in if s then {1: 1} else {2: 1}; next s = {x: 1} } }");
  assert_int_equal(compiled.program->constants[0]->value.expr->index, 1);
  assert_int_equal(compiled.program->constants[1]->value.expr->index, 1);
  assert_int_equal(compiled.program->models[0]->decisions[0].steps[1].assignments[0].value->index, 0);
  compiled_free(&compiled);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(finds_recursion),
                                     cmocka_unit_test(follows_reads_through_defs_and_lets),
                                     cmocka_unit_test(follows_a_long_line_of_constants),
                                     cmocka_unit_test(warns_of_what_is_rarely_meant),
                                     cmocka_unit_test(moves_each_expression_to_its_rate),
                                     cmocka_unit_test(moved_code_gets_its_own_frame),
                                     cmocka_unit_test(moves_nothing_unless_it_optimizes),
                                     cmocka_unit_test(leaves_what_must_stay),
                                     cmocka_unit_test(outcomes_keep_their_mark)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
