/* Numbers as spreadsheets show them: `−1 234,5`, `$1,234.50`, `(20)`, `20-`, `12.5%`, `1 1/2`, `1.5E-03`.

   One cell cannot always say whether its comma or point marks the decimals or groups the thousands, so it is
   read both ways, and the table decides. */
#include <string.h>
#include <strings.h>

#include "runtime/data/reading.h"
#include "support/utf8.h"

/* What is left of a numeral, in ASCII, as its outer parts are peeled off. */
typedef struct Numeral {
  char *start, *end;
} Numeral;

static bool is_blank(uint32_t character) {
  return character == ' ' || character == '\t' || character == 0xA0 || character == 0x202F ||
         (character >= 0x2000 && character <= 0x200B) || character == 0x3000 || character == 0xFEFF;
}

uint32_t numeral_blank_size(const char *at) {
  enum { LONGEST_CHARACTER = 4 };
  if (!*at || (*at > ' ' && *at < 0x7F)) return 0;
  uint32_t character = 0;
  size_t size = utf8_decode(at, strnlen(at, LONGEST_CHARACTER), &character);
  return is_blank(character) ? (uint32_t)size : 0;
}

/* The ASCII character that plays the same part in a numeral, or `?`. */
static char plain_form(uint32_t character) {
  if (is_blank(character)) return ' ';
  if (character < 0x80) return (char)character;
  if (character >= 0xFF01 && character <= 0xFF5E) return (char)(character - 0xFF01 + '!'); /* full width */
  if (character == 0x2212 || (character >= 0x2010 && character <= 0x2014)) return '-';
  if (character == 0xA3 || character == 0xA5 || (character >= 0x20A0 && character <= 0x20BF)) return '$';
  return character == 0x2019 ? '\'' : character == 0x2044 ? '/' : '?';
}

static bool peel_first(Numeral *numeral, char wanted) {
  if (numeral->start == numeral->end || *numeral->start != wanted) return false;
  do numeral->start++;
  while (numeral->start < numeral->end && *numeral->start == ' ');
  return true;
}

static bool peel_last(Numeral *numeral, char wanted) {
  if (numeral->start == numeral->end || numeral->end[-1] != wanted) return false;
  do numeral->end--;
  while (numeral->start < numeral->end && numeral->end[-1] == ' ');
  return true;
}

/* Peels off the sign, a currency and a per cent sign, and gives the factor that they stand for. */
static Number peel_decorations(Numeral *numeral) {
  bool currency = peel_first(numeral, '$') || peel_last(numeral, '$');
  bool bracketed = numeral->start < numeral->end && numeral->end[-1] == ')' && peel_first(numeral, '(') &&
                   peel_last(numeral, ')');
  bool negative =
      bracketed || (!peel_first(numeral, '+') && (peel_first(numeral, '-') || peel_last(numeral, '-')));
  currency = currency || peel_first(numeral, '$') || peel_last(numeral, '$');
  return number_of_ratio(negative ? -1 : 1, !currency && peel_last(numeral, '%') ? 100 : 1);
}

static size_t digits_at(const char *at, const char *end) {
  size_t count = 0;
  while (at + count < end && data_is_digit(at[count])) count++;
  return count;
}

/* Closes up groups of three digits, if they are all set apart in one way. */
static void join_thousands(Numeral *numeral, DecimalMark mark) {
  size_t leading = digits_at(numeral->start, numeral->end);
  char *from = numeral->start + leading, *to = from;
  if (!leading || leading > 3 || *numeral->start == '0' || from == numeral->end) return;
  char separator = *from;
  if (separator != ' ' && separator != '\'' && separator != (mark == DECIMAL_POINT ? ',' : '.')) return;
  for (; from < numeral->end && *from == separator && digits_at(from + 1, numeral->end) == 3;
       from += 4, to += 3)
    memmove(to, from + 1, 3);
  memmove(to, from, (size_t)(numeral->end - from));
  numeral->end -= from - to;
}

/* "1 1/2". */
static Number read_mixed_fraction(Numeral numeral) {
  size_t whole = digits_at(numeral.start, numeral.end);
  const char *fraction = numeral.start + whole + 1;
  if (!whole || fraction >= numeral.end || fraction[-1] != ' ') return NUMBER_NONE;
  const char *bar = fraction + digits_at(fraction, numeral.end);
  if (bar == numeral.end || *bar != '/' || bar + 1 + digits_at(bar + 1, numeral.end) != numeral.end)
    return NUMBER_NONE;
  Number part = number_parse(fraction, (size_t)(numeral.end - fraction));
  if (number_is_none(part)) return part;
  Number sum = number_parse(numeral.start, whole);
  number_replace(&sum, number_add(sum, part));
  number_release(part);
  return sum;
}

static bool spells(Numeral numeral, const char *word) {
  return (size_t)(numeral.end - numeral.start) == strlen(word) &&
         !strncasecmp(numeral.start, word, strlen(word));
}

static Number read_magnitude(Numeral numeral, DecimalMark mark) {
  if (spells(numeral, "inf") || spells(numeral, "infinity")) return NUMBER_INFINITY;
  if (numeral.start == numeral.end || *numeral.start == '-' || *numeral.start == '+') return NUMBER_NONE;
  Number mixed = read_mixed_fraction(numeral);
  if (!number_is_none(mixed)) return mixed;
  size_t length = (size_t)(numeral.end - numeral.start);
  bool has_exponent = memchr(numeral.start, 'e', length) || memchr(numeral.start, 'E', length);
  if (!has_exponent) join_thousands(&numeral, mark);
  if (numeral.end[-1] == ',') return NUMBER_NONE;
  for (char *at = numeral.start; mark == DECIMAL_COMMA && at < numeral.end; at++) {
    if (*at == '.') return NUMBER_NONE;
    if (*at == ',') *at = '.';
  }
  return number_parse(numeral.start, (size_t)(numeral.end - numeral.start));
}

static Numeral in_plain_form(const char *text, size_t length, char *room) {
  Numeral numeral = {room, room};
  uint32_t character = 0;
  for (size_t at = 0, size = 1; at < length && size; at += size) {
    size = utf8_decode(text + at, length - at, &character);
    if (character == 0x221E) /* ∞ has as many bytes as its name */
      for (const char *name = "inf"; *name; name++) *numeral.end++ = *name;
    else
      *numeral.end++ = plain_form(character);
  }
  return numeral;
}

Number numeral_read(const char *text, size_t length, DecimalMark mark) {
  char *room = memory_new(length + 1, 1);
  Numeral numeral = in_plain_form(text, length, room);
  Number factor = peel_decorations(&numeral), number = read_magnitude(numeral, mark);
  if (!number_is_none(number)) number_replace(&number, number_multiply(number, factor));
  free(room);
  return number;
}
