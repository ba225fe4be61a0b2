#include "runtime/number/smooth.h"

static const unsigned char ODD_PRIMES[] = {5, 3, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47};
static const uint64_t THEIR_PRODUCT = 307444891294245705;

static bool is_smooth_word(uint64_t x) {
  x >>= __builtin_ctzll(x);
  while (x % 5 == 0) x /= 5; /* the commonest, and a constant divisor is quick */
  for (size_t i = 1; i < COUNT_OF(ODD_PRIMES) && x > 1; i++)
    while (x % ODD_PRIMES[i] == 0) x /= ODD_PRIMES[i];
  return x == 1;
}

bool smooth_integer(mpz_srcptr x) {
  if (integer_words(x) == 1) return is_smooth_word(integer_low_word(x));
  mpz_t rest;
  mpz_init(rest);
  mpz_tdiv_q_2exp(rest, x, mpz_scan1(x, 0));
  for (size_t i = 0; i < COUNT_OF(ODD_PRIMES) && integer_words(rest) > 1; i++)
    mpz_remove(rest, rest, INTEGER_OF_WORD(ODD_PRIMES[i]));
  bool is_smooth = integer_words(rest) == 1 && is_smooth_word(integer_low_word(rest));
  mpz_clear(rest);
  return is_smooth;
}

/* Each round casts each odd prime out once. False if there is much to cast out. */
static bool cancel(mpz_ptr above, mpz_ptr below) {
  enum { MOST_ROUNDS = 16 };
  mp_bitcnt_t twos_above = mpz_scan1(above, 0), twos_below = mpz_scan1(below, 0);
  mp_bitcnt_t twos = twos_above < twos_below ? twos_above : twos_below;
  mpz_tdiv_q_2exp(above, above, twos);
  mpz_tdiv_q_2exp(below, below, twos);
  uint64_t common = THEIR_PRODUCT;
  for (size_t round = 0; round < MOST_ROUNDS; round++) {
    common = mpn_gcd_1(mpz_limbs_read(above), (mp_size_t)mpz_size(above), common);
    if (common > 1) common = mpn_gcd_1(mpz_limbs_read(below), (mp_size_t)mpz_size(below), common);
    if (common == 1) return true;
    integer_divide_exactly(above, common);
    integer_divide_exactly(below, common);
  }
  return false;
}

void smooth_reduce(mpq_ptr x) {
  if (integer_words(mpq_denref(x)) <= SMOOTH_SHORT_WORDS || !mpq_sgn(x) ||
      !cancel(mpq_numref(x), mpq_denref(x)))
    mpq_canonicalize(x);
}

/* What cancels in the sum divides both denominators (Knuth, section 4.5.1). Their own gcd is soon found,
   since their ratio is seldom long. */
void smooth_add(mpq_ptr sum, mpq_srcptr a, int sign, mpq_srcptr b) {
  mpz_t for_a, for_b;
  mpz_inits(for_a, for_b, NULL);
  mpz_gcd(for_b, mpq_denref(a), mpq_denref(b));
  mpz_divexact(for_a, mpq_denref(b), for_b);
  mpz_divexact(for_b, mpq_denref(a), for_b);
  mpz_mul(mpq_numref(sum), mpq_numref(a), for_a);
  (sign > 0 ? mpz_addmul : mpz_submul)(mpq_numref(sum), mpq_numref(b), for_b);
  mpz_mul(mpq_denref(sum), mpq_denref(a), for_a);
  mpz_clears(for_a, for_b, NULL);
  smooth_reduce(sum);
}
