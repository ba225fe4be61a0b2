/* Best-first search: always expand the state with the best optimistic total (cost so far plus estimate),
   until no such total is better than a plan already found. With the model's bound for the rest of the way
   this is A*, and without one it is Dijkstra's algorithm. A state that is reached again by a better way is
   opened again, so a bound need only be optimistic, not consistent, and with a bound amounts may be negative.

   Branch and bound differs only in its order. It goes depth first, and so has
   a plan to prune with early. But to go down again from each state that is reached by a better way would go
   over the same ground again and again. Such a state waits until no new one is left, and is then taken best
   first. */
#include "runtime/solve/paths/open_list.h"
#include "runtime/solve/paths/search.h"

/* What is known of the rest of the way from a state: A*'s h. */
typedef struct Heuristic {
  Number estimate; /* NUMBER_NONE if hopeless */
  bool strict;     /* the value is known to be worse than the estimate */
  bool exact;      /* the estimate is the value */
  bool open;       /* the state is to be expanded; any further entries for it are stale */
  bool was_expanded;
} Heuristic;

struct BestFirst {
  PathSearch *search;
  const Objective *objective;
  Method method;
  StateTable table;
  Totals spent; /* on the best way known from the start */
  ARRAY(StateId) parents;
  ARRAY(Heuristic) heuristics;
  OpenList
      open_list; /* by A*'s f; then what seems nearest to the end comes first, and then what was met first */
  OpenEntries stack; /* in branch and bound, the states that have never been expanded */
  Expansion expansion;
  Number best; /* of the plans found, which ends at `goal` */
  StateId goal;
  uint64_t repeats;      /* arrivals at a known state by no better way, apart from steps straight back */
  uint64_t improvements; /* arrivals by a better way, since the last look for a cycle */
};

BestFirst *best_first_new(PathSearch *search, Method method) {
  const Space *space = search->solver->space;
  BestFirst self = {search,
                    &space->objective,
                    method,
                    table_new(space),
                    .open_list.eager = search->context->budget->eager,
                    .goal = STATE_NONE};
  return memory_copy(&self, 1, sizeof self);
}

void best_first_free(BestFirst *self) {
  ARRAY_EACH (heuristic, &self->heuristics) number_release(heuristic->estimate);
  ARRAY_FREE(&self->heuristics);
  ARRAY_FREE(&self->parents);
  totals_free(&self->spent);
  table_free(&self->table);
  open_list_free(&self->open_list);
  open_entries_free(&self->stack);
  expansion_free(&self->expansion);
  number_release(self->best);
  free(self);
}

static bool assess(BestFirst *self, const Word *state, Heuristic *heuristic) {
  const PathSolver *solver = self->search->solver;
  DpCell cell = dp_find(&solver->dp, state);
  if (dp_has_value(cell)) {
    *heuristic = (Heuristic){.estimate = number_retain(dp_value(&solver->dp, cell)), .exact = true};
    return true;
  }
  if (!search_estimate(self->search, state,
                       self->method == METHOD_A_STAR || self->method == METHOD_BRANCH_AND_BOUND,
                       &heuristic->estimate))
    return false;
  LearnedBound bound = learned_about(&solver->learned, state);
  if (number_is_none(heuristic->estimate) || number_is_none(bound.floor)) return true;
  if (number_less(bound.floor, heuristic->estimate)) return true;
  number_replace(&heuristic->estimate, number_retain(bound.floor));
  heuristic->strict = bound.strict;
  return true;
}

/* A plan goes by way of the state, and `rest` is the total from there. */
static void offer_plan(BestFirst *self, StateId id, Number rest) {
  Number total = total_join(self->objective, self->spent.items[id], rest);
  if (!number_is_none(total) && search_exceeds_limit(self->search, total))
    number_release(total);
  else if (total_improve(self->objective, &self->best, total))
    self->goal = id;
}

static bool is_beyond_limit(const BestFirst *self, const Heuristic *heuristic, Number priority) {
  if (search_exceeds_limit(self->search, priority)) return true;
  return heuristic->strict && number_equal(priority, self->search->limit) &&
         (self->objective->total == TOTAL_SUM || number_equal(priority, heuristic->estimate));
}

/* Whether a total is better than that of every plan so far. */
static inline bool beats_plans(const BestFirst *self, Number total) {
  Number incumbent = search_incumbent(self->search);
  return (number_is_none(self->best) || number_less(total, self->best)) &&
         (number_is_none(incumbent) || number_less(total, incumbent));
}

static void schedule(BestFirst *self, StateId id) {
  Heuristic *heuristic = &self->heuristics.items[id];
  if (heuristic->exact) {
    offer_plan(self, id, heuristic->estimate);
    return;
  }
  Number priority = total_join(self->objective, self->spent.items[id], heuristic->estimate);
  heuristic->open =
      !number_is_none(priority) && !is_beyond_limit(self, heuristic, priority) && beats_plans(self, priority);
  OpenEntry entry = {priority, heuristic->open ? number_abs(heuristic->estimate) : NUMBER_NONE, .id = id};
  if (!heuristic->open)
    number_release(priority);
  else if (self->method == METHOD_BRANCH_AND_BOUND && id && !heuristic->was_expanded)
    ARRAY_PUSH(&self->stack, entry);
  else
    open_list_add(&self->open_list, entry);
}

static void record_label(const BestFirst *self, StateId id, bool settles) {
  Result *working = self->search->working;
  if (id * self->table.words == working->states.count)
    state_list_add(&working->states, table_key(&self->table, id), self->table.words);
  Number spent = self->spent.items[id], estimate = self->heuristics.items[id].estimate;
  ARRAY_PUSH(&working->labels, {id, self->parents.items[id], number_retain(spent), number_retain(estimate),
                                total_join(self->objective, spent, estimate), settles});
}

/* Most of the states that are met may be such, and they are not worth storing. */
static bool loses_to_incumbent(const BestFirst *self, Number spent, Heuristic heuristic) {
  Number incumbent = search_incumbent(self->search);
  if (number_is_none(incumbent) || heuristic.exact) return false;
  Number priority = total_join(self->objective, spent, heuristic.estimate);
  bool loses = !number_is_none(priority) && !number_less(priority, incumbent);
  number_release(priority);
  return loses;
}

/* Takes over `spent`. */
static bool arrive(BestFirst *self, const Word *state, StateId parent, Number spent) {
  StateId id = table_find(&self->table, state);
  if (id == STATE_NONE) {
    Heuristic heuristic = {0};
    bool ok = assess(self, state, &heuristic), is_new;
    if (!ok || loses_to_incumbent(self, spent, heuristic)) {
      number_release(heuristic.estimate);
      number_release(spent);
      return ok;
    }
    id = table_add(&self->table, state, &is_new);
    ARRAY_PUSH(&self->spent, spent);
    ARRAY_PUSH(&self->parents, parent);
    ARRAY_PUSH(&self->heuristics, heuristic);
  } else if (total_better_start(self->objective, spent, self->spent.items[id])) {
    number_replace(&self->spent.items[id], spent);
    self->parents.items[id] = parent;
    self->improvements++;
  } else {
    self->repeats += id != self->parents.items[parent];
    number_release(spent);
    return true;
  }
  if (UNLIKELY(self->search->working)) record_label(self, id, false);
  schedule(self, id);
  return true;
}

/* While a cycle improves the total, the parents may go round it and never come to the start. */
static void show_plan(const BestFirst *self) {
  StateId id = self->goal;
  for (size_t steps = 0; id != STATE_NONE && steps < self->table.count; steps++) id = self->parents.items[id];
  if (id != STATE_NONE) return;
  StateList path = {0};
  table_path(&self->table, self->parents.items, self->goal, &path);
  search_achieve(self->search, self->best, &path);
  ARRAY_FREE(&path);
}

/* So that the first move comes off the stack first. */
static void reverse_from(OpenEntries *stack, size_t front) {
  for (size_t back = stack->count; front + 1 < back; front++, back--) {
    OpenEntry entry = stack->items[front];
    stack->items[front] = stack->items[back - 1];
    stack->items[back - 1] = entry;
  }
}

static bool expand(BestFirst *self, StateId id) {
  PathSearch *search = self->search;
  const Space *space = search->solver->space;
  Expansion *expansion = &self->expansion;
  if (!solve_expand(search->context, table_key(&self->table, id), expansion)) return false;
  Number ending = total_of_ending(self->objective, expansion);
  if (!search_check_bound(search, table_key(&self->table, id), ending)) return false;
  offer_plan(self, id, ending);
  if (self->goal == id) show_plan(self);
  size_t first_child = self->stack.count;
  for (size_t at = 0; at < expansion->successors.count; at += space->words)
    table_prefetch(&self->table, expansion->successors.items + at);
  for (size_t move = 0; move < expansion->move_count; move++) {
    Transition step = transition_at(space, expansion, move);
    Number spent = total_join(self->objective, self->spent.items[id], step.amount);
    if (!number_is_none(spent) && !arrive(self, step.parts, id, spent)) return false;
  }
  reverse_from(&self->stack, first_child);
  return true;
}

/* The best ways form a tree, unless going round a cycle has improved one of them. */
static bool parents_form_a_cycle(const BestFirst *self) {
  if (self->search->solver->never_negative || self->objective->total == TOTAL_MAX) return false;
  StateId *seen_from = memory_zeroed(self->table.count, sizeof *seen_from);
  bool found = false;
  for (StateId first = 0; !found && first < self->table.count; first++) {
    StateId id = first;
    for (; id != STATE_NONE && !seen_from[id]; id = self->parents.items[id]) seen_from[id] = first + 1;
    found = id != STATE_NONE && seen_from[id] == first + 1;
  }
  free(seen_from);
  return found;
}

static SearchStatus conclude(BestFirst *self) {
  if (parents_form_a_cycle(self)) return SEARCH_CYCLE;
  StateList path = {0};
  table_path(&self->table, self->parents.items, self->goal, &path);
  bool ok = total_better(self->objective, search_incumbent(self->search), self->best)
                ? search_conclude_with_incumbent(self->search)
                : search_conclude(self->search, &path, false);
  ARRAY_FREE(&path);
  if (!ok) return SEARCH_FAILED;
  search_learn(self->search, (ClosedList){.states = table_take_keys(&self->table), .totals = self->spent});
  self->spent = (Totals){0};
  return SEARCH_SOLVED;
}

static bool may_improve(const BestFirst *self) {
  const OpenEntry *first = open_list_first(&self->open_list);
  return self->stack.count || (first && beats_plans(self, first->priority));
}

/* STATE_NONE if the entry is stale, or can no longer beat the plans. */
static StateId take_next(BestFirst *self) {
  bool dives = self->stack.count;
  OpenEntry entry = dives ? ARRAY_POP(&self->stack) : *open_list_first(&self->open_list);
  Heuristic *heuristic = &self->heuristics.items[entry.id];
  bool is_due = heuristic->open;
  if (dives) {
    is_due = is_due && !heuristic->was_expanded && beats_plans(self, entry.priority);
    open_entry_release(&entry);
  } else {
    search_prove(self->search, entry.priority);
    open_list_remove_first(&self->open_list);
  }
  if (!is_due) return STATE_NONE;
  heuristic->open = false;
  heuristic->was_expanded = true;
  return entry.id;
}

static SearchStatus explore(BestFirst *self, uint64_t most_states) {
  PathSearch *search = self->search;
  if (!self->table.count && !(learned_read_latest(&search->solver->learned, search->context) &&
                              arrive(self, search->start, STATE_NONE, total_identity(self->objective))))
    return SEARCH_FAILED;
  while (may_improve(self)) {
    if (self->table.count >= most_states) return SEARCH_UNFINISHED;
    StateId id = take_next(self);
    if (id == STATE_NONE) continue;
    if (UNLIKELY(search->working)) record_label(self, id, true);
    if (!expand(self, id)) return SEARCH_FAILED;
    if (self->improvements < self->table.count) continue;
    self->improvements = 0;
    if (parents_form_a_cycle(self)) return SEARCH_CYCLE;
  }
  return conclude(self);
}

SearchStatus best_first_run(BestFirst *self, uint64_t most_states) {
  self->search->result.method = self->method;
  SearchStatus status = explore(self, most_states);
  self->search->result.state_count = self->table.count;
  return status;
}

bool best_first_sees_a_tree(const BestFirst *self) {
  return 4 * self->repeats < self->table.count && 4 * open_list_count(&self->open_list) > self->table.count;
}
