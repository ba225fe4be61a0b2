#include "tests/helpers/brute_policies.h"

enum { MOST = BRUTE_MOST_STATES, MOST_OUTCOMES = 64 };

typedef struct Pair {
  const NatureSpace *space;
  Number discount;
  uint32_t moves[MOST];
  uint32_t picks[MOST][MOST_OUTCOMES]; /* the ordinal of the adversary's branch */
} Pair;

/* Row i is the equation of state i, with its constant last. */
typedef struct Chain {
  Number rows[MOST][MOST + 1];
  bool reaches[MOST][MOST], ends[MOST], dies[MOST];
} Chain;

static void add_product(Number *sum, Number a, Number b) {
  Number product = number_multiply(a, b);
  number_replace(sum, number_add(*sum, product));
  number_release(product);
}

static void add_outcome(const Pair *pair, size_t state, uint32_t at, Number chance, Chain *chain) {
  const Expansion *expansion = &pair->space->states[state];
  const Outcome *outcome = &expansion->outcomes.items[at];
  for (uint32_t branch = at + 1, i = 0; branch < at + outcome->size; i++) {
    const Outcome *next = &expansion->outcomes.items[branch];
    if (outcome->kind == OUTCOME_CHANCE || i == pair->picks[state][at])
      add_outcome(pair, state, branch, number_multiply(chance, next->probability), chain);
    branch += next->size;
  }
  if (outcome->kind != OUTCOME_CERTAIN) return;
  if (number_is_infinite(outcome->amount)) {
    chain->dies[state] = true;
    return;
  }
  add_product(&chain->rows[state][MOST], chance, outcome->amount);
  chain->ends[state] |= !outcome->part_count;
  if (!outcome->part_count) return;
  Word next = expansion->successors.items[outcome->first_part];
  add_product(&chain->rows[state][next], number_negate(chance), pair->discount);
  chain->reaches[state][next] = true;
}

static void write_row(const Pair *pair, size_t state, Chain *chain) {
  const Expansion *expansion = &pair->space->states[state];
  for (size_t column = 0; column <= MOST; column++)
    chain->rows[state][column] = number_of_int(column == state);
  chain->reaches[state][state] = true;
  if (expansion->move_count) {
    add_outcome(pair, state, expansion->moves.items[pair->moves[state]].outcome, NUMBER_ONE, chain);
  } else if (expansion->terminal && !number_is_infinite(expansion->terminal_amount)) {
    chain->ends[state] = true;
    chain->rows[state][MOST] = expansion->terminal_amount;
  } else {
    chain->dies[state] = true;
  }
}

static void find_infeasible(Chain *chain, size_t count, bool must_end, bool *infeasible) {
  for (size_t via = 0; via < count; via++)
    for (size_t a = 0; a < count; a++)
      for (size_t b = 0; b < count; b++)
        chain->reaches[a][b] |= chain->reaches[a][via] && chain->reaches[via][b];
  for (size_t b = 0; b < count; b++) {
    bool can_end = !must_end;
    for (size_t c = 0; c < count; c++) can_end |= chain->reaches[b][c] && chain->ends[c];
    for (size_t a = 0; a < count; a++) infeasible[a] |= chain->reaches[a][b] && (chain->dies[b] || !can_end);
  }
}

static void eliminate(Chain *chain, size_t count, size_t pivot) {
  for (size_t row = 0; row < count; row++) {
    if (row == pivot || !number_sign(chain->rows[row][pivot])) continue;
    Number factor = number_divide(chain->rows[row][pivot], chain->rows[pivot][pivot]);
    number_replace(&factor, number_negate(factor));
    for (size_t column = 0; column <= MOST; column++)
      add_product(&chain->rows[row][column], factor, chain->rows[pivot][column]);
    number_release(factor);
  }
}

static void raise_to_pair(const Pair *pair, Number *worst) {
  size_t count = pair->space->count;
  Chain chain = {0};
  bool infeasible[MOST] = {false};
  for (size_t state = 0; state < count; state++) write_row(pair, state, &chain);
  find_infeasible(&chain, count, number_equal(pair->discount, NUMBER_ONE), infeasible);
  for (size_t pivot = 0; pivot < count; pivot++)
    if (!infeasible[pivot]) eliminate(&chain, count, pivot);
  for (size_t state = 0; state < count; state++) {
    Number *row = chain.rows[state];
    Number value = infeasible[state] ? NUMBER_INFINITY : number_divide(row[MOST], row[state]);
    if (number_less(worst[state], value)) number_replace(&worst[state], number_retain(value));
    number_release(value);
    for (size_t column = 0; column <= MOST; column++) number_release(row[column]);
  }
}

/* Both count like an odometer, and give false on coming round to the start. */
static bool next_picks(Pair *pair) {
  for (size_t state = 0; state < pair->space->count; state++) {
    const Expansion *expansion = &pair->space->states[state];
    if (!expansion->move_count) continue;
    const Outcome *outcomes = expansion->outcomes.items;
    uint32_t root = expansion->moves.items[pair->moves[state]].outcome;
    for (uint32_t at = root; at < root + outcomes[root].size; at++) {
      if (outcomes[at].kind != OUTCOME_ADVERSARY) continue;
      uint32_t branches = 0;
      for (uint32_t branch = at + 1; branch < at + outcomes[at].size; branch += outcomes[branch].size)
        branches++;
      if (++pair->picks[state][at] < branches) return true;
      pair->picks[state][at] = 0;
    }
  }
  return false;
}

static bool next_policy(Pair *pair) {
  for (size_t state = 0; state < pair->space->count; state++) {
    if (++pair->moves[state] < pair->space->states[state].move_count) return true;
    pair->moves[state] = 0;
  }
  return false;
}

static void lower_to_policy(Pair *pair, Number *values) {
  Number worst[MOST];
  for (size_t state = 0; state < MOST; state++) worst[state] = NUMBER_MINUS_INFINITY;
  do raise_to_pair(pair, worst);
  while (next_picks(pair));
  for (size_t state = 0; state < pair->space->count; state++) {
    if (number_less(worst[state], values[state])) number_replace(&values[state], number_retain(worst[state]));
    number_release(worst[state]);
  }
}

void brute_policies(const NatureSpace *space, const uint32_t *only, Number values[BRUTE_MOST_STATES]) {
  bool average = space->space.objective.total == TOTAL_AVERAGE;
  Number shortfall = number_power(number_of_int(2), -100);
  Pair pair = {.space = space,
               .discount =
                   average ? number_subtract(NUMBER_ONE, shortfall) : space->space.objective.discount};
  for (size_t state = 0; state < MOST; state++) values[state] = NUMBER_INFINITY;
  if (only) memcpy(pair.moves, only, space->count * sizeof *only);
  do lower_to_policy(&pair, values);
  while (!only && next_policy(&pair));
  for (size_t state = 0; average && state < MOST; state++)
    number_replace(&values[state], number_multiply(values[state], shortfall));
  number_release(shortfall);
  number_release(pair.discount);
}
