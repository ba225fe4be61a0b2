/* How games are stored. Only runtime/conway/ looks inside. */
#ifndef ORMSC_RUNTIME_CONWAY_FORM_H
#define ORMSC_RUNTIME_CONWAY_FORM_H

#include "runtime/conway/game.h"
#include "runtime/conway/pairs.h"
#include "support/arena.h"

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
  Game **slots; /* every game, by its hash */
  size_t count, capacity;
  PairTable sums, comparisons;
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
static inline Game *form_notes(const Game *game) {
  return (Game *)game;
}

/* Records the first failure, and gives NULL. */
const Game *form_fail(GameStore *store, GameFailure failure);
bool form_spend(GameStore *store, uint64_t work);

/* Brackets a recursive step. form_leave() follows only if form_enter() gave true. */
bool form_enter(GameStore *store);
void form_leave(GameStore *store);

/* {options[SIDE_LEFT] | options[SIDE_RIGHT]}, which is no number, as it stands: it can be compared with
   stored games for as long as the lists do not change. */
Game form_draft(GameStore *store, const GameList options[2]);
/* Stores a form that is canonical and not plain. The lists get sorted. */
const Game *form_store(GameStore *store, GameList options[2]);

/* Sorts by game_order() and drops repeats. */
void form_sort(GameList *list);
void form_free_lists(GameList options[2]);

#endif
