/* Which format a file has: by its extension, else by how it starts. */
#include <string.h>

#include "runtime/data/reading.h"

typedef enum Format { FORMAT_TABLE, FORMAT_JSON, FORMAT_NFG } Format;

static Format format_of(const DataFile *file) {
  const char *text = file->source->text + strspn(file->source->text, " \t\n");
  if (data_has_extension(file, "json")) return FORMAT_JSON;
  if (data_has_extension(file, "nfg") || !strncmp(text, "NFG 1 ", strlen("NFG 1 "))) return FORMAT_NFG;
  if (data_has_extension(file, "csv") || data_has_extension(file, "tsv")) return FORMAT_TABLE;
  return *text == '[' || *text == '{' ? FORMAT_JSON : FORMAT_TABLE;
}

Value data_read(DataFile *file, TableOptions options) {
  Format format = format_of(file);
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
  default: return data_read_table_game(file);
  }
}
