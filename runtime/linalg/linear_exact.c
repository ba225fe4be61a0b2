/* The exact solution, by lifting twice.

   The first pass keeps only a few random sums of the unknowns, and reconstructs those as fractions, which
   gives the common denominator D. The second solves for D * x. That is a vector of integers, so its digits
   come to an end and leave nothing over, which proves it right. So no unknown needs a long division or
   a gcd. */
#include "runtime/linalg/linear.h"
#include "runtime/linalg/sparse.h"
#include "support/random.h"

/* How many random sums ("probes") are kept. A single one would miss a factor 2 of the denominator half the
 * time. */
enum { PROBES = 8 };
/* A constant of more words than this is replaced by a short one while the denominator is sought. */
enum { SHORT_CONSTANT = 4 };

typedef struct Lifter {
  Budget *budget;
  size_t count;
  SparseIntegers matrix;
  SparseFactors factors;
  mpz_t *constants;
  size_t longest; /* of them, in words */
  Random random;

  /* Of a pass, which solves A y = multiplier * right. */
  mpz_t *right;
  mpz_t multiplier; /* its digits that have not been fed in yet */
  mpz_t power;      /* of the prime: the place of the next digits */
  mpz_t *residuals;
  uint64_t *digits;
  size_t steps;
} Lifter;

/* Makes row i whole, and gives the factor that it took. */
static Number clear_row(const LinearSystem *system, size_t row, SparseIntegers *matrix) {
  size_t first = system->pattern.first.items[row], count = digraph_degree(&system->pattern, row);
  Number *weights = memory_new(count, sizeof *weights);
  for (size_t i = 0; i < count; i++) weights[i] = number_retain(system->weights.items[first + i]);
  Number factor = integers_clear_denominators(weights, count);
  NumberView view;
  for (size_t i = 0; i < count; i++) mpz_set(matrix->weights[first + i], integers_view(weights[i], &view));
  mpz_set(matrix->diagonal[row], integers_view(factor, &view));
  number_free_array(weights, count);
  return factor;
}

/* Gives the factor by which the lifter's unknowns are greater than the system's. */
static Number start_lifter(Lifter *lifter, const LinearSystem *system, Budget *budget) {
  size_t count = system->constants.count;
  *lifter = (Lifter){budget,
                     count,
                     {&system->pattern, integers_new(count), integers_new(system->weights.count)},
                     .constants = integers_new(count),
                     .residuals = integers_new(count),
                     .digits = memory_new(count, sizeof(uint64_t))};
  mpz_inits(lifter->multiplier, lifter->power, NULL);
  Number *constants = memory_new(count, sizeof *constants);
  for (size_t row = 0; row < count; row++) {
    constants[row] = clear_row(system, row, &lifter->matrix);
    number_replace(&constants[row], number_multiply(constants[row], system->constants.items[row]));
  }
  Number factor = integers_clear_denominators(constants, count);
  NumberView view;
  for (size_t row = 0; row < count; row++) {
    mpz_set(lifter->constants[row], integers_view(constants[row], &view));
    if (integer_words(lifter->constants[row]) > lifter->longest)
      lifter->longest = integer_words(lifter->constants[row]);
  }
  number_free_array(constants, count);
  return factor;
}

static void free_lifter(Lifter *lifter) {
  integers_free(lifter->matrix.diagonal, lifter->count);
  integers_free(lifter->matrix.weights, lifter->matrix.pattern->targets.count);
  integers_free(lifter->constants, lifter->count);
  integers_free(lifter->residuals, lifter->count);
  sparse_free(&lifter->factors);
  mpz_clears(lifter->multiplier, lifter->power, NULL);
  free(lifter->digits);
}

static void start_pass(Lifter *lifter, mpz_srcptr multiplier, mpz_t *right) {
  lifter->right = right;
  mpz_set(lifter->multiplier, multiplier);
  mpz_set_ui(lifter->power, 1);
  for (size_t row = 0; row < lifter->count; row++) mpz_set_ui(lifter->residuals[row], 0);
  lifter->steps = 0;
}

/* Digits lie on both sides of 0, so that those of a negative integer come to an end too. */
static int64_t digit_of(const Lifter *lifter, size_t row) {
  uint64_t digit = lifter->digits[row], prime = lifter->factors.prime;
  return (int64_t)(digit > prime / 2 ? digit - prime : digit);
}

/* Finds the next digit of each unknown. The caller uses them, and then calls pass_digits(). */
static void find_digits(Lifter *lifter) {
  uint64_t prime = lifter->factors.prime, fed = integer_divide(lifter->multiplier, prime);
  for (size_t row = 0; row < lifter->count; row++) {
    integer_add_multiple(lifter->residuals[row], lifter->right[row], (int64_t)fed);
    lifter->digits[row] = integer_remainder(lifter->residuals[row], prime);
  }
  sparse_solve(&lifter->factors, lifter->digits);
}

/* residuals = (residuals - A digits) / prime */
static bool pass_digits(Lifter *lifter) {
  const SparseIntegers *matrix = &lifter->matrix;
  uint64_t work = lifter->factors.plan.first[lifter->count] / 8;
  for (size_t row = 0; row < lifter->count; row++) {
    mpz_ptr residual = lifter->residuals[row];
    integer_add_multiple(residual, matrix->diagonal[row], -digit_of(lifter, row));
    EACH_EDGE (edge, matrix->pattern, row)
      integer_add_multiple(residual, matrix->weights[edge],
                           digit_of(lifter, matrix->pattern->targets.items[edge]));
    integer_divide_exactly(residual, lifter->factors.prime);
    work += 2 + (integer_words(residual) + integer_words(lifter->power)) / 16;
  }
  integer_multiply(lifter->power, lifter->power, (int64_t)lifter->factors.prime);
  lifter->steps++;
  return budget_spend(lifter->budget, work);
}

/* ---- The denominator ---- */

static void add_to_probes(const Lifter *lifter, const uint16_t *weights, mpz_t *probes) {
  __int128_t sums[PROBES] = {0};
  for (size_t row = 0; row < lifter->count; row++) {
    int64_t digit = digit_of(lifter, row);
    for (size_t i = 0; i < PROBES; i++) sums[i] += (__int128_t)digit * (int64_t)*weights++;
  }
  WideView view;
  for (size_t i = 0; i < PROBES; i++) mpz_addmul(probes[i], lifter->power, integer_view_wide(sums[i], &view));
}

/* Multiplies `denominator` by what the solution for `right` seems to need, after at least `least_steps`. */
static bool reconstruct_denominator(Lifter *lifter, mpz_t *right, mpz_ptr denominator, size_t least_steps) {
  uint16_t *weights = memory_new(lifter->count * PROBES, sizeof *weights);
  for (size_t i = 0; i < lifter->count * PROBES; i++) weights[i] = (uint16_t)random_word(&lifter->random);
  mpz_t *probes = integers_new(PROBES);
  Fractions fractions = {0};
  bool going = true, found = false;
  start_pass(lifter, denominator, right);
  for (size_t next_try = least_steps; going && !found;) {
    find_digits(lifter);
    add_to_probes(lifter, weights, probes);
    going = pass_digits(lifter);
    if (!going || lifter->steps < next_try) continue;
    found = reconstruct_fractions(probes, PROBES, lifter->power, lifter->budget, &fractions);
    next_try += 1 + next_try / 3;
  }
  NumberView view;
  if (found) mpz_mul(denominator, denominator, integers_view(fractions.denominator, &view));
  fractions_free(&fractions);
  integers_free(probes, PROBES);
  free(weights);
  return found;
}

/* The denominator comes from the matrix, so short random constants reveal it as well as long ones, and
   sooner. */
static bool widen_denominator(Lifter *lifter, mpz_ptr denominator, size_t least_steps) {
  if (lifter->longest <= SHORT_CONSTANT)
    return reconstruct_denominator(lifter, lifter->constants, denominator, least_steps);
  mpz_t *stand_ins = integers_new(lifter->count);
  for (size_t row = 0; row < lifter->count; row++) integer_set(stand_ins[row], random_word(&lifter->random));
  bool found = reconstruct_denominator(lifter, stand_ins, denominator, least_steps);
  integers_free(stand_ins, lifter->count);
  return found;
}

/* ---- The numerators ---- */

static bool nothing_is_left(const Lifter *lifter) {
  for (size_t row = 0; row < lifter->count; row++)
    if (mpz_sgn(lifter->residuals[row])) return false;
  return !mpz_sgn(lifter->multiplier);
}

/* False also if their digits have not ended within `most_steps`: then the denominator lacks a factor. */
static bool find_numerators(Lifter *lifter, mpz_srcptr denominator, size_t most_steps, Number *numerators) {
  mpz_t *sums = integers_new(lifter->count);
  bool going = true;
  start_pass(lifter, denominator, lifter->constants);
  for (size_t row = 0; row < lifter->count; row++)
    mpz_realloc2(sums[row], (integer_words(denominator) + 4) * 64);
  while (going && !nothing_is_left(lifter)) {
    find_digits(lifter);
    for (size_t row = 0; row < lifter->count; row++)
      integer_add_multiple(sums[row], lifter->power, digit_of(lifter, row));
    going = pass_digits(lifter) && lifter->steps <= most_steps;
  }
  for (size_t row = 0; going && row < lifter->count; row++) numerators[row] = number_of_mpz(sums[row]);
  integers_free(sums, lifter->count);
  return going;
}

static bool lift(Lifter *lifter, Number *numerators, Number *denominator) {
  mpz_t common;
  mpz_init_set_ui(common, 1);
  bool solved = false;
  for (size_t least_steps = 2; !solved && widen_denominator(lifter, common, least_steps);) {
    least_steps = lifter->steps + 2;
    size_t words = integer_words(common) + lifter->longest;
    solved = find_numerators(lifter, common, least_steps + words + words / 16, numerators);
  }
  if (solved) *denominator = number_of_mpz(common);
  mpz_clear(common);
  return solved;
}

/* The single equation x = b + p x is common, and needs only a division. */
static bool solve_one(const LinearSystem *system, Number *numerator, Number *denominator) {
  Number leak = NUMBER_ONE;
  for (size_t term = 0; term < system->weights.count; term++)
    number_replace(&leak, number_subtract(leak, system->weights.items[term]));
  Number x = number_divide(system->constants.items[0], leak);
  number_release(leak);
  if (number_is_none(x)) return false;
  *denominator = integers_clear_denominators(&x, 1);
  *numerator = x;
  return true;
}

bool linear_solve_scaled(const LinearSystem *system, Budget *budget, Number *numerators,
                         Number *denominator) {
  if (!system->constants.count) {
    *denominator = NUMBER_ONE;
    return true;
  }
  if (system->constants.count == 1) return solve_one(system, numerators, denominator);
  Lifter lifter;
  Number factor = start_lifter(&lifter, system, budget);
  bool solved =
      sparse_factor(&lifter.matrix, budget, &lifter.factors) && lift(&lifter, numerators, denominator);
  if (solved) number_replace(denominator, number_multiply(*denominator, factor));
  number_release(factor);
  free_lifter(&lifter);
  return solved;
}

bool linear_solve(const LinearSystem *system, Budget *budget, Number *solution) {
  size_t count = system->constants.count;
  Number *numerators = memory_zeroed(count, sizeof *numerators), denominator = NUMBER_NONE;
  bool going = linear_solve_scaled(system, budget, numerators, &denominator);
  for (size_t row = 0; going && row < count; row++) {
    number_replace(&numerators[row], number_divide(numerators[row], denominator));
    going = budget_spend(budget, 1 + number_size(denominator) / 8);
  }
  for (size_t row = 0; going && row < count; row++) solution[row] = number_retain(numerators[row]);
  number_free_array(numerators, count);
  number_release(denominator);
  return going;
}
