/* A stable merge sort. Comprehensions often make their elements nearly in order, so two halves that are in
   order already are not merged. */
#include <string.h>

#include "runtime/value/value.h"

/* Each entry is `width` values, of which the first is its key. */
static ALWAYS_INLINE void move_entry(Value *to, const Value *from, size_t width) {
  for (size_t i = 0; i < width; i++) to[i] = from[i];
}

static ALWAYS_INLINE void sort_by_insertion(Value *first, const Value *end, size_t width) {
  for (Value *next = first; next < end; next += width) {
    Value entry[2], *at = next;
    move_entry(entry, next, width);
    for (; at > first && value_order(*(at - width), entry[0]) > 0; at -= width)
      move_entry(at, at - width, width);
    move_entry(at, entry, width);
  }
}

static ALWAYS_INLINE void merge(Value *first, const Value *middle, const Value *end, Value *spare,
                                size_t width) {
  if (value_order(*(middle - width), *middle) <= 0) return;
  const Value *left = spare, *left_end = spare + (middle - first), *right = middle;
  memcpy(spare, first, (size_t)(middle - first) * sizeof *first);
  for (; left < left_end && right < end; first += width) {
    bool takes_right = value_order(*right, *left) < 0;
    move_entry(first, takes_right ? right : left, width);
    right += takes_right ? width : 0;
    left += takes_right ? 0 : width;
  }
  memcpy(first, left, (size_t)(left_end - left) * sizeof *first);
}

enum { SHORT = 12 };

static void sort_entries(Value *entries, size_t count, size_t width, Value *spare) {
  Value *middle = entries + count / 2 * width, *end = entries + count * width;
  if (count > SHORT) {
    sort_entries(entries, count / 2, width, spare);
    sort_entries(middle, count - count / 2, width, spare);
  }
  /* Each call is compiled for its own width. */
  if (width == 1)
    count > SHORT ? merge(entries, middle, end, spare, 1) : sort_by_insertion(entries, end, 1);
  else
    count > SHORT ? merge(entries, middle, end, spare, 2) : sort_by_insertion(entries, end, 2);
}

/* Many small integers of a narrow range are sorted by counting. False for anything else. */
static bool sort_by_counting(Value *values, size_t count) {
  enum { MANY = 64, SPREAD = 4 };
  int64_t least = INT64_MAX, most = INT64_MIN;
  if (count < MANY) return false;
  bool is_sorted = true;
  for (size_t i = 0; i < count; i++) {
    if (!value_is_small(values[i])) return false;
    is_sorted &= value_small(values[i]) >= most;
    if (value_small(values[i]) < least) least = value_small(values[i]);
    if (value_small(values[i]) > most) most = value_small(values[i]);
  }
  if (is_sorted || (uint64_t)(most - least) / SPREAD >= count) return is_sorted;
  uint32_t *times = memory_zeroed((size_t)(most - least) + 1, sizeof *times);
  for (size_t i = 0; i < count; i++) times[value_small(values[i]) - least]++;
  for (int64_t integer = least; integer <= most; integer++)
    for (uint32_t left = times[integer - least]; left; left--) *values++ = value_of_int(integer);
  free(times);
  return true;
}

static void sort(Value *entries, size_t count, size_t width) {
  enum { ON_STACK = 64 };
  if (count < 2) return;
  Value few[ON_STACK],
      *spare = count / 2 * width <= ON_STACK ? few : memory_new(count / 2 * width, sizeof *spare);
  sort_entries(entries, count, width, spare);
  if (spare != few) free(spare);
}

void value_sort(Value *values, size_t count) {
  if (!sort_by_counting(values, count)) sort(values, count, 1);
}

void value_sort_entries(Value *entries, size_t entry_count) {
  sort(entries, entry_count, 2);
}
