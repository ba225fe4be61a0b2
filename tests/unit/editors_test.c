/* The editors' lists of built-in names keep up with the language. */
#include "tests/helpers/testing.h"

#include <ctype.h>
#include <string.h>

#include "lang/builtin.h"
#include "support/file.h"

static bool has_word(const char *text, const char *word) {
  for (const char *at = text + 1; (at = strstr(at, word)); at++)
    if (!isalpha((unsigned char)at[-1]) && !isalpha((unsigned char)at[strlen(word)])) return true;
  return false;
}

static void test_every_builtin_is_highlighted(void **state) {
  Buffer grammar = {0};
  assert_null(files_read(&ORMSC_DEFAULT_HOST.files, *state, SIZE_MAX, &grammar));
  for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++) {
    const char *name = builtin_name(builtin);
    if (*name && !has_word(grammar.bytes, name)) fail_msg("%s lacks `%s`", (const char *)*state, name);
  }
  buffer_free(&grammar);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(test_every_builtin_is_highlighted, "editors/vim/syntax/orms.vim"),
      cmocka_unit_test_prestate(test_every_builtin_is_highlighted,
                                "editors/vscode/syntaxes/orms.tmLanguage.json"),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
