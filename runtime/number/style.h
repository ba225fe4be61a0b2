/* How a number is shown to people. A style changes only text, and never a value. The zeroed style is exact,
   and writes what number_write() does. */
#ifndef ORMSC_RUNTIME_NUMBER_STYLE_H
#define ORMSC_RUNTIME_NUMBER_STYLE_H

#include "runtime/number/number.h"

#define ABOUT "≈ "

typedef struct NumberStyle {
  bool decimals;  /* 22.01, not 2201/100 */
  bool estimates; /* ≈ 19.371 for a long fraction */
  bool rounds;    /* every fraction goes to `places` places, whatever the other two say */
  size_t places;
} NumberStyle;

void number_write_styled(Buffer *out, Number x, NumberStyle style);
/* Whether that starts with ABOUT. */
bool number_is_estimated(Number x, NumberStyle style);

/* These two give whether the decimal is exact, and then leave out its trailing zeros. */
bool number_write_rounded(Buffer *out, Number x, size_t places);
/* To four or five significant digits, and at least two places: "19.371", "0.4929", "1.2346e-9". */
bool number_write_estimate(Buffer *out, Number x);

/* The places of its decimal, or SIZE_MAX if that never ends. */
size_t number_places(Number x);
/* Whether it is a fraction of too many digits to be taken in. */
bool number_is_long(Number x);
/* The fewest places, from `least` up, at which two different numbers round differently. SIZE_MAX if that
   takes more than a person would compare. */
size_t number_places_to_tell(Number a, Number b, size_t least);

#endif
