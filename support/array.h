/* Growable arrays of any element type. A zeroed array is empty. The macros read `array` more than once. */
#ifndef ORMSC_SUPPORT_ARRAY_H
#define ORMSC_SUPPORT_ARRAY_H

#include <stdlib.h>

#include "support/memory.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): types and declared names cannot stand in parentheses */
#define ARRAY(Type)                                                                                          \
  struct {                                                                                                   \
    Type *items;                                                                                             \
    size_t count, capacity;                                                                                  \
  }

#define ARRAY_EACH(element, array)                                                                           \
  for (__typeof__(*(array)->items) *element = (array)->items;                                                \
       element && element < (array)->items + (array)->count; element++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void *array_grown(void *items, size_t *capacity, size_t wanted, size_t size) {
  size_t doubled = *capacity ? 2 * *capacity : 8;
  *capacity = wanted > doubled ? wanted : doubled;
  return memory_resize(items, *capacity, size);
}

/* Makes room for `total` elements in all. */
#define ARRAY_RESERVE(array, total)                                                                          \
  ((void)(UNLIKELY((total) > (array)->capacity) &&                                                           \
          ((array)->items =                                                                                  \
               array_grown((array)->items, &(array)->capacity, (total), sizeof *(array)->items))))

#define ARRAY_PUSH(array, ...)                                                                               \
  do {                                                                                                       \
    __typeof__(*(array)->items) pushed_ = __VA_ARGS__;                                                       \
    ARRAY_RESERVE(array, (array)->count + 1);                                                                \
    (array)->items[(array)->count++] = pushed_;                                                              \
  } while (0)

#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])
#define ARRAY_POP(array) ((array)->items[--(array)->count])
#define ARRAY_FREE(array)                                                                                    \
  ((void)(free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0))

#endif
