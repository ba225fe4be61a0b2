#include "runtime/data/reading.h"

#include <string.h>
#include <strings.h>

#include "runtime/value/text.h"
#include "support/utf8.h"

bool data_fail(DataFile *file, Extent at, const char *help, const char *format, ...) {
  if (file->error) return false;
  va_list arguments;
  va_start(arguments, format);
  file->error = diagnostic_vnew(SEVERITY_ERROR, data_span(file, at), format, arguments);
  va_end(arguments);
  if (help) diagnostic_help(file->error, "%s", help);
  return false;
}

int data_quotable(const DataFile *file, Extent extent) {
  enum { LONGEST = 40 };
  const char *text = file->source->text + extent.start;
  uint32_t length = 0;
  while (length < extent.end - extent.start && (unsigned char)text[length] >= ' ' &&
         (length < LONGEST || utf8_continues(text[length])))
    length++;
  return (int)length;
}

bool data_has_extension(const DataFile *file, const char *extension) {
  const char *dot = strrchr(file->source->name, '.');
  return dot && !strcasecmp(dot + 1, extension);
}

bool data_has_leading_zero(const char *text, size_t length) {
  return length > 1 && text[0] == '0' && strspn(text, "0123456789") >= length;
}

/* "007" and "1e3" are more likely names, and as numbers they could clash with "7" and "1000". */
Value data_label(const char *text, size_t length) {
  bool padded = length > 1 && text[0] == '0' && data_is_digit(text[1]);
  bool plain = !padded && !memchr(text, 'e', length) && !memchr(text, 'E', length);
  Number number = plain ? number_parse(text, length) : NUMBER_NONE;
  return number_is_none(number) ? text_of(text, length) : value_of_number(number);
}
