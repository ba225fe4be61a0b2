/* A line that starts with `# ` is a remark, unless it is a row of the table: `# of troops,north,south`. A
   sentence may have as many commas as a row, so the width alone does not settle it. */
#include <string.h>

#include "runtime/data/cells.h"
#include "runtime/value/collection.h"

/* The rows that are surely data. A line that may be a remark is compared with them. */
typedef struct SureRows {
  size_t first, last;
  bool has_header; /* the first has no numbers, but another has */
} SureRows;

static SureRows find_sure_rows(const CellGrid *grid) {
  SureRows sure = {.first = NOT_FOUND};
  for (size_t i = 0; i < grid->rows.count; i++) {
    if (grid->rows.items[i].may_be_remark) continue;
    if (sure.first == NOT_FOUND) sure.first = i;
    sure.last = i;
    sure.has_header |= grid->rows.items[i].numbers && !grid->rows.items[sure.first].numbers;
  }
  return sure;
}

/* Whether a space follows the first separator, as in a sentence. */
static bool is_spaced(const CellGrid *grid, size_t row) {
  const char *text = grid->file->source->text + cells_at(grid, row, 0).text.end;
  text += strcspn(text, (char[]){grid->separator, '\n', '\0'});
  return *text == grid->separator && text[1] == ' ';
}

static bool have_numbers_alike(const CellGrid *grid, size_t a, size_t b) {
  for (size_t column = 0; column < grid->rows.items[a].count; column++)
    if (cell_is_number(cells_at(grid, a, column)) != cell_is_number(cells_at(grid, b, column))) return false;
  return grid->rows.items[a].numbers;
}

static bool is_as_wide(const Row *row, const Row *other) {
  return row->filled > 1 && (row->count == other->count || row->width == other->width);
}

static bool is_data(const CellGrid *grid, size_t row, SureRows sure) {
  const Row *rows = grid->rows.items;
  if (sure.first == NOT_FOUND || (row < sure.first && sure.has_header)) return false;
  if (!is_as_wide(&rows[row], &rows[sure.first]) && !is_as_wide(&rows[row], &rows[sure.last])) return false;
  const char *text = grid->file->source->text + cells_at(grid, row, 0).text.start;
  if (!is_spaced(grid, row) || !strncmp(text, "# of ", strlen("# of "))) return true;
  return is_spaced(grid, sure.last) && have_numbers_alike(grid, row, sure.last);
}

void cells_drop_remarks(CellGrid *grid) {
  SureRows sure = find_sure_rows(grid);
  for (size_t i = 0; i < grid->rows.count; i++)
    if (grid->rows.items[i].may_be_remark) grid->rows.items[i].is_remark = !is_data(grid, i, sure);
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
