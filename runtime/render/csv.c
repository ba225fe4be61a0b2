/* A document for a spreadsheet. Marks and pictures are left out, so that numbers stay numbers. */
#include "runtime/render/render.h"

#include "support/utf8.h"

/* A spreadsheet takes "-3" and "-0.5" as numbers, but would work out "-1/2". */
static bool is_plain_number(const char *text) {
  const char *end = text + (*text == '-');
  size_t digits = strspn(end, "0123456789");
  end += digits;
  if (*end == '.') end += 1 + strspn(end + 1, "0123456789");
  return digits && !*end;
}

static bool could_be_formula(const char *text) {
  char first = text[strspn(text, " \n")];
  return first && strchr("=+-@\t\r", first) && !is_plain_number(text);
}

/* Without quotes, `read` could take it for several cells, for a remark, or `007` for 7. */
static bool needs_quotes(const char *text) {
  if (strpbrk(text, ",;|\"\t\r\n") || *text == '#' || *text == '`') return true;
  return text[0] == '0' && text[1] && !text[strspn(text, "0123456789")];
}

void csv_write_cell(Buffer *out, const char *text) {
  bool quoted = needs_quotes(text);
  if (quoted) buffer_add_char(out, '"');
  if (could_be_formula(text)) buffer_add_char(out, '\'');
  for (; *text; text++) {
    if (*text == '"') buffer_add_char(out, '"');
    buffer_add_char(out, *text);
  }
  if (quoted) buffer_add_char(out, '"');
}

static void write_field(Buffer *out, const char *text, bool is_last) {
  csv_write_cell(out, text);
  buffer_add_char(out, is_last ? '\n' : ',');
}

/* A report's estimate loses its sign, to be a number. */
static const char *cell_text(const Table *table, const TableRow *row, size_t column) {
  const char *text = table_cell_at(table, row, column).text;
  return !table->flush && !strncmp(text, ABOUT, strlen(ABOUT)) ? text + strlen(ABOUT) : text;
}

static void write_table(Buffer *out, const Table *table) {
  size_t columns = table->columns.count;
  if (table_has_headers(table))
    for (size_t i = 0; i < columns; i++) write_field(out, table->columns.items[i].header, i + 1 == columns);
  ARRAY_EACH (row, &table->rows)
    for (size_t i = 0; i < columns; i++) write_field(out, cell_text(table, row, i), i + 1 == columns);
}

static void write_block(Buffer *out, const DocumentBlock *block) {
  if (block->kind == BLOCK_TABLE) {
    write_table(out, block->table);
    return;
  }
  Buffer text = {0};
  buffer_add(&text, block->tree ? document_tree_lines(block->tree) : block->text);
  if (block->kind == BLOCK_HEADLINE && block->aside) buffer_format(&text, " (%s)", block->aside);
  for (const char *at = buffer_string(&text); *at; at = line_after(at)) {
    char *line = memory_string(at, line_length(at));
    write_field(out, line, true);
    free(line);
  }
  buffer_free(&text);
}

void render_csv(Buffer *out, const Document *document) {
  ARRAY_EACH (block, &document->blocks) {
    if (block > document->blocks.items && (block->table || block[-1].table)) buffer_add_char(out, '\n');
    write_block(out, block);
  }
}

static bool is_fraction(const char *text) {
  const char *above = text + (*text == '-'), *bar = above + strspn(above, "0123456789");
  return bar > above && *bar == '/' && bar[1] && !bar[1 + strspn(bar + 1, "0123456789")];
}

const char *csv_find_fraction(const Document *document) {
  ARRAY_EACH (block, &document->blocks) {
    if (!block->table) continue;
    ARRAY_EACH (column, &block->table->columns)
      if (is_fraction(column->header)) return column->header;
    ARRAY_EACH (cell, &block->table->cells)
      if (is_fraction(cell->text)) return cell->text;
  }
  return NULL;
}
