/* Text values, which hold valid UTF-8; and any value as text. */
#ifndef ORMSC_RUNTIME_VALUE_TEXT_H
#define ORMSC_RUNTIME_VALUE_TEXT_H

#include "runtime/host/budget.h"
#include "runtime/number/style.h"
#include "runtime/value/value.h"

/* Not ended by a NUL. */
typedef struct Bytes {
  const char *start;
  size_t length;
} Bytes;

static inline bool value_is_text(Value value) {
  return value_tag(value) == VALUE_TAG_TEXT || value_is_stored_as(value, VALUE_TEXT);
}

Value text_of(const char *bytes, size_t length);
Value text_of_string(const char *string);
/* Frees the buffer. */
Value text_take(Buffer *buffer);

/* Short text lies in the word itself, so the result is valid only while `*text` stays where it is. */
Bytes text_bytes(const Value *text);
size_t text_character_count(Value text);
/* The character at `position`, from 0, as text. */
Value text_character(Value text, size_t position);
/* The list of its characters. */
Value text_characters(Value text);
/* The texts of a stored list, one after another. */
Value text_joined(Value list);
Value text_concatenated(Value first, Value second);
/* `count` characters from position `first`. A long slice shares the bytes. */
Value text_slice(Value text, size_t first, size_t count);
Value text_reversed(Value text);
/* With another character at `position`. */
Value text_with(Value text, size_t position, Value character);
/* Its first position, or SIZE_MAX if the value is no character of the text. */
size_t text_find(Value text, Value character);

int text_order(Value a, Value b);

/* These are for texts that do not lie in their words. */
bool text_equal(Value a, Value b);
uint64_t text_hash(Value text);
void text_destroy(Counted *counted);
/* The bytes that would be freed with it. */
size_t text_own_bytes(Value text);

/* ---- print.c: the form that `print` gives and the language reads ---- */

/* With text in quotes. False, with only a part written, past LIMIT_PRINTED_BYTES. */
bool value_write(Buffer *out, Value value);
/* As `print` does: text is quoted only inside another value. */
bool value_print(Buffer *out, Value value);
/* The same, but false past `most` bytes, or when the budget runs out. */
bool value_print_within(Buffer *out, Value value, size_t most, NumberStyle style, Budget *budget);

/* For a message or a report: about `most` bytes at most, and then "…". A range keeps its dots, and a position
   leaves out its long parameters. */
void value_write_briefly(Buffer *out, Value value, size_t most);
void value_write_in_style(Buffer *out, Value value, size_t most, NumberStyle style);

#endif
