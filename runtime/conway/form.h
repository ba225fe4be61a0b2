/* How games are stored. Only runtime/conway/ looks inside. */
#ifndef ORMSC_RUNTIME_CONWAY_FORM_H
#define ORMSC_RUNTIME_CONWAY_FORM_H

#include "runtime/conway/game.h"
#include "support/arena.h"
#include "support/invariant.h"

/* Remembers a word for each pair of games, by their ids. A zeroed table is empty. */
typedef struct PairTable {
  struct PairEntry *entries;
  size_t count, capacity;
} PairTable;

/* 0 if nothing is remembered. Ids start at 1. */
uintptr_t pairs_find(const PairTable *table, uint32_t a, uint32_t b);
/* A table that has grown very large forgets everything, and starts again. */
void pairs_add(PairTable *table, uint32_t a, uint32_t b, uintptr_t answer);
void pairs_free(PairTable *table);

/* A game is *plain* if it is number + ups * up + *star. Any other lists its options, in game_order(). */
struct Game {
  uint32_t id;     /* for the store's tables of pairs */
  uint32_t height; /* of the options within options; 0 if plain */
  uint64_t hash;
  Number stop[2]; /* by side; both are the number of a plain game */
  int32_t ups;
  uint32_t star;
  uint32_t remote_star; /* all nimbers from this one on compare alike with the game */
  uint32_t count[2];
  const Game *const *options[2];
  Number birthday;

  /* Filled in when they are first needed. A game that is not plain always has its negative. */
  const Game *negative;
  struct Thermograph *thermograph;
};

struct GameStore {
  Budget *budget;
  GameFailure failure;
  unsigned depth; /* of the recursion under way */
  uint64_t steps; /* of recursion, so far */
  uint32_t last_id;

  Arena arena;
  Game **slots; /* every game but the nimbers, by its hash */
  size_t count, capacity;
  ARRAY(Game **) nimbers; /* pages of them, by heap: the moves of a large heap meet millions in a row */
  PairTable sums, comparisons;
  /* Comparisons with a draft are soon useless, so they are kept apart, in a table that stays small. */
  PairTable draft_comparisons;
  uint32_t draft_id;
};

static inline bool form_is_plain(const Game *game) {
  return !game->height;
}

static inline bool form_is_number(const Game *game) {
  return !game->height && !game->ups && !game->star;
}

/* The number in a plain game. */
static inline Number form_number(const Game *game) {
  return game->stop[SIDE_LEFT];
}

/* For the fields that are filled in later. */
static inline Game *form_mutable(const Game *game) {
  return (Game *)game;
}

/* Records the first failure, and gives NULL. */
const Game *form_fail(GameStore *store, GameFailure failure);
bool form_spend(GameStore *store, uint64_t work);

/* Brackets a recursive step. form_leave() follows only if form_enter() gave true. */
bool form_enter(GameStore *store);
void form_leave(GameStore *store);

/* {options[SIDE_LEFT] | options[SIDE_RIGHT]}, which is no number, unsimplified and not stored. It can be
   compared with stored games for as long as the lists do not change. */
Game form_draft(GameStore *store, const GameList options[2]);
/* Stores a form that is canonical and not plain. The lists get sorted. */
const Game *form_store(GameStore *store, GameList options[2]);

/* Sorts by game_order() and drops repeats. */
void form_sort(GameList *list);
void form_free_lists(GameList options[2]);

/* ---- Dyadic numbers (dyadic.c). The caller owns each result ---- */

/* One end of an interval; it may be infinite. */
typedef struct IntervalEnd {
  Number at;
  bool included;
} IntervalEnd;

/* 1/2^k for a number with the denominator 2^k. */
Number dyadic_step(Number x);
Number dyadic_birthday(Number x);
/* The number born first in the interval; NUMBER_NONE if it is empty. */
Number dyadic_simplest(IntervalEnd low, IntervalEnd high);

#endif
