#include "runtime/data/reading.h"

#include <string.h>
#include <strings.h>

#include "runtime/value/text.h"
#include "support/utf8.h"

bool data_fail(DataFile *file, ByteRange at, const char *help, const char *format, ...) {
  if (file->error) return false;
  va_list arguments;
  va_start(arguments, format);
  file->error = diagnostic_vnew(SEVERITY_ERROR, data_span(file, at), format, arguments);
  va_end(arguments);
  if (help) diagnostic_help(file->error, "%s", help);
  return false;
}

int data_quotable(const DataFile *file, ByteRange extent) {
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

/* ---- Which format a file has: by its extension, else by how it starts ---- */

typedef enum Format { FORMAT_TABLE, FORMAT_JSON, FORMAT_NFG, FORMAT_EFG } Format;

static Format format_of(const DataFile *file) {
  const char *text = file->source->text + strspn(file->source->text, " \t\n");
  if (data_has_extension(file, "json")) return FORMAT_JSON;
  if (data_has_extension(file, "nfg") || !strncmp(text, "NFG 1 ", strlen("NFG 1 "))) return FORMAT_NFG;
  if (data_has_extension(file, "efg") || !strncmp(text, "EFG 2 ", strlen("EFG 2 "))) return FORMAT_EFG;
  if (data_has_extension(file, "csv") || data_has_extension(file, "tsv")) return FORMAT_TABLE;
  return *text == '[' || *text == '{' ? FORMAT_JSON : FORMAT_TABLE;
}

bool data_is_game_tree(const DataFile *file) {
  return format_of(file) == FORMAT_EFG;
}

Value data_read(DataFile *file, TableOptions options) {
  Format format = format_of(file);
  if (format == FORMAT_EFG) return data_read_efg(file);
  Value data = format == FORMAT_TABLE ? data_read_table(file, options) : data_read_game(file);
  if (file->error && format != FORMAT_NFG && !data_has_extension(file, "json"))
    diagnostic_help(
        file->error,
        "if the file is %s, `read(…, form = \"words\")` gives the words and numbers of each line, "
        "and `form = \"lines\"` the lines as they are",
        format == FORMAT_TABLE ? "no table" : "not JSON");
  return data;
}

Value data_read_game(DataFile *file) {
  switch (format_of(file)) {
  case FORMAT_JSON: return data_read_json(file);
  case FORMAT_NFG: return data_read_nfg(file);
  case FORMAT_EFG:
    data_fail(file, (ByteRange){0}, "`read` gives its first position",
              "this is a game tree, not a matrix game");
    return VALUE_NONE;
  default: return data_read_table_game(file);
  }
}
