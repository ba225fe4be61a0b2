#include "support/encoding.h"

#include <string.h>

#include "support/utf8.h"

#define NOT_TEXT "it is not a plain text file"

enum { BYTE_ORDER_MARK = 0xFEFF, DOS_END_OF_FILE = 0x1A, ESCAPE = 0x1B };

typedef enum Encoding { UTF_8, UTF_16_LITTLE, UTF_16_BIG, WINDOWS_1252 } Encoding;

static bool starts_with(const char *bytes, size_t length, const char *prefix) {
  return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static bool is_utf8(const char *bytes, size_t length) {
  uint32_t character;
  for (size_t at = 0, size; at < length; at += size) {
    size = (unsigned char)bytes[at] < 0x80 ? 1 : utf8_decode(bytes + at, length - at, &character);
    if (size == 0) return false;
  }
  return true;
}

/* Only UTF-16 has zero bytes: they are the high halves of its spaces, digits and Latin letters. */
static Encoding detect(const char *bytes, size_t length) {
  if (starts_with(bytes, length, "\xFF\xFE")) return UTF_16_LITTLE;
  if (starts_with(bytes, length, "\xFE\xFF")) return UTF_16_BIG;
  size_t zeros[2] = {0};
  for (size_t i = 0; i < length; i++) zeros[i % 2] += bytes[i] == 0;
  if (zeros[1] > length / 8 && zeros[1] > 4 * zeros[0]) return UTF_16_LITTLE;
  if (zeros[0] > length / 8 && zeros[0] > 4 * zeros[1]) return UTF_16_BIG;
  return starts_with(bytes, length, "\xEF\xBB\xBF") || is_utf8(bytes, length) ? UTF_8 : WINDOWS_1252;
}

/* Each decoder gives the bytes that it took, or 0 if they are malformed. */
static size_t decode_utf16(const unsigned char *bytes, size_t length, bool big, uint32_t *character) {
  if (length < 2) return 0;
  uint32_t first = (uint32_t)bytes[!big] << 8 | bytes[big];
  *character = first;
  if (first < 0xD800 || first > 0xDFFF) return 2;
  if (first > 0xDBFF || length < 4) return 0;
  uint32_t second = (uint32_t)bytes[2 + !big] << 8 | bytes[2 + big];
  *character = 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF));
  return second >= 0xDC00 && second <= 0xDFFF ? 4 : 0;
}

static size_t decode_windows(unsigned char byte, uint32_t *character) {
  static const uint16_t from_0x80[32] = {0x20AC, 0,      0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                         0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0,      0x017D, 0,
                                         0,      0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                         0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0,      0x017E, 0x0178};
  *character = byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
  return *character != 0;
}

static size_t decode(Encoding encoding, const char *bytes, size_t length, uint32_t *character) {
  if (encoding == UTF_8) return utf8_decode(bytes, length, character);
  if (encoding == WINDOWS_1252) return decode_windows((unsigned char)bytes[0], character);
  return decode_utf16((const unsigned char *)bytes, length, encoding == UTF_16_BIG, character);
}

/* For each combining accent, the letters of European alphabets that it joins, each followed by the result. */
static const struct {
  uint32_t accent;
  const char *pairs;
} ACCENTS[] = {
    {0x0300, "AÀEÈIÌOÒUÙaàeèiìoòuù"},
    {0x0301, "AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzźΑΆΕΈΗΉΙΊΟΌΥΎΩΏϊΐαάεέηήιίϋΰοόυύωώ"},
    {0x0302, "AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷ"},
    {0x0303, "AÃNÑOÕaãnñoõIĨiĩUŨuũ"},
    {0x0304, "AĀaāEĒeēIĪiīOŌoōUŪuū"},
    {0x0306, "AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭУЎИЙийуў"},
    {0x0307, "CĊcċEĖeėGĠgġIİZŻzż"},
    {0x0308, "AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸΙΪΥΫιϊυϋЕЁІЇеёії"},
    {0x030A, "AÅaåUŮuů"},
    {0x030B, "OŐoőUŰuű"},
    {0x030C, "CČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzž"},
    {0x0326, "SȘsșTȚtț"},
    {0x0327, "CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţ"},
    {0x0328, "AĄaąEĘeęIĮiįUŲuų"},
};

/* The two as one character, or 0. */
static uint32_t composed(uint32_t letter, uint32_t accent) {
  for (size_t i = 0; i < COUNT_OF(ACCENTS) && ACCENTS[i].accent <= accent; i++) {
    for (const char *pair = ACCENTS[i].pairs; ACCENTS[i].accent == accent && *pair;) {
      uint32_t plain, accented;
      pair += utf8_decode(pair, strlen(pair), &plain);
      pair += utf8_decode(pair, strlen(pair), &accented);
      if (plain == letter) return accented;
    }
  }
  return 0;
}

/* Gives the character that now ends the text. */
static uint32_t append(Buffer *text, uint32_t previous, uint32_t character) {
  uint32_t joined = composed(previous, character);
  if (joined) buffer_truncate(text, text->length - (previous < 0x80 ? 1 : 2));
  utf8_append(text, joined ? joined : character == '\r' ? '\n' : character);
  return joined ? joined : character;
}

static bool belongs_in_text(uint32_t character) {
  return character >= ' ' || character == ESCAPE || (character >= '\t' && character <= '\r');
}

static bool convert(const char *bytes, size_t length, Buffer *text) {
  Encoding encoding = detect(bytes, length);
  uint32_t character = 0, previous = 0;
  for (size_t at = 0, size; at < length; at += size, previous = character) {
    size = decode(encoding, bytes + at, length - at, &character);
    if (size == 0) return false;
    if (character == DOS_END_OF_FILE && at + size == length) break;
    if (!belongs_in_text(character)) return false;
    if ((character == BYTE_ORDER_MARK && at == 0) || (character == '\n' && previous == '\r')) continue;
    character = append(text, previous, character);
  }
  return true;
}

const char *encoding_decode(const char *bytes, size_t length, Buffer *text) {
  if (starts_with(bytes, length, "PK\3\4"))
    return NOT_TEXT ", but a spreadsheet, a document or an archive; save it as plain text or CSV";
  size_t before = text->length;
  if (convert(bytes, length, text)) return NULL;
  buffer_truncate(text, before);
  return NOT_TEXT;
}

static bool is_showable(uint32_t code) {
  return code >= ' ' && (code < 0x7F || code > 0x9F) && code != 0xFFFE && code != 0xFFFF;
}

void encoding_write_showable(Buffer *out, const char *text, bool lines) {
  for (const char *end = text + strlen(text); text < end;) {
    uint32_t code = 0;
    size_t length = utf8_decode(text, (size_t)(end - text), &code);
    if (length && (is_showable(code) || (lines && code == '\n')))
      buffer_add_bytes(out, text, length);
    else
      buffer_add_char(out, '?');
    text += length ? length : 1;
  }
}
