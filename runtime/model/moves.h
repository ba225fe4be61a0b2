/* The moves of any position, with their names and the positions that they lead to: what plans, messages,
   pictures and play are made of. They are the moves that a space gives, with the same ordinals, but nothing
   is packed or reduced by symmetry, and amounts have the model's own sign. */
#ifndef ORMSC_RUNTIME_MODEL_MOVES_H
#define ORMSC_RUNTIME_MODEL_MOVES_H

#include "runtime/eval/machine.h"
#include "runtime/solve/space.h"
#include "support/random.h"

/* A zeroed one is ready for use, and may be used again and again. */
typedef struct Moves {
  /* Always with `moves` and `outcomes`. Each leaf has one part, and `first_part` is its index in
     `positions`. */
  Expansion tree;
  Values decisions; /* of each move. In a sum it is (part, decision); in a game value, the option itself */
  Values positions; /* a sum after a split, and 0 after `finish` */
} Moves;

/* `position` may be anything that can be played: also a sum, a negative, a game value or 0. A partizan one
   has Left's moves, then Right's. */
bool moves_list(Machine *machine, Span span, Value position, Moves *moves);
/* The same, but only the moves with this decision: none if it is not available. */
bool moves_find(Machine *machine, Span span, Value position, Value decision, Moves *moves);
/* The same as moves_list() up to each move's first draw, which gets no branches. It serves to name the moves
   of a position that has been solved, and so has no errors. */
bool moves_name(Machine *machine, Span span, Value position, Moves *moves);
void moves_free(Moves *moves);

/* What nature draws on one branch. */
typedef struct Draw {
  size_t outcome;
  const IrStep *line;
  Value value;
} Draw;

typedef struct Draws {
  ARRAY(Draw) list; /* in the order of the outcomes; the caller releases the values */
} Draws;

/* Makes the draws of one move as they come, so that each has only the branch that happens. */
typedef struct Lottery {
  size_t move;
  Random *random;
  /* Gives the index of a branch. Equally likely ones are drawn without it, by random_below(). */
  size_t (*draw)(const Number *probabilities, size_t count, Random *random);
} Lottery;

typedef struct MoveFilter {
  Value decision;         /* unless VALUE_NONE, only this one */
  const IrPolicy *policy; /* if not NULL, only its move in its model's positions */
  bool *needs_chance;     /* see MoveSink */
  Draws *draws;           /* if not NULL, it gets the draws of a single position */
  bool for_both_players;  /* an impartial position's moves are listed for Left and again for Right */
  bool skips_draws;       /* see moves_name() */
  Lottery *lottery; /* if not NULL, the exception to `skips_draws`; for a single position without adversary */
} MoveFilter;

bool moves_filter(Machine *machine, Span span, Value position, MoveFilter filter, Moves *moves);
/* Whether a move is that player's. With VALUE_NONE for the player, every move is. */
bool moves_is_players(const Moves *moves, size_t move, Value player);

static inline const Outcome *moves_outcome(const Moves *moves, size_t move) {
  return &moves->tree.outcomes.items[moves->tree.moves.items[move].outcome];
}

/* Where a leaf leads; borrowed. */
static inline Value moves_position(const Moves *moves, const Outcome *leaf) {
  return moves->positions.items[leaf->first_part];
}

/* The decision of a move that leads to this leaf; of a policy's mixture, the one that is drawn. Borrowed. */
Value moves_decision_to(const Moves *moves, size_t move, const Outcome *leaf);

/* Whether play has ended: by a `terminal` line, or in an impartial or partizan game for want of moves. */
bool moves_ended(Machine *machine, Span span, Value position, bool *ended);
/* For sum_map(): the part, or 0 if play has ended in it. */
Value moves_unless_ended(Machine *machine, Span span, Value part);

/* The decision that a policy takes in a position of its model, or its mixture: a map from two or more
   decisions to probabilities above 0. In a partizan game it may read `turn`, which is then `mover`. */
Value moves_ask_policy(Machine *machine, const IrPolicy *policy, Value position, Player mover);

/* Fails with a message that shows the decision beside those that are available. `player` is VALUE_NONE, or
   the one whose decisions count in a partizan game. Gives false. */
bool moves_refuse(Machine *machine, Span span, Value position, Value decision, Value player);

#endif
