/* The Bellman-Ford algorithm, for any total, with cycles and splits. Every state starts as infeasible, unless
   play ends there, and whenever a value improves, the moves that lead to that state are tried again. So a
   value is always the total of a plan that ends.

   Each state remembers the move that last improved it. If those moves ever form a cycle, then going round it
   improves the total, and will do so every time: the states that lead into it are worth -inf. */
#include "runtime/solve/paths/search.h"

#define NO_ARC SIZE_MAX

typedef struct Relaxation {
  const Network *network;
  const Digraph *parts; /* from each arc to its parts */
  const Objective *objective;
  size_t count;
  Number *values;
  size_t *chosen;         /* by state: the arc that last improved it */
  StateId *towards_cycle; /* by state worth -inf: the part of that arc which makes it so */
  bool *changed;          /* by state: since the arcs into it were tried */
  Indices pending;        /* the changed states that wait for the next round */
  Digraph users;          /* from each state to the arcs of which it is a part */
} Relaxation;

static void note_change(Relaxation *self, StateId id) {
  if (!self->changed[id]) ARRAY_PUSH(&self->pending, id);
  self->changed[id] = true;
}

static void try_arc(Relaxation *self, size_t arc) {
  const Network *network = self->network;
  Number total = number_retain(network->arcs.items[arc].total);
  StateId from = network->graph.owners.items[arc], unbounded = STATE_NONE;
  EACH_EDGE (edge, self->parts, arc) {
    StateId part = self->parts->targets.items[edge];
    number_replace(&total, total_join(self->objective, total, self->values[part]));
    if (total_is_unbounded(self->objective, self->values[part])) unbounded = part;
  }
  if (!total_improve(self->objective, &self->values[from], total)) return;
  self->chosen[from] = arc;
  self->towards_cycle[from] = unbounded;
  note_change(self, from);
}

/* How many parts the state's value rests on. A factor of 0 makes it independent of them. */
static size_t chosen_part_count(const Relaxation *self, StateId id) {
  size_t arc = self->chosen[id];
  if (arc == NO_ARC) return 0;
  if (self->objective->total == TOTAL_PRODUCT && !number_sign(self->network->arcs.items[arc].total)) return 0;
  return digraph_degree(self->parts, arc);
}

/* By state, how many of its chosen parts lead into a cycle of chosen moves. The caller frees the list. */
static size_t *count_endless_parts(const Relaxation *self) {
  size_t *endless = memory_new(self->count, sizeof *endless);
  Indices ending = {0};
  for (StateId id = 0; id < self->count; id++) {
    endless[id] = chosen_part_count(self, id);
    if (!endless[id]) ARRAY_PUSH(&ending, id);
  }
  while (ending.count) {
    StateId id = ARRAY_POP(&ending);
    EACH_EDGE (use, &self->users, id) {
      uint32_t arc = self->users.targets.items[use], from = self->network->graph.owners.items[arc];
      if (self->chosen[from] == arc && endless[from] && !--endless[from]) ARRAY_PUSH(&ending, from);
    }
  }
  ARRAY_FREE(&ending);
  return endless;
}

static void mark_improving_cycles(Relaxation *self) {
  if (!total_is_unbounded(self->objective, NUMBER_MINUS_INFINITY)) return;
  size_t *endless = count_endless_parts(self);
  for (StateId id = 0; id < self->count; id++) {
    if (!endless[id] || total_is_unbounded(self->objective, self->values[id])) continue;
    const StateId *part = &self->parts->targets.items[self->parts->first.items[self->chosen[id]]];
    while (!endless[*part]) part++;
    number_replace(&self->values[id], NUMBER_MINUS_INFINITY);
    self->towards_cycle[id] = *part;
    note_change(self, id);
  }
  free(endless);
}

/* Tries again the arcs into those of the states that have changed. */
static bool try_users(Relaxation *self, SolveContext *context, const StateId *states, size_t count) {
  for (const StateId *id = states; id < states + count; id++) {
    if (!self->changed[*id]) continue;
    self->changed[*id] = false;
    EACH_EDGE (use, &self->users, *id) try_arc(self, self->users.targets.items[use]);
    if (!solve_spend(context, 1 + digraph_degree(&self->users, *id))) return false;
  }
  return true;
}

/* Rounds, each of the states that changed in the one before, until about `most_states` have had a turn. */
static bool follow_changes(Relaxation *self, SolveContext *context, uint64_t most_states) {
  bool ok = true;
  for (uint64_t done = 0; ok && self->pending.count && done < most_states;) {
    Indices round = self->pending;
    self->pending = (Indices){0};
    ok = try_users(self, context, round.items, round.count);
    done += round.count;
    ARRAY_FREE(&round);
  }
  return ok;
}

/* A pass from the end backwards settles what lies on no cycle, and rounds are quicker on cycles. The pass and
   the look for cycles go over all states, so the rounds between them get twice the work each time. */
static bool relax(Relaxation *self, SolveContext *context) {
  const Digraph *explored = &self->network->graph.edges;
  Components order = components_find(explored);
  bool ok = true;
  for (StateId frontier = (StateId)explored->count; ok && frontier < self->count; frontier++)
    ok = try_users(self, context, &frontier, 1);
  for (uint64_t share = self->count; ok && self->pending.count; share *= 2) {
    ok = try_users(self, context, order.postorder, explored->count) && follow_changes(self, context, share);
    if (ok && self->pending.count) mark_improving_cycles(self);
  }
  components_free(&order);
  return ok;
}

static void show_improving_cycle(const Relaxation *self, PathSearch *search) {
  const StateTable *table = &self->network->table;
  bool *seen = memory_zeroed(self->count, sizeof *seen);
  StateId first = 0;
  for (; !seen[first]; first = self->towards_cycle[first]) {
    INVARIANT(self->towards_cycle[first] != STATE_NONE);
    seen[first] = true;
  }
  free(seen);
  StateList *cycle = &search->context->cycle;
  cycle->count = search->context->cycle_moves.count = 0;
  state_list_add(cycle, table_key(table, first), table->words);
  StateId id = first;
  do {
    ARRAY_PUSH(&search->context->cycle_moves, self->network->arcs.items[self->chosen[id]].ordinal);
    id = self->towards_cycle[id];
    state_list_add(cycle, table_key(table, id), table->words);
  } while (id != first);
}

bool network_relax(const Network *network, PathSearch *search, Number *values, bool show_cycle) {
  size_t count = network->table.count;
  Relaxation self = {.network = network,
                     .objective = &search->solver->space->objective,
                     .parts = &network->graph.moves,
                     .users = digraph_reverse(&network->graph.moves, count),
                     .count = count,
                     .values = values,
                     .chosen = memory_new(count, sizeof *self.chosen),
                     .towards_cycle = memory_new(count, sizeof *self.towards_cycle),
                     .changed = memory_zeroed(count, sizeof *self.changed)};
  for (size_t id = 0; id < count; id++) {
    if (id < network->endings.count) values[id] = number_retain(network->endings.items[id]);
    self.chosen[id] = NO_ARC;
    if (!number_is_none(values[id])) note_change(&self, (StateId)id);
  }
  for (size_t arc = 0; arc < network->arcs.count; arc++)
    if (!digraph_degree(self.parts, arc)) try_arc(&self, arc);
  bool ok = relax(&self, search->context);
  if (ok && show_cycle && total_is_unbounded(self.objective, values[0])) show_improving_cycle(&self, search);
  free(self.chosen);
  free(self.towards_cycle);
  free(self.changed);
  ARRAY_FREE(&self.pending);
  digraph_free(&self.users);
  return ok;
}

static SearchStatus solve_network(const Network *network, PathSearch *search) {
  PathSolver *solver = search->solver;
  Number *values = memory_zeroed(network->table.count, sizeof *values);
  bool ok = network_relax(network, search, values, true);
  /* A total without a limit is not kept, so that each question about it finds its cycle. */
  for (StateId id = 0; ok && id < network->table.count; id++)
    if (!total_is_unbounded(&solver->space->objective, values[id]))
      dp_store(&solver->dp, table_key(&network->table, id), number_retain(values[id]));
  result_settle(&search->result, number_retain(values[0]));
  number_free_array(values, network->table.count);
  return status_of(ok);
}

SearchStatus bellman_ford(PathSearch *search) {
  Network network;
  network_start(&network, search);
  SearchStatus status = SEARCH_FAILED;
  if (network_explore(&network, search, search->most_states, false))
    status = explorer_is_complete(&network.explorer) ? solve_network(&network, search) : SEARCH_UNFINISHED;
  network_free(&network);
  return status;
}
