/* What reports are made of: numbers with their decimals, shortening, and pictures. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "lang/compile.h"
#include "runtime/eval/queries.h"
#include "runtime/report/picture.h"
#include "runtime/report/report.h"
#include "support/utf8.h"

enum { STACK_BYTES = 1 << 20 };

static int open_report(void **state) {
  *state = memory_copy(&(Report){.document = document_new()}, 1, sizeof(Report));
  return 0;
}

static int close_report(void **state) {
  document_free(((Report *)*state)->document);
  free(*state);
  return 0;
}

/* What `show` makes of the expression's value. */
static const char *shown(Report *report, const char *expression, const char *(*show)(Report *, Value)) {
  const char *source = document_format(report->document, "print %s\n", expression);
  Arena arena = {0};
  Diagnostics diagnostics = {0};
  const IrProgram *program = compile(
      &arena, &(CompileOptions){.path = "test", .text = source, .length = strlen(source)}, &diagnostics);
  assert_non_null(program);
  Budget budget = {0};
  Machine *machine = machine_new(program, &budget, STACK_BYTES);
  Values cells = {0};
  assert_true(query_evaluate(machine, program->queries, &cells));
  const char *text = show(report, cells.items[0]);
  values_free(&cells);
  machine_free(machine);
  diagnostics_free(&diagnostics);
  arena_free(&arena);
  return text;
}

static const char *as_number(Report *report, Value value) {
  return report_number(report, value_number(value));
}

static const char *as_picture(Report *report, Value value) {
  Buffer out = {0};
  picture_draw(&out, value, (PlotStyle){0});
  return document_take(report->document, &out);
}

static void test_a_fraction_has_its_decimal(void **state) {
  static const char *const NUMBERS[][2] = {
      {"6", "6"},
      {"-inf", "-inf"},
      {"16/7", "16/7 ≈ 2.2857"},
      {"-1/4", "-1/4 = -0.25"},
      {"1/300", "1/300 ≈ 0.003333"},
      {"201/2", "201/2 = 100.5"},
      {"1/3000000", "1/3000000 ≈ 3.3333e-7"},
      {"1/10^6", "1/1000000 = 1e-6"},
      {"-1/1000001", "-1/1000001 ≈ -1.0000e-6"},
      {"1 - 1/10^6", "999999/1000000 ≈ 1.0000"},
      {"2^64", "18446744073709551616"},
  };
  for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
    assert_string_equal(shown(*state, NUMBERS[i][0], as_number), NUMBERS[i][1]);
  assert_false(((Report *)*state)->shortened);
}

static void test_decimal_data(void **state) {
  static const char *const NUMBERS[][3] = {
      {"22.01", "22.01", "22.01"},
      {"-1/64", "-0.015625", "-0.015625"},
      {"0.9^10", "≈ 0.3487", "≈ 0.3487"},
      {"1e-9", "1e-9", "1e-9"},
      {"16/7", "16/7", "16/7 ≈ 2.2857"},
      {"1090/19", "≈ 57.368", "1090/19 ≈ 57.368"},
      {"10^9/7", "≈ 142857142.86", "≈ 142857142.86"},
      {"[0.5, 1/3]", "[0.5, 1/3]", NULL},
  };
  Report *report = *state;
  report->style = (NumberStyle){.decimals = true, .estimates = true};
  for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
    assert_string_equal(shown(report, NUMBERS[i][0], report_value), NUMBERS[i][1]);
    if (NUMBERS[i][2]) assert_string_equal(shown(report, NUMBERS[i][0], as_number), NUMBERS[i][2]);
  }
}

static void test_long_things_are_shortened_unless_full(void **state) {
  Report *report = *state;
  report->style.estimates = true;
  assert_string_equal(shown(report, "(10^40 + 1) / 10^40", as_number), "≈ 1.0000");
  assert_string_equal(shown(report, "3 * 10^400", as_number), "30000000…00000000 = 3e400");
  assert_true(report->shortened);
  assert_non_null(strstr(shown(report, "[x for x in 1..100]", report_value), "…"));
  Excerpt excerpt = report_excerpt(report, 100, 30);
  assert_int_equal(excerpt.head + (100 - excerpt.tail), 30);
  assert_true(excerpt_shows(excerpt, 0) && excerpt_shows(excerpt, 99) && !excerpt_shows(excerpt, 50));

  *report = (Report){.document = report->document, .options.full = true};
  assert_int_equal(strlen(shown(report, "3 * 10^400", as_number)), 401);
  assert_null(strstr(shown(report, "[x for x in 1..100]", report_value), "…"));
  assert_true(excerpt_shows(report_excerpt(report, 100, 30), 50));
  assert_false(report->shortened);
}

static void test_pictures(void **state) {
  static const char *const PICTURES[][2] = {
      {"\"a\\nb\"", "a\nb"},
      {"[1, \"x\", true, Left]", "1 x ■ L"},
      {"1..3", "1 2 3"},
      {"[[1, 12], [\"\", 3]]", " 1 12\n    3"},
      {"{(1, 1), (2, 2), (2, 3)}", "■ · ·\n· ■ ■"},
      {"(1, 2)", "(1, 2)"},
      {"bars([3, 0], [4, 2])", "███░ 3  ░░ 0"},
      {"bars([50, 1], [100, 100])", "██████░░░░░░ 50   █░░░░░░░░░░░ 1"},
      {"bars([1, 2, 3, -1, 2])", "█░░ 1\n██░ 2\n███ 3\n░░░ -1\n██░ 2"},
      {"towers([[2, 1], []])", " ▄▄▄    │\n▄▄▄▄▄   │\n──┴── ──┴──"},
      {"towers([[500, 1/2], [7]])", "  │     │\n 1/2    │\n 500    7\n──┴── ──┴──"},
      {"bars([])", ""},
      {"towers([])", ""},
      {"plot([])", ""},
  };
  for (size_t i = 0; i < COUNT_OF(PICTURES); i++)
    assert_string_equal(shown(*state, PICTURES[i][0], as_picture), PICTURES[i][1]);
}

static void test_a_plot_spans_its_points(void **state) {
  const char *plot = shown(*state, "plot([(0, 5), (8, -1)], [[(0, -1), (8, -1)]])", as_picture);
  assert_ptr_equal(strstr(plot, " 5 ┤●\n"), plot);
  assert_non_null(strstr(plot, "\n-1 ┤⣀⣀"));
  assert_non_null(strstr(plot, "⣀⣀●\n    0  "));
}

static void test_pictures_are_bounded(void **state) {
  static const char *const LARGE[] = {
      "1..10^15",
      "fill(\"将\", 500, 500)",
      "join(fill(\"long \", 1000))",
      "[1..inf, 1..inf]",
      "bars(list(1..1000))",
      "bars([10^400, 1/10^400])",
      "towers([list(1..1000)])",
      "towers(fill([3, 2, 1], 300))",
      "towers([[10^400, -1]])",
      "plot([(10^400, 1), (1, 1)], [[(-10^307, 0), (10^307, 10^-320)]])",
  };
  for (size_t i = 0; i < COUNT_OF(LARGE); i++) {
    size_t lines = 0;
    for (const char *line = shown(*state, LARGE[i], as_picture); *line; lines++) {
      size_t length = strcspn(line, "\n");
      assert_in_range(utf8_width(line, length), 0, PICTURE_COLUMNS);
      line += length + (line[length] != '\0');
    }
    assert_in_range(lines, 1, PICTURE_LINES);
  }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_report, close_report)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(test_a_fraction_has_its_decimal),
      TEST(test_decimal_data),
      TEST(test_long_things_are_shortened_unless_full),
      TEST(test_pictures),
      TEST(test_a_plot_spans_its_points),
      TEST(test_pictures_are_bounded),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
