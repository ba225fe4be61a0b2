/* Numbers as reports show them: as fractions, which may be shortened, and as decimals. */
#include <string.h>

#include "runtime/report/report.h"

enum {
  LONGEST_INTEGER = 60, /* digits */
  LONGEST_TERM = 30,    /* digits above or below a fraction's bar */
  KEPT_DIGITS = 8,      /* at each end of a longer one */
  DECIMAL_PLACES = 4,
};

static void write_digits(Report *report, Buffer *out, const char *digits, size_t count, size_t most) {
  if (report->options.full || count <= most) {
    buffer_add_bytes(out, digits, count);
    return;
  }
  report->shortened = true;
  buffer_format(out, "%.*s…%.*s", KEPT_DIGITS, digits, KEPT_DIGITS, digits + count - KEPT_DIGITS);
}

const char *report_fraction(Report *report, Number number) {
  Buffer whole = {0}, out = {0};
  number_write(&whole, number);
  size_t above = strcspn(whole.bytes, "/");
  bool is_fraction = above < whole.length;
  write_digits(report, &out, whole.bytes, above, is_fraction ? LONGEST_TERM : LONGEST_INTEGER);
  if (is_fraction) {
    buffer_add_char(&out, '/');
    write_digits(report, &out, whole.bytes + above + 1, whole.length - above - 1, LONGEST_TERM);
  }
  buffer_free(&whole);
  return document_take(report->document, &out);
}

/* floor(log10 |x|), for a finite x other than 0. */
static int64_t magnitude(Number x) {
  NumberView view;
  mpq_srcptr rational = number_view(x, &view);
  /* GMP may count one digit too many in each, so this is not below the answer. */
  int64_t exponent = (int64_t)mpz_sizeinbase(mpq_numref(rational), 10) -
                     (int64_t)mpz_sizeinbase(mpq_denref(rational), 10) + 1;
  Number size = number_abs(x);
  number_replace(&size, number_shift(size, -exponent));
  for (; number_less(size, NUMBER_ONE); exponent--) number_replace(&size, number_shift(size, 1));
  number_release(size);
  return exponent;
}

/* Gives whether the decimal is exact, and then leaves out its trailing zeros. */
static bool write_places(Buffer *out, Number x, int64_t places) {
  Number scaled = number_shift(x, places);
  bool exact = number_is_integer(scaled);
  number_release(scaled);
  number_write_decimal(out, x, (size_t)places);
  while (exact && out->bytes[out->length - 1] == '0') buffer_truncate(out, out->length - 1);
  if (out->bytes[out->length - 1] == '.') buffer_truncate(out, out->length - 1);
  return exact;
}

static bool write_scientific(Buffer *out, Number x, int64_t exponent) {
  Number mantissa = number_shift(x, -exponent);
  bool exact = write_places(out, mantissa, DECIMAL_PLACES);
  number_release(mantissa);
  bool is_ten = strspn(out->bytes, "-0123456789") > 1U + (number_sign(x) < 0); /* by rounding */
  if (is_ten) buffer_truncate(out, 1U + (number_sign(x) < 0));
  buffer_format(out, "%se%lld", is_ten ? ".0000" : "", (long long)exponent + is_ten);
  return exact;
}

/* Writes at least four significant digits into an empty buffer, and gives whether they are exact. */
static bool write_decimal(Buffer *out, Number x) {
  if (number_is_small(x) || number_is_infinite(x)) {
    number_write(out, x);
    return true;
  }
  int64_t exponent = magnitude(x);
  if (exponent < -DECIMAL_PLACES || exponent > 18) return write_scientific(out, x, exponent);
  return write_places(out, x, exponent < 0 ? DECIMAL_PLACES - exponent - 1 : DECIMAL_PLACES);
}

const char *report_decimal(Report *report, Number number) {
  Buffer out = {0};
  write_decimal(&out, number);
  return document_take(report->document, &out);
}

const char *report_number(Report *report, Number number) {
  const char *fraction = report_fraction(report, number);
  if (!strchr(fraction, '/') && !strstr(fraction, "…")) return fraction;
  Buffer decimal = {0};
  bool exact = write_decimal(&decimal, number);
  const char *both =
      document_format(report->document, "%s %s %s", fraction, exact ? "=" : "≈", decimal.bytes);
  buffer_free(&decimal);
  return both;
}
