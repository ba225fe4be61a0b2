#include "tests/helpers/testing.h"

#include <string.h>

#include "support/arena.h"
#include "support/array.h"
#include "support/random.h"
#include "support/utf8.h"

enum { ASK_FROM = 1000, MOST_ALLOWED = 5000 };

typedef struct Watch {
  size_t questions, last_bytes;
  jmp_buf escape;
} Watch;

static bool allows(void *context, size_t bytes) {
  Watch *watch = context;
  watch->questions++;
  watch->last_bytes = bytes;
  return bytes <= MOST_ALLOWED;
}

static void exhausted(void *context, Shortage shortage, size_t bytes) {
  (void)shortage, (void)bytes;
  longjmp(((Watch *)context)->escape, 1);
}

static bool is_refused(Watch *watch, void *(*allocate)(size_t, size_t), size_t count, size_t size) {
  if (setjmp(watch->escape)) return true;
  free(allocate(count, size));
  return false;
}

static void *from_arena(size_t count, size_t size) {
  Arena arena = {0};
  arena_new(&arena, count, size);
  arena_free(&arena);
  return NULL;
}

static void the_guard_is_asked_about_large_blocks_only(void **state) {
  (void)state;
  Watch watch = {0};
  memory_set_guard((MemoryGuard){allows, exhausted, &watch, ASK_FROM, NULL});
  assert_false(is_refused(&watch, memory_new, ASK_FROM - 1, 1));
  assert_int_equal(watch.questions, 0);
  assert_false(is_refused(&watch, memory_zeroed, 250, 4));
  assert_int_equal(watch.questions, 1);
  assert_int_equal(watch.last_bytes, 1000);
  assert_true(is_refused(&watch, memory_table, MOST_ALLOWED + 1, 1));
  memory_set_guard((MemoryGuard){0});
  assert_false(is_refused(&watch, memory_new, MOST_ALLOWED + 1, 1));
}

static void a_size_that_overflows_is_refused(void **state) {
  (void)state;
  Watch watch = {0};
  memory_set_guard((MemoryGuard){.exhausted = exhausted, .context = &watch});
  assert_true(is_refused(&watch, memory_new, SIZE_MAX / 2 + 2, 2));
  assert_true(is_refused(&watch, memory_zeroed, SIZE_MAX, 1));
  assert_true(is_refused(&watch, from_arena, SIZE_MAX / 2 + 2, 2));
  assert_false(is_refused(&watch, memory_new, 0, 8));
  memory_set_guard((MemoryGuard){0});
}

static void copies_and_tables_hold_what_they_should(void **state) {
  (void)state;
  enum { WORDS = 1 << 20 };
  char *string = memory_string("abcdef", 3);
  int *copy = memory_resize(memory_copy((int[]){7, 8}, 2, sizeof(int)), 1000, sizeof(int));
  uint64_t *table = memory_table(WORDS, sizeof *table);
  assert_string_equal(string, "abc");
  assert_memory_equal(copy, ((int[]){7, 8}), 2 * sizeof(int));
  assert_int_equal(table[0] | table[WORDS / 2] | table[WORDS - 1], 0);
  free(string);
  free(copy);
  free(table);
}

static void an_array_keeps_its_elements_as_it_grows(void **state) {
  (void)state;
  ARRAY(int) numbers = {0};
  int total = 0;
  ARRAY_EACH (number, &numbers) total++;
  ARRAY_PUSH(&numbers, 1);
  /* The new element is read from the array itself, while that moves. */
  while (numbers.count < 100) ARRAY_PUSH(&numbers, ARRAY_LAST(&numbers) + 1);
  ARRAY_EACH (number, &numbers) total += *number;
  assert_int_equal(total, 5050);
  assert_int_equal(ARRAY_POP(&numbers), 100);
  ARRAY_RESERVE(&numbers, 5000);
  assert_true(numbers.capacity >= 5000);
  assert_int_equal(ARRAY_LAST(&numbers), 99);
  ARRAY_FREE(&numbers);
  assert_true(!numbers.items && !numbers.count && !numbers.capacity);
}

static void arena_blocks_are_zeroed_aligned_and_apart(void **state) {
  (void)state;
  enum { BLOCKS = 100 };
  Arena arena = {0};
  unsigned char *blocks[BLOCKS];
  for (size_t i = 1; i < BLOCKS; i++) {
    size_t size = i * i * 7;
    blocks[i] = arena_new(&arena, size, 1);
    assert_int_equal((uintptr_t)blocks[i] % 16, 0);
    assert_int_equal(blocks[i][0] | blocks[i][size - 1], 0);
    memset(blocks[i], (int)i, size);
  }
  for (size_t i = 1; i < BLOCKS; i++) assert_true(blocks[i][0] == i && blocks[i][i * i * 7 - 1] == i);
  assert_int_equal(((char *)arena_new(&arena, 3, 1 << 20))[(3 << 20) - 1], 0);
  assert_string_equal(arena_string(&arena, "sixteen letters!?", 16), "sixteen letters!");
  assert_memory_equal(arena_copy(&arena, "abcd", 2, 2), "abcd", 4);
  arena_free(&arena);
  assert_null(arena.newest);
}

static void a_buffer_is_always_a_string(void **state) {
  (void)state;
  Buffer text = {0};
  assert_string_equal(buffer_string(&text), "");
  buffer_truncate(&text, 0);
  buffer_add(&text, "ab");
  buffer_add_char(&text, 'c');
  buffer_repeat(&text, "-=", 2);
  buffer_format(&text, "%d%s", 42, "");
  buffer_add_bytes(&text, "xyz", 1);
  assert_string_equal(buffer_string(&text), "abc-=-=42x");
  buffer_format(&text, "%1000s", "!");
  assert_int_equal(strlen(text.bytes), 1010);
  buffer_truncate(&text, 3);
  buffer_truncate(&text, 7);
  char *taken = buffer_take(&text), *nothing = buffer_take(&text);
  assert_string_equal(taken, "abc");
  assert_string_equal(nothing, "");
  free(taken);
  free(nothing);
}

static void every_character_survives_encoding(void **state) {
  (void)state;
  Buffer text = {0};
  for (uint32_t character = 0; character <= 0x10FFFF; character++) {
    uint32_t decoded = 0;
    buffer_truncate(&text, 0);
    utf8_append(&text, character);
    size_t size = utf8_decode(text.bytes, text.length, &decoded);
    bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
    assert_true(is_surrogate ? !size : size == text.length && decoded == character);
  }
  buffer_truncate(&text, 0);
  utf8_append(&text, 0x20AC);
  assert_string_equal(text.bytes, "\xE2\x82\xAC");
  buffer_free(&text);
}

static void malformed_characters_are_refused(void **state) {
  (void)state;
  static const char *const malformed[] = {
      "",         "\x80",  "\xC0\xAF",         "\xE0\x80\xAF", "\xF0\x80\x80\xAF",
      "\xE2\x82", "\xC3(", "\xF4\x90\x80\x80", "\xFF"};
  uint32_t character;
  for (size_t i = 0; i < COUNT_OF(malformed); i++)
    assert_int_equal(utf8_decode(malformed[i], strlen(malformed[i]), &character), 0);
}

static void width_differs_from_count(void **state) {
  (void)state;
  static const struct {
    const char *text;
    size_t count, width;
  } cases[] = {{"año", 3, 3}, {"n\xCC\x83", 2, 1}, {"囲碁", 2, 4},
               {"🎲x", 2, 3},  {"\xFFx", 2, 2},     {"⌚✅", 2, 4},
               {"♠→", 2, 2},  {"ที่", 3, 1},         {"か\xE3\x82\x99", 2, 2},
               {"🀄", 1, 2},   {"ｱ", 1, 1}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_int_equal(utf8_count(cases[i].text, strlen(cases[i].text)), cases[i].count);
    assert_int_equal(utf8_width(cases[i].text, strlen(cases[i].text)), cases[i].width);
  }
}

static void a_seed_fixes_the_random_numbers(void **state) {
  (void)state;
  Random one = {5}, same = {5}, other = {6};
  for (int i = 0; i < 100; i++) {
    uint64_t word = random_word(&one);
    assert_int_equal(word, random_word(&same));
    assert_int_not_equal(word, random_word(&other));
  }
}

/* The margins are five standard deviations. */
static void random_numbers_are_uniform(void **state) {
  (void)state;
  Random random = {0};
  size_t faces[6] = {0}, low = 0;
  for (int i = 0; i < 60000; i++) {
    int64_t face = random_between(&random, -2, 3);
    assert_true(face >= -2 && face <= 3);
    faces[face + 2]++;
    /* A plain remainder would put half of these in the lowest third. */
    low += random_below(&random, (uint64_t)3 << 62) < (uint64_t)1 << 62;
  }
  for (size_t i = 0; i < COUNT_OF(faces); i++) assert_in_range(faces[i], 10000 - 460, 10000 + 460);
  assert_in_range(low, 20000 - 580, 20000 + 580);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_guard_is_asked_about_large_blocks_only),
      cmocka_unit_test(a_size_that_overflows_is_refused),
      cmocka_unit_test(copies_and_tables_hold_what_they_should),
      cmocka_unit_test(an_array_keeps_its_elements_as_it_grows),
      cmocka_unit_test(arena_blocks_are_zeroed_aligned_and_apart),
      cmocka_unit_test(a_buffer_is_always_a_string),
      cmocka_unit_test(every_character_survives_encoding),
      cmocka_unit_test(malformed_characters_are_refused),
      cmocka_unit_test(width_differs_from_count),
      cmocka_unit_test(a_seed_fixes_the_random_numbers),
      cmocka_unit_test(random_numbers_are_uniform),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
