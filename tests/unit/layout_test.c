/* Fitting on a page, and MathML. That TeX agrees with the measures is tested by tests/handouts/run.sh. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "runtime/render/html/html.h"

typedef struct Page {
  PageLayout layout;
  Document *document;
} Page;

static int open_page(void **state) {
  Page *page = *state = memory_zeroed(1, sizeof *page);
  *page = (Page){{.width = PAGE_WIDTH_FRAGMENT}, document_new()};
  return 0;
}

static int close_page(void **state) {
  Page *page = *state;
  arena_free(&page->layout.arena);
  document_free(page->document);
  free(page);
  return 0;
}

static Table *numbered_table(Document *document, size_t rows, size_t columns) {
  Table *table = document_table(document);
  for (size_t column = 0; column < columns; column++) table_column(table, ALIGN_RIGHT, "total");
  for (size_t row = 0; row < rows; row++) {
    table_row(table);
    for (size_t column = 0; column < columns; column++) table_cell(table, "%zu", row * column * column);
  }
  return table;
}

static void test_panels_fit_and_have_each_column_once(void **state) {
  Page *page = *state;
  for (size_t columns = 2; columns < 60; columns += 3) {
    size_t next = 1;
    for (const Panel *panel = table_panels(&page->layout, numbered_table(page->document, 5, columns)); panel;
         panel = panel->next) {
      assert_true(panel->width <= layout_room(&page->layout, panel->size));
      assert_int_equal(panel->columns[0].index, 0);
      for (size_t i = 1; i < panel->count; i++) assert_int_equal(panel->columns[i].index, next++);
      assert_null(panel_pieces(&page->layout, panel)->next);
    }
    assert_int_equal(next, columns);
  }
}

static void test_pieces_have_each_row_once(void **state) {
  Page *page = *state;
  for (size_t rows = 0; rows < 200; rows += 7) {
    size_t next = 0;
    const Panel *panel = table_panels(&page->layout, numbered_table(page->document, rows, 1 + rows % 9));
    for (const TablePiece *piece = panel_pieces(&page->layout, panel); piece; piece = piece->next) {
      assert_int_equal(piece->first, next);
      assert_in_range(piece->end - piece->first, rows ? 1 : 0, LINES_ON_A_PAGE);
      next = piece->end;
    }
    assert_int_equal(next, rows);
  }
}

static void add_operands(Buffer *out, const Math *math) {
  for (; math; math = math->next) {
    if (math->kind == MATH_NUMBER || (math->kind == MATH_NAME && !math->class)) buffer_add(out, math->text);
    add_operands(out, math->first);
  }
}

static void test_a_broken_formula_fits_and_loses_nothing(void **state) {
  static const char *const FRAMES[] = {
      "y = %s",
      "\\frac{%s}{2}",
      "\\min_{%s} y",
      "\\sqrt{%s}",
      "\\left(%s\\right)^{2}",
      "y = \\begin{cases} %s & \\text{if } z \\\\ 0 & \\text{otherwise} \\end{cases}"};
  Page *page = *state;
  Buffer sum = {0};
  for (int i = 0; i < 150; i++) buffer_format(&sum, "%s%d\\,x_{%d}", i ? " + " : "", i * i, i);
  for (size_t i = 0; i < COUNT_OF(FRAMES); i++) {
    const char *latex = layout_format(&page->layout, FRAMES[i], sum.bytes);
    Buffer before = {0}, after = {0};
    add_operands(&before, formula_parse(&page->layout.arena, latex));
    for (const MathDisplay *display = formula_fit(&page->layout, latex); display; display = display->next) {
      const Math *lines = formula_parse(&page->layout.arena, display->latex);
      assert_true(lines->width <= layout_room(&page->layout, display->size) + 1);
      add_operands(&after, lines);
    }
    assert_string_equal(layout_take(&page->layout, &after), layout_take(&page->layout, &before));
  }
  buffer_free(&sum);
}

static void test_mathml(void **state) {
  static const char *const FORMULAS[][2] = {
      {"x_{1}^{2}", "<msubsup><mi>x</mi><mrow><mn>1</mn></mrow><mrow><mn>2</mn></mrow></msubsup>"},
      {"\\frac{0.5}{\\pi}", "<mfrac><mrow><mn>0.5</mn></mrow><mrow><mi>π</mi></mrow></mfrac>"},
      {"\\left|x\\right| + y", "|</mo></mrow><mo>+</mo>"},
      {"\\sum_{d} d", "<munder><mo>∑</mo><mrow><mi>d</mi></mrow></munder>"},
      {"\\text{\\textless{}b\\textgreater{}\\&\\_}", "<mtext>&#60;b&#62;&#38;_</mtext>"},
      {"\\begin{cases} 1 & a \\end{cases}", "<mtr><mtd><mn>1</mn></mtd><mtd><mi>a</mi></mtd></mtr>"},
  };
  Page *page = *state;
  for (size_t i = 0; i < COUNT_OF(FORMULAS); i++) {
    Buffer out = {0};
    html_mathml(&out, formula_parse(&page->layout.arena, FORMULAS[i][0]));
    assert_non_null(strstr(layout_take(&page->layout, &out), FORMULAS[i][1]));
  }
}

static void grow(DocumentTree *node, size_t depth) {
  for (size_t i = 0; depth && i < 2; i++) {
    DocumentTree *child = document_tree_add(node, "stock = %zu, week = %zu", i, depth);
    child->edge = "a decision";
    child->value = "12";
    grow(child, depth - 1);
  }
}

static void test_a_tree_is_drawn_only_if_it_fits(void **state) {
  Page *page = *state;
  DocumentTree *small = document_tree(page->document, "start"),
               *large = document_tree(page->document, "start");
  grow(small, 2);
  grow(large, 7);
  assert_null(figure_of_tree(&page->layout, large));
  const Figure *figure = figure_of_tree(&page->layout, small);
  assert_true(figure->width <= layout_room(&page->layout, figure->size));
  for (const FigurePart *part = figure->first; part; part = part->next) {
    double right =
        part->points->x + (part->text && part->anchor == ANCHOR_START ? measure_text(part->text) : 0);
    assert_true(part->points->x >= 0 && right <= figure->width);
    assert_true(part->points->y >= 0 && part->points->y <= figure->height);
  }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_page, close_page)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(test_panels_fit_and_have_each_column_once),    TEST(test_pieces_have_each_row_once),
      TEST(test_a_broken_formula_fits_and_loses_nothing), TEST(test_mathml),
      TEST(test_a_tree_is_drawn_only_if_it_fits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
