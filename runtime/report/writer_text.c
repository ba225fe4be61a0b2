/* A document for a terminal. */
#include "runtime/report/writer.h"

#include <string.h>

#include "support/utf8.h"

enum {
  PAGE_WIDTH = 100,
  WIDEST_COLUMN = 120, /* a wider cell sticks out, so that it does not pad every other row */
};

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define MARKED "\033[1;32m"
#define PLAIN "\033[0m"

typedef struct Page {
  Buffer *out;
  bool color;
} Page;

static size_t width_of(const char *text) {
  return utf8_width(text, strlen(text));
}

/* A model's text must not steer the terminal, so control characters become spaces. */
static void put_bytes(Page *page, const char *style, const char *bytes, size_t length) {
  bool styled = style && page->color && length;
  if (styled) buffer_add(page->out, style);
  size_t start = page->out->length;
  buffer_add_bytes(page->out, bytes, length);
  for (size_t at = start; at < page->out->length; at++)
    if ((unsigned char)page->out->bytes[at] < ' ') page->out->bytes[at] = ' ';
  if (styled) buffer_add(page->out, PLAIN);
}

static void put(Page *page, const char *style, const char *text) {
  put_bytes(page, style, text, strlen(text));
}

static void pad(Page *page, size_t columns) {
  buffer_repeat(page->out, " ", columns);
}

static void end_line(Page *page) {
  size_t length = page->out->length;
  while (length && page->out->bytes[length - 1] == ' ') length--;
  buffer_truncate(page->out, length);
  buffer_add_char(page->out, '\n');
}

/* The first line goes on from where the page stands; the others are indented. */
static void put_lines(Page *page, const char *lines, size_t indent) {
  for (;;) {
    size_t length = strcspn(lines, "\n");
    put_bytes(page, NULL, lines, length);
    end_line(page);
    if (!lines[length] || !lines[length + 1]) return;
    lines += length + 1;
    pad(page, indent);
  }
}

/* The bytes of as many whole words as fit on a line, and at least one. */
static size_t fitting_words(const char *text) {
  size_t length = strcspn(text, " \n"), width = utf8_width(text, length);
  while (text[length] == ' ') {
    size_t word = 1 + strcspn(text + length + 1, " \n");
    width += utf8_width(text + length, word);
    if (width > PAGE_WIDTH) break;
    length += word;
  }
  return length;
}

static void put_wrapped(Page *page, const char *style, const char *text) {
  while (*text) {
    size_t length = fitting_words(text);
    put_bytes(page, style, text, length);
    end_line(page);
    text += length + (text[length] != '\0');
  }
}

/* ---- Tables ---- */

typedef struct Measure {
  size_t width;
  bool has_marks; /* the column then has a place for the "*", after its width */
} Measure;

static Measure *measure_columns(const Sheet *sheet) {
  Measure *measures = memory_zeroed(sheet->columns.count, sizeof *measures);
  for (size_t i = 0; i < sheet->columns.count; i++) {
    measures[i].width = sheet_column_width(sheet, i, WIDEST_COLUMN);
    ARRAY_EACH (row, &sheet->rows) measures[i].has_marks |= sheet_cell_at(sheet, row, i).marked;
  }
  return measures;
}

static size_t indent_of(const Sheet *sheet) {
  return sheet->flush ? 0 : 2;
}

static const char *separator_before(const Sheet *sheet, size_t column) {
  return !column ? "" : sheet->columns.items[column].ruled ? " │ " : "  ";
}

/* Gives the columns that the cell and its separator are allotted. */
static size_t put_cell(Page *page, const Sheet *sheet, size_t column, Measure measure, SheetCell cell,
                       const char *style) {
  size_t width = width_of(cell.text), spare = measure.width > width ? measure.width - width : 0;
  bool right = sheet->columns.items[column].align == ALIGN_RIGHT;
  put(page, NULL, separator_before(sheet, column));
  pad(page, right ? spare : 0);
  put(page, cell.marked ? MARKED : style, cell.text);
  if (measure.has_marks) put(page, cell.marked ? MARKED : NULL, cell.marked ? "*" : " ");
  pad(page, right ? 0 : spare);
  return width_of(separator_before(sheet, column)) + measure.width + measure.has_marks;
}

static void put_headers(Page *page, const Sheet *sheet, const Measure *measures) {
  pad(page, indent_of(sheet));
  for (size_t i = 0; i < sheet->columns.count; i++)
    put_cell(page, sheet, i, measures[i], (SheetCell){.text = sheet->columns.items[i].header}, BOLD);
  end_line(page);
}

static void put_rule(Page *page, const Sheet *sheet, const Measure *measures) {
  pad(page, indent_of(sheet));
  for (size_t i = 0; i < sheet->columns.count; i++) {
    if (i) buffer_add(page->out, sheet->columns.items[i].ruled ? "─┼─" : "──");
    buffer_repeat(page->out, "─", measures[i].width + measures[i].has_marks);
  }
  end_line(page);
}

static void put_row(Page *page, const Sheet *sheet, const Measure *measures, const SheetRow *row) {
  size_t column = indent_of(sheet);
  pad(page, column);
  if (row->is_gap) put(page, FAINT, sheet_cell_at(sheet, row, 0).text);
  for (size_t i = 0; !row->is_gap && i < sheet->columns.count; i++)
    column += put_cell(page, sheet, i, measures[i], sheet_cell_at(sheet, row, i), NULL);
  pad(page, 3);
  put_lines(page, row->picture ? row->picture : "", column + 3);
}

static bool is_tall(const SheetRow *row) {
  return row->picture && strchr(row->picture, '\n');
}

static void put_sheet(Page *page, const Sheet *sheet) {
  Measure *measures = measure_columns(sheet);
  if (sheet_has_headers(sheet)) put_headers(page, sheet, measures);
  ARRAY_EACH (row, &sheet->rows) {
    if (row > sheet->rows.items && (is_tall(row) || is_tall(row - 1))) end_line(page);
    if (row->ruled) put_rule(page, sheet, measures);
    put_row(page, sheet, measures, row);
  }
  free(measures);
}

/* ---- Blocks ---- */

static void put_headline(Page *page, const Block *block) {
  put(page, BOLD, block->text);
  if (block->aside) {
    pad(page, 3);
    Buffer method = {0};
    buffer_format(&method, "(%s)", block->aside);
    put(page, FAINT, method.bytes);
    buffer_free(&method);
  }
  end_line(page);
}

static void put_indented(Page *page, const char *lines) {
  pad(page, 2);
  put_lines(page, lines, 2);
}

static void put_block(Page *page, const Block *block) {
  Buffer drawing = {0};
  switch (block->kind) {
  case BLOCK_HEADLINE: put_headline(page, block); break;
  case BLOCK_HEADING: put_wrapped(page, BOLD, block->text); break;
  case BLOCK_PARAGRAPH: put_wrapped(page, NULL, block->text); break;
  case BLOCK_NOTE: put_wrapped(page, FAINT, block->text); break;
  case BLOCK_VERBATIM: buffer_format(page->out, "%s\n", block->text); break;
  case BLOCK_PREFORMATTED:
  case BLOCK_FORMULA: put_indented(page, block->text); break;
  case BLOCK_SHEET: put_sheet(page, block->sheet); break;
  case BLOCK_TREE:
    branch_draw(&drawing, block->tree);
    put_indented(page, drawing.bytes);
    break;
  }
  buffer_free(&drawing);
}

static bool follows_closely(BlockKind before, BlockKind kind) {
  bool prose = kind == BLOCK_PARAGRAPH || kind == BLOCK_NOTE;
  if (before == BLOCK_HEADING) return prose;
  return before == kind && (prose || kind == BLOCK_FORMULA);
}

void writer_text(Buffer *out, const Document *document, bool color) {
  Page page = {out, color};
  ARRAY_EACH (block, &document->blocks) {
    if (block > document->blocks.items && !follows_closely(block[-1].kind, block->kind))
      buffer_add_char(out, '\n');
    put_block(&page, block);
  }
}
