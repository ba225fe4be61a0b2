/* Sealed exercises: the input as a whole file, and as the body of one, which gets it past the checksum. */
#include "lang/sealed.h"

#include <string.h>

#include "lang/compile.h"
#include "runtime/tools/grade/grade.h"
#include "tests/fuzz/fuzz.h"

enum { STACK_BYTES = 2 << 20 };

static const char ANSWER[] =
    "enum Side = Heads, Tails\n"
    "def double(n) = 2 * n\n"
    "model Toss {\n"
    "  state left = 2\n"
    "  decision call(side in Side) { chance coin in Side; reward 1 if coin == side; next left = left - 1 }\n"
    "  terminal left == 0\n"
    "  maximize reward\n"
    "}\n";

static const char *read_answer(void *context, const char *path, size_t limit, char **bytes, size_t *length) {
  (void)context, (void)limit;
  if (strcmp(path, "answer.orms") != 0) return "there is no such file";
  *bytes = memory_string(ANSWER, *length = strlen(ANSWER));
  return NULL;
}

static void run_tests(const IrProgram *program) {
  Budget budget = fuzz_budget();
  Session *session = session_new(program, &budget, (OrmscOptions){.native = ORMSC_NATIVE_NEVER}, STACK_BYTES);
  Gradebook book = {0};
  Buffer words = {0};
  if (gradebook_read_tests(&book, session))
    for (size_t i = 0; i < book.criteria.count && budget_poll(&budget); i++)
      grade_run_test(&book, i, session, &words, &words, &words);
  machine_drop_error(session_machine(session));
  diagnostics_free(&session_machine(session)->messages.warnings);
  buffer_free(&words);
  gradebook_free(&book);
  session_free(session);
}

static void grade(const char *bytes, size_t length) {
  static const OrmscHost HOST = {.files.read = read_answer};
  CompileOptions options = {&HOST, "input.sealed", length ? bytes : "", length, .answer = "answer.orms"};
  Arena arena = {0};
  Diagnostics diagnostics = {0};
  const IrProgram *program = compile(&arena, &options, &diagnostics);
  FUZZ_REQUIRE(program || diagnostics.count);
  ARRAY_EACH (diagnostic, &diagnostics) fuzz_show(*diagnostic);
  ARRAY_FREE(&diagnostics);
  if (program) run_tests(program);
  arena_free(&arena);
}

void fuzz_sealed(const char *bytes, size_t length) {
  grade(bytes, length);
  Buffer file = {0};
  sealed_wrap(&file, length ? bytes : "", length, "");
  grade(file.bytes, file.length);
  buffer_free(&file);
}
