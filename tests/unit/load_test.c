/* Files and imports. */
#include <stdio.h>
#include <string.h>

#include "lang/problems.h"
#include "support/file.h"
#include "tests/helpers/compiled.h"
#include "tests/helpers/folder.h"
#include "tests/helpers/testing.h"

static Compiled compile_in(const char *folder, const char *text) {
  static const EmbeddedFile standard = {"numbers", "let one = 1", sizeof "let one = 1" - 1};
  char *path = file_join(folder, "main.orms");
  folder_put(folder, "main.orms", text);
  Compiled compiled = compiled_from((CompileOptions){.path = path, .modules = &standard, .module_count = 1});
  free(path);
  return compiled;
}

static void assert_prints(const char *folder, const char *text, const char *expected) {
  Compiled compiled = compile_in(folder, text);
  assert_string_equal(compiled_messages(&compiled), "");
  assert_int_equal(compiled.program->query_count, 1);
  assert_string_equal(compiled_show(&compiled, compiled.program->queries[0].exprs[0]), expected);
  compiled_free(&compiled);
}

static void assert_refused(Compiled compiled, const char *words) {
  assert_int_equal(compiled.diagnostics.count, 1);
  assert_non_null(strstr(compiled_messages(&compiled), words));
  compiled_free(&compiled);
}

static void a_file_is_loaded_once(void **state) {
  folder_put(*state, "a.orms", "let x = 1\nprint x");
  assert_prints(
      *state, "import \"a.orms\"\nimport \"./a.orms\"\nimport \"a.orms\" as a\nlet y = 2\nprint [x, a.x, y]",
      "(list c0 c0 c1)");
}

static void own_names_hide_imported_ones(void **state) {
  assert_prints(*state, "import numbers\nimport numbers as n\nlet one = 2\nprint [one, n.one]",
                "(list c1 c0)");
}

static void imports_without_an_alias_are_passed_on(void **state) {
  folder_put(*state, "a.orms", "import numbers\nlet two = one + one");
  folder_put(*state, "b.orms", "import \"a.orms\"\nlet two = 2");
  folder_put(*state, "c.orms", "import numbers as n\nlet two = 2");
  assert_prints(*state, "import \"b.orms\"\nprint [one, two]", "(list c0 c2)");
  assert_refused(compile_in(*state, "import \"c.orms\"\nprint two, one"), "which this file does not import");
  assert_refused(compile_in(*state, "import number\nprint one"), "the standard modules are `numbers`");
}

static void an_alias_reaches_every_kind_of_declaration(void **state) {
  folder_put(*state, "a.orms",
             "enum E = X\ndef f() = 1\nimpartial game G { decision go { finish } }\npolicy P for G = go");
  assert_prints(*state,
                "import \"a.orms\" as a\npolicy Q for a.G = go\nprint [a.E, a.X, a.f(), a.G, a.go, a.P, Q]",
                "(list (list X) X (f) (G) (go) P Q)");
  assert_refused(compile_in(*state, "import \"a.orms\" as a\nprint a"), "an imported file, not a value");
  assert_refused(compile_in(*state, "import \"a.orms\" as a\nprint a.f"), "a.f(…)");
}

static void files_share_decision_names(void **state) {
  folder_put(*state, "a.orms", "impartial game A { decision go { finish } }");
  folder_put(*state, "b.orms", "impartial game B { decision go(k in 1..2) { finish } }");
  assert_prints(*state, "import \"a.orms\"\nimport \"b.orms\"\nprint [go, go(1)]", "(list (go) (go 1))");
}

/* The first node of the one `print`. */
static IrOp printed_operation(const char *folder, const char *text) {
  Compiled compiled = compile_in(folder, text);
  IrOp op = compiled.program ? compiled.program->queries[0].exprs[0]->op : IR_OP_COUNT;
  compiled_free(&compiled);
  return op;
}

/* Gives whether the name is reserved. */
static bool check_who_wins(const char *folder, const char *name) {
  bool reserved = builtin_is_reserved(name);
  char text[200];
  snprintf(text, sizeof text, "def %s(x) = x\nlet %s = 1", name, name);
  folder_put(folder, "inner.orms", text);
  folder_put(folder, "outer.orms", "import \"inner.orms\"");
  snprintf(text, sizeof text, "import \"inner.orms\"\nprint %s(1)", name);
  assert_int_equal(printed_operation(folder, text), IR_CALL);
  snprintf(text, sizeof text, "import \"outer.orms\"\nprint %s(1)", name);
  assert_int_equal(printed_operation(folder, text) == IR_CALL, !reserved);
  snprintf(text, sizeof text, "import \"outer.orms\"\nprint %s", name);
  assert_int_equal(printed_operation(folder, text), IR_CONSTANT);

  IrOp decision = reserved ? IR_OP_COUNT : IR_DECISION;
  snprintf(text, sizeof text, "impartial game G { decision %s { finish } }\nprint %s", name, name);
  assert_int_equal(printed_operation(folder, text), decision);
  snprintf(text, sizeof text, "impartial game G { decision %s(k in 1..2) { finish } }", name);
  folder_put(folder, "inner.orms", text);
  snprintf(text, sizeof text, "import \"outer.orms\"\nprint %s(1)", name);
  assert_int_equal(printed_operation(folder, text) == IR_DECISION, !reserved);
  return reserved;
}

static void later_builtins_yield_to_the_program(void **state) {
  enum { IN_FIRST_RELEASE = 83 };
  size_t reserved = check_who_wins(*state, "pi");
  for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++)
    if (*builtin_name(builtin)) reserved += check_who_wins(*state, builtin_name(builtin));
  for (IrReducer reducer = IR_REDUCE_SUM; reducer <= IR_REDUCE_ARGMAX; reducer++)
    reserved += check_who_wins(*state, ir_reducer_name(reducer));
  assert_int_equal(reserved, IN_FIRST_RELEASE);
}

static void sources_are_decoded(void **state) {
  assert_prints(*state, "let a\xF1o = 1\r\nprint a\xF1o \xD7 2\r\n", "(* c0 2)");
  assert_refused(compile_in(*state, "\177ELF\2\1"), "not a plain text file");
  assert_refused(compiled_from((CompileOptions){.path = *state}), "it is a directory");
}

static void limits_are_kept(void **state) {
  for (int i = 0; i <= LIMIT_IMPORT_DEPTH; i++) {
    char name[32], text[64];
    snprintf(name, sizeof name, "%d.orms", i);
    snprintf(text, sizeof text, "import \"%d.orms\"", i + 1);
    folder_put(*state, name, text);
  }
  assert_refused(compile_in(*state, "import \"0.orms\""), "imports are nested too deeply");
  Buffer text = {0};
  buffer_repeat(&text, " ", (LIMIT_SOURCE_MEGABYTES << 20) + 1);
  assert_refused(compiled_text(text.bytes), "too large");
  buffer_free(&text);
}

static const char *read_from_memory(void *text, const char *path, size_t limit, char **bytes,
                                    size_t *length) {
  (void)limit;
  if (strcmp(path, "unsaved/a.orms") != 0) return "there is no such file";
  *length = strlen(text);
  *bytes = memory_string(text, *length);
  return NULL;
}

static char *resolve_in_memory(void *text, const char *path) {
  (void)text;
  return memory_string(path, strlen(path));
}

static void imports_come_from_the_callers_files(void **state) {
  OrmscHost host = {.files = {read_from_memory, resolve_in_memory, (char[]){"let x = 1"}}};
  Compiled compiled = compiled_from(
      (CompileOptions){.host = &host, .path = "unsaved/main.orms", .text = "import \"a.orms\"\nprint x"});
  assert_string_equal(compiled_messages(&compiled), "");
  assert_ptr_equal(compiled.program->files, &host.files);
  compiled_free(&compiled);

  folder_put(*state, "main.orms", "print 1");
  char *on_disk = file_join(*state, "main.orms");
  assert_refused(compiled_from((CompileOptions){.host = &host, .path = on_disk}), "no such file");
  compiled = (Compiled){0};
  assert_null(compile(&compiled.arena, &(CompileOptions){.path = on_disk}, &compiled.diagnostics));
  assert_refused(compiled, "no such file");
  free(on_disk);
}

/* `one` is a name of the standard module, and not of the first release. */
static void later_standard_names_yield_to_the_program(void **state) {
  folder_put(*state, "inner.orms", "def one() = 2\nlet one = 2");
  folder_put(*state, "outer.orms", "import \"inner.orms\"");
  folder_put(*state, "moves.orms", "impartial game G { decision one { finish } }");
  assert_prints(*state, "import numbers\nprint one", "c0");
  assert_prints(*state, "import numbers\nimport \"inner.orms\"\nprint one", "c1");
  assert_prints(*state, "import numbers\nimport \"outer.orms\"\nprint one", "c1");
  assert_prints(*state, "import \"outer.orms\"\nimport numbers\nprint one", "c0");
  assert_prints(*state, "import numbers\nimport \"moves.orms\"\nprint one", "(one)");
  folder_put(*state, "numbers.orms", "let two = 2");
  assert_prints(*state, "import numbers\nimport \"numbers.orms\"\nprint [one, two]", "(list c0 c1)");
}

int main(void) {
  const struct CMUnitTest tests[] = {FOLDER_TEST(a_file_is_loaded_once),
                                     FOLDER_TEST(own_names_hide_imported_ones),
                                     FOLDER_TEST(imports_without_an_alias_are_passed_on),
                                     FOLDER_TEST(an_alias_reaches_every_kind_of_declaration),
                                     FOLDER_TEST(files_share_decision_names),
                                     FOLDER_TEST(later_builtins_yield_to_the_program),
                                     FOLDER_TEST(later_standard_names_yield_to_the_program),
                                     FOLDER_TEST(sources_are_decoded),
                                     FOLDER_TEST(limits_are_kept),
                                     FOLDER_TEST(imports_come_from_the_callers_files)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
