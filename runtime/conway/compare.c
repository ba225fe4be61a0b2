/* a <= b unless some Left option of a is >= b, or some Right option of b is <= a. */
#include "runtime/conway/form.h"

enum { KNOWN_FALSE = 1, KNOWN_TRUE };

/* For equal numbers: two ups outweigh any nimber, and one up any but *. */
static bool plain_at_most(const Game *a, const Game *b) {
  int ups = b->ups - a->ups;
  uint32_t star = a->star ^ b->star;
  return ups > 1 || (ups == 1 && star != 1) || (ups == 0 && star == 0);
}

/* A smaller nimber that compares with `other` just as `game` does. */
static const Game *nearer_star(GameStore *store, const Game *game, const Game *other) {
  if (game->ups || game->star <= other->remote_star) return game;
  return game_of_parts(store, form_number(game), 0, other->remote_star);
}

const Game *game_option_as_good(GameStore *store, Side side, const Game *game, const Game *other) {
  size_t count = game_option_count(store, game, side);
  for (size_t i = 0; i < count; i++) {
    const Game *option = game_option(store, game, side, i);
    if (game_as_good(store, side, option, other)) return option;
  }
  return NULL;
}

/* By the number avoidance theorem, moves in a number need not be tried. */
static bool by_definition(GameStore *store, const Game *a, const Game *b) {
  const Game *near_a = nearer_star(store, a, b), *near_b = nearer_star(store, b, a);
  return !store->failure &&
         (form_is_number(near_a) || !game_option_as_good(store, SIDE_LEFT, near_a, near_b)) &&
         (form_is_number(near_b) || !game_option_as_good(store, SIDE_RIGHT, near_b, near_a));
}

bool game_at_most(GameStore *store, const Game *a, const Game *b) {
  if (store->failure) return false;
  if (a == b || number_less(a->stop[SIDE_LEFT], b->stop[SIDE_RIGHT])) return true;
  if (number_less(b->stop[SIDE_LEFT], a->stop[SIDE_LEFT]) ||
      number_less(b->stop[SIDE_RIGHT], a->stop[SIDE_RIGHT]))
    return false;
  if (form_is_plain(a) && form_is_plain(b)) return plain_at_most(a, b);

  bool with_draft = a->id == store->draft_id || b->id == store->draft_id;
  PairTable *table = with_draft ? &store->draft_comparisons : &store->comparisons;
  uintptr_t known = pairs_find(table, a->id, b->id);
  if (known) return known == KNOWN_TRUE;
  if (!form_enter(store)) return false;
  bool holds = by_definition(store, a, b);
  form_leave(store);
  if (store->failure) return false;
  pairs_add(table, a->id, b->id, holds ? KNOWN_TRUE : KNOWN_FALSE);
  return holds;
}

GameRelation game_compare(GameStore *store, const Game *a, const Game *b) {
  if (a == b) return GAME_EQUAL;
  if (game_at_most(store, a, b)) return GAME_LESS;
  return game_at_most(store, b, a) ? GAME_GREATER : GAME_FUZZY;
}
