/* A binary heap in an ARRAY, whose first item is the next to be taken. The functions are inline, so that each
   use is compiled for its own type and order. */
#ifndef ORMSC_SUPPORT_HEAP_H
#define ORMSC_SUPPORT_HEAP_H

#include <string.h>

#include "support/array.h"

typedef bool (*HeapPrecedes)(const void *a, const void *b);

static inline void heap_sift_up(char *items, size_t size, size_t hole, const void *item,
                                HeapPrecedes precedes) {
  for (; hole && precedes(item, items + (hole - 1) / 2 * size); hole = (hole - 1) / 2)
    memcpy(items + hole * size, items + (hole - 1) / 2 * size, size);
  memcpy(items + hole * size, item, size);
}

/* Puts items[count] in place of the first. It mostly belongs near the bottom, so the hole goes all the way
   down, at one comparison for each level, and the item rises from there. */
static inline void heap_close_gap(char *items, size_t size, size_t count, HeapPrecedes precedes) {
  if (!count) return;
  size_t hole = 0;
  for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
    child += child + 1 < count && precedes(items + (child + 1) * size, items + child * size);
    memcpy(items + hole * size, items + child * size, size);
  }
  heap_sift_up(items, size, hole, items + count * size, precedes);
}

/* `item` points to what is to be added, outside the heap. */
#define HEAP_ADD(heap, item, precedes)                                                                       \
  (ARRAY_RESERVE(heap, (heap)->count + 1),                                                                   \
   heap_sift_up((char *)(heap)->items, sizeof *(heap)->items, (heap)->count++, item, precedes))

#define HEAP_REMOVE_FIRST(heap, precedes)                                                                    \
  heap_close_gap((char *)(heap)->items, sizeof *(heap)->items, --(heap)->count, precedes)

#endif
