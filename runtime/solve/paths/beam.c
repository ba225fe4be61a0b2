#include "runtime/solve/paths/beam.h"

#include <math.h>

#include "support/heap.h"

enum {
  FIRST_DEPTH = 1 << 12, /* among endless states a round may never end by itself */
  MOST_BYTES = 1 << 27,
};

/* A successor that may enter the next layer. */
typedef struct BeamCandidate {
  Number promise; /* its optimistic total or, where nothing bounds that, the total if play ended here */
  Number spent;
  double priced; /* the promise plus the prices of its ranks, in a round that has prices; else 0 */
  uint32_t lot;  /* settles ties: the written order would keep all of a layer in one corner */
  StateId parent;
  uint32_t index; /* of its state */
  bool is_bounded;
} BeamCandidate;

/* How a round thins out a layer. */
typedef enum Thinning { KEEP_THE_BEST, KEEP_A_SPREAD, KEEP_THE_CHEAPEST, THINNING_COUNT } Thinning;

/* What a unit of one rank is taken to be worth: a Lagrange multiplier, found by trial. */
typedef struct Price {
  double promises, ranks; /* how far each has varied; their ratio is the scale of the price */
  double factor, best_factor;
} Price;

struct Beam {
  const PathSolver *solver;
  const Space *space;
  SolveContext *context;
  const Word *start;
  Thinning thinning, leader; /* of this round, and of the latest that found a plan */
  uint32_t rounds[THINNING_COUNT];
  size_t efforts[THINNING_COUNT]; /* the sum of those rounds' widths */
  Price *prices;                  /* by rank */
  size_t width, depth, most_depth;
  bool is_in_round;
  LabelSet set;
  StateId next; /* the layer is the labels from here on */
  ARRAY(BeamCandidate) candidates;
  StateList candidate_states;
  Ranking ranking;
  Expansion expansion;
  Number left_out; /* NUMBER_NONE while nothing is */
  Number total;    /* of the latest plan */
};

Beam *beam_new(const PathSolver *solver, SolveContext *context, const Word *start) {
  const Space *space = solver->space;
  Beam beam = {solver,
               space,
               context,
               start,
               .prices = memory_zeroed(space->preference.count, sizeof(Price)),
               .most_depth = FIRST_DEPTH,
               .ranking = {space->preference, .words = space->words}};
  return memory_copy(&beam, 1, sizeof beam);
}

static inline bool precedes(const void *first, const void *second) {
  const BeamCandidate *a = first, *b = second;
  if (a->priced != b->priced) return a->priced < b->priced;
  int order = number_compare(a->promise, b->promise);
  return order ? order < 0 : a->lot < b->lot;
}

static void candidate_release(const BeamCandidate *candidate) {
  number_release(candidate->promise);
  number_release(candidate->spent);
}

static void leave_out_candidates(Beam *beam) {
  ARRAY_EACH (candidate, &beam->candidates) {
    Number optimistic = candidate->is_bounded ? candidate->promise : NUMBER_MINUS_INFINITY;
    if (number_is_none(beam->left_out) || number_less(optimistic, beam->left_out))
      number_replace(&beam->left_out, number_retain(optimistic));
    candidate_release(candidate);
  }
  beam->candidates.count = beam->candidate_states.count = 0;
}

void beam_free(Beam *beam) {
  if (!beam) return;
  leave_out_candidates(beam);
  ARRAY_FREE(&beam->candidates);
  ARRAY_FREE(&beam->candidate_states);
  labels_free(&beam->set);
  ranking_free(&beam->ranking);
  expansion_free(&beam->expansion);
  number_release(beam->left_out);
  number_release(beam->total);
  free(beam->prices);
  free(beam);
}

size_t beam_bytes(const Beam *beam) {
  enum { BYTES_PER_LABEL = 64 };
  size_t state_bytes = beam->space->words * sizeof(Word);
  return beam->set.labels.count * (BYTES_PER_LABEL + 2 * state_bytes) +
         beam->candidates.capacity * (sizeof(BeamCandidate) + state_bytes);
}

/* ---- A layer ---- */

/* As search_estimate(), but a hopeless state is left for the method proper to look into. */
static bool estimate_rest(const Beam *beam, const Word *state, Number *estimate) {
  const Space *space = beam->space;
  Number floor = beam->solver->floor;
  *estimate = NUMBER_MINUS_INFINITY;
  if (space->bound && !space->bound(space->context, state, estimate))
    return solve_fail(beam->context, FAILURE_MODEL, state);
  if (!number_is_none(floor) && number_less(*estimate, floor)) number_replace(estimate, number_retain(floor));
  return true;
}

static bool offer(Beam *beam, const Word *state, StateId parent, Number spent, Number incumbent) {
  const Objective *objective = &beam->space->objective;
  size_t words = beam->space->words;
  Number estimate;
  if (!estimate_rest(beam, state, &estimate)) return false;
  bool is_bounded = estimate.bits != NUMBER_MINUS_INFINITY.bits || objective->total == TOTAL_MAX;
  Number promise = total_join(objective, spent, is_bounded ? estimate : objective->empty);
  number_release(estimate);
  if (number_is_none(promise) || (is_bounded && !total_better(objective, promise, incumbent))) {
    number_release(promise);
    return true;
  }
  uint32_t lot = (uint32_t)(hash_join(words_hash(state, words), beam->width) >> 32);
  BeamCandidate candidate = {
      promise, number_retain(spent), 0, lot, parent, (uint32_t)beam->candidates.count, is_bounded};
  state_list_add(&beam->candidate_states, state, words);
  ARRAY_PUSH(&beam->candidates, candidate);
  return true;
}

static BeamEvent expand_next(Beam *beam, Number incumbent) {
  const Objective *objective = &beam->space->objective;
  const Expansion *expansion = &beam->expansion;
  StateId id = beam->next++;
  if (!beam->set.labels.items[id].is_open) return BEAM_PAUSED;
  Number so_far = beam->set.labels.items[id].spent;
  if (!solve_expand(beam->context, labels_state(&beam->set, id), &beam->expansion)) return BEAM_FAILED;
  if (expansion->terminal) {
    number_replace(&beam->total, total_join(objective, so_far, total_of_ending(objective, expansion)));
    if (!total_better(objective, beam->total, incumbent)) return BEAM_PAUSED;
    beam->leader = beam->thinning;
    for (size_t i = 0; beam->leader == KEEP_THE_CHEAPEST && i < beam->space->preference.count; i++)
      beam->prices[i].best_factor = beam->prices[i].factor;
    return BEAM_FOUND_PLAN;
  }
  bool ok = true;
  for (size_t move = 0; ok && move < expansion->move_count; move++) {
    Transition step = transition_at(beam->space, expansion, move);
    Number spent = total_join(objective, so_far, step.amount);
    ok = number_is_none(spent) || offer(beam, step.parts, id, spent, incumbent);
    number_release(spent);
  }
  return ok ? BEAM_PAUSED : BEAM_FAILED;
}

static double finite_or_zero(double x) {
  return isfinite(x) ? x : 0;
}

/* The first round with prices also learns their scale. */
static bool price_candidates(Beam *beam) {
  size_t count = beam->candidates.count, rank_count = beam->space->preference.count;
  if (!ranking_set(&beam->ranking, beam->context, beam->candidate_states.items, count)) return false;
  BeamCandidate *candidates = beam->candidates.items;
  for (size_t i = 0; i < count; i++)
    candidates[i].priced = finite_or_zero(number_to_double(candidates[i].promise));
  for (size_t r = 0; r < rank_count; r++) {
    if (preference_is_of_sets(&beam->space->preference, r)) continue;
    Price *price = &beam->prices[r];
    const Number *ranks = beam->ranking.ranks.items + r;
    for (size_t i = 1; beam->rounds[KEEP_THE_CHEAPEST] == 1 && i < count; i++) {
      price->promises += finite_or_zero(
          fabs(number_to_double(candidates[i].promise) - number_to_double(candidates->promise)));
      price->ranks +=
          finite_or_zero(fabs(number_to_double(ranks[i * rank_count]) - number_to_double(*ranks)));
    }
    double each = price->factor * price->promises / price->ranks / (double)rank_count;
    for (size_t i = 0; i < count; i++)
      candidates[i].priced += finite_or_zero(each * number_to_double(ranks[i * rank_count]));
  }
  return true;
}

static void heap_up_candidates(Beam *beam) {
  size_t count = beam->candidates.count;
  for (beam->candidates.count = 0; beam->candidates.count < count;) {
    BeamCandidate candidate = beam->candidates.items[beam->candidates.count];
    HEAP_ADD(&beam->candidates, &candidate, precedes);
  }
}

/* Leaves so many of the layer's labels open, evenly spaced from the most promising to the least. */
static void keep_a_spread(Beam *beam, size_t width) {
  uint64_t count = beam->set.labels.count - beam->next, kept = 0;
  if (count <= width) return;
  for (uint64_t i = 0; i < count; i++) {
    bool keeps = i * (width - 1) >= kept * (count - 1);
    beam->set.labels.items[beam->next + i].is_open = keeps;
    kept += keeps;
  }
  number_replace(&beam->left_out, NUMBER_MINUS_INFINITY);
}

/* The best candidates become the next layer, apart from those that the round has reached as well before. */
static bool choose_layer(Beam *beam) {
  LabelSet *set = &beam->set;
  size_t width = beam->depth++ < beam->most_depth ? beam->width : 0;
  size_t most = width && beam->thinning == KEEP_A_SPREAD ? SIZE_MAX : width;
  bool ok = beam->thinning != KEEP_THE_CHEAPEST || price_candidates(beam);
  heap_up_candidates(beam);
  while (ok && beam->candidates.count && set->labels.count - beam->next < most) {
    BeamCandidate best = beam->candidates.items[0];
    HEAP_REMOVE_FIRST(&beam->candidates, precedes);
    ok =
        ranking_set(&beam->ranking, beam->context, beam->candidate_states.items + best.index * set->words, 1);
    if (ok) {
      RankedState ranked = ranking_at(&beam->ranking, 0);
      StateId front = labels_front(set, ranked.key);
      if (!rival_dominates(set, labels_rival(set, front, ranked.ranks, best.spent), best.spent))
        labels_add(set, front, ranked, best.parent, number_retain(best.spent));
    }
    candidate_release(&best);
  }
  leave_out_candidates(beam);
  keep_a_spread(beam, width);
  return ok;
}

/* ---- Rounds ---- */

/* The kind of round that found the best plan gets most of the effort. */
static Thinning next_thinning(const Beam *beam, Number incumbent) {
  enum { LEAD = 16 };
  Thinning next = beam->leader;
  size_t least = beam->efforts[next] / (number_is_none(incumbent) ? 1 : LEAD);
  for (Thinning kind = 0; beam->space->preference.count && kind < THINNING_COUNT; kind++)
    if (beam->efforts[kind] < least || !beam->efforts[kind]) least = beam->efforts[next = kind];
  return next;
}

static const double PRICE_STEPS[] = {2, 1.4, 1.15, 1.05, 1.02, 4};
enum { ROUNDS_OF_A_WIDTH = 2 * COUNT_OF(PRICE_STEPS) };

/* Each step is tried up and down from the best prices so far. Several prices do not always move together. */
static void vary_prices(Beam *beam, uint32_t round) {
  for (size_t i = 0; i < beam->space->preference.count; i++) {
    Price *price = &beam->prices[i];
    if (!round) {
      price->factor = price->best_factor = 1;
      continue;
    }
    uint32_t pair = (round - 1) / 2;
    double step = PRICE_STEPS[pair % COUNT_OF(PRICE_STEPS)];
    bool rises = (round + (pair < COUNT_OF(PRICE_STEPS) ? 0 : hash_join(pair, i) >> 63)) % 2;
    price->factor = rises ? price->best_factor * step : price->best_factor / step;
  }
}

static BeamEvent start_round(Beam *beam, Number incumbent) {
  const Space *space = beam->space;
  if (beam->width && number_is_none(beam->left_out)) return BEAM_IS_SPENT;
  if (beam->depth > beam->most_depth) beam->most_depth *= 4;
  beam->thinning = next_thinning(beam, incumbent);
  uint32_t round = beam->rounds[beam->thinning]++;
  bool has_prices = beam->thinning == KEEP_THE_CHEAPEST;
  if (has_prices) vary_prices(beam, round);
  beam->width = (size_t)1 << (has_prices ? round / ROUNDS_OF_A_WIDTH : round);
  beam->efforts[beam->thinning] += beam->width;
  beam->depth = beam->next = 0;
  beam->is_in_round = true;
  number_replace(&beam->left_out, NUMBER_NONE);
  labels_free(&beam->set);
  beam->set = labels_new(space->words, space->preference, &space->objective, beam->solver->ties);
  return offer(beam, beam->start, STATE_NONE, total_identity(&space->objective), incumbent) ? BEAM_PAUSED
                                                                                            : BEAM_FAILED;
}

static BeamEvent go_on(Beam *beam, Number incumbent) {
  if (beam_bytes(beam) > MOST_BYTES) return BEAM_IS_SPENT;
  if (!beam->is_in_round) return start_round(beam, incumbent);
  if (beam->next < beam->set.labels.count) return expand_next(beam, incumbent);
  if (beam->candidates.count) return choose_layer(beam) ? BEAM_PAUSED : BEAM_FAILED;
  beam->is_in_round = false;
  return BEAM_ENDED_ROUND;
}

BeamEvent beam_run(Beam *beam, Number incumbent, uint64_t most_expansions) {
  BeamEvent event = BEAM_PAUSED;
  while (event == BEAM_PAUSED && beam->context->expansions < most_expansions) event = go_on(beam, incumbent);
  return event;
}

Number beam_plan(const Beam *beam, StateList *path) {
  labels_path(&beam->set, beam->next - 1, path);
  return beam->total;
}

Number beam_left_out(const Beam *beam) {
  return number_is_none(beam->left_out) ? NUMBER_INFINITY : beam->left_out;
}
