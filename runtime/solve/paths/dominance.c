/* Dominance search: a search over labels that drops each one which another dominates (labels.h). Where there
   is a bound, or no step improves the total, it goes best first, as A* does. Otherwise it goes layer by
   layer, as Nemhauser and Ullmann solve the knapsack.

   `prefer` promises only that a state is worth no more than another. Its own best plan may yet lead through
   that other, as when one must wait for a door to open. A label that has spent strictly more of a sum lies on
   no optimal plan, so it can always go. But one that is dropped on a tie hands its plans over to its rival,
   and if such handing over goes round in a circle, they are lost. So the search watches for that, and then
   starts again and keeps the ties. */
#include "runtime/solve/paths/open_list.h"
#include "runtime/solve/paths/search.h"
#include "support/digraph.h"

/* The plans that went on from one label are left to another. */
typedef struct HandOver {
  StateId from, to;
} HandOver;

typedef struct DominanceSearch {
  PathSearch *search;
  const Space *space;
  bool by_layers;
  bool is_sum;
  bool builds_on_others; /* it uses what earlier searches have found */
  LabelSet set;
  Ranking ranking;
  Ordinals fronts; /* of the ranking's states */
  OpenList open_list;
  Expansion expansion;
  Number floor; /* of the start's value */
  Number best;  /* of the plans found, which ends at `goal` */
  StateId goal;

  ARRAY(HandOver) hand_overs;
  bool has_free_step; /* a cycle may leave the total as it was */
  bool handed_back;   /* to a label that has taken fewer steps */
  size_t next_check;  /* for a circle, at this many labels */
  bool has_circled, has_improving_cycle;
} DominanceSearch;

/* ---- Ties ---- */

/* Unless the total is a sum, the rest of a plan may make up for any difference. */
static void note_dropped(DominanceSearch *self, StateId from, size_t depth, Number spent, StateId rival_id,
                         Number rivals) {
  if (self->set.ties == TIES_ARE_KEPT || (self->is_sum && !number_equal(spent, rivals))) return;
  ARRAY_PUSH(&self->hand_overs, {from, rival_id});
  self->handed_back = self->handed_back || self->set.labels.items[rival_id].depth < depth;
}

static bool may_circle(const DominanceSearch *self) {
  return self->has_free_step && self->handed_back;
}

/* Looks for a cycle of steps and hand-overs, with all of them reversed. */
static bool has_circle(const DominanceSearch *self) {
  Digraph receivers = {0}, graph = {0};
  ARRAY_EACH (hand_over, &self->hand_overs) {
    digraph_add_edge(&receivers, hand_over->to);
    digraph_end_node(&receivers);
  }
  Digraph received = digraph_reverse(&receivers, self->set.labels.count);
  for (size_t id = 0; id < self->set.labels.count; id++) {
    if (id) digraph_add_edge(&graph, self->set.labels.items[id].parent);
    EACH_EDGE (edge, &received, id)
      digraph_add_edge(&graph, self->hand_overs.items[received.targets.items[edge]].from);
    digraph_end_node(&graph);
  }
  Components components = components_find(&graph);
  bool found = false;
  for (size_t i = 0; !found && i < components.count; i++)
    found = components_is_cyclic(&components, &graph, i);
  components_free(&components);
  digraph_free(&receivers);
  digraph_free(&received);
  digraph_free(&graph);
  return found;
}

/* ---- Arriving ---- */

/* A state that the latest question's search reached for 12, or that one of those dominates, is worth at least
   8 if the answer was 20. Owned; NUMBER_MINUS_INFINITY if nothing is known. */
static Number learned_floor(const DominanceSearch *self, RankedState ranked) {
  const PathSolver *solver = self->search->solver;
  StateId front = solver->labels ? table_find(&solver->labels->keys, ranked.key) : STATE_NONE;
  Rival rival = front == STATE_NONE ? (Rival){.label = STATE_NONE}
                                    : labels_rival(solver->labels, front, ranked.ranks, NUMBER_NONE);
  return rival.label == STATE_NONE ? NUMBER_MINUS_INFINITY
                                   : number_subtract(solver->labels_value, rival.spent);
}

static bool assess(DominanceSearch *self, RankedState ranked, Number *estimate, bool *is_exact) {
  const DpTable *dp = &self->search->solver->dp;
  DpCell cell = self->builds_on_others ? dp_find(dp, ranked.state) : DP_UNKNOWN;
  *is_exact = dp_has_value(cell);
  if (*is_exact) {
    *estimate = number_retain(dp_value(dp, cell));
    return true;
  }
  if (!search_estimate(self->search, ranked.state, true, estimate)) return false;
  if (!self->builds_on_others || number_is_none(*estimate)) return true;
  Number floor = learned_floor(self, ranked);
  number_replace(estimate, number_retain(number_greater(*estimate, floor)));
  number_release(floor);
  return true;
}

/* A total that only equals the incumbent's is kept, so that the plan does not depend on the incumbent. */
static bool is_of_interest(const DominanceSearch *self, Number total) {
  if (number_is_none(total) || search_exceeds_limit(self->search, total)) return false;
  Number incumbent = search_incumbent(self->search);
  return (number_is_none(incumbent) || !number_less(incumbent, total)) &&
         (number_is_none(self->best) || number_less(total, self->best));
}

/* Where there is a cycle that improves the total, a way goes round it again and again. */
static bool repeats_itself(const DominanceSearch *self, StateId id) {
  const LabelSet *set = &self->set;
  unsigned depth = set->labels.items[id].depth;
  if (depth & (depth - 1) || self->search->solver->never_negative) return false;
  for (StateId at = set->labels.items[id].parent; at != STATE_NONE; at = set->labels.items[at].parent)
    if (words_equal(labels_state(set, at), labels_state(set, id), set->words)) return true;
  return false;
}

static StateId add_label(DominanceSearch *self, StateId front, RankedState ranked, StateId parent,
                         Number spent) {
  StateId id = labels_add(&self->set, front, ranked, parent, number_retain(spent));
  ARRAY_EACH (ousted, &self->set.ousted) {
    ParetoLabel *label = &self->set.labels.items[*ousted];
    if (label->is_open) note_dropped(self, *ousted, label->depth, label->spent, id, spent);
    label->is_open = false;
  }
  self->has_improving_cycle |= repeats_itself(self, id);
  return id;
}

/* Among equal priorities, what seems nearest to the end comes first; or else what may dominate the rest. */
static void schedule(DominanceSearch *self, StateId id, RankedState ranked, Number optimistic,
                     Number estimate) {
  OpenEntry open = {self->by_layers ? number_of_small(self->set.labels.items[id].depth)
                                    : number_retain(optimistic),
                    self->space->bound ? number_abs(estimate) : number_retain(ranked.ranks[0]), .id = id};
  open_list_add(&self->open_list, open);
}

static bool locate(DominanceSearch *self, const Word *states, size_t count) {
  if (!ranking_set(&self->ranking, self->search->context, states, count)) return false;
  labels_find_fronts(&self->set, &self->ranking, count, &self->fronts);
  return true;
}

/* At one of the ranking's states. */
static bool arrive(DominanceSearch *self, size_t index, StateId parent, size_t depth, Number spent) {
  RankedState ranked = ranking_at(&self->ranking, index);
  StateId front = self->fronts.items[index];
  Rival rival = labels_rival(&self->set, front, ranked.ranks, spent);
  if (rival_dominates(&self->set, rival, spent)) {
    note_dropped(self, parent, depth, spent, rival.label, rival.spent);
    return true;
  }
  Number estimate;
  bool is_exact;
  if (!assess(self, ranked, &estimate, &is_exact)) return false;
  Number optimistic = total_join(&self->space->objective, spent, estimate);
  if (!depth) self->floor = number_retain(optimistic);
  if (is_of_interest(self, optimistic)) {
    StateId id = add_label(self, front, ranked, parent, spent);
    if (is_exact) {
      number_replace(&self->best, number_retain(optimistic));
      self->goal = id;
    } else {
      schedule(self, id, ranked, optimistic, estimate);
    }
  }
  number_release(optimistic);
  number_release(estimate);
  return true;
}

/* ---- The search ---- */

static bool reach_ending(DominanceSearch *self, StateId id) {
  const Objective *objective = &self->space->objective;
  Number ending = total_of_ending(objective, &self->expansion),
         total = total_join(objective, self->set.labels.items[id].spent, ending);
  if (is_of_interest(self, total)) {
    number_replace(&self->best, number_retain(total));
    self->goal = id;
  }
  number_release(total);
  return search_check_bound(self->search, labels_state(&self->set, id), ending);
}

static bool expand(DominanceSearch *self, StateId id) {
  SolveContext *context = self->search->context;
  const Expansion *expansion = &self->expansion;
  if (!solve_expand(context, labels_state(&self->set, id), &self->expansion)) return false;
  if (expansion->terminal) return reach_ending(self, id);
  bool ok = locate(self, expansion->successors.items, expansion->move_count);
  ParetoLabel label = self->set.labels.items[id];
  for (size_t move = 0; ok && move < expansion->move_count; move++) {
    Number spent = total_join(&self->space->objective, label.spent, expansion->amounts.items[move]);
    if (number_is_none(spent)) continue;
    self->has_free_step |= !number_less(label.spent, spent);
    ok = arrive(self, move, id, label.depth + 1U, spent);
    number_release(spent);
  }
  return ok;
}

static bool may_improve(const DominanceSearch *self) {
  const OpenEntry *first = open_list_first(&self->open_list);
  if (!first || number_is_none(self->best)) return first;
  return number_less(self->floor, self->best) &&
         (self->by_layers || number_less(first->priority, self->best));
}

/* The best open label bounds the value only if no plan has been lost. */
static void take_stock(DominanceSearch *self) {
  if (may_circle(self)) {
    if (self->set.labels.count < self->next_check) return;
    self->next_check = 2 * self->set.labels.count;
    self->has_circled = has_circle(self);
  }
  if (!self->by_layers && !self->has_circled)
    search_prove(self->search, open_list_first(&self->open_list)->priority);
}

static StateId take_next(DominanceSearch *self) {
  StateId id = open_list_first(&self->open_list)->id;
  open_list_remove_first(&self->open_list);
  const OpenEntry *following = open_list_first(&self->open_list);
  if (following) {
    __builtin_prefetch(&self->set.labels.items[following->id]);
    __builtin_prefetch(labels_state(&self->set, following->id));
  }
  return id;
}

static bool explore(DominanceSearch *self) {
  PathSearch *search = self->search;
  bool ok = locate(self, search->start, 1) &&
            arrive(self, 0, STATE_NONE, 0, total_identity(&self->space->objective));
  while (ok && may_improve(self) && !self->has_circled && !self->has_improving_cycle) {
    take_stock(self);
    StateId id = take_next(self);
    ParetoLabel *label = &self->set.labels.items[id];
    if (!label->is_open) continue;
    label->is_open = false;
    ok = expand(self, id);
  }
  self->has_circled = self->has_circled || (ok && may_circle(self) && has_circle(self));
  return ok;
}

/* The searches that pick out the optimal moves learn from the labels of the question's. */
static void keep_for_later(DominanceSearch *self, const StateList *path) {
  PathSolver *solver = self->search->solver;
  if (!path->count) return;
  solver->optimal_path.count = 0;
  state_list_add(&solver->optimal_path, path->items, path->count);
  if (!self->is_sum) return;
  path_solver_forget_labels(solver);
  solver->labels = memory_copy(&self->set, 1, sizeof self->set);
  solver->labels_value = number_retain(self->best);
  self->set = (LabelSet){0};
}

static bool conclude(DominanceSearch *self) {
  PathSearch *search = self->search;
  /* The incumbent is a real plan, so a line that was taken on trust has hidden it. */
  if (total_better(&self->space->objective, search_incumbent(search), self->best))
    return search_conclude_with_incumbent(search) &&
           solve_fault(search->context, FAULT_CONTRADICTION, search->start);
  StateList path = {0};
  labels_path(&self->set, self->goal, &path);
  bool ok = search_conclude(search, &path, false);
  if (ok && !self->builds_on_others) keep_for_later(self, &path);
  ARRAY_FREE(&path);
  return ok;
}

static SearchStatus search_with(PathSearch *search, Ties ties) {
  const Space *space = search->solver->space;
  const Objective *objective = &space->objective;
  DominanceSearch self = {.search = search,
                          .space = space,
                          .by_layers = !space->bound && number_is_none(search->solver->floor) &&
                                       objective->total != TOTAL_MAX,
                          .is_sum = objective->total == TOTAL_SUM,
                          .builds_on_others = !search->is_question,
                          .set = labels_new(space->words, space->preference, objective, ties),
                          .ranking = {space->preference, .words = space->words},
                          .open_list.eager = search->context->budget->eager,
                          .goal = STATE_NONE,
                          .has_free_step = objective->total != TOTAL_SUM};
  bool ok = explore(&self);
  search->result.state_count = self.set.labels.count;
  SearchStatus status = !ok                        ? SEARCH_FAILED
                        : self.has_improving_cycle ? SEARCH_CYCLE
                        : self.has_circled         ? SEARCH_UNFINISHED
                                                   : status_of(conclude(&self));
  open_list_free(&self.open_list);
  ARRAY_FREE(&self.hand_overs);
  labels_free(&self.set);
  ARRAY_FREE(&self.fronts);
  ranking_free(&self.ranking);
  expansion_free(&self.expansion);
  number_release(self.floor);
  number_release(self.best);
  return status;
}

/* A question always starts afresh, so that its plan does not depend on what was asked before. It is
   unfinished if all that is left is to do without dominance. */
static SearchStatus search_soundly(PathSearch *search) {
  PathSolver *solver = search->solver;
  if (search->is_question) {
    solver->ties = TIES_ARE_PRUNED;
    solver->optimal_path.count = 0;
    state_list_add(&solver->optimal_path, search->start, solver->space->words);
  }
  solver->used_preference = true;
  if (solver->ties == TIES_ARE_PRUNED) {
    SearchStatus status = search_with(search, TIES_ARE_PRUNED);
    if (status != SEARCH_UNFINISHED) return status;
    solver->ties = TIES_ARE_KEPT;
  }
  return solver->space->objective.total == TOTAL_SUM ? search_with(search, TIES_ARE_KEPT) : SEARCH_UNFINISHED;
}

SearchStatus dominance_search(PathSearch *search) {
  SearchStatus status = search_soundly(search);
  return status == SEARCH_UNFINISHED ? search_without_dominance(search) : status;
}

bool dominance_find_path(PathSolver *solver, SolveContext *context, const Word *start) {
  if (solver->optimal_path.count && words_equal(solver->optimal_path.items, start, solver->space->words))
    return true;
  PathSearch search = {solver, context, start, .result.method = METHOD_DOMINANCE, .is_question = true};
  SearchStatus status = search_soundly(&search);
  result_free(&search.result);
  return status != SEARCH_FAILED;
}
