#include "runtime/number/style.h"

#include <string.h>

enum {
  LONGEST_FRACTION = 30,       /* bits, above and below the bar together: 9 digits */
  LONGEST_AMONG_DECIMALS = 14, /* 4 digits */
  MOST_EXACT_PLACES = 6,
  USUAL_PLACES = 4,
  LEAST_PLACES = 2,
  LARGEST_PLAIN_EXPONENT = 18,
  MOST_EXTRA_PLACES = 30,
};

size_t number_places(Number x) {
  if (number_is_integer(x) || number_is_infinite(x)) return 0;
  NumberView view, five;
  mpz_t rest;
  mpz_init(rest);
  size_t fives =
      mpz_remove(rest, mpq_denref(number_view(x, &view)), mpq_numref(number_view(number_of_small(5), &five)));
  size_t twos = mpz_scan1(rest, 0);
  bool ends = mpz_sizeinbase(rest, 2) == twos + 1;
  mpz_clear(rest);
  return !ends ? SIZE_MAX : twos > fives ? twos : fives;
}

bool number_is_long(Number x) {
  return !number_is_integer(x) && !number_is_infinite(x) && number_size(x) > LONGEST_FRACTION;
}

static Number in_units(Number x, size_t places) {
  Number units = number_shift(x, (int64_t)places);
  number_replace(&units, number_round(units));
  return units;
}

size_t number_places_to_tell(Number a, Number b, size_t least) {
  for (size_t places = least; places <= least + MOST_EXTRA_PLACES; places++) {
    Number x = in_units(a, places), y = in_units(b, places);
    bool differ = !number_equal(x, y);
    number_release(x);
    number_release(y);
    if (differ) return places;
  }
  return SIZE_MAX;
}

bool number_write_rounded(Buffer *out, Number x, size_t places) {
  size_t needed = number_places(x);
  number_write_decimal(out, x, needed < places ? needed : places);
  return needed <= places;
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

static bool write_scientific(Buffer *out, Number x, int64_t exponent) {
  if (number_sign(x) < 0) buffer_add_char(out, '-');
  size_t start = out->length;
  Number mantissa = number_shift(x, -exponent);
  number_replace(&mantissa, number_abs(mantissa));
  bool exact = number_write_rounded(out, mantissa, USUAL_PLACES);
  number_release(mantissa);
  bool is_ten = strncmp(out->bytes + start, "10", 2) == 0; /* by rounding */
  if (is_ten) buffer_truncate(out, start + 1);
  buffer_format(out, "%se%lld", is_ten ? ".0000" : "", (long long)exponent + is_ten);
  return exact;
}

bool number_write_estimate(Buffer *out, Number x) {
  if (number_is_small(x) || number_is_infinite(x)) return number_write_rounded(out, x, 0);
  int64_t exponent = magnitude(x), places = USUAL_PLACES - exponent - (exponent < 0);
  if (exponent < -USUAL_PLACES || exponent > LARGEST_PLAIN_EXPONENT)
    return write_scientific(out, x, exponent);
  if (number_places(x) <= USUAL_PLACES) return number_write_rounded(out, x, USUAL_PLACES);
  return number_write_rounded(out, x, places < LEAST_PLACES ? LEAST_PLACES : (size_t)places);
}

static void write_marked_estimate(Buffer *out, Number x) {
  Buffer digits = {0};
  if (!number_write_estimate(&digits, x)) buffer_add(out, ABOUT);
  buffer_add(out, digits.bytes);
  buffer_free(&digits);
}

void number_write_styled(Buffer *out, Number x, NumberStyle style) {
  bool is_fraction = !number_is_integer(x) && !number_is_infinite(x);
  size_t places = is_fraction && style.decimals ? number_places(x) : SIZE_MAX;
  size_t longest = style.decimals ? LONGEST_AMONG_DECIMALS : LONGEST_FRACTION;
  if (is_fraction && style.rounds)
    number_write_rounded(out, x, style.places);
  else if (places <= MOST_EXACT_PLACES || (places != SIZE_MAX && !style.estimates))
    number_write_decimal(out, x, places);
  else if (is_fraction && style.estimates && (places != SIZE_MAX || number_size(x) > longest))
    write_marked_estimate(out, x);
  else
    number_write(out, x);
}

bool number_is_estimated(Number x, NumberStyle style) {
  if (!style.estimates || number_is_integer(x)) return false;
  Buffer text = {0};
  number_write_styled(&text, x, style);
  bool is_estimated = strncmp(text.bytes, ABOUT, strlen(ABOUT)) == 0;
  buffer_free(&text);
  return is_estimated;
}
