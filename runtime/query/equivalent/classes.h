/* Partition refinement. After round k, two places are in one class unless they can be told apart by looking
   at them and at what follows fewer than k decisions. At first there is one class, and a round parts places
   by their signatures: what they offer, in terms of the classes of the round before.

   A round looks only at places that lead to one whose class has just changed, and the largest piece of a
   class keeps its number. So each place changes class at most log n times, however many rounds there are. */
#ifndef ORMSC_RUNTIME_QUERY_EQUIVALENT_CLASSES_H
#define ORMSC_RUNTIME_QUERY_EQUIVALENT_CLASSES_H

#include "runtime/query/equivalent/atlas.h"

typedef struct Class {
  uint32_t start, end;    /* its places, in `order` */
  uint32_t parent, round; /* the class that it left, and when */
} Class;

typedef struct Classes {
  const Atlas *atlas;
  ARRAY(Class) all;
  uint32_t *class_of; /* each place */
  uint32_t rounds;
} Classes;

/* Goes on until the starts are parted, nothing changes, or the next round would need unexplored places. False
   if the budget runs out. Free it whatever it gives. */
bool classes_find(Classes *classes, const Atlas *atlas);
void classes_free(Classes *classes);

static inline bool classes_part_the_starts(const Classes *classes) {
  return classes->class_of[classes->atlas->starts[0]] != classes->class_of[classes->atlas->starts[1]];
}

/* The class that a place had after that round. */
uint32_t classes_after(const Classes *classes, uint32_t round, PlaceId place);

/* What follows a decision, as a value that is equal for outcomes that were alike after that round. A leaf is
   (amount, class), a draw by chance a map of probabilities, and an adversary's a set. Alike branches are
   merged, a draw within one of its own kind is flattened, and a draw with a single branch is that branch. */
Value classes_outcome(const Classes *classes, uint32_t round, const Outcome *outcome);
/* What a step is called: its player and, if names count, its label. */
Value classes_name(const Classes *classes, const Step *step);
/* Both together. */
Value classes_step(const Classes *classes, uint32_t round, const Step *step);

#endif
