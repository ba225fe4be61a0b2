/* A matrix game as a value of the language, and back. */
#ifndef ORMSC_RUNTIME_DATA_PAYOFFS_H
#define ORMSC_RUNTIME_DATA_PAYOFFS_H

#include "runtime/matrix/bimatrix.h"
#include "runtime/value/collection.h"

Value payoffs_list(const Number *numbers, size_t count);
/* (x, y); it borrows both. */
Value payoffs_point(Number x, Number y);

/* For a reader to fill in. Without `pairs` the game is zero-sum, and only the row player has payoffs. */
Bimatrix payoffs_new(size_t rows, size_t columns, bool pairs);
/* Takes the game, and the labels, which are lists of the right lengths; VALUE_NONE stands for 1, 2, ... */
Value payoffs_to_value(Bimatrix *game, Value row_labels, Value column_labels);
/* Whether each cell has a payoff for each player. */
bool payoffs_are_pairs(Value game);
/* Of a game without pairs. */
Matrix payoffs_of_value(Value game);
/* Of any game. */
Bimatrix payoffs_of_both(Value game);

/* Both borrowed. */
static inline Value payoffs_labels(Value game, MatrixSide side) {
  return value_compound(game)->items[1 + side];
}

Value payoffs_label(Value game, MatrixSide side, size_t strategy);

/* The position of the first label that repeats an earlier one, or NOT_FOUND. */
size_t labels_first_repeat(const Value *labels, size_t count);

#endif
