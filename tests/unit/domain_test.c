#include "runtime/eval/instance.h"

#include "tests/helpers/evaluated.h"
#include "tests/helpers/testing.h"

typedef struct Example {
  const char *domain, *inside, *outside; /* the last two are lists */
  const char *written;
  size_t size;
} Example;

static const Example EXAMPLES[] = {
    {"-2..3", "[-2, 0, 3]", "[-3, 4, 1/2, true, \"1\", [1], 2^70]", "-2..3", 6},
    {"0..1 by 1/4", "[0, 3/4, 1]", "[1/3, 5/4, \"a\"]", "0..1 by 1/4", 5},
    {"9..1 by -2", "[9, 1]", "[2, 11, -1]", "9..1 by -2", 5},
    {"1..inf", "[1, 2^70]", "[0, 3/2, inf]", "1..inf", SIZE_MAX},
    {"bool", "[false, true]", "[0, 1]", "{false, true}", 2},
    {"int", "[0, -2^70]", "[1/2, inf, true]", "int", SIZE_MAX},
    {"number", "[0, 1/2, inf]", "[true, (1, 2)]", "number", SIZE_MAX},
    {"[\"O\", Left, \"O\"]", "[Left, \"O\"]", "[Right, \"X\", 1]", "{\"O\", Left}", 2},
    {"list[2] of 0..1", "[[1, 0], 0..1]", "[[], [0, 2], 1..2, [0, 0, 0], (0, 1), {0, 1}]", "list[2] of 0..1",
     SIZE_MAX},
    {"list[0..2] of int", "[[], [5], 1..2]", "[1..3, [1/2], 1..3/2 by 1/2, 1]", "list[0..2] of int",
     SIZE_MAX},
    {"list[1, 2] of bool", "[[[true, false]]]", "[[true, false], [[true]]]",
     "list[1] of list[2] of {false, true}", SIZE_MAX},
    {"set of 1..3", "[{}, {1, 3}]", "[{0}, {1, 3/2, 3}, [1]]", "set of 1..3", SIZE_MAX},
    {"set of {(1, 2), [3]}", "[{}, {(1, 2), 3..3}]", "[{(2, 1)}, {[4]}, (1, 2)]", "set of {(1, 2), [3]}",
     SIZE_MAX},
};

/* Its values are a position, and the example's two lists. */
static Evaluated *evaluate_example(const Example *example) {
  Buffer text = {0};
  buffer_format(&text, "impartial game G { state x: %s; decision stay { next x = x } }\n", example->domain);
  buffer_format(&text, "print G(first(%s)), %s, %s\n", example->inside, example->inside, example->outside);
  Evaluated *evaluated = evaluated_new(buffer_string(&text));
  buffer_free(&text);
  return evaluated;
}

static const Domain *domain_in(const Evaluated *evaluated) {
  return position_instance(evaluated->values.items[0])->domains[0];
}

static void expect_all(Evaluated *evaluated, size_t list, bool inside) {
  const Compound *values = value_compound(evaluated->values.items[list]);
  for (size_t i = 0; i < values->count; i++)
    if (domain_contains(domain_in(evaluated), values->items[i]) != inside)
      fail_msg("%s is misjudged", machine_show(evaluated->machine, values->items[i]));
}

static void holds_its_values_and_no_others(void **state) {
  (void)state;
  for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++) {
    Evaluated *evaluated = evaluate_example(&EXAMPLES[i]);
    expect_all(evaluated, 1, true);
    expect_all(evaluated, 2, false);
    evaluated_free(evaluated);
  }
}

static void knows_its_size_and_its_text(void **state) {
  (void)state;
  for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++) {
    Evaluated *evaluated = evaluate_example(&EXAMPLES[i]);
    Buffer text = {0};
    domain_write(&text, domain_in(evaluated));
    assert_string_equal(buffer_string(&text), EXAMPLES[i].written);
    assert_int_equal(domain_size(domain_in(evaluated)), EXAMPLES[i].size);
    buffer_free(&text);
    evaluated_free(evaluated);
  }
}

static void names_the_element_at_fault(void **state) {
  (void)state;
  Evaluated *evaluated = evaluate_example(
      &(Example){.domain = "list[2, 2] of 0..5", .inside = "[fill(0, 2, 2)]", .outside = "[[0, 0], [6, 0]]"});
  domain_refuse(evaluated->machine, (Span){0}, "x", "is", domain_in(evaluated), evaluated->values.items[2]);
  evaluated_expect_error(evaluated, "`x[2, 1]` is 6, outside its domain 0..5");
  evaluated_free(evaluated);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(holds_its_values_and_no_others),
      cmocka_unit_test(knows_its_size_and_its_text),
      cmocka_unit_test(names_the_element_at_fault),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
