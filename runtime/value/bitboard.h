/* A set of cells that fits on a chessboard, rows and columns 1..8, also carries its elements as the bits of
   one word, in reading order. Membership, inclusion, order and the grid functions then take a few
   instructions, while code that knows nothing of this reads the items as in any other set. */
#ifndef ORMSC_RUNTIME_VALUE_BITBOARD_H
#define ORMSC_RUNTIME_VALUE_BITBOARD_H

#include "runtime/value/collection.h"

typedef uint64_t Bitboard;

/* Stands for a set with other elements. The full board has the same bits, so it takes the general path too.
 */
#define BITBOARD_NONE UINT64_MAX

Bitboard bitboard_find(Compound *set);

static inline Bitboard bitboard_of(Value set) {
  Bitboard known = value_compound(set)->bitboard;
  return LIKELY(known) ? known : bitboard_find(value_compound(set));
}

/* 0 for anything but a cell of the board. */
static inline Bitboard bitboard_of_cell(Value cell) {
  uint64_t row = (uint64_t)pair_first(cell) - 1, column = (uint64_t)pair_second(cell) - 1;
  return value_is_pair(cell) && (row | column) < 8 ? (Bitboard)1 << (8 * row + column) : 0;
}

Value bitboard_set(Bitboard cells);

/* As value_order() has it: by their ascending lists. */
int bitboard_order(Bitboard a, Bitboard b);

/* The connected part that holds the first cell. */
Bitboard bitboard_first_region(Bitboard cells);
/* Shifted up and to the left as far as it goes. */
Bitboard bitboard_home(Bitboard cells);
Bitboard bitboard_flip_rows(Bitboard cells);
Bitboard bitboard_flip_columns(Bitboard cells);

#endif
