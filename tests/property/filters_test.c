/* A loop with an index gives what it gives without one: the same values in the same order, or the same error.
   The tables and the probes are drawn with flaws, so that conditions often fail. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "runtime/eval/queries.h"
#include "runtime/value/text.h"
#include "support/random.h"
#include "tests/helpers/compiled.h"

#define ONE_OF(random, ...)                                                                                  \
  ((const char *[]){__VA_ARGS__})[random_below(random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

static const char *draw_flaw(Random *random) {
  return ONE_OF(random, "\"text\"", "(1, 2)", "[1]", "{1}", "true", "1/2", "*", "(1..2)", "inf");
}

static void write_condition(Random *random, Buffer *out, int depth) {
  if (depth && random_below(random, 3)) {
    buffer_add(out, random_below(random, 5) ? "(" : "not (");
    write_condition(random, out, depth - 1);
    buffer_add(out, random_below(random, 3) ? " and " : " or ");
    write_condition(random, out, depth - 1);
    buffer_add_char(out, ')');
    return;
  }
  const char *key = ONE_OF(random, "a", "a", "b", "b", "r[1]", "a + b", "r[c]", "xs[a]", "6 div b");
  const char *probe = ONE_OF(random, "x", "x", "x", "y", "y", "x + 1", "xs[y]", "1");
  switch (random_below(random, 18)) {
  case 0: buffer_format(out, "%s %s %s", key, ONE_OF(random, "<", ">=", "!="), probe); break;
  case 1:
    buffer_format(out, "%s %s", key, ONE_OF(random, "in {x, y}", "not in [x]", "in 1..y", "in x"));
    break;
  case 2: buffer_format(out, "%s in %s", probe, ONE_OF(random, "r", "{a, b}", "[a, 1]", "a..b", "a")); break;
  case 3: buffer_add(out, ONE_OF(random, "y > 0", "b != 0", "a < b", "a > 0", "x != y", "b")); break;
  case 4:
    buffer_add(out, ONE_OF(random, "(a, b) == (x, y)", "r == (y, x)", "has(r, x)", "same(b, y)"));
    break;
  case 5: buffer_format(out, "%s == %s", probe, key); break;
  case 6:
    buffer_format(out, "%s in %s", key, ONE_OF(random, "[x, x]", "{y: 1}", "near[y]", "(x, y)", "[y, x, 9]"));
    break;
  case 7:
  case 8: {
    bool is_key_first = random_below(random, 2);
    buffer_format(
        out, "(%s, %s) %s", is_key_first ? key : probe, is_key_first ? probe : key,
        ONE_OF(random, "in table", "in table", "in set(table)", "not in table", "in near", "in xs"));
    break;
  }
  case 9:
    buffer_format(out, "%s %s %s <= %s", key, ONE_OF(random, "+", "-", "*", "/"), probe,
                  ONE_OF(random, "3", "y", "a * y", "inf - x"));
    break;
  default: buffer_format(out, "%s == %s", key, probe);
  }
}

static void write_program(Random *random, Buffer *out) {
  buffer_add(out, "let xs = [3, 1, 2, 0]\n"
                  "let near = [[1, 4], [], {2}, [3, (1, 1)]]\n"
                  "def has(r, x) = r[1] == x or r[2] == x\n"
                  "def same(p, q) = p == q\n"
                  "let table = [");
  for (int i = 0; i < 24; i++)
    if (random_below(random, 100))
      buffer_format(out, "(%d, %d), ", (int)random_between(random, 1, 4), (int)random_below(random, 5));
    else
      buffer_format(out,
                    random_below(random, 2)   ? "(%s, 1), "
                    : random_below(random, 2) ? "(2, %s), "
                                              : "%s, ",
                    draw_flaw(random));
  const char *reducer = ONE_OF(random, "list", "list", "count", "any", "all");
  buffer_format(out, "]\ndef f(x, y, c) = %s", *reducer == 'l' ? "[r" : reducer);
  if (*reducer != 'l') {
    buffer_add_char(out, '(');
    write_condition(random, out, 1);
  }
  buffer_format(out, " for (r, (a, b)) in %s", ONE_OF(random, "zip(table, table)", "set(zip(table, table))"));
  for (uint64_t i = random_below(random, 3); i; i--) {
    if (!random_below(random, 8))
      buffer_format(out, " for v%d in %s", (int)i, ONE_OF(random, "1..y", "r", "x"));
    buffer_add(out, " if ");
    write_condition(random, out, 2);
  }
  buffer_add(out, *reducer == 'l' ? "]\n" : ")\n");
  for (int i = 0; i < 12; i++) {
    buffer_format(out, "print f(%s, ",
                  random_below(random, 6) ? ONE_OF(random, "1", "2", "3", "7") : draw_flaw(random));
    buffer_format(out, "%d, %d)\n", (int)random_below(random, 5), 1 + i / 8);
  }
}

/* Gives the work of the last query, or of all if that one fails. */
static int64_t run(const char *text, bool is_indexed, Buffer *out) {
  Compiled compiled = compiled_from((CompileOptions){.text = text, .no_optimize = !is_indexed});
  if (!compiled.program) fail_msg("%s\n%s", compiled_messages(&compiled), text);
  Budget budget = {.eager = true, .until_poll = INT32_MAX};
  Machine *machine = machine_new(compiled.program, &budget, 1 << 20);
  int64_t before = 0;
  for (size_t i = 0; i < compiled.program->query_count; i++) {
    Values values = {0};
    before = budget.until_poll;
    if (query_evaluate(machine, &compiled.program->queries[i], &values))
      value_write(out, values.items[0]);
    else
      diagnostic_write(out, machine->error, false);
    if (machine->error) before = INT32_MAX;
    machine_drop_error(machine);
    values_free(&values);
  }
  machine_free(machine);
  compiled_free(&compiled);
  return before - budget.until_poll;
}

static void an_index_changes_no_value_and_no_error(void **state) {
  (void)state;
  enum { ROUNDS = 800, FEW_PASSES = 12 };
  Random random = {1};
  int shortened = 0;
  for (int round = 0; round < ROUNDS; round++) {
    Buffer text = {0}, plain = {0}, indexed = {0};
    write_program(&random, &text);
    int64_t plain_work = run(text.bytes, false, &plain), work = run(text.bytes, true, &indexed);
    if (strcmp(plain.bytes, indexed.bytes) != 0)
      fail_msg("%s\ngives\n%s\nand not\n%s", text.bytes, indexed.bytes, plain.bytes);
    shortened += work + FEW_PASSES < plain_work && work < FEW_PASSES;
    buffer_free(&text);
    buffer_free(&plain);
    buffer_free(&indexed);
  }
  assert_in_range(shortened, ROUNDS / 8, ROUNDS);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(an_index_changes_no_value_and_no_error)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
