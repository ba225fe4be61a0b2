/* The worth of moves under a summed objective (see trees.h), for values that are long fractions.

   Adding fractions in lowest terms takes a gcd for each term. Here all values are integers over one scale, so
   a term takes one short multiplication, and moves are compared without ever being reduced. */
#include "runtime/solve/mdp/trees.h"

#include "runtime/number/smooth.h"

void scaled_start(ScaledEvaluator *evaluator) {
  *evaluator = (ScaledEvaluator){0};
  mpz_inits(evaluator->scale, evaluator->discount_above, evaluator->discount_below, evaluator->best.above,
            evaluator->best.below, evaluator->move.above, evaluator->move.below, evaluator->left,
            evaluator->right, NULL);
}

void scaled_free(ScaledEvaluator *evaluator) {
  mpz_clears(evaluator->scale, evaluator->discount_above, evaluator->discount_below, evaluator->best.above,
             evaluator->best.below, evaluator->move.above, evaluator->move.below, evaluator->left,
             evaluator->right, NULL);
  ARRAY_EACH (spare, &evaluator->spares) {
    mpz_clears((*spare)->above, (*spare)->below, NULL);
    free(*spare);
  }
  ARRAY_FREE(&evaluator->spares);
}

void scaled_use_values(ScaledEvaluator *evaluator, const Number *numerators, Number denominator,
                       Number discount) {
  NumberView view;
  mpq_srcptr factor = number_view(discount, &view);
  mpz_set(evaluator->discount_above, mpq_numref(factor));
  mpz_set(evaluator->discount_below, mpq_denref(factor));
  mpz_mul(evaluator->scale, integers_view(denominator, &view), evaluator->discount_below);
  evaluator->numerators = numerators;
}

static ScaledWorth *borrow_spare(ScaledEvaluator *evaluator) {
  if (evaluator->spares.count) return ARRAY_POP(&evaluator->spares);
  ScaledWorth *spare = memory_new(1, sizeof *spare);
  mpz_inits(spare->above, spare->below, NULL);
  return spare;
}

static void swap(ScaledWorth *a, ScaledWorth *b) {
  ScaledWorth kept = *a;
  *a = *b;
  *b = kept;
}

static int compare(ScaledEvaluator *evaluator, const ScaledWorth *a, const ScaledWorth *b) {
  if (!mpz_cmp(a->below, b->below)) return mpz_cmp(a->above, b->above);
  mpz_mul(evaluator->left, a->above, b->below);
  mpz_mul(evaluator->right, b->above, a->below);
  return mpz_cmp(evaluator->left, evaluator->right);
}

static bool is_word(mpz_srcptr positive) {
  return integer_words(positive) == 1;
}

/* sum += probability * term, where the sum's denominator already serves: the usual case. */
static bool add_quickly(ScaledWorth *sum, mpq_srcptr probability, const ScaledWorth *term) {
  if (!is_word(sum->below) || !is_word(term->below) || !is_word(mpq_denref(probability))) return false;
  int64_t below, common = (int64_t)integer_low_word(sum->below);
  if (common < 0 || __builtin_mul_overflow(integer_low_word(term->below),
                                           integer_low_word(mpq_denref(probability)), &below))
    return false;
  if (!mpz_sgn(sum->above))
    integer_set(sum->below, (uint64_t)(common = below));
  else if (common % below)
    return false;
  /* A probability is at most 1, so this factor is at most `common`. */
  integer_add_multiple(sum->above, term->above,
                       common / below * (int64_t)integer_low_word(mpq_numref(probability)));
  return true;
}

/* sum += probability * term. It overwrites the term. */
static void add(ScaledEvaluator *evaluator, ScaledWorth *sum, mpq_srcptr probability, ScaledWorth *term) {
  if (add_quickly(sum, probability, term)) return;
  mpz_mul(term->below, term->below, mpq_denref(probability));
  mpz_gcd(evaluator->left, sum->below, term->below);
  mpz_divexact(evaluator->right, sum->below, evaluator->left);
  mpz_mul(evaluator->right, evaluator->right, mpq_numref(probability));
  mpz_divexact(term->below, term->below, evaluator->left);
  mpz_mul(sum->below, sum->below, term->below);
  mpz_mul(sum->above, sum->above, term->below);
  mpz_addmul(sum->above, term->above, evaluator->right);
}

static bool scaled_leaf(ScaledEvaluator *evaluator, const Outcome *leaf, ScaledWorth *worth) {
  if (amount_is_dead(TOTAL_SUM, leaf->amount)) return false;
  NumberView view;
  mpz_srcptr factor = leaf->kind == OUTCOME_SHARED ? evaluator->discount_below : evaluator->discount_above;
  if (number_is_small(leaf->amount)) {
    integer_multiply(worth->above, evaluator->scale, number_small(leaf->amount));
    mpz_set_ui(worth->below, 1);
  } else {
    mpq_srcptr amount = number_view(leaf->amount, &view);
    mpz_mul(worth->above, evaluator->scale, mpq_numref(amount));
    mpz_set(worth->below, mpq_denref(amount));
    mpz_mul(evaluator->left, factor, worth->below);
    factor = evaluator->left;
  }
  for (uint32_t i = 0; i < leaf->part_count; i++) {
    Number numerator = evaluator->numerators[evaluator->parts[leaf->first_part + i]];
    if (number_is_none(numerator)) return false;
    mpz_addmul(worth->above, integers_view(numerator, &view), factor);
  }
  return true;
}

static bool scaled_outcome(ScaledEvaluator *evaluator, const Outcome *outcome, ScaledWorth *worth);

static bool scaled_chance(ScaledEvaluator *evaluator, const Outcome *draw, ScaledWorth *mean,
                          ScaledWorth *term) {
  mpz_set_ui(mean->above, 0);
  mpz_set_ui(mean->below, 1);
  EACH_BRANCH (branch, draw) {
    if (!scaled_outcome(evaluator, branch, term)) return false;
    NumberView view;
    add(evaluator, mean, number_view(branch->probability, &view), term);
  }
  return true;
}

static bool scaled_adversary(ScaledEvaluator *evaluator, const Outcome *draw, ScaledWorth *worst,
                             ScaledWorth *rival) {
  uint32_t *pick = evaluator->picks ? &evaluator->picks[draw - evaluator->root] : NULL;
  const Outcome *first = draw + (pick ? *pick : 1);
  if (!scaled_outcome(evaluator, first, worst)) return false;
  EACH_BRANCH (branch, draw) {
    if (branch == first) continue;
    if (!scaled_outcome(evaluator, branch, rival)) return false;
    if (compare(evaluator, rival, worst) <= 0) continue;
    swap(rival, worst);
    if (pick) *pick = (uint32_t)(branch - draw);
  }
  return true;
}

static bool scaled_outcome(ScaledEvaluator *evaluator, const Outcome *outcome, ScaledWorth *worth) {
  if (outcome->size == 1) return scaled_leaf(evaluator, outcome, worth);
  ScaledWorth *spare = borrow_spare(evaluator);
  bool alive =
      (outcome->kind == OUTCOME_CHANCE ? scaled_chance : scaled_adversary)(evaluator, outcome, worth, spare);
  ARRAY_PUSH(&evaluator->spares, spare);
  return alive;
}

bool scaled_move(ScaledEvaluator *evaluator, const Outcome *root, const uint32_t *parts, uint32_t *picks) {
  evaluator->root = root;
  evaluator->parts = parts;
  evaluator->picks = picks;
  return scaled_outcome(evaluator, root, &evaluator->move);
}

void scaled_set_best(ScaledEvaluator *evaluator, Number numerator) {
  NumberView view;
  mpz_mul(evaluator->best.above, integers_view(numerator, &view), evaluator->discount_below);
  mpz_set_ui(evaluator->best.below, 1);
}

int scaled_compare(ScaledEvaluator *evaluator) {
  return compare(evaluator, &evaluator->move, &evaluator->best);
}

void scaled_keep(ScaledEvaluator *evaluator) {
  swap(&evaluator->move, &evaluator->best);
}

/* ---- Lowest terms ---- */

bool scaled_is_smooth(Number x) {
  NumberView view;
  return number_is_small(x) || number_is_infinite(x) || smooth_integer(mpq_denref(number_view(x, &view)));
}

Number scaled_best_value(ScaledEvaluator *evaluator, bool *is_smooth) {
  mpq_t value;
  mpq_init(value);
  mpz_set(mpq_numref(value), evaluator->best.above);
  mpz_mul(mpq_denref(value), evaluator->best.below, evaluator->scale);
  *is_smooth = *is_smooth && smooth_integer(evaluator->best.below);
  (*is_smooth ? smooth_reduce : mpq_canonicalize)(value);
  return number_take_mpq(value);
}
