#include "support/utf8.h"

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
  static const struct {
    uint32_t first, last, width;
  } unusual[] = {
      {0x0300, 0x036F, 0},   {0x1100, 0x115F, 2}, {0x1AB0, 0x1AFF, 0}, {0x1DC0, 0x1DFF, 0},
      {0x200B, 0x200F, 0},   {0x20D0, 0x20FF, 0}, {0x26AA, 0x26AB, 2}, {0x2B1B, 0x2B1C, 2},
      {0x2E80, 0xA4CF, 2},   {0xAC00, 0xD7A3, 2}, {0xF900, 0xFAFF, 2}, {0xFE00, 0xFE0F, 0},
      {0xFE30, 0xFE6F, 2},   {0xFF00, 0xFF60, 2}, {0xFFE0, 0xFFE6, 2}, {0x1F300, 0x1FAFF, 2},
      {0x20000, 0x3FFFD, 2},
  };
  for (size_t i = 0; i < COUNT_OF(unusual) && character >= unusual[i].first; i++)
    if (character <= unusual[i].last) return unusual[i].width;
  return 1;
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
