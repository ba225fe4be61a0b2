/* One total order, one equality and one hash for all values, which agree with each other and are the same on
   every run. They are what sets, maps and tables use; the language's `==` and `<` are stricter, and refuse
   what value_clash() finds. */
#ifndef ORMSC_RUNTIME_VALUE_ORDER_H
#define ORMSC_RUNTIME_VALUE_ORDER_H

#include "runtime/value/value.h"

int value_order_slowly(Value a, Value b);
bool value_equal_slowly(Value a, Value b);

/* Negative, zero or positive. */
static inline int value_order(Value a, Value b) {
  if (value_both_small(a, b))
    return ((int64_t)a.bits > (int64_t)b.bits) - ((int64_t)a.bits < (int64_t)b.bits);
  if (value_tag(a) == VALUE_TAG_PAIR && value_tag(b) == VALUE_TAG_PAIR)
    return (a.bits > b.bits) - (a.bits < b.bits);
  return value_order_slowly(a, b);
}

static inline bool value_equal(Value a, Value b) {
  return a.bits == b.bits || (value_is_pointer(a) && value_is_pointer(b) && value_equal_slowly(a, b));
}

bool value_all_equal(const Value *a, const Value *b, size_t count);
uint64_t value_hash(Value value);

void value_sort(Value *values, size_t count);
/* Sorts key, value, key, value, ... by key. */
void value_sort_entries(Value *entries, size_t entry_count);

typedef enum Comparison {
  FOR_EQUALITY, /* scalars of different kinds are merely unequal */
  FOR_ORDER,    /* only numbers, text, bools, members of one enum, decisions, and collections of these */
} Comparison;

/* Whether the first place where two values differ holds things that may not be compared, such as a list and
   a number. They are then given in `clash`, owned by the caller. */
bool value_clash(Value a, Value b, Comparison comparison, Value clash[2]);

#endif
