#include "runtime/solve/paths/rollout.h"

#include "runtime/solve/paths/anytime.h"

enum { TOP_LEVEL = 60, FIRST_DEPTH = 1 << 12, FEW_BYTES = 1 << 18, MOST_BYTES = 1 << 27 };

/* It never changes, and those of its parts are older, so none goes round a cycle. Number 0 is no plan. */
typedef struct Subplan {
  Number total;
  StateId id;
  PlanStep step;
  size_t first_part;
  double steps, effort; /* of all of it; parts that are alike can make these huge */
} Subplan;

typedef struct RolloutState {
  uint32_t best;
  uint8_t next_level;
  bool is_open;
} RolloutState;

typedef struct UntriedMove {
  double promise;
  uint32_t lot, move; /* the lot settles ties */
} UntriedMove;

/* An open state. Its untried moves, and the parts of the move on trial, lie on the shared stacks. */
typedef struct RolloutVisit {
  StateId id;
  unsigned level;
  size_t move_count, first_untried, first_part, next_part;
  uint32_t move;
  Number amount;
  bool is_last_trial; /* of its best move again */
} RolloutVisit;

struct Rollout {
  SolveContext *context, own;
  const Space *space; /* for its objective and its bound */
  const DpTable *solved;
  StateTable table; /* the start is state 0 */
  ARRAY(RolloutState) states;
  ARRAY(Subplan) plans;
  Ordinals plan_parts;
  ARRAY(RolloutVisit) path;
  ARRAY(UntriedMove) untried;
  ARRAY(StateId) parts;
  Expansion expansion;
  unsigned full_level; /* at which every state so far tries all its moves */
  unsigned restarts;
  size_t number_bytes;
  uint32_t shown;
  double effort, useful_effort, credit, last_stretch; /* an effort is a state or a move that was looked at */
  uint64_t counted_effort, first_work, work;
};

/* ---- The search ---- */

static bool expand(Rollout *self, StateId id) {
  bool ok = solve_expand(&self->own, table_key(&self->table, id), &self->expansion);
  self->effort += 1 + (double)self->expansion.move_count;
  return ok;
}

static StateId number_state(Rollout *self, const Word *state) {
  bool is_new;
  StateId id = table_add(&self->table, state, &is_new);
  if (is_new) ARRAY_PUSH(&self->states, {0});
  return id;
}

static const Subplan *best_of(const Rollout *self, StateId id) {
  return &self->plans.items[self->states.items[id].best];
}

/* Keeps the move on trial with its parts' best plans, if that is the state's best. */
static void judge_trial(Rollout *self, const RolloutVisit *visit) {
  size_t end = visit == &ARRAY_LAST(&self->path) ? self->parts.count : visit[1].first_part;
  const Objective *objective = &self->space->objective;
  Subplan plan = {number_retain(visit->amount), visit->id, {visit->move, (uint32_t)(end - visit->first_part)},
                  self->plan_parts.count,       1,         1 + (double)visit->move_count};
  for (size_t i = visit->first_part; i < end; i++) {
    const Subplan *part = best_of(self, self->parts.items[i]);
    number_replace(&plan.total, total_join(objective, plan.total, part->total));
    plan.steps += part->steps;
    plan.effort += part->effort;
    ARRAY_PUSH(&self->plan_parts, self->states.items[self->parts.items[i]].best);
  }
  size_t bytes = number_is_big(plan.total) ? (size_t)number_size(plan.total) / 8 : 0;
  self->effort += (double)bytes / 8;
  plan.effort += (double)bytes / 8;
  if (total_better(objective, plan.total, best_of(self, visit->id)->total)) {
    self->number_bytes += bytes;
    self->states.items[visit->id].best = (uint32_t)self->plans.count;
    ARRAY_PUSH(&self->plans, plan);
  } else {
    number_release(plan.total);
    self->plan_parts.count = plan.first_part;
  }
}

/* The latest expansion is that of the visit's state. */
static void start_trial(Rollout *self, RolloutVisit *visit, uint32_t move) {
  Transition step = transition_at(self->space, &self->expansion, move);
  visit->move = move;
  visit->amount = transition_total(&self->space->objective, step);
  for (size_t i = 0; !number_is_none(visit->amount) && i < step.part_count; i++)
    ARRAY_PUSH(&self->parts, number_state(self, step.parts + i * self->space->words));
}

/* The most promising and one by lot, in turn: to sell a plate whole promises more than any cut. */
static uint32_t take_untried(Rollout *self, const RolloutVisit *visit) {
  bool by_lot = (self->restarts + visit->move_count - (self->untried.count - visit->first_untried)) % 2;
  UntriedMove *best = &ARRAY_LAST(&self->untried);
  for (UntriedMove *other = self->untried.items + visit->first_untried; other < &ARRAY_LAST(&self->untried);
       other++)
    if (!by_lot && other->promise != best->promise ? other->promise < best->promise : other->lot < best->lot)
      best = other;
  uint32_t move = best->move;
  *best = ARRAY_POP(&self->untried);
  return move;
}

/* The method's exact value, borrowed; inf while it has none. */
static Number solved_value(const Rollout *self, const Word *state) {
  DpCell cell = self->solved ? dp_find(self->solved, state) : DP_UNKNOWN;
  return dp_has_value(cell) && cell != DP_INFEASIBLE ? dp_value(self->solved, cell) : NUMBER_INFINITY;
}

/* A move promises its amount and its parts' bounds, or their values where the method has solved the state. */
static bool list_moves(Rollout *self, bool is_solved) {
  const Space *space = self->space;
  double discount = number_to_double(space->objective.discount);
  for (uint32_t move = 0; move < self->expansion.move_count; move++) {
    Transition step = transition_at(space, &self->expansion, move);
    double promise = number_to_double(step.amount);
    for (size_t i = 0; (is_solved || space->bound) && i < step.part_count; i++) {
      const Word *part = step.parts + i * space->words;
      Number bound = is_solved ? number_retain(solved_value(self, part)) : NUMBER_NONE;
      if (!is_solved && !space->bound(space->context, part, &bound)) return false;
      promise += discount * number_to_double(bound);
      number_release(bound);
      self->effort++;
    }
    uint32_t lot = (uint32_t)(hash_join(hash_join(0, self->own.expansions), move) >> 32);
    ARRAY_PUSH(&self->untried, {promise, lot, move});
  }
  while (self->expansion.move_count > (uint64_t)1 << self->full_level) self->full_level++;
  return true;
}

static bool open_state(Rollout *self, StateId id, unsigned level) {
  if (!expand(self, id)) return false;
  const Expansion *expansion = &self->expansion;
  self->states.items[id].is_open = true;
  ARRAY_PUSH(&self->path,
             {id, expansion->move_count ? level : TOP_LEVEL, expansion->move_count, self->untried.count,
              self->parts.count, self->parts.count, NO_MOVE,
              number_retain(total_of_ending(&self->space->objective, expansion)), !expansion->move_count});
  RolloutVisit *visit = &ARRAY_LAST(&self->path);
  bool is_solved = !number_is_infinite(solved_value(self, table_key(&self->table, id)));
  visit->is_last_trial |= is_solved && level;
  if (!list_moves(self, is_solved)) return false;
  if (expansion->move_count) start_trial(self, visit, take_untried(self, visit));
  return true;
}

/* Among endless states a greedy plan may never end. Every other attempt goes by lot. */
static void start_again(Rollout *self) {
  ARRAY_EACH (visit, &self->path) {
    self->states.items[visit->id].is_open = false;
    number_release(visit->amount);
  }
  self->path.count = self->untried.count = self->parts.count = 0;
  self->restarts++;
}

static bool plan_next_part(Rollout *self, RolloutVisit *visit) {
  unsigned level = visit->level;
  if (!visit->is_last_trial) level = level > self->full_level ? level - self->full_level : 0;
  StateId id = self->parts.items[visit->next_part];
  RolloutState part = self->states.items[id];
  if (part.is_open || part.next_level > level)
    visit->next_part = part.best ? visit->next_part + 1 : self->parts.count;
  else if (self->path.count >> self->restarts / 2 >= FIRST_DEPTH)
    start_again(self);
  else
    return open_state(self, id, level);
  return true;
}

/* False on an error of the model, or if there is nothing more to find. */
static bool advance(Rollout *self) {
  if (!self->path.count) {
    RolloutState start = self->states.items[0];
    return (start.best || !start.next_level) && start.next_level < TOP_LEVEL &&
           open_state(self, 0, start.next_level);
  }
  RolloutVisit *visit = &ARRAY_LAST(&self->path);
  if (visit->next_part < self->parts.count) return plan_next_part(self, visit);
  judge_trial(self, visit);
  number_replace(&visit->amount, NUMBER_NONE);
  self->parts.count = visit->next_part = visit->first_part;
  RolloutState *state = &self->states.items[visit->id];
  uint64_t left = self->untried.count - visit->first_untried;
  bool tries_another = left && (!state->best || !((visit->move_count - left) >> visit->level));
  if (visit->is_last_trial || (!tries_another && !(visit->level && state->best))) {
    *state = (RolloutState){state->best, (uint8_t)(visit->level + 1), false};
    self->untried.count = ARRAY_POP(&self->path).first_untried;
    return true;
  }
  if (!expand(self, visit->id)) return false;
  visit->is_last_trial = !tries_another;
  start_trial(self, visit, tries_another ? take_untried(self, visit) : best_of(self, visit->id)->step.move);
  return true;
}

/* ---- Taking turns ---- */

/* A replay is slow, so all but the first and those at the end wait until the search has done more than its
 * work. */
static bool show_plan(Rollout *self, bool is_urgent) {
  enum { REPLAY_EFFORT = 4, MOST_STEPS = 100000 };
  SolveContext *context = self->context;
  for (size_t i = self->path.count; self->shown && i--;) judge_trial(self, &self->path.items[i]);
  const Subplan *whole = best_of(self, 0);
  bool waits = self->shown && !is_urgent && self->effort < self->useful_effort + 2 * whole->effort;
  if (waits || self->shown == self->states.items[0].best) return true;
  self->shown = self->states.items[0].best;
  if (whole->steps > MOST_STEPS) return true;
  self->useful_effort = self->effort += REPLAY_EFFORT * whole->effort;
  Plan plan = {0};
  Ordinals waiting = {0};
  ARRAY_PUSH(&waiting, self->shown);
  while (waiting.count) {
    const Subplan *part = &self->plans.items[ARRAY_POP(&waiting)];
    ARRAY_PUSH(&plan.steps, part->step);
    state_list_add(&plan.states, table_key(&self->table, part->id), self->space->words);
    for (size_t i = part->step.part_count; i--;)
      ARRAY_PUSH(&waiting, self->plan_parts.items[part->first_part + i]);
  }
  ARRAY_FREE(&waiting);
  bool ok = context->on_plan(context->watcher, &plan, whole->total);
  if (ok) number_replace(&context->upper, number_retain(whole->total));
  plan_free(&plan);
  return ok;
}

/* Of the method's effort. In the last stretch of a time limit it gets more, for as long as it gains. */
static double share_now(const Rollout *self) {
  const Budget *budget = self->context->budget;
  if (budget->eager) return 16;
  if (!self->shown) return 1.0 / 16;
  if (self->last_stretch <= 0) return 1.0 / 256;
  return budget_now(budget) > self->last_stretch && self->effort < 8 * self->useful_effort ? 2 : 1.0 / 128;
}

static bool has_room(const Rollout *self) {
  size_t bytes = self->states.count * (32 + self->space->words * sizeof(Word)) + self->number_bytes +
                 self->plans.count * sizeof(Subplan) + self->untried.count * sizeof(UntriedMove);
  return bytes < FEW_BYTES || (bytes < MOST_BYTES && budget_has_room(self->context->budget, 4 * bytes));
}

/* With a discount the method has no use for the model's `bound`, but it holds all the same. */
static bool take_bound(Rollout *self) {
  const Space *space = self->space;
  Number bound, *proven = &self->context->lower;
  if (!space->bound || family_of_model(space) == FAMILY_PATHS) return true;
  if (!space->bound(space->context, table_key(&self->table, 0), &bound)) return false;
  if (!number_is_infinite(bound) && (number_is_none(*proven) || number_less(*proven, bound)))
    number_replace(proven, number_retain(bound));
  number_release(bound);
  return true;
}

static void retire(Rollout *self) {
  self->context->take_turn = NULL;
  start_again(self);
  ARRAY_EACH (plan, &self->plans) number_release(plan->total);
  ARRAY_FREE(&self->plans);
  ARRAY_FREE(&self->plan_parts);
  ARRAY_FREE(&self->states);
  ARRAY_FREE(&self->path);
  ARRAY_FREE(&self->untried);
  ARRAY_FREE(&self->parts);
  table_free(&self->table);
  expansion_free(&self->expansion);
  solve_context_free(&self->own);
  *self = (Rollout){.context = self->context};
}

/* It may go where the method need not, so an error there is forgotten. The spell is short, or the plan might
   grow too long to be replayed in time. */
static bool run_a_spell(Rollout *self, uint64_t most_work, bool is_urgent) {
  enum { FIRST_EFFORT = 1 << 14 };
  SolveContext *context = self->context;
  const Budget *budget = context->budget;
  uint64_t expansions = self->own.expansions, work = budget->work;
  double most_effort = 1.5 * self->effort + FIRST_EFFORT;
  bool goes_on = has_room(self) && (expansions || take_bound(self));
  while (goes_on && self->effort < most_effort && self->effort < self->credit && budget->work < most_work)
    goes_on = advance(self);
  context->expansions_in_turns += self->own.expansions - expansions;
  if (budget->overrun) return solve_fail(context, FAILURE_BUDGET, NULL);
  if (!goes_on) solve_forget_error(&self->own);
  bool ok = show_plan(self, is_urgent || !goes_on);
  self->work += budget->work - work;
  if (!goes_on) retire(self);
  return ok || solve_fail(context, FAILURE_MODEL, NULL);
}

/* Its numbers can be huge, so it takes no more work than the method. */
static bool take_turn(void *turn_taker) {
  enum { FIRST_TURN = 256, LEAST_WORK = 1 << 20 };
  Rollout *self = turn_taker;
  const SolveContext *context = self->context;
  const Budget *budget = context->budget;
  if (context->expansions < FIRST_TURN && !budget->eager) return true;
  uint64_t methods_effort = context->expansions + context->branches;
  double share = share_now(self);
  self->credit += (double)(methods_effort - self->counted_effort) * share;
  self->counted_effort = methods_effort;
  uint64_t methods_work = budget->work - self->first_work - self->work;
  uint64_t most_work = self->first_work + 2 * methods_work + LEAST_WORK;
  bool ok = true;
  while (ok && self->effort < self->credit && budget->work < most_work)
    ok = run_a_spell(self, most_work, share > 1);
  return ok;
}

/* ---- A question ---- */

bool rollout_suits(const Space *space) {
  return !space->has_chance && !space->has_adversary && space->objective.total == TOTAL_SUM &&
         (!space->simple || family_of_model(space) == FAMILY_MDP);
}

Rollout *rollout_start(SolveContext *context, Space *plain, const DpTable *solved, const Word *start) {
  if (!context->is_anytime || !context->on_plan || !rollout_suits(context->space)) return NULL;
  Rollout *self = memory_new(1, sizeof *self);
  *self = (Rollout){context,
                    solve_context_start(plain, context->budget),
                    context->space,
                    context->space->reduce ? NULL : solved,
                    table_of_words(plain->words, 0),
                    .full_level = 1,
                    .last_stretch = anytime_last_stretch(context),
                    .counted_effort = context->expansions + context->branches,
                    .first_work = context->budget->work};
  self->own.forget_error = context->forget_error;
  self->own.owner = context->owner;
  ARRAY_PUSH(&self->plans, {.total = NUMBER_NONE});
  number_state(self, start);
  context->take_turn = take_turn;
  context->turn_taker = self;
  return self;
}

void rollout_end(Rollout *self) {
  if (self) retire(self);
  free(self);
}
