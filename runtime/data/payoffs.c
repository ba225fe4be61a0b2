#include "runtime/data/payoffs.h"

#include "support/invariant.h"

static Value or_numbered(Value labels, size_t count) {
  return value_is_none(labels) ? range_of(NUMBER_ONE, number_of_int((int64_t)count), NUMBER_ONE) : labels;
}

Value payoffs_list(const Number *numbers, size_t count) {
  Values items = {0};
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&items, value_of_number(number_retain(numbers[i])));
  return list_take(&items);
}

Value payoffs_point(Number x, Number y) {
  return pair_of(value_of_number(number_retain(x)), value_of_number(number_retain(y)));
}

Bimatrix payoffs_new(size_t rows, size_t columns, bool pairs) {
  return pairs ? bimatrix_new(rows, columns) : (Bimatrix){{matrix_new(rows, columns)}};
}

Value payoffs_to_value(Bimatrix *game, Value row_labels, Value column_labels) {
  bool pairs = game->own[MATRIX_COLUMNS].rows;
  const Matrix *left = &game->own[MATRIX_ROWS];
  Values rows = {0};
  for (MatrixCell cell = {0}; cell.row < left->rows; cell.row++) {
    Values row = {0};
    for (cell.column = 0; cell.column < left->columns; cell.column++) {
      Number payoff = *bimatrix_at(game, MATRIX_ROWS, cell);
      ARRAY_PUSH(&row, pairs ? payoffs_point(payoff, *bimatrix_at(game, MATRIX_COLUMNS, cell))
                             : value_of_number(number_retain(payoff)));
    }
    ARRAY_PUSH(&rows, list_take(&row));
  }
  Value items[] = {list_take(&rows), or_numbered(row_labels, left->rows),
                   or_numbered(column_labels, left->columns)};
  bimatrix_free(game);
  return compound_of(VALUE_MATRIX, NULL, items, COUNT_OF(items));
}

/* Borrowed. */
static Value cell_of(Value game, size_t row, size_t column) {
  return value_compound(value_compound(value_compound(game)->items[0])->items[row])->items[column];
}

static size_t strategies_of(Value game, MatrixSide side) {
  return collection_count(payoffs_labels(game, side));
}

bool payoffs_are_pairs(Value game) {
  return !value_is_number(cell_of(game, 0, 0));
}

Matrix payoffs_of_value(Value game) {
  INVARIANT(!payoffs_are_pairs(game));
  Matrix matrix = matrix_new(strategies_of(game, MATRIX_ROWS), strategies_of(game, MATRIX_COLUMNS));
  for (size_t i = 0; i < matrix.rows; i++)
    for (size_t j = 0; j < matrix.columns; j++)
      *matrix_at(&matrix, i, j) = number_retain(value_number(cell_of(game, i, j)));
  return matrix;
}

Bimatrix payoffs_of_both(Value game) {
  size_t rows = strategies_of(game, MATRIX_ROWS), columns = strategies_of(game, MATRIX_COLUMNS);
  Bimatrix both = bimatrix_new(rows, columns);
  for (size_t i = 0; i < rows * columns; i++) {
    MatrixCell cell = {i / columns, i % columns};
    Value entry = cell_of(game, cell.row, cell.column);
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
      *bimatrix_at(&both, side, cell) = !value_is_number(entry) ? value_number(collection_at(entry, side))
                                        : side == MATRIX_ROWS   ? number_retain(value_number(entry))
                                                                : number_negate(value_number(entry));
  }
  return both;
}

Value payoffs_label(Value game, MatrixSide side, size_t strategy) {
  Value label = collection_at(payoffs_labels(game, side), strategy);
  value_release(label); /* it is a small number, or else the list holds it */
  return label;
}

size_t labels_first_repeat(const Value *labels, size_t count) {
  Pool seen = {0};
  size_t i = 0;
  while (i < count && pool_add(&seen, labels[i]) == i) i++;
  pool_free(&seen);
  return i < count ? i : NOT_FOUND;
}
