/* A table's text, cut into rows of cells, and the structure that is then found in them. Rows and columns that
   hold nothing are left out. */
#ifndef ORMSC_RUNTIME_DATA_TABLE_H
#define ORMSC_RUNTIME_DATA_TABLE_H

#include "runtime/data/reading.h"

typedef struct Cell {
  ByteRange text;    /* without quotes and outer blanks */
  Number reading[2]; /* by DecimalMark; NUMBER_NONE where it is no number */
  bool quoted;
} Cell;

typedef struct Row {
  size_t first, count;           /* its cells in the grid */
  size_t width;                  /* the count without the empty cells at the end */
  size_t filled;                 /* how many are not empty */
  size_t numbers;                /* how many are numbers */
  bool after_gap;                /* an empty row is above it */
  bool may_be_remark, is_remark; /* it starts with `# `; it was then found not to be data */
} Row;

/* Any run of spaces and tabs; and none at all, in a table of one column. */
enum { SEPARATOR_BLANKS = ' ', SEPARATOR_NONE = '\n' };

typedef struct CellGrid {
  DataFile *file;
  char separator; /* one of the above, or a character */
  ARRAY(Cell) cells;
  ARRAY(Row) rows;
} CellGrid;

/* `start` is where the table begins: after Excel's line `sep=;`, if it is there. */
char separator_find(const DataFile *file, uint32_t *start);
/* The `)` of a `(` at `at`, with no other parenthesis or line break between; or NULL. */
const char *separator_closing_parenthesis(const char *at);
/* Markdown's fence or rule, or a line such as `# a remark`, which remarks.c may yet find to be a row. */
bool separator_skips_line(const char *line);

/* False on an error, or if the budget ran out. Free the grid in either case. */
bool cells_read(DataFile *file, CellGrid *grid);
/* Drops rows from the top, and the columns that are then empty. */
void cells_crop(CellGrid *grid, size_t rows);
/* The last step of cells_read(), in remarks.c. */
void cells_drop_remarks(CellGrid *grid);
/* Drops titles and notes above the table, and a caption beside it. */
void titles_remove(CellGrid *grid);
void cells_release(const Cell *cells, size_t count);
void cells_free(CellGrid *grid);

/* Past the end of its row, a cell is empty. */
Cell cells_at(const CellGrid *grid, size_t row, size_t column);
ByteRange cells_row_extent(const CellGrid *grid, size_t row);
/* The cell's text as it is meant: a doubled quote is one, and a no-break space is a space. */
void cells_write(Buffer *out, const CellGrid *grid, Cell cell);

/* False, with nothing to free, unless the cell is like `(3, -1)`, `3,-1` or `(2,5; 1)`, and its numbers
 * finite. */
bool cells_read_pair(const CellGrid *grid, Cell cell, Number pair[2]);
bool cells_hold_pair(const CellGrid *grid, Cell cell);

/* Whether one of the words, which end with NULL, is in the cell's text, in either case. */
bool cells_mention(const CellGrid *grid, Cell cell, const char *const *words);
/* Whether the rows from `first` on have equally many cells, but for a header without a corner. */
bool cells_are_block(const CellGrid *grid, size_t first);

/* It is not ended by a NUL. */
static inline const char *cell_text(const CellGrid *grid, Cell cell) {
  return grid->file->source->text + cell.text.start;
}

static inline size_t cell_length(Cell cell) {
  return cell.text.end - cell.text.start;
}

static inline bool cell_is_empty(Cell cell) {
  return cell.text.start == cell.text.end;
}

static inline bool cell_is_number(Cell cell) {
  return !number_is_none(cell.reading[0]) || !number_is_none(cell.reading[1]);
}

static inline bool cell_is_text(Cell cell) {
  return !cell_is_empty(cell) && !cell_is_number(cell);
}

/* A grid with its structure: titles are removed, and it is known whether it has a header, a column of labels,
   and decimal points or commas. */
typedef struct DataTable {
  CellGrid grid;
  bool is_game;        /* then all of its body should be numbers, which settles some doubts */
  bool header, labels; /* as 0 or 1, also the first row and the first column of the body */
  bool no_corner;      /* the header has no cell above the labels */
  size_t width;        /* of the header, with its corner; else of the first row */
  DecimalMark mark;
  Values names[2]; /* by MatrixSide: the labels and headings of the body, where it has them */
} DataTable;

/* Each is false on an error. They run in this order. */
bool data_table_find_layout(DataTable *table, TableOptions options);
bool data_table_find_decimal_mark(DataTable *table);
bool data_table_check_spaces(const DataTable *table);
bool data_table_check_margins(const DataTable *table);

/* Makes text of cells such as `007`, where they are names. */
void data_table_keep_leading_zeros(DataTable *table);

static inline Cell data_table_heading(const DataTable *table, size_t column) {
  return cells_at(&table->grid, 0, column - table->no_corner);
}

#endif
