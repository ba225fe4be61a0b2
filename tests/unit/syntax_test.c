/* The scanner, the layout and the grammar. The wording of each error is tested in tests/cases/errors/. */
#include <string.h>

#include "lang/problems.h"
#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

/* a, b and c are the constants c0, c1 and c2. Nothing is hoisted out of an `assert`. */
static void assert_parses(const char *expression, const char *expected) {
  Buffer text = {0};
  buffer_format(&text, "param a; param b; param c\nassert %s", expression);
  Compiled compiled = compiled_cleanly(text.bytes);
  assert_string_equal(compiled_show(&compiled, compiled.program->queries[0].exprs[0]), expected);
  compiled_free(&compiled);
  buffer_free(&text);
}

static void assert_errors_on(const char *text, const char *lines) {
  Compiled compiled = compiled_text(text);
  assert_null(compiled.program);
  assert_string_equal(compiled_lines(&compiled), lines);
  compiled_free(&compiled);
}

static void operators_bind_as_specified(void **state) {
  (void)state;
  assert_parses("a or b and not c == 1", "(or c0 (and c1 (not (== c2 1))))");
  assert_parses("a in 1..b + 1 by -2", "(in c0 (.. 1 (+ c1 1) -2))");
  assert_parses("a - b - c * 2 div 3 mod 4", "(- (- c0 c1) (mod (div (* c2 2) 3) 4))");
  assert_parses("-a^b^c * 2", "(* (- (^ c0 (^ c1 c2))) 2)");
  assert_parses("2^-2 / 3", "(/ (^ 2 -2) 3)");
  assert_parses("1 + if a then 2 else 3 + 4", "(+ 1 (if c0 2 (+ 3 4)))");
  assert_parses("a not in b[1, 2][3]", "(notin c0 (at (at c1 1 2) 3))");
  assert_parses("(a < b) == c", "(== (< c0 c1) c2)");
}

static void a_star_is_told_from_times(void **state) {
  (void)state;
  assert_parses("* + *3 * a", "(+ (star 1) (* (star 3) c0))");
  assert_parses("2 * *(a + 1)", "(* 2 (star (+ c0 1)))");
  assert_parses("{0, * | }", "(game (list 0 (star 1)) (list))");
  assert_parses("+-1/8 +- 2 + ↓", "(+ (+ (switch (/ 1 8)) (switch 2)) (- (up)))");
}

static void literals_are_read(void **state) {
  (void)state;
  assert_parses("[1_000, 0.3_5, 1e−6, +2, inf]", "(list 1000 '0.35' '1e-6' 2 'inf')");
  assert_parses("[4611686018427387903, 4611686018427387904]",
                "(list 4611686018427387903 '4611686018427387904')");
  assert_parses("[\"a\\\"\\\\\\n#\", “b”, \"“c”\"]", "(list 'a\"\\\n#' 'b' '“c”')");
  assert_parses("[{}, {:}, {1: 2,}, (1,), (1, 2,),]", "(list (set) (map) (map 1 2) (tuple 1) (tuple 1 2))");
}

static void pasted_symbols_mean_what_they_show(void **state) {
  (void)state;
  assert_parses("1 − 2 – 3 × 4 · 5 ∗ 6 ÷ ∞", "(- (- 1 2) (/ (* (* (* 3 4) 5) 6) 'inf'))");
  assert_parses("[a ≤ b,\u00A0a ≥ b, a ≠ b, a ∈ b, a ∉ b, a±b]",
                "(list (<= c0 c1) (>= c0 c1) (!= c0 c1) (in c0 c1) (notin c0 c1) (+ c0 (switch c1)))");
}

static void lines_go_on(void **state) {
  (void)state;
  assert_parses("a +\n\n# a comment\nb\n* c", "(+ c0 (* c1 c2))");
  assert_parses("if a\nthen\nb\nelse\nc", "(if c0 c1 c2)");
  assert_parses("a\nnot in b", "(notin c0 c1)");
  assert_parses("[a\n, b]", "(list c0 c1)");
  assert_parses("*\nprint 1", "(star 1)");
}

static void a_minus_in_a_list_is_refused_only_where_it_misleads(void **state) {
  (void)state;
  assert_parses("[1 - 2, 1-2, 1, -2, a[b -1], (1 -2)]",
                "(list (- 1 2) (- 1 2) 1 -2 (at c0 (- c1 1)) (- 1 2))");
  assert_errors_on("print [1\n  -2]", "2");
}

static void every_error_is_reported_once(void **state) {
  (void)state;
  assert_errors_on("let a = 1 2\nlet b = a ** 2\nlet c = (b\nprint a, b, c, d", "1 2 3 4");
  assert_errors_on("model A {\n  stat n = 1\n  decision d(k 1..2) {\n    next n = k\n  }\n  terminal n = 0\n"
                   "  minimise steps\n  view m\n}\nsolve A(n = 2)\nprint d(1)",
                   "2 3 6 7 8");
  assert_errors_on(
      "model A {\n  state n = 1\n  decision d {\n    next n = 0\n  decision e {\n    next n = x\n  }\n"
      "  minimize steps\n}",
      "3 6");
  assert_errors_on("import heaps as\nprint Nim(3)", "1");
  assert_errors_on("}\nprint 1 && 2 && 3", "1 2");
}

static void only_so_many_errors_are_shown(void **state) {
  (void)state;
  Buffer text = {0};
  buffer_repeat(&text, "print absent\n", 3 * LIMIT_MESSAGES);
  Compiled compiled = compiled_text(text.bytes);
  assert_int_equal(compiled.diagnostics.count, LIMIT_MESSAGES + 1);
  compiled_free(&compiled);
  buffer_free(&text);
}

static Compiled compile_nest(const char *start, const char *before, const char *middle, const char *after,
                             size_t times) {
  Buffer text = {0};
  buffer_add(&text, start);
  buffer_repeat(&text, before, times);
  buffer_add(&text, middle);
  buffer_repeat(&text, after, times);
  Compiled compiled = compiled_text(text.bytes);
  buffer_free(&text);
  return compiled;
}

static void deep_nesting_is_refused(void **state) {
  (void)state;
  static const char *const nests[][4] = {{"print ", "(", "1", ")"},
                                         {"print ", "not ", "true", ""},
                                         {"print ", "2^", "2", ""},
                                         {"print ", "1 < ", "2", ""},
                                         {"print ", "", "[1]", "[1]"},
                                         {"param x: ", "set of ", "bool", ""},
                                         {"param x: list[", "1, ", "1] of bool", ""}};
  for (size_t i = 0; i < COUNT_OF(nests); i++) {
    Compiled compiled = compile_nest(nests[i][0], nests[i][1], nests[i][2], nests[i][3], 20000);
    assert_string_equal(compiled_lines(&compiled), "1");
    assert_non_null(strstr(compiled_messages(&compiled), "nested too deeply"));
    compiled_free(&compiled);
  }
}

static void a_long_sum_is_not_deep(void **state) {
  (void)state;
  Compiled sum = compile_nest("print ", "1 + ", "1", "", 200000),
           nest = compile_nest("print ", "[", "", "]", LIMIT_NESTING);
  assert_non_null(sum.program);
  assert_non_null(nest.program);
  compiled_free(&sum);
  compiled_free(&nest);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(operators_bind_as_specified),
                                     cmocka_unit_test(a_star_is_told_from_times),
                                     cmocka_unit_test(literals_are_read),
                                     cmocka_unit_test(pasted_symbols_mean_what_they_show),
                                     cmocka_unit_test(lines_go_on),
                                     cmocka_unit_test(a_minus_in_a_list_is_refused_only_where_it_misleads),
                                     cmocka_unit_test(every_error_is_reported_once),
                                     cmocka_unit_test(only_so_many_errors_are_shown),
                                     cmocka_unit_test(deep_nesting_is_refused),
                                     cmocka_unit_test(a_long_sum_is_not_deep)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
