/* Policy iteration or value iteration in floating point. Either is only a quick way to a good policy, after
   which the exact iteration seldom needs more than the one round that proves it optimal.

   Moves can differ by far less than a double can show: in a wide grid, only by the chance of drifting to a
   distant wall. So the values are refined as the solution of a linear system is. With V the values so far, a
   move's advantage c + P V - V is found exactly. The process whose costs are the advantages has the same
   optimal policies, and its values are what V still lacks. The adversary keeps to the picks that are best
   by V until the next refinement. */
#include <math.h>

#include "runtime/solve/mdp/process.h"

enum { FEWEST_STATES = 4, SPARE_ROUNDS = 50, MOST_SWEEPS = 100000 };
/* A refinement goes through all the outcomes, and an exact solve takes about the square of the states. It
   pays only if that is many times as much. */
enum { REFINEMENT_GAIN = 16 };
/* Moves that stay in doubt through some refinements are taken to tie. */
enum { MOST_REFINEMENTS = 64, MOST_IDLE_REFINEMENTS = 2 };
/* The values so far are whole numbers of a unit that lies so many bits below the last correction. */
enum { REFINED_BITS = 110 };

/* Differences below this share of a value may be rounding errors. */
static const double TOLERANCE = 1e-12;
/* Moves are in doubt within this share of the largest value. */
static const double DOUBT = 1e-8;
/* Nearer to 1, the series of adopt() would magnify those errors too much. */
static const double MOST_RECURRENCE = 0.999;

/* An outcome's numbers, converted once. */
typedef struct FloatOutcome {
  double probability, amount;
} FloatOutcome;

typedef struct FloatIteration {
  Process *process;
  double discount;
  FloatOutcome *outcomes;
  double *values;

  /* While it refines. */
  double *advantages; /* of each move, in place of the amounts; else NULL */
  double noise;       /* the values are then of both signs, and all err as much as the largest */
} FloatIteration;

static bool clearly_less(const FloatIteration *guess, double a, double b) {
  return a < b - TOLERANCE * fabs(b) - guess->noise;
}

static double largest_value(const FloatIteration *guess) {
  double largest = 0;
  for (uint32_t state = 0; state < guess->process->count; state++)
    largest = fmax(largest, fabs(guess->values[state]));
  return largest;
}

/* The fraction is cut off. */
static Number whole_number(double x) {
  mpq_t whole;
  mpq_init(whole);
  mpz_set_d(mpq_numref(whole), x);
  return number_take_mpq(whole);
}

/* Unless it refines, it also improves the adversary's picks. */
static double estimate(const FloatIteration *guess, const Outcome *outcome) {
  const Trees *trees = &guess->process->trees;
  double worth = 0;
  if (outcome->kind == OUTCOME_CERTAIN) {
    for (uint32_t i = 0; i < outcome->part_count; i++)
      worth += guess->values[trees->parts.items[outcome->first_part + i]];
    return guess->outcomes[outcome - trees->outcomes.items].amount + guess->discount * worth;
  }
  if (outcome->kind == OUTCOME_CHANCE) {
    EACH_BRANCH (branch, outcome)
      worth += guess->outcomes[branch - trees->outcomes.items].probability * estimate(guess, branch);
    return worth;
  }
  uint32_t *pick = &guess->process->picks[outcome - trees->outcomes.items];
  const Outcome *first = outcome + *pick;
  worth = estimate(guess, first);
  if (guess->advantages) return worth;
  EACH_BRANCH (branch, outcome) {
    double rival = branch == first ? worth : estimate(guess, branch);
    if (!clearly_less(guess, worth, rival)) continue;
    worth = rival;
    *pick = (uint32_t)(branch - outcome);
  }
  return worth;
}

static double estimate_move(const FloatIteration *guess, uint32_t move) {
  return estimate(guess, trees_root(&guess->process->trees, move)) +
         (guess->advantages ? guess->advantages[move] : 0);
}

static bool evaluate(FloatIteration *guess) {
  Process *process = guess->process;
  uint32_t stray;
  if (!process_is_discounted(process) &&
      (!ending_check(process, ADVERSARY_AS_PICKED, &stray) || stray < process->count))
    return false;
  LinearSystem chain = process_chain(process);
  for (uint32_t state = 0; guess->advantages && state < process->count; state++)
    if (process->choices[state] != NO_MOVE)
      number_replace(&chain.constants.items[state], whole_number(guess->advantages[process->choices[state]]));
  bool solved = linear_estimate(&chain, process->budget, guess->values);
  if (guess->advantages) guess->noise = TOLERANCE * largest_value(guess);
  linear_free(&chain);
  return solved;
}

/* Improves the adversary's replies to the present choices. Gives whether that raised a value. */
static bool improve_replies(FloatIteration *guess) {
  const Process *process = guess->process;
  bool changed = false;
  for (uint32_t state = 0; process->has_adversary && state < process->count; state++) {
    uint32_t move = process->choices[state];
    if (move != NO_MOVE) changed |= clearly_less(guess, guess->values[state], estimate_move(guess, move));
  }
  return changed;
}

/* Gives the state the worth of a better move. If the move may stay in the state, the improvement recurs, as a
 * geometric series. */
static void adopt(FloatIteration *guess, uint32_t state, uint32_t move, double worth) {
  double gain = worth - guess->values[state];
  guess->values[state] = worth;
  double ratio = (estimate_move(guess, move) - worth) / gain;
  if (ratio > 0 && ratio < MOST_RECURRENCE) guess->values[state] += gain * ratio / (1 - ratio);
}

/* A new value is used at once, so that a gain can travel far in one round; rounds run forwards and
   backwards. */
static bool improve(FloatIteration *guess, bool backwards) {
  Process *process = guess->process;
  bool changed = false;
  for (uint32_t i = 0; i < process->count; i++) {
    uint32_t state = backwards ? process->count - 1 - i : i;
    EACH_MOVE (move, process, state) {
      if (!process->allowed[move]) continue;
      double worth = estimate_move(guess, move);
      if (!clearly_less(guess, worth, guess->values[state])) continue;
      adopt(guess, state, move, worth);
      changed |= process->choices[state] != move;
      process->choices[state] = move;
    }
  }
  return changed;
}

/* Leaves in `kept` the last policy that could be evaluated. Gives whether nothing improves on that. */
static bool iterate(FloatIteration *guess, uint32_t *kept) {
  Process *process = guess->process;
  for (size_t round = 0; round < SPARE_ROUNDS + process->count / 8 && evaluate(guess); round++) {
    memcpy(kept, process->choices, process->count * sizeof *kept);
    if (!budget_spend(process->budget, process->trees.outcomes.count / 4)) return false;
    if (!improve_replies(guess) && !improve(guess, round % 2 == 0)) return true;
  }
  return false;
}

/* ---- Refinement ---- */

static size_t count_doubts(const FloatIteration *guess, double largest) {
  const Process *process = guess->process;
  size_t doubts = 0;
  for (uint32_t move = 0; move < process->move_count; move++) {
    uint32_t state = process->state_of[move];
    doubts += process->allowed[move] && move != process->choices[state] &&
              estimate_move(guess, move) - guess->values[state] < DOUBT * largest;
  }
  return doubts;
}

/* Adds the float values to the long ones, which are over `denominator`, in a finer unit. */
static void add_correction(const FloatIteration *guess, double largest, Number *values, Number *denominator) {
  int shift = ilogb(largest) < REFINED_BITS ? REFINED_BITS - ilogb(largest) : 0;
  Number factor = number_power(number_of_int(2), shift);
  for (uint32_t state = 0; state < guess->process->count; state++) {
    Number sum = whole_number(ldexp(guess->values[state], shift));
    if (!number_is_none(values[state])) number_add_product(&sum, values[state], factor);
    number_replace(&values[state], sum);
  }
  number_replace(denominator, number_multiply(*denominator, factor));
  number_release(factor);
}

/* In the values' unit. One that is far too large to matter is cut down, to keep it finite. */
static double advantage_of(ScaledEvaluator *evaluator, Number value) {
  enum { LARGEST_EXPONENT = 600 };
  ScaledWorth *worth = &evaluator->move;
  NumberView view;
  mpz_mul(worth->below, worth->below, evaluator->discount_below);
  mpz_submul(worth->above, worth->below, integers_view(value, &view));
  long above, below;
  double ratio = mpz_get_d_2exp(&above, worth->above) / mpz_get_d_2exp(&below, worth->below);
  return scalbln(ratio, above - below < LARGEST_EXPONENT ? above - below : LARGEST_EXPONENT);
}

static bool find_advantages(FloatIteration *guess, const Number *values, Number denominator) {
  const Process *process = guess->process;
  const Trees *trees = &process->trees;
  if (!guess->advantages) {
    guess->advantages = memory_zeroed(process->move_count, sizeof *guess->advantages);
    for (size_t at = 0; at < trees->outcomes.count; at++) guess->outcomes[at].amount = 0;
  }
  ScaledEvaluator evaluator;
  scaled_start(&evaluator);
  scaled_use_values(&evaluator, values, denominator, process->objective.discount);
  bool going = true;
  for (uint32_t move = 0; going && move < process->move_count; move++) {
    const Outcome *root = trees_root(trees, move);
    uint32_t *picks = process->has_adversary ? process->picks + trees->moves.items[move].outcome : NULL;
    if (process->allowed[move] && scaled_move(&evaluator, root, trees->parts.items, picks))
      guess->advantages[move] = advantage_of(&evaluator, values[process->state_of[move]]);
    going = budget_spend(process->budget, scaled_work(&evaluator, root->size));
  }
  scaled_free(&evaluator);
  return going;
}

static void refine(FloatIteration *guess, uint32_t *kept) {
  const Process *process = guess->process;
  bool pays = process->trees.outcomes.count / process->count <= process->count / REFINEMENT_GAIN;
  if (!pays && !process->budget->eager) return;
  Number *values = memory_zeroed(process->count, sizeof *values), denominator = NUMBER_ONE;
  for (size_t round = 0, fewest = SIZE_MAX, idle = 0; round < MOST_REFINEMENTS; round++) {
    double largest = largest_value(guess);
    size_t doubts = count_doubts(guess, largest);
    idle = doubts < fewest ? 0 : idle + 1;
    if (doubts < fewest) fewest = doubts;
    if (!doubts || !isnormal(largest) || idle == MOST_IDLE_REFINEMENTS) break;
    add_correction(guess, largest, values, &denominator);
    if (!find_advantages(guess, values, denominator) || !iterate(guess, kept)) break;
  }
  number_free_array(values, process->count);
  number_release(denominator);
}

/* ---- Value iteration ---- */

/* Gives the state the worth of its best move, and gives the share by which that changes its value. */
static double back_up(FloatIteration *guess, uint32_t state, uint32_t *choice) {
  const Process *process = guess->process;
  double best = INFINITY, before = guess->values[state];
  EACH_MOVE (move, process, state) {
    double worth = process->allowed[move] ? estimate_move(guess, move) : INFINITY;
    if (!(worth < best)) continue;
    best = worth;
    *choice = move;
  }
  guess->values[state] = best;
  return best == before ? 0 : fabs(best - before) / fmax(fabs(best), fabs(before));
}

/* Value iteration from 0, until the values stand still. Leaves in `greedy` the moves that they favour. */
static void iterate_values(FloatIteration *guess, uint32_t *greedy) {
  const Process *process = guess->process;
  double change = 1;
  for (size_t sweep = 0; change > TOLERANCE && sweep < MOST_SWEEPS; sweep++) {
    change = 0;
    for (uint32_t state = process->count; state--;)
      if (greedy[state] != NO_MOVE) change = fmax(change, back_up(guess, state, &greedy[state]));
    if (!budget_spend(process->budget, 1 + process->trees.outcomes.count / 4)) return;
  }
}

/* ---- Either ---- */

static bool surely_ends(Process *process) {
  uint32_t stray;
  return ending_check(process, ADVERSARY_RESISTS, &stray) && stray == process->count;
}

bool guess_policy(Process *process) {
  if ((process->count < FEWEST_STATES && !process->by_values) || process->move_count == process->count ||
      process_branches(process))
    return true;
  const Trees *trees = &process->trees;
  FloatIteration guess = {process, number_to_double(process->objective.discount),
                          memory_new(trees->outcomes.count, sizeof(FloatOutcome)),
                          .values = memory_zeroed(process->count, sizeof(double))};
  for (size_t at = 0; at < trees->outcomes.count; at++)
    if (process->allowed[process->move_of[at]])
      guess.outcomes[at] = (FloatOutcome){number_to_double(trees->outcomes.items[at].probability),
                                          number_to_double(trees->outcomes.items[at].amount)};
  size_t size = process->count * sizeof *process->choices;
  uint32_t *first = memory_copy(process->choices, size, 1), *last = memory_copy(process->choices, size, 1);
  if (process->by_values)
    iterate_values(&guess, last);
  else if (iterate(&guess, last))
    refine(&guess, last);
  memcpy(process->choices, last, size);
  if (process->has_adversary && !process_is_discounted(process) && !surely_ends(process))
    memcpy(process->choices, first, size);
  free(first);
  free(last);
  free(guess.outcomes);
  free(guess.values);
  free(guess.advantages);
  return !process->budget->overrun;
}
