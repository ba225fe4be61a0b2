/* The three parts of a check for bisimilarity. Whatever comes in twos has one for each side, the student's
 * first. */
#ifndef ORMSC_RUNTIME_ENGINE_EQUIVALENT_BISIMULATION_H
#define ORMSC_RUNTIME_ENGINE_EQUIVALENT_BISIMULATION_H

#include "runtime/engine/position_graph.h"
#include "support/digraph.h"

typedef enum Equivalence { FOUND_ALIKE, FOUND_DIFFERENT, FOUND_ERROR } Equivalence;

/* ---- explore.c: what the two starts can reach ----

   It goes breadth first, so that an early difference shows even if the positions never run out. Nothing is
   reduced by `symmetry`, which may itself be wrong. The parts of a sum have no order here, and those in which
   nothing more can happen are left out; so a decision in a sum is known without the number of its part. */

/* Set the graph's first members, and the two options. */
typedef struct Exploration {
  PositionGraph
      graph;  /* a move's tag is its label: a number that is equal for decisions that are spelt alike */
  bool names; /* decisions must be spelt alike */
  /* A sum has a move to each of its parts, and no other. That can show that two sums are equivalent, though
     not that they differ, and is far cheaper. */
  bool by_parts;

  PositionId starts[2];
  size_t explored,
      levels;      /* the positions below `explored` are expanded, and with them all of so many levels */
  bool has_splits; /* `by_parts` has met a sum */
  Values labels;   /* the first decision with each label */

  Pool decisions, spelt_labels, spellings, parts;
  ARRAY(uint32_t) label_of; /* each of `decisions` */
  Values members;           /* the first enum member with each of `spellings` */
  ARRAY(bool) is_spent;     /* each of `parts` */
  Moves part_moves;
} Exploration;

/* Free it whatever it gives. */
bool exploration_start(Exploration *exploration, const Value starts[2]);
void exploration_free(Exploration *exploration);
/* Explores one more level. After an error, `explored` is the position that has it. */
bool exploration_extend(Exploration *exploration);

static inline bool exploration_is_complete(const Exploration *exploration) {
  return exploration->explored == exploration->graph.nodes.count;
}

/* ---- partition.c: partition refinement ----

   After round k, two positions are in one block unless they can be told apart by looking at them and at what
   follows fewer than k decisions. At first there is one block, and a round splits blocks by the signatures of
   their positions: what they offer, in terms of the blocks of the round before.

   A round looks only at the predecessors of positions whose block has just changed, and the largest piece of
   a block keeps its number. So each position changes block at most log n times, however many rounds there
   are. */

typedef struct PartitionBlock {
  uint32_t start, end;    /* its positions, in the refiner's `order` */
  uint32_t parent, round; /* the block that it left, and when */
} PartitionBlock;

/* How amounts are seen. A zeroed view takes them as they are; the others are for totals.h. */
typedef struct AmountView {
  bool ignored; /* all but the infinite ones count as 0 */
  /* If not NULL, these stand for the outcomes' amounts, and endings have none. What follows an infinite one
     is known only by its shape. */
  const Number *shifted;
  const uint32_t *shapes; /* with `shifted`: each position's block when amounts are ignored */
} AmountView;

typedef struct Partition {
  const Exploration *exploration;
  AmountView view;
  ARRAY(PartitionBlock) blocks;
  uint32_t *block_of; /* each position */
  uint32_t rounds;
} Partition;

/* Goes on until the starts are separated, nothing changes, or the next round would need unexplored positions.
   False if the budget runs out. Free it whatever it gives. */
bool partition_refine(Partition *partition, const Exploration *exploration, AmountView view);
void partition_free(Partition *partition);

static inline bool partition_separates_starts(const Partition *partition) {
  const PositionId *starts = partition->exploration->starts;
  return partition->block_of[starts[0]] != partition->block_of[starts[1]];
}

/* The block that a position had after that round. */
uint32_t partition_block_after(const Partition *partition, uint32_t round, PositionId position);

/* What follows a decision, as a value that is equal for outcomes that were alike after that round. A leaf is
   (amount, block), a draw by chance a map of probabilities, and an adversary's a set. Alike branches are
   merged, a draw within one of its own kind is flattened, and a draw with a single branch is that branch. */
Value outcome_signature(const Partition *partition, uint32_t round, const Outcome *outcome);
/* A move's player and, if names count, its label. */
Value name_signature(const Partition *partition, const PositionMove *move);
/* Both together. */
Value move_signature(const Partition *partition, uint32_t round, const PositionMove *move);
/* After the last round. */
bool moves_are_alike(const Partition *partition, const PositionMove *a, const PositionMove *b);

/* The predecessors of each position, among the first `expanded`. */
Digraph graph_sources(const PositionGraph *graph, size_t expanded);

/* ---- counterexample.c: the shortest play that shows a difference ----

   Two positions that round k separates, and no earlier one, either differ in themselves (k = 1), or one has a
   move that the other cannot match. The other's best reply then leads to two positions that round k - 1
   separates; so the rounds are walked back, one decision each. */

typedef struct DifferenceWording {
  const char *sides[2]; /* "your model", "the reference" */
  const char *amount;   /* "cost" or "reward" */
  bool hides_second;    /* its positions would show how the reference is written */
} DifferenceWording;

/* The last round must have separated the starts, and there must be no splits. */
void counterexample_write(Buffer *out, const Partition *partition, const DifferenceWording *wording);
/* Adds to the machine's error the moves that lead to the position whose expansion failed. */
void counterexample_note_path(const Exploration *exploration);

/* The steps of counterexample_write(), for totals.c, which has its own words for amounts that differ. */

typedef ARRAY(const PositionMove *) MovePath;

/* The walk back through the rounds. */
typedef struct Counterexample {
  const Partition *partition;
  const Exploration *exploration;
  const PositionGraph *graph;
  const DifferenceWording *wording;
  PositionId positions[2];
  uint32_t round; /* the last in which the two were alike */
  MovePath paths[2];
  bool passed_a_draw;
  Buffer finding;
} Counterexample;

Counterexample counterexample_start(const Partition *partition, const DifferenceWording *wording);
/* Goes to two positions that differ in themselves, unless a draw on the way gives a finding. */
void counterexample_walk(Counterexample *walk);
/* A move of each side, which the round tells apart. Gives the side of one that the other cannot match. */
int counterexample_find_moves(const Counterexample *walk, const PositionMove *moves[2]);
/* The way there, the finding, and on a second line the positions. */
void counterexample_write_story(Buffer *out, const Counterexample *walk);
void counterexample_free(Counterexample *walk);

/* With commas, and without the middle of a long one. */
void counterexample_write_path(Buffer *out, const PositionGraph *graph, const MovePath *path);
/* " of 3 in your model, but 4 in the reference". */
void counterexample_write_both(Buffer *out, Machine *machine, const DifferenceWording *wording,
                               const Number amounts[2]);

#endif
