/* Digits that only the rest of their column can explain: `3 735` may be one number or two, and `007` a number
   or a name. */
#include <string.h>

#include "runtime/data/table.h"

/* ---- Spaces ---- */

/* Numerals with an ordinary space between them. A no-break space never separates two numbers. */
static bool is_spaced(const DataTable *table, Cell cell) {
  const char *text = cell_text(&table->grid, cell);
  bool spaced = false;
  for (size_t i = 1; i < cell_length(cell); i++) {
    if (data_is_letter(text[i - 1]) || data_is_letter(text[i]) || text[i] == ':') return false;
    spaced |= text[i] == ' ' && data_is_digit(text[i - 1]) && data_is_digit(text[i + 1]);
  }
  return spaced;
}

/* The first spaced cells of a column that can be one number, and that cannot. */
typedef struct Spaced {
  Cell joined, apart;
} Spaced;

static bool check_spaces(const DataTable *table, size_t row, size_t column, size_t width, Spaced *seen) {
  static const char help[] = "if it is one number, take the space out";
  const CellGrid *grid = &table->grid;
  DataFile *file = grid->file;
  Cell cell = cells_at(grid, row, column);
  if (!is_spaced(table, cell)) return true;
  Cell *first = cell_is_number(cell) ? &seen->joined : &seen->apart;
  if (cell_is_empty(*first)) *first = cell;
  if (cell_is_number(cell) && !cell.quoted && grid->rows.items[row].count == 1 && width > 1)
    return data_fail(file, cell.text, help,
                     "`%.*s` could be one number or several: its line has no separator, unlike the others",
                     DATA_QUOTE(file, cell.text));
  return cell_is_empty(seen->joined) || cell_is_empty(seen->apart) ||
         data_fail(file, seen->joined.text, help,
                   "`%.*s` could be one number, but `%.*s` in the same column, on line %zu, cannot",
                   DATA_QUOTE(file, seen->joined.text), DATA_QUOTE(file, seen->apart.text),
                   data_line(file, seen->apart.text));
}

static size_t column_count(const CellGrid *grid) {
  size_t count = 0;
  ARRAY_EACH (row, &grid->rows)
    if (row->width > count) count = row->width;
  return count;
}

bool data_table_check_spaces(const DataTable *table) {
  const CellGrid *grid = &table->grid;
  size_t width = column_count(grid);
  Spaced *seen = memory_zeroed(width, sizeof *seen);
  bool good = true;
  for (size_t row = table->header; good && row < grid->rows.count; row++)
    for (size_t column = table->labels; good && column < grid->rows.items[row].width; column++)
      good = check_spaces(table, row, column, width, &seen[column]);
  free(seen);
  return good;
}

/* ---- Leading zeros ---- */

static bool is_digits(const DataTable *table, Cell cell) {
  return !cell_is_empty(cell) && strspn(cell_text(&table->grid, cell), "0123456789") >= cell_length(cell);
}

static bool has_heading_of_codes(const DataTable *table, size_t column) {
  static const char *const words[] = {"id",  "ids",  "code",  "zip",     "zipcode", "postcode",
                                      "sku", "isbn", "phone", "account", NULL};
  return table->header && cells_mention(&table->grid, data_table_heading(table, column), words);
}

/* Zeros that only pad numbers to one width, as in 08, 09, 10, do not make them names. */
void data_table_keep_leading_zeros(DataTable *table) {
  CellGrid *grid = &table->grid;
  bool has_columns = table->header || grid->separator != SEPARATOR_BLANKS;
  size_t *shortest = memory_zeroed(column_count(grid), sizeof *shortest);
  for (size_t row = table->header; row < grid->rows.count; row++)
    for (size_t column = table->labels; column < grid->rows.items[row].width; column++) {
      Cell cell = cells_at(grid, row, column);
      if (is_digits(table, cell) && (!shortest[column] || cell_length(cell) < shortest[column]))
        shortest[column] = cell_length(cell);
    }
  for (size_t row = table->header; row < grid->rows.count; row++)
    for (size_t column = table->labels; column < grid->rows.items[row].width; column++) {
      Cell *cell = &grid->cells.items[grid->rows.items[row].first + column];
      if (data_has_leading_zero(cell_text(&table->grid, *cell), cell_length(*cell)) &&
          (cell->quoted || (has_columns && shortest[column] < cell_length(*cell)) ||
           has_heading_of_codes(table, column)))
        number_replace(&cell->reading[table->mark], NUMBER_NONE);
    }
  free(shortest);
}
