/* A table as one `tabular` for each piece of each panel, or in a whole document as a `longtable` if the
   pieces would stand under each other. A cell of several lines takes several rows, so that even one that is
   longer than a page can go on. */
#include "runtime/render/latex/latex.h"

typedef struct Tabular {
  Buffer *out;
  PageLayout *layout;
  const Panel *panel;
  bool fragment;
  bool in_pieces; /* which must then have columns of one width */
  bool is_long;
  size_t lines; /* since its head */
} Tabular;

static void write_row(Tabular *tabular, const TableRow *row);

static char letter_of(const PanelColumn *column) {
  return "lcr"[column->anchor];
}

static void begin_tabular(Tabular *tabular) {
  const Panel *panel = tabular->panel;
  buffer_add(tabular->out, tabular->is_long ? "\\begin{longtable}{" : "\\begin{tabular}[t]{");
  for (size_t i = 0; i < panel->count; i++) {
    size_t index = panel->columns[i].index;
    if (i && index < panel->table->columns.count && panel->table->columns.items[index].ruled)
      buffer_add_char(tabular->out, '|');
    buffer_add_char(tabular->out, letter_of(&panel->columns[i]));
  }
  buffer_add(tabular->out, "}\n\\hline\n");
  if (table_has_headers(panel->table)) {
    write_row(tabular, NULL);
    buffer_add(tabular->out, "\\hline\n");
  }
  if (tabular->is_long) buffer_add(tabular->out, "\\endhead\n\\hline\n\\endfoot\n");
  tabular->lines = 0;
}

static void end_tabular(Tabular *tabular, bool goes_on) {
  buffer_add(tabular->out, tabular->is_long ? "\\end{longtable}" : "\\hline\n\\end{tabular}");
  buffer_add(tabular->out, goes_on ? "\\hspace{1.9em}%\n" : "\\par}\\medskip\n");
}

static void write_pictures(const Tabular *tabular, const Figure *figures, double width) {
  if (!figures) return;
  buffer_format(tabular->out, "{%s\\parbox{%.2fem}{\\raggedright\n",
                tabular->fragment ? "\\ifdefined\\tikzpicture" : "", width);
  latex_figures(tabular->out, figures);
  buffer_add(tabular->out, tabular->fragment ? "}\\fi}" : "}}");
}

static void write_cell(const Tabular *tabular, const TableRow *row, const PanelColumn *column,
                       const char *text, bool is_last_line) {
  bool marked = row && table_cell_at(tabular->panel->table, row, column->index).marked;
  double after =
      panel_padding(tabular->panel, row, column) * measure_character('0') + (column->has_marks ? 0.4 : 0);
  if (marked) buffer_add(tabular->out, "\\textbf{\\boldmath ");
  if (!row && is_variable_name(text))
    buffer_format(tabular->out, "$%s$", text);
  else
    latex_text(tabular->out, text);
  if (marked) buffer_add(tabular->out, is_last_line ? "}\\rlap{$^*$}" : "}");
  if (after > 0) buffer_format(tabular->out, "\\kern%gem", after);
}

/* A page takes at least three rows of a long table, and leaves as many. */
static bool keeps_with_next(const Tabular *tabular, const TableRow *row) {
  const Table *table = tabular->panel->table;
  size_t index = (size_t)(row - table->rows.items), after = table->rows.count - index - 1;
  return tabular->is_long && !tabular->panel->figures && after && (index < 2 || after < 3);
}

/* NULL is the head. */
static void write_row(Tabular *tabular, const TableRow *row) {
  const Panel *panel = tabular->panel;
  Lines *cells = arena_new(&tabular->layout->arena, panel->count, sizeof *cells);
  size_t height = 1;
  for (size_t i = 0; i < panel->count; i++) {
    cells[i] = panel_cell(tabular->layout, panel, row, &panel->columns[i]);
    if (cells[i].count > height) height = cells[i].count;
  }
  for (size_t line = 0; line < height; line++) {
    if (row && !tabular->is_long && tabular->lines++ > LINES_ON_A_PAGE && line) {
      end_tabular(tabular, true);
      begin_tabular(tabular);
    }
    for (size_t i = 0; i < panel->count; i++) {
      const PanelColumn *column = &panel->columns[i];
      if (i) buffer_add(tabular->out, " & ");
      if (!row && !line && tabular->in_pieces) {
        double width = column->width + (column->has_marks ? 0.4 : 0);
        buffer_format(tabular->out, "\\makebox[%.1fem][%c]{", width, letter_of(column));
      }
      if (line < cells[i].count)
        write_cell(tabular, row, column, cells[i].items[line], line + 1 == cells[i].count);
      else if (row && !line && column->index == panel->table->columns.count)
        write_pictures(tabular, panel->figures[row - panel->table->rows.items], column->width);
      if (!row && !line && tabular->in_pieces) buffer_add_char(tabular->out, '}');
    }
    buffer_add(tabular->out,
               row && line + 1 == height && keeps_with_next(tabular, row) ? " \\\\*\n" : " \\\\\n");
  }
}

static void write_piece(Tabular *tabular, const TablePiece *piece) {
  const Table *table = tabular->panel->table;
  begin_tabular(tabular);
  for (size_t i = piece->first; i < piece->end; i++) {
    const TableRow *row = &table->rows.items[i];
    if (row->ruled && i > piece->first) buffer_add(tabular->out, "\\hline\n");
    if (!row->is_gap) {
      write_row(tabular, row);
      continue;
    }
    buffer_format(tabular->out, "\\multicolumn{%zu}{l}{\\itshape ", tabular->panel->count);
    latex_text(tabular->out, table_cell_at(table, row, 0).text);
    buffer_add(tabular->out, "} \\\\\n");
  }
  end_tabular(tabular, piece->next);
}

void latex_table(Buffer *out, PageLayout *layout, const Table *table, bool fragment) {
  for (const Panel *panel = table_panels(layout, table); panel; panel = panel->next) {
    const TablePiece *pieces = panel_pieces(layout, panel);
    bool is_long = !fragment && pieces->next && panel_abreast(layout, panel) == 1;
    Tabular tabular = {out, layout, panel, fragment, pieces->next, is_long, 0};
    TablePiece whole = {0, table->rows.count, NULL};
    buffer_format(
        out,
        "{\\centering%s\\frenchspacing\\clubpenalty0\\tabcolsep.5em\\lineskip1em\\def\\arraystretch{%s}\n",
        latex_size(panel->size), table->document->is_worksheet ? "1.3" : "1.15");
    for (const TablePiece *piece = is_long ? &whole : pieces; piece; piece = piece->next)
      write_piece(&tabular, piece);
  }
}
