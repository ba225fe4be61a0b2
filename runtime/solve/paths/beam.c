#include "runtime/solve/paths/beam.h"

#include "support/heap.h"

enum {
  FIRST_DEPTH = 1 << 12, /* among endless states a round may never end by itself */
  MOST_BYTES = 1 << 27,
};

/* A successor that may enter the next layer. */
typedef struct BeamCandidate {
  Number promise; /* its optimistic total or, where nothing bounds that, the total if play ended here */
  Number spent;
  uint32_t lot; /* settles ties: the written order would keep all of a layer in one corner */
  StateId parent;
  uint32_t index; /* of its state */
  bool is_bounded;
} BeamCandidate;

struct Beam {
  const PathSolver *solver;
  const Space *space;
  SolveContext *context;
  const Word *start;
  size_t width, depth, most_depth; /* the width is 0 before the first round */
  bool is_in_round;
  LabelSet set;
  StateId next;                    /* the layer is the labels from here on */
  ARRAY(BeamCandidate) candidates; /* a heap */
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
               .most_depth = FIRST_DEPTH,
               .ranking = {space->preference, .words = space->words}};
  return memory_copy(&beam, 1, sizeof beam);
}

static inline bool precedes(const void *first, const void *second) {
  const BeamCandidate *a = first, *b = second;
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
  BeamCandidate candidate = {promise,
                             number_retain(spent),
                             (uint32_t)(hash_join(words_hash(state, words), beam->width) >> 32),
                             parent,
                             (uint32_t)beam->candidates.count,
                             is_bounded};
  state_list_add(&beam->candidate_states, state, words);
  HEAP_ADD(&beam->candidates, &candidate, precedes);
  return true;
}

static BeamEvent expand_next(Beam *beam, Number incumbent) {
  const Objective *objective = &beam->space->objective;
  const Expansion *expansion = &beam->expansion;
  StateId id = beam->next++;
  Number so_far = beam->set.labels.items[id].spent;
  if (!solve_expand(beam->context, labels_state(&beam->set, id), &beam->expansion)) return BEAM_FAILED;
  if (expansion->terminal) {
    number_replace(&beam->total, total_join(objective, so_far, total_of_ending(objective, expansion)));
    return total_better(objective, beam->total, incumbent) ? BEAM_FOUND_PLAN : BEAM_PAUSED;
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

/* The best candidates become the next layer, apart from those that the round has reached as well before. */
static bool choose_layer(Beam *beam) {
  LabelSet *set = &beam->set;
  size_t width = beam->depth++ < beam->most_depth ? beam->width : 0;
  bool ok = true;
  while (ok && beam->candidates.count && set->labels.count - beam->next < width) {
    BeamCandidate best = beam->candidates.items[0];
    HEAP_REMOVE_FIRST(&beam->candidates, precedes);
    ok =
        ranking_set(&beam->ranking, beam->context, beam->candidate_states.items + best.index * set->words, 1);
    if (ok) {
      RankedState ranked = ranking_at(&beam->ranking, 0);
      StateId front = labels_front(set, ranked.key);
      if (!rival_dominates(set, labels_rival(set, front, ranked.ranks), best.spent))
        labels_add(set, front, ranked, best.parent, number_retain(best.spent));
    }
    candidate_release(&best);
  }
  leave_out_candidates(beam);
  return ok;
}

/* ---- Rounds ---- */

static BeamEvent start_round(Beam *beam, Number incumbent) {
  const Space *space = beam->space;
  if (beam->width && number_is_none(beam->left_out)) return BEAM_IS_SPENT;
  if (beam->depth > beam->most_depth) beam->most_depth *= 4;
  beam->width = beam->width ? 2 * beam->width : 1;
  beam->depth = beam->next = 0;
  beam->is_in_round = true;
  number_replace(&beam->left_out, NUMBER_NONE);
  labels_free(&beam->set);
  beam->set = labels_new(space->words, space->preference.count, &space->objective, beam->solver->ties);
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
