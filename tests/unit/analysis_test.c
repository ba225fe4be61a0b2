/* In the texts here, `@` marks the cursor and `$` the start of the declaration that is expected. */
#include "lang/analysis.h"

#include <string.h>

#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

/* The name that holds or ends at the offset, or NULL. */
static const NameUse *name_at(const Analysis *analysis, uint32_t offset) {
  ARRAY_EACH (use, &analysis->uses)
    if (use->span.start <= offset && offset <= use->span.end) return use;
  return NULL;
}

typedef struct Analysed {
  Compiled compiled;
  Analysis analysis;
  uint32_t cursor, mark;
} Analysed;

static void analyse(Analysed *it, const char *marked) {
  static const char module[] =
      "let one = 1\ndef twice(x) = 2 * x\nmodel Far { state far = 0; minimize steps }";
  static const EmbeddedFile standard = {"numbers", module, sizeof module - 1};
  *it = (Analysed){0};
  Buffer text = {0};
  for (; *marked; marked++) {
    if (*marked == '@' || *marked == '$')
      *(*marked == '@' ? &it->cursor : &it->mark) = (uint32_t)text.length;
    else
      buffer_add_char(&text, *marked);
  }
  it->compiled = compiled_from((CompileOptions){.text = buffer_string(&text),
                                                .modules = &standard,
                                                .module_count = 1,
                                                .analysis = &it->analysis,
                                                .check_only = true});
  buffer_free(&text);
}

static void discard(Analysed *it) {
  analysis_free(&it->analysis);
  compiled_free(&it->compiled);
}

static void assert_declared(const char *marked, SymbolKind kind) {
  Analysed it;
  analyse(&it, marked);
  const NameUse *use = name_at(&it.analysis, it.cursor);
  const Declaration *found = use ? use->declaration : NULL;
  if (!found || found->span.source != it.analysis.source || found->span.start != it.mark ||
      found->kind != kind)
    fail_msg("the wrong declaration, or none, in: %s", marked);
  discard(&it);
}

/* "built in", "unknown", "no name", or the name of the file that declares it. */
static void assert_origin(const char *marked, const char *expected) {
  Analysed it;
  analyse(&it, marked);
  const NameUse *use = name_at(&it.analysis, it.cursor);
  const char *undeclared = !use ? "no name" : use->is_builtin ? "built in" : "unknown";
  assert_string_equal(use && use->declaration ? use->declaration->span.source->name : undeclared, expected);
  discard(&it);
}

static int by_name(const void *a, const void *b) {
  return strcmp((*(const Declaration *const *)a)->name, (*(const Declaration *const *)b)->name);
}

static void assert_visible(const char *marked, const char *expected) {
  Analysed it;
  analyse(&it, marked);
  Declarations visible = analysis_visible_at(&it.analysis, it.cursor);
  if (visible.count) qsort(visible.items, visible.count, sizeof *visible.items, by_name);
  Buffer names = {0};
  ARRAY_EACH (each, &visible) buffer_format(&names, "%s%s", names.length ? " " : "", (*each)->name);
  assert_string_equal(buffer_string(&names), expected);
  buffer_free(&names);
  ARRAY_FREE(&visible);
  discard(&it);
}

static void comments_are_kept(void **state) {
  (void)state;
  Analysed it;
  analyse(&it, "# a\nlet x = ( # b\nprint \"#\"");
  assert_null(it.compiled.program);
  assert_int_equal(it.analysis.comments.count, 2);
  Span *comments = it.analysis.comments.items;
  assert_true(comments[0].start == 0 && comments[0].end == 3 && comments[1].start == 14 &&
              comments[1].end == 17);
  discard(&it);
}

static void uses_lead_to_their_declarations(void **state) {
  (void)state;
  assert_declared("print (x@)\nlet $x = 1", SYMBOL_LET);
  assert_declared("param $@n = 1", SYMBOL_PARAM);
  assert_declared("let x = 1\nprint [@x for $x in 1..x]", SYMBOL_LOCAL);
  assert_declared("let $x = 1\nprint [x for x in 1..@x]", SYMBOL_LET);
  assert_declared("let f = 1\ndef $f(a) = a\nprint @f(f)", SYMBOL_FUNCTION);
  assert_declared("print f(@b = 1)\ndef f(a = 0, $b = 0) = a", SYMBOL_LOCAL);
  assert_declared("enum E = A, $B\nprint @B", SYMBOL_MEMBER);
  assert_declared("import numbers as $n\nprint @n.one", SYMBOL_ALIAS);
  assert_declared("impartial game G { state $n = 1; decision go { next @n = 0 } }", SYMBOL_STATE);
  assert_declared("impartial game G { state $n = 1 }\nprint G(@n = 2)", SYMBOL_STATE);
  assert_declared("impartial game G { state $n = 1 }\nprint G.@n", SYMBOL_STATE);
  assert_declared("partizan game $G {}\nprint @G", SYMBOL_MODEL);
  assert_declared("impartial game G { decision go { finish } }\nimpartial game H { decision $go { finish } "
                  "}\npolicy P for H = @go",
                  SYMBOL_DECISION);
}

static void other_names_say_what_they_are(void **state) {
  (void)state;
  assert_origin("import numbers\nprint @twice(1)", "numbers");
  assert_origin("import numbers as n\nprint n.@one", "numbers");
  assert_origin("print @sum([1])", "built in");
  assert_origin("print @sin(", "built in");
  assert_origin("partizan game G { decision go { when @turn == Left } }", "built in");
  assert_origin("model M { state number: @number = 1; minimize steps }", "built in");
  assert_origin("print [x for x in @x]", "unknown");
  assert_origin("print @sum", "unknown");
  assert_origin("let n = 1\nprint p.@n +", "unknown");
  assert_origin("print 1 @+ 2", "no name");
  assert_origin("model M { minimize @steps }", "no name");
}

static void scopes_say_what_is_visible(void **state) {
  (void)state;
  assert_visible("@", "");
  assert_visible(
      "impartial game G { state n = 1; decision go(k in 1..2) { let a = 1; when @true; let b = 2 } }",
      "G a go k n");
  assert_visible("impartial game G { state n = 1; decision go(k in 1..2) { finish } }\nprint @1", "G go");
  assert_visible("def f(p) { let (a, b) = (@1, 2); return a }", "f p");
  assert_visible("let x = 1\nlet f = 2\ndef f(x) = @1", "f f x");
  assert_visible("import numbers\nlet one = @2", "Far one twice");
  assert_visible("import numbers as n\npolicy P for n.Far = @1", "P far n");
}

static void broken_statements_keep_their_names(void **state) {
  (void)state;
  assert_declared("for $x in xs { print @x }", SYMBOL_LOCAL);
  assert_declared("let $x = 1 1\nprint @x", SYMBOL_LET);
  assert_declared("let $x = 1\nprint @x +", SYMBOL_LET);
  assert_declared("let b = 1\ndef f(a = g(1, 2), $b) = a + @b *", SYMBOL_LOCAL);
  assert_declared("let $b = 1\ndef f(a = g(1, b)) = a + @b *", SYMBOL_LET);
  assert_declared("print [@i + for (j, $i) in xs]", SYMBOL_LOCAL);
  assert_declared("param a =\nparam $b = 2\nprint @b", SYMBOL_PARAM);
  assert_declared("enum E = A, $B,\n;print @B", SYMBOL_MEMBER);
  assert_declared("impartial game $G {}\npolicy P for @G =", SYMBOL_MODEL);
  assert_declared("model M(3) { state $n = 1; decision go { next n = @n } }", SYMBOL_STATE);
  assert_declared("model M { state n = 1; decision go($k in 1..) { cost @k } }", SYMBOL_LOCAL);
}

static void half_typed_code_has_its_scope(void **state) {
  (void)state;
  assert_visible("def f(a, b) = a + @", "a b f");
  assert_visible("def f(a) = (a + \nprint @1", "f");
  assert_visible("model M {\n  state n = 1\n  decision go(k in 1..3) {\n    let a = 1\n    @", "M a go k n");
  assert_visible("model M {\n  state n = 1\n  decision go(k in 1..3) {\n    when k <= @\n  }\n}", "M go k n");
  assert_visible("model M {\n  state n: 0..\n}\nprint @1", "M");
}

static void a_file_may_end_anywhere(void **state) {
  (void)state;
  const char *whole =
      "let top = 3\nmodel M {\n  state n: 0..top = top # start\n  decision go(k in [i for i in 1..2]) {\n    "
      "chance (a, b) in [(1, 2)]\n    next n = max(0, n - k * a)\n  }\n  minimize steps\n}\nsolve M(n = 2)";
  for (size_t length = strlen("let top"); length <= strlen(whole); length++) {
    char *text = memory_string(whole, length);
    Analysed it;
    analyse(&it, text);
    ARRAY_EACH (use, &it.analysis.uses) {
      bool is_whole = use->span.end + strlen(" =") <= length; /* until then, `M(n` is not a named argument */
      bool is_bound_later = !strcmp(use->name, "i") && length <= (size_t)(strstr(whole, "for i") - whole) + 4;
      if (is_whole && !is_bound_later && !use->declaration && !use->is_builtin && !use->is_member)
        fail_msg("`%s` is unknown in: %s", use->name, text);
    }
    assert_non_null(name_at(&it.analysis, 4)->declaration);
    discard(&it);
    free(text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(comments_are_kept),
                                     cmocka_unit_test(uses_lead_to_their_declarations),
                                     cmocka_unit_test(other_names_say_what_they_are),
                                     cmocka_unit_test(scopes_say_what_is_visible),
                                     cmocka_unit_test(broken_statements_keep_their_names),
                                     cmocka_unit_test(half_typed_code_has_its_scope),
                                     cmocka_unit_test(a_file_may_end_anywhere)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
