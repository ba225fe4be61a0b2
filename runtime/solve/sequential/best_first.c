/* Best-first search: always expand the state through which the best total can still be hoped for, until no
   hope is better than a plan already found. With the model's bound for the rest of the way this is A*, and
   without one it is Dijkstra's algorithm. A state that is reached again by a better way is opened again, so a
   bound need only be optimistic, not consistent, and with a bound amounts may be negative. */
#include "runtime/solve/sequential/agenda.h"
#include "runtime/solve/sequential/search.h"

typedef struct Prospect {
  Number estimate; /* NUMBER_NONE if hopeless */
  bool strict;     /* the value is known to be worse than the estimate */
  bool exact;      /* the estimate is the value */
  bool open;
} Prospect;

struct BestFirst {
  Search *search;
  const Objective *objective;
  Method method;
  StateTable table;
  Totals spent; /* on the best way known from the start */
  ARRAY(StateId) parents;
  ARRAY(Prospect) prospects;
  Agenda agenda;
  Expansion expansion;
  Number best; /* of the plans found, which ends at `goal` */
  StateId goal;
  uint64_t repeats, improvements;
};

BestFirst *best_first_new(Search *search, Method method) {
  BestFirst *self = memory_new(1, sizeof *self);
  *self = (BestFirst){.search = search,
                      .objective = &search->solver->space->objective,
                      .method = method,
                      .table = table_new(search->solver->space),
                      .goal = STATE_NONE};
  return self;
}

void best_first_free(BestFirst *self) {
  ARRAY_EACH (prospect, &self->prospects) number_release(prospect->estimate);
  ARRAY_FREE(&self->prospects);
  ARRAY_FREE(&self->parents);
  totals_free(&self->spent);
  table_free(&self->table);
  agenda_free(&self->agenda);
  expansion_free(&self->expansion);
  number_release(self->best);
  free(self);
}

static bool assess(BestFirst *self, const Word *state, Prospect *prospect) {
  const Solver *solver = self->search->solver;
  Cell cell = known_find(&solver->known, state);
  if (cell_has_value(cell)) {
    *prospect = (Prospect){.estimate = number_retain(known_value(&solver->known, cell)), .exact = true};
    return true;
  }
  if (!search_estimate(self->search, state, self->method == METHOD_A_STAR, &prospect->estimate)) return false;
  Lesson lesson = lessons_about(&solver->lessons, state);
  if (number_is_none(prospect->estimate) || number_is_none(lesson.floor)) return true;
  if (number_less(lesson.floor, prospect->estimate)) return true;
  number_replace(&prospect->estimate, number_retain(lesson.floor));
  prospect->strict = lesson.strict;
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

static bool is_beyond_limit(const BestFirst *self, const Prospect *prospect, Number hope) {
  if (search_exceeds_limit(self->search, hope)) return true;
  return prospect->strict && number_equal(hope, self->search->limit) &&
         (self->objective->total == TOTAL_SUM || number_equal(hope, prospect->estimate));
}

static void schedule(BestFirst *self, StateId id) {
  Prospect *prospect = &self->prospects.items[id];
  if (prospect->exact) {
    offer_plan(self, id, prospect->estimate);
    return;
  }
  Number hope = total_join(self->objective, self->spent.items[id], prospect->estimate);
  prospect->open = !number_is_none(hope) && !is_beyond_limit(self, prospect, hope);
  if (prospect->open)
    agenda_add(&self->agenda, (AgendaItem){hope, number_abs(prospect->estimate), id});
  else
    number_release(hope);
}

/* Takes over `spent`. */
static bool arrive(BestFirst *self, const Word *state, StateId parent, Number spent) {
  bool is_new;
  StateId id = table_add(&self->table, state, &is_new);
  if (is_new) {
    ARRAY_PUSH(&self->spent, spent);
    ARRAY_PUSH(&self->parents, parent);
    ARRAY_PUSH(&self->prospects, {0});
    if (!assess(self, state, &self->prospects.items[id])) return false;
  } else if (total_better_start(self->objective, spent, self->spent.items[id])) {
    number_replace(&self->spent.items[id], spent);
    self->parents.items[id] = parent;
    self->improvements++;
  } else {
    self->repeats += id != self->parents.items[parent];
    number_release(spent);
    return true;
  }
  schedule(self, id);
  return true;
}

static bool expand(BestFirst *self, StateId id) {
  Search *search = self->search;
  const Space *space = search->solver->space;
  Expansion *expansion = &self->expansion;
  if (!inquiry_expand(search->inquiry, table_state(&self->table, id), expansion)) return false;
  Number ending = total_of_ending(self->objective, expansion);
  if (!search_check_bound(search, table_state(&self->table, id), ending)) return false;
  offer_plan(self, id, ending);
  for (size_t at = 0; at < expansion->successors.count; at += space->words)
    table_prefetch(&self->table, expansion->successors.items + at);
  for (size_t move = 0; move < expansion->move_count; move++) {
    Transition step = transition_at(space, expansion, move);
    Number spent = total_join(self->objective, self->spent.items[id], step.amount);
    if (!number_is_none(spent) && !arrive(self, step.parts, id, spent)) return false;
  }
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

static Progress conclude(BestFirst *self) {
  if (parents_form_a_cycle(self)) return PROGRESS_CYCLE;
  Trail path = {0};
  table_trail(&self->table, self->parents.items, self->goal, &path);
  bool ok = search_conclude(self->search, &path, false);
  ARRAY_FREE(&path);
  if (!ok) return PROGRESS_FAILED;
  search_teach(self->search, (Sweep){.states = table_take_states(&self->table), .totals = self->spent});
  self->spent = (Totals){0};
  return PROGRESS_SOLVED;
}

static bool has_hope(const BestFirst *self) {
  return self->agenda.count &&
         (number_is_none(self->best) || number_less(self->agenda.items[0].hope, self->best));
}

static Progress explore(BestFirst *self, uint64_t most_states) {
  Search *search = self->search;
  if (!self->table.count && !(lessons_read_latest(&search->solver->lessons, search->inquiry) &&
                              arrive(self, search->start, STATE_NONE, total_identity(self->objective))))
    return PROGRESS_FAILED;
  while (has_hope(self)) {
    if (self->table.count >= most_states) return PROGRESS_UNFINISHED;
    search_prove(search, self->agenda.items[0].hope);
    StateId id = agenda_take(&self->agenda);
    if (!self->prospects.items[id].open) continue;
    self->prospects.items[id].open = false;
    if (!expand(self, id)) return PROGRESS_FAILED;
    if (self->improvements < self->table.count) continue;
    self->improvements = 0;
    if (parents_form_a_cycle(self)) return PROGRESS_CYCLE;
  }
  return conclude(self);
}

Progress best_first_run(BestFirst *self, uint64_t most_states) {
  self->search->effort.method = self->method;
  Progress progress = explore(self, most_states);
  self->search->effort.states = self->table.count;
  return progress;
}

bool best_first_sees_a_tree(const BestFirst *self) {
  return 4 * self->repeats < self->table.count && 4 * self->agenda.count > self->table.count;
}
