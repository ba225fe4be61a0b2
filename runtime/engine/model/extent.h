/* What a value may be, as far as can be told without running the model: the extent of the numbers in it. For
   a collection that covers every number inside, at any depth. Where the value is one of a known few, such as
   a row of a table, those are listed too, so that indexing can narrow it down. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_EXTENT_H
#define ORMSC_RUNTIME_ENGINE_MODEL_EXTENT_H

#include "runtime/eval/domain.h"

typedef struct Extent {
  Number least, most;
  bool is_number;   /* surely one number, and no collection */
  Value candidates; /* a list, or VALUE_NONE */
} Extent;

/* Extents own nothing: what they refer to lies in a `Values` that the caller frees at the end. */

Extent extent_of_anything(void);
Extent extent_of_numbers(Number least, Number most);
/* Takes the value. */
Extent extent_of_value(Values *keep, Value value);
Extent extent_of_domain(Values *keep, const Domain *domain);

/* Of an element that `for` takes from it. */
Extent extent_of_element(Values *keep, Extent collection);
/* Of collection[index]. */
Extent extent_of_item(Values *keep, Extent collection, Extent index);
/* Of something made of the same numbers, in any shape. */
Extent extent_loosened(Extent extent);

Extent extent_either(Extent a, Extent b);
/* The operators, with what they mean for collections too. */
Extent extent_negate(Values *keep, Extent a);
Extent extent_add(Values *keep, Extent a, Extent b);
Extent extent_subtract(Values *keep, Extent a, Extent b);
Extent extent_multiply(Values *keep, Extent a, Extent b);
/* Of a sum of any number of such terms, none included. */
Extent extent_repeated(Extent term);

static inline bool extent_never_negative(Extent extent) {
  return number_sign(extent.least) >= 0;
}

#endif
