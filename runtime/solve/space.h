/* All that a solver knows of a model or a game.

   A state is a fixed number of words, which mean nothing to the solver. One space covers everything that play
   can reach, also where `become` leads into other models, so the parts of a split are plain states too.
   Successors are already reduced by symmetry, but any state may be expanded, reduced or not. A move is known
   by its ordinal: the moves of a state come in written order, the same every time. */
#ifndef ORMSC_RUNTIME_SOLVE_SPACE_H
#define ORMSC_RUNTIME_SOLVE_SPACE_H

#include "runtime/number/number.h"
#include "support/table.h"

/* States one after another. In a path, each is a successor of the one before. */
typedef WordList StateList;

typedef enum Player { PLAYER_LEFT, PLAYER_RIGHT } Player;

static inline Player player_opponent(Player player) {
  return player == PLAYER_LEFT ? PLAYER_RIGHT : PLAYER_LEFT;
}

/* Solvers of models always minimize: a model that maximizes has its amounts negated, and max and min swapped.
   Under TOTAL_PRODUCT only the terminal amounts and `empty` are negated, and steps keep their factors. */
typedef enum Total { TOTAL_SUM, TOTAL_MAX, TOTAL_MIN, TOTAL_PRODUCT, TOTAL_AVERAGE } Total;

typedef struct Objective {
  Total total;
  Number discount; /* in (0, 1]; below 1 only with TOTAL_SUM */
  Number empty;    /* the worth of an ending without an amount: 0, -inf, inf, or 1 or -1 for a product */
} Objective;

typedef enum OutcomeKind { OUTCOME_CERTAIN, OUTCOME_CHANCE, OUTCOME_ADVERSARY, OUTCOME_SHARED } OutcomeKind;

/* What follows a move is a tree, stored in preorder: a draw of nature is followed by its branches. The first
   branch of `draw` is draw + 1, and the one after `branch` is branch + branch->size. */
typedef struct Outcome {
  OutcomeKind kind;
  uint32_t size;      /* of its subtree, itself included */
  Number probability; /* of this branch, above 0, if the draw above it is by chance; else 1 */
  /* The rest belongs to the leaves, which are OUTCOME_CERTAIN. */
  Number amount;                   /* of the whole step */
  uint32_t first_part, part_count; /* play goes on in the sum of these successors; with none it has ended. In
                                      a minimax game there is always one */
} Outcome;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot stand in parentheses */
#define EACH_BRANCH(branch, draw)                                                                            \
  for (const Outcome *branch = (draw) + 1; branch < (draw) + (draw)->size; branch += branch->size)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Moves of one state, by their ordinals. */
typedef ARRAY(uint32_t) Ordinals;
#define NO_MOVE UINT32_MAX

typedef struct Move {
  uint32_t outcome; /* the root of its tree */
  Player player;    /* in a partizan game, whose move it is; Left's come first */
} Move;

/* The answer for one state. It owns its numbers until it is used again. A zeroed one is ready for use.

   An amount may be inf, which makes the step or the ending as bad as a dead end. It is -inf only under
   TOTAL_MAX and TOTAL_MIN, or in a minimax game. A step without an amount has the one that changes no total;
   under TOTAL_MIN that is inf, and no dead end. */
typedef struct Expansion {
  bool terminal; /* then there are no moves. Never so in impartial and partizan games, where play ends when
                    there is no move */
  Player mover;  /* in a minimax game, whose amounts are Left's rewards */
  Number terminal_amount;
  /* In a game, a state that stands for a bare value (as in `become Heap(2) + *3`) has it here, and
     no moves. */
  const struct Game *constant;

  size_t move_count;
  ARRAY(Word) successors; /* state after state; in a simple space, one for each move */
  ARRAY(Number) amounts;  /* only in a simple space: one for each move */
  ARRAY(Move) moves;      /* only in other spaces */
  ARRAY(Outcome) outcomes;
  /* A shorthand that an impartial game may use. If not 0, every move has this many successors, and `moves`
     and `outcomes` are not filled. */
  uint32_t parts_each;
  bool holds_big_numbers; /* set by whoever stores one, so that clearing is free otherwise */

  /* Many moves may end in the same draw: the textbook's post-decision state. A solver of sums or averages
     that sets `may_share`, which clearing keeps, may be given leaves of the kind OUTCOME_SHARED. Such a leaf
     is worth its amount plus the shared draw number `first_part`, with no step and no discount between them.

     The shared draws are the "moves" of `shared`, which only grows and lives as long as the space. Their
     branches are leaves with finite amounts: certain ones with at most one part, or draws with lower numbers.
     Branches that go on alike are merged, with their mean amount; they come in order of first appearance. */
  bool may_share;
  const struct Expansion *shared;
} Expansion;

/* The `prefer` lines. A state is taken apart into a key, for the other variables, and a rank for each line.
   Of two states with one key, that which has no rank above the other's is worth no more: it dominates. */
typedef struct Preference {
  size_t count; /* 0 without `prefer` */
  void *context;
  /* The key has as many words as a state. The caller owns the ranks, also if the model has an error. */
  bool (*take_apart)(void *context, const Word *state, Word *key, Number *ranks);
  /* A bit for each line whose ranks are sets, as integers in two's complement. One such rank is above another
     if it has a bit that the other lacks. */
  uint64_t sets;
} Preference;

enum { PREFERENCE_MOST_SETS = 64 };

static inline bool preference_is_of_sets(const Preference *preference, size_t line) {
  return line < PREFERENCE_MOST_SETS && preference->sets >> line & 1;
}

/* The numbers that a state's words are made of, such as a variable's value or some bits of a set. They serve
   only to guess which moves are alike, so a state that has no such parts may give any. */
typedef struct Digits {
  size_t count; /* 0 if nothing is known */
  const void *context;
  uint64_t (*at)(const void *context, const Word *state, size_t index);
} Digits;

/* Each function gives false if the model has an error in that state; the space keeps the message. */
typedef struct Space {
  size_t words;
  /* If not 0, states are single words and nearly all are below this, so a table may be indexed by them. */
  uint64_t key_count;
  bool finite;     /* the domains bound the number of states */
  bool simple;     /* every move is certain and has one successor; never so in a partizan game */
  bool unit_steps; /* "minimize steps": each step's amount is 1, and each ending's 0 */
  bool has_chance, has_adversary, may_split;
  Objective objective;

  void *context;
  /* Fills an empty expansion. */
  bool (*expand)(void *context, const Word *state, Expansion *expansion);
  /* An optimistic estimate of the state's value, owned by the caller; inf is hopeless. NULL without
     `bound`. */
  bool (*bound)(void *context, const Word *state, Number *bound);
  /* A minimax game's static evaluation, for Left, owned by the caller. NULL without `estimate`. */
  bool (*estimate)(void *context, const Word *state, Number *estimate);
  /* In an impartial or partizan game: the value that the state is said to have, or NULL. NULL without
   * `known`. */
  bool (*known)(void *context, const Word *state, const struct Game **value);
  /* Replaces a state by the one that is stored for it. NULL without `symmetry`. */
  bool (*reduce)(void *context, Word *state);
  /* The same states in batches, on any thread: see pure_space.h. May be NULL. A copy of this space with
     another `context` does not use it. */
  struct PureSpace *pure;
  Preference preference;
  Digits digits;
} Space;

void expansion_release_numbers(Expansion *expansion);
void expansion_free(Expansion *expansion);

static inline void expansion_clear(Expansion *expansion) {
  if (UNLIKELY(expansion->holds_big_numbers)) expansion_release_numbers(expansion);
  expansion->terminal = false;
  expansion->terminal_amount = NUMBER_ZERO;
  expansion->constant = NULL;
  expansion->parts_each = 0;
  expansion->move_count = expansion->successors.count = expansion->amounts.count = 0;
  expansion->moves.count = expansion->outcomes.count = 0;
}

/* Takes over a number that is about to be stored in the expansion. */
static inline Number expansion_keep(Expansion *expansion, Number owned) {
  expansion->holds_big_numbers |= number_is_big(owned);
  return owned;
}

/* Fills in `moves` and `outcomes` where they were left out, for code that serves all forms. */
void expansion_spell_out(Expansion *expansion);
/* The moves' trees, whose roots have been given probabilities, become the branches of a single move. */
void expansion_leave_to_chance(Expansion *expansion);

/* Of two expansions in the same form. */
bool expansion_equal(const Expansion *a, const Expansion *b);

static inline const Word *expansion_successor(const Expansion *expansion, size_t words, size_t index) {
  return expansion->successors.items + index * words;
}

static inline const Outcome *shared_draw(const Expansion *shared, size_t number) {
  return &shared->outcomes.items[shared->moves.items[number].outcome];
}

/* Play goes on in the sum of the successors first .. end - 1. */
typedef struct Parts {
  size_t first, end;
} Parts;

/* In whichever form the expansion is. For a move with draws of nature, those of its first leaf. */
static inline Parts move_parts(const Expansion *expansion, size_t move) {
  size_t each = expansion->parts_each;
  if (each) return (Parts){move * each, (move + 1) * each};
  if (!expansion->moves.count) return (Parts){move, move + 1};
  const Outcome *leaf = &expansion->outcomes.items[expansion->moves.items[move].outcome];
  while (UNLIKELY(leaf->kind != OUTCOME_CERTAIN)) leaf++;
  return (Parts){leaf->first_part, (size_t)leaf->first_part + leaf->part_count};
}

static inline Player move_player(const Expansion *expansion, size_t move) {
  return expansion->moves.count ? expansion->moves.items[move].player : PLAYER_LEFT;
}

#endif
