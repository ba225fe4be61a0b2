#include "runtime/number/inline.h"

#include "runtime/number/integers.h"

typedef __int128_t Wide;

enum { LARGEST_DENOMINATOR = (1 << 28) - 1, DECIMAL_PLACES = 15 };

static const int64_t POWERS_OF_FIVE[INLINE_MOST_PLACES + 1] = {
    1,          5,           25,           125,          625,          3125,      15625,
    78125,      390625,      1953125,      9765625,      48828125,     244140625, 1220703125,
    6103515625, 30517578125, 152587890625, 762939453125, 3814697265625};

static bool fits_word(Wide integer) {
  return integer == (int64_t)integer;
}

/* ---- Taking numbers apart ---- */

/* The first four fives are counted without a branch, as prices would make one unpredictable. */
static inline Ratio reduced_decimal(int64_t digits, unsigned places) {
  unsigned twos = (unsigned)__builtin_ctzll((uint64_t)digits | (uint64_t)1 << places),
           fives = (unsigned)(!(digits % 5) + !(digits % 25) + !(digits % 125) + !(digits % 625));
  if (places > 4 && fives == 4)
    while (fives < places && !(digits % POWERS_OF_FIVE[fives + 1])) fives++;
  fives = fives < places ? fives : places;
  return (Ratio){(digits >> twos) / POWERS_OF_FIVE[fives], POWERS_OF_FIVE[places - fives] << (places - twos)};
}

Ratio inline_ratio(Number x) {
  return inline_is_decimal(x) ? reduced_decimal(inline_digits(x), DECIMAL_PLACES) : inline_terms(x);
}

uint64_t inline_gcd(uint64_t a, uint64_t b) {
  if (!a || !b) return a | b;
  int twos = __builtin_ctzll(a | b);
  a >>= __builtin_ctzll(a);
  while (b && a != 1) {
    b >>= __builtin_ctzll(b);
    uint64_t least = a < b ? a : b;
    b = (a < b ? b : a) - least;
    a = least;
  }
  return a << twos;
}

/* ---- Making them ---- */

static Number packed_decimal(Wide digits) {
  const int64_t most = INT64_MAX >> INLINE_TAG_BITS;
  return digits < -most || digits > most ? NUMBER_NONE
                                         : (Number){(uint64_t)digits << INLINE_TAG_BITS | INLINE_DECIMAL_TAG};
}

Number inline_of_lowest_terms(int64_t numerator, uint64_t denominator) {
  if (denominator == 1)
    return numerator >= NUMBER_SMALL_MIN && numerator <= NUMBER_SMALL_MAX ? number_of_small(numerator)
                                                                          : NUMBER_NONE;
  if (numerator < INT32_MIN || numerator > INT32_MAX || denominator > LARGEST_DENOMINATOR)
    return (uint64_t)INLINE_DECIMAL_UNIT % denominator
               ? NUMBER_NONE
               : packed_decimal((Wide)numerator * (INLINE_DECIMAL_UNIT / (int64_t)denominator));
  return (Number){(uint64_t)numerator << 32 | denominator << 4 | NUMBER_TAG_FRACTION};
}

Number inline_of_ratio(int64_t numerator, int64_t denominator) {
  if (!denominator) return NUMBER_NONE;
  uint64_t divisor = inline_gcd(integer_magnitude(numerator), integer_magnitude(denominator));
  uint64_t above = integer_magnitude(numerator) / divisor, below = integer_magnitude(denominator) / divisor;
  if (above > INT64_MAX) return NUMBER_NONE;
  return inline_of_lowest_terms((numerator < 0) != (denominator < 0) ? -(int64_t)above : (int64_t)above,
                                below);
}

/* With fewer than three fives to cancel, the denominator stays too large for a fraction. That is nearly
   always so, and spares the divisions. */
static inline Number of_decimal(int64_t digits, unsigned places) {
  if (places == DECIMAL_PLACES && digits % 125) return packed_decimal(digits);
  Ratio ratio = reduced_decimal(digits, places);
  return inline_of_lowest_terms(ratio.numerator, (uint64_t)ratio.denominator);
}

Number inline_of_decimal(int64_t digits, unsigned places) {
  return of_decimal(digits, places);
}

/* ---- Arithmetic. A sum of decimals needs no gcd. ---- */

static Number of_wide_ratio(Wide numerator, Wide denominator) {
  if (!fits_word(numerator) || !fits_word(denominator)) return NUMBER_NONE;
  return inline_of_ratio((int64_t)numerator, (int64_t)denominator);
}

static Number add_to_decimal(int64_t digits, Ratio other) {
  if (INLINE_DECIMAL_UNIT % other.denominator) return NUMBER_NONE;
  Wide sum = digits + (Wide)other.numerator * (INLINE_DECIMAL_UNIT / other.denominator);
  return fits_word(sum) ? of_decimal((int64_t)sum, DECIMAL_PLACES) : NUMBER_NONE;
}

Number inline_add(Number a, int sign, Number b) {
  enum { PRICE_PLACES = 4, PRICE_UNIT = 10000 };
  if (inline_is_decimal(a) && inline_is_decimal(b))
    return of_decimal(inline_digits(a) + sign * inline_digits(b), DECIMAL_PLACES);
  Ratio x = inline_terms(a), y = inline_terms(b);
  if (!x.denominator || !y.denominator) return NUMBER_NONE;
  y.numerator *= sign;
  if (inline_is_decimal(a) || inline_is_decimal(b))
    return inline_is_decimal(a) ? add_to_decimal(x.numerator, y) : add_to_decimal(y.numerator, x);
  uint32_t first = (uint32_t)x.denominator, second = (uint32_t)y.denominator;
  if (PRICE_UNIT % first || PRICE_UNIT % second)
    return of_wide_ratio((Wide)x.numerator * second + (Wide)y.numerator * first, (Wide)first * second);
  Wide digits = (Wide)x.numerator * (PRICE_UNIT / first) + (Wide)y.numerator * (PRICE_UNIT / second);
  return fits_word(digits) ? of_decimal((int64_t)digits, PRICE_PLACES) : NUMBER_NONE;
}

Number inline_multiply(Number a, Number b) {
  Ratio x = inline_ratio(a), y = inline_ratio(b);
  return of_wide_ratio((Wide)x.numerator * y.numerator, (Wide)x.denominator * y.denominator);
}

Number inline_divide(Number a, Number b) {
  Ratio x = inline_ratio(a), y = inline_ratio(b);
  if (!y.denominator) return NUMBER_NONE;
  return of_wide_ratio((Wide)x.numerator * y.denominator, (Wide)x.denominator * y.numerator);
}

Number inline_floor(Number x) {
  Ratio ratio = inline_terms(x);
  if (!ratio.denominator) return NUMBER_NONE;
  return number_of_small(ratio.numerator / ratio.denominator - (ratio.numerator % ratio.denominator < 0));
}

int inline_compare(Number a, Number b) {
  if ((uint32_t)a.bits == (uint32_t)b.bits ||
      (inline_is_decimal(a) && inline_is_decimal(b))) /* one denominator */
    return ((int64_t)a.bits > (int64_t)b.bits) - ((int64_t)a.bits < (int64_t)b.bits);
  Ratio x = inline_terms(a), y = inline_terms(b);
  if (!x.denominator && !y.denominator) x.denominator = y.denominator = 1;
  Wide left = (Wide)x.numerator * y.denominator, right = (Wide)y.numerator * x.denominator;
  return (left > right) - (left < right);
}
