/* The expected values are from Python's hashlib and hmac. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "support/buffer.h"
#include "support/sha256.h"

static void assert_digest(Digest digest, const char *expected) {
  Buffer text = {0};
  for (size_t i = 0; i < sizeof digest.bytes; i++) buffer_format(&text, "%02x", digest.bytes[i]);
  assert_string_equal(text.bytes, expected);
  buffer_free(&text);
}

/* Each digest is the start of the next message, so one comparison covers every way to pad. */
static void every_length_of_message_and_key(void **state) {
  (void)state;
  uint8_t bytes[200] = {0};
  assert_digest(sha256("abc", 3), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  Digest digest;
  for (size_t length = 0; length <= sizeof bytes; length++) {
    digest = sha256_hmac(bytes, length, bytes, sizeof bytes - length);
    memcpy(bytes, digest.bytes, sizeof digest.bytes);
  }
  assert_digest(digest, "9c283a8e52a9bafe9626263b1872dacdc7cf12d02db1617911d581fd2c9f451f");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_length_of_message_and_key)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
