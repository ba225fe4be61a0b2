/* Branch and bound: a depth-first search that keeps the best plan so far, and leaves a branch as soon as the
   bound shows that it cannot beat that plan. It also leaves a state that it has reached as well before. */
#include "runtime/solve/sequential/dive.h"
#include "runtime/solve/sequential/search.h"

typedef struct Visit {
  Number spent; /* on the best way to the state so far */
  size_t level; /* at which it was last entered */
} Visit;

typedef struct Branching {
  Search *search;
  const Space *space;
  Dive dive; /* each level's total is that of the way there */
  StateTable table;
  ARRAY(Visit) visits;
  Number incumbent;
  Trail incumbent_path;
  bool has_cycled; /* going round a cycle has improved the total */
} Branching;

/* Whether this is the best way to the state so far. */
static bool note_arrival(Branching *self, const Word *state, Number spent) {
  bool is_new;
  StateId id = table_add(&self->table, state, &is_new);
  if (is_new) ARRAY_PUSH(&self->visits, {NUMBER_NONE, SIZE_MAX});
  Visit *visit = &self->visits.items[id];
  if (!is_new && !total_better_start(&self->space->objective, spent, visit->spent)) return false;
  self->has_cycled = visit->level < self->dive.depth &&
                     state_equal(self->dive.levels.items[visit->level].state, state, self->space->words);
  number_replace(&visit->spent, number_retain(spent));
  visit->level = self->dive.depth;
  return !self->has_cycled;
}

/* The total of `spent` and then `rest` if it would beat the incumbent, else NUMBER_NONE. */
static Number improvement(const Branching *self, Number spent, Number rest) {
  Number total = total_join(&self->space->objective, spent, rest);
  if (number_is_none(total) || search_exceeds_limit(self->search, total) ||
      !(number_is_none(self->incumbent) || number_less(total, self->incumbent)))
    number_replace(&total, NUMBER_NONE);
  return total;
}

static bool branch(Branching *self, const Word *state, Number spent) {
  Number estimate;
  if (number_is_none(spent) || !note_arrival(self, state, spent)) return true;
  if (!search_estimate(self->search, state, true, &estimate)) return false;
  Number hope = improvement(self, spent, estimate);
  number_release(estimate);
  if (number_is_none(hope)) return true;
  number_release(hope);

  Expansion *expansion = &dive_enter(&self->dive, state, number_retain(spent))->expansion;
  if (!inquiry_expand(self->search->inquiry, state, expansion)) return false;
  Number ending = total_of_ending(&self->space->objective, expansion),
         total = improvement(self, spent, ending);
  if (!number_is_none(total)) {
    number_replace(&self->incumbent, total);
    dive_path(&self->dive, self->space->words, &self->incumbent_path);
  }
  return search_check_bound(self->search, state, ending);
}

static Progress explore(Branching *self) {
  const Objective *objective = &self->space->objective;
  bool ok = branch(self, self->search->start, total_identity(objective));
  while (ok && self->dive.depth) {
    Level *level = dive_deepest(&self->dive);
    if (level->next_move == level->expansion.move_count) {
      self->dive.depth--;
      continue;
    }
    Transition step = transition_at(self->space, &level->expansion, level->next_move++);
    Number spent = total_join(objective, level->total, step.amount);
    ok = branch(self, step.parts, spent);
    number_release(spent);
    if (self->has_cycled) return PROGRESS_CYCLE;
  }
  return progress_of(ok && search_conclude(self->search, &self->incumbent_path, false));
}

Progress branch_and_bound(Search *search) {
  Space *space = search->solver->space;
  Branching self = {.search = search, .space = space, .table = table_new(space)};
  search->effort.method = METHOD_BRANCH_AND_BOUND;
  Progress progress = explore(&self);
  search->effort.states = self.table.count;
  ARRAY_EACH (visit, &self.visits) number_release(visit->spent);
  ARRAY_FREE(&self.visits);
  ARRAY_FREE(&self.incumbent_path);
  number_release(self.incumbent);
  table_free(&self.table);
  dive_free(&self.dive);
  return progress;
}
