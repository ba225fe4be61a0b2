#include "runtime/solve/nature/tally.h"

void tally_start(Tallier *tallier) {
  *tallier = (Tallier){0};
  mpz_inits(tallier->scale, tallier->discount_above, tallier->discount_below, tallier->best.above,
            tallier->best.below, tallier->move.above, tallier->move.below, tallier->left, tallier->right,
            NULL);
}

void tally_free(Tallier *tallier) {
  mpz_clears(tallier->scale, tallier->discount_above, tallier->discount_below, tallier->best.above,
             tallier->best.below, tallier->move.above, tallier->move.below, tallier->left, tallier->right,
             NULL);
  ARRAY_EACH (spare, &tallier->spares) {
    mpz_clears((*spare)->above, (*spare)->below, NULL);
    free(*spare);
  }
  ARRAY_FREE(&tallier->spares);
}

void tally_use_values(Tallier *tallier, const Number *numerators, Number denominator, Number discount) {
  NumberView view;
  mpq_srcptr factor = number_view(discount, &view);
  mpz_set(tallier->discount_above, mpq_numref(factor));
  mpz_set(tallier->discount_below, mpq_denref(factor));
  mpz_mul(tallier->scale, integers_view(denominator, &view), tallier->discount_below);
  tallier->numerators = numerators;
}

static Tally *borrow_spare(Tallier *tallier) {
  if (tallier->spares.count) return ARRAY_POP(&tallier->spares);
  Tally *spare = memory_new(1, sizeof *spare);
  mpz_inits(spare->above, spare->below, NULL);
  return spare;
}

static void swap(Tally *a, Tally *b) {
  Tally kept = *a;
  *a = *b;
  *b = kept;
}

static int compare(Tallier *tallier, const Tally *a, const Tally *b) {
  if (!mpz_cmp(a->below, b->below)) return mpz_cmp(a->above, b->above);
  mpz_mul(tallier->left, a->above, b->below);
  mpz_mul(tallier->right, b->above, a->below);
  return mpz_cmp(tallier->left, tallier->right);
}

static bool is_word(mpz_srcptr positive) {
  return integer_words(positive) == 1;
}

/* sum += probability * term, where the sum's denominator already serves: the usual case. */
static bool add_quickly(Tally *sum, mpq_srcptr probability, const Tally *term) {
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

/* sum += probability * term. It spoils the term. */
static void add(Tallier *tallier, Tally *sum, mpq_srcptr probability, Tally *term) {
  if (add_quickly(sum, probability, term)) return;
  mpz_mul(term->below, term->below, mpq_denref(probability));
  mpz_gcd(tallier->left, sum->below, term->below);
  mpz_divexact(tallier->right, sum->below, tallier->left);
  mpz_mul(tallier->right, tallier->right, mpq_numref(probability));
  mpz_divexact(term->below, term->below, tallier->left);
  mpz_mul(sum->below, sum->below, term->below);
  mpz_mul(sum->above, sum->above, term->below);
  mpz_addmul(sum->above, term->above, tallier->right);
}

static bool tally_leaf(Tallier *tallier, const Outcome *leaf, const uint32_t *parts, Tally *tally) {
  if (amount_is_dead(TOTAL_SUM, leaf->amount)) return false;
  NumberView view;
  mpz_srcptr factor = tallier->discount_above;
  if (number_is_small(leaf->amount)) {
    integer_multiply(tally->above, tallier->scale, number_small(leaf->amount));
    mpz_set_ui(tally->below, 1);
  } else {
    mpq_srcptr amount = number_view(leaf->amount, &view);
    mpz_mul(tally->above, tallier->scale, mpq_numref(amount));
    mpz_set(tally->below, mpq_denref(amount));
    mpz_mul(tallier->left, factor, tally->below);
    factor = tallier->left;
  }
  for (uint32_t i = 0; i < leaf->part_count; i++) {
    Number numerator = tallier->numerators[parts[leaf->first_part + i]];
    if (number_is_none(numerator)) return false;
    mpz_addmul(tally->above, integers_view(numerator, &view), factor);
  }
  return true;
}

/* What stays the same all through one tree. */
typedef struct Tree {
  const Outcome *root;
  const uint32_t *parts;
  uint32_t *picks;
} Tree;

static bool tally_outcome(Tallier *tallier, const Tree *tree, const Outcome *outcome, Tally *tally);

static bool tally_chance(Tallier *tallier, const Tree *tree, const Outcome *draw, Tally *mean, Tally *term) {
  mpz_set_ui(mean->above, 0);
  mpz_set_ui(mean->below, 1);
  EACH_BRANCH (branch, draw) {
    if (!tally_outcome(tallier, tree, branch, term)) return false;
    NumberView view;
    add(tallier, mean, number_view(branch->probability, &view), term);
  }
  return true;
}

static bool tally_adversary(Tallier *tallier, const Tree *tree, const Outcome *draw, Tally *worst,
                            Tally *rival) {
  uint32_t *pick = tree->picks ? &tree->picks[draw - tree->root] : NULL;
  const Outcome *first = draw + (pick ? *pick : 1);
  if (!tally_outcome(tallier, tree, first, worst)) return false;
  EACH_BRANCH (branch, draw) {
    if (branch == first) continue;
    if (!tally_outcome(tallier, tree, branch, rival)) return false;
    if (compare(tallier, rival, worst) <= 0) continue;
    swap(rival, worst);
    if (pick) *pick = (uint32_t)(branch - draw);
  }
  return true;
}

static bool tally_outcome(Tallier *tallier, const Tree *tree, const Outcome *outcome, Tally *tally) {
  if (outcome->kind == OUTCOME_CERTAIN) return tally_leaf(tallier, outcome, tree->parts, tally);
  Tally *spare = borrow_spare(tallier);
  bool alive = (outcome->kind == OUTCOME_CHANCE ? tally_chance : tally_adversary)(tallier, tree, outcome,
                                                                                  tally, spare);
  ARRAY_PUSH(&tallier->spares, spare);
  return alive;
}

bool tally_move(Tallier *tallier, const Outcome *root, const uint32_t *parts, uint32_t *picks) {
  return tally_outcome(tallier, &(Tree){root, parts, picks}, root, &tallier->move);
}

void tally_set_best(Tallier *tallier, Number numerator) {
  NumberView view;
  mpz_mul(tallier->best.above, integers_view(numerator, &view), tallier->discount_below);
  mpz_set_ui(tallier->best.below, 1);
}

int tally_compare(Tallier *tallier) {
  return compare(tallier, &tallier->move, &tallier->best);
}

void tally_keep(Tallier *tallier) {
  swap(&tallier->move, &tallier->best);
}

Number tally_best_value(Tallier *tallier) {
  mpq_t value;
  mpq_init(value);
  mpz_set(mpq_numref(value), tallier->best.above);
  mpz_mul(mpq_denref(value), tallier->best.below, tallier->scale);
  mpq_canonicalize(value);
  return number_take_mpq(value);
}
