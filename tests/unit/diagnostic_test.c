#include "lang/diagnostic.h"

#include <string.h>

#include "tests/helpers/testing.h"

static Span span_of(Arena *arena, const char *text, const char *part) {
  uint32_t start = (uint32_t)(strstr(text, part) - text);
  return (Span){source_new(arena, "a.orms", ".", text, strlen(text)), start, start + (uint32_t)strlen(part)};
}

static void assert_written(Diagnostic *diagnostic, bool color, const char *expected) {
  Buffer out = {0};
  diagnostic_write(&out, diagnostic, color);
  assert_string_equal(out.bytes, expected);
  buffer_free(&out);
  diagnostic_free(diagnostic);
}

static void orders_notes_by_kind(void **state) {
  const char *text = "solve Tank\n  next level = 6\n";
  Diagnostic *error = diagnostic_new(SEVERITY_ERROR, span_of(*state, text, "level"), "too %s", "high");
  diagnostic_place(error, span_of(*state, text, "solve"), "asked here");
  diagnostic_help(error, "widen it");
  diagnostic_context(error, "in Tank");
  assert_written(error, false,
                 "a.orms:2:8: error: too high\n"
                 "  2 |   next level = 6\n"
                 "    |        ^^^^^\n"
                 "  in Tank\n"
                 "  help: widen it\n"
                 "a.orms:1:1: note: asked here\n"
                 "  1 | solve Tank\n"
                 "    | ^^^^^\n");
}

static void counts_characters_and_widths(void **state) {
  assert_written(diagnostic_new(SEVERITY_WARNING, span_of(*state, "\tβ 日本 x\ny", "日本 x\ny"), "wide"),
                 false,
                 "a.orms:1:4: warning: wide\n"
                 "  1 |     β 日本 x\n"
                 "    |       ^^^^^^\n");
}

static void points_past_the_end(void **state) {
  Span span = span_of(*state, "let", "let");
  span.start = span.end;
  assert_written(diagnostic_new(SEVERITY_ERROR, span, "more"), false,
                 "a.orms:1:4: error: more\n  1 | let\n    |    ^\n");
}

static void shows_a_window_on_a_long_line(void **state) {
  Buffer text = {0}, expected = {0};
  buffer_repeat(&text, "é", 500);
  buffer_add(&text, "XX");
  buffer_repeat(&text, "é", 500);
  buffer_add(&expected, "a.orms:1:501: error: long\n  1 | …");
  buffer_format(&expected, "%.120s…\n    | %21s^^\n", text.bytes + 960, "");
  assert_written(diagnostic_new(SEVERITY_ERROR, span_of(*state, text.bytes, "XX"), "long"), false,
                 expected.bytes);
  buffer_free(&text);
  buffer_free(&expected);
}

static void needs_no_place_and_takes_colour(void **state) {
  (void)state;
  assert_written(diagnostic_new(SEVERITY_ERROR, (Span){0}, "bad"), false, "error: bad\n");
  assert_written(diagnostic_new(SEVERITY_ERROR, (Span){0}, "bad"), true,
                 "\033[1;31merror:\033[0m \033[1mbad\033[0m\n");
}

int main(void) {
  Arena arena = {0};
  const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(orders_notes_by_kind, &arena),
                                     cmocka_unit_test_prestate(counts_characters_and_widths, &arena),
                                     cmocka_unit_test_prestate(points_past_the_end, &arena),
                                     cmocka_unit_test_prestate(shows_a_window_on_a_long_line, &arena),
                                     cmocka_unit_test(needs_no_place_and_takes_colour)};
  int failed = cmocka_run_group_tests(tests, NULL, NULL);
  arena_free(&arena);
  return failed;
}
