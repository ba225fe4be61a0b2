/* Backward induction, one strongly connected component at a time. This is Tarjan's algorithm, run while the
   states are being found, so that only the states that still wait for a value keep their moves.

   A shared draw is visited like a state, and so is valued once. If play comes back to one whose branches are
   not all visited, they are taken up from there. So states are met in the same order as without sharing. */
#include "runtime/solve/mdp/results.h"

#define NO_CYCLE UINT32_MAX

/* Below these, exact work takes too little time to be worth rounding. */
enum { MANY_LONG_WORDS = 1 << 14, MANY_OUTCOMES = 1 << 13 };

typedef struct ComponentVisit {
  uint32_t place;  /* on the waiting stack */
  uint32_t lowest; /* the lowest place that it is known to lead to, or NO_CYCLE */
  bool is_return;  /* to a shared draw that is further down the path */
} ComponentVisit;

/* The parts of a waiting state's moves. */
typedef struct PartRange {
  uint32_t first, next, end;
} PartRange;

typedef struct ComponentSearch {
  MdpSolver *mdp;
  SolveContext *context;
  NumberedMoves lookup;
  ARRAY(StateId) waiting;
  Trees trees; /* of the waiting states, like the next */
  ARRAY(PartRange) parts;
  ARRAY(ComponentVisit) path;

  /* Room for solve_state(), which is used again from state to state. */
  ScaledEvaluator evaluator;
  Indices contenders; /* the moves that may be best */
  Balls worths;
  Indices all_parts;
  Indices successors; /* each once */
  Totals numerators;  /* of their values, over one denominator */
} ComponentSearch;

/* ---- A state whose successors are all solved ---- */

static bool meets_long_values(const MdpSolver *mdp, const uint32_t *parts, size_t part_count) {
  for (size_t i = 0; i < part_count; i++)
    if (parts[i] != STATE_NONE && number_is_big(results_worth(mdp, parts[i]).gain)) return true;
  return false;
}

/* Balls rule most moves out, at a fraction of the cost of their exact worths. Their parts become STATE_NONE.
 */
static void find_contenders(ComponentSearch *search, const Choices *choices, uint32_t *parts,
                            size_t part_count) {
  Ball best = BALL_INFINITY;
  search->worths.count = search->contenders.count = search->all_parts.count = 0;
  for (size_t move = 0; move < choices->count; move++) {
    Ball worth = choices->count > 1 ? rounding_move(search->mdp, choices_tree(choices, move), choices->parts)
                                    : BALL_UNKNOWN;
    if (worth.middle < best.middle) best = worth;
    ARRAY_PUSH(&search->worths, worth);
  }
  for (size_t i = 0; i < part_count; i++) {
    ARRAY_PUSH(&search->all_parts, parts[i]);
    parts[i] = STATE_NONE;
  }
  size_t offset = (size_t)(parts - choices->parts);
  for (uint32_t move = 0; move < choices->count; move++) {
    if (ball_less(best, search->worths.items[move])) continue;
    ARRAY_PUSH(&search->contenders, move);
    const Outcome *root = choices_tree(choices, move);
    for (const Outcome *leaf = root; leaf < root + root->size; leaf++)
      for (uint32_t i = 0; leaf->size == 1 && i < leaf->part_count; i++)
        parts[leaf->first_part + i - offset] = search->all_parts.items[leaf->first_part + i - offset];
  }
}

/* Lists each successor once, and replaces the parts by their places in the list. */
static void list_successors(ComponentSearch *search, uint32_t *parts, size_t part_count) {
  MdpSolver *mdp = search->mdp;
  search->successors.count = 0;
  for (size_t i = 0; i < part_count; i++) {
    if (parts[i] == STATE_NONE) continue;
    uint32_t *mark = results_mark(mdp, parts[i]);
    if (*mark == MARK_SOLVED) {
      *mark = MARK_PLACED + (uint32_t)search->successors.count;
      ARRAY_PUSH(&search->successors, parts[i]);
    }
    parts[i] = *mark - MARK_PLACED;
  }
  ARRAY_EACH (id, &search->successors) *results_mark(mdp, *id) = MARK_SOLVED;
}

static void share_denominator(ComponentSearch *search) {
  Totals *numerators = &search->numerators;
  ARRAY_EACH (id, &search->successors)
    ARRAY_PUSH(numerators, number_retain(results_worth(search->mdp, *id).gain));
  Number denominator = integers_clear_denominators(numerators->items, numerators->count);
  scaled_use_values(&search->evaluator, numerators->items, denominator, search->mdp->objective.discount);
  number_release(denominator);
}

/* Whether the denominator that the successors will share, and the discount's, are smooth. */
static bool scale_is_smooth(ComponentSearch *search) {
  const MdpSolver *mdp = search->mdp;
  if (mdp->has_rough_values || !scaled_is_smooth(mdp->objective.discount)) return false;
  ARRAY_EACH (id, &search->successors) {
    Number value = results_worth(mdp, *id).gain;
    if (!number_is_big(value) && !number_is_none(value) && !scaled_is_smooth(value)) return false;
  }
  return true;
}

/* For a value that does not come from scaled_best(). */
static void note_if_rough(ComponentSearch *search, Number value) {
  MdpSolver *mdp = search->mdp;
  if (number_is_big(value) && !mdp->has_rough_values)
    mdp->has_rough_values = mdp->objective.total != TOTAL_SUM || !scaled_is_smooth(value);
}

static Number scaled_best(ComponentSearch *search, const Choices *choices, uint32_t *choice) {
  ScaledEvaluator *evaluator = &search->evaluator;
  ARRAY_EACH (move, &search->contenders) {
    if (!scaled_move(evaluator, choices_tree(choices, *move), choices->parts, NULL)) continue;
    if (*choice != NO_MOVE && scaled_compare(evaluator) >= 0) continue;
    scaled_keep(evaluator);
    *choice = *move;
  }
  if (*choice == NO_MOVE) return NUMBER_NONE;
  bool is_smooth = scale_is_smooth(search);
  Number value = scaled_best_value(evaluator, &is_smooth);
  search->mdp->has_rough_values = !is_smooth;
  return value;
}

static bool is_time_to_round(const ComponentSearch *search) {
  return search->mdp->rounding.long_words > MANY_LONG_WORDS || search->context->budget->eager;
}

/* Solves and stores the state. `parts` holds just the successors of its moves, and is overwritten. */
static bool solve_state(ComponentSearch *search, StateId id, const Choices *choices, uint32_t *parts,
                        size_t part_count) {
  MdpSolver *mdp = search->mdp;
  Rounding *rounding = &mdp->rounding;
  rounding->has_begun |= rounding->is_allowed && is_time_to_round(search);
  if (rounding->has_begun) {
    rounding_store(mdp, id, rounding_best(mdp, choices));
    return true;
  }
  uint32_t choice = NO_MOVE;
  Worth worth = {NUMBER_NONE, NUMBER_NONE};
  if (mdp->objective.total == TOTAL_SUM && meets_long_values(mdp, parts, part_count)) {
    find_contenders(search, choices, parts, part_count);
    list_successors(search, parts, part_count);
    share_denominator(search);
    worth.gain = scaled_best(search, choices, &choice);
    while (search->numerators.count) number_release(ARRAY_POP(&search->numerators));
  } else {
    Valuation valuation = results_valuation(mdp);
    worth = worth_of_best(&valuation, choices, &choice);
    note_if_rough(search, worth.gain);
  }
  results_store(mdp, id, worth, choice);
  size_t words = number_is_big(worth.gain) ? number_size(worth.gain) / 64 : 0;
  rounding->long_words += words * part_count;
  return solve_spend(search->context, words * (words + part_count) / 16);
}

/* ---- The depth-first search ---- */

static void make_wait(ComponentSearch *search, StateId id) {
  uint32_t place = (uint32_t)search->waiting.count, first_part = (uint32_t)search->trees.parts.count;
  ARRAY_PUSH(&search->waiting, id);
  *results_mark(search->mdp, id) = MARK_PLACED + place;
  trees_add_state(&search->trees, &search->lookup.choices, search->mdp->objective.total);
  search->parts.count = place;
  ARRAY_PUSH(&search->parts, {first_part, first_part, (uint32_t)search->trees.parts.count});
  ARRAY_PUSH(&search->path, {place, NO_CYCLE, false});
}

static bool enter(ComponentSearch *search, StateId id) {
  NumberedMoves *lookup = &search->lookup;
  if (!results_expand(search->mdp, search->context, id, lookup)) return false;
  note_if_rough(search, lookup->expansion.terminal_amount);
  if (lookup->expansion.terminal)
    results_store_ending(search->mdp, id, lookup->expansion.terminal_amount);
  else if (!lookup->all_ready)
    make_wait(search, id);
  else
    return solve_state(search, id, &lookup->choices, lookup->ids.items, lookup->ids.count);
  return true;
}

static bool close_state(ComponentSearch *search, const ComponentVisit *visit) {
  PartRange range = search->parts.items[visit->place];
  uint32_t *parts = search->trees.parts.items + range.first;
  size_t part_count = range.end - range.first;
  for (size_t i = 0; i < part_count; i++) results_ready(search->mdp, parts[i]);
  Choices choices = trees_choices(&search->trees, visit->place);
  bool going = solve_state(search, ARRAY_POP(&search->waiting), &choices, parts, part_count);
  trees_truncate(&search->trees, visit->place);
  return going;
}

/* Leaves only the states waiting. The shared draws are valued if they are met again. */
static Trees drop_shared_draws(ComponentSearch *search, uint32_t place, Trees trees) {
  StateId *waiting = search->waiting.items;
  size_t count = search->waiting.count;
  trees = shared_write_out(search->mdp, search->context->budget, waiting + place, count - place, trees);
  search->waiting.count = place;
  for (size_t i = place; i < count; i++) {
    StateId id = waiting[i];
    *results_mark(search->mdp, id) =
        id_is_shared(id) ? MARK_UNSEEN : MARK_PLACED + (uint32_t)search->waiting.count;
    if (!id_is_shared(id)) waiting[search->waiting.count++] = id;
  }
  return trees;
}

static bool has_shared_leaf(const Trees *trees) {
  ARRAY_EACH (part, &trees->parts)
    if (id_is_shared(*part)) return true;
  return false;
}

/* A long cycle is left to the estimator. */
static bool skip_component(ComponentSearch *search, uint32_t place) {
  Rounding *rounding = &search->mdp->rounding;
  const Trees *trees = &search->trees;
  size_t parts = trees->parts.count - search->parts.items[place].first;
  rounding->has_begun |= rounding->may_skip_cycles && (parts > MANY_OUTCOMES || is_time_to_round(search));
  if (!rounding->has_begun) return false;
  rounding->has_skipped_cycles = true;
  while (search->waiting.count > place)
    rounding_store(search->mdp, ARRAY_POP(&search->waiting), BALL_UNKNOWN);
  trees_truncate(&search->trees, place);
  return true;
}

static bool close_component(ComponentSearch *search, uint32_t place) {
  if (skip_component(search, place)) return true;
  Trees trees = trees_split_off(&search->trees, place);
  if (has_shared_leaf(&trees)) trees = drop_shared_draws(search, place, trees);
  if (!solve_spend(search->context, 0)) {
    trees_free(&trees);
    return false;
  }
  search->mdp->has_rough_values = true;
  if (!component_solve(search->mdp, search->context, search->waiting.items + place,
                       search->waiting.count - place, trees))
    return false;
  search->waiting.count = place;
  return true;
}

/* A part is passed only when all that it leads to has been seen. */
static bool advance(ComponentSearch *search) {
  ComponentVisit *visit = &ARRAY_LAST(&search->path);
  for (PartRange *range = &search->parts.items[visit->place]; range->next < range->end; range->next++) {
    StateId id = search->trees.parts.items[range->next];
    uint32_t mark = *results_mark(search->mdp, id), place = mark - MARK_PLACED;
    if (mark == MARK_UNSEEN) return enter(search, id);
    if (mark < MARK_PLACED) continue;
    if (place < visit->lowest) visit->lowest = place;
    if (!id_is_shared(id) || search->parts.items[place].next == search->parts.items[place].end) continue;
    ARRAY_PUSH(&search->path, {place, place, true});
    return true;
  }
  search->path.count--;
  if (visit->lowest == NO_CYCLE) return close_state(search, visit);
  if (visit->lowest == visit->place && !visit->is_return) return close_component(search, visit->place);
  if (visit->lowest < visit[-1].lowest) visit[-1].lowest = visit->lowest;
  return true;
}

bool induction_solve(MdpSolver *mdp, SolveContext *context, StateId start) {
  if (results_ready(mdp, start)) return true;
  ComponentSearch search = {.mdp = mdp, .context = context, .lookup.expansion.may_share = true};
  scaled_start(&search.evaluator);
  bool going = enter(&search, start);
  while (going && search.path.count) going = advance(&search);
  ARRAY_EACH (id, &search.waiting) *results_mark(mdp, *id) = MARK_UNSEEN;
  results_free_lookup(&search.lookup);
  scaled_free(&search.evaluator);
  ARRAY_FREE(&search.contenders);
  ARRAY_FREE(&search.worths);
  ARRAY_FREE(&search.all_parts);
  ARRAY_FREE(&search.successors);
  ARRAY_FREE(&search.numerators);
  trees_free(&search.trees);
  ARRAY_FREE(&search.waiting);
  ARRAY_FREE(&search.parts);
  ARRAY_FREE(&search.path);
  return going && results_ready(mdp, start);
}

bool induction_solve_successors(MdpSolver *mdp, SolveContext *context, const NumberedMoves *lookup) {
  ARRAY_EACH (id, &lookup->ids)
    if (*id != STATE_NONE && !induction_solve(mdp, context, *id)) return false;
  return true;
}
