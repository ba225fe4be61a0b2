#include "runtime/value/bitboard.h"

static const Bitboard FIRST_COLUMN = 0x0101010101010101U, LAST_COLUMN = 0x8080808080808080U;

Bitboard bitboard_find(Compound *set) {
  Bitboard cells = 0;
  for (size_t i = 0; i < set->count && cells != BITBOARD_NONE; i++) {
    Bitboard cell = bitboard_of_cell(set->items[i]);
    cells |= cell ? cell : BITBOARD_NONE;
  }
  return set->bitboard = cells;
}

Value bitboard_set(Bitboard cells) {
  Compound *set = compound_new(VALUE_SET, NULL, (size_t)__builtin_popcountll(cells));
  set->bitboard = cells;
  for (Value *item = set->items; cells; cells &= cells - 1)
    *item++ = pair_of_fitting(__builtin_ctzll(cells) / 8 + 1, __builtin_ctzll(cells) % 8 + 1);
  return value_of_compound(set);
}

/* The set that has the first differing cell comes first, unless the other has ended by then. */
int bitboard_order(Bitboard a, Bitboard b) {
  Bitboard first = (a ^ b) & -(a ^ b);
  if (!first) return 0;
  return a & first ? (b < first ? 1 : -1) : (a < first ? -1 : 1);
}

Bitboard bitboard_first_region(Bitboard cells) {
  Bitboard region = cells & -cells, before;
  do {
    before = region;
    region |=
        (region << 8 | region >> 8 | (region & ~LAST_COLUMN) << 1 | (region & ~FIRST_COLUMN) >> 1) & cells;
  } while (region != before);
  return region;
}

Bitboard bitboard_home(Bitboard cells) {
  if (!cells) return 0;
  Bitboard columns = cells;
  for (int rows = 4; rows; rows /= 2) columns |= columns >> 8 * rows;
  return cells >> (__builtin_ctzll(cells) / 8 * 8 + __builtin_ctzll(columns));
}

Bitboard bitboard_flip_rows(Bitboard cells) {
  return __builtin_bswap64(cells);
}

Bitboard bitboard_flip_columns(Bitboard cells) {
  static const Bitboard LEFT_HALVES[] = {0x5555555555555555U, 0x3333333333333333U, 0x0F0F0F0F0F0F0F0FU};
  for (unsigned level = 0; level < COUNT_OF(LEFT_HALVES); level++)
    cells = (cells & LEFT_HALVES[level]) << (1U << level) | (cells >> (1U << level) & LEFT_HALVES[level]);
  return cells;
}
