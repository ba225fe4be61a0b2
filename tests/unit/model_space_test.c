#include "runtime/model/model_space.h"

#include "tests/helpers/evaluated.h"
#include "tests/helpers/testing.h"

/* The space of the text's first value, with that state expanded. */
typedef struct Opened {
  Evaluated *source;
  ModelSpace *space;
  Word start;
  Expansion expansion;
  bool expanded;
} Opened;

static Opened open_space(const char *text, SpaceOptions options) {
  Opened opened = {.source = evaluated_new(text)};
  Value position = opened.source->values.items[0];
  opened.space = model_space_new(opened.source->machine, (Span){0}, position, options);
  assert_int_equal(space_of(opened.space)->words, 1);
  model_space_pack(opened.space, position, &opened.start);
  opened.expanded = space_of(opened.space)->expand(opened.space, &opened.start, &opened.expansion);
  return opened;
}

static void close_space(Opened *opened) {
  expansion_free(&opened->expansion);
  model_space_free(opened->space);
  evaluated_free(opened->source);
}

static const char *successor(const Opened *opened, size_t index) {
  assert_true(index < opened->expansion.successors.count);
  return evaluated_take_text(opened->source,
                             model_space_unpack(opened->space, &opened->expansion.successors.items[index]));
}

static void a_maximizing_model_has_its_signs_turned(void **state) {
  (void)state;
  Opened opened = open_space("model M { state n: 0..4 = 0; state b: bool = false\n"
                             "decision add(k in 1..2) { reward k; next (n, b) = (n + k, true) }\n"
                             "terminal n > 2; maximize reward; bound 9 }\nprint M",
                             (SpaceOptions){0});
  const Space *space = space_of(opened.space);
  assert_true(opened.expanded && space->simple && space->finite && !space->unit_steps);
  assert_int_equal(space->key_count, 5 * 2);
  assert_string_equal(successor(&opened, 1), "M(n = 2, b = true)");
  assert_true(number_equal(opened.expansion.amounts.items[1], number_of_small(-2)));
  Number bound;
  assert_true(space->bound(space->context, &opened.start, &bound));
  assert_true(number_equal(bound, number_of_small(-9)));
  close_space(&opened);
}

static void successors_are_reduced_unless_symmetry_is_off(void **state) {
  (void)state;
  const char *text = "impartial game G { state xs: list[2] of 0..3 = [2, 3]\n"
                     "decision empty { next xs[2] = 0 }; symmetry xs = sort(xs) }\nprint G";
  for (int off = 0; off <= 1; off++) {
    Opened opened = open_space(text, (SpaceOptions){.without_symmetry = off});
    assert_string_equal(successor(&opened, 0), off ? "G(xs = [2, 0])" : "G(xs = [0, 2])");
    close_space(&opened);
  }
}

static void a_split_has_parts_and_another_instance_is_interned(void **state) {
  (void)state;
  const char *text = "impartial game G { param p = 0; state n: 0..3 = 3\n"
                     "decision cut { when n == 3; become G(n = 1) + G(p = 1, n = 2) } }\nprint G";
  Opened opened = open_space(text, (SpaceOptions){0});
  assert_int_equal(opened.expansion.outcomes.items[0].part_count, 2);
  assert_false(model_space_is_interned(opened.space, &opened.expansion.successors.items[0]));
  assert_true(model_space_is_interned(opened.space, &opened.expansion.successors.items[1]));
  assert_string_equal(successor(&opened, 1), "G(p = 1, n = 2)");
  close_space(&opened);

  opened = open_space(text, (SpaceOptions){.whole = true});
  assert_string_equal(successor(&opened, 0), "G(p = 0, n = 1) + G(p = 1, n = 2)");
  close_space(&opened);
}

static void leaving_a_domain_is_an_error(void **state) {
  (void)state;
  static const char *const slips[][2] = {
      {"xs[2] = 4", "`xs[2]` would become 4"}, {"xs[1] = 1/2", "`xs[1]` would become 1/2"},
      {"xs = [0]", "`xs` would become [0]"},   {"s = s + {3}", "it may not hold 3"},
      {"s = [1]", "`s` would become [1]"},     {"m = {\"c\"}", "it may not hold \"c\""},
  };
  for (size_t i = 0; i < COUNT_OF(slips); i++) {
    Buffer text = {0};
    buffer_format(&text,
                  "impartial game G { state xs: list[2] of 0..3 = [0, 0]; state s: set of 1..2 = {1}\n"
                  "state m: set of {\"a\", \"b\"} = {}; decision slip { next %s } }\nprint G",
                  slips[i][0]);
    Opened opened = open_space(buffer_string(&text), (SpaceOptions){0});
    assert_false(opened.expanded);
    evaluated_expect_error(opened.source, slips[i][1]);
    close_space(&opened);
    buffer_free(&text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_maximizing_model_has_its_signs_turned),
      cmocka_unit_test(successors_are_reduced_unless_symmetry_is_off),
      cmocka_unit_test(a_split_has_parts_and_another_instance_is_interned),
      cmocka_unit_test(leaving_a_domain_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
