/* The canonical form of {lefts | rights}: a number by the simplicity theorem, or else what remains when
   dominated options are removed and reversible ones are bypassed. */
#include "runtime/conway/form.h"

/* ---- Dominated options ---- */

static bool is_dominated(GameStore *store, Side side, const Game *option, const Game **others, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (game_as_good(store, side, others[i], option)) return true;
  return false;
}

/* The list's first `kept` entries are always the best of those seen so far. */
static void remove_dominated(GameStore *store, Side side, GameList *list) {
  size_t kept = 0;
  for (size_t i = 0; i < list->count && form_spend(store, 1 + kept / 2); i++) {
    const Game *option = list->items[i];
    if (is_dominated(store, side, option, list->items, kept)) continue;
    size_t survivors = 0;
    for (size_t k = 0; k < kept; k++)
      if (!game_as_good(store, side, option, list->items[k])) list->items[survivors++] = list->items[k];
    list->items[survivors] = option;
    kept = survivors + 1;
  }
  list->count = kept;
}

/* ---- Reversible options ---- */

static void add_if_new(GameList *list, const Game *game) {
  ARRAY_EACH (known, list)
    if (*known == game) return;
  ARRAY_PUSH(list, game);
}

/* Bypassing keeps the value, so every option, old or new, is tried against the same unsimplified form. */
static GameList bypass_reversible(GameStore *store, const Game *draft, Side side) {
  GameList candidates = {0}, kept = {0};
  for (size_t i = 0; i < draft->count[side]; i++) ARRAY_PUSH(&candidates, draft->options[side][i]);
  for (size_t i = 0; i < candidates.count; i++) {
    const Game *reply = game_option_as_good(store, side_opposite(side), candidates.items[i], draft);
    if (!reply) ARRAY_PUSH(&kept, candidates.items[i]);
    size_t count = reply ? game_option_count(store, reply, side) : 0;
    for (size_t k = 0; k < count && form_spend(store, 1 + candidates.count / 16); k++)
      add_if_new(&candidates, game_option(store, reply, side, k));
  }
  if (candidates.count > draft->count[side]) remove_dominated(store, side, &kept);
  ARRAY_FREE(&candidates);
  return kept;
}

/* ---- Plain games ---- */

/* One end of the interval of numbers that `side` likes better than, or cannot compare with, each of its
 * options. The simplicity theorem picks the game's value from that interval. */
static IntervalEnd limit_of(GameStore *store, Side side, GameList *options) {
  Side opponent = side_opposite(side);
  IntervalEnd limit = {side == SIDE_LEFT ? NUMBER_MINUS_INFINITY : NUMBER_INFINITY, true};
  ARRAY_EACH (option, options)
    if (number_less(limit.at, (*option)->stop[opponent]) == (side == SIDE_LEFT))
      limit.at = (*option)->stop[opponent];
  if (options->count)
    limit.included =
        !is_dominated(store, side, game_of_number(store, limit.at), options->items, options->count);
  return limit;
}

static const Game *as_number(GameStore *store, GameList options[2]) {
  IntervalEnd low = limit_of(store, SIDE_LEFT, &options[SIDE_LEFT]);
  Number simplest = dyadic_simplest(low, limit_of(store, SIDE_RIGHT, &options[SIDE_RIGHT]));
  const Game *game = number_is_none(simplest) ? NULL : game_of_number(store, simplest);
  number_release(simplest);
  return game;
}

static bool is_plain_at(const Game *game, Number x) {
  return form_is_plain(game) && number_equal(form_number(game), x);
}

/* The least m for which x*m is missing from a sorted list; 0 if it holds anything but such games. */
static uint32_t mex_at(Number x, GameList *sorted) {
  uint32_t mex = 0;
  ARRAY_EACH (option, sorted) {
    if (!is_plain_at(*option, x) || (*option)->ups) return 0;
    if ((*option)->star == mex) mex++;
  }
  return mex;
}

static const Game *as_nimber(GameStore *store, GameList sorted[2]) {
  if (store->failure || !sorted[SIDE_LEFT].count) return NULL;
  Number x = form_number(sorted[SIDE_LEFT].items[0]);
  uint32_t mex = mex_at(x, &sorted[SIDE_LEFT]);
  return mex && mex == mex_at(x, &sorted[SIDE_RIGHT]) ? game_of_parts(store, x, 0, mex) : NULL;
}

/* Recognises the canonical forms of ups (for Left) or downs (for Right): see game_option(). */
static const Game *as_ups(GameStore *store, GameList sorted[2], Side side) {
  GameList *mine = &sorted[side], *theirs = &sorted[side_opposite(side)];
  if (store->failure || theirs->count != 1 || !mine->count) return NULL;
  const Game *reply = theirs->items[0];
  Number x = form_number(reply);
  int sign = side == SIDE_LEFT ? 1 : -1;
  if (!form_is_plain(reply) || reply->ups * sign < 0 || mex_at(x, mine) != mine->count) return NULL;
  if (mine->count != (form_is_number(reply) ? 2 : 1)) return NULL;
  return game_of_parts(store, x, reply->ups + sign, reply->star ^ 1);
}

/* ---- All together ---- */

static const Game *store_canonical(GameStore *store, GameList options[2]) {
  if (store->failure) return NULL;
  form_sort(&options[SIDE_LEFT]);
  form_sort(&options[SIDE_RIGHT]);
  const Game *game = as_nimber(store, options);
  if (!game) game = as_ups(store, options, SIDE_LEFT);
  if (!game) game = as_ups(store, options, SIDE_RIGHT);
  return game ? game : form_store(store, options);
}

static const Game *simplify(GameStore *store, GameList options[2]) {
  const Game *game = as_nimber(store, options);
  if (!game) game = as_number(store, options);
  if (game) return game;
  remove_dominated(store, SIDE_LEFT, &options[SIDE_LEFT]);
  remove_dominated(store, SIDE_RIGHT, &options[SIDE_RIGHT]);
  Game draft = form_draft(store, options);
  GameList kept[2];
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) kept[side] = bypass_reversible(store, &draft, side);
  game = store_canonical(store, kept);
  form_free_lists(kept);
  return game;
}

/* Only a list of plain games can make a nimber, and need be sorted. A short list of others just loses its
   repeats, as their order is slow to find. */
static GameList working_copy(const Game *const *games, size_t count) {
  enum { SHORT = 64 };
  GameList list = {0};
  bool sorts = true;
  for (size_t i = 0; i < count && count <= SHORT; i++) sorts &= form_is_plain(games[i]);
  for (size_t i = 0; i < count; i++)
    if (sorts)
      ARRAY_PUSH(&list, games[i]);
    else
      add_if_new(&list, games[i]);
  if (sorts) form_sort(&list);
  return list;
}

const Game *game_of_options(GameStore *store, const Game *const *lefts, size_t left_count,
                            const Game *const *rights, size_t right_count) {
  if (!form_spend(store, 8 + left_count + right_count)) return NULL;
  GameList options[2] = {working_copy(lefts, left_count), working_copy(rights, right_count)};
  const Game *game = simplify(store, options);
  form_free_lists(options);
  return game;
}

const Game *game_switch(GameStore *store, const Game *game) {
  const Game *negative = game_negate(store, game);
  return game_of_options(store, &game, 1, &negative, 1);
}
