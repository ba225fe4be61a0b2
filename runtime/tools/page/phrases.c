#include "runtime/tools/page/page.h"

#include "runtime/value/text.h"
#include "support/utf8.h"

enum { BASE = 45 };
static const char ALPHABET[2 * BASE + 1] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghi"
                                           "jklmnopqrstuvwxyz!#$%'()*+,-./:;=>?@[]^_`{|}~";

static void add_number(Buffer *digits, size_t number) {
  for (; number >= BASE; number /= BASE) buffer_add_char(digits, ALPHABET[BASE + number % BASE]);
  buffer_add_char(digits, ALPHABET[number]);
}

static size_t number_of_phrase(Phrases *phrases, const char *start, size_t length) {
  Value phrase = text_of(start, length);
  size_t known = phrases->known.values.count, number = pool_add(&phrases->known, phrase);
  value_release(phrase);
  if (number < known) return number;
  Buffer quoted = {0};
  json_write_string(&quoted, start, length);
  phrases->known_bytes += quoted.length + 1;
  buffer_free(&quoted);
  return number;
}

/* A record is its phrases' numbers plus 1, a 0, the count of its numbers, and those. */
void phrases_add(Phrases *phrases, const char *text, const uint32_t *numbers, size_t count) {
  for (; *text; text = line_after(text))
    if (*text != '\n') add_number(&phrases->digits, 1 + number_of_phrase(phrases, text, line_length(text)));
  add_number(&phrases->digits, 0);
  add_number(&phrases->digits, count);
  for (size_t i = 0; i < count; i++) add_number(&phrases->digits, numbers[i]);
}

size_t phrases_size(const Phrases *phrases) {
  return phrases->known_bytes + phrases->digits.length;
}

void phrases_write(const Phrases *phrases, Json *parent) {
  json_text(parent, "alphabet", ALPHABET);
  json_values(parent, "phrases", phrases->known.values.items, phrases->known.values.count);
  json_text(parent, "records", buffer_string(&phrases->digits));
}

void phrases_free(Phrases *phrases) {
  pool_free(&phrases->known);
  buffer_free(&phrases->digits);
}
