#include "runtime/value/text.h"

#include <string.h>

#include "support/utf8.h"

enum { MOST_INLINE_BYTES = 7 };

/* Where the bytes lie beside the tag. */
#define INLINE_OFFSET (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

typedef struct LongText {
  Counted counted;
  size_t length, character_count;
  char bytes[];
} LongText;

static const LongText *long_text(Value text) {
  return (const LongText *)value_counted(text);
}

Value text_of(const char *bytes, size_t length) {
  if (length <= MOST_INLINE_BYTES) {
    Value text = {length << VALUE_TAG_BITS | VALUE_TAG_TEXT};
    if (length) memcpy((char *)&text + INLINE_OFFSET, bytes, length);
    return text;
  }
  LongText *text = memory_new(1, sizeof *text + length);
  text->counted = (Counted){.references = 1, .kind = VALUE_TEXT};
  text->length = length;
  text->character_count = utf8_count(bytes, length);
  memcpy(text->bytes, bytes, length);
  return (Value){(uintptr_t)text};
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
  return utf8_count(bytes.start, bytes.length);
}

static size_t character_end(Bytes bytes, size_t start) {
  do start++;
  while (start < bytes.length && utf8_continues(bytes.start[start]));
  return start;
}

Value text_character(Value text, size_t position) {
  Bytes bytes = text_bytes(&text);
  if (bytes.length == text_character_count(text)) return text_of(bytes.start + position, 1);
  size_t start = 0;
  while (position--) start = character_end(bytes, start);
  return text_of(bytes.start + start, character_end(bytes, start) - start);
}

Value text_characters(Value text) {
  Bytes bytes = text_bytes(&text);
  Compound *list = compound_new(VALUE_LIST, NULL, text_character_count(text));
  for (size_t i = 0, start = 0; i < list->count; i++) {
    size_t end = character_end(bytes, start);
    list->items[i] = text_of(bytes.start + start, end - start);
    start = end;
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
