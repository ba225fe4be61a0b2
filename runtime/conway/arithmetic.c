/* Sums, negatives and multiples. */
#include "runtime/conway/form.h"

/* Takes over the number. */
static const Game *plain_game(GameStore *store, Number owned, int64_t ups, uint32_t star) {
  const Game *game = game_of_parts(store, owned, ups, star);
  number_release(owned);
  return game;
}

const Game *game_negate(GameStore *store, const Game *game) {
  if (store->failure) return NULL;
  if (!game->negative)
    form_mutable(game)->negative =
        plain_game(store, number_negate(form_number(game)), -game->ups, game->star);
  return game->negative;
}

/* The options of moved + other that come from a move in `moved`. A number has none that matter. */
static void add_moves(GameStore *store, const Game *moved, const Game *other, GameList options[2]) {
  if (form_is_number(moved)) return;
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
    size_t count = game_option_count(store, moved, side);
    for (size_t i = 0; i < count; i++)
      ARRAY_PUSH(&options[side], game_add(store, game_option(store, moved, side, i), other));
  }
}

static const Game *add_by_options(GameStore *store, const Game *a, const Game *b) {
  GameList options[2] = {0};
  add_moves(store, a, b, options);
  add_moves(store, b, a, options);
  /* A canonical form stays canonical when a number is added to each of its options. */
  const Game *sum = form_is_number(a) || form_is_number(b)
                        ? form_store(store, options)
                        : game_of_options(store, options[SIDE_LEFT].items, options[SIDE_LEFT].count,
                                          options[SIDE_RIGHT].items, options[SIDE_RIGHT].count);
  form_free_lists(options);
  return sum;
}

static bool is_zero(const Game *game) {
  return form_is_number(game) && number_equal(form_number(game), NUMBER_ZERO);
}

const Game *game_add(GameStore *store, const Game *a, const Game *b) {
  if (store->failure) return NULL;
  if (a->id > b->id) return game_add(store, b, a);
  if (is_zero(a)) return b;
  if (is_zero(b)) return a;
  if (form_is_plain(a) && form_is_plain(b))
    return plain_game(store, number_add(form_number(a), form_number(b)), a->ups + b->ups, a->star ^ b->star);
  if (a->negative == b) return game_of_number(store, NUMBER_ZERO);

  const Game *sum = (const Game *)pairs_find(&store->sums, a->id, b->id);
  if (sum || !form_enter(store)) return sum;
  sum = add_by_options(store, a, b);
  form_leave(store);
  if (sum) pairs_add(&store->sums, a->id, b->id, (uintptr_t)sum);
  return sum;
}

const Game *game_subtract(GameStore *store, const Game *a, const Game *b) {
  return game_add(store, a, game_negate(store, b));
}

/* The multiples of many games, such as Tiny, grow deeper without end, and each doubling then takes at least
   four times the work of the last. So once that work is large enough to judge by, a hopeless factor is
   refused. */
static const Game *double_game(GameStore *store, const Game *game, size_t doublings_to_come) {
  enum { ENOUGH_TO_JUDGE = 1 << 16, HOPELESS_BITS = 26 };
  uint64_t before = store->steps;
  const Game *twice = game_add(store, game, game);
  uint64_t steps = store->steps - before;
  if (!twice || twice->height <= game->height || steps < ENOUGH_TO_JUDGE || !doublings_to_come) return twice;
  bool hopeless = 2 * doublings_to_come >= HOPELESS_BITS || steps >> (HOPELESS_BITS - 2 * doublings_to_come);
  return hopeless ? form_fail(store, GAME_MULTIPLE_TOO_LARGE) : twice;
}

/* By doubling. Once the double is a number, the rest is one multiplication. */
const Game *game_multiply(GameStore *store, Number integer, const Game *game) {
  NumberView view;
  Number count = number_abs(integer);
  mpz_srcptr bits = mpq_numref(number_view(count, &view));
  const Game *total = game_of_number(store, NUMBER_ZERO);
  if (number_sign(integer) < 0) game = game_negate(store, game);
  size_t bit = 0, length = mpz_sizeinbase(bits, 2);
  for (; bit < length && !store->failure && !form_is_number(game); bit++) {
    if (mpz_tstbit(bits, bit)) total = game_add(store, total, game);
    if (bit + 1 < length) game = double_game(store, game, length - bit - 2);
  }
  if (bit < length && !store->failure) {
    Number done = number_power(number_of_small(2), (int64_t)bit), rest = number_floor_divide(count, done);
    total = game_add(store, total, plain_game(store, number_multiply(rest, form_number(game)), 0, 0));
    number_release(done);
    number_release(rest);
  }
  number_release(count);
  return store->failure ? NULL : total;
}
