#include "tests/helpers/testing.h"

#include "include/ormsc.h"
#include "runtime/value/collection.h"
#include "runtime/value/text.h"

#define INT(integer) value_of_int(integer)
#define TEXT(string) text_of_string(string)
#define ITEMS(...) (Value[]){__VA_ARGS__}, COUNT_OF(((Value[]){__VA_ARGS__}))
#define LIST(...) list_of(ITEMS(__VA_ARGS__))
#define SET(...) set_of(ITEMS(__VA_ARGS__))

/* The assertions here take their values. */
static void assert_written(Value value, const char *expected) {
  Buffer text = {0};
  assert_true(value_write(&text, value));
  assert_string_equal(buffer_string(&text), expected);
  buffer_free(&text);
  value_release(value);
}

static void assert_brief(Value value, size_t most, const char *expected) {
  Buffer text = {0};
  value_write_briefly(&text, value, most);
  assert_string_equal(buffer_string(&text), expected);
  buffer_free(&text);
  value_release(value);
}

static Value range(int64_t first, int64_t last, int64_t step) {
  return range_of(number_of_small(first), number_of_small(last), number_of_small(step));
}

static Value map(const Value *entries, size_t count) {
  Value repeated = VALUE_NONE;
  return map_of(entries, count / 2, &repeated);
}

static void values_are_written_as_the_language_reads_them(void **state) {
  (void)state;
  static const IrDecisionName pour = {.name = "pour"};
  assert_written(LIST(VALUE_TRUE, value_of_member(&IR_PLAYERS[1]), pair_of(INT(-1), INT(2))),
                 "[true, Right, (-1, 2)]");
  assert_written(TEXT("a \"b\"\\\n"), "\"a \\\"b\\\"\\\\\\n\"");
  assert_written(SET(TEXT("b"), INT(3), TEXT("a"), INT(3)), "{3, \"a\", \"b\"}");
  assert_written(map(ITEMS(TEXT("b"), INT(1), TEXT("a"), set_of(NULL, 0))), "{\"a\": {}, \"b\": 1}");
  assert_written(map(NULL, 0), "{:}");
  assert_written(range(5, 0, -2), "[5, 3, 1]");
  assert_written(compound_of(VALUE_DECISION, &pour, ITEMS(INT(1), INT(2))), "pour(1, 2)");
  assert_written(compound_of(VALUE_DECISION, &pour, NULL, 0), "pour");
}

static void brief_values_end_between_characters(void **state) {
  (void)state;
  assert_brief(TEXT("ñññññ"), 4, "\"ñ…");
  assert_brief(LIST(INT(1), INT(2)), 6, "[1, 2]");
  assert_brief(LIST(INT(1), INT(2), INT(3)), 6, "[1, 2,…");
  assert_brief(range(1, 100, 7), 40, "1..99 by 7");
  assert_brief(range_of(NUMBER_ONE, NUMBER_INFINITY, NUMBER_ONE), 40, "1..inf");
}

static void a_pair_is_inline_exactly_when_it_fits(void **state) {
  (void)state;
  assert_true(value_is_pair(pair_of(INT(-PAIR_BIAS), INT(PAIR_BIAS - 1))));
  assert_written(pair_of(INT(-PAIR_BIAS), INT(PAIR_BIAS - 1)), "(-536870912, 536870911)");
  assert_written(pair_of(INT(-PAIR_BIAS - 1), INT(0)), "(-536870913, 0)");
  Value wide = pair_of(INT(0), INT(PAIR_BIAS));
  assert_false(value_is_pair(wide));
  assert_int_equal(collection_with(wide, 1, INT(5)).bits, pair_of_fitting(0, 5).bits);
}

static void text_is_indexed_by_character(void **state) {
  (void)state;
  Value text = TEXT("año 囲碁!");
  assert_int_equal(collection_count(text), 7);
  assert_int_equal(collection_find(text, TEXT("碁")), 5);
  assert_written(collection_at(text, 4), "\"囲\"");
  assert_written(collection_flat(TEXT("añ")), "[\"a\", \"ñ\"]");
  assert_written(collection_with(text, 1, TEXT("n")), "\"ano 囲碁!\"");
  assert_false(value_is_pointer(TEXT("7 bytes")));
}

static void a_shared_collection_is_copied_before_a_change(void **state) {
  (void)state;
  Value list = LIST(TEXT("a long element"), INT(2)), table = map(ITEMS(INT(1), LIST(INT(5)), INT(2), INT(6)));
  assert_written(collection_with(value_retain(list), 1, INT(9)), "[\"a long element\", 9]");
  assert_written(collection_with(value_retain(table), 1, INT(9)), "{1: [5], 2: 9}");
  assert_written(collection_with(range(1, 3, 1), 0, INT(9)), "[9, 2, 3]");
  assert_written(list, "[\"a long element\", 2]");
  assert_written(table, "{1: [5], 2: 6}");
}

static void a_change_in_place_forgets_the_hash(void **state) {
  (void)state;
  Value list = LIST(INT(1), INT(2)), expected = LIST(INT(1), INT(9));
  assert_int_not_equal(value_hash(list), value_hash(expected));
  list = collection_with(list, 1, INT(9));
  assert_true(value_equal(list, expected) && value_hash(list) == value_hash(expected));
  value_release(list);
  value_release(expected);
}

static void a_repeated_key_is_reported(void **state) {
  (void)state;
  Value repeated = VALUE_NONE;
  Value entries[] = {LIST(INT(1)), INT(1), INT(0), INT(2), range(1, 1, 1), INT(3)};
  assert_true(value_is_none(map_of(entries, 3, &repeated)));
  assert_written(repeated, "[1]");
}

static void an_endless_range_is_never_built(void **state) {
  (void)state;
  Value odd = range_of(NUMBER_ONE, NUMBER_INFINITY, number_of_small(2)), start = range(1, 99, 2);
  assert_int_equal(collection_count(odd), SIZE_MAX);
  assert_int_equal(collection_find(odd, INT(2000000000001)), 1000000000000);
  assert_int_equal(collection_find(odd, INT(4)), NOT_FOUND);
  assert_int_equal(collection_find(odd, value_of_number(NUMBER_INFINITY)), NOT_FOUND);
  assert_true(value_order(start, odd) < 0 && value_hash(start) != value_hash(odd));
  Iterator iterator = iterator_of(odd);
  for (int64_t i = 1; i < 10; i += 2) assert_int_equal(value_small(iterator_next(&iterator)), i);
  iterator_free(&iterator);
  value_release(odd);
  value_release(start);
}

static void assert_clash(Value a, Value b, Comparison comparison, const char *expected) {
  Value clash[2];
  assert_written(value_clash(a, b, comparison, clash) ? tuple_of(clash, 2) : VALUE_FALSE, expected);
  value_release(a);
  value_release(b);
}

static void a_clash_lies_at_the_first_difference(void **state) {
  (void)state;
  assert_clash(INT(1), TEXT("a"), FOR_EQUALITY, "false");
  assert_clash(INT(1), TEXT("a"), FOR_ORDER, "(1, \"a\")");
  assert_clash(LIST(INT(1)), SET(INT(1)), FOR_EQUALITY, "([1], {1})");
  assert_clash(LIST(INT(1), INT(2)), LIST(INT(1), LIST(INT(2))), FOR_EQUALITY, "(2, [2])");
  assert_clash(LIST(INT(0), INT(2)), LIST(INT(1), LIST(INT(2))), FOR_ORDER, "false");
  assert_clash(SET(INT(1)), SET(TEXT("a")), FOR_ORDER, "false");
  assert_clash(map(NULL, 0), map(NULL, 0), FOR_ORDER, "({:}, {:})");
}

static Value nested(Value value, size_t depth) {
  while (depth--) value = list_of(&value, 1);
  return value;
}

enum { DEEP = 100000 };

/* It runs on the stack that the evaluator has. */
static int deep_values_behave(void *context, size_t stack_bytes) {
  (void)context;
  (void)stack_bytes;
  Value a = nested(INT(1), DEEP), same = nested(INT(1), DEEP), later = nested(INT(2), DEEP);
  Buffer text = {0};
  bool good = value_equal(a, same) && value_hash(a) == value_hash(same) && value_order(a, later) < 0 &&
              value_write(&text, a) && text.length == 2 * DEEP + 1;
  value_release_all(ITEMS(a, same, later));
  buffer_free(&text);
  return good;
}

static void values_may_nest_deeply(void **state) {
  (void)state;
  assert_true(ORMSC_DEFAULT_HOST.with_stack(NULL, deep_values_behave, NULL));
  assert_brief(nested(INT(1), 1000000), 3, "[[[…");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(values_are_written_as_the_language_reads_them),
      cmocka_unit_test(brief_values_end_between_characters),
      cmocka_unit_test(a_pair_is_inline_exactly_when_it_fits),
      cmocka_unit_test(text_is_indexed_by_character),
      cmocka_unit_test(a_shared_collection_is_copied_before_a_change),
      cmocka_unit_test(a_change_in_place_forgets_the_hash),
      cmocka_unit_test(a_repeated_key_is_reported),
      cmocka_unit_test(an_endless_range_is_never_built),
      cmocka_unit_test(a_clash_lies_at_the_first_difference),
      cmocka_unit_test(values_may_nest_deeply),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
