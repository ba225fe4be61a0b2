#include "runtime/solve/total.h"

Number total_identity(const Objective *objective) {
  switch (objective->total) {
  case TOTAL_MAX: return NUMBER_MINUS_INFINITY;
  case TOTAL_MIN: return NUMBER_INFINITY;
  case TOTAL_PRODUCT: return NUMBER_ONE;
  default: return NUMBER_ZERO;
  }
}

Number total_combine(Total total, Number first, Number weight, Number rest) {
  switch (total) {
  case TOTAL_MAX: return number_retain(number_less(first, rest) ? rest : first);
  case TOTAL_MIN: return number_retain(number_less(first, rest) ? first : rest);
  case TOTAL_PRODUCT: return number_multiply(first, rest);
  default:
    if (weight.bits == NUMBER_ONE.bits) return number_add(first, rest);
    number_retain(first);
    number_add_product(&first, weight, rest);
    return first;
  }
}

Number total_join_slowly(const Objective *objective, Number first, Number rest) {
  if (amount_is_dead(objective->total, first) || amount_is_dead(objective->total, rest)) return NUMBER_NONE;
  /* A factor of 0 settles a product, even if the rest improves without limit. */
  if (objective->total == TOTAL_PRODUCT && !number_sign(first)) return NUMBER_ZERO;
  return total_combine(objective->total, first, objective->discount, rest);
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
