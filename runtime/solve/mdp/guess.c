/* Policy iteration or value iteration in floating point. Either is only a quick way to a good policy, after
   which the exact iteration seldom needs more than the one round that proves it optimal. */
#include <math.h>

#include "runtime/solve/mdp/process.h"

enum { FEWEST_STATES = 4, SPARE_ROUNDS = 50, MOST_SWEEPS = 100000 };

/* Differences below this share of a value may be rounding errors. */
static const double TOLERANCE = 1e-12;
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
} FloatIteration;

static bool clearly_less(double a, double b) {
  return a < b - TOLERANCE * fabs(b);
}

/* It also improves the adversary's picks. */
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
  EACH_BRANCH (branch, outcome) {
    double rival = branch == first ? worth : estimate(guess, branch);
    if (!clearly_less(worth, rival)) continue;
    worth = rival;
    *pick = (uint32_t)(branch - outcome);
  }
  return worth;
}

static bool evaluate(FloatIteration *guess) {
  Process *process = guess->process;
  uint32_t stray;
  if (!process_is_discounted(process) &&
      (!ending_check(process, ADVERSARY_AS_PICKED, &stray) || stray < process->count))
    return false;
  LinearSystem chain = process_chain(process);
  bool solved = linear_estimate(&chain, process->budget, guess->values);
  linear_free(&chain);
  return solved;
}

/* Improves the adversary's replies to the present choices. Gives whether that raised a value. */
static bool improve_replies(FloatIteration *guess) {
  const Process *process = guess->process;
  bool changed = false;
  for (uint32_t state = 0; process->has_adversary && state < process->count; state++) {
    uint32_t move = process->choices[state];
    if (move != NO_MOVE)
      changed |= clearly_less(guess->values[state], estimate(guess, trees_root(&process->trees, move)));
  }
  return changed;
}

/* Gives the state the worth of a better move. If the move may stay in the state, the improvement recurs, as a
 * geometric series. */
static void adopt(FloatIteration *guess, uint32_t state, uint32_t move, double worth) {
  double gain = worth - guess->values[state];
  guess->values[state] = worth;
  double ratio = (estimate(guess, trees_root(&guess->process->trees, move)) - worth) / gain;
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
      double worth = estimate(guess, trees_root(&process->trees, move));
      if (!clearly_less(worth, guess->values[state])) continue;
      adopt(guess, state, move, worth);
      changed |= process->choices[state] != move;
      process->choices[state] = move;
    }
  }
  return changed;
}

/* Leaves in `kept` the last policy that could be evaluated. */
static void iterate(FloatIteration *guess, uint32_t *kept) {
  Process *process = guess->process;
  for (size_t round = 0; round < SPARE_ROUNDS + process->count / 8 && evaluate(guess); round++) {
    memcpy(kept, process->choices, process->count * sizeof *kept);
    if (!budget_spend(process->budget, process->trees.outcomes.count / 4)) return;
    if (!improve_replies(guess) && !improve(guess, round % 2 == 0)) return;
  }
}

/* Gives the state the worth of its best move, and gives the share by which that changes its value. */
static double back_up(FloatIteration *guess, uint32_t state, uint32_t *choice) {
  const Process *process = guess->process;
  double best = INFINITY, before = guess->values[state];
  EACH_MOVE (move, process, state) {
    double worth = process->allowed[move] ? estimate(guess, trees_root(&process->trees, move)) : INFINITY;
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
                          memory_zeroed(process->count, sizeof(double))};
  for (size_t at = 0; at < trees->outcomes.count; at++)
    if (process->allowed[process->move_of[at]])
      guess.outcomes[at] = (FloatOutcome){number_to_double(trees->outcomes.items[at].probability),
                                          number_to_double(trees->outcomes.items[at].amount)};
  size_t size = process->count * sizeof *process->choices;
  uint32_t *first = memory_copy(process->choices, size, 1), *last = memory_copy(process->choices, size, 1);
  (process->by_values ? iterate_values : iterate)(&guess, last);
  memcpy(process->choices, last, size);
  if (process->has_adversary && !process_is_discounted(process) && !surely_ends(process))
    memcpy(process->choices, first, size);
  free(first);
  free(last);
  free(guess.outcomes);
  free(guess.values);
  return !process->budget->overrun;
}
