/* The polynomial hash of Karp and Rabin, for long lists and texts: the sum of each element's code times
   ROLLING_BASE to the number of elements after it, modulo 2^32. The hash of a slice or of a concatenation
   follows from those of the parts, so a recursion that drops or adds one element never reads the others. */
#ifndef ORMSC_RUNTIME_VALUE_ROLLING_H
#define ORMSC_RUNTIME_VALUE_ROLLING_H

#include "runtime/value/value.h"

/* A list or a text of more elements or bytes than this has such a hash, and may share its storage. */
enum { SHARED_FROM = 64 };

#define ROLLING_BASE UINT32_C(0x9E3779B5)
#define ROLLING_INVERSE UINT32_C(0x0B5A6C9D)

static inline uint32_t rolling_power(uint32_t base, size_t exponent) {
  uint32_t power = 1;
  for (; exponent; exponent /= 2, base *= base) power *= exponent % 2 ? base : 1;
  return power;
}

static inline uint32_t rolling_joined(uint32_t first, uint32_t second, size_t second_count) {
  return first * rolling_power(ROLLING_BASE, second_count) + second;
}

/* Of the `count` elements that lie between a front, and a back of `back_count`. */
static inline uint32_t rolling_middle(uint32_t whole, uint32_t front, size_t count, uint32_t back,
                                      size_t back_count) {
  return (whole - back) * rolling_power(ROLLING_INVERSE, back_count) - rolling_joined(front, 0, count);
}

/* Whether a slice should get its hash at once, from that of the whole. Most slices are never hashed, so only
   if little is cut off. */
static inline bool rolling_is_near(size_t count, size_t whole_count) {
  enum { MOST_CUT = 16 };
  return whole_count - count <= count / MOST_CUT;
}

/* In order.c. */
uint32_t rolling_of_values(const Value *values, size_t count);
/* A hash that never rolls. Seeded play depends on it, so it must stay the same from release to release. */
uint64_t value_seed(Value value);

/* A small part of something large is copied, so that it does not keep the whole in memory. */
static inline bool slice_is_shared(size_t count, size_t whole_count) {
  enum { LEAST_PART = 8 };
  return count > SHARED_FROM && count >= whole_count / LEAST_PART;
}

#endif
