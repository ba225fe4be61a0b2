#include "tests/helpers/evaluated.h"

#include <string.h>

#include "runtime/eval/queries.h"
#include "runtime/value/text.h"
#include "tests/helpers/testing.h"

enum { STACK_BYTES = 1 << 20 };

Evaluated *evaluated_new(const char *text) {
  Evaluated *evaluated = memory_zeroed(1, sizeof *evaluated);
  evaluated->compiled = compiled_from((CompileOptions){.text = text});
  const IrProgram *program = evaluated->compiled.program;
  if (!program) fail_msg("%s", compiled_messages(&evaluated->compiled));
  Machine *machine = evaluated->machine = machine_new(program, &evaluated->budget, STACK_BYTES);
  for (size_t i = 0; i < machine->program->query_count; i++)
    if (!query_evaluate(machine, &machine->program->queries[i], &evaluated->values))
      fail_msg("%s, in\n%s", machine->error->message, text);
  return evaluated;
}

void evaluated_free(Evaluated *evaluated) {
  values_free(&evaluated->values);
  machine_free(evaluated->machine);
  compiled_free(&evaluated->compiled);
  free(evaluated);
}

const char *evaluated_take_text(Evaluated *evaluated, Value value) {
  assert_false(value_is_none(value));
  Buffer text = {0};
  value_write(&text, value);
  value_release(value);
  return machine_keep(evaluated->machine, &text);
}

void evaluated_expect_error(Evaluated *evaluated, const char *words) {
  Diagnostic *error = machine_take_error(evaluated->machine);
  assert_non_null(error);
  Buffer text = {0};
  diagnostic_write(&text, error, false);
  if (!strstr(buffer_string(&text), words)) fail_msg("\"%s\" is not in\n%s", words, buffer_string(&text));
  buffer_free(&text);
  diagnostic_free(error);
}
