/* A document for a terminal. */
#include "runtime/render/render.h"

#include "support/utf8.h"

enum {
  PAGE_WIDTH = 100,
  WIDEST_COLUMN = 120, /* a wider cell sticks out, so that it does not pad every other row */
};

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define MARKED "\033[1;32m"
#define PLAIN "\033[0m"

typedef struct TextWriter {
  Buffer *out;
  bool color;
} TextWriter;

static size_t width_of(const char *text) {
  return utf8_width(text, strlen(text));
}

/* A model's text must not steer the terminal, so control characters become spaces. */
static void put_bytes(TextWriter *writer, const char *style, const char *bytes, size_t length) {
  bool styled = style && writer->color && length;
  if (styled) buffer_add(writer->out, style);
  size_t start = writer->out->length;
  buffer_add_bytes(writer->out, bytes, length);
  for (size_t at = start; at < writer->out->length; at++)
    if ((unsigned char)writer->out->bytes[at] < ' ') writer->out->bytes[at] = ' ';
  if (styled) buffer_add(writer->out, PLAIN);
}

static void put(TextWriter *writer, const char *style, const char *text) {
  put_bytes(writer, style, text, strlen(text));
}

static void pad(TextWriter *writer, size_t columns) {
  buffer_repeat(writer->out, " ", columns);
}

static void end_line(TextWriter *writer) {
  size_t length = writer->out->length;
  while (length && writer->out->bytes[length - 1] == ' ') length--;
  buffer_truncate(writer->out, length);
  buffer_add_char(writer->out, '\n');
}

/* The first line goes on from where the output stands; the others are indented. */
static void put_lines(TextWriter *writer, const char *lines, size_t indent) {
  for (;;) {
    put_bytes(writer, NULL, lines, line_length(lines));
    end_line(writer);
    if (!*(lines = line_after(lines))) return;
    pad(writer, indent);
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

static void put_wrapped(TextWriter *writer, const char *style, const char *text) {
  while (*text) {
    size_t length = fitting_words(text);
    put_bytes(writer, style, text, length);
    end_line(writer);
    text += length + (text[length] != '\0');
  }
}

/* ---- Tables ---- */

typedef struct ColumnLayout {
  size_t width;
  bool has_marks; /* the column then has a place for the "*", after its width */
} ColumnLayout;

static ColumnLayout *measure_columns(const Table *table) {
  ColumnLayout *layouts = memory_zeroed(table->columns.count, sizeof *layouts);
  for (size_t i = 0; i < table->columns.count; i++) {
    layouts[i].width = table_column_width(table, i, WIDEST_COLUMN);
    ARRAY_EACH (row, &table->rows) layouts[i].has_marks |= table_cell_at(table, row, i).marked;
  }
  return layouts;
}

static size_t indent_of(const Table *table) {
  return table->flush ? 0 : 2;
}

static const char *separator_before(const Table *table, size_t column) {
  return !column ? "" : table->columns.items[column].ruled ? " │ " : "  ";
}

/* Gives the columns that the cell and its separator are allotted. */
static size_t put_cell(TextWriter *writer, const Table *table, size_t column, ColumnLayout layout,
                       TableCell cell, const char *style) {
  size_t width = width_of(cell.text), spare = layout.width > width ? layout.width - width : 0;
  bool right = table->columns.items[column].align == ALIGN_RIGHT;
  put(writer, NULL, separator_before(table, column));
  pad(writer, right ? spare : 0);
  put(writer, cell.marked ? MARKED : style, cell.text);
  if (layout.has_marks) put(writer, cell.marked ? MARKED : NULL, cell.marked ? "*" : " ");
  pad(writer, right ? 0 : spare);
  return width_of(separator_before(table, column)) + layout.width + layout.has_marks;
}

static void put_headers(TextWriter *writer, const Table *table, const ColumnLayout *layouts) {
  pad(writer, indent_of(table));
  for (size_t i = 0; i < table->columns.count; i++)
    put_cell(writer, table, i, layouts[i], (TableCell){.text = table->columns.items[i].header}, BOLD);
  end_line(writer);
}

static void put_rule(TextWriter *writer, const Table *table, const ColumnLayout *layouts) {
  pad(writer, indent_of(table));
  for (size_t i = 0; i < table->columns.count; i++) {
    if (i) buffer_add(writer->out, table->columns.items[i].ruled ? "─┼─" : "──");
    buffer_repeat(writer->out, "─", layouts[i].width + layouts[i].has_marks);
  }
  end_line(writer);
}

static void put_row(TextWriter *writer, const Table *table, const ColumnLayout *layouts,
                    const TableRow *row) {
  size_t column = indent_of(table);
  pad(writer, column);
  if (row->is_gap) put(writer, FAINT, table_cell_at(table, row, 0).text);
  for (size_t i = 0; !row->is_gap && i < table->columns.count; i++)
    column += put_cell(writer, table, i, layouts[i], table_cell_at(table, row, i), NULL);
  pad(writer, 3);
  put_lines(writer, row->picture ? row->picture->lines : "", column + 3);
}

static bool is_tall(const TableRow *row) {
  return row->picture && strchr(row->picture->lines, '\n');
}

static void put_table(TextWriter *writer, const Table *table) {
  ColumnLayout *layouts = measure_columns(table);
  if (table_has_headers(table)) put_headers(writer, table, layouts);
  ARRAY_EACH (row, &table->rows) {
    if (row > table->rows.items && (is_tall(row) || is_tall(row - 1))) end_line(writer);
    if (row->ruled) put_rule(writer, table, layouts);
    put_row(writer, table, layouts, row);
  }
  free(layouts);
}

/* ---- Blocks ---- */

static void put_headline(TextWriter *writer, const DocumentBlock *block) {
  put(writer, BOLD, block->text);
  if (block->aside) {
    pad(writer, 3);
    Buffer method = {0};
    buffer_format(&method, "(%s)", block->aside);
    put(writer, FAINT, method.bytes);
    buffer_free(&method);
  }
  end_line(writer);
}

static void put_indented(TextWriter *writer, const char *lines) {
  pad(writer, 2);
  put_lines(writer, lines, 2);
}

static void put_block(TextWriter *writer, const DocumentBlock *block) {
  switch (block->kind) {
  case BLOCK_HEADLINE: put_headline(writer, block); break;
  case BLOCK_HEADING: put_wrapped(writer, BOLD, block->text); break;
  case BLOCK_PARAGRAPH: put_wrapped(writer, NULL, block->text); break;
  case BLOCK_NOTE: put_wrapped(writer, FAINT, block->text); break;
  case BLOCK_VERBATIM: buffer_format(writer->out, "%s\n", block->text); break;
  case BLOCK_PREFORMATTED:
  case BLOCK_FORMULA: put_indented(writer, block->text); break;
  case BLOCK_TABLE: put_table(writer, block->table); break;
  case BLOCK_TREE: put_indented(writer, document_tree_lines(block->tree)); break;
  }
}

static bool follows_closely(BlockKind before, BlockKind kind) {
  bool prose = kind == BLOCK_PARAGRAPH || kind == BLOCK_NOTE;
  if (before == BLOCK_HEADING) return prose;
  return before == kind && (prose || kind == BLOCK_FORMULA);
}

void render_text(Buffer *out, const Document *document, bool color) {
  TextWriter writer = {out, color};
  ARRAY_EACH (block, &document->blocks) {
    if (block->kind == BLOCK_FORMULA && !*block->text) continue; /* more of the one before, for LaTeX */
    if (block > document->blocks.items && !follows_closely(block[-1].kind, block->kind))
      buffer_add_char(out, '\n');
    put_block(&writer, block);
  }
}
