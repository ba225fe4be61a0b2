#include "support/buffer.h"

#include <stdio.h>
#include <string.h>

#include "support/array.h"

static char *extend(Buffer *buffer, size_t length) {
  size_t wanted = buffer->length + length + 1;
  if (wanted > buffer->capacity) buffer->bytes = array_grown(buffer->bytes, &buffer->capacity, wanted, 1);
  char *start = buffer->bytes + buffer->length;
  buffer->length += length;
  start[length] = '\0';
  return start;
}

void buffer_add(Buffer *buffer, const char *string) {
  buffer_add_bytes(buffer, string, strlen(string));
}

void buffer_add_bytes(Buffer *buffer, const char *bytes, size_t length) {
  if (length) memcpy(extend(buffer, length), bytes, length);
}

void buffer_add_char(Buffer *buffer, char byte) {
  *extend(buffer, 1) = byte;
}

void buffer_repeat(Buffer *buffer, const char *string, size_t times) {
  while (times--) buffer_add(buffer, string);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(buffer, format, arguments);
  va_end(arguments);
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, arguments);
  if (length > 0) vsnprintf(extend(buffer, (size_t)length), (size_t)length + 1, format, again);
  va_end(again);
}

void buffer_truncate(Buffer *buffer, size_t length) {
  if (length < buffer->length) buffer->bytes[buffer->length = length] = '\0';
}

const char *buffer_string(const Buffer *buffer) {
  return buffer->bytes ? buffer->bytes : "";
}

char *buffer_take(Buffer *buffer) {
  char *string = buffer->bytes ? buffer->bytes : memory_string("", 0);
  *buffer = (Buffer){0};
  return string;
}

void buffer_free(Buffer *buffer) {
  free(buffer->bytes);
  *buffer = (Buffer){0};
}
