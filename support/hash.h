/* Hashes that are the same on every run. Every bit of a result is well mixed. */
#ifndef ORMSC_SUPPORT_HASH_H
#define ORMSC_SUPPORT_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_word(uint64_t word) {
  const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
  word = (word ^ word >> 32) * golden_ratio;
  word = (word ^ word >> 29) * golden_ratio;
  return word ^ word >> 32;
}

static inline uint64_t hash_join(uint64_t hash, uint64_t word) {
  return hash_word(3 * hash + word + 1);
}

static inline uint64_t hash_bytes(const char *bytes, size_t length) {
  uint64_t hash = length;
  for (size_t i = 0; i < length; i++) hash = hash * 1099511628211U + (unsigned char)bytes[i];
  return hash_word(hash);
}

#endif
