/* What people add around their data: a row of units, totals, the row minima and column maxima of a game.
   To read them as data would change the answer, and to drop them silently could lose real data, so they are
   refused. */
#include "runtime/data/table.h"

typedef enum Aggregate { AGGREGATE_TOTAL, AGGREGATE_LEAST, AGGREGATE_GREATEST, AGGREGATE_COUNT } Aggregate;

static const struct {
  const char *name;
  const char *const words[10];
} AGGREGATES[] = {
    {"totals", {"total", "totals", "sum", "summe", "gesamt", "totale", "totaal", "somme", "suma", NULL}},
    {"minima", {"min", "minimum", "minima", "maximin", "worst", NULL}},
    {"maxima", {"max", "maximum", "maxima", "minimax", "worst", NULL}},
};

/* The last row or the last column, and the lines of the body that it may sum up. */
typedef struct Margin {
  const DataTable *table;
  bool is_row;
  size_t first, last;            /* across the margin: `last` is the margin itself */
  size_t first_line, line_count; /* along it */
} Margin;

static Number number_at(const Margin *margin, size_t line, size_t i) {
  const DataTable *table = margin->table;
  return cells_at(&table->grid, margin->is_row ? i : line, margin->is_row ? line : i).reading[table->mark];
}

static bool is_finite(Number number) {
  return !number_is_none(number) && !number_is_infinite(number);
}

static bool sums_up_line(const Margin *margin, Aggregate aggregate, size_t line) {
  Number result = NUMBER_NONE;
  for (size_t i = margin->first; i < margin->last; i++) {
    Number next = number_at(margin, line, i);
    if (!is_finite(next)) continue;
    if (aggregate == AGGREGATE_TOTAL && !number_is_none(result))
      number_replace(&result, number_add(result, next));
    else if (number_is_none(result) || number_less(next, result) == (aggregate == AGGREGATE_LEAST))
      number_replace(&result, number_retain(next));
  }
  bool same = number_equal(result, number_at(margin, line, margin->last));
  number_release(result);
  return same;
}

/* Rounded figures need not add up, so half of the lines are enough. */
static bool sums_up(const Margin *margin, Aggregate aggregate) {
  size_t numbers = 0, matches = 0;
  for (size_t line = margin->first_line; line < margin->line_count; line++) {
    if (!is_finite(number_at(margin, line, margin->last))) continue;
    numbers++;
    matches += sums_up_line(margin, aggregate, line);
  }
  return matches && (aggregate == AGGREGATE_TOTAL ? 2 * matches >= numbers : matches == numbers);
}

static bool check_margin(const Margin *margin, Cell label) {
  DataFile *file = margin->table->grid.file;
  Aggregate kinds = margin->table->is_game ? AGGREGATE_COUNT : AGGREGATE_TOTAL + 1;
  for (Aggregate aggregate = AGGREGATE_TOTAL; aggregate < kinds && margin->last > margin->first + 1;
       aggregate++)
    if (cells_mention(&margin->table->grid, label, AGGREGATES[aggregate].words) && sums_up(margin, aggregate))
      return data_fail(file, label.text, "delete it from the file; or, if it is data, give it another name",
                       "the %s `%.*s` holds the %s of the others, not data",
                       margin->is_row ? "row" : "column", DATA_QUOTE(file, label.text),
                       AGGREGATES[aggregate].name);
  return true;
}

/* A row without a label or a number, between the header and rows that have both. */
static bool has_units_row(const DataTable *table) {
  const CellGrid *grid = &table->grid;
  if (!table->header || grid->rows.count < 3 || grid->rows.items[1].numbers) return false;
  for (size_t row = 2; row < grid->rows.count; row++)
    if (!grid->rows.items[row].numbers) return false;
  Cell first = cells_at(grid, 1, 0);
  return cell_is_empty(first) || cell_is_number(cells_at(grid, 2, 0)) || grid->rows.items[2].numbers > 1;
}

bool data_table_check_margins(const DataTable *table) {
  const CellGrid *grid = &table->grid;
  if (has_units_row(table))
    return data_fail(
        grid->file, cells_row_extent(grid, 1), "delete it, so that the table has one row of headings",
        "this row has no numbers, unlike those below it: it looks like units or a second header");
  size_t rows = grid->rows.count;
  Margin bottom = {table, true, table->header, rows - 1, table->labels, table->width};
  Margin right = {table, false, table->labels, table->width - 1, table->header, rows};
  return (!table->is_game || !table->header ||
          check_margin(&right, data_table_heading(table, table->width - 1))) &&
         check_margin(&bottom, cells_at(grid, rows - 1, 0));
}
