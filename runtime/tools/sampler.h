/* Draws with exactly the probabilities that a model gives. They are put over one denominator, a whole number
   below that is drawn uniformly, and it is looked up in the cumulative numerators; so nothing is rounded. */
#ifndef ORMSC_RUNTIME_TOOLS_SAMPLER_H
#define ORMSC_RUNTIME_TOOLS_SAMPLER_H

#include "runtime/number/number.h"
#include "support/random.h"

typedef struct Sampler {
  Number *ends; /* entry i has the numbers from ends[i - 1] up to, but without, ends[i] */
  size_t count;
} Sampler;

/* The probabilities add up to 1. Some may be 0. */
Sampler sampler_new(const Number *probabilities, size_t count);
void sampler_free(Sampler *sampler);

/* The index of the entry drawn. Where there is no doubt, `random` stays as it is. */
size_t sampler_draw(const Sampler *sampler, Random *random);
/* The same, for probabilities that are not needed again. */
size_t sampler_draw_once(const Number *probabilities, size_t count, Random *random);

#endif
