/* Order, equality and hash agree; and ranges, sets and pools behave as plain lists would. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "runtime/value/collection.h"
#include "runtime/value/text.h"
#include "support/random.h"

static Value draw_scalar(Random *random) {
  static const char *const texts[] = {"", "a", "seven b", "seven by", "ñ"};
  int64_t small = random_between(random, 0, 2);
  switch (random_below(random, 9)) {
  case 0: return text_of_string(texts[random_below(random, COUNT_OF(texts))]);
  case 1: return value_of_bool(small);
  case 2: return value_of_member(&IR_PLAYERS[small % 2]);
  case 3: return value_of_number(number_of_ratio(small, 2));
  case 4: return value_of_int(NUMBER_SMALL_MAX + small);
  case 5: return value_of_int(PAIR_BIAS - small);
  default: return value_of_int(small);
  }
}

/* From so few possibilities that equal values in different forms often meet. */
static Value draw(Random *random, int depth) {
  uint64_t form = depth ? random_below(random, 6) : 0;
  if (!form) return draw_scalar(random);
  if (form == 1)
    return range_of(number_of_small(random_between(random, 0, 2)), NUMBER_ONE,
                    number_of_ratio(1, random_between(random, 1, 2)));
  Value items[2], repeated;
  size_t count = form < 4 ? 2 : random_below(random, 3);
  for (size_t i = 0; i < count; i++) items[i] = draw(random, (int)random_below(random, (uint64_t)depth));
  if (form == 2) return map_of(items, 1, &repeated);
  return (form == 3 ? tuple_of : form == 4 ? list_of : set_of)(items, count);
}

static Values draw_many(Random *random, size_t count) {
  Values values = {0};
  while (count--) ARRAY_PUSH(&values, draw(random, 2));
  return values;
}

static bool written_alike(Value a, Value b) {
  Buffer x = {0}, y = {0};
  value_write(&x, a);
  value_write(&y, b);
  bool alike = !strcmp(x.bytes, y.bytes);
  buffer_free(&x);
  buffer_free(&y);
  return alike;
}

static void order_equality_and_hash_agree(void **state) {
  (void)state;
  Values values = draw_many(&(Random){1}, 400);
  value_sort(values.items, values.count);
  for (size_t i = 0; i < values.count; i++)
    for (size_t j = i; j < values.count; j++) {
      Value a = values.items[i], b = values.items[j];
      bool equal = written_alike(a, b);
      assert_true(equal ? !value_order(a, b) && !value_order(b, a)
                        : value_order(a, b) < 0 && value_order(b, a) > 0);
      assert_int_equal(value_equal(a, b), equal);
      if (equal) assert_int_equal(value_hash(a), value_hash(b));
    }
  values_free(&values);
}

/* By repeated addition. */
static Value steps(Number first, Number last, Number step) {
  Values elements = {0};
  Number at = number_retain(first);
  for (; number_sign(step) * number_compare(at, last) <= 0; at = number_add(at, step))
    ARRAY_PUSH(&elements, value_of_number(at));
  number_release(at);
  return list_take(&elements);
}

static void assert_range_is_list(Value range, Value list) {
  assert_true(value_equal(range, list) && !value_order(list, range) && value_hash(range) == value_hash(list));
  assert_int_equal(collection_count(range), collection_count(list));
  Iterator iterator = iterator_of(range);
  for (size_t i = 0; i < collection_count(list); i++) {
    Value element = iterator_next(&iterator);
    assert_true(value_equal(element, value_compound(list)->items[i]));
    assert_int_equal(collection_find(range, element), i);
    value_release(element);
  }
  assert_true(value_is_none(iterator_next(&iterator)));
  iterator_free(&iterator);
}

static void a_range_is_the_list_of_its_elements(void **state) {
  (void)state;
  Random random = {2};
  for (int round = 0; round < 3000; round++) {
    int64_t centre = round % 3 ? 0 : NUMBER_SMALL_MAX, stride = random_between(&random, 1, 3);
    Number first = number_of_int(centre + random_between(&random, -6, 6));
    Number last = number_of_int(centre + random_between(&random, -6, 6));
    Number step = number_of_ratio(round % 2 ? stride : -stride, random_between(&random, 1, 2));
    Value range = range_of(first, last, step), list = steps(first, last, step);
    Value probe = value_of_int(centre + random_between(&random, -8, 8));
    assert_range_is_list(range, list);
    assert_int_equal(collection_find(range, probe), collection_find(list, probe));
    value_release_all((Value[]){range, list, probe, value_of_number(first), value_of_number(last)}, 5);
  }
}

static void a_long_range_hashes_as_its_list(void **state) {
  (void)state;
  Number last = number_of_small(10000);
  Value range = range_of(NUMBER_ONE, last, NUMBER_ONE), list = steps(NUMBER_ONE, last, NUMBER_ONE);
  assert_range_is_list(range, list);
  value_release(range);
  value_release(list);
}

/* The elements of `universe` whose bits are set, given backwards and twice. */
static Value subset(const Compound *universe, uint64_t bits) {
  Values elements = {0};
  for (size_t i = 128; i--;)
    if (bits >> i % 64 & 1) ARRAY_PUSH(&elements, value_retain(universe->items[i % 64]));
  return set_take(&elements);
}

/* Takes the set. */
static void assert_members(Value set, const Compound *universe, uint64_t bits) {
  size_t count = 0;
  for (size_t i = 0; i < 64; i++)
    assert_int_equal(collection_find(set, universe->items[i]), bits >> i & 1 ? count++ : NOT_FOUND);
  assert_int_equal(collection_count(set), count);
  value_release(set);
}

static void sets_behave_as_bit_masks(void **state) {
  (void)state;
  Random random = {3};
  Values drawn = draw_many(&random, 150);
  Value all = set_take(&drawn);
  const Compound *universe = value_compound(all);
  assert_true(universe->count >= 64);
  for (int round = 0; round < 500; round++) {
    uint64_t x = random_word(&random) >> round % 64, y = random_word(&random) & (round % 3 ? UINT64_MAX : x);
    Value a = subset(universe, x), b = subset(universe, y);
    assert_members(set_union(a, b), universe, x | y);
    assert_members(set_difference(a, b), universe, x & ~y);
    assert_members(set_intersection(a, b), universe, x & y);
    assert_int_equal(set_includes(a, b), !(y & ~x));
    assert_members(a, universe, x);
    assert_members(b, universe, y);
  }
  value_release(all);
}

static void a_pool_numbers_values_in_order_of_arrival(void **state) {
  (void)state;
  Values values = draw_many(&(Random){4}, 2000);
  Pool pool = {0};
  ARRAY_EACH (value, &values) {
    size_t known = pool.values.count, expected = 0;
    while (expected < known && value_order(pool.values.items[expected], *value)) expected++;
    assert_int_equal(pool_find(&pool, *value), expected < known ? expected : NOT_FOUND);
    assert_int_equal(pool_add(&pool, *value), expected);
    assert_int_equal(pool.values.count, known + (expected == known));
  }
  pool_free(&pool);
  values_free(&values);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(order_equality_and_hash_agree),
      cmocka_unit_test(a_range_is_the_list_of_its_elements),
      cmocka_unit_test(a_long_range_hashes_as_its_list),
      cmocka_unit_test(sets_behave_as_bit_masks),
      cmocka_unit_test(a_pool_numbers_values_in_order_of_arrival),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
