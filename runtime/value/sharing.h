/* Values share their parts, so `[x, x]` nested 100 times is small, and yet has 2^100 leaves. A walk that
   compares two values therefore remembers the pairs of parts that it took long to find alike, and passes over
   them when they come again. Short walks remember nothing and allocate nothing. */
#ifndef ORMSC_RUNTIME_VALUE_SHARING_H
#define ORMSC_RUNTIME_VALUE_SHARING_H

#include "runtime/value/value.h"

enum { SHARING_LONG_WALK = 1024 };

/* Zeroed at the start of a walk. The parts must outlive it, as they are known by their addresses. */
typedef struct Sharing {
  uint64_t steps; /* the walk counts the items that it compares */
  struct StateTable *alike;
} Sharing;

/* `sense` tells apart the ways of being alike, if a walk has several. */
bool sharing_find(const Sharing *sharing, Value a, Value b, unsigned sense);
void sharing_add(Sharing *sharing, Value a, Value b, unsigned sense);
void sharing_free(Sharing *sharing);

static inline bool sharing_knows(const Sharing *sharing, Value a, Value b, unsigned sense) {
  return UNLIKELY(sharing->alike) && sharing_find(sharing, a, b, sense);
}

/* For two parts that have proved alike. `began` is what `steps` was before they were compared. */
static inline void sharing_note(Sharing *sharing, Value a, Value b, unsigned sense, uint64_t began) {
  if (UNLIKELY(sharing->steps - began > SHARING_LONG_WALK)) sharing_add(sharing, a, b, sense);
}

static inline void sharing_end(Sharing *sharing) {
  if (UNLIKELY(sharing->alike)) sharing_free(sharing);
}

#endif
