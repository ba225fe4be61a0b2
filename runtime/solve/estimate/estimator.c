#include "runtime/solve/estimate/estimator.h"

#include "runtime/solve/estimate/graph.h"

/* As shares of `within`. The middle of the widest gap, rounded to a decimal place that is no coarser than
   `within`, errs by 0.95 of it, which leaves room for the roundings of this file. The gap that is aimed for
   is far less, so that the last digit is seldom wrong and later questions can build on the bounds. */
static const double WIDEST_GAP = 0.9, AIMED_GAP = 1.0 / 32;

struct Estimator {
  FloatTable table;
  double gap;      /* the widest of any state */
  double hopeless; /* the greatest `within` that could not be proven */
};

Estimator *estimator_new(bool is_game) {
  return memory_copy(&(Estimator){.table.is_game = is_game}, 1, sizeof(Estimator));
}

static void forget(Estimator *estimator) {
  FloatTable *table = &estimator->table;
  mdp_free(table->states);
  ARRAY_FREE(&table->bounds);
  ARRAY_FREE(&table->places);
  ARRAY_FREE(&table->shared_places);
  table->states = NULL;
  estimator->gap = 0;
}

void estimator_free(Estimator *estimator) {
  if (estimator) forget(estimator);
  free(estimator);
}

static double gap_of(FloatBounds bounds) {
  return bounds.lower < INFINITY ? bounds.upper - bounds.lower : 0;
}

static void store(Estimator *estimator, const FloatGraph *graph, const Indices *ids,
                  const FloatBounds *bounds, const uint32_t *choices) {
  FloatTable *table = &estimator->table;
  ARRAY_RESERVE(&table->bounds, table->states->table.count);
  table->bounds.count = table->states->table.count;
  for (uint32_t node = 0; node < ids->count; node++) {
    StateId id = ids->items[node];
    if (id == STATE_NONE) continue;
    table->bounds.items[id] = bounds[node];
    estimator->gap = fmax(estimator->gap, gap_of(bounds[node]));
    uint32_t *choice = &table->states->choices.items[id];
    if (*choice != NO_MOVE)
      *choice = choices[node] == NO_MOVE ? NO_MOVE : choices[node] - graph->shape.first_move.items[node];
  }
}

/* Bounds the state or its move, and all the new states beyond. */
static bool extend(Estimator *estimator, SolveContext *context, StateId id, uint32_t move, double within,
                   FloatBounds *found) {
  FloatGraph graph;
  Indices ids = {0};
  size_t known = estimator->table.bounds.count;
  bool going = float_read(&estimator->table, context, id, move, &graph, &ids);
  context->states += estimator->table.states->table.count - known;
  FloatBounds *bounds = memory_new(ids.count, sizeof *bounds);
  uint32_t *choices = memory_new(ids.count, sizeof *choices);
  bool is_average = context->space->objective.total == TOTAL_AVERAGE;
  going = going && float_analyse(&graph) &&
          (is_average ? float_bound_gains : float_bound_totals)(&graph, estimator->gap + AIMED_GAP * within,
                                                                bounds, choices);
  if (going) {
    store(estimator, &graph, &ids, bounds, choices);
    *found = bounds[0];
  }
  float_graph_free(&graph);
  ARRAY_FREE(&ids);
  free(bounds);
  free(choices);
  if (context->budget->overrun && !context->failure) return solve_fail(context, FAILURE_BUDGET, NULL);
  return going;
}

static bool find_bounds(Estimator *estimator, SolveContext *context, const Word *state, Request request,
                        FloatBounds *bounds) {
  FloatTable *table = &estimator->table;
  if (!table->states) table->states = mdp_new(context->space);
  StateId id = results_id(table->states, state);
  uint32_t move = request.wants & WANT_MOVE_VALUE ? request.move : NO_MOVE;
  table->states->has_later_starts |= id && id >= table->bounds.count;
  if (id < table->bounds.count)
    *bounds = table->bounds.items[id];
  else if (!extend(estimator, context, id, NO_MOVE, request.within, bounds))
    return false;
  return move == NO_MOVE || extend(estimator, context, id, move, request.within, bounds);
}

/* The middle, with as many decimal places as `within` has. */
static Number decimal_between(FloatBounds bounds, double within) {
  Number unit = NUMBER_ONE;
  while (number_to_double(unit) > within * (1 + 0x1p-20)) number_replace(&unit, number_shift(unit, -1));
  mpq_t sum, upper;
  mpq_inits(sum, upper, NULL);
  mpq_set_d(sum, bounds.lower);
  mpq_set_d(upper, bounds.upper);
  mpq_add(sum, sum, upper);
  mpq_clear(upper);
  mpq_div_2exp(sum, sum, 1);
  Number middle = number_take_mpq(sum);
  number_replace(&middle, number_divide(middle, unit));
  number_replace(&middle, number_round(middle));
  number_replace(&middle, number_multiply(middle, unit));
  number_release(unit);
  return middle;
}

/* Bounds that build on earlier ones are wider, so where they are too wide the work starts afresh. */
static bool prove(Estimator *estimator, SolveContext *context, const Word *state, Request request,
                  FloatBounds *bounds) {
  if (estimator->gap > WIDEST_GAP * request.within) forget(estimator);
  bool is_fresh = !estimator->table.states;
  if (find_bounds(estimator, context, state, request, bounds) &&
      fmax(estimator->gap, gap_of(*bounds)) <= WIDEST_GAP * request.within)
    return true;
  forget(estimator);
  if (context->failure) return false;
  if (!is_fresh) return prove(estimator, context, state, request, bounds);
  estimator->hopeless = request.within;
  return false;
}

/* The same for moves with the same outcomes, in whatever order. */
static uint64_t hash_move(const Choices *choices, size_t move) {
  const Outcome *root = choices_tree(choices, move);
  uint64_t sum = 0;
  for (const Outcome *leaf = root; leaf < root + root->size; leaf++) {
    if (leaf->kind != OUTCOME_CERTAIN) continue;
    uint64_t parts = 0;
    for (uint32_t i = 0; i < leaf->part_count; i++)
      parts += hash_join(0, choices->parts[leaf->first_part + i]);
    sum += hash_join(hash_join(parts, number_hash(leaf->amount)), number_hash(leaf->probability));
  }
  return sum;
}

/* Under symmetry, a state that is not the stored one seems to be left for good, so that a wait, or under an
   average any move, looks as good as the best. But play may return to it, so it must choose as the stored
   state does. False if it has no such move. */
static bool copy_stored_choice(MdpSolver *states, SolveContext *context, StateId id) {
  const Space *space = context->space;
  Word state[space->words];
  words_copy(state, table_key(&states->table, id), space->words);
  if (!space->reduce(space->context, state))
    return solve_fail(context, FAILURE_MODEL, table_key(&states->table, id));
  StateId stored = table_find(&states->table, state);
  if (stored == id || stored == STATE_NONE || states->choices.items[stored] == NO_MOVE) return true;
  NumberedMoves lookup = {0};
  bool found = false, going = results_expand(states, context, stored, &lookup);
  uint64_t wanted = going ? hash_move(&lookup.choices, states->choices.items[stored]) : 0;
  going = going && results_expand(states, context, id, &lookup);
  for (uint32_t move = 0; going && !found && move < lookup.choices.count; move++)
    if ((found = hash_move(&lookup.choices, move) == wanted)) states->choices.items[id] = move;
  results_free_lookup(&lookup);
  return found;
}

bool estimator_solve(Estimator *estimator, SolveContext *context, const Word *state, Request request,
                     Result *result) {
  Total total = context->space->objective.total;
  if ((total != TOTAL_SUM && total != TOTAL_AVERAGE) || request.within <= estimator->hopeless) return false;
  context->method = METHOD_FLOATING_POINT;
  FloatBounds bounds;
  uint64_t states_before = context->states;
  if (!prove(estimator, context, state, request, &bounds)) {
    if (!context->failure) context->states = states_before; /* the exact solver counts them again */
    return false;
  }
  MdpSolver *states = estimator->table.states;
  StateId id = results_id(states, state);
  bool wants_choice = request.wants & (WANT_BEST | WANT_CHOICE | WANT_POLICY);
  if (wants_choice && context->space->reduce && !copy_stored_choice(states, context, id)) return false;
  result_settle(result, bounds.lower < INFINITY ? decimal_between(bounds, request.within) : NUMBER_NONE);
  result->exact = !result->feasible;
  result->error = result->feasible ? request.within : 0;
  result->method = METHOD_FLOATING_POINT;
  result->choice = states->choices.items[id];
  result->state_count = states->table.count;
  if (request.wants & WANT_STATE_COUNT) result->state_count = mdp_count_states(states, context, id, state);
  return !(request.wants & WANT_POLICY) ||
         mdp_policy_states(states, context, state, request.wants & WANT_EVERY_STATE, &result->states);
}

/* Some move has the state's value, unless that is terminal. False if the bounds allow for two. */
static bool find_only_best(Estimator *estimator, SolveContext *context, const Word *state, double within,
                           FloatBounds value, Ordinals *best) {
  Expansion expansion = {.may_share = true};
  bool going = solve_expand(context, state, &expansion);
  best->count = 0; /* an exact search may have stopped half way */
  for (uint32_t move = 0; going && move < expansion.move_count; move++) {
    FloatBounds worth;
    Request request = {.wants = WANT_MOVE_VALUE, .move = move, .within = within};
    going = find_bounds(estimator, context, state, request, &worth);
    if (!going || worth.lower > value.upper || worth.upper < value.lower) continue;
    ARRAY_PUSH(best, move);
    going = best->count == 1;
  }
  expansion_free(&expansion);
  if (!going) best->count = 0;
  return going;
}

bool estimator_enclose(Estimator *estimator, SolveContext *context, const Word *state, Request request,
                       Result *result) {
  FloatBounds bounds;
  request.within = request.aim;
  if (!find_bounds(estimator, context, state, request, &bounds) || !isfinite(bounds.upper - bounds.lower) ||
      (request.wants & WANT_BEST &&
       !find_only_best(estimator, context, state, request.aim, bounds, &result->best))) {
    forget(estimator);
    return false;
  }
  Ball ball = ball_rounded((bounds.lower + bounds.upper) / 2, (bounds.upper - bounds.lower) / 2);
  result_settle(result, ball_middle(ball));
  result->exact = false;
  result->error = ball.radius;
  result->method = context->method = METHOD_FLOATING_POINT;
  return true;
}
