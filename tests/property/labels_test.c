/* Long Pareto fronts of several ranks, against a comparison of all pairs. */
#include "runtime/solve/paths/labels.h"

#include "support/random.h"
#include "tests/helpers/testing.h"

enum { MOST_RANKS = 3, POINTS = 700, TRIALS = 24 };

typedef struct Point {
  Number spent, ranks[MOST_RANKS];
  bool is_on_front;
} Point;

static bool has_no_higher_rank(const LabelSet *set, const Point *a, const Point *b) {
  for (size_t i = 0; i < set->preference.count; i++)
    if (number_less(b->ranks[i], a->ranks[i])) return false;
  return true;
}

static bool dominates(const LabelSet *set, const Point *a, const Point *b) {
  int order = set->direction * number_compare(a->spent, b->spent);
  return has_no_higher_rank(set, a, b) && order <= 0 &&
         (order || set->ties == TIES_ARE_PRUNED || has_no_higher_rank(set, b, a));
}

/* Near a plane, so that few dominate each other. Doubles cannot tell neighbours apart beside a large `base`.
 */
static Point draw(Random *random, const LabelSet *set, int64_t base) {
  Point point = {.is_on_front = true};
  int64_t sum = random_between(random, 0, 3);
  for (size_t i = 0; i < set->preference.count; i++) {
    int64_t rank = random_between(random, -20, 20);
    point.ranks[i] = number_of_small(base + rank);
    sum -= rank;
  }
  point.spent = number_of_small(set->direction * sum);
  return point;
}

static bool is_dominated(const LabelSet *set, StateId front, const Point *points, const Point *new) {
  bool is = false;
  Number least = NUMBER_NONE;
  for (const Point *old = points; old < new; old++) {
    if (!old->is_on_front || !has_no_higher_rank(set, old, new)) continue;
    is |= dominates(set, old, new);
    if (number_is_none(least) || set->direction * number_compare(old->spent, least) < 0) least = old->spent;
  }
  assert_true(labels_rival(set, front, new->ranks, NUMBER_NONE).spent.bits == least.bits);
  assert_int_equal(rival_dominates(set, labels_rival(set, front, new->ranks, new->spent), new->spent), is);
  return is;
}

static void a_front_holds_what_nothing_dominates(void **state) {
  (void)state;
  Random random = {1};
  for (unsigned trial = 0; trial < TRIALS; trial++) {
    Objective objective = {TOTAL_PRODUCT, NUMBER_ONE, number_of_small(trial & 1 ? 1 : -1)};
    LabelSet set = labels_new(1, (Preference){.count = trial & 2 ? 2 : 3}, &objective,
                              trial & 4 ? TIES_ARE_KEPT : TIES_ARE_PRUNED);
    Word key = 0;
    StateId front = labels_front(&set, &key);
    Point points[POINTS];
    for (int i = 0; i < POINTS; i++) {
      Point *new = &points[set.labels.count];
      *new = draw(&random, &set, trial < 16 ? 0 : (int64_t)1 << 58);
      if (is_dominated(&set, front, points, new)) continue;
      labels_add(&set, front, (RankedState){&key, &key, new->ranks}, STATE_NONE, new->spent);
      size_t dominated = 0;
      for (Point *old = points; old < new; old++) dominated += old->is_on_front && dominates(&set, new, old);
      assert_int_equal(set.ousted.count, dominated);
      ARRAY_EACH (id, &set.ousted) {
        assert_true(points[*id].is_on_front && dominates(&set, new, &points[*id]));
        points[*id].is_on_front = false;
      }
    }
    assert_true(set.fronts.items[front].tree);
    labels_free(&set);
  }
}

static void points_that_doubles_cannot_part_share_a_leaf(void **state) {
  (void)state;
  const int64_t base = (int64_t)1 << 61;
  Objective objective = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO};
  LabelSet set = labels_new(1, (Preference){.count = 2}, &objective, TIES_ARE_PRUNED);
  Word key = 0;
  StateId front = labels_front(&set, &key);
  for (int i = 0; i < 200; i++) {
    Number ranks[] = {number_of_small(base + i), number_of_small(base + 200 - i)};
    labels_add(&set, front, (RankedState){&key, &key, ranks}, STATE_NONE, NUMBER_ZERO);
    assert_int_equal(set.ousted.count, 0);
  }
  assert_in_range(set.nodes.count, 1, 4);
  labels_free(&set);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_front_holds_what_nothing_dominates),
                                     cmocka_unit_test(points_that_doubles_cannot_part_share_a_leaf)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
