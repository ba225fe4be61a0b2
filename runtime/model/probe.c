/* Plays a model for a counted while, to see what its variables hold. Half the steps follow random plays to
   their ends. The others go on from a state that showed something new, which drives each variable towards its
   extremes far sooner than chance would. */
#include "runtime/eval/games.h"
#include "runtime/model/guess.h"
#include "runtime/model/moves.h"
#include "runtime/model/trial.h"
#include "support/digraph.h"
#include "support/random.h"

enum {
  LEAST_STEPS = 1 << 10,
  EAGER_STEPS = 4,
  EXPANSIONS_FOR_A_STEP = 1 << 8, /* of the work that was given up */
  WORK_FOR_A_STEP = 1 << 8,
  MOST_WORK_FOR_A_STEP = 1 << 15, /* unless the start takes more */
  MOST_WORK_FOR_THE_START = 1 << 25,
  MANY_MOVES = 1 << 8,
  LEAST_COSTLY_STEPS = 1 << 6,
  MOST_COSTLY_STEPS = 1 << 8,
  WORK_FOR_A_POSITION = 4,
  WORK_FOR_CONSTANTS = 1 << 22,
};

#define NO_STATE UINT32_MAX

typedef struct Probe {
  Guess *guess;
  Machine *machine;
  Span span;
  Random random;
  Pool met;
  ARRAY(bool) is_expanded;
  Indices waiting, novel; /* either may hold states that have been expanded since */
  Moves moves;
  uint64_t steps, failures;
  uint64_t work_for_a_step; /* at most */
  uint64_t last_news;       /* the step at which a state last showed something new */
  bool has_gaps;            /* some moves were not seen */
  bool has_many_moves;
} Probe;

static bool is_own(const Probe *probe, Value position) {
  return value_is_stored_as(position, VALUE_POSITION) &&
         position_instance(position) == probe->guess->instance;
}

static void add_state(Probe *probe, Value position, bool is_news, uint64_t *work) {
  size_t id = pool_add(&probe->met, position);
  if (id < probe->is_expanded.count) return;
  ARRAY_PUSH(&probe->is_expanded, false);
  ARRAY_PUSH(&probe->waiting, (uint32_t)id);
  if (!guess_observe(probe->guess, position, work) && !is_news) return;
  ARRAY_PUSH(&probe->novel, (uint32_t)id);
  probe->last_news = probe->steps;
}

/* Under `symmetry` the reduced states are stored, and a plan passes through the others. */
static void meet(Probe *probe, Value position) {
  if (!is_own(probe, position)) return;
  uint64_t work = WORK_FOR_A_POSITION;
  bool is_news = position_model(position)->symmetry_count && guess_observe(probe->guess, position, &work);
  Value reduced = position_reduce(probe->machine, position);
  if (!value_is_none(reduced)) add_state(probe, reduced, is_news, &work);
  value_release(reduced);
  budget_spend(probe->machine->budget, work);
}

/* Takes a random one of those from `first` on. */
static uint32_t take_any(Probe *probe, Indices *states, size_t first) {
  while (states->count > first) {
    uint32_t *place = states->items + first + random_below(&probe->random, states->count - first),
             id = *place;
    *place = ARRAY_POP(states);
    if (!probe->is_expanded.items[id]) return id;
  }
  return NO_STATE;
}

/* A state with too many moves shows those that were listed in time. But if the first has a few costly ones,
   it sets the measure for the others, as the solver has to pay that too. */
static bool list_moves(Probe *probe, uint32_t id) {
  Machine *machine = probe->machine;
  for (;; probe->work_for_a_step *= 4) {
    WorkLimit limit = work_limit_set(machine->budget, probe->work_for_a_step);
    bool is_listed = moves_list(machine, probe->span, probe->met.values.items[id], &probe->moves);
    bool is_tight = work_so_far(machine->budget) - limit.started > probe->work_for_a_step / 2;
    bool is_cut = work_limit_lift(machine->budget, limit);
    machine_drop_error(machine);
    probe->has_many_moves |= probe->moves.positions.count >= MANY_MOVES;
    if (probe->steps == 1 && is_tight && !machine->budget->overrun && !probe->has_many_moves &&
        probe->work_for_a_step < MOST_WORK_FOR_THE_START)
      continue;
    probe->failures += !is_cut && !is_listed;
    return is_listed;
  }
}

static void expand(Probe *probe, uint32_t id) {
  Machine *machine = probe->machine;
  probe->is_expanded.items[id] = true;
  probe->steps++;
  probe->guess->time++;
  bool is_listed = list_moves(probe, id);
  ARRAY_EACH (position, &probe->moves.positions) {
    size_t count;
    const Value *parts = sum_parts(position, &count);
    for (size_t i = 0; i < count && !machine->budget->overrun; i++) meet(probe, sum_unsigned_part(parts[i]));
  }
  probe->has_gaps |= !is_listed || machine->error;
  machine_drop_error(machine);
}

static bool is_settled(const Probe *probe) {
  return probe->steps >= LEAST_COSTLY_STEPS && probe->last_news <= probe->steps / 2;
}

/* Costly steps are fewer, but go on for a while as long as they show something new. Not so if they have many
   moves: the solver will share those draws, and may well take less time than the probe. */
static bool can_afford_more(const Probe *probe, uint64_t work, uint64_t most_steps) {
  return work < MOST_WORK_FOR_A_STEP + most_steps * WORK_FOR_A_STEP ||
         (!is_settled(probe) && !probe->has_many_moves && probe->steps < MOST_COSTLY_STEPS &&
          work < LEAST_COSTLY_STEPS * probe->work_for_a_step);
}

/* Gives whether the states ran out. */
static bool explore(Probe *probe, uint64_t most_steps) {
  uint32_t next_in_play = NO_STATE;
  const Budget *budget = probe->machine->budget;
  uint64_t started = work_so_far(budget);
  while (probe->steps < most_steps && can_afford_more(probe, work_so_far(budget) - started, most_steps) &&
         !budget->overrun) {
    uint32_t id = probe->steps % 2 ? take_any(probe, &probe->novel, 0) : NO_STATE;
    bool plays_on = id == NO_STATE;
    if (plays_on)
      id = next_in_play == NO_STATE || probe->is_expanded.items[next_in_play]
               ? take_any(probe, &probe->waiting, 0)
               : next_in_play;
    if (id == NO_STATE) return true;
    size_t first_new = probe->waiting.count;
    expand(probe, id);
    if (plays_on) next_in_play = take_any(probe, &probe->waiting, first_new);
  }
  return false;
}

/* A constant that a `next` line gives, or adds to a set, may turn up only late in play, as when a key is
 * found. */
typedef struct ConstantSearch {
  Guess *guess;
  Machine *machine;
  const IrAssignment *assignment;
  uint32_t slot_count;
} ConstantSearch;

static bool holds_collections(const Observed *place) {
  return value_is_collection(place->values.values.items[0]);
}

/* An index may be a tuple, which goes several levels down. */
static void observe_constant(const ConstantSearch *search, Value constant) {
  Observed *place = &search->guess->variables[search->assignment->state];
  uint32_t index_count = search->assignment->index_count;
  if (index_count && value_is_collection(constant)) return;
  for (uint32_t level = 0; index_count && (level < index_count || holds_collections(place)); level++) {
    if (place->inner_count != 1 || !place->inner->values.values.count) return;
    place = place->inner;
  }
  uint64_t work = 0;
  observed_add(place, constant, search->guess->round_started, &work);
}

static void find_constants(const ConstantSearch *search, const IrExpr *expr, bool is_added) {
  if (!(expr->reads & ~IR_READS_PARAM)) {
    Value constant = instance_evaluate(search->machine, search->guess->instance, expr, search->slot_count);
    if (!value_is_none(constant) && (!is_added || value_kind(constant) == VALUE_SET))
      observe_constant(search, constant);
    value_release(constant);
    machine_drop_error(search->machine);
  } else if (expr->op == IR_IF || expr->op == IR_ADD) {
    for (uint32_t i = expr->op == IR_IF; i < expr->operand_count; i++)
      find_constants(search, expr->operands[i], is_added || expr->op == IR_ADD);
  }
}

static void observe_constants(Guess *guess, Machine *machine) {
  const IrModel *model = guess->instance->key.model;
  for (uint32_t i = 0; i < model->decision_count; i++)
    for (uint32_t at = 0; at < model->decisions[i].step_count; at++) {
      const IrStep *step = &model->decisions[i].steps[at];
      for (uint32_t k = 0; k < step->assignment_count; k++) {
        ConstantSearch search = {guess, machine, &step->assignments[k], model->decisions[i].slot_count};
        if (guess->instance->domains[search.assignment->state]->kind == DOMAIN_ANY)
          find_constants(&search, search.assignment->value, false);
      }
    }
}

static void read_model(Guess *guess, Machine *machine) {
  WorkLimit limit = work_limit_set(machine->budget, WORK_FOR_CONSTANTS);
  thresholds_find(machine, guess->instance, guess->thresholds, &guess->universes);
  observe_constants(guess, machine);
  work_limit_lift(machine->budget, limit);
}

void probe_run(Guess *guess, Machine *machine, Span span, Value start) {
  Probe probe = {.guess = guess,
                 .machine = machine,
                 .span = span,
                 .random = {guess->rounds},
                 .work_for_a_step = MOST_WORK_FOR_A_STEP};
  bool was_speculative = machine->limits.speculative;
  machine->limits.speculative = true;
  guess->round_started = ++guess->time;
  guess->is_eager = machine->budget->eager;
  uint64_t work = 0;
  add_state(&probe, start, false, &work);
  ARRAY_EACH (misfit, &guess->misfits) add_state(&probe, *misfit, true, &work);
  if (!guess->rounds++) read_model(guess, machine);
  uint64_t most_steps = guess->is_eager ? EAGER_STEPS : LEAST_STEPS + guess->effort / EXPANSIONS_FOR_A_STEP;
  guess->is_complete = explore(&probe, most_steps) && !probe.has_gaps;
  guess->is_blind = 2 * probe.failures > probe.steps;
  guess->is_fresh = true;
  bool looks_final = is_settled(&probe) && probe.last_news <= probe.steps / 8;
  guess->states_ahead = guess->effort && looks_final ? guess->effort + probe.met.values.count : 0;
  machine->limits.speculative = was_speculative;
  values_free(&guess->misfits);
  pool_free(&probe.met);
  ARRAY_FREE(&probe.is_expanded);
  ARRAY_FREE(&probe.waiting);
  ARRAY_FREE(&probe.novel);
  moves_free(&probe.moves);
}
