#include "runtime/data/cells.h"

#include <string.h>
#include <strings.h>

#include "runtime/data/numeral.h"
#include "runtime/data/separator.h"
#include "support/utf8.h"

typedef struct Cutter {
  CellGrid *grid;
  const char *text;
  uint32_t at;
} Cutter;

static bool at_line_end(const Cutter *cutter) {
  return cutter->text[cutter->at] == '\n' || !cutter->text[cutter->at];
}

static bool at_separator(const Cutter *cutter) {
  const char *at = cutter->text + cutter->at;
  return cutter->grid->separator == SEPARATOR_BLANKS ? numeral_blank_size(at) > 0
                                                     : *at == cutter->grid->separator;
}

static void skip_blanks(Cutter *cutter) {
  while (numeral_blank_size(cutter->text + cutter->at) &&
         (cutter->grid->separator == SEPARATOR_BLANKS || !at_separator(cutter)))
    cutter->at += numeral_blank_size(cutter->text + cutter->at);
}

static Extent trimmed(const char *text, Extent extent) {
  while (extent.start < extent.end && numeral_blank_size(text + extent.start))
    extent.start += numeral_blank_size(text + extent.start);
  while (extent.start < extent.end) {
    uint32_t last = extent.end - 1;
    while (utf8_continues(text[last])) last--;
    if (!numeral_blank_size(text + last)) break;
    extent.end = last;
  }
  return extent;
}

static bool cut_quoted(Cutter *cutter, Cell *cell) {
  static const char help[] = "close the quote at the end of the cell, and write a quote inside it as \"\"";
  const char *text = cutter->text;
  Extent opener = {cutter->at, cutter->at + 1};
  uint32_t end = opener.end;
  while (text[end] && (text[end] != '"' || text[end + 1] == '"')) end += text[end] == '"' ? 2 : 1;
  if (!text[end]) return data_fail(cutter->grid->file, opener, help, "this quote is never closed");
  *cell = (Cell){.text = {opener.end, end}, .quoted = true};
  cutter->at = end + 1;
  if (!at_separator(cutter)) skip_blanks(cutter);
  return at_line_end(cutter) || at_separator(cutter) ||
         data_fail(cutter->grid->file, opener, help, "this cell goes on after its closing quote, on line %zu",
                   data_line(cutter->grid->file, (Extent){end, end}));
}

/* The length without the decimal that a report adds to a fraction, as in `2/3 ≈ 0.6667`. */
static size_t exact_length(const char *text, size_t length) {
  static const char about[] = " ≈ ";
  size_t exact = strspn(text, "-0123456789/"), decimal = exact + strlen(about);
  bool has_decimal = decimal < length && !strncmp(text + exact, about, strlen(about)) &&
                     decimal + strspn(text + decimal, "-0123456789.e") >= length;
  return has_decimal ? exact : length;
}

static void read_numbers(Cell *cell, const char *text) {
  text += cell->text.start;
  size_t length = exact_length(text, cell->text.end - cell->text.start);
  bool has_comma = memchr(text, ',', length), has_mark = has_comma || memchr(text, '.', length);
  /* (1,2) is more likely a pair than an accountant's -1.2. */
  if (!length || (has_comma && length > 3 && text[0] == '(' && !memchr(text, '.', length))) return;
  Number plain = has_mark ? NUMBER_NONE : number_parse(text, length);
  cell->reading[DECIMAL_POINT] = number_is_none(plain) ? numeral_read(text, length, DECIMAL_POINT) : plain;
  cell->reading[DECIMAL_COMMA] =
      number_is_none(plain) ? numeral_read(text, length, DECIMAL_COMMA) : number_retain(plain);
}

/* The `'` in `'-1/2`, which `--format csv` and spreadsheets write so that the rest is not worked out. */
static bool has_formula_guard(const char *text, Extent cell) {
  return cell.end - cell.start > 1 && text[cell.start] == '\'' && strchr("=+-@", text[cell.start + 1]);
}

static bool cut_cell(Cutter *cutter, Row *row) {
  Cell cell = {.text.start = cutter->at};
  if (cutter->text[cutter->at] == '"') {
    if (!cut_quoted(cutter, &cell)) return false;
  } else {
    while (!at_line_end(cutter) && !at_separator(cutter)) cutter->at++;
    cell.text.end = cutter->at;
  }
  cell.text = trimmed(cutter->text, cell.text);
  cell.text.start += has_formula_guard(cutter->text, cell.text);
  read_numbers(&cell, cutter->text);
  ARRAY_PUSH(&cutter->grid->cells, cell);
  row->count++;
  if (!cell_is_empty(cell)) row->width = row->count;
  row->filled += !cell_is_empty(cell);
  row->numbers += cell_is_number(cell);
  return data_spend(cutter->grid->file, cell.reading[DECIMAL_POINT]) &&
         data_spend(cutter->grid->file, cell.reading[DECIMAL_COMMA]);
}

static bool cut_row(Cutter *cutter, Row *row) {
  for (;; cutter->at += cutter->grid->separator != SEPARATOR_BLANKS) {
    skip_blanks(cutter);
    if (cutter->grid->separator == SEPARATOR_BLANKS && at_line_end(cutter)) return true;
    if (!cut_cell(cutter, row)) return false;
    if (at_line_end(cutter)) return true;
  }
}

/* Cuts a line that looks like a remark, in case it is a row. Its quotes need not be in order. */
static bool cut_remark(Cutter *cutter, Row *row) {
  CellGrid *grid = cutter->grid;
  uint32_t start = cutter->at, end = start + (uint32_t)strcspn(cutter->text + start, "\n");
  bool has_cells =
      grid->separator != SEPARATOR_BLANKS && cutter->text[start + strspn(cutter->text + start, " ")] == '#';
  row->may_be_remark = has_cells && cut_row(cutter, row) && cutter->at == end;
  diagnostic_free(grid->file->error);
  grid->file->error = NULL;
  cutter->at = end;
  return row->may_be_remark;
}

bool cells_read(DataFile *file, CellGrid *grid) {
  Cutter cutter = {.grid = grid, .text = file->source->text};
  *grid = (CellGrid){.file = file, .separator = separator_find(file, &cutter.at)};
  for (bool after_gap = false; cutter.at < file->source->length; cutter.at++) {
    Row row = {.first = grid->cells.count, .after_gap = after_gap};
    bool is_row = !separator_skips_line(cutter.text + cutter.at);
    if (is_row && !cut_row(&cutter, &row)) return false;
    is_row = is_row || cut_remark(&cutter, &row);
    if (is_row) after_gap = !row.filled;
    if (is_row && row.filled) {
      ARRAY_PUSH(&grid->rows, row);
    } else if (row.count) {
      cells_release(grid->cells.items + row.first, row.count);
      grid->cells.count = row.first;
    }
  }
  if (file->budget->overrun) return false;
  cells_drop_remarks(grid);
  return grid->rows.count || data_fail(file, (Extent){0}, NULL, "the file is empty: it has no rows of data");
}

static void keep_columns(CellGrid *grid, Row *row, const bool *used) {
  Cell *cells = grid->cells.items + row->first;
  size_t kept = 0;
  for (size_t j = 0; j < row->count; j++) {
    if (!used[j]) continue;
    Cell cell = cells[j];
    cells[j] = cells[kept]; /* a swap, so that each number still has one owner */
    cells[kept++] = cell;
    if (!cell_is_empty(cell)) row->width = kept;
  }
  row->count = kept;
}

void cells_crop(CellGrid *grid, size_t rows) {
  grid->rows.count -= rows;
  memmove(grid->rows.items, grid->rows.items + rows, grid->rows.count * sizeof(Row));
  bool *used = memory_zeroed(grid->cells.count, sizeof *used);
  ARRAY_EACH (row, &grid->rows)
    for (size_t j = 0; j < row->width; j++) used[j] |= !cell_is_empty(grid->cells.items[row->first + j]);
  ARRAY_EACH (row, &grid->rows) keep_columns(grid, row, used);
  free(used);
}

void cells_release(const Cell *cells, size_t count) {
  for (size_t i = 0; i < count; i++) {
    number_release(cells[i].reading[DECIMAL_POINT]);
    number_release(cells[i].reading[DECIMAL_COMMA]);
  }
}

void cells_free(CellGrid *grid) {
  cells_release(grid->cells.items, grid->cells.count);
  ARRAY_FREE(&grid->cells);
  ARRAY_FREE(&grid->rows);
}

Cell cells_at(const CellGrid *grid, size_t row, size_t column) {
  const Row *found = &grid->rows.items[row];
  if (column < found->count) return grid->cells.items[found->first + column];
  uint32_t end = cells_row_extent(grid, row).end;
  return (Cell){.text = {end, end}};
}

Extent cells_row_extent(const CellGrid *grid, size_t row) {
  const Row *found = &grid->rows.items[row];
  const Cell *cells = grid->cells.items + found->first;
  return (Extent){cells[0].text.start, cells[found->width - 1].text.end};
}

void cells_write(Buffer *out, const CellGrid *grid, Cell cell) {
  const char *text = grid->file->source->text;
  for (uint32_t at = cell.text.start; at < cell.text.end;) {
    uint32_t blank = text[at] == '\t' ? 0 : numeral_blank_size(text + at);
    buffer_add_bytes(out, blank ? " " : text + at, 1);
    at += blank ? blank : cell.quoted && text[at] == '"' ? 2 : 1;
  }
}

bool cells_mention(const CellGrid *grid, Cell cell, const char *const *words) {
  const char *text = grid->file->source->text;
  for (uint32_t start = cell.text.start, end; start < cell.text.end; start = end + 1) {
    for (end = start; end < cell.text.end && data_is_letter(text[end]);) end++;
    for (const char *const *word = words; *word; word++)
      if (strlen(*word) == end - start && !strncasecmp(text + start, *word, end - start)) return true;
  }
  return false;
}

bool cells_are_block(const CellGrid *grid, size_t first) {
  const Row *rows = grid->rows.items;
  size_t count = ARRAY_LAST(&grid->rows).count;
  for (size_t row = first + 1; row < grid->rows.count; row++)
    if (rows[row].count != count) return false;
  return rows[first].count == count || rows[first].count + 1 == count;
}
