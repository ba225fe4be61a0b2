/* Keeps each form once, and watches the limits. */
#include <string.h>

#include "runtime/conway/form.h"
#include "runtime/conway/thermograph.h"
#include "support/hash.h"

/* A sum or a comparison descends into two games, and a sum compares what it finds at the bottom. */
enum { DEEPEST_RECURSION = 4 * GAME_DEEPEST, FIRST_CAPACITY = 64, NIMBER_PAGE = 1024 };
enum { STALE_COMPARISONS = 100 };

GameStore *game_store_new(Budget *budget) {
  GameStore *store = memory_zeroed(1, sizeof *store);
  store->budget = budget;
  store->capacity = FIRST_CAPACITY;
  store->slots = memory_zeroed(store->capacity, sizeof *store->slots);
  return store;
}

void game_store_forget(GameStore *store) {
  pairs_free(&store->sums);
  pairs_free(&store->comparisons);
  pairs_free(&store->draft_comparisons);
}

static void free_slots(Game **slots, size_t count) {
  for (size_t i = 0; slots && i < count; i++) {
    Game *game = slots[i];
    if (!game) continue;
    number_release(game->stop[SIDE_LEFT]);
    number_release(game->stop[SIDE_RIGHT]);
    number_release(game->birthday);
    thermograph_free(game->thermograph);
  }
  free(slots);
}

void game_store_free(GameStore *store) {
  if (!store) return;
  free_slots(store->slots, store->capacity);
  ARRAY_EACH (page, &store->nimbers) free_slots(*page, NIMBER_PAGE);
  ARRAY_FREE(&store->nimbers);
  game_store_forget(store);
  arena_free(&store->arena);
  free(store);
}

/* ---- Failures ---- */

bool game_failed(const GameStore *store) {
  return store->failure != GAME_FINE;
}

GameFailure game_take_failure(GameStore *store, Buffer *out) {
  GameFailure failure = store->failure;
  store->failure = GAME_FINE;
  switch (failure) {
  case GAME_FINE:
  case GAME_MISWRITTEN: break;
  case GAME_OUT_OF_BUDGET: buffer_add(out, "the work on this game value was stopped"); break;
  case GAME_NIMBER_TOO_LARGE:
    buffer_format(out, "this nimber is too large: the limit is *%d", GAME_LARGEST_NIMBER);
    break;
  case GAME_TOO_MANY_UPS:
    buffer_format(out, "this game value is too large: the limit is %d ups or downs", GAME_MOST_UPS);
    break;
  case GAME_TOO_MANY_OPTIONS:
    buffer_format(out, "this needs every option of a nimber that is too large: the limit is *%d",
                  GAME_MOST_OPTIONS);
    break;
  case GAME_TOO_DEEP:
    buffer_format(out, "this game value is nested too deeply: the limit is %d options within options",
                  GAME_DEEPEST);
    break;
  case GAME_MULTIPLE_TOO_LARGE:
    buffer_add(
        out, "this multiple is too large to work out: its form grows with the factor, so try a smaller one");
    break;
  case GAME_TOO_MANY_FORMS: buffer_add(out, "this needs more game values than can be stored"); break;
  }
  return failure;
}

const Game *form_fail(GameStore *store, GameFailure failure) {
  if (!store->failure) store->failure = failure;
  return NULL;
}

bool form_spend(GameStore *store, uint64_t work) {
  if (!budget_spend(store->budget, work)) form_fail(store, GAME_OUT_OF_BUDGET);
  return !store->failure;
}

bool form_enter(GameStore *store) {
  if (store->depth == DEEPEST_RECURSION) form_fail(store, GAME_TOO_DEEP);
  if (!form_spend(store, 2)) return false;
  store->depth++;
  store->steps++;
  return true;
}

void form_leave(GameStore *store) {
  store->depth--;
}

/* ---- The table ---- */

static bool same_options(const Game *a, const Game *b, Side side) {
  return a->count[side] == b->count[side] &&
         !memcmp(a->options[side], b->options[side], a->count[side] * sizeof *a->options[side]);
}

static bool same_form(const Game *a, const Game *b) {
  if (a->hash != b->hash || a->height != b->height) return false;
  if (!form_is_plain(a)) return same_options(a, b, SIDE_LEFT) && same_options(a, b, SIDE_RIGHT);
  return a->ups == b->ups && a->star == b->star && number_equal(form_number(a), form_number(b));
}

static bool is_nimber(const Game *form) {
  return form_is_plain(form) && !form->ups && !number_sign(form_number(form));
}

static Game **nimber_slot(GameStore *store, uint32_t heap) {
  while (store->nimbers.count <= heap / NIMBER_PAGE) ARRAY_PUSH(&store->nimbers, NULL);
  Game ***page = &store->nimbers.items[heap / NIMBER_PAGE];
  if (!*page) *page = memory_zeroed(NIMBER_PAGE, sizeof **page);
  return &(*page)[heap % NIMBER_PAGE];
}

static Game **slot_for(GameStore *store, const Game *form) {
  if (is_nimber(form)) return nimber_slot(store, form->star);
  size_t mask = store->capacity - 1, at = form->hash & mask;
  while (store->slots[at] && !same_form(store->slots[at], form)) at = (at + 1) & mask;
  return &store->slots[at];
}

static void grow(GameStore *store) {
  Game **old = store->slots;
  size_t old_capacity = store->capacity;
  store->capacity *= 2;
  store->slots = memory_table(store->capacity, sizeof *store->slots);
  for (size_t i = 0; i < old_capacity; i++)
    if (old[i]) *slot_for(store, old[i]) = old[i];
  free(old);
}

static uint32_t next_id(GameStore *store) {
  if (store->last_id < UINT32_MAX) return ++store->last_id;
  form_fail(store, GAME_TOO_MANY_FORMS);
  return store->last_id;
}

/* Copies a form that is not yet there, and takes over its birthday. */
static Game *insert(GameStore *store, const Game *form) {
  if (!is_nimber(form) && 2 * ++store->count > store->capacity) grow(store);
  Game *game = arena_copy(&store->arena, form, 1, sizeof *form);
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
    number_retain(game->stop[side]);
    if (!form_is_plain(game))
      game->options[side] = arena_copy(&store->arena, form->options[side], form->count[side], sizeof(Game *));
  }
  return *slot_for(store, game) = game;
}

/* ---- Plain games ---- */

/* Each up beyond the first takes a day and flips the star's last bit, down to ^* = {0,*|0} or {0|*k}. */
static Number plain_birthday(Number x, int64_t ups, uint32_t star) {
  int64_t days = star;
  if (ups) {
    uint32_t last = star ^ (uint32_t)(llabs(ups) & 1);
    days = llabs(ups) + (last ? last : 1);
  }
  Number birthday = dyadic_birthday(x);
  number_replace(&birthday, number_add(birthday, number_of_small(days)));
  return birthday;
}

const Game *game_of_parts(GameStore *store, Number dyadic, int64_t ups, uint64_t star) {
  if (star > GAME_LARGEST_NIMBER) return form_fail(store, GAME_NIMBER_TOO_LARGE);
  if (ups > GAME_MOST_UPS || ups < -GAME_MOST_UPS) return form_fail(store, GAME_TOO_MANY_UPS);
  if (!form_spend(store, number_is_big(dyadic) ? number_size(dyadic) / 64 : 1)) return NULL;
  Game form = {.hash = hash_join(number_hash(dyadic), (uint64_t)ups << 32 | star),
               .stop = {dyadic, dyadic},
               .ups = (int32_t)ups,
               .star = (uint32_t)star,
               .remote_star = ((uint32_t)star | 1) + 1};
  const Game *known = *slot_for(store, &form);
  if (known) return known;
  form.id = next_id(store);
  if (store->failure) return NULL;
  form.birthday = plain_birthday(dyadic, ups, form.star);
  return insert(store, &form);
}

const Game *game_of_number(GameStore *store, Number dyadic) {
  return game_of_parts(store, dyadic, 0, 0);
}

const Game *game_of_nimber(GameStore *store, uint64_t heap) {
  return game_of_parts(store, NUMBER_ZERO, 0, heap);
}

/* ---- Games with listed options ---- */

/* Borrows its numbers and its lists. */
static Game describe(const GameList options[2]) {
  Game form = {.stop = {NUMBER_MINUS_INFINITY, NUMBER_INFINITY}, .birthday = NUMBER_ZERO};
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
    form.options[side] = options[side].items;
    form.count[side] = (uint32_t)options[side].count;
    form.hash = hash_join(form.hash, form.count[side]);
    for (size_t i = 0; i < form.count[side]; i++) {
      const Game *option = form.options[side][i];
      Number stop = option->stop[side_opposite(side)];
      if (number_less(form.stop[side], stop) == (side == SIDE_LEFT)) form.stop[side] = stop;
      if (number_less(form.birthday, option->birthday)) form.birthday = option->birthday;
      if (option->height >= form.height) form.height = option->height + 1;
      if (option->remote_star >= form.remote_star) form.remote_star = option->remote_star + 1;
      form.hash = hash_join(form.hash, option->hash);
    }
  }
  return form;
}

Game form_draft(GameStore *store, const GameList options[2]) {
  Game draft = describe(options);
  store->draft_id = draft.id = next_id(store);
  if (store->draft_comparisons.count > STALE_COMPARISONS) pairs_free(&store->draft_comparisons);
  return draft;
}

static Game *find_or_insert(GameStore *store, GameList options[2]) {
  form_sort(&options[SIDE_LEFT]);
  form_sort(&options[SIDE_RIGHT]);
  Game form = describe(options), *known = *slot_for(store, &form);
  if (known) return known;
  if (form.height > GAME_DEEPEST) form_fail(store, GAME_TOO_DEEP);
  form.id = next_id(store);
  if (store->failure) return NULL;
  form.birthday = number_add(form.birthday, NUMBER_ONE);
  return insert(store, &form);
}

/* A form is stored together with its negative, whose options are at hand: so negating is free, and the
   notation can tell a switch without the store. */
const Game *form_store(GameStore *store, GameList options[2]) {
  Game *game = store->failure ? NULL : find_or_insert(store, options);
  if (!game || game->negative) return game;
  GameList negated[2] = {0};
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
    ARRAY_EACH (option, &options[side])
      ARRAY_PUSH(&negated[side_opposite(side)], game_negate(store, *option));
  Game *negative = store->failure ? NULL : find_or_insert(store, negated);
  form_free_lists(negated);
  if (!negative) return NULL;
  game->negative = negative;
  negative->negative = game;
  return game;
}

void form_free_lists(GameList options[2]) {
  ARRAY_FREE(&options[SIDE_LEFT]);
  ARRAY_FREE(&options[SIDE_RIGHT]);
}
