/* A line that starts with `# ` is a remark, unless it fits the table and its `#` stands for "number", as in
   `# of troops,north,south`. Any other that fits may be a row or one that was switched off: it is in doubt.
 */
#include <string.h>

#include "runtime/data/table.h"

/* What the rows that are surely data are like. */
typedef struct LineShape {
  size_t first, last; /* titles above the first are narrower */
  bool has_header;    /* the first has no numbers, but another has */
  bool (*kinds)[2];   /* whether a column has text, and numbers, below the header */
} LineShape;

static bool is_as_wide(const Row *row, const Row *other) {
  return row->count == other->count || row->width == other->width;
}

static LineShape shape_of(const CellGrid *grid, size_t last) {
  const Row *rows = grid->rows.items;
  LineShape shape = {.last = last, .kinds = memory_zeroed(rows[last].count, sizeof *shape.kinds)};
  while (rows[shape.first].may_be_remark || !is_as_wide(&rows[shape.first], &rows[last])) shape.first++;
  for (size_t i = last + 1; i-- > shape.first + shape.has_header;) {
    if (rows[i].may_be_remark) continue;
    shape.has_header |= rows[i].numbers && !rows[shape.first].numbers;
    for (size_t column = 0; column < rows[i].width && column < rows[last].count; column++)
      shape.kinds[column][cell_is_number(cells_at(grid, i, column))] |=
          !cell_is_empty(cells_at(grid, i, column));
  }
  return shape;
}

/* Whether a space follows the first separator, as in a sentence. */
static bool is_spaced(const CellGrid *grid, size_t row) {
  const char *text = grid->file->source->text + cells_at(grid, row, 0).text.end;
  text += strcspn(text, (char[]){grid->separator, '\n', '\0'});
  return *text == grid->separator && text[1] == ' ';
}

static bool has_kinds_of_columns(const CellGrid *grid, size_t row, LineShape shape) {
  for (size_t column = 0; column < grid->rows.items[row].width; column++) {
    Cell cell = cells_at(grid, row, column);
    const bool *has = shape.kinds[column];
    if (!cell_is_empty(cell) && !has[cell_is_number(cell)] && has[!cell_is_number(cell)]) return false;
  }
  return true;
}

static bool is_data(CellGrid *grid, size_t row, LineShape shape) {
  const Row *line = &grid->rows.items[row];
  bool is_above = row < shape.first, spaced = is_spaced(grid, row);
  if (line->filled < 2 || !is_as_wide(line, &grid->rows.items[shape.last]) || (is_above && shape.has_header))
    return false;
  Cell cell = cells_at(grid, row, 0);
  const char *text = cell_text(grid, cell);
  bool is_count = cell_length(cell) == 1 || !strncmp(text, "# of ", strlen("# of ")),
       is_split_alike = spaced == is_spaced(grid, shape.first) || spaced == is_spaced(grid, shape.last),
       is_heading = is_above && (is_count || !line->numbers),
       is_rank = !is_heading && data_is_digit(text[strlen("# ")]);
  if (!is_heading && !has_kinds_of_columns(grid, row, shape)) return false;
  bool is_tally = is_heading && line->numbers == 1; /* `# of items,2` */
  if (is_split_alike && (is_count || is_rank) && !is_tally) return true;
  if ((is_split_alike || is_rank) && !grid->file->doubts++)
    grid->file->first_doubt = data_span(grid->file, cells_row_extent(grid, row));
  return false;
}

void cells_drop_remarks(CellGrid *grid) {
  size_t end = grid->rows.count;
  while (end && grid->rows.items[end - 1].may_be_remark) end--;
  LineShape shape = end ? shape_of(grid, end - 1) : (LineShape){0};
  for (size_t i = 0; i < grid->rows.count; i++)
    if (grid->rows.items[i].may_be_remark) grid->rows.items[i].is_remark = !end || !is_data(grid, i, shape);
  free(shape.kinds);
  size_t rows = 0, cells = 0;
  bool after_gap = false;
  for (size_t i = 0; i < grid->rows.count; i++) {
    Row row = grid->rows.items[i];
    row.after_gap |= after_gap;
    after_gap = row.is_remark && row.after_gap;
    if (row.is_remark) {
      cells_release(grid->cells.items + row.first, row.count);
      continue;
    }
    memmove(grid->cells.items + cells, grid->cells.items + row.first, row.count * sizeof(Cell));
    row.first = cells;
    cells += row.count;
    grid->rows.items[rows++] = row;
  }
  grid->rows.count = rows;
  grid->cells.count = cells;
}
