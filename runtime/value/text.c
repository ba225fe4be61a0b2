#include "runtime/value/text.h"

#include <string.h>

#include "runtime/value/collection.h"
#include "runtime/value/rolling.h"
#include "support/hash.h"
#include "support/utf8.h"

enum { MOST_INLINE_BYTES = 7 };

/* Where the bytes lie beside the tag. */
#define INLINE_OFFSET (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

typedef struct LongText {
  Counted counted;
  uint32_t length, character_count;
  uint64_t hash; /* 0 until it is first needed; past SHARED_FROM bytes, a rolling one */
  /* The character that was last sought, and where it starts: the next is seldom far from it. */
  uint32_t cursor, cursor_offset;
  const char *bytes;
  struct LongText *whole; /* of a slice that shares its bytes, their owner; else NULL */
  char storage[];
} LongText;

static LongText *long_text(Value text) {
  return (LongText *)value_counted(text);
}

static LongText *long_text_new(size_t length, size_t character_count, size_t room) {
  LongText *text = memory_new(1, sizeof *text + room);
  *text = (LongText){{.references = 1, .kind = VALUE_TEXT},
                     (uint32_t)length,
                     (uint32_t)character_count,
                     .bytes = text->storage};
  return text;
}

void text_destroy(Counted *counted) {
  LongText *whole = ((LongText *)counted)->whole;
  if (whole && !--whole->counted.references) free(whole);
  free(counted);
}

/* The pieces one after another. */
static Value text_of_pieces(const Bytes *pieces, size_t count, size_t character_count) {
  size_t length = 0;
  for (size_t i = 0; i < count; i++) length += pieces[i].length;
  Value text = {length << VALUE_TAG_BITS | VALUE_TAG_TEXT};
  char *to = (char *)&text + INLINE_OFFSET;
  if (length > MOST_INLINE_BYTES) {
    LongText *made = long_text_new(length, character_count, length);
    text.bits = (uintptr_t)made;
    to = made->storage;
  }
  for (size_t i = 0; i < count; to += pieces[i++].length)
    if (pieces[i].length) memcpy(to, pieces[i].start, pieces[i].length);
  return text;
}

Value text_of(const char *bytes, size_t length) {
  return text_of_pieces(&(Bytes){bytes, length}, 1,
                        length > MOST_INLINE_BYTES ? utf8_count(bytes, length) : 0);
}

Value text_of_string(const char *string) {
  return text_of(string, strlen(string));
}

Value text_take(Buffer *buffer) {
  Value text = text_of(buffer->bytes, buffer->length);
  buffer_free(buffer);
  return text;
}

Bytes text_bytes(const Value *text) {
  if (value_is_pointer(*text)) return (Bytes){long_text(*text)->bytes, long_text(*text)->length};
  return (Bytes){(const char *)text + INLINE_OFFSET, text->bits >> VALUE_TAG_BITS & MOST_INLINE_BYTES};
}

size_t text_character_count(Value text) {
  if (value_is_pointer(text)) return long_text(text)->character_count;
  Bytes bytes = text_bytes(&text);
  return text.bits & UINT64_C(0x8080808080808080) ? utf8_count(bytes.start, bytes.length) : bytes.length;
}

static size_t character_end(Bytes bytes, size_t start) {
  do start++;
  while (start < bytes.length && utf8_continues(bytes.start[start]));
  return start;
}

static Value character_at(Bytes bytes, size_t start) {
  if (INLINE_OFFSET && (unsigned char)bytes.start[start] < 0x80)
    return (Value){(uint64_t)bytes.start[start] << 8 | 1 << VALUE_TAG_BITS | VALUE_TAG_TEXT};
  return text_of(bytes.start + start, character_end(bytes, start) - start);
}

static size_t distance(size_t a, size_t b) {
  return a < b ? b - a : a - b;
}

/* Where the character at `position` starts, or the text ends. */
static size_t offset_of(Value text, size_t position) {
  Bytes bytes = text_bytes(&text);
  size_t count = text_character_count(text);
  if (bytes.length == count) return position;
  size_t at = position > count / 2 ? count : 0, offset = at ? bytes.length : 0;
  LongText *stored = value_is_pointer(text) ? long_text(text) : NULL;
  if (stored && distance(stored->cursor, position) < distance(at, position)) {
    at = stored->cursor;
    offset = stored->cursor_offset;
  }
  for (; at < position; at++) offset = character_end(bytes, offset);
  while (at > position) at -= !utf8_continues(bytes.start[--offset]);
  if (stored) {
    stored->cursor = (uint32_t)position;
    stored->cursor_offset = (uint32_t)offset;
  }
  return offset;
}

Value text_character(Value text, size_t position) {
  return character_at(text_bytes(&text), offset_of(text, position));
}

Value text_characters(Value text) {
  Bytes bytes = text_bytes(&text);
  Compound *list = compound_new(VALUE_LIST, NULL, text_character_count(text));
  for (size_t i = 0, start = 0; i < list->count; i++) {
    list->items[i] = character_at(bytes, start);
    start = character_end(bytes, start);
  }
  return value_of_compound(list);
}

Value text_joined(Value list) {
  Buffer text = {0};
  for (size_t i = 0; i < value_compound(list)->count; i++) {
    Bytes bytes = text_bytes(&value_compound(list)->items[i]);
    buffer_add_bytes(&text, bytes.start, bytes.length);
  }
  return text_take(&text);
}

size_t text_find(Value text, Value character) {
  if (value_tag(character) != VALUE_TAG_TEXT || text_character_count(character) != 1) return NOT_FOUND;
  Bytes bytes = text_bytes(&text), wanted = text_bytes(&character);
  const char *end = bytes.start + bytes.length;
  for (const char *at = bytes.start; (at = memchr(at, *wanted.start, (size_t)(end - at))); at++) {
    if ((size_t)(end - at) < wanted.length || memcmp(at, wanted.start, wanted.length) != 0) continue;
    size_t offset = (size_t)(at - bytes.start);
    return bytes.length == text_character_count(text) ? offset : utf8_count(bytes.start, offset);
  }
  return NOT_FOUND;
}

/* ---- Equality and hashes ---- */

static int order_of_words(Value a, Value b) {
  /* The bytes from the top of the word down, then the length. */
  uint64_t x = INLINE_OFFSET ? __builtin_bswap64(a.bits >> 8) | (a.bits & UINT8_MAX) : a.bits;
  uint64_t y = INLINE_OFFSET ? __builtin_bswap64(b.bits >> 8) | (b.bits & UINT8_MAX) : b.bits;
  return (x > y) - (x < y);
}

int text_order(Value a, Value b) {
  if (!value_is_pointer(a) && !value_is_pointer(b)) return order_of_words(a, b);
  Bytes x = text_bytes(&a), y = text_bytes(&b);
  int order = memcmp(x.start, y.start, x.length < y.length ? x.length : y.length);
  return order ? order : (x.length > y.length) - (x.length < y.length);
}

bool text_equal(Value a, Value b) {
  const LongText *x = long_text(a), *y = long_text(b);
  return x->length == y->length && (x->bytes == y->bytes || !memcmp(x->bytes, y->bytes, x->length));
}

static uint32_t rolling_of_bytes(const char *bytes, size_t length) {
  enum { LANES = 16 }; /* each takes every sixteenth byte, so that no product waits for another */
  uint32_t hash = 0;
  size_t i = 0;
  if (length >= 4 * LANES) {
    uint32_t lanes[LANES] = {0}, stride = rolling_power(ROLLING_BASE, LANES);
    for (; i + LANES <= length; i += LANES)
      for (size_t lane = 0; lane < LANES; lane++)
        lanes[lane] = lanes[lane] * stride + (unsigned char)bytes[i + lane];
    for (size_t lane = 0; lane < LANES; lane++) hash = hash * ROLLING_BASE + lanes[lane];
  }
  for (; i < length; i++) hash = hash * ROLLING_BASE + (unsigned char)bytes[i];
  return hash;
}

uint64_t text_hash(Value text) {
  LongText *stored = long_text(text);
  bool rolls = stored->length > SHARED_FROM;
  if (!stored->hash)
    stored->hash =
        rolls ? rolling_of_bytes(stored->bytes, stored->length) : hash_bytes(stored->bytes, stored->length);
  return rolls ? hash_join(stored->length, stored->hash) : stored->hash;
}

/* 0 if it is not known. */
static uint32_t rolling_hash(Value text) {
  return text_bytes(&text).length > SHARED_FROM ? (uint32_t)long_text(text)->hash : 0;
}

/* ---- One text from others ---- */

Value text_slice(Value text, size_t first, size_t count) {
  Bytes bytes = text_bytes(&text);
  size_t start = offset_of(text, first), end = offset_of(text, first + count), length = end - start;
  if (length == bytes.length) return value_retain(text);
  if (length <= SHARED_FROM) return text_of_pieces(&(Bytes){bytes.start + start, length}, 1, count);
  LongText *whole = long_text(text)->whole ? long_text(text)->whole : long_text(text);
  bool is_shared = slice_is_shared(length, whole->length);
  LongText *part = long_text_new(length, count, is_shared ? 0 : length);
  if (is_shared) {
    part->bytes = bytes.start + start;
    part->whole = whole;
    whole->counted.references++;
  } else {
    memcpy(part->storage, bytes.start + start, length);
  }
  if (rolling_hash(text) && rolling_is_near(length, bytes.length))
    part->hash = rolling_middle(rolling_hash(text), rolling_of_bytes(bytes.start, start), length,
                                rolling_of_bytes(bytes.start + end, bytes.length - end), bytes.length - end);
  return (Value){(uintptr_t)part};
}

Value text_concatenated(Value first, Value second) {
  Bytes pieces[] = {text_bytes(&first), text_bytes(&second)};
  if (INLINE_OFFSET && pieces[0].length + pieces[1].length <= MOST_INLINE_BYTES)
    return (Value){first.bits + (second.bits >> 8 << 8 << 8 * pieces[0].length) +
                   (pieces[1].length << VALUE_TAG_BITS)};
  Value text =
      text_of_pieces(pieces, COUNT_OF(pieces), text_character_count(first) + text_character_count(second));
  uint32_t hashes[] = {rolling_hash(first), rolling_hash(second)};
  size_t shorter = pieces[1].length < pieces[0].length;
  if (hashes[!shorter]) {
    hashes[shorter] = rolling_of_bytes(pieces[shorter].start, pieces[shorter].length);
    long_text(text)->hash = rolling_joined(hashes[0], hashes[1], pieces[1].length);
  }
  return text;
}

Value text_reversed(Value text) {
  Bytes bytes = text_bytes(&text);
  Value reversed =
      value_is_pointer(text)
          ? (Value){(uintptr_t)long_text_new(bytes.length, text_character_count(text), bytes.length)}
          : text;
  char *end = (char *)text_bytes(&reversed).start + bytes.length;
  bool is_ascii = bytes.length == text_character_count(text);
  size_t start = 0;
  for (uint64_t word; is_ascii && start + sizeof word <= bytes.length; start += sizeof word) {
    memcpy(&word, bytes.start + start, sizeof word);
    word = __builtin_bswap64(word);
    memcpy(end -= sizeof word, &word, sizeof word);
  }
  for (size_t length = 1; start < bytes.length; start += length) {
    if (is_ascii) {
      *--end = bytes.start[start];
      continue;
    }
    length = character_end(bytes, start) - start;
    memcpy(end -= length, bytes.start + start, length);
  }
  return reversed;
}

Value text_with(Value text, size_t position, Value character) {
  Bytes bytes = text_bytes(&text);
  size_t start = offset_of(text, position), end = character_end(bytes, start);
  Bytes pieces[] = {{bytes.start, start}, text_bytes(&character), {bytes.start + end, bytes.length - end}};
  return text_of_pieces(pieces, COUNT_OF(pieces), text_character_count(text));
}

size_t text_own_bytes(Value text) {
  const LongText *whole = long_text(text)->whole;
  return !whole ? long_text(text)->length : whole->counted.references == 1 ? whole->length : 0;
}
