/* Labels, as in the algorithms for shortest paths with resources. A label is one way to a state. It dominates
   another if its state does, by the model's `prefer` lines, and it has spent no more. The labels of one key
   that nothing dominates are that key's Pareto front.

   Without `prefer` each state is its own key, and its front is the best way to it. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_LABELS_H
#define ORMSC_RUNTIME_SOLVE_PATHS_LABELS_H

#include "runtime/solve/context.h"
#include "runtime/solve/total.h"

/* ---- States, taken apart ---- */

typedef struct RankedState {
  const Word *state, *key;
  const Number *ranks;
} RankedState;

/* Some states at a time, such as the successors of one. It borrows them. */
typedef struct Ranking {
  Preference preference;
  size_t words;
  const Word *states;
  StateList keys;
  Totals ranks;
} Ranking;

bool ranking_set(Ranking *ranking, SolveContext *context, const Word *states, size_t count);
void ranking_free(Ranking *ranking);

static inline RankedState ranking_at(const Ranking *ranking, size_t index) {
  const Word *state = ranking->states + index * ranking->words;
  if (!ranking->preference.count) return (RankedState){state, state, NULL};
  return (RankedState){state, ranking->keys.items + index * ranking->words,
                       ranking->ranks.items + index * ranking->preference.count};
}

/* ---- Labels ---- */

typedef struct ParetoLabel {
  Number spent;
  StateId parent; /* STATE_NONE at the start */
  unsigned depth : 31;
  bool is_open : 1; /* it is still to be expanded */
} ParetoLabel;

/* A run of entries, in the lexicographic order of their ranks. */
typedef struct Front {
  size_t first;
  uint32_t count, room_before, room_after;
  uint32_t tree; /* if not 0, the entries lie in the leaves below this node instead */
} Front;

/* A long front of several numbers is cut up by a k-d tree, whose axes are what was spent and the ranks. Each
   node has a box round all the entries that it has had, so that most need not be compared with a newcomer. */
typedef struct FrontNode {
  Front leaf;
  uint32_t low;  /* its first child, which the other follows; 0 in a leaf */
  uint32_t next; /* the node that follows its subtree in preorder, or 0 */
  uint32_t axis;
  double pivot;
} FrontNode;

/* Which labels make way for one that has spent just as much. */
typedef enum Ties { TIES_ARE_PRUNED, TIES_ARE_KEPT /* unless both have the same state */ } Ties;

typedef struct LabelSet {
  size_t words;
  Preference preference;
  bool is_chain;        /* the ranks are in one total order */
  size_t most_compared; /* with a newcomer, on each side of it */
  int direction;        /* 1, or -1 if it is better to have spent more: see total_better_start() */
  Ties ties;
  ARRAY(ParetoLabel) labels;
  StateList states; /* by label */
  StateTable keys;
  ARRAY(Front) fronts; /* by key */
  Totals entries;      /* each has a label's number, what it has spent (borrowed), and its ranks */
  ARRAY(FrontNode) nodes;
  ARRAY(double) boxes; /* by node: the best corner, and then the worst */
  Ordinals ousted;     /* the labels that the latest one took off its front */
} LabelSet;

LabelSet labels_new(size_t words, Preference preference, const Objective *objective, Ties ties);
void labels_free(LabelSet *set);

/* The number of the key's front, which may be new and empty. */
StateId labels_front(LabelSet *set, const Word *key);
/* The same for each of a ranking's states. */
void labels_find_fronts(LabelSet *set, const Ranking *ranking, size_t count, Ordinals *fronts);

/* Of the labels whose states dominate a state or equal it, one that has spent least; or any that has spent
   strictly less than `enough`, unless that is NUMBER_NONE. One that has spent more may be overlooked. */
typedef struct Rival {
  StateId label; /* STATE_NONE if there is none */
  Number spent;  /* borrowed */
  bool is_same;  /* it has that very state */
} Rival;

Rival labels_rival(const LabelSet *set, StateId front, const Number *ranks, Number enough);

static inline bool rival_dominates(const LabelSet *set, Rival rival, Number spent) {
  if (rival.label == STATE_NONE) return false;
  int order = set->direction * number_compare(rival.spent, spent);
  return order < 0 || (!order && (rival.is_same || set->ties == TIES_ARE_PRUNED));
}

/* Adds an open label that has no dominating rival, and takes over `spent`. */
StateId labels_add(LabelSet *set, StateId front, RankedState ranked, StateId parent, Number spent);

static inline const Word *labels_state(const LabelSet *set, StateId label) {
  return set->states.items + (size_t)label * set->words;
}

/* Sets `path` to the states on the label's way. It is empty for STATE_NONE. */
void labels_path(const LabelSet *set, StateId label, StateList *path);

#endif
