#include "runtime/conway/thermograph.h"

#include "runtime/conway/form.h"

/* ---- Walls. They own their numbers. ---- */

static void corner_release(Corner corner) {
  number_release(corner.tax);
  number_release(corner.stop);
}

static void wall_free(Wall *wall) {
  ARRAY_EACH (corner, wall) corner_release(*corner);
  ARRAY_FREE(wall);
}

/* y at x, on the line through (x0, y0) and (x1, y1). */
static Number interpolate(Number x0, Number y0, Number x1, Number y1, Number x) {
  Number rise = number_subtract(y1, y0), run = number_subtract(x1, x0), y = number_subtract(x, x0);
  number_replace(&y, number_multiply(y, rise));
  number_replace(&y, number_divide(y, run));
  number_replace(&y, number_add(y, y0));
  number_release(rise);
  number_release(run);
  return y;
}

static Number stop_between(Corner below, Corner above, Number tax) {
  return interpolate(below.tax, below.stop, above.tax, above.stop, tax);
}

static Number wall_at(const Wall *wall, Number tax) {
  for (size_t i = 1; i < wall->count; i++)
    if (number_less(tax, wall->items[i].tax)) return stop_between(wall->items[i - 1], wall->items[i], tax);
  return number_retain(ARRAY_LAST(wall).stop);
}

/* Borrows the tax and takes over the stop. The last corner is dropped if the wall goes straight through it.
 */
static void wall_extend(Wall *wall, Number tax, Number stop) {
  Corner corner = {number_retain(tax), stop};
  if (wall->count >= 2) {
    Number straight = stop_between(wall->items[wall->count - 2], corner, ARRAY_LAST(wall).tax);
    if (number_equal(straight, ARRAY_LAST(wall).stop)) corner_release(ARRAY_POP(wall));
    number_release(straight);
  }
  ARRAY_PUSH(wall, corner);
}

/* The next tax at which either wall has a corner; borrowed, and inf if there is none. */
static Number next_corner(const Wall *a, const Wall *b, Number tax) {
  Number next = NUMBER_INFINITY;
  Wall walls[] = {*a, *b};
  for (size_t i = 0; i < COUNT_OF(walls); i++)
    ARRAY_EACH (corner, &walls[i])
      if (number_less(tax, corner->tax) && number_less(corner->tax, next)) next = corner->tax;
  return next;
}

/* a - b - narrowing * tax */
static Number gap_at(const Wall *a, const Wall *b, int narrowing, Number tax) {
  Number gap = wall_at(a, tax), less = wall_at(b, tax);
  number_replace(&gap, number_subtract(gap, less));
  number_replace(&less, number_multiply(tax, number_of_small(narrowing)));
  number_replace(&gap, number_subtract(gap, less));
  number_release(less);
  return gap;
}

/* The tax above `from`, and up to `to`, at which the gap closes; NUMBER_NONE if it does not. Neither wall has
   a corner in between. */
static Number crossing(const Wall *a, const Wall *b, int narrowing, Number from, Number to) {
  Number before = gap_at(a, b, narrowing, from), after = gap_at(a, b, narrowing, to), tax = NUMBER_NONE;
  if (number_sign(before) && number_sign(before) != number_sign(after))
    tax = interpolate(before, from, after, to, NUMBER_ZERO);
  number_release(before);
  number_release(after);
  return tax;
}

static void extend_by_better(Wall *best, Side side, const Wall *a, const Wall *b, Number tax) {
  Number x = wall_at(a, tax), y = wall_at(b, tax);
  bool second = number_less(x, y) == (side == SIDE_LEFT);
  wall_extend(best, tax, second ? y : x);
  number_release(second ? x : y);
}

/* At each tax, the stop that `side` prefers. */
static Wall better_wall(Side side, const Wall *a, const Wall *b) {
  Wall best = {0};
  for (Number tax = NUMBER_ZERO, next;; tax = next) {
    extend_by_better(&best, side, a, b, tax);
    next = next_corner(a, b, tax);
    if (number_is_infinite(next)) return best;
    Number cross = crossing(a, b, 0, tax, next);
    if (!number_is_none(cross) && number_less(cross, next)) extend_by_better(&best, side, a, b, cross);
    number_release(cross);
  }
}

/* ---- Thermographs ---- */

/* The least tax at which the scaffolds, left - tax and right + tax, meet. */
static Number meeting(const Wall *left, const Wall *right) {
  if (number_equal(left->items[0].stop, right->items[0].stop)) return NUMBER_ZERO;
  for (Number tax = NUMBER_ZERO, next; !number_is_infinite(next = next_corner(left, right, tax));
       tax = next) {
    Number cross = crossing(left, right, 2, tax, next);
    if (!number_is_none(cross)) return cross;
  }
  Number gap = number_subtract(ARRAY_LAST(left).stop, ARRAY_LAST(right).stop);
  number_replace(&gap, number_divide(gap, number_of_small(2)));
  return gap;
}

static void extend_taxed(Wall *wall, Side side, const Wall *untaxed, Number tax) {
  Number stop = wall_at(untaxed, tax);
  wall_extend(wall, tax, side == SIDE_LEFT ? number_subtract(stop, tax) : number_add(stop, tax));
  number_release(stop);
}

static Wall taxed_wall(Side side, Wall *untaxed, Number temperature) {
  Wall wall = {0};
  ARRAY_EACH (corner, untaxed)
    if (number_less(corner->tax, temperature)) extend_taxed(&wall, side, untaxed, corner->tax);
  extend_taxed(&wall, side, untaxed, temperature);
  return wall;
}

/* What `side` can get by a move, after which the opponent starts. The options have their thermographs. */
static Wall best_of_options(const Game *game, Side side) {
  Wall best = {0};
  for (size_t i = 0; i < game->count[side]; i++) {
    const Wall *wall = &game->options[side][i]->thermograph->walls[side_opposite(side)];
    Wall better = better_wall(side, i ? &best : wall, wall);
    wall_free(&best);
    best = better;
  }
  return best;
}

static Thermograph from_options(const Game *game) {
  Wall best[2] = {best_of_options(game, SIDE_LEFT), best_of_options(game, SIDE_RIGHT)};
  Thermograph made = {.temperature = meeting(&best[SIDE_LEFT], &best[SIDE_RIGHT])};
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
    made.walls[side] = taxed_wall(side, &best[side], made.temperature);
    wall_free(&best[side]);
  }
  made.mean = number_retain(ARRAY_LAST(&made.walls[SIDE_LEFT]).stop);
  return made;
}

static Thermograph bare_mast(const Game *plain) {
  Thermograph made = {.mean = number_retain(form_number(plain)), .temperature = NUMBER_ZERO};
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
    wall_extend(&made.walls[side], NUMBER_ZERO, number_retain(made.mean));
  if (form_is_number(plain)) {
    made.temperature = dyadic_step(made.mean);
    number_replace(&made.temperature, number_negate(made.temperature));
  }
  return made;
}

const Thermograph *game_thermograph(GameStore *store, const Game *game) {
  if (store->failure) return NULL;
  if (game->thermograph) return game->thermograph;
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
    for (size_t i = 0; i < game->count[side]; i++)
      if (!game_thermograph(store, game->options[side][i]) || !form_spend(store, 50)) return NULL;
  Thermograph made = form_is_plain(game) ? bare_mast(game) : from_options(game);
  return form_mutable(game)->thermograph = memory_copy(&made, 1, sizeof made);
}

void thermograph_free(Thermograph *thermograph) {
  if (!thermograph) return;
  wall_free(&thermograph->walls[SIDE_LEFT]);
  wall_free(&thermograph->walls[SIDE_RIGHT]);
  number_release(thermograph->mean);
  number_release(thermograph->temperature);
  free(thermograph);
}
