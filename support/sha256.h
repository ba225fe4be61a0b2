/* SHA-256 (FIPS 180-4) and HMAC (RFC 2104), for what is stored or must not be guessed. */
#ifndef ORMSC_SUPPORT_SHA256_H
#define ORMSC_SUPPORT_SHA256_H

#include <stddef.h>
#include <stdint.h>

typedef struct Digest {
  uint8_t bytes[32];
} Digest;

Digest sha256(const void *message, size_t length);
Digest sha256_hmac(const void *key, size_t key_length, const void *message, size_t length);

#endif
