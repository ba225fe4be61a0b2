#include "support/utf8.h"

#include "support/widths.h"

size_t utf8_decode(const char *bytes, size_t length, uint32_t *character) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  if (!length) return 0;
  unsigned char lead = (unsigned char)bytes[0];
  size_t size = lead < 0x80 ? 1 : lead < 0xC0 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF8 ? 4 : 0;
  if (!size || size > length) return 0;
  uint32_t code = size == 1 ? lead : lead & (0x7FU >> size);
  for (size_t i = 1; i < size; i++) {
    if (!utf8_continues(bytes[i])) return 0;
    code = code << 6 | ((unsigned char)bytes[i] & 0x3FU);
  }
  if (code < least[size] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return 0;
  *character = code;
  return size;
}

void utf8_append(Buffer *buffer, uint32_t character) {
  static const uint32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
  int following = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  buffer_add_char(buffer, (char)(lead[following] | character >> 6 * following));
  while (following--) buffer_add_char(buffer, (char)(0x80 | (character >> 6 * following & 0x3F)));
}

size_t utf8_count(const char *bytes, size_t length) {
  size_t count = 0;
  for (size_t i = 0; i < length; i++) count += !utf8_continues(bytes[i]);
  return count;
}

/* wcwidth() would make the output depend on the locale. */
static size_t character_width(uint32_t character) {
  size_t low = 0, high = character < WIDTH_CHANGES[1] >> 4 ? 1 : COUNT_OF(WIDTH_CHANGES);
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(WIDTH_CHANGES[middle] >> 4 <= character ? &low : &high) = middle;
  }
  return WIDTH_CHANGES[low] & 15;
}

size_t utf8_width(const char *bytes, size_t length) {
  size_t width = 0;
  for (size_t at = 0; at < length;) {
    uint32_t character = '?';
    size_t size = utf8_decode(bytes + at, length - at, &character);
    width += character_width(character);
    at += size ? size : 1;
  }
  return width;
}
