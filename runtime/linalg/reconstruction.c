/* Rational reconstruction: from n/d modulo m back to n/d. At most one fraction with |n| and d up to
   sqrt(m / 2) has a given residue, and Euclid's algorithm finds it half way. Where the true fraction is
   larger than that, another may be found, so the caller checks the result. */
#include "runtime/linalg/modular.h"

void fractions_free(Fractions *fractions) {
  number_free_array(fractions->numerators, fractions->count);
  number_release(fractions->denominator);
  *fractions = (Fractions){0};
}

/* residue * factor, as the remainder of least size. */
static void scaled_residue(mpz_ptr result, mpz_srcptr residue, mpz_srcptr factor, mpz_srcptr modulus) {
  mpz_t negative;
  mpz_init(negative);
  mpz_mul(result, residue, factor);
  mpz_mod(result, result, modulus);
  mpz_sub(negative, result, modulus);
  if (mpz_cmpabs(negative, result) < 0) mpz_swap(result, negative);
  mpz_clear(negative);
}

/* Multiplies `denominator` by a factor that brings `residue`, which is used up, within `bound`. Throughout,
   the remainder is the residue times its cofactor, up to sign. */
static void widen_denominator(mpz_ptr denominator, mpz_ptr residue, mpz_srcptr modulus, mpz_srcptr bound,
                              Budget *budget) {
  mpz_t previous, cofactor, previous_cofactor, quotient;
  mpz_init_set(previous, modulus);
  mpz_init_set_ui(cofactor, 1);
  mpz_inits(previous_cofactor, quotient, NULL);
  mpz_abs(residue, residue);
  while (mpz_cmp(residue, bound) > 0 && budget_spend(budget, 1 + integer_words(residue) / 8)) {
    mpz_tdiv_qr(quotient, previous, previous, residue);
    mpz_addmul(previous_cofactor, quotient, cofactor);
    mpz_swap(previous, residue);
    mpz_swap(previous_cofactor, cofactor);
  }
  mpz_mul(denominator, denominator, cofactor);
  mpz_clears(previous, cofactor, previous_cofactor, quotient, NULL);
}

/* The solutions of one system share most of their denominator, so few of them need Euclid's algorithm. */
bool reconstruct_fractions(mpz_t *residues, size_t count, mpz_srcptr modulus, Budget *budget,
                           Fractions *fractions) {
  mpz_t bound, denominator, numerator;
  mpz_inits(bound, numerator, NULL);
  mpz_init_set_ui(denominator, 1);
  mpz_tdiv_q_2exp(bound, modulus, 1);
  mpz_sqrt(bound, bound);
  bool found = true;
  for (size_t i = 0; found && i < count; i++) {
    scaled_residue(numerator, residues[i], denominator, modulus);
    widen_denominator(denominator, numerator, modulus, bound, budget);
    found = mpz_cmp(denominator, bound) <= 0 && budget_spend(budget, integer_words(modulus));
  }
  if (found) *fractions = (Fractions){memory_new(count, sizeof(Number)), number_of_mpz(denominator), count};
  for (size_t i = 0; found && i < count; i++) {
    scaled_residue(numerator, residues[i], denominator, modulus);
    fractions->numerators[i] = number_of_mpz(numerator);
  }
  mpz_clears(bound, denominator, numerator, NULL);
  return found;
}
