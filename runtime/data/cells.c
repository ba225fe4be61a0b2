#include "runtime/data/table.h"

#include <string.h>
#include <strings.h>

#include "support/utf8.h"

typedef struct CellScanner {
  CellGrid *grid;
  const char *text;
  uint32_t at;
} CellScanner;

static bool at_line_end(const CellScanner *scanner) {
  return scanner->text[scanner->at] == '\n' || !scanner->text[scanner->at];
}

static bool at_separator(const CellScanner *scanner) {
  const char *at = scanner->text + scanner->at;
  return scanner->grid->separator == SEPARATOR_BLANKS ? numeral_blank_size(at) > 0
                                                      : *at == scanner->grid->separator;
}

static void skip_blanks(CellScanner *scanner) {
  while (numeral_blank_size(scanner->text + scanner->at) &&
         (scanner->grid->separator == SEPARATOR_BLANKS || !at_separator(scanner)))
    scanner->at += numeral_blank_size(scanner->text + scanner->at);
}

static ByteRange trimmed(const char *text, ByteRange extent) {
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

static bool scan_quoted(CellScanner *scanner, Cell *cell) {
  static const char help[] = "close the quote at the end of the cell, and write a quote inside it as \"\"";
  const char *text = scanner->text;
  ByteRange opener = {scanner->at, scanner->at + 1};
  uint32_t end = opener.end;
  while (text[end] && (text[end] != '"' || text[end + 1] == '"')) end += text[end] == '"' ? 2 : 1;
  if (!text[end]) return data_fail(scanner->grid->file, opener, help, "this quote is never closed");
  *cell = (Cell){.text = {opener.end, end}, .quoted = true};
  scanner->at = end + 1;
  if (!at_separator(scanner)) skip_blanks(scanner);
  return at_line_end(scanner) || at_separator(scanner) ||
         data_fail(scanner->grid->file, opener, help,
                   "this cell goes on after its closing quote, on line %zu",
                   data_line(scanner->grid->file, (ByteRange){end, end}));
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

bool cells_read_pair(const CellGrid *grid, Cell cell, Number pair[2]) {
  const char *text = grid->file->source->text;
  ByteRange inside = cell.text;
  if (cell_length(cell) > 1 && text[inside.start] == '(' && text[inside.end - 1] == ')')
    inside = (ByteRange){inside.start + 1, inside.end - 1};
  const char *semicolon = memchr(text + inside.start, ';', inside.end - inside.start);
  const char *middle = semicolon ? semicolon : memchr(text + inside.start, ',', inside.end - inside.start);
  if (!middle) return false;
  ByteRange halves[] = {{inside.start, (uint32_t)(middle - text)},
                        {(uint32_t)(middle - text) + 1, inside.end}};
  bool good = true;
  for (size_t i = 0; i < 2; i++) {
    ByteRange half = trimmed(text, halves[i]);
    size_t length = half.end - half.start;
    bool has_comma = memchr(text + half.start, ',', length);
    pair[i] = !length || (has_comma && !semicolon)
                  ? NUMBER_NONE
                  : numeral_read(text + half.start, length, has_comma ? DECIMAL_COMMA : DECIMAL_POINT);
    good =
        good && !number_is_none(pair[i]) && !number_is_infinite(pair[i]) && data_spend(grid->file, pair[i]);
  }
  for (size_t i = 0; !good && i < 2; i++) number_release(pair[i]);
  return good;
}

bool cells_hold_pair(const CellGrid *grid, Cell cell) {
  Number pair[2];
  if (!cells_read_pair(grid, cell, pair)) return false;
  number_release(pair[0]);
  number_release(pair[1]);
  return true;
}

/* In the search for a header and labels, a pair counts as the number 0. */
static void note_pair(const CellGrid *grid, Cell *cell) {
  if (!cells_hold_pair(grid, *cell)) return;
  number_replace(&cell->reading[DECIMAL_POINT], NUMBER_ZERO);
  number_replace(&cell->reading[DECIMAL_COMMA], NUMBER_ZERO);
}

/* Passes over a character, or over what holds a pair together: its parentheses, or a comma and its space. */
static void scan_piece(CellScanner *scanner) {
  const char *at = scanner->text + scanner->at;
  const char *closing = scanner->grid->file->has_pairs ? separator_closing_parenthesis(at) : NULL;
  bool joins = scanner->grid->file->has_pairs && at[0] == ',' && at[1] == ' ';
  scanner->at += closing ? (uint32_t)(closing - at) : joins ? 2 : 1;
}

/* The `'` in `'-1/2`, which `--format csv` and spreadsheets write so that the rest is not worked out. */
static bool has_formula_guard(const char *text, ByteRange cell) {
  return cell.end - cell.start > 1 && text[cell.start] == '\'' && strchr("=+-@", text[cell.start + 1]);
}

static bool scan_cell(CellScanner *scanner, Row *row) {
  Cell cell = {.text.start = scanner->at};
  if (scanner->text[scanner->at] == '"') {
    if (!scan_quoted(scanner, &cell)) return false;
  } else {
    while (!at_line_end(scanner) && !at_separator(scanner)) scan_piece(scanner);
    cell.text.end = scanner->at;
  }
  cell.text = trimmed(scanner->text, cell.text);
  cell.text.start += has_formula_guard(scanner->text, cell.text);
  read_numbers(&cell, scanner->text);
  if (scanner->grid->file->has_pairs) note_pair(scanner->grid, &cell);
  ARRAY_PUSH(&scanner->grid->cells, cell);
  row->count++;
  if (!cell_is_empty(cell)) row->width = row->count;
  row->filled += !cell_is_empty(cell);
  row->numbers += cell_is_number(cell);
  return data_spend(scanner->grid->file, cell.reading[DECIMAL_POINT]) &&
         data_spend(scanner->grid->file, cell.reading[DECIMAL_COMMA]);
}

static bool scan_row(CellScanner *scanner, Row *row) {
  for (;; scanner->at += scanner->grid->separator != SEPARATOR_BLANKS) {
    skip_blanks(scanner);
    if (scanner->grid->separator == SEPARATOR_BLANKS && at_line_end(scanner)) return true;
    if (!scan_cell(scanner, row)) return false;
    if (at_line_end(scanner)) return true;
  }
}

/* Cuts a line that looks like a remark, in case it is a row. Its quotes need not be in order. */
static bool scan_remark(CellScanner *scanner, Row *row) {
  CellGrid *grid = scanner->grid;
  uint32_t start = scanner->at, end = start + (uint32_t)strcspn(scanner->text + start, "\n");
  bool has_cells =
      grid->separator != SEPARATOR_BLANKS && scanner->text[start + strspn(scanner->text + start, " ")] == '#';
  row->may_be_remark = has_cells && scan_row(scanner, row) && scanner->at == end;
  diagnostic_free(grid->file->error);
  grid->file->error = NULL;
  scanner->at = end;
  return row->may_be_remark;
}

bool cells_read(DataFile *file, CellGrid *grid) {
  CellScanner scanner = {.grid = grid, .text = file->source->text};
  *grid = (CellGrid){.file = file, .separator = separator_find(file, &scanner.at)};
  for (bool after_gap = false; scanner.at < file->source->length; scanner.at++) {
    Row row = {.first = grid->cells.count, .after_gap = after_gap};
    bool is_row = !separator_skips_line(scanner.text + scanner.at);
    if (is_row && !scan_row(&scanner, &row)) return false;
    is_row = is_row || scan_remark(&scanner, &row);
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
  return grid->rows.count ||
         data_fail(file, (ByteRange){0}, NULL, "the file is empty: it has no rows of data");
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

ByteRange cells_row_extent(const CellGrid *grid, size_t row) {
  const Row *found = &grid->rows.items[row];
  const Cell *cells = grid->cells.items + found->first;
  return (ByteRange){cells[0].text.start, cells[found->width - 1].text.end};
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
