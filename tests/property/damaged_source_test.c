/* However a source is damaged, the front end gives either a program or an error that has a place in it. */
#include <string.h>

#include "support/random.h"
#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

/* Its words are separated by spaces. */
static const char WHOLE[] =
    "enum Peg = A , B \n param size : 1 .. 9 = 3 \n let ( lo , hi ) = ( 0 , size ^ 2 ) \n"
    "def f ( x , y = 1 ) { let z = [ k for k in lo .. hi by 2 if k > y ] ; return z [ x ] } \n"
    "model M { \n state xs : list [ 2 ] of Peg = [ A , B ] \n let n = len ( xs ) \n"
    "decision d ( i in 1 .. n ) { \n when 1 <= f ( i ) < 4 \n chance p in { A : 0.5 , B : 0.5 } \n"
    "next xs [ i ] = p if p != A \n cost 1 } \n terminal stuck { cost 2 } \n minimize cost \n view xs } \n"
    "policy P for M = d ( 1 ) \n partizan game G { state k = 1 ; decision e { become G ( k - 1 ) + G } } \n"
    "table i , M . xs for i in bool \n print { 0 , * | +- 1 } , \"t\" , if true then G else - 1 \n"
    "test \"t\" { assert value ( M , P ) == 1 } \n";

typedef ARRAY(const char *) Words;

static void write_damaged(Buffer *text, Words words, Random *random, uint64_t one_in) {
  for (size_t i = 0; i < words.count; i++) {
    /* A word is dropped, replaced, or has another put before it. */
    uint64_t damage = random_below(random, one_in) == 0 ? 1 + random_below(random, 3) : 0;
    const char *other = words.items[random_below(random, words.count)];
    if (damage >= 2) buffer_format(text, "%.*s ", (int)strcspn(other, " "), other);
    if (damage == 0 || damage == 3)
      buffer_format(text, "%.*s ", (int)strcspn(words.items[i], " "), words.items[i]);
  }
}

/* Whether it compiled. */
static bool check(const char *text) {
  Compiled compiled = compiled_text(text);
  size_t errors = 0;
  ARRAY_EACH (each, &compiled.diagnostics) {
    Span span = (*each)->span;
    assert_true(span.source && span.start <= span.end && span.end <= span.source->length);
    errors += (*each)->severity == SEVERITY_ERROR;
  }
  assert_int_equal(errors == 0, compiled.program != NULL);
  assert_null(strstr(compiled_messages(&compiled), "(null)"));
  compiled_free(&compiled);
  return errors == 0;
}

static void damage_is_reported(void **state) {
  (void)state;
  enum { RUNS = 2000 };
  Words words = {0};
  for (const char *word = WHOLE; word; word = strchr(word, ' ') ? strchr(word, ' ') + 1 : NULL)
    ARRAY_PUSH(&words, word);
  Random random = {1};
  int refused = 0;
  assert_true(check(WHOLE));
  for (int run = 0; run < RUNS; run++) {
    Buffer text = {0};
    write_damaged(&text, words, &random, run % 2 ? 100 : 20);
    refused += !check(text.bytes);
    buffer_free(&text);
  }
  assert_in_range(refused, RUNS / 2, RUNS - 1);
  ARRAY_FREE(&words);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(damage_is_reported)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
