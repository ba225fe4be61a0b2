#include "runtime/data/payoffs.h"

static Value or_numbered(Value labels, size_t count) {
  return value_is_none(labels) ? range_of(NUMBER_ONE, number_of_int((int64_t)count), NUMBER_ONE) : labels;
}

Value payoffs_list(const Number *numbers, size_t count) {
  Values items = {0};
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&items, value_of_number(number_retain(numbers[i])));
  return list_take(&items);
}

Value payoffs_to_value(const Matrix *matrix, Value row_labels, Value column_labels) {
  Values rows = {0};
  for (size_t i = 0; i < matrix->rows; i++)
    ARRAY_PUSH(&rows, payoffs_list(matrix->entries + i * matrix->columns, matrix->columns));
  Value items[] = {list_take(&rows), or_numbered(row_labels, matrix->rows),
                   or_numbered(column_labels, matrix->columns)};
  return compound_of(VALUE_MATRIX, NULL, items, COUNT_OF(items));
}

Matrix payoffs_of_value(Value game) {
  const Compound *rows = value_compound(value_compound(game)->items[0]);
  Matrix matrix = matrix_new(rows->count, value_compound(rows->items[0])->count);
  for (size_t i = 0; i < matrix.rows; i++)
    for (size_t j = 0; j < matrix.columns; j++)
      matrix.entries[i * matrix.columns + j] =
          number_retain(value_number(value_compound(rows->items[i])->items[j]));
  return matrix;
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
