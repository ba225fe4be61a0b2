#include "runtime/tools/simulate/simulate.h"

#include <math.h>

/* The 97.5th centile of the normal distribution. */
static const double Z = 1.959964;

/* That of Student's t: from a table, then by Fisher's expansion. */
static double student_t(size_t freedom) {
  static const double FIRST[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
  if (freedom <= COUNT_OF(FIRST)) return FIRST[freedom - 1];
  double n = (double)freedom;
  return Z + (pow(Z, 3) + Z) / (4 * n) + (5 * pow(Z, 5) + 16 * pow(Z, 3) + 3 * Z) / (96 * n * n);
}

ConfidenceInterval sample_share_interval(uint64_t hits, uint64_t trials) {
  double n = (double)trials, k = (double)hits;
  double middle = (k + Z * Z / 2) / (n + Z * Z), reach = Z * sqrt(k * (n - k) / n + Z * Z / 4) / (n + Z * Z);
  return (ConfidenceInterval){hits ? middle - reach : 0, hits < trials ? middle + reach : 1};
}

/* ---- The histogram ---- */

static bool bin_each_result(const Sample *sample, SampleSummary *summary) {
  for (size_t i = 0; i < sample->count; i++) {
    double result = sample->items[i];
    if (!i || result != sample->items[i - 1]) {
      if (summary->bin_count == SAMPLE_MOST_BINS) return false;
      summary->bins[summary->bin_count++] = (Bin){result, result, 0};
    }
    summary->bins[summary->bin_count - 1].count++;
  }
  return true;
}

/* The least of 1, 2, 5, 10, 20, ... or 0.5, 0.2, ... that is not below `least`. */
static double round_width(double least) {
  double power = pow(10, floor(log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* An infinite result has a bin of its own. */
static void bin_by_ranges(const Sample *sample, SampleSummary *summary) {
  enum { MOST_RANGES = SAMPLE_MOST_BINS - 4 };
  const double *at = sample->items, *end = at + sample->count, *first = at, *last = end - 1;
  while (isinf(*first)) first++;
  while (isinf(*last)) last--;
  summary->bin_count = 0;
  double width = round_width(*last / MOST_RANGES - *first / MOST_RANGES), offset = floor(*first / width);
  if (first > at) summary->bins[summary->bin_count++] = (Bin){*at, *at, (uint64_t)(first - at)};
  for (int i = 0; first <= last; i++) {
    Bin bin = {(offset + i) * width, (offset + i + 1) * width, 0};
    /* A result on an edge belongs above it, even if the edge was rounded up. */
    for (; first <= last && (*first < bin.high - width * 1e-9 || i > MOST_RANGES); first++) bin.count++;
    summary->bins[summary->bin_count++] = bin;
  }
  if (first < end) summary->bins[summary->bin_count++] = (Bin){*first, *first, (uint64_t)(end - first)};
}

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

SampleSummary sample_summarize(Sample *sample) {
  SampleSummary summary = {NAN, NAN, {NAN, NAN}, .bin_count = 0};
  if (!sample->count) return summary;
  qsort(sample->items, sample->count, sizeof *sample->items, ascending);
  if (!bin_each_result(sample, &summary)) bin_by_ranges(sample, &summary);
  if (sample->items[0] == ARRAY_LAST(sample)) {
    summary.mean = sample->items[0];
    summary.deviation = 0;
    return summary;
  }
  double n = (double)sample->count, sum = 0, squares = 0;
  ARRAY_EACH (result, sample) sum += *result;
  summary.mean = sum / n;
  ARRAY_EACH (result, sample) squares += (*result - summary.mean) * (*result - summary.mean);
  summary.deviation = sqrt(squares / (n - 1));
  double reach = student_t(sample->count - 1) * summary.deviation / sqrt(n);
  summary.interval = (ConfidenceInterval){summary.mean - reach, summary.mean + reach};
  return summary;
}
