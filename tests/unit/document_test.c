/* The document model and its writers. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "runtime/render/render.h"

static int open_document(void **state) {
  *state = document_new();
  return 0;
}

static int close_document(void **state) {
  document_free(*state);
  return 0;
}

static const char *written(Document *document, void (*writer)(Buffer *out, const Document *document)) {
  Buffer out = {0};
  writer(&out, document);
  return document_take(document, &out);
}

static void plain_text(Buffer *out, const Document *document) {
  render_text(out, document, false);
}

static void colored_text(Buffer *out, const Document *document) {
  render_text(out, document, true);
}

static void latex_fragment(Buffer *out, const Document *document) {
  render_latex(out, document, true);
}

static void fields(Buffer *out, const Document *document) {
  json_write(out, document->fields);
}

static void add_row(Table *table, const char *first, const char *second) {
  table_row(table);
  table_cell(table, "%s", first);
  if (second) table_cell(table, "%s", second);
}

static Table *add_table(Document *document, const char *first, const char *second) {
  Table *table = document_table(document);
  table_column(table, ALIGN_LEFT, first);
  table_column(table, ALIGN_RIGHT, second);
  return table;
}

static void add_sample(Document *document) {
  document_headline(document, "by hand", "Best: %d", 12);
  Table *table = add_table(document, "who", "cost");
  table_rule_column(table);
  add_row(table, "café", "12");
  table_mark(table);
  table_gap(table, 1003, "rows");
  add_row(table, "将棋", "-3");
  table_rule_row(table);
  document_note(document, "100%% sure");
}

static void test_text_aligns_by_width(void **state) {
  add_sample(*state);
  assert_string_equal(written(*state, plain_text), "Best: 12   (by hand)\n"
                                                   "\n"
                                                   "  who  │ cost\n"
                                                   "  café │   12*\n"
                                                   "  … 1,003 more rows\n"
                                                   "  ─────┼──────\n"
                                                   "  将棋 │   -3\n"
                                                   "\n"
                                                   "100% sure\n");
}

static void test_pictures_stand_beside_their_rows(void **state) {
  Table *table = add_table(*state, "", "");
  add_row(table, "a", NULL);
  table_picture(table, document_new_characters(*state, "XO\nOX"));
  add_row(table, "b", "1");
  table_picture(table, document_new_characters(*state, ".."));
  assert_string_equal(written(*state, plain_text), "  a      XO\n         OX\n\n  b  1   ..\n");
}

static void test_paragraphs_wrap_between_words(void **state) {
  Document *document = *state;
  document_paragraph(document, "%096d and more", 0);
  assert_string_equal(written(document, plain_text), document_format(document, "%096d and\nmore\n", 0));
}

static void test_trees_and_formulas(void **state) {
  DocumentTree *root = document_tree(*state, "weigh");
  document_tree_add(document_tree_add(root, "left"), "coin %d", 1);
  document_tree_add(document_tree_add(root, "right"), "coin %d", 2);
  document_formula(*state, "f(0) = 0", "f_0 = 0");
  document_formula(*state, "f(1) = 1", "f_1 = 1");
  assert_string_equal(written(*state, plain_text),
                      "  weigh\n  ├─ left\n  │  └─ coin 1\n  └─ right\n     └─ coin 2\n"
                      "\n  f(0) = 0\n  f(1) = 1\n");
}

static void add_decision_tree(Document *document) {
  DocumentTree *root = document_tree(document, "%s", ""), *sell = document_tree_add(root, "cash");
  root->shape = NODE_DECISION;
  root->value = "100";
  sell->edge = "sell";
  sell->value = "90";
  sell->rejected = true;
}

static void test_nodes_have_edges_shapes_and_values(void **state) {
  add_decision_tree(*state);
  assert_string_equal(written(*state, plain_text), "  □ 100\n  └─ sell → cash = 90  ✗\n");
}

static void test_a_worksheet_has_no_answers(void **state) {
  Document *document = *state;
  document->is_worksheet = true;
  document_headline(document, NULL, "%s: %d steps", "M({1: 2})", 6);
  Table *table = add_table(document, "n", "f(n)");
  add_row(table, "1", "12");
  table_answer(table);
  table_mark(table);
  document_paragraph(document, "The plan:");
  add_row(add_table(document, "step", "decision"), "1", "pour");
  document_answer(document);
  add_decision_tree(document);
  document_remove_answers(document);
  assert_string_equal(written(document, plain_text), "M({1: 2}): ________________\n\n  n  f(n)\n  1  ____\n\n"
                                                     "  □ ____\n  └─ sell → cash = ____\n");
}

static void test_only_the_writer_steers_the_terminal(void **state) {
  document_heading(*state, "a\033[2Jb");
  assert_string_equal(written(*state, plain_text), "a [2Jb\n");
  assert_string_equal(written(*state, colored_text), "\033[1ma [2Jb\033[0m\n");
}

static void test_latex(void **state) {
  add_sample(*state);
  const char *latex = written(*state, latex_fragment);
  assert_non_null(strstr(latex, "{l|r}\n\\hline\nwho & cost"));
  assert_non_null(strstr(latex, "café & \\textbf{\\boldmath 12}\\rlap{$^*$}"));
  assert_non_null(strstr(latex, " & $-$3"));
  assert_non_null(strstr(latex, "100\\% sure"));
}

static void test_text_stays_text_in_latex(void **state) {
  Buffer out = {0};
  latex_escape(&out, "\\input{a_b} & $x^2$ ≈ #1");
  assert_string_equal(document_take(*state, &out),
                      "\\textbackslash{}input\\{a\\_b\\} \\& \\$x\\textasciicircum{}2\\$ ≈ \\#1");
}

static void test_csv(void **state) {
  add_sample(*state);
  assert_string_equal(
      written(*state, render_csv),
      "Best: 12 (by hand)\n\nwho,cost\ncafé,12\n\"… 1,003 more rows\",\n将棋,-3\n\n100% sure\n");
}

static void test_csv_cells_are_never_formulas(void **state) {
  static const char *const CELLS[][2] = {
      {"=1+1", "'=1+1"},  {" =A1", "' =A1"},      {"@SUM(A1)", "'@SUM(A1)"},
      {"+-1", "'+-1"},    {"-1/2", "'-1/2"},      {"-0.5", "-0.5"},
      {"", ""},           {"a\"b", "\"a\"\"b\""}, {"x;=1", "\"x;=1\""},
      {"\t1", "\"'\t1\""}};
  for (size_t i = 0; i < COUNT_OF(CELLS); i++) {
    Buffer out = {0};
    csv_write_cell(&out, CELLS[i][0]);
    assert_string_equal(document_take(*state, &out), CELLS[i][1]);
  }
}

static void test_json(void **state) {
  Json *root = ((Document *)*state)->fields;
  json_count(root, "value", 1);
  Json *list = json_array(root, "list");
  json_text(list, NULL, "\"é\\\n\t\xff");
  json_bool(json_object(list, NULL), "won", false);
  json_value(list, NULL, VALUE_NONE);
  json_measure(list, NULL, 0.25);
  json_number(root, "value", number_of_ratio(16, 7));
  assert_string_equal(written(*state, fields),
                      "{\"value\": \"16/7\", \"list\": "
                      "[\"\\\"é\\\\\\n\\u0009\\ufffd\", {\"won\": false}, null, 0.25]}");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_document, close_document)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(test_text_aligns_by_width),
      TEST(test_pictures_stand_beside_their_rows),
      TEST(test_paragraphs_wrap_between_words),
      TEST(test_trees_and_formulas),
      TEST(test_nodes_have_edges_shapes_and_values),
      TEST(test_a_worksheet_has_no_answers),
      TEST(test_only_the_writer_steers_the_terminal),
      TEST(test_latex),
      TEST(test_text_stays_text_in_latex),
      TEST(test_csv),
      TEST(test_csv_cells_are_never_formulas),
      TEST(test_json),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
