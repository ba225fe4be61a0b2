#include "support/encoding.h"

#include "tests/helpers/testing.h"

#define ASSERT_DECODES(bytes, expected) assert_decodes(bytes, sizeof(bytes) - 1, expected)

/* `expected` is NULL for a refusal. */
static void assert_decodes(const char *bytes, size_t length, const char *expected) {
  Buffer text = {0};
  assert_int_equal(encoding_decode(bytes, length, &text) == NULL, expected != NULL);
  assert_string_equal(buffer_string(&text), expected ? expected : "");
  buffer_free(&text);
}

static void takes_utf8(void **state) {
  (void)state;
  ASSERT_DECODES("", "");
  ASSERT_DECODES("año ≤ 𝑥\n", "año ≤ 𝑥\n");
  ASSERT_DECODES("\xEF\xBB\xBFx", "x");
}

static void unifies_line_ends(void **state) {
  (void)state;
  ASSERT_DECODES("a\r\nb\rc\n\r\n", "a\nb\nc\n\n");
  ASSERT_DECODES("a\r\n\x1A", "a\n");
}

static void takes_utf16(void **state) {
  (void)state;
  ASSERT_DECODES("\xFF\xFEx\0\x64\x22\r\0\n\0", "x≤\n");
  ASSERT_DECODES("\xFE\xFF\0x\x22\x64", "x≤");
  ASSERT_DECODES("x\0\xF1\0", "xñ");
  ASSERT_DECODES("\0x\0\xF1", "xñ");
  ASSERT_DECODES("\xFF\xFE\x35\xD8\x65\xDC", "𝑥");
}

static void takes_windows_1252(void **state) {
  (void)state;
  ASSERT_DECODES("\x93ni\xF1o\x94 \x96 \x80", "“niño” – €");
}

static void joins_accents_to_their_letters(void **state) {
  (void)state;
  ASSERT_DECODES("cafe\u0301 и\u0306 ι\u0308\u0301", "caf\u00E9 \u0439 \u0390");
  ASSERT_DECODES("\u0301x\u0304", "\u0301x\u0304");
}

static void refuses_what_is_not_text(void **state) {
  (void)state;
  ASSERT_DECODES("\177ELF\2\1\1\0\0\0", NULL);
  ASSERT_DECODES("\x89PNG\r\n\x1A\n", NULL);
  ASSERT_DECODES("PK\3\4", NULL);
  ASSERT_DECODES("one zero byte \0 in a long text", NULL);
  ASSERT_DECODES("\xFF\xFEx\0y", NULL);
  ASSERT_DECODES("\xFF\xFE\x35\xD8x\0", NULL);
  ASSERT_DECODES("\xEF\xBB\xBF\xF1", NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(takes_utf8),
                                     cmocka_unit_test(unifies_line_ends),
                                     cmocka_unit_test(takes_utf16),
                                     cmocka_unit_test(takes_windows_1252),
                                     cmocka_unit_test(joins_accents_to_their_letters),
                                     cmocka_unit_test(refuses_what_is_not_text)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
