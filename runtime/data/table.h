/* A grid with its structure: titles are removed, and it is known whether it has a header, a column of labels,
   and decimal points or commas. */
#ifndef ORMSC_RUNTIME_DATA_TABLE_H
#define ORMSC_RUNTIME_DATA_TABLE_H

#include "runtime/data/cells.h"

typedef struct DataTable {
  CellGrid grid;
  bool is_game;        /* then all of its body should be numbers, which settles some doubts */
  bool header, labels; /* as 0 or 1, also the first row and the first column of the body */
  bool no_corner;      /* the header has no cell above the labels */
  size_t width;        /* of the header, with its corner; else of the first row */
  DecimalMark mark;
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

/* Borrowed. */
static inline Number data_table_number(const DataTable *table, size_t row, size_t column) {
  return cells_at(&table->grid, row, column).reading[table->mark];
}

#endif
