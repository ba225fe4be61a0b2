#include "support/sha256.h"

#include <string.h>

#include "support/buffer.h"

enum { BLOCK = 64 };

/* The fractional parts of the square roots and the cube roots of the first primes. */
static const uint32_t START[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                  0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
static const uint32_t ROUND[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t word, unsigned bits) {
  return word >> bits | word << (32 - bits);
}

static void compress(uint32_t state[8], const uint8_t *block) {
  uint32_t w[64], v[8];
  for (size_t i = 0; i < 16; i++, block += 4)
    w[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 | block[3];
  for (size_t i = 16; i < 64; i++)
    w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
           (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);
  memcpy(v, state, sizeof v);
  for (size_t i = 0; i < 64; i++) {
    uint32_t a = v[0], e = v[4], choice = (e & v[5]) ^ (~e & v[6]),
             majority = (a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]);
    uint32_t t = v[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + ROUND[i] + w[i];
    memmove(v + 1, v, 7 * sizeof *v);
    v[4] += t;
    v[0] = t + (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
  }
  for (size_t i = 0; i < 8; i++) state[i] += v[i];
}

Digest sha256(const void *message, size_t length) {
  uint32_t state[8];
  memcpy(state, START, sizeof state);
  const uint8_t *bytes = message;
  size_t rest = length % BLOCK, padded = rest < BLOCK - 8 ? BLOCK : 2 * BLOCK;
  for (size_t at = 0; at < length - rest; at += BLOCK) compress(state, bytes + at);
  uint8_t tail[2 * BLOCK] = {0};
  if (rest) memcpy(tail, bytes + length - rest, rest);
  tail[rest] = 0x80;
  for (size_t i = 0; i < 8; i++) tail[padded - 1 - i] = (uint8_t)((uint64_t)length * 8 >> 8 * i);
  for (size_t at = 0; at < padded; at += BLOCK) compress(state, tail + at);
  Digest digest;
  for (size_t i = 0; i < sizeof digest.bytes; i++)
    digest.bytes[i] = (uint8_t)(state[i / 4] >> (24 - i % 4 * 8));
  return digest;
}

static Digest hash_after_key(const uint8_t key[BLOCK], uint8_t pad, const void *message, size_t length) {
  Buffer whole = {0};
  for (size_t i = 0; i < BLOCK; i++) buffer_add_char(&whole, (char)(key[i] ^ pad));
  buffer_add_bytes(&whole, message, length);
  Digest digest = sha256(whole.bytes, whole.length);
  buffer_free(&whole);
  return digest;
}

Digest sha256_hmac(const void *key, size_t key_length, const void *message, size_t length) {
  uint8_t block[BLOCK] = {0};
  Digest short_key = sha256(key, key_length);
  if (key_length > BLOCK)
    memcpy(block, short_key.bytes, sizeof short_key.bytes);
  else
    memcpy(block, key, key_length);
  Digest inner = hash_after_key(block, 0x36, message, length);
  return hash_after_key(block, 0x5c, inner.bytes, sizeof inner.bytes);
}
