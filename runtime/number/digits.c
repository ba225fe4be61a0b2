/* Numbers as text, and text as numbers. */
#include "runtime/number/number.h"

#include <stdlib.h>

static void write_small(Buffer *out, int64_t integer) {
  char digits[20], *end = digits + sizeof digits, *start = end;
  int64_t rest = integer < 0 ? -integer : integer;
  do *--start = (char)('0' + rest % 10);
  while (rest /= 10);
  if (integer < 0) *--start = '-';
  buffer_add_bytes(out, start, (size_t)(end - start));
}

void number_write(Buffer *out, Number x) {
  if (number_is_small(x)) {
    write_small(out, number_small(x));
  } else if (number_is_infinite(x)) {
    buffer_add(out, number_sign(x) > 0 ? "inf" : "-inf");
  } else {
    NumberView view;
    mpq_srcptr rational = number_view(x, &view);
    char *digits = memory_new(number_size(x) / 3 + 6, 1); /* a digit takes more than 3 bits */
    buffer_add(out, mpq_get_str(digits, 10, rational));
    free(digits);
  }
}

Number number_shift(Number x, int64_t exponent) {
  if (!exponent) return number_retain(x);
  Number scale = number_power(number_of_small(10), exponent), product = number_multiply(x, scale);
  number_release(scale);
  return product;
}

void number_write_decimal(Buffer *out, Number x, size_t places) {
  if (number_is_infinite(x)) {
    number_write(out, x);
    return;
  }
  Number scaled = number_shift(x, (int64_t)places);
  number_replace(&scaled, number_round(scaled));
  if (number_sign(scaled) < 0) buffer_add_char(out, '-');
  number_replace(&scaled, number_abs(scaled));
  Buffer digits = {0};
  number_write(&digits, scaled);
  size_t whole = digits.length > places ? digits.length - places : 0;
  buffer_add_bytes(out, whole ? digits.bytes : "0", whole ? whole : 1);
  if (places) buffer_add_char(out, '.');
  buffer_repeat(out, "0", places - (digits.length - whole));
  buffer_add(out, digits.bytes + whole);
  buffer_free(&digits);
  number_release(scaled);
}

typedef struct DigitReader {
  const char *at, *end;
} DigitReader;

static bool accept(DigitReader *reader, char wanted) {
  if (reader->at == reader->end || *reader->at != wanted) return false;
  reader->at++;
  return true;
}

static bool accept_sign_is_minus(DigitReader *reader) {
  return !accept(reader, '+') && accept(reader, '-');
}

/* Reads a run of digits, which is 0 if empty, and adds its length to `count`. */
static Number read_digits(DigitReader *reader, size_t *count) {
  enum { DIGITS_IN_A_WORD = 18 };
  const char *start = reader->at;
  while (reader->at < reader->end && *reader->at >= '0' && *reader->at <= '9') reader->at++;
  size_t length = (size_t)(reader->at - start);
  *count += length;
  if (length <= DIGITS_IN_A_WORD) {
    int64_t integer = 0;
    for (size_t i = 0; i < length; i++) integer = 10 * integer + (start[i] - '0');
    return number_of_small(integer);
  }
  char *digits = memory_string(start, length);
  mpq_t rational;
  mpq_init(rational);
  mpz_set_str(mpq_numref(rational), digits, 10);
  free(digits);
  return number_take_mpq(rational);
}

static bool read_exponent(DigitReader *reader, int64_t *exponent) {
  if (!accept(reader, 'e') && !accept(reader, 'E')) return true;
  bool negative = accept_sign_is_minus(reader);
  size_t count = 0;
  Number size = read_digits(reader, &count);
  bool good = count && !number_less(number_of_small(NUMBER_LARGEST_EXPONENT), size);
  if (good) *exponent = negative ? -number_small(size) : number_small(size);
  number_release(size);
  return good;
}

static Number read_decimal(DigitReader *reader) {
  size_t digits = 0, places = 0;
  int64_t exponent = 0;
  Number x = read_digits(reader, &digits);
  if (accept(reader, '.')) {
    Number fraction = read_digits(reader, &places);
    number_replace(&x, number_shift(x, (int64_t)places));
    number_replace(&x, number_add(x, fraction));
    number_release(fraction);
  }
  bool good = digits + places && read_exponent(reader, &exponent);
  number_replace(&x, good ? number_shift(x, exponent - (int64_t)places) : NUMBER_NONE);
  return x;
}

Number number_parse(const char *text, size_t length) {
  DigitReader reader = {text, text + length};
  bool negative = accept_sign_is_minus(&reader);
  Number x = read_decimal(&reader);
  if (!number_is_none(x) && accept(&reader, '/')) {
    Number denominator = read_decimal(&reader);
    number_replace(&x, number_is_none(denominator) ? NUMBER_NONE : number_divide(x, denominator));
    number_release(denominator);
  }
  if (reader.at != reader.end) number_replace(&x, NUMBER_NONE);
  if (negative && !number_is_none(x)) number_replace(&x, number_negate(x));
  return x;
}
