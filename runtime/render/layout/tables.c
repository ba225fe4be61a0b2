/* Fits a table on the page. In turn it tries smaller type, wrapping the headers and the widest columns, and
   folding the table into panels. */
#include "runtime/render/layout/layout.h"

#include <math.h>
#include <string.h>

#define COLUMN_GAP 1.1
#define MARK_WIDTH 0.5
#define FIGURE_GAP 0.4
#define POINT_WIDTH 0.56 /* in widths of a digit */
enum { NARROWEST_WRAP = 11, SHORT_HEADER = 4, PIECE_GAP = 2, SHORT_PIECE = 8 };

typedef struct ColumnNeeds {
  double body, header;
  double word; /* the widest */
  bool has_marks;
  Anchor anchor;
  size_t decimals;
} ColumnNeeds;

typedef struct TableFit {
  PageLayout *layout;
  const Table *table;
  ColumnNeeds *needs;
  size_t count; /* with one for the pictures, if there are any */
  Figure **figures;
  double wrap;   /* a wider column is wrapped between words, and so are headers unless it is infinite */
  double widest; /* a wider word is broken too */
} TableFit;

static double widest_word(const char *text) {
  double widest = 0;
  for (; *text; text += strspn(text, " ")) {
    char *word = memory_string(text, strcspn(text, " "));
    widest = fmax(widest, measure_text(word));
    text += strlen(word);
    free(word);
  }
  return widest;
}

static double padding_after(const char *text, size_t decimals) {
  size_t own = decimals ? table_decimals(text) : 0;
  return own == decimals || !*text ? 0 : (double)(decimals - own) - (own ? 0 : 1 - POINT_WIDTH);
}

static bool is_arrows(const char *text) {
  while (*text)
    if (!strstr("←↑→↓↖↗↘↙", character_next(&text).bytes)) return false;
  return true;
}

/* Arrows stand in the middle of their column, even among a few words such as "end". */
static Anchor anchor_of(const Table *table, size_t column) {
  size_t arrows = 0, others = 0;
  ARRAY_EACH (row, &table->rows) {
    const char *text = table_cell_at(table, row, column).text;
    if (*text) ++*(is_arrows(text) ? &arrows : &others);
  }
  return arrows > others                                     ? ANCHOR_MIDDLE
         : table->columns.items[column].align == ALIGN_RIGHT ? ANCHOR_END
                                                             : ANCHOR_START;
}

static ColumnNeeds needs_of(const Table *table, size_t column) {
  const char *header = table->columns.items[column].header;
  ColumnNeeds needs = {.header = measure_text(header),
                       .word = widest_word(header) + (is_variable_name(header) ? ITALIC_SLACK : 0),
                       .anchor = anchor_of(table, column),
                       .decimals = table_column_decimals(table, column)};
  ARRAY_EACH (row, &table->rows) {
    if (row->is_gap) continue;
    TableCell cell = table_cell_at(table, row, column);
    double widening = cell.marked ? BOLD_WIDENING : 1;
    double padding = padding_after(cell.text, needs.decimals) * measure_character('0');
    needs.body = fmax(needs.body, measure_text(cell.text) * widening + padding);
    needs.word =
        needs.decimals ? fmax(needs.word, needs.body) : fmax(needs.word, widest_word(cell.text) * widening);
    needs.has_marks |= cell.marked;
  }
  return needs;
}

static void add_pictures(TableFit *fit) {
  const Table *table = fit->table;
  double room = 0.55 * layout_room(fit->layout, TYPE_SMALL), widest = 0;
  Figure **figures = arena_new(&fit->layout->arena, table->rows.count, sizeof(Figure *));
  for (size_t i = 0; i < table->rows.count; i++) {
    const Picture *picture = table->rows.items[i].picture;
    double width = 0;
    if (picture) figures[i] = figures_of_picture(fit->layout, picture, room - FIGURE_GAP, true);
    for (const Figure *figure = figures[i]; figure; figure = figure->next)
      width += figure->width + FIGURE_GAP;
    widest = fmax(widest, fmin(width, room));
  }
  if (widest == 0) return;
  fit->figures = figures;
  fit->needs[fit->count++].body = widest;
}

static double width_of(const TableFit *fit, size_t column) {
  ColumnNeeds needs = fit->needs[column];
  if (column == fit->table->columns.count) return needs.body;
  double wrapped =
      fmin(fit->wrap,
           fmax(needs.body, isinf(fit->wrap) ? needs.header
                                             : fmax(fmin(needs.header, SHORT_HEADER), needs.header / 2.5)));
  return fmin(fit->widest, fmax(wrapped, needs.word));
}

static double span_of(const TableFit *fit, size_t first, size_t end) {
  double span = 0;
  for (size_t i = first; i < end; i++)
    span += width_of(fit, i) + COLUMN_GAP + (fit->needs[i].has_marks ? MARK_WIDTH : 0);
  return span;
}

/* It has the columns before `keys`, and those from `first` up to `end`. */
static Panel *new_panel(const TableFit *fit, TypeSize size, size_t keys, size_t first, size_t end) {
  Arena *arena = &fit->layout->arena;
  Panel *panel = arena_new(arena, 1, sizeof *panel);
  *panel = (Panel){fit->table, arena_new(arena, keys + end - first, sizeof(PanelColumn)),
                   .width = span_of(fit, 0, keys) + span_of(fit, first, end), .size = size,
                   .figures = end == fit->count ? fit->figures : NULL};
  for (size_t i = keys ? 0 : first; i < end; i = i + 1 == keys ? first : i + 1)
    panel->columns[panel->count++] = (PanelColumn){i, width_of(fit, i), fit->needs[i].has_marks,
                                                   fit->needs[i].anchor, fit->needs[i].decimals};
  return panel;
}

static size_t end_of_panel(const TableFit *fit, size_t first, double room) {
  size_t end = first + 1;
  while (end < fit->count && span_of(fit, first, end + 1) <= room) end++;
  return end;
}

static size_t count_panels(const TableFit *fit, size_t first, double room) {
  size_t count = 0;
  for (; first < fit->count; count++) first = end_of_panel(fit, first, room);
  return count;
}

/* The columns that name the rows are those before the first rule, if they leave room for others. */
static size_t count_keys(const TableFit *fit, double room) {
  for (size_t i = 1; i < fit->table->columns.count && span_of(fit, 0, i) < 0.6 * room; i++)
    if (fit->table->columns.items[i].ruled) return i;
  return 1;
}

static Panel *fold(TableFit *fit) {
  double room = layout_room(fit->layout, TYPE_SMALLEST);
  fit->wrap = fit->widest = 0.42 * room;
  if (fit->count == 1) {
    fit->wrap = fit->widest = room - COLUMN_GAP - MARK_WIDTH;
    return new_panel(fit, TYPE_SMALLEST, 0, 0, 1);
  }
  size_t keys = count_keys(fit, room);
  room -= span_of(fit, 0, keys);
  for (size_t i = 0; i < keys; i++) fit->needs[i].word = width_of(fit, i);
  fit->widest = room - COLUMN_GAP - MARK_WIDTH;
  /* Panels of like width look better than full ones and a stub. */
  size_t count = count_panels(fit, keys, room);
  while (room > NARROWEST_WRAP && count_panels(fit, keys, room - 1) == count) room--;
  Panel *panels = NULL, **last = &panels;
  for (size_t first = keys, end; first < fit->count; first = end, last = &(*last)->next) {
    end = end_of_panel(fit, first, room);
    *last = new_panel(fit, TYPE_SMALLEST, keys, first, end);
  }
  return panels;
}

const Panel *table_panels(PageLayout *layout, const Table *table) {
  size_t count = table->columns.count;
  if (!count) return NULL;
  TableFit fit = {layout,
                  table,
                  arena_new(&layout->arena, count + 1, sizeof(ColumnNeeds)),
                  count,
                  .wrap = INFINITY,
                  .widest = INFINITY};
  for (size_t i = 0; i < count; i++) fit.needs[i] = needs_of(table, i);
  add_pictures(&fit);
  for (TypeSize size = TYPE_NORMAL; size <= TYPE_SMALLEST; size++)
    if (span_of(&fit, 0, fit.count) <= layout_room(layout, size))
      return new_panel(&fit, size, 0, 0, fit.count);
  for (int wrap = (int)layout_room(layout, TYPE_SMALLEST); wrap >= NARROWEST_WRAP; wrap--) {
    fit.wrap = wrap;
    if (span_of(&fit, 0, fit.count) <= layout_room(layout, TYPE_SMALLEST))
      return new_panel(&fit, TYPE_SMALLEST, 0, 0, fit.count);
  }
  return fold(&fit);
}

/* ---- Rows ---- */

Lines panel_cell(PageLayout *layout, const Panel *panel, const TableRow *row, const PanelColumn *column) {
  const Table *table = panel->table;
  if (column->index == table->columns.count) return (Lines){0};
  TableCell cell = row ? table_cell_at(table, row, column->index)
                       : (TableCell){.text = table->columns.items[column->index].header};
  return measure_wrap(layout, cell.text, column->width / (cell.marked ? BOLD_WIDENING : 1));
}

double panel_padding(const Panel *panel, const TableRow *row, const PanelColumn *column) {
  if (!column->decimals) return 0;
  if (row) return padding_after(table_cell_at(panel->table, row, column->index).text, column->decimals);
  double spare =
      column->width - measure_text(panel->table->columns.items[column->index].header) - ITALIC_SLACK;
  return fmax(0, floor(spare / measure_character('0') + 0.5) / 2);
}

/* In lines of text. */
static double height_of(PageLayout *layout, const Panel *panel, size_t row) {
  double lines = 1, above = 0, tallest = 0, across = 0;
  for (size_t i = 0; i < panel->count && !panel->table->rows.items[row].is_gap; i++)
    lines = fmax(lines,
                 (double)panel_cell(layout, panel, &panel->table->rows.items[row], &panel->columns[i]).count);
  for (const Figure *figure = panel->figures ? panel->figures[row] : NULL; figure; figure = figure->next) {
    across += figure->width + FIGURE_GAP;
    if (across > panel->columns[panel->count - 1].width + 1e-6) {
      above += tallest;
      across = figure->width + FIGURE_GAP;
      tallest = 0;
    }
    tallest = fmax(tallest, figure->height + 0.7);
  }
  return lines - 1 + fmax(1, (above + tallest) / 1.4);
}

size_t panel_abreast(const PageLayout *layout, const Panel *panel) {
  return (size_t)fmax(1, (layout_room(layout, panel->size) + PIECE_GAP) / (panel->width + PIECE_GAP));
}

/* Whether a piece that is `lines_short` of its share ends before this row. Rows between two rules stay
 * together, if they are few. */
static bool ends_piece(const Table *table, size_t row, double lines_short) {
  for (size_t i = row + 1; i < table->rows.count && i < row + SHORT_PIECE; i++)
    if (table->rows.items[i].ruled)
      return table->rows.items[row].ruled && lines_short < (double)(i - row) / 2;
  return lines_short < 1e-6;
}

static double count_pieces(size_t rows, double lines, double abreast) {
  /* A few tall rows stay together for as long as they fit on a page. */
  if (rows <= SHORT_PIECE && lines <= LINES_ON_A_PAGE) return 1;
  return fmax(ceil(lines / LINES_IN_A_PIECE),
              fmin(abreast * ceil(lines / LINES_IN_A_PIECE / abreast), floor(lines / (SHORT_PIECE + 1))));
}

const TablePiece *panel_pieces(PageLayout *layout, const Panel *panel) {
  size_t rows = panel->table->rows.count, row = 0;
  double *heights = arena_new(&layout->arena, rows + 1, sizeof *heights), total = 0;
  for (size_t i = 0; i < rows; i++) total += heights[i] = height_of(layout, panel, i);
  double count = count_pieces(rows, total, (double)panel_abreast(layout, panel));
  TablePiece *pieces = NULL, **last = &pieces;
  do {
    TablePiece *piece = *last = arena_new(&layout->arena, 1, sizeof *piece);
    double height = 0, share = total / fmax(1, count--);
    for (piece->first = row; row < rows; row++) {
      bool is_full = ends_piece(panel->table, row, share - height);
      if (row > piece->first && (is_full || height + heights[row] > LINES_ON_A_PAGE)) break;
      height += heights[row];
    }
    piece->end = row;
    total -= height;
    last = &piece->next;
  } while (row < rows);
  return pieces;
}
