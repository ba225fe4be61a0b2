/* Which position a command works on. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "runtime/cli/workspace.h"

enum { STACK_BYTES = 1 << 20 };

#define GAME(name) "impartial game " name " { state n = 2; decision take { when n > 0; next n = n - 1 } }\n"
#define TWO_GAMES GAME("First") GAME("Last")

/* `wanted` is the position, or a part of the error's message. `expressions` ends with NULL. */
static void assert_subject(const char *source, const char **expressions, const char *wanted) {
  Invocation invocation = {.stack_bytes = STACK_BYTES, .options.expressions.items = expressions};
  while (expressions[invocation.options.expressions.count]) invocation.options.expressions.count++;
  Workspace workspace;
  CompileOptions options = workspace_begin(&workspace, &invocation, "games.orms");
  options.text = source;
  options.length = strlen(source);
  assert_int_equal(workspace_load(&workspace, &options), STATUS_DONE);
  workspace_start_session(&workspace);
  Machine *machine = session_machine(workspace.session);
  Span span;
  Value subject = workspace_subject(&workspace, &span);
  if (value_is_none(subject))
    assert_non_null(strstr(machine->error->message, wanted));
  else
    assert_string_equal(machine_show(machine, subject), wanted);
  value_release(subject);
  workspace_close(&workspace);
}

static void test_the_subject_is_chosen_in_order(void **state) {
  (void)state;
  const char *solving = TWO_GAMES "print 1\nsolve First(3)\nsolve Last(4)\n";
  assert_subject(solving, (const char *[]){"Last(5)", NULL}, "Last(n = 5)");
  assert_subject(solving, (const char *[]){NULL}, "First(n = 3)");
  assert_subject(TWO_GAMES "print 1\n", (const char *[]){NULL}, "Last(n = 2)");
  assert_subject(TWO_GAMES, (const char *[]){NULL}, "Last(n = 2)");
}

static void test_there_must_be_one_subject(void **state) {
  (void)state;
  assert_subject(TWO_GAMES, (const char *[]){"First", "Last", NULL}, "works on one position");
  assert_subject("import heaps\nprint 1\n", (const char *[]){NULL}, "no `solve` line and no model");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_the_subject_is_chosen_in_order),
      cmocka_unit_test(test_there_must_be_one_subject),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
