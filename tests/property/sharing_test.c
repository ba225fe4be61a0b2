/* Slices and concatenations that share their storage, and collections that have an index, are as plain copies
   and plain scans would be. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "runtime/value/collection.h"
#include "runtime/value/text.h"
#include "support/random.h"

enum { KEPT = 12, LONGEST = 700 };

/* A list or a text, and a list of its elements that was made one by one. */
typedef struct Twins {
  Value shared, plain;
} Twins;

static Value draw_element(Random *random, bool is_text, bool is_ascii) {
  static const char *const characters[] = {"a", "b", "c", "é", "∞"};
  if (is_text) return text_of_string(characters[random_below(random, is_ascii ? 3 : 5)]);
  int64_t n = random_between(random, 0, 40);
  return n % 8 ? value_of_int(n) : pair_of(text_of_string("a long name"), value_of_int(n));
}

static Value plain_part(Value a, size_t first, size_t count, Value b) {
  Values elements = {0};
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&elements, collection_at(a, first + i));
  for (size_t i = 0; b.bits && i < collection_count(b); i++) ARRAY_PUSH(&elements, collection_at(b, i));
  return list_take(&elements);
}

static Value afresh(Value plain, bool is_text) {
  return is_text ? text_joined(plain) : collection_rebuild(plain, list_of);
}

static Twins draw_twins(Random *random, size_t count, bool is_text, bool is_ascii) {
  Values elements = {0};
  while (count--) ARRAY_PUSH(&elements, draw_element(random, is_text, is_ascii));
  Value plain = list_take(&elements);
  return (Twins){afresh(plain, is_text), plain};
}

static void twins_free(Twins twins) {
  value_release(twins.shared);
  value_release(twins.plain);
}

static Twins joined(Twins a, Twins b, bool is_text) {
  return (Twins){(is_text ? text_concatenated : list_joined)(a.shared, b.shared),
                 plain_part(a.plain, 0, collection_count(a.plain), b.plain)};
}

static Twins changed(Random *random, Twins old, bool is_text, bool is_ascii) {
  size_t count = collection_count(old.plain);
  uint64_t way = random_below(random, 8);
  if (count < 8 || count > LONGEST) return draw_twins(random, random_below(random, 300), is_text, is_ascii);
  if (way < 3) {
    size_t most = way ? 3 : count / 2, first = random_below(random, most);
    count -= first + random_below(random, most);
    return (Twins){(is_text ? text_slice : list_slice)(old.shared, first, count),
                   plain_part(old.plain, first, count, VALUE_NONE)};
  }
  Twins added = draw_twins(random, 1 + random_below(random, 3), is_text, is_ascii), made;
  if (way == 3) {
    size_t at = random_below(random, count);
    made = (Twins){collection_with(value_retain(old.shared), at, collection_at(added.plain, 0)),
                   collection_with(value_retain(old.plain), at, collection_at(added.plain, 0))};
  } else {
    made = way < 6 ? joined(old, added, is_text) : joined(added, old, is_text);
  }
  twins_free(added);
  return made;
}

static void assert_alike(Random *random, Twins twins, bool is_text) {
  Value fresh = afresh(twins.plain, is_text);
  size_t count = collection_count(twins.plain);
  assert_int_equal(collection_count(twins.shared), count);
  if (random_below(random, 4)) assert_int_equal(value_hash(twins.shared), value_hash(fresh));
  assert_true(value_equal(twins.shared, fresh) && !value_order(twins.shared, fresh));
  for (int tries = 0; count && tries < 3; tries++) {
    size_t at = random_below(random, count), first = 0;
    Value element = collection_at(twins.shared, at);
    const Value *items = value_compound(twins.plain)->items;
    assert_true(value_equal(element, items[at]));
    while (!value_equal(items[first], element)) first++;
    assert_int_equal(collection_find(twins.shared, element), first);
    value_release(element);
  }
  value_release(fresh);
}

static void shared_storage_never_shows(void **state) {
  (void)state;
  Random random = {1};
  size_t views = 0;
  for (int round = 0; round < 3; round++) {
    bool is_text = round > 0, is_ascii = round == 1;
    Twins kept[KEPT];
    for (size_t i = 0; i < KEPT; i++) kept[i] = draw_twins(&random, 30 * i, is_text, is_ascii);
    for (int step = 0; step < 3000; step++) {
      Twins made = changed(&random, kept[random_below(&random, KEPT)], is_text, is_ascii);
      views += !is_text && compound_is_view(value_compound(made.shared));
      assert_alike(&random, made, is_text);
      Twins *place = &kept[random_below(&random, KEPT)];
      assert_alike(&random, *place, is_text);
      twins_free(*place);
      *place = made;
    }
    for (size_t i = 0; i < KEPT; i++) twins_free(kept[i]);
  }
  assert_true(views > 100);
}

static void a_list_that_holds_its_own_past_is_freed(void **state) {
  (void)state;
  Value witness = text_of_string("a long witness"), one = list_of((Value[]){value_retain(witness)}, 1);
  Value list = list_of(NULL, 0);
  for (int i = 0; i < 200; i++) {
    Value added = i % 10 ? value_retain(one) : list_of((Value[]){pair_of(value_retain(list), VALUE_ZERO)}, 1);
    value_replace(&list, list_joined(list, added));
    value_release(added);
  }
  value_release(list);
  value_release(one);
  assert_int_equal(value_counted(witness)->references, 1);
  value_release(witness);
}

static void an_index_finds_the_first_and_follows_changes(void **state) {
  (void)state;
  Values elements = {0};
  for (int64_t i = 0; i < 100; i++) ARRAY_PUSH(&elements, value_of_int(i % 50 * 2));
  Value list = list_take(&elements), set = collection_rebuild(list, set_of);
  for (int64_t i = 0; i < 1000; i++) {
    size_t expected = i % 2 ? NOT_FOUND : (size_t)(i % 100 / 2);
    assert_int_equal(collection_find(list, value_of_int(i % 100)), expected);
    assert_int_equal(collection_find(set, value_of_int(i % 100)), expected);
  }
  assert_true(collection_is_all_like(list, VALUE_TRUE) && collection_is_all_like(set, VALUE_ZERO));
  assert_false(collection_is_all_like(list, pair_of(VALUE_ZERO, VALUE_ZERO)));
  list = collection_with(list, 3, value_of_int(7));
  assert_int_equal(collection_find(list, value_of_int(7)), 3);
  assert_int_equal(collection_find(list, value_of_int(6)), 53);
  value_release(list);
  value_release(set);
}

static void short_texts_sort_by_their_bytes(void **state) {
  (void)state;
  static const char *const sorted[] = {"", "a", "aa", "aaaaaaa", "aaaaaaaa", "aaaaaab", "ab", "b", "é", "∞"};
  for (size_t i = 0; i < COUNT_OF(sorted); i++)
    for (size_t j = 0; j < COUNT_OF(sorted); j++) {
      Value a = text_of_string(sorted[i]), b = text_of_string(sorted[j]);
      int order = value_order(a, b);
      assert_int_equal((order > 0) - (order < 0), (i > j) - (i < j));
      value_release(a);
      value_release(b);
    }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(shared_storage_never_shows),
      cmocka_unit_test(a_list_that_holds_its_own_past_is_freed),
      cmocka_unit_test(an_index_finds_the_first_and_follows_changes),
      cmocka_unit_test(short_texts_sort_by_their_bytes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
