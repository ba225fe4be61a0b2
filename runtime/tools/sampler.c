#include "runtime/tools/sampler.h"

#include "runtime/number/integers.h"

Sampler sampler_new(const Number *probabilities, size_t count) {
  Sampler sampler = {memory_new(count, sizeof(Number)), count};
  Number denominator = integers_common_denominator(probabilities, count);
  for (size_t i = 0; i < count; i++) {
    sampler.ends[i] = i ? number_retain(sampler.ends[i - 1]) : NUMBER_ZERO;
    number_add_product(&sampler.ends[i], probabilities[i], denominator);
  }
  number_release(denominator);
  return sampler;
}

void sampler_free(Sampler *sampler) {
  number_free_array(sampler->ends, sampler->count);
  *sampler = (Sampler){0};
}

/* Takes as many random bits as the limit has, until they make a number below it. */
static Number big_uniform_below(mpz_srcptr limit, Random *random) {
  enum { CHUNK = 32 };
  size_t bits = mpz_sizeinbase(limit, 2);
  mpz_t drawn;
  mpz_init(drawn);
  do {
    for (size_t filled = 0; filled < bits; filled += CHUNK) {
      mpz_mul_2exp(drawn, drawn, CHUNK);
      mpz_add_ui(drawn, drawn, (uint32_t)random_word(random));
    }
    mpz_fdiv_r_2exp(drawn, drawn, bits);
  } while (mpz_cmp(drawn, limit) >= 0);
  Number uniform = number_of_mpz(drawn);
  mpz_clear(drawn);
  return uniform;
}

static Number uniform_below(Number limit, Random *random) {
  NumberView view;
  if (!number_is_small(limit)) return big_uniform_below(mpq_numref(number_view(limit, &view)), random);
  if (number_equal(limit, NUMBER_ONE)) return NUMBER_ZERO;
  return number_of_small((int64_t)random_below(random, (uint64_t)number_small(limit)));
}

size_t sampler_draw(const Sampler *sampler, Random *random) {
  size_t low = 0, high = sampler->count - 1;
  Number uniform = uniform_below(sampler->ends[high], random);
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (number_less(uniform, sampler->ends[middle]))
      high = middle;
    else
      low = middle + 1;
  }
  number_release(uniform);
  return low;
}

size_t sampler_draw_once(const Number *probabilities, size_t count, Random *random) {
  Sampler sampler = sampler_new(probabilities, count);
  size_t drawn = sampler_draw(&sampler, random);
  sampler_free(&sampler);
  return drawn;
}
