#include "runtime/solve/paths/open_list.h"

#include <float.h>
#include <math.h>

#include "support/heap.h"

enum { SMALL_HEAP = 1 << 12, SAMPLES = 64, SHARE_IN_HEAP = 16 };

static float rough(Number x) {
  if (LIKELY(number_is_small(x))) return (float)number_small(x);
  return (float)fmax(-FLT_MAX, fmin(FLT_MAX, number_to_double(x)));
}

/* Whether they differ by more than their rounding, and so are in the order of the exact numbers. */
static inline bool are_apart(float a, float b) {
  return fabsf(a - b) > 2 * FLT_EPSILON * fabsf(a) + FLT_MIN;
}

/* Which of two entries comes first cannot be predicted, so with small numbers no branch depends on it. */
static inline bool precedes(const void *first, const void *second) {
  const OpenEntry *a = first, *b = second;
  if (LIKELY(a->priority.bits & b->priority.bits & a->tie_break.bits & b->tie_break.bits & 1)) {
    /* Such numbers' bits are odd, so taking 1 off only breaks a tie. */
    int64_t wins_tie = (int64_t)a->tie_break.bits - (a->id < b->id) < (int64_t)b->tie_break.bits;
    return (int64_t)a->priority.bits - wins_tie < (int64_t)b->priority.bits;
  }
  if (are_apart(a->rough, b->rough)) return a->rough < b->rough;
  if (!number_equal(a->priority, b->priority)) return number_less(a->priority, b->priority);
  if (!number_equal(a->tie_break, b->tie_break)) return number_less(a->tie_break, b->tie_break);
  return a->id < b->id;
}

static int compare_numbers(const void *a, const void *b) {
  return number_compare(*(const Number *)a, *(const Number *)b);
}

static size_t small_heap(const OpenList *list) {
  return list->eager ? 2 : SMALL_HEAP;
}

/* The priority of some waiting entry, borrowed, with about the heap's share of them up to it. */
static Number choose_threshold(const OpenEntries *waiting) {
  Number samples[SAMPLES];
  for (size_t i = 0; i < SAMPLES; i++)
    samples[i] = waiting->items[(size_t)((uint64_t)i * waiting->count / SAMPLES)].priority;
  qsort(samples, SAMPLES, sizeof *samples, compare_numbers);
  return samples[SAMPLES / SHARE_IN_HEAP];
}

static inline bool must_wait(const OpenList *list, const OpenEntry *entry) {
  if (number_is_none(list->threshold)) return false;
  if (!number_is_small(entry->priority) && are_apart(list->rough_threshold, entry->rough))
    return list->rough_threshold < entry->rough;
  return number_less(list->threshold, entry->priority);
}

static void refill(OpenList *list) {
  OpenEntries *waiting = &list->waiting;
  number_replace(&list->threshold,
                 waiting->count > small_heap(list) ? number_retain(choose_threshold(waiting)) : NUMBER_NONE);
  if (!number_is_none(list->threshold)) list->rough_threshold = rough(list->threshold);
  size_t kept = 0;
  for (size_t i = 0; i < waiting->count; i++)
    if (must_wait(list, &waiting->items[i]))
      waiting->items[kept++] = waiting->items[i];
    else
      HEAP_ADD(&list->heap, &waiting->items[i], precedes);
  waiting->count = kept;
  list->refilled = list->heap.count;
}

void open_list_add(OpenList *list, OpenEntry entry) {
  entry.rough = rough(entry.priority);
  if (must_wait(list, &entry)) {
    ARRAY_PUSH(&list->waiting, entry);
    return;
  }
  HEAP_ADD(&list->heap, &entry, precedes);
  if (list->heap.count <= small_heap(list) + 4 * list->refilled) return;
  while (list->heap.count) ARRAY_PUSH(&list->waiting, ARRAY_POP(&list->heap));
  refill(list);
}

void open_list_remove_first(OpenList *list) {
  open_entry_release(&list->heap.items[0]);
  HEAP_REMOVE_FIRST(&list->heap, precedes);
  if (!list->heap.count) refill(list);
}

void open_entries_free(OpenEntries *entries) {
  ARRAY_EACH (entry, entries) open_entry_release(entry);
  ARRAY_FREE(entries);
}

void open_list_free(OpenList *list) {
  open_entries_free(&list->heap);
  open_entries_free(&list->waiting);
  number_release(list->threshold);
}
