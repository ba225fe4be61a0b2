/* Decimal points or decimal commas: one choice for the whole table. A number such as 0,5 or 1.25 settles it.
   Where every number with a mark is like 1,234, only the usual pairings are trusted: commas in a file with
   semicolons, points in any other. But spreadsheets write tabs in every country, so there 1.500 beside 12 is
   in doubt. */
#include "runtime/data/table.h"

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
