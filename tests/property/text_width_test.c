/* Random documents in narrow terminals: no line is too wide, and no character is lost. */
#include "runtime/render/render.h"
#include "support/random.h"
#include "support/utf8.h"
#include "tests/helpers/terminal.h"
#include "tests/helpers/testing.h"

enum { DOCUMENTS = 2000 };

/* The pieces have known widths, so the test does not lean on utf8_width(). */
static const struct {
  const char *text;
  size_t width;
} PIECES[] = {{"囲", 2}, {"🎲", 2}, {"\xCC\x83", 0}, {"w", 1}, {" ", 1}};

static size_t count_of(const char *text, const char *end, const char *piece) {
  size_t count = 0;
  for (; text < end; text++) count += !strncmp(text, piece, strlen(piece));
  return count;
}

static size_t known_width(const char *line) {
  size_t length = line_length(line), width = utf8_count(line, length);
  for (size_t i = 0; i < COUNT_OF(PIECES); i++) {
    size_t count = count_of(line, line + length, PIECES[i].text);
    width = width + count * PIECES[i].width - count;
  }
  return width;
}

static const char *random_text(Document *document, Random *random) {
  if (!random_below(random, 3)) return document_format(document, "%g", (double)random_below(random, 999) / 8);
  Buffer text = {0};
  buffer_add(&text, "w");
  for (uint64_t n = random_below(random, random_below(random, 6) ? 8 : 70); n--;)
    buffer_add(&text, PIECES[random_below(random, COUNT_OF(PIECES))].text);
  return document_take(document, &text);
}

static void add_table(Document *document, Random *random) {
  Table *table = document_table(document);
  table->flush = !random_below(random, 4);
  size_t columns = 1 + random_below(random, 9);
  for (size_t i = 0; i < columns; i++) {
    table_column(table, random_below(random, 2) ? ALIGN_LEFT : ALIGN_RIGHT, random_text(document, random));
    if (i && !random_below(random, 4)) table_rule_column(table);
  }
  for (uint64_t rows = random_below(random, 4); rows--;) {
    table_row(table);
    if (!random_below(random, 4)) table_rule_row(table);
    for (size_t i = 0; i < columns; i++) {
      table_cell(table, "%s", random_text(document, random));
      if (!random_below(random, 5)) table_mark(table);
    }
    if (!random_below(random, 5))
      table_picture(table, document_new_characters(document, random_text(document, random)));
  }
}

static void fill(Document *document, Random *random) {
  document_headline(document, random_text(document, random), "%s", random_text(document, random));
  document_paragraph(document, "%s", random_text(document, random));
  document_formula(document, random_text(document, random), "");
  document_preformatted(document, random_text(document, random));
  DocumentTree *root = document_tree(document, "%s", random_text(document, random));
  for (size_t i = 0; i < 2; i++)
    document_tree_add(document_tree_add(root, "%s", random_text(document, random)), "%s",
                      random_text(document, random));
  add_table(document, random);
}

static void test_text_fits_and_loses_nothing(void **state) {
  (void)state;
  Random random = {1};
  for (size_t n = 0; n < DOCUMENTS; n++) {
    Document *document = document_new();
    fill(document, &random);
    size_t width = 30 + random_below(&random, 60);
    Buffer narrow = {0}, wide = {0};
    render_text_within(&narrow, document, false, width);
    render_text_within(&wide, document, false, 100000);
    for (const char *line = narrow.bytes; *line; line = line_after(line))
      if (known_width(line) > width) fail_msg("wider than %zu:\n%.*s", width, (int)line_length(line), line);
    /* The columns that name the rows may be repeated, so there may be more. */
    for (const char *const *piece = (const char *const[]){"囲", "🎲", "\xCC\x83", "w", "*", "5", NULL}; *piece;
         piece++)
      assert_true(count_of(narrow.bytes, narrow.bytes + narrow.length, *piece) >=
                  count_of(wide.bytes, wide.bytes + wide.length, *piece));
    buffer_free(&narrow);
    buffer_free(&wide);
    document_free(document);
  }
}

static void test_a_terminal_gives_its_width(void **state) {
  (void)state;
  static const char *const COMMANDS[] = {"unset COLUMNS; stty cols 30 <&2; ",
                                         "stty cols 99 <&2; export COLUMNS=30; "};
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
    Buffer command = {0};
    buffer_format(&command,
                  "%secho 'table n, 10^20, 2 * 10^20 for n in [7]' | (" ORMSC "run - --color=never >&2)",
                  COMMANDS[i]);
    Terminal terminal = terminal_start(command.bytes);
    assert_true(terminal_shows(&terminal, "7  200000000000000000000"));
    assert_int_equal(terminal_finish(&terminal), 0);
    buffer_free(&command);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_text_fits_and_loses_nothing),
                                     cmocka_unit_test(test_a_terminal_gives_its_width)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
