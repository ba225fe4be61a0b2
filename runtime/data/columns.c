/* Digits that only the rest of their column or table can explain: `1,234` has two readings, `3 735` may be
   one number or two, and `007` a number or a name. */
#include <string.h>

#include "runtime/data/table.h"

/* Decimal points or decimal commas: one choice for the whole table. A number such as 0,5 or 1.25 settles it.
   Where every number with a mark is like 1,234, only the usual pairings are trusted: commas in a file with
   semicolons, points in any other. But spreadsheets write tabs in every country, so there 1.500 beside 12 is
   in doubt. */
typedef struct Evidence {
  Cell only[2];    /* by DecimalMark: the first cell that is a number with that mark alone */
  Cell grouped[2]; /* the first that is a number with both marks, and has thousands with this one */
  bool has_plain;  /* a number with no mark at all */
} Evidence;

static void weigh(Evidence *evidence, Cell cell) {
  Number point = cell.reading[DECIMAL_POINT], comma = cell.reading[DECIMAL_COMMA];
  if (number_equal(point, comma)) {
    evidence->has_plain |= cell_is_number(cell);
    return;
  }
  Cell *place = &evidence->only[number_is_none(point) ? DECIMAL_COMMA : DECIMAL_POINT];
  if (!number_is_none(point) && !number_is_none(comma)) {
    bool larger_with_point = number_compare(point, comma) * number_sign(point) > 0;
    place = &evidence->grouped[larger_with_point ? DECIMAL_POINT : DECIMAL_COMMA];
  }
  if (cell_is_empty(*place)) *place = cell;
}

static bool refuse_mixture(DataFile *file, const Evidence *evidence) {
  ByteRange a = evidence->only[DECIMAL_POINT].text, b = evidence->only[DECIMAL_COMMA].text;
  ByteRange later = a.start > b.start ? a : b, earlier = a.start > b.start ? b : a;
  return data_fail(file, later, "write every number with a decimal point, or every one with a decimal comma",
                   "decimal points and commas are mixed: `%.*s` here, but `%.*s` on line %zu",
                   DATA_QUOTE(file, later), DATA_QUOTE(file, earlier), data_line(file, earlier));
}

bool data_table_find_decimal_mark(DataTable *table) {
  const CellGrid *grid = &table->grid;
  Evidence evidence = {0};
  for (size_t row = table->header; row < grid->rows.count; row++)
    for (size_t column = table->labels; column < grid->rows.items[row].width; column++)
      weigh(&evidence, cells_at(grid, row, column));
  bool points = !cell_is_empty(evidence.only[DECIMAL_POINT]),
       commas = !cell_is_empty(evidence.only[DECIMAL_COMMA]);
  if (points && commas) return refuse_mixture(grid->file, &evidence);
  table->mark = commas || (!points && grid->separator == ';') ? DECIMAL_COMMA : DECIMAL_POINT;
  Cell doubtful = evidence.grouped[table->mark];
  bool is_comma = table->mark == DECIMAL_POINT && !cell_is_empty(doubtful);
  if (cell_is_empty(doubtful) && grid->separator == '\t' && evidence.has_plain)
    doubtful = evidence.grouped[DECIMAL_COMMA];
  return points || commas || cell_is_empty(doubtful) ||
         data_fail(grid->file, doubtful.text,
                   "save the file without thousands separators, or with four decimal places",
                   "`%.*s` is ambiguous: its %s could be a decimal mark, or separate the thousands",
                   DATA_QUOTE(grid->file, doubtful.text), is_comma ? "comma" : "point");
}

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

/* What a column's numbers show. The sets have a bit for each of 0 to 9. */
typedef struct Padding {
  unsigned padded, bare;  /* written as "07", and as 7 */
  bool is_long, has_text; /* it has a cell such as "007"; one that is no number */
} Padding;

static void note_padding(const CellGrid *grid, Cell cell, Padding *column) {
  const char *text = cell_text(grid, cell);
  size_t length = cell_length(cell);
  column->has_text |= cell_is_text(cell);
  if (length == 1 && data_is_digit(*text)) column->bare |= 1U << (*text - '0');
  if (!cell.quoted || !data_has_leading_zero(text, length)) return;
  column->padded |= 1U << (text[length - 1] - '0');
  column->is_long |= length > 2;
}

/* A quoted "007" makes its column one of names. Where every cell has quotes they say less, and "08" is a
   month or an hour, unless "8" is there too. */
void data_table_keep_leading_zeros(DataTable *table) {
  CellGrid *grid = &table->grid;
  Padding *columns = memory_zeroed(column_count(grid), sizeof *columns);
  bool all_quoted = true;
  for (size_t row = table->header; row < grid->rows.count; row++)
    for (size_t column = 0; column < grid->rows.items[row].width; column++) {
      Cell cell = cells_at(grid, row, column);
      all_quoted &= cell.quoted || cell_is_empty(cell);
      note_padding(grid, cell, &columns[column]);
    }
  for (size_t row = table->header; row < grid->rows.count; row++)
    for (size_t column = table->labels; column < grid->rows.items[row].width; column++) {
      Cell *cell = &grid->cells.items[grid->rows.items[row].first + column];
      Padding seen = columns[column];
      bool has_names = seen.padded && (!all_quoted || seen.is_long || (seen.padded & seen.bare));
      if (has_names && (cell->quoted || !seen.has_text))
        number_replace(&cell->reading[table->mark], NUMBER_NONE);
    }
  free(columns);
}
