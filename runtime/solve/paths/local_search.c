#include "runtime/solve/paths/local_search.h"

#include "runtime/solve/paths/plan.h"
#include "support/random.h"

/* What tells a decision from the others: the bits of one digit that only it flips. There may be none. */
typedef struct Telltale {
  size_t digit;
  uint64_t bits;
} Telltale;

typedef struct RouteStep {
  uint32_t move;
  Telltale telltale;
  Number amount;
} RouteStep;

typedef struct Route {
  StateList states;
  ARRAY(RouteStep) steps; /* from each state but the last */
  Number ending, total;   /* NUMBER_NONE if it comes to no end */
} Route;

typedef enum Rearrangement {
  REDRAW,
  SWAP,
  REVERSE,
  PUT_OFF,
  BRING_FORWARD,
  EXCHANGE_RUNS,
  REARRANGEMENT_COUNT
} Rearrangement;

/* A kind of trial. */
typedef struct Neighbourhood {
  Rearrangement change;
  size_t longest;  /* stretch of steps */
  size_t patience; /* see take_next_in_order() */
} Neighbourhood;

enum { LATEST_GAINS = 32 };

struct LocalSearch {
  SolveContext *context;
  const Space *space;
  Route best, current, trial;
  uint64_t *shared;                     /* by digit, the bits that two moves of one state were seen to flip */
  Ordinals order;                       /* the steps of the current route, as the trial is to take them */
  Totals history;                       /* the current route's total in the latest trials, as a ring */
  Neighbourhood fruitful[LATEST_GAINS]; /* of the latest trials that gained, as a ring */
  uint64_t trials, gains, stalled, effort;
  Random random;
  Expansion expansion;
};

/* In `order`, for a decision that is drawn at random. */
#define ANY_STEP UINT32_MAX

/* ---- Routes ---- */

static void route_clear(Route *route) {
  while (route->steps.count) number_release(ARRAY_POP(&route->steps).amount);
  route->states.count = 0;
  number_replace(&route->ending, NUMBER_NONE);
  number_replace(&route->total, NUMBER_NONE);
}

static void route_free(Route *route) {
  route_clear(route);
  ARRAY_FREE(&route->states);
  ARRAY_FREE(&route->steps);
}

/* The route has come to the other's state `first`, and follows it to its state `last`. */
static void route_follow(Route *route, const Route *other, size_t first, size_t last, size_t words) {
  if (first < last)
    state_list_add(&route->states, other->states.items + (first + 1) * words, (last - first) * words);
  for (size_t i = first; i < last; i++) {
    ARRAY_PUSH(&route->steps, other->steps.items[i]);
    number_retain(other->steps.items[i].amount);
  }
}

/* Starts it again, with the other's first steps. */
static void route_start(Route *route, const Route *other, size_t steps, size_t words) {
  route_clear(route);
  state_list_add(&route->states, other->states.items, words);
  route_follow(route, other, 0, steps, words);
}

static void route_end(Route *route, const Objective *objective, Number ending) {
  route->ending = number_retain(ending);
  route->total = number_retain(ending);
  for (size_t i = route->steps.count; i--;)
    number_replace(&route->total, total_join(objective, route->steps.items[i].amount, route->total));
}

static void route_copy(Route *route, const Route *other, const Space *space) {
  route_start(route, other, other->steps.count, space->words);
  route_end(route, &space->objective, other->ending);
}

/* ---- Telling moves apart: all are of the latest expansion, which is that of `state` ---- */

static bool expand(LocalSearch *self, const Word *state) {
  bool ok = solve_expand(self->context, state, &self->expansion);
  self->effort += 1 + self->expansion.move_count;
  return ok;
}

static uint64_t flipped_bits(LocalSearch *self, const Word *state, size_t move, size_t digit) {
  const Digits *digits = &self->space->digits;
  const Word *next = expansion_successor(&self->expansion, self->space->words, move);
  budget_deduct(self->context->budget, 1);
  self->effort++;
  return (digits->at(digits->context, state, digit) ^ digits->at(digits->context, next, digit)) &
         ~self->shared[digit];
}

static void note_shared_bits(LocalSearch *self, const Word *state) {
  for (size_t digit = 0; digit < self->space->digits.count; digit++)
    for (uint64_t seen = 0, move = 0; move < self->expansion.move_count; move++) {
      uint64_t bits = flipped_bits(self, state, (size_t)move, digit);
      self->shared[digit] |= seen & bits;
      seen |= bits;
    }
}

static Telltale telltale_of(LocalSearch *self, const Word *state, size_t move) {
  Telltale telltale = {self->space->digits.count, 0};
  while (telltale.digit && !telltale.bits) telltale.bits = flipped_bits(self, state, move, --telltale.digit);
  return telltale;
}

static bool shows(LocalSearch *self, const Word *state, size_t move, Telltale telltale) {
  return telltale.bits ? flipped_bits(self, state, move, telltale.digit) & telltale.bits
                       : !telltale_of(self, state, move).bits;
}

static uint32_t same_ordinal(const LocalSearch *self, RouteStep step) {
  return step.move < self->expansion.move_count ? step.move : (uint32_t)self->expansion.move_count - 1;
}

/* The search spreads out from the step's own ordinal. NO_MOVE if its decision is not open here. */
static uint32_t recognise(LocalSearch *self, const Word *state, RouteStep step) {
  uint32_t near = same_ordinal(self, step), count = (uint32_t)self->expansion.move_count;
  for (uint32_t away = 0; away <= near || near + away < count; away++) {
    if (away <= near && shows(self, state, near - away, step.telltale)) return near - away;
    if (away && near + away < count && shows(self, state, near + away, step.telltale)) return near + away;
  }
  return NO_MOVE;
}

/* ---- Playing a trial ---- */

static void take_move(const LocalSearch *self, Route *route, uint32_t move, Telltale telltale) {
  size_t words = self->space->words;
  ARRAY_PUSH(&route->steps, {move, telltale, number_retain(self->expansion.amounts.items[move])});
  state_list_add(&route->states, expansion_successor(&self->expansion, words, move), words);
}

/* Uses up the entry `at` of the order. If its decision is not open, one of the next `patience` may go first,
   as a job waits for another; failing that, some other decision stands in for it. */
static void take_next_in_order(LocalSearch *self, const Word *state, size_t at, size_t patience) {
  uint32_t *order = self->order.items, move;
  const RouteStep *steps = self->current.steps.items;
  for (size_t i = at; i < self->order.count && i <= at + patience && order[i] != ANY_STEP; i++) {
    RouteStep step = steps[order[i]];
    if ((move = recognise(self, state, step)) == NO_MOVE) continue;
    for (; i > at; i--) order[i] = order[i - 1];
    take_move(self, &self->trial, move, step.telltale);
    return;
  }
  move = at < self->order.count && order[at] != ANY_STEP
             ? same_ordinal(self, steps[order[at]])
             : (uint32_t)random_below(&self->random, self->expansion.move_count);
  take_move(self, &self->trial, move, telltale_of(self, state, move));
}

/* The order is new from `first` to `last`. Past that, the trial may meet the current route again. It is
   given up if it takes very much work, as where its numbers square at each step. */
static bool play(LocalSearch *self, size_t first, size_t last, size_t patience) {
  enum { MOST_WORK = 1 << 21 };
  const Budget *budget = self->context->budget;
  const uint64_t most_work = budget->work + MOST_WORK;
  const Space *space = self->space;
  const Route *current = &self->current;
  Route *trial = &self->trial;
  size_t words = space->words, length = current->steps.count;
  route_start(trial, current, first, words);
  for (size_t at = first; at <= 2 * length && budget->work < most_work; at++) {
    const Word *state = trial->states.items + at * words;
    size_t step = at < length ? self->order.items[at] : length;
    if (at > last && words_equal(state, current->states.items + step * words, words)) {
      route_follow(trial, current, step, length, words);
      route_end(trial, &space->objective, current->ending);
      break;
    }
    if (!expand(self, state)) return false;
    if (!self->expansion.move_count) {
      route_end(trial, &space->objective, total_of_ending(&space->objective, &self->expansion));
      break;
    }
    take_next_in_order(self, state, at, patience);
  }
  self->effort += length;
  return solve_spend(self->context, length);
}

/* ---- Neighbours ---- */

static void swap(uint32_t *a, uint32_t *b) {
  uint32_t kept = *a;
  *a = *b;
  *b = kept;
}

static void reverse(uint32_t *steps, size_t count) {
  for (size_t i = 0; i < count / 2; i++) swap(&steps[i], &steps[count - 1 - i]);
}

/* The first `moved` steps go to the end. */
static void rotate(uint32_t *steps, size_t count, size_t moved) {
  reverse(steps, moved);
  reverse(steps + moved, count - moved);
  reverse(steps, count);
}

static void rearrange(Rearrangement change, uint32_t *steps, size_t count, Random *random) {
  switch (count > 1 ? change : REDRAW) {
  case REDRAW: steps[0] = steps[count - 1] = ANY_STEP; break;
  case SWAP: swap(&steps[0], &steps[count - 1]); break;
  case REVERSE: reverse(steps, count); break;
  case PUT_OFF: rotate(steps, count, 1); break;
  case BRING_FORWARD: rotate(steps, count, count - 1); break;
  default: rotate(steps, count, 1 + (size_t)random_below(random, count - 1));
  }
}

/* Mostly one that has gained of late: a tour gains by reversals, and a knapsack by swaps. */
static Neighbourhood choose_neighbourhood(LocalSearch *self) {
  enum { PATIENCE = 8, SHORT = 4 };
  Random *random = &self->random;
  uint64_t lot = random_below(random, LATEST_GAINS + LATEST_GAINS / 2);
  if (lot < LATEST_GAINS && lot < self->gains) return self->fruitful[lot];
  size_t longest = self->current.steps.count;
  while (longest > SHORT && random_below(random, 2)) longest /= 2;
  Rearrangement change = (Rearrangement)random_below(random, REARRANGEMENT_COUNT);
  return (Neighbourhood){change, longest, random_below(random, 2) ? PATIENCE : 0};
}

static bool play_a_neighbour(LocalSearch *self, Neighbourhood neighbourhood) {
  size_t length = self->current.steps.count;
  size_t count = 1 + (size_t)random_below(&self->random, size_min(neighbourhood.longest, length));
  size_t first = (size_t)random_below(&self->random, length - count + 1);
  self->order.count = 0;
  for (uint32_t step = 0; step < length; step++) ARRAY_PUSH(&self->order, step);
  rearrange(neighbourhood.change, self->order.items + first, count, &self->random);
  return play(self, first, first + count - 1, neighbourhood.patience);
}

/* ---- The search ---- */

LocalSearch *local_search_new(SolveContext *context) {
  LocalSearch self = {context, context->space,
                      .shared = memory_zeroed(context->space->digits.count + 1, sizeof(uint64_t))};
  return memory_copy(&self, 1, sizeof self);
}

void local_search_free(LocalSearch *self) {
  if (!self) return;
  route_free(&self->best);
  route_free(&self->current);
  route_free(&self->trial);
  ARRAY_FREE(&self->order);
  totals_free(&self->history);
  expansion_free(&self->expansion);
  free(self->shared);
  free(self);
}

/* With no totals to look back on, the first trials are all accepted, and so shake the plan. */
static void start_from_best(LocalSearch *self, size_t look_back) {
  route_copy(&self->current, &self->best, self->space);
  totals_free(&self->history);
  while (self->history.count < look_back) ARRAY_PUSH(&self->history, NUMBER_NONE);
  self->stalled = 0;
}

/* Goes along the path twice, as the telltales depend on all the shared bits. */
bool local_search_adopt(LocalSearch *self, const StateList *path) {
  const Space *space = self->space;
  const Word *last = path->items + path->count - space->words;
  for (const Word *state = path->items; state < last; state += space->words) {
    if (!expand(self, state)) return false;
    note_shared_bits(self, state);
  }
  route_clear(&self->best);
  state_list_add(&self->best.states, path->items, space->words);
  for (const Word *state = path->items;; state += space->words) {
    if (!expand(self, state)) return false;
    if (state == last) break;
    uint32_t move = plan_move_to(space, &self->expansion, state + space->words);
    INVARIANT(move != NO_MOVE);
    take_move(self, &self->best, move, telltale_of(self, state, move));
  }
  route_end(&self->best, &space->objective, total_of_ending(&space->objective, &self->expansion));
  start_from_best(self, 1);
  number_replace(self->history.items, number_retain(self->best.total));
  return true;
}

bool local_search_try(LocalSearch *self) {
  enum { LONGEST_LOOK_BACK = 1 << 16 };
  const Objective *objective = &self->space->objective;
  uint64_t length = self->current.steps.count, look_back = self->history.count;
  self->effort++;
  if (!length) return solve_spend(self->context, 1);
  if (self->stalled++ > length * length + 2 * look_back)
    start_from_best(self, look_back < LONGEST_LOOK_BACK ? 2 * (size_t)look_back : 1);
  Neighbourhood neighbourhood = choose_neighbourhood(self);
  if (!play_a_neighbour(self, neighbourhood)) return false;
  Number total = self->trial.total, *late = &self->history.items[self->trials++ % self->history.count];
  if (total_better(objective, total, self->best.total)) route_copy(&self->best, &self->trial, self->space);
  if (total_better(objective, total, self->current.total)) {
    self->fruitful[self->gains++ % LATEST_GAINS] = neighbourhood;
    self->stalled = 0;
  }
  if (total_better(objective, total, *late) ||
      (!number_is_none(total) && !total_better(objective, self->current.total, total))) {
    Route old = self->current;
    self->current = self->trial;
    self->trial = old;
  }
  number_replace(late, number_retain(self->current.total));
  return true;
}

uint64_t local_search_effort(const LocalSearch *self) {
  return self->effort;
}

Number local_search_total(const LocalSearch *self) {
  return self->best.total;
}

const StateList *local_search_path(const LocalSearch *self) {
  return &self->best.states;
}
