/* Text values. They hold valid UTF-8. */
#ifndef ORMSC_RUNTIME_VALUE_TEXT_H
#define ORMSC_RUNTIME_VALUE_TEXT_H

#include "runtime/value/value.h"

/* Not ended by a NUL. */
typedef struct Bytes {
  const char *start;
  size_t length;
} Bytes;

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

#endif
