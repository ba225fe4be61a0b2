/* The positions that two starts can reach, and their moves, found breadth first so that an early difference
   shows even if the positions never run out. Nothing is reduced by `symmetry`, which may itself be wrong.

   The parts of a sum have no order here, and those in which nothing more can happen are left out; so a
   decision in a sum is known without the number of its part. */
#ifndef ORMSC_RUNTIME_QUERY_EQUIVALENT_ATLAS_H
#define ORMSC_RUNTIME_QUERY_EQUIVALENT_ATLAS_H

#include "runtime/eval/moves.h"

typedef uint32_t PlaceId;

typedef enum PlaceKind {
  PLACE_UNEXPLORED,
  PLACE_OPEN,
  PLACE_ENDED,
  PLACE_SPLIT, /* a sum, under `by_parts`: it has a step to each of its parts */
} PlaceKind;

typedef struct Place {
  PlaceKind kind;
  Player mover;
  Number ending;
  uint32_t first_step, step_count;
  PlaceId origin;   /* where it was first reached from; a start has itself */
  uint32_t arrival; /* and by which step */
} Place;

typedef struct Step {
  uint32_t label;   /* in `labels`; equal for decisions that are spelt alike */
  uint32_t outcome; /* the root of its tree in `trees`, where a leaf's `first_part` is a PlaceId */
  Player player;
} Step;

/* How to read the positions. */
typedef struct Reading {
  bool names;       /* decisions must be spelt alike */
  bool is_game;     /* play ends for want of moves, and has no amounts */
  bool two_players; /* Left's moves are told from Right's */
  bool
      by_parts; /* sums are compared part by part: enough to show that they are equivalent, and far cheaper */
  Number neutral; /* the amount of an ending that has none */
} Reading;

typedef struct Atlas {
  Machine *machine;
  Span span;
  Reading reading;
  PlaceId starts[2];
  Pool positions; /* of each place */
  ARRAY(Place) places;
  ARRAY(Step) steps;
  Expansion trees;
  Values labels;           /* the first decision with each spelling */
  size_t explored, levels; /* the places below `explored` are, and with them all of so many levels */
  bool has_splits;

  Pool decisions, spelt_labels, spellings, parts;
  ARRAY(uint32_t) label_of; /* each of `decisions` */
  Values members;           /* the first enum member with each of `spellings` */
  ARRAY(bool) is_spent;     /* each of `parts` */
  Moves moves, part_moves;
} Atlas;

/* Free it whatever it gives. */
bool atlas_open(Atlas *atlas, Machine *machine, Span span, Reading reading, const Value starts[2]);
void atlas_free(Atlas *atlas);

/* Explores one more level. After an error, `explored` is the place that has it. */
bool atlas_extend(Atlas *atlas);

static inline bool atlas_is_complete(const Atlas *atlas) {
  return atlas->explored == atlas->places.count;
}

static inline const Step *atlas_step(const Atlas *atlas, PlaceId place, size_t index) {
  return &atlas->steps.items[atlas->places.items[place].first_step + index];
}

static inline const Outcome *atlas_outcome(const Atlas *atlas, const Step *step) {
  return &atlas->trees.outcomes.items[step->outcome];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot stand in parentheses */
#define LEAVES_EACH(leaf, root)                                                                              \
  for (const Outcome *leaf = (root); leaf < (root) + (root)->size; leaf++)                                   \
    if (leaf->kind == OUTCOME_CERTAIN)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
