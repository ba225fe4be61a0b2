#include "runtime/solve/sequential/total.h"

Number total_identity(const Objective *objective) {
  switch (objective->total) {
  case TOTAL_MAX: return NUMBER_MINUS_INFINITY;
  case TOTAL_MIN: return NUMBER_INFINITY;
  case TOTAL_PRODUCT: return NUMBER_ONE;
  default: return NUMBER_ZERO;
  }
}

Number total_join_slowly(const Objective *objective, Number first, Number rest) {
  if (number_is_none(first) || number_is_none(rest) || total_blocks(objective, first) ||
      total_blocks(objective, rest))
    return NUMBER_NONE;
  switch (objective->total) {
  case TOTAL_MAX: return number_retain(number_less(first, rest) ? rest : first);
  case TOTAL_MIN: return number_retain(number_less(first, rest) ? first : rest);
  case TOTAL_PRODUCT: return number_sign(first) ? number_multiply(first, rest) : NUMBER_ZERO;
  default: return number_add(first, rest);
  }
}

bool total_better_slowly(const Objective *objective, Number a, Number b) {
  /* A product that shrinks without limit only comes near 0, and a factor of 0 beats it. */
  if (objective->total == TOTAL_PRODUCT && number_sign(objective->empty) > 0) {
    if (total_is_unbounded(objective, b)) return !number_sign(a);
    if (total_is_unbounded(objective, a)) return number_sign(b) != 0;
  }
  return number_less(a, b);
}

void totals_free(Totals *totals) {
  number_free_array(totals->items, totals->count);
  *totals = (Totals){0};
}
