/* The statistics of a simulation's results. These alone are not exact. */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_SAMPLE_H
#define ORMSC_RUNTIME_QUERY_PLAY_SAMPLE_H

#include <stdint.h>

#include "support/array.h"

typedef ARRAY(double) Sample;

/* At 95% confidence; NAN at both ends if the sample cannot give one. */
typedef struct Interval {
  double low, high;
} Interval;

/* The results from `low` up to, but without, `high`; or if the two are equal, just that result. */
typedef struct Bin {
  double low, high;
  uint64_t count;
} Bin;

enum { SAMPLE_MOST_BINS = 20 };

typedef struct Summary {
  double mean, deviation, least, most;
  Interval interval; /* of the mean, by Student's t. There is none if all results are the same */
  Bin bins[SAMPLE_MOST_BINS];
  size_t bin_count;
} Summary;

/* It sorts the sample. An empty one has no bins, and NAN for the rest. */
Summary sample_summarize(Sample *sample);

/* Wilson's interval for a probability, which is sound near 0 and 1 too. */
Interval sample_share_interval(uint64_t hits, uint64_t trials);

#endif
