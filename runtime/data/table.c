/* A table as lists and maps, or as a matrix game. */
#include "runtime/data/table.h"

#include <string.h>

#include "runtime/data/payoffs.h"
#include "runtime/value/text.h"

static Value text_of_cell(const DataTable *table, Cell cell, Value (*convert)(const char *, size_t)) {
  Buffer text = {0};
  cells_write(&text, &table->grid, cell);
  Value value = convert(buffer_string(&text), text.length);
  buffer_free(&text);
  return value;
}

static bool check_widths(const DataTable *table) {
  const CellGrid *grid = &table->grid;
  for (size_t row = 1; row < grid->rows.count; row++) {
    const Row *found = &grid->rows.items[row];
    bool too_long = found->width > table->width;
    if (!too_long && found->count >= table->width) continue;
    const char *help = too_long && grid->separator == ','
                           ? "every column needs a heading, and a cell with a comma in it needs quotes"
                           : "give every row the same number of cells, and delete notes below the table";
    if (!table->header) help = "a matrix game needs the same number of payoffs in every row";
    return data_fail(grid->file, cells_row_extent(grid, row), help,
                     "row %zu has %zu cell%s, but the %s on line %zu has %zu", row + !table->header,
                     found->width, plural(found->width), table->header ? "header" : "first row",
                     data_line(grid->file, cells_row_extent(grid, 0)), table->width);
  }
  return true;
}

static Cell name_cell(const DataTable *table, MatrixSide side, size_t i) {
  return side == MATRIX_ROWS ? cells_at(&table->grid, table->header + i, 0)
                             : data_table_heading(table, table->labels + i);
}

static void collect_names(DataTable *table, MatrixSide side) {
  size_t count = side == MATRIX_ROWS ? table->grid.rows.count - table->header : table->width - table->labels;
  for (size_t i = 0; i < count; i++)
    ARRAY_PUSH(&table->names[side], text_of_cell(table, name_cell(table, side, i), data_label));
}

static bool check_names(const DataTable *table, MatrixSide side) {
  const Values *names = &table->names[side];
  DataFile *file = table->grid.file;
  const char *name = side == MATRIX_ROWS ? "label" : "heading",
             *line = side == MATRIX_ROWS ? "row" : "column";
  for (size_t i = 0; i < names->count; i++)
    if (cell_is_empty(name_cell(table, side, i)) && (i || table->labels))
      return data_fail(file, name_cell(table, side, i).text, "give it one, or delete it", "this %s has no %s",
                       line, name);
  size_t repeat = labels_first_repeat(names->items, names->count);
  if (repeat == NOT_FOUND) return true;
  ByteRange at = name_cell(table, side, repeat).text;
  const char *help = side == MATRIX_ROWS || table->is_game
                         ? "rename one of them"
                         : "rename one of them; or, if this row is data, add `header = false`";
  return data_fail(file, at, help, "two %ss have the %s `%.*s`", line, name, DATA_QUOTE(file, at));
}

/* For read(), a first column that repeats is data after all. */
static bool find_names(DataTable *table, TableOptions options) {
  if (table->labels) collect_names(table, MATRIX_ROWS);
  bool optional = !table->is_game && !table->no_corner && options.labels == PRESENCE_GUESS;
  Values *labels = &table->names[MATRIX_ROWS];
  if (optional && labels_first_repeat(labels->items, labels->count) != NOT_FOUND) {
    table->labels = false;
    values_free(labels);
  }
  if (table->header) collect_names(table, MATRIX_COLUMNS);
  return check_names(table, MATRIX_COLUMNS);
}

static bool parse_table(DataFile *file, TableOptions options, DataTable *table) {
  return cells_read(file, &table->grid) && data_table_find_layout(table, options) &&
         (!(table->header || table->is_game) || check_widths(table)) && find_names(table, options) &&
         (file->has_pairs || (data_table_find_decimal_mark(table) && data_table_check_spaces(table) &&
                              data_table_check_margins(table))) &&
         check_names(table, MATRIX_ROWS);
}

static void free_table(DataTable *table) {
  cells_free(&table->grid);
  values_free(&table->names[MATRIX_COLUMNS]);
  values_free(&table->names[MATRIX_ROWS]);
}

/* ---- read() ---- */

/* Takes the values. */
static Value by_name_or_place(const Values *names, bool named, Values *values) {
  if (!named) return list_take(values);
  Values entries = {0};
  for (size_t i = 0; i < values->count; i++) {
    ARRAY_PUSH(&entries, value_retain(names->items[i]));
    ARRAY_PUSH(&entries, values->items[i]);
  }
  Value repeated, map = map_of(entries.items, values->count, &repeated);
  ARRAY_FREE(&entries);
  ARRAY_FREE(values);
  return map;
}

static bool check_not_error(const DataTable *table, Cell cell) {
  static const char *const errors[] = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  DataFile *file = table->grid.file;
  for (size_t i = 0; i < COUNT_OF(errors); i++)
    if (strlen(errors[i]) == cell_length(cell) &&
        !memcmp(errors[i], cell_text(&table->grid, cell), cell_length(cell)))
      return data_fail(file, cell.text, "mend the formula in the spreadsheet, and save the file again",
                       "this cell holds the spreadsheet's error `%s`", errors[i]);
  return true;
}

static Value row_value(const DataTable *table, size_t row) {
  Values cells = {0};
  /* Without a header, the empty cells at the end of a row are a spreadsheet's padding. */
  size_t length = table->header ? table->width : table->grid.rows.items[row].width;
  for (size_t column = table->labels; column < length; column++) {
    Cell cell = cells_at(&table->grid, row, column);
    Number number = cell.reading[table->mark];
    if (number_is_none(number)) check_not_error(table, cell);
    ARRAY_PUSH(&cells, number_is_none(number) ? text_of_cell(table, cell, text_of)
                                              : value_of_number(number_retain(number)));
  }
  return by_name_or_place(&table->names[MATRIX_COLUMNS], table->header, &cells);
}

Value data_read_table(DataFile *file, TableOptions options) {
  DataTable table = {0};
  Values rows = {0};
  bool good = parse_table(file, options, &table);
  if (good) data_table_keep_leading_zeros(&table);
  for (size_t row = table.header; good && row < table.grid.rows.count; row++) {
    ARRAY_PUSH(&rows, row_value(&table, row));
    good = !file->error && budget_spend(file->budget, table.width);
  }
  Value result = good ? by_name_or_place(&table.names[MATRIX_ROWS], table.labels, &rows) : VALUE_NONE;
  values_free(&rows);
  free_table(&table);
  return result;
}

/* ---- matrix() ---- */

static bool read_payoff(const DataTable *table, size_t row, size_t column, Number *payoff) {
  DataFile *file = table->grid.file;
  Cell cell = cells_at(&table->grid, row, column);
  *payoff = number_retain(cell.reading[table->mark]);
  if (!number_is_none(*payoff) && !number_is_infinite(*payoff)) return true;
  if (cell_is_empty(cell))
    return data_fail(file, cell.text,
                     row || column
                         ? "write 0 if nothing is paid"
                         : "write 0 if nothing is paid; or `Left\\Right`, if this row and column are labels",
                     "the payoff in column %zu is empty", column + 1);
  bool pair = memchr(cell_text(&table->grid, cell), ',', cell_length(cell));
  return check_not_error(table, cell) &&
         data_fail(
             file, cell.text,
             pair ? "give every cell a pair of payoffs, or none; and write negative numbers with a minus sign"
                  : "write a payoff like -2, 0.5 or 1/3",
             "the payoff `%.*s` is not a %snumber", DATA_QUOTE(file, cell.text),
             number_is_none(*payoff) ? "" : "finite ");
}

static bool read_cell(const DataTable *table, MatrixCell at, Bimatrix *game) {
  DataFile *file = table->grid.file;
  size_t row = table->header + at.row, column = table->labels + at.column;
  if (!file->has_pairs) return read_payoff(table, row, column, bimatrix_at(game, MATRIX_ROWS, at));
  Cell cell = cells_at(&table->grid, row, column);
  Number pair[2];
  if (!cells_read_pair(&table->grid, cell, pair))
    return data_fail(file, cell.text,
                     "give every cell a pair like (3, -1), or none; if the first row and column are labels, "
                     "write `Left\\Right` in the top left cell",
                     "`%.*s` is not a pair of payoffs", DATA_QUOTE(file, cell.text));
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    *bimatrix_at(game, side, at) = pair[side];
  return true;
}

static bool could_be_pairs(const DataTable *table) {
  for (size_t row = table->header; row < table->grid.rows.count; row++)
    for (size_t column = table->labels; column < table->width; column++)
      if (!cells_hold_pair(&table->grid, cells_at(&table->grid, row, column))) return false;
  return table->mark == DECIMAL_COMMA;
}

static Value game_of(DataTable *table) {
  size_t rows = table->grid.rows.count - table->header, columns = table->width - table->labels;
  if (!rows || !columns || (rows == 1 && !table->grid.rows.items[table->header].numbers)) {
    data_fail(table->grid.file, cells_row_extent(&table->grid, 0), NULL,
              "the table has no payoffs, only text");
    return VALUE_NONE;
  }
  DataFile *file = table->grid.file;
  Bimatrix game = payoffs_new(rows, columns, file->has_pairs);
  for (size_t i = 0; i < rows * columns; i++) {
    if (read_cell(table, (MatrixCell){i / columns, i % columns}, &game)) continue;
    bimatrix_free(&game);
    return VALUE_NONE;
  }
  if (could_be_pairs(table))
    file->maybe_pair = data_span(file, cells_at(&table->grid, table->header, table->labels).text);
  return payoffs_to_value(&game, table->labels ? list_take(&table->names[MATRIX_ROWS]) : VALUE_NONE,
                          table->header ? list_take(&table->names[MATRIX_COLUMNS]) : VALUE_NONE);
}

/* Sets `ends_in_pair` by the table's last cell. */
static Value read_game(DataFile *file, bool *ends_in_pair) {
  DataTable table = {.is_game = true};
  Value game = parse_table(file, (TableOptions){0}, &table) ? game_of(&table) : VALUE_NONE;
  const CellGrid *grid = &table.grid;
  *ends_in_pair = grid->rows.count && cells_hold_pair(grid, cells_at(grid, grid->rows.count - 1,
                                                                     ARRAY_LAST(&grid->rows).width - 1));
  free_table(&table);
  return game;
}

/* A label may look like a pair, and `3,5` is a number too; so pairs are tried only where numbers fail. */
Value data_read_table_game(DataFile *file) {
  bool ends_in_pair;
  Value game = read_game(file, &ends_in_pair);
  if (!file->error) return game;
  DataFile again = {file->source, file->budget, .has_pairs = true};
  game = read_game(&again, &ends_in_pair);
  bool is_meant = ends_in_pair || !again.error;
  diagnostic_free(is_meant ? file->error : again.error);
  if (is_meant) *file = again;
  return game;
}
