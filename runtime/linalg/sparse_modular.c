/* Sparse linear systems of integers, modulo a prime just below 2^62. */
#include "runtime/linalg/sparse.h"

enum { PRIME_BITS = 62 };
#define PRIME_CEILING (UINT64_C(1) << PRIME_BITS)

/* For a sum below 2^126. 2^62 is a small number modulo the prime, so high bits fold down without a
   division. */
static uint64_t reduce(__uint128_t sum, uint64_t prime) {
  uint64_t shortfall = PRIME_CEILING - prime, low_bits = PRIME_CEILING - 1;
  sum = (__uint128_t)(uint64_t)(sum >> PRIME_BITS) * shortfall + ((uint64_t)sum & low_bits);
  uint64_t folded = (uint64_t)(sum >> PRIME_BITS) * shortfall + ((uint64_t)sum & low_bits);
  return folded >= prime ? folded - prime : folded;
}

static uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t prime) {
  return reduce((__uint128_t)a * b + c, prime);
}

/* `row` is all 0 before and after. False if the pivot is 0. */
static bool factor_row(const SparseIntegers *matrix, SparseFactors *factors, size_t step, uint64_t *row,
                       uint64_t *work) {
  const Elimination *plan = &factors->plan;
  uint64_t prime = factors->prime;
  uint32_t own = plan->order[step];
  EACH_EDGE (edge, matrix->pattern, own) {
    uint64_t *cell = &row[matrix->pattern->targets.items[edge]];
    *cell = (*cell + integer_remainder(matrix->weights[edge], prime)) % prime;
  }
  for (size_t entry = plan->first[step]; entry < plan->middle[step]; entry++) {
    uint64_t weight = row[plan->columns[entry]];
    uint32_t earlier = plan->step_of[plan->columns[entry]];
    for (size_t other = plan->middle[earlier]; other < plan->first[earlier + 1]; other++)
      row[plan->columns[other]] =
          multiply_add(weight, factors->weights[other], row[plan->columns[other]], prime);
    *work += plan->first[earlier + 1] - plan->middle[earlier];
  }
  uint64_t pivot = (integer_remainder(matrix->diagonal[own], prime) + prime - row[own]) % prime;
  factors->inverses[step] = modular_inverse(pivot, prime);
  row[own] = 0;
  for (size_t entry = plan->first[step]; entry < plan->first[step + 1]; entry++) {
    uint64_t *cell = &row[plan->columns[entry]];
    factors->weights[entry] =
        entry < plan->middle[step] ? *cell : multiply_add(*cell, factors->inverses[step], 0, prime);
    *cell = 0;
  }
  return pivot != 0;
}

static bool factor_rows(const SparseIntegers *matrix, Budget *budget, SparseFactors *factors) {
  uint64_t *row = memory_zeroed(factors->plan.count, sizeof *row);
  bool going = true;
  for (size_t step = 0; going && step < factors->plan.count; step++) {
    uint64_t work = 0;
    going = factor_row(matrix, factors, step, row, &work) && budget_spend(budget, 16 + work / 8);
  }
  free(row);
  return going;
}

bool sparse_factor(const SparseIntegers *matrix, Budget *budget, SparseFactors *factors) {
  static const uint64_t shortfalls[] = {57, 87, 117, 143, 153, 167, 171, 195};
  *factors = (SparseFactors){0};
  if (!elimination_plan(matrix->pattern, budget, &factors->plan)) return false;
  factors->weights = memory_new(factors->plan.first[factors->plan.count], sizeof(uint64_t));
  factors->inverses = memory_new(factors->plan.count, sizeof(uint64_t));
  for (size_t i = 0; i < COUNT_OF(shortfalls) && !budget->overrun; i++) {
    factors->prime = PRIME_CEILING - shortfalls[i];
    if (factor_rows(matrix, budget, factors)) return true;
  }
  return false;
}

void sparse_free(SparseFactors *factors) {
  elimination_free(&factors->plan);
  free(factors->weights);
  free(factors->inverses);
}

/* The products' upper and lower bits are summed apart, so that a whole row needs one reduction. */
static uint64_t add_terms(const SparseFactors *factors, uint64_t sum, size_t from, size_t to,
                          const uint64_t *x) {
  __uint128_t upper = 0, lower = sum;
  for (size_t entry = from; entry < to; entry++) {
    __uint128_t product = (__uint128_t)factors->weights[entry] * x[factors->plan.columns[entry]];
    upper += (uint64_t)(product >> 64);
    lower += (uint64_t)product;
  }
  uint64_t two_to_the_64 = (PRIME_CEILING - factors->prime) << (64 - PRIME_BITS);
  return reduce(upper * two_to_the_64 + lower, factors->prime);
}

void sparse_solve(const SparseFactors *factors, uint64_t *b) {
  const Elimination *plan = &factors->plan;
  for (size_t step = 0; step < plan->count; step++) {
    uint64_t sum = add_terms(factors, b[plan->order[step]], plan->first[step], plan->middle[step], b);
    b[plan->order[step]] = multiply_add(sum, factors->inverses[step], 0, factors->prime);
  }
  for (size_t step = plan->count; step--;)
    b[plan->order[step]] =
        add_terms(factors, b[plan->order[step]], plan->middle[step], plan->first[step + 1], b);
}
