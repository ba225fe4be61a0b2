/* Conway's values of short partizan games.

   Every value is kept once, in its canonical form, so equal values have equal pointers. A game is immutable,
   aligned to 16 bytes, and lives as long as its store. A sum of a number, ups and a nimber, such as 1/2^^*3,
   is kept as those three parts; its options are made only when they are asked for.

   A function that cannot finish gives NULL (or false, where it answers a question) and leaves the reason in
   the store. From then on every function gives up at once, and may be handed that NULL, until
   game_take_failure() is called. So a calculation of many steps needs one check, at its end. */
#ifndef ORMSC_RUNTIME_CONWAY_GAME_H
#define ORMSC_RUNTIME_CONWAY_GAME_H

#include "runtime/host/budget.h"
#include "runtime/number/number.h"
#include "support/array.h"

typedef struct Game Game;
typedef struct GameStore GameStore;
typedef ARRAY(const Game *) GameList;

typedef enum Side { SIDE_LEFT, SIDE_RIGHT } Side;

static inline Side side_opposite(Side side) {
  return side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
}

/* ---- The store and its limits ---- */

enum {
  GAME_LARGEST_NIMBER = (1 << 30) - 1,
  GAME_MOST_UPS = 1000000000,
  GAME_MOST_OPTIONS = 1 << 16, /* of a nimber whose options must be listed */
  GAME_DEEPEST = 2000,         /* options within options */
};

typedef enum GameFailure {
  GAME_FINE,
  GAME_OUT_OF_BUDGET, /* the budget says which limit */
  GAME_NIMBER_TOO_LARGE,
  GAME_TOO_MANY_UPS,
  GAME_TOO_MANY_OPTIONS,
  GAME_TOO_DEEP,
  GAME_MULTIPLE_TOO_LARGE,
  GAME_TOO_MANY_FORMS,
  GAME_MISWRITTEN, /* only within game_read() */
} GameFailure;

GameStore *game_store_new(Budget *budget);
void game_store_free(GameStore *store);
/* Drops the remembered sums and comparisons, at any moment. The games stay. */
void game_store_forget(GameStore *store);

bool game_failed(const GameStore *store);
/* Writes the reason in words, and makes the store usable again. */
GameFailure game_take_failure(GameStore *store, Buffer *out);

/* ---- Making games. Numbers are borrowed. ---- */

/* Only these numbers are games: the finite ones whose denominator is a power of 2. */
bool game_is_dyadic(Number x);

const Game *game_of_number(GameStore *store, Number dyadic);
const Game *game_of_nimber(GameStore *store, uint64_t heap);
/* dyadic + ups * up + *star */
const Game *game_of_parts(GameStore *store, Number dyadic, int64_t ups, uint64_t star);
/* The canonical form of {lefts | rights}. */
const Game *game_of_options(GameStore *store, const Game *const *lefts, size_t left_count,
                            const Game *const *rights, size_t right_count);
/* +-g, which is {g | -g}. */
const Game *game_switch(GameStore *store, const Game *game);

const Game *game_negate(GameStore *store, const Game *game);
const Game *game_add(GameStore *store, const Game *a, const Game *b);
const Game *game_subtract(GameStore *store, const Game *a, const Game *b);
const Game *game_multiply(GameStore *store, Number integer, const Game *game);

/* ---- Comparing games ---- */

/* How a game stands to another; and, with 0 as the other, who wins it: the first player, Right, Left, or the
   second player. */
typedef enum GameRelation { GAME_FUZZY, GAME_LESS, GAME_GREATER, GAME_EQUAL } GameRelation;

bool game_at_most(GameStore *store, const Game *a, const Game *b);
GameRelation game_compare(GameStore *store, const Game *a, const Game *b);

/* Whether `side` likes `a` at least as much as `b`. */
static inline bool game_as_good(GameStore *store, Side side, const Game *a, const Game *b) {
  return side == SIDE_LEFT ? game_at_most(store, b, a) : game_at_most(store, a, b);
}

/* An option of `side` in `game` that it likes at least as much as `other`, or NULL. If `game` is the
   opponent's option in `other`, this is the reply that makes it reversible. */
const Game *game_option_as_good(GameStore *store, Side side, const Game *game, const Game *other);

/* A total order by structure, the same on every run, in which options are listed: negative, zero or positive.
   It says nothing about who is better off. */
int game_order(const Game *a, const Game *b);
uint64_t game_hash(const Game *game);

/* ---- Looking at games. Numbers are borrowed from the game. ---- */

/* NUMBER_NONE unless the value is a number. */
Number game_as_number(const Game *game);
/* Whether the value is *heap; 0 is *0. */
bool game_as_nimber(const Game *game, uint32_t *heap);
/* Of a game that is known to be a nimber. */
uint32_t game_nim_heap(const Game *nimber);

/* Of the canonical form. The count is 0 after a failure, as when a nimber has too many options to list. */
size_t game_option_count(GameStore *store, const Game *game, Side side);
const Game *game_option(GameStore *store, const Game *game, Side side, size_t index);

/* The number that is reached when `side` starts and play stops at the first number. */
Number game_stop(const Game *game, Side side);
Number game_birthday(const Game *game);

/* ---- CGSuite's notation: 1/2, *2, ^^*, v3, +-1, {2|1||0}, Tiny(2) ---- */

/* False if the text was longer, and so was cut short with "...". */
bool game_write_up_to(Buffer *out, const Game *game, size_t bytes);

/* NULL if the store fails, or else if the text is at fault: then `problem` says where and why. If the text is
   {lefts | rights}, `written` gets those options as they stand there; it is two empty lists, or NULL. */
const Game *game_read(GameStore *store, const char *text, size_t length, Buffer *problem,
                      GameList written[2]);

#endif
