/* Branch and bound: a depth-first search that keeps the best plan so far, and leaves a branch as soon as the
   bound shows that it cannot beat that plan. It also leaves a state that it has reached before by a way at
   least as good. */
#include "runtime/solve/paths/search.h"

typedef struct BestArrival {
  Number spent; /* on the best way to the state so far */
  size_t level; /* at which it was last entered */
} BestArrival;

typedef struct BranchAndBound {
  PathSearch *search;
  const Space *space;
  DfsStack stack; /* each level's total is that of the way there */
  StateTable table;
  ARRAY(BestArrival) arrivals;
  Number incumbent;
  StateList incumbent_path;
  bool has_cycled; /* going round a cycle has improved the total */
} BranchAndBound;

/* Whether this is the best way to the state so far. */
static bool note_arrival(BranchAndBound *self, const Word *state, Number spent) {
  bool is_new;
  StateId id = table_add(&self->table, state, &is_new);
  if (is_new) ARRAY_PUSH(&self->arrivals, {NUMBER_NONE, SIZE_MAX});
  BestArrival *arrival = &self->arrivals.items[id];
  if (!is_new && !total_better_start(&self->space->objective, spent, arrival->spent)) return false;
  self->has_cycled = arrival->level < self->stack.depth &&
                     words_equal(self->stack.levels.items[arrival->level].state, state, self->space->words);
  number_replace(&arrival->spent, number_retain(spent));
  arrival->level = self->stack.depth;
  return !self->has_cycled;
}

/* The total of `spent` and then `rest` if it would beat the incumbent, else NUMBER_NONE. */
static Number improvement(const BranchAndBound *self, Number spent, Number rest) {
  Number total = total_join(&self->space->objective, spent, rest);
  if (number_is_none(total) || search_exceeds_limit(self->search, total) ||
      !(number_is_none(self->incumbent) || number_less(total, self->incumbent)))
    number_replace(&total, NUMBER_NONE);
  return total;
}

static bool branch(BranchAndBound *self, const Word *state, Number spent) {
  Number estimate;
  if (number_is_none(spent) || !note_arrival(self, state, spent)) return true;
  if (!search_estimate(self->search, state, true, &estimate)) return false;
  Number optimistic = improvement(self, spent, estimate);
  number_release(estimate);
  if (number_is_none(optimistic)) return true;
  number_release(optimistic);

  Expansion *expansion = &dfs_enter(&self->stack, state, number_retain(spent))->expansion;
  if (!solve_expand(self->search->context, state, expansion)) return false;
  Number ending = total_of_ending(&self->space->objective, expansion),
         total = improvement(self, spent, ending);
  if (!number_is_none(total)) {
    number_replace(&self->incumbent, total);
    search_achieve(self->search, total);
    dfs_path(&self->stack, self->space->words, &self->incumbent_path);
  }
  return search_check_bound(self->search, state, ending);
}

static SearchStatus explore(BranchAndBound *self) {
  const Objective *objective = &self->space->objective;
  bool ok = branch(self, self->search->start, total_identity(objective));
  while (ok && self->stack.depth) {
    DfsLevel *level = dfs_deepest(&self->stack);
    if (level->next_move == level->expansion.move_count) {
      self->stack.depth--;
      continue;
    }
    Transition step = transition_at(self->space, &level->expansion, level->next_move++);
    Number spent = total_join(objective, level->total, step.amount);
    ok = branch(self, step.parts, spent);
    number_release(spent);
    if (self->has_cycled) return SEARCH_CYCLE;
  }
  return status_of(ok && search_conclude(self->search, &self->incumbent_path, false));
}

SearchStatus branch_and_bound(PathSearch *search) {
  Space *space = search->solver->space;
  BranchAndBound self = {.search = search, .space = space, .table = table_new(space)};
  SearchStatus status = explore(&self);
  search->result.state_count = self.table.count;
  ARRAY_EACH (arrival, &self.arrivals) number_release(arrival->spent);
  ARRAY_FREE(&self.arrivals);
  ARRAY_FREE(&self.incumbent_path);
  number_release(self.incumbent);
  table_free(&self.table);
  dfs_free(&self.stack);
  return status;
}
