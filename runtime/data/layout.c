/* Whether a table has a header and labels. Text above or beside numbers makes that
   plain. The hard cases are headings and labels that are themselves numbers: the top left corner decides. */
#include <string.h>

#include "runtime/data/table.h"

static const Row *row_at(const DataTable *table, size_t row) {
  return &table->grid.rows.items[row];
}

static Cell cell_at(const DataTable *table, size_t row, size_t column) {
  return cells_at(&table->grid, row, column);
}

typedef enum Direction { ACROSS, DOWN } Direction;

/* The first row or column, without the corner. */
typedef struct TableEdge {
  size_t count, texts, numbers;
  bool ordered;  /* numbers that only rise, or only fall */
  bool counting; /* 1, 2, 3, or from 0, or years */
  size_t length; /* of every cell's text; 0 if they differ */
} TableEdge;

static Number rough_number(Cell cell) {
  return cell.reading[number_is_none(cell.reading[DECIMAL_POINT])];
}

static bool continues_count(Number first, Number number, size_t steps) {
  enum { EARLIEST_YEAR = 1900, LATEST_YEAR = 2200 };
  if (!number_is_small(first) || !number_is_small(number)) return false;
  int64_t start = number_small(first);
  return (start == 0 || start == 1 || (start >= EARLIEST_YEAR && start <= LATEST_YEAR)) &&
         number_small(number) - start == (int64_t)steps;
}

static Cell edge_cell(const DataTable *table, Direction direction, size_t i) {
  return direction == ACROSS ? cell_at(table, 0, i + 1) : cell_at(table, i + 1, 0);
}

static TableEdge edge_of(const DataTable *table, Direction direction) {
  TableEdge edge = {.count = (direction == ACROSS ? row_at(table, 0)->width : table->grid.rows.count) - 1};
  size_t rises = 0, falls = 0, counted = 0;
  for (size_t i = 0; i < edge.count; i++) {
    Cell cell = edge_cell(table, direction, i);
    size_t length = cell_length(cell);
    edge.length = !i || length == edge.length ? length : 0;
    edge.texts += cell_is_text(cell);
    edge.numbers += cell_is_number(cell);
    if (edge.numbers != i + 1) continue;
    int change = i ? number_compare(rough_number(cell), rough_number(edge_cell(table, direction, i - 1))) : 0;
    rises += change > 0;
    falls += change < 0;
    counted += continues_count(rough_number(edge_cell(table, direction, 0)), rough_number(cell), i);
  }
  edge.ordered =
      edge.count && edge.numbers == edge.count && (rises + 1 == edge.count || falls + 1 == edge.count);
  edge.counting = edge.count > 1 && counted == edge.count;
  return edge;
}

/* Such as `Left\Right` or `Strategy`: it names the edges, and is not one of the labels or headings. */
static bool corner_is_caption(const DataTable *table) {
  static const char *const words[] = {"strategy", "strategies", "payoff", "payoffs", "name", "label", "id",
                                      "item",     "row",        "from",   "state",   "vs",   NULL};
  Cell corner = cell_at(table, 0, 0);
  const char *text = cell_text(&table->grid, corner);
  size_t length = cell_length(corner);
  bool slashed =
      memchr(text, '\\', length) || (memchr(text, '/', length) && length > strlen("n/a") && *text != '#');
  if (slashed || cell_is_empty(corner)) return true;
  for (size_t i = 0; i < length; i++) /* `Strategy 1` is a label */
    if (!data_is_letter(text[i])) return false;
  return cells_mention(&table->grid, corner, words);
}

/* Whether an edge of numbers holds names, when the other edge is text and so is the corner. */
static bool decide_numbered(const DataTable *table, Direction direction, bool *names) {
  TableEdge numbered = edge_of(table, direction), named = edge_of(table, direction == ACROSS ? DOWN : ACROSS);
  Cell corner = cell_at(table, 0, 0);
  *names = corner_is_caption(table) || (numbered.counting && numbered.length == strlen("2000"));
  Cell first_name = edge_cell(table, direction == ACROSS ? DOWN : ACROSS, 0);
  bool one_of_the_names =
      named.length == cell_length(corner) &&
      (named.length == 1 || *cell_text(&table->grid, corner) == *cell_text(&table->grid, first_name));
  if (*names || !numbered.counting || one_of_the_names) return true;
  *names = named.length == 1;
  const char *help =
      !table->is_game ? "say which, with `header = true` or `header = false`"
      : direction == ACROSS
          ? "if they are headings, empty the top left cell; if they are payoffs, add a row of headings"
          : "if they are labels, empty the top left cell; if they are payoffs, add a column of labels";
  return *names ||
         data_fail(table->grid.file, edge_cell(table, direction, 0).text, help,
                   "the numbers in the first %s count upwards, so they could be %s or data",
                   direction == ACROSS ? "row" : "column", direction == ACROSS ? "headings" : "labels");
}

/* In a table without numbers, a first row is data if any of its cells comes again. */
static bool first_row_is_unique(const DataTable *table) {
  enum { MOST_COMPARED = 10000 };
  const CellGrid *grid = &table->grid;
  size_t first = row_at(table, 0)->first;
  for (size_t a = first; a < first + row_at(table, 0)->width; a++)
    for (size_t b = a + 1; b < grid->cells.count && b < MOST_COMPARED; b++) {
      Cell heading = grid->cells.items[a], other = grid->cells.items[b];
      if (!cell_is_empty(heading) &&
          span_same_text(data_span(grid->file, heading.text), data_span(grid->file, other.text)))
        return false;
    }
  return true;
}

/* Headings such as 1, 2, "3 or more". */
static bool has_text_above_numbers(const DataTable *table, TableEdge top) {
  size_t above_numbers = 0;
  for (size_t column = 1; column <= top.count; column++)
    above_numbers += cell_is_text(cell_at(table, 0, column)) && cell_is_number(cell_at(table, 1, column));
  return above_numbers &&
         (above_numbers >= top.numbers + table->is_game || cell_is_empty(cell_at(table, 0, 0)));
}

static bool text_row_is_header(const DataTable *table) {
  bool has_columns = table->grid.separator != SEPARATOR_BLANKS && row_at(table, 0)->width > 1;
  bool numbers_below = false;
  for (size_t row = 1; row < table->grid.rows.count; row++) numbers_below |= row_at(table, row)->numbers > 0;
  if (!numbers_below) return has_columns && first_row_is_unique(table);
  return has_columns || (row_at(table, 0)->width + 1 >= row_at(table, 1)->width &&
                         (table->is_game || first_row_is_unique(table)));
}

/* All is numbers but the corner, which might only be a damaged cell; so the edges must look deliberate. */
static bool has_numbered_edges(const DataTable *table, TableEdge top, TableEdge side) {
  if (top.counting && side.counting) return true;
  bool long_and_ordered = top.ordered && side.ordered && top.count > 2 && side.count > 2;
  return corner_is_caption(table) && (!cell_is_empty(cell_at(table, 0, 0)) || long_and_ordered);
}

static bool guess_header(DataTable *table) {
  TableEdge top = edge_of(table, ACROSS), side = edge_of(table, DOWN);
  Cell corner = cell_at(table, 0, 0);
  bool labelled = side.texts == side.count;
  if (!side.count) return true;
  if (!row_at(table, 0)->numbers)
    table->header = text_row_is_header(table);
  else if (cell_is_number(corner))
    table->header = labelled && row_at(table, 0)->width + 1 == row_at(table, 1)->width;
  else if (top.texts)
    table->header = has_text_above_numbers(table, top);
  else if (labelled)
    return !cells_are_block(&table->grid, 0) || decide_numbered(table, ACROSS, &table->header);
  else if (side.texts)
    table->header = cell_is_empty(corner);
  else
    table->header = has_numbered_edges(table, top, side);
  return true;
}

static bool guess_labels(DataTable *table) {
  TableEdge top = edge_of(table, ACROSS), side = edge_of(table, DOWN);
  Cell corner = cell_at(table, 0, 0);
  if (!table->header)
    table->labels = table->is_game && top.count && cell_is_text(corner) && side.texts == side.count;
  else if (table->no_corner || cell_is_empty(corner) || (top.count && top.numbers == top.count))
    table->labels = table->no_corner || !cell_is_number(corner);
  else if (!top.count)
    table->labels = false;
  else if (!table->is_game)
    table->labels = side.texts && side.texts + side.numbers == side.count && side.texts >= side.numbers;
  else if (side.numbers < side.count)
    table->labels = side.texts > side.numbers;
  else
    return decide_numbered(table, DOWN, &table->labels);
  return true;
}

/* R and hand-typed tables leave the corner out. */
static bool lacks_corner(const DataTable *table) {
  size_t width = row_at(table, 0)->width + 1;
  if (table->grid.rows.count < 2 || cell_is_empty(cell_at(table, 0, 0)) || row_at(table, 0)->count >= width)
    return false;
  for (size_t row = 1; row < table->grid.rows.count; row++)
    if (row_at(table, row)->width != width) return false;
  TableEdge side = edge_of(table, DOWN);
  bool commas = table->grid.separator == ','; /* then the extra cell may be half of an unquoted 2,5 */
  return side.texts == side.count ? !commas || table->is_game : side.counting && !commas;
}

bool data_table_find_layout(DataTable *table, TableOptions options) {
  titles_remove(&table->grid);
  table->header = options.header == PRESENCE_YES;
  if (options.header == PRESENCE_GUESS && !guess_header(table)) return false;
  table->no_corner = table->header && options.labels != PRESENCE_NO && lacks_corner(table);
  table->width = row_at(table, 0)->width + table->no_corner;
  table->labels = options.labels == PRESENCE_YES;
  return options.labels != PRESENCE_GUESS || guess_labels(table);
}
