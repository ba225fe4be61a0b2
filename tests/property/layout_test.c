/* Packing, on models with random domains: a state comes back as it went in, and a space, which changes digits
   in place, has the successors that the unpacked moves have. */
#include "runtime/model/model_space.h"
#include "support/random.h"
#include "tests/helpers/evaluated.h"
#include "tests/helpers/testing.h"

enum { MODELS = 300, VARIABLES = 3, DEEPEST = 2, SAMPLES = 3, STEPS = 12, MOST_WORDS = 256 };

typedef struct Scalars {
  const char *domain, *samples[SAMPLES];
} Scalars;

static const Scalars SCALARS[] = {
    {"bool", {"true", "false", "true"}},
    {"-3..40", {"-3", "7", "40"}},
    {"0..2^40", {"0", "2^39", "2^40"}},
    {"9..1 by -2", {"9", "3", "1"}},
    {"0..1 by 1/8", {"0", "3/8", "1"}},
    {"{Left, \"a long text\", (1, 2), [3]}", {"Left", "\"a long text\"", "[3]"}},
    {"int", {"-2^30", "2^30", "2^70"}},
    {"number", {"0", "1/3", "inf"}},
};

typedef enum Wrapping { FIXED_LIST, VARYING_LIST, SET, WRAPPINGS } Wrapping;

/* Scalars, wrapped `depth` times; the outermost wrapping is the last. */
typedef struct Shape {
  const Scalars *scalars;
  size_t depth;
  Wrapping wrappings[DEEPEST];
} Shape;

static Shape random_shape(Random *random) {
  Shape shape = {&SCALARS[random_below(random, COUNT_OF(SCALARS))], random_below(random, DEEPEST + 1), {0}};
  for (size_t i = 0; i < shape.depth; i++) shape.wrappings[i] = (Wrapping)random_below(random, WRAPPINGS);
  return shape;
}

static Shape element_of(Shape shape) {
  shape.depth--;
  return shape;
}

static bool is_list(Shape shape) {
  return shape.depth && shape.wrappings[shape.depth - 1] != SET;
}

static void write_domain(Buffer *out, Shape shape) {
  static const char *const prefixes[] = {"list[2] of ", "list[1..3] of ", "set of "};
  for (size_t i = shape.depth; i--;) buffer_add(out, prefixes[shape.wrappings[i]]);
  buffer_add(out, shape.scalars->domain);
}

static void write_value(Buffer *out, Random *random, Shape shape) {
  if (!shape.depth) {
    buffer_add(out, shape.scalars->samples[random_below(random, SAMPLES)]);
    return;
  }
  Wrapping wrapping = shape.wrappings[shape.depth - 1];
  buffer_add(out, is_list(shape) ? "[" : "{");
  for (int64_t left = wrapping == FIXED_LIST ? 2 : random_between(random, wrapping == VARYING_LIST, 3);
       left--;) {
    write_value(out, random, element_of(shape));
    buffer_add(out, ", ");
  }
  buffer_add(out, is_list(shape) ? "]" : "}");
}

/* The variable, and a decision that sets it at each level: the whole, an element, an element's element. */
static void write_variable(Buffer *out, Random *random, size_t variable) {
  static const char *const indices[] = {"", "[i]", "[i, len(x[i])]"};
  Shape shape = random_shape(random);
  buffer_format(out, "state x%zu: ", variable);
  write_domain(out, shape);
  buffer_add(out, " = ");
  write_value(out, random, shape);
  for (size_t level = 0; level < COUNT_OF(indices); level++, shape = element_of(shape)) {
    buffer_format(out, "\ndecision set%zu_%zu", variable, level);
    if (level) buffer_format(out, "(i in 1..len(x%zu))", variable);
    buffer_format(out, " { let x = x%zu; next x%zu%s = ", variable, variable, indices[level]);
    write_value(out, random, shape);
    buffer_add(out, " }\n");
    if (!is_list(shape)) break;
  }
}

static Evaluated *random_model(Random *random) {
  Buffer text = {0};
  buffer_add(&text, "model Random {\n");
  for (size_t i = 0; i < VARIABLES; i++) write_variable(&text, random, i);
  if (random_below(random, 2)) buffer_add(&text, "decision quit { finish }\n");
  buffer_add(&text, "terminal false\nminimize steps\n}\nprint Random\n");
  Evaluated *evaluated = evaluated_new(buffer_string(&text));
  buffer_free(&text);
  return evaluated;
}

static void expect_packed_as(ModelSpace *space, Value position, const Word *state) {
  Word packed[MOST_WORDS];
  model_space_pack(space, position, packed);
  assert_memory_equal(packed, state, space_of(space)->words * sizeof *state);
  Value unpacked = model_space_unpack(space, state);
  assert_true(value_equal(unpacked, position));
  value_release(unpacked);
}

/* Checks every successor, and gives one of them. */
static Value step(ModelSpace *space, Random *random, Value position) {
  Word state[MOST_WORDS];
  Moves moves = {0};
  Expansion expansion = {0};
  model_space_pack(space, position, state);
  assert_true(moves_list(space->machine, space->span, position, &moves));
  assert_true(space_of(space)->expand(space, state, &expansion));
  assert_int_equal(expansion.successors.count, moves.positions.count * space_of(space)->words);
  for (size_t i = 0; i < moves.positions.count; i++)
    expect_packed_as(space, moves.positions.items[i],
                     expansion_successor(&expansion, space_of(space)->words, i));
  Value next = moves.positions.items[random_below(random, moves.positions.count)];
  next = value_retain(next.bits == VALUE_ZERO.bits ? position : next);
  expansion_free(&expansion);
  moves_free(&moves);
  return next;
}

static void packed_successors_are_the_moves(void **state) {
  (void)state;
  size_t wide = 0, dense = 0;
  for (uint64_t seed = 0; seed < MODELS; seed++) {
    Random random = {seed};
    Evaluated *model = random_model(&random);
    Value position = value_retain(model->values.items[0]);
    ModelSpace *space = model_space_new(model->machine, (Span){0}, position, (SpaceOptions){0});
    assert_in_range(space_of(space)->words, 1, MOST_WORDS);
    wide += space_of(space)->words > 1;
    dense += space->instance->layout->dense;
    for (size_t i = 0; i < STEPS; i++) value_replace(&position, step(space, &random, position));
    value_release(position);
    model_space_free(space);
    evaluated_free(model);
  }
  assert_true(wide && dense);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(packed_successors_are_the_moves)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
