/* A document for LaTeX. The pictures of a table's rows are for terminals, and are left out. */
#include "runtime/render/render.h"

#include "support/utf8.h"

/* A longer table is set in pieces, between which a page may break. */
enum { ROWS_IN_A_PIECE = 40 };
/* In characters. A wider column has its lines wrapped. */
enum { WIDEST_PANEL = 88, WIDEST_COLUMN = 52 };

/* The size of type in which so many characters fit across an article's page. */
static const char *type_size(size_t characters) {
  return characters <= 64   ? ""
         : characters <= 80 ? "\\footnotesize"
         : characters <= 92 ? "\\scriptsize"
                            : "\\tiny";
}

static void write_drawing(Buffer *out, const char *lines) {
  buffer_format(out, "\\begin{flushleft}\\ttfamily%s\n\\mbox{}", type_size(lines_width(lines)));
  latex_escape_drawing(out, lines);
  buffer_add(out, "\n\\end{flushleft}\n");
}

static void write_between(Buffer *out, const char *before, const char *text, const char *after) {
  buffer_add(out, before);
  latex_escape(out, text);
  buffer_add(out, after);
}

/* ---- Tables ---- */

static void write_cell(Buffer *out, TableCell cell, size_t column) {
  bool negative = cell.text[0] == '-' && cell.text[1] >= '0' && cell.text[1] <= '9';
  buffer_format(out, "%s%s%s", column ? " & " : "", cell.marked ? "\\textbf{" : "", negative ? "$-$" : "");
  write_between(out, "", cell.text + negative, cell.marked ? "}$^*$" : "");
}

/* A table that is too wide for a page is set in panels. Each repeats the columns that name the rows, those
   before `keys`, and then has the columns from `first` up to `end`. */
typedef struct Panel {
  const Table *table;
  size_t keys, first, end;
  size_t width; /* in characters */
} Panel;

static bool panel_has(Panel panel, size_t column) {
  return column < panel.keys || (column >= panel.first && column < panel.end);
}

static size_t room_for(const Table *table, size_t column) {
  size_t width = table_column_width(table, column, SIZE_MAX);
  return 3 + (width > WIDEST_COLUMN ? WIDEST_COLUMN : width);
}

static size_t count_keys(const Table *table) {
  for (size_t i = 1; i < table->columns.count; i++)
    if (table->columns.items[i].ruled) return i;
  return table->columns.count ? 1 : 0;
}

static Panel panel_from(const Table *table, size_t keys, size_t first) {
  Panel panel = {table, keys, first, first, 0};
  for (size_t i = 0; i < keys; i++) panel.width += room_for(table, i);
  for (; panel.end < table->columns.count; panel.end++) {
    size_t width = panel.width + room_for(table, panel.end);
    if (width > WIDEST_PANEL && panel.end > first) break;
    panel.width = width;
  }
  return panel;
}

static void begin_tabular(Buffer *out, Panel panel) {
  const Table *table = panel.table;
  buffer_format(out, "\\begin{center}%s\n\\begin{tabular}{", type_size(panel.width));
  for (size_t i = 0; i < panel.end; i++) {
    if (!panel_has(panel, i)) continue;
    const TableColumn *column = &table->columns.items[i];
    if (column->ruled) buffer_add_char(out, '|');
    bool is_wrapped = table_column_width(table, i, SIZE_MAX) > WIDEST_COLUMN;
    buffer_add(out, is_wrapped ? "p{24em}" : column->align == ALIGN_RIGHT ? "r" : "l");
  }
  buffer_add(out, "}\n");
  if (!table_has_headers(table)) return;
  for (size_t i = 0; i < panel.end; i++)
    if (panel_has(panel, i)) write_cell(out, (TableCell){.text = table->columns.items[i].header}, i);
  buffer_add(out, " \\\\\n\\hline\n");
}

static void write_row(Buffer *out, Panel panel, const TableRow *row) {
  if (row->is_gap) {
    buffer_format(out, "\\multicolumn{%zu}{l}", panel.keys + panel.end - panel.first);
    write_between(out, "{", table_cell_at(panel.table, row, 0).text, "}");
  }
  for (size_t i = 0; !row->is_gap && i < panel.end; i++)
    if (panel_has(panel, i)) write_cell(out, table_cell_at(panel.table, row, i), i);
  buffer_add(out, " \\\\\n");
}

static void write_panel(Buffer *out, Panel panel) {
  const Table *table = panel.table;
  size_t next = 0;
  do {
    begin_tabular(out, panel);
    for (size_t i = 0; i < ROWS_IN_A_PIECE && next < table->rows.count; i++, next++) {
      const TableRow *row = &table->rows.items[next];
      if (row->ruled && (i || !table_has_headers(table))) buffer_add(out, "\\hline\n");
      write_row(out, panel, row);
    }
    buffer_add(out, "\\end{tabular}\n\\end{center}\n");
  } while (next < table->rows.count);
}

static void write_table(Buffer *out, const Table *table) {
  size_t keys = count_keys(table), first = keys;
  do {
    Panel panel = panel_from(table, keys, first);
    write_panel(out, panel);
    first = panel.end;
  } while (first < table->columns.count);
}

/* ---- Blocks ---- */

static void write_formula(Buffer *out, const DocumentBlock *block) {
  const char *size = type_size(lines_width(block->text));
  buffer_format(out, *size ? "{%s\\[ %s \\]}\n" : "%s\\[ %s \\]\n", size, block->aside);
}

static void write_block(Buffer *out, const DocumentBlock *block) {
  switch (block->kind) {
  case BLOCK_HEADLINE:
    write_between(out, "\\noindent\\textbf{", block->text, "}");
    if (block->aside) write_between(out, "\\quad(", block->aside, ")");
    buffer_add_char(out, '\n');
    break;
  case BLOCK_HEADING: write_between(out, "\\subsubsection*{", block->text, "}\n"); break;
  case BLOCK_VERBATIM:
  case BLOCK_PARAGRAPH: write_between(out, "\\noindent ", block->text, "\n"); break;
  case BLOCK_NOTE: write_between(out, "\\noindent{\\small ", block->text, "}\n"); break;
  case BLOCK_PREFORMATTED: write_drawing(out, block->text); break;
  case BLOCK_FORMULA: write_formula(out, block); break;
  case BLOCK_TABLE: write_table(out, block->table); break;
  case BLOCK_TREE: write_drawing(out, document_tree_lines(block->tree)); break;
  }
}

void render_latex(Buffer *out, const Document *document) {
  ARRAY_EACH (block, &document->blocks) {
    if (block > document->blocks.items) buffer_add_char(out, '\n');
    write_block(out, block);
  }
}
