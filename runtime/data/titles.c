/* A title starts with text and does not fit the table below. To drop a row of data would be a silent
   misreading, so there must be a further sign too: an empty row after it, or a header, or a regular block. */
#include "runtime/data/table.h"

enum { MOST_TITLES = 20 };

static bool starts_with_text(const CellGrid *grid, size_t row) {
  size_t column = 0;
  while (cell_is_empty(cells_at(grid, row, column))) column++;
  return cell_is_text(cells_at(grid, row, column));
}

/* Whether it has text where the next row has numbers, or an empty corner above a label. */
static bool heads_next_row(const CellGrid *grid, size_t row) {
  if (row + 1 == grid->rows.count) return false;
  const Row *upper = &grid->rows.items[row], *lower = upper + 1;
  bool as_wide = upper->filled + 1 >= lower->filled || (upper->filled > 1 && upper->width == lower->width);
  return lower->numbers && as_wide &&
         (!upper->numbers || (upper->filled < lower->filled && starts_with_text(grid, row + 1)));
}

/* As a full row, or as a header with an empty corner or none. */
static bool fits(const Row *row, size_t width, bool is_nearest) {
  if (row->width == width) return row->filled + 1 >= width;
  return is_nearest && !row->numbers && row->filled > 1 && row->filled + 1 == width && row->count < width;
}

static bool table_starts_at(const CellGrid *grid, size_t first) {
  const Row *rows = grid->rows.items;
  bool is_last = first + 1 == grid->rows.count;
  size_t width =
      is_last || rows[first].width > rows[first + 1].width ? rows[first].width : rows[first + 1].width;
  bool any_fits = false, any_number = false, single_cells = true;
  for (size_t row = 0; row < first; row++) {
    any_fits |= fits(&rows[row], width, row + 1 == first);
    any_number |= rows[row].numbers > 0;
    single_cells &= rows[row].filled == 1;
  }
  bool in_words = grid->separator == SEPARATOR_BLANKS; /* then a title has as many cells as words */
  bool gap = rows[first].after_gap, header = heads_next_row(grid, first),
       block = cells_are_block(grid, first);
  if (any_fits) return header && !any_number && (gap || in_words);
  if (any_number) return !is_last && (header + gap + block >= 2);
  return header || gap || (block && (single_cells || (in_words && rows[first].numbers)));
}

static size_t count_titles(const CellGrid *grid) {
  size_t count = 0;
  for (size_t row = 0; row + 1 < grid->rows.count && row < MOST_TITLES && starts_with_text(grid, row); row++)
    if (table_starts_at(grid, row + 1)) count = row + 1;
  return count;
}

/* A player's name, alone in a column to the left of the labels. */
static void remove_side_caption(CellGrid *grid) {
  if (!cell_is_empty(cells_at(grid, 0, 0)) || !cell_is_empty(cells_at(grid, 0, 1))) return;
  size_t filled = 0, row = 0;
  for (size_t i = 1; i < grid->rows.count; i++) {
    if (cell_is_empty(cells_at(grid, i, 1))) return;
    if (cell_is_empty(cells_at(grid, i, 0))) continue;
    filled++;
    row = i;
  }
  if (filled != 1 || !cell_is_text(cells_at(grid, row, 0))) return;
  ByteRange *caption = &grid->cells.items[grid->rows.items[row].first].text;
  caption->end = caption->start;
  grid->rows.items[row].filled--;
  cells_crop(grid, 0);
}

void titles_remove(CellGrid *grid) {
  cells_crop(grid, count_titles(grid));
  remove_side_caption(grid);
}
