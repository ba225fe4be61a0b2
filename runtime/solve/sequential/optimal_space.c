#include "runtime/solve/sequential/optimal_space.h"

#include "runtime/solve/sequential/optimal.h"

static void add_part(const OptimalSpace *self, Expansion *expansion, const Word *state, bool settled) {
  for (size_t i = 0; i + 1 < self->space.words; i++) ARRAY_PUSH(&expansion->successors, state[i]);
  ARRAY_PUSH(&expansion->successors, settled);
}

static void add_move(const OptimalSpace *self, Expansion *expansion, Transition step, bool settled) {
  size_t words = self->space.words;
  if (self->space.simple) {
    ARRAY_PUSH(&expansion->amounts, NUMBER_ONE);
  } else {
    ARRAY_PUSH(&expansion->moves, {.outcome = (uint32_t)expansion->outcomes.count});
    ARRAY_PUSH(&expansion->outcomes, {.size = 1,
                                      .probability = NUMBER_ONE,
                                      .amount = NUMBER_ONE,
                                      .first_part = (uint32_t)(expansion->successors.count / words),
                                      .part_count = (uint32_t)step.part_count});
  }
  for (size_t i = 0; i < step.part_count; i++)
    add_part(self, expansion, step.parts + i * (words - 1), settled);
  expansion->move_count++;
}

/* Whether an optimal step with this amount, from a state of this value, settles the total. */
static bool settles(const Objective *objective, Number amount, Number value) {
  if (objective->total == TOTAL_PRODUCT) return !number_sign(amount);
  return objective->total == TOTAL_MIN && number_equal(amount, value);
}

static void add_moves(const OptimalSpace *self, const Word *state, Number value, Expansion *expansion) {
  const Space *plain = self->solver->plain;
  bool settled = state[plain->words];
  size_t next_optimal = 0;
  for (uint32_t move = 0; move < self->original.move_count; move++) {
    Transition step = transition_at(plain, &self->original, move);
    bool is_optimal =
        !settled && next_optimal < self->optimal.count && self->optimal.items[next_optimal] == move;
    next_optimal += is_optimal;
    if (settled ? !amount_is_dead(plain->objective.total, step.amount) : is_optimal)
      add_move(self, expansion, step, settled || settles(&plain->objective, step.amount, value));
    else
      add_move(self, expansion, (Transition){.parts = state, .part_count = 1}, settled);
  }
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  OptimalSpace *self = context;
  Solver *solver = self->solver;
  Number value = NUMBER_NONE;
  bool ok = state[solver->space->words]
                ? solver_expand_plain(solver, self->inquiry, state, &self->original)
                : optimal_moves(solver, self->inquiry, state, SIZE_MAX, &self->original, &self->optimal) &&
                      solver_value_within(solver, self->inquiry, state, NUMBER_NONE, &value);
  if (ok) {
    expansion->terminal = !number_is_none(total_of_ending(&solver->space->objective, &self->original));
    add_moves(self, state, value, expansion);
  }
  number_release(value);
  return ok;
}

void optimal_space_open(OptimalSpace *self, Solver *solver, Inquiry *inquiry, const Word *start) {
  const Space *plain = solver->plain;
  *self = (OptimalSpace){.space = {.words = plain->words + 1,
                                   .finite = plain->finite,
                                   .simple = plain->simple,
                                   .unit_steps = true,
                                   .may_split = plain->may_split,
                                   .objective = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO},
                                   .context = self,
                                   .expand = expand},
                         .start = memory_zeroed(plain->words + 1, sizeof(Word)),
                         .solver = solver,
                         .inquiry = inquiry};
  state_copy(self->start, start, plain->words);
}

void optimal_space_close(OptimalSpace *self) {
  free(self->start);
  expansion_free(&self->original);
  ARRAY_FREE(&self->optimal);
}

void optimal_space_restore_states(const OptimalSpace *self, Trail *states) {
  size_t words = self->space.words, kept = 0;
  for (size_t at = 0; at < states->count; at++)
    if (at % words != words - 1) states->items[kept++] = states->items[at];
  states->count = kept;
}
