/* What can be read off a canonical form: its options, and its place in the order of forms. */
#include "runtime/conway/form.h"

uint64_t game_hash(const Game *game) {
  return game->hash;
}

Number game_as_number(const Game *game) {
  return form_is_number(game) ? form_number(game) : NUMBER_NONE;
}

bool game_as_nimber(const Game *game, uint32_t *heap) {
  *heap = game->star;
  return form_is_plain(game) && !game->ups && !number_sign(form_number(game));
}

uint32_t game_nim_heap(const Game *nimber) {
  INVARIANT(form_is_plain(nimber) && !nimber->ups);
  return nimber->star;
}

Number game_stop(const Game *game, Side side) {
  return game->stop[side];
}

Number game_birthday(const Game *game) {
  return game->birthday;
}

/* ---- Options. Those of plain games, for a number x and n > 0:

     x*m = {x, x*, ..., x*(m-1) | the same}
     x^* = {x, x* | x}
     x + n ups + *m = {x | x + (n-1) ups + *m + *}, otherwise ---- */

static int sign_of(Side side) {
  return side == SIDE_LEFT ? 1 : -1;
}

size_t game_option_count(GameStore *store, const Game *game, Side side) {
  if (store->failure) return 0;
  if (!form_is_plain(game)) return game->count[side];
  if (game->ups) return game->ups == sign_of(side) && game->star == 1 ? 2 : 1;
  if (!game->star)
    return !number_is_integer(form_number(game)) || number_sign(form_number(game)) == sign_of(side);
  if (game->star <= GAME_MOST_OPTIONS) return game->star;
  form_fail(store, GAME_TOO_MANY_OPTIONS);
  return 0;
}

static const Game *number_option(GameStore *store, Number x, Side side) {
  Number step = dyadic_step(x), moved = side == SIDE_LEFT ? number_subtract(x, step) : number_add(x, step);
  const Game *option = game_of_number(store, moved);
  number_release(step);
  number_release(moved);
  return option;
}

const Game *game_option(GameStore *store, const Game *game, Side side, size_t index) {
  if (store->failure) return NULL;
  if (!form_is_plain(game)) return game->options[side][index];
  if (form_is_number(game)) return number_option(store, form_number(game), side);
  if (game->ups * sign_of(side) >= 0) return game_of_parts(store, form_number(game), 0, index);
  return game_of_parts(store, form_number(game), game->ups + sign_of(side), game->star ^ 1);
}

/* ---- Order: numbers, then other plain games, then the rest by their options, as in a dictionary ---- */

static int order_of(int64_t a, int64_t b) {
  return (a > b) - (a < b);
}

static int order_plain(const Game *a, const Game *b) {
  int order = order_of(form_is_number(b), form_is_number(a));
  if (!order) order = number_compare(form_number(a), form_number(b));
  if (!order) order = order_of(abs(a->ups), abs(b->ups));
  if (!order) order = order_of(b->ups, a->ups);
  return order ? order : order_of(a->star, b->star);
}

static int order_options(const Game *a, const Game *b, Side side) {
  for (size_t i = 0; i < a->count[side] && i < b->count[side]; i++)
    if (a->options[side][i] != b->options[side][i])
      return game_order(a->options[side][i], b->options[side][i]);
  return order_of(a->count[side], b->count[side]);
}

int game_order(const Game *a, const Game *b) {
  if (a == b) return 0;
  if (form_is_plain(a) != form_is_plain(b)) return form_is_plain(a) ? -1 : 1;
  if (form_is_plain(a)) return order_plain(a, b);
  int order = order_options(a, b, SIDE_LEFT);
  return order ? order : order_options(a, b, SIDE_RIGHT);
}

static int order_pointed(const void *a, const void *b) {
  return game_order(*(const Game *const *)a, *(const Game *const *)b);
}

void form_sort(GameList *list) {
  if (list->count < 2) return;
  qsort(list->items, list->count, sizeof *list->items, order_pointed);
  size_t kept = 1;
  for (size_t i = 1; i < list->count; i++)
    if (list->items[i] != list->items[kept - 1]) list->items[kept++] = list->items[i];
  list->count = kept;
}
