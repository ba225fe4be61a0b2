/* Samplers, and the statistics of a sample. */
#include "tests/helpers/testing.h"

#include <math.h>
#include <string.h>

#include "runtime/tools/sampler.h"
#include "runtime/tools/simulate/simulate.h"

enum { DRAWS = 60000 };

static void check_frequencies(const char *const *fractions, size_t count) {
  Number *probabilities = memory_new(count, sizeof *probabilities);
  size_t *hits = memory_zeroed(count, sizeof *hits);
  for (size_t i = 0; i < count; i++) probabilities[i] = number_parse(fractions[i], strlen(fractions[i]));
  Sampler sampler = sampler_new(probabilities, count);
  Random random = {1};
  for (size_t i = 0; i < DRAWS; i++) hits[sampler_draw(&sampler, &random)]++;
  for (size_t i = 0; i < count; i++) {
    double p = number_to_double(probabilities[i]);
    assert_true(fabs((double)hits[i] - DRAWS * p) <= 4 * sqrt(DRAWS * p * (1 - p)));
  }
  sampler_free(&sampler);
  number_free_array(probabilities, count);
  free(hits);
}

static void test_a_sampler_follows_its_probabilities(void **state) {
  (void)state;
  check_frequencies((const char *[]){"0", "1/6", "0", "1/2", "1/3", "0"}, 6);
  check_frequencies((const char *[]){"0", "1", "0"}, 3);
  /* The denominator is just above 2^64, so nearly half of the numbers that are drawn must be thrown away. */
  check_frequencies((const char *[]){"6148914691236517206/18446744073709551629",
                                     "12297829382473034423/18446744073709551629"},
                    2);
}

static SampleSummary summarize(const double *results, size_t count) {
  Sample sample = {0};
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&sample, results[i]);
  SampleSummary summary = sample_summarize(&sample);
  ARRAY_FREE(&sample);
  return summary;
}

static void assert_near(double found, double wanted) {
  if (!(fabs(found - wanted) < 1e-3)) fail_msg("%g is not %g", found, wanted);
}

static void test_the_interval_is_students(void **state) {
  (void)state;
  /* The variance is 32/7, and tables give t = 2.365 for 7 degrees of freedom, and 2.093 for 19. */
  SampleSummary few = summarize((double[]){9, 2, 4, 4, 5, 4, 5, 7}, 8);
  assert_near(few.mean, 5);
  assert_near(few.interval.high, 5 + 2.365 * sqrt(32.0 / 7 / 8));
  assert_int_equal(few.bin_count, 5);
  assert_int_equal(few.bins[1].count, 3);
  double signs[20];
  for (size_t i = 0; i < 20; i++) signs[i] = i % 2 ? 1 : -1;
  assert_near(summarize(signs, 20).interval.low, -2.093 / sqrt(19));
  assert_true(isnan(summarize(signs, 1).interval.low));
  assert_true(isnan(summarize(signs, 0).mean));
}

static void test_a_share_has_wilsons_interval(void **state) {
  (void)state;
  /* Newcombe (1998), table II. */
  assert_near(sample_share_interval(81, 263).low, 0.2553);
  assert_near(sample_share_interval(81, 263).high, 0.3662);
  assert_near(sample_share_interval(0, 20).high, 0.1611);
}

static void test_every_result_lies_in_its_bin(void **state) {
  (void)state;
  enum { COUNT = 200 };
  Random random = {2};
  for (int round = 0; round < 300; round++) {
    double results[COUNT], scale = pow(2, (double)random_between(&random, -20, 20));
    int64_t least = random_between(&random, -999, 999), most = least + random_between(&random, 1, 999);
    for (size_t i = 0; i < COUNT; i++) results[i] = scale * (double)random_between(&random, least, most);
    if (round % 3 == 0) results[0] = INFINITY, results[1] = -INFINITY;
    SampleSummary summary = summarize(results, COUNT);
    size_t counted = 0;
    for (const Bin *bin = summary.bins; bin < summary.bins + summary.bin_count; bin++) {
      size_t inside = 0;
      for (size_t i = 0; i < COUNT; i++) {
        double above = results[i] + scale * 1e-9;
        inside += bin->low == bin->high ? results[i] == bin->low : bin->low <= above && above < bin->high;
      }
      assert_int_equal(bin->count, inside);
      counted += inside;
    }
    assert_int_equal(counted, COUNT);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_sampler_follows_its_probabilities),
      cmocka_unit_test(test_the_interval_is_students),
      cmocka_unit_test(test_a_share_has_wilsons_interval),
      cmocka_unit_test(test_every_result_lies_in_its_bin),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
