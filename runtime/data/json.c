/* JSON as lists and maps. YAJL hands over each number's text, so no number passes through a double. */
#include <string.h>
#include <yajl/yajl_parse.h>

#include "runtime/data/reading.h"
#include "runtime/value/collection.h"
#include "runtime/value/text.h"
#include "support/utf8.h"

/* An array or object that is still open. */
typedef struct OpenBracket {
  Values items; /* of an object: key, value, key, value, ... */
  Pool keys;
  ByteRange opener;
} OpenBracket;

typedef struct JsonReader {
  DataFile *file;
  yajl_handle parser;
  ARRAY(OpenBracket) open; /* the first holds the whole document */
} JsonReader;

/* The last character that the parser took. */
static ByteRange here(const JsonReader *reader) {
  const Source *source = reader->file->source;
  size_t taken = yajl_get_bytes_consumed(reader->parser);
  uint32_t end = (uint32_t)(taken < source->length ? taken : source->length), start = end ? end - 1 : 0;
  while (start && utf8_continues(source->text[start])) start--;
  while (utf8_continues(source->text[end])) end++;
  return (ByteRange){start, end};
}

static int add(JsonReader *reader, Value value) {
  ARRAY_PUSH(&ARRAY_LAST(&reader->open).items, value);
  return budget_spend(reader->file->budget, 2);
}

/* `null` is read as the empty text, like an empty cell. */
static int on_null(void *reader) {
  return add(reader, text_of_string(""));
}

static int on_boolean(void *reader, int truth) {
  return add(reader, value_of_bool(truth));
}

static int on_number(void *context, const char *text, size_t length) {
  JsonReader *reader = context;
  Number number = number_parse(text, length);
  if (number_is_none(number))
    return data_fail(reader->file, here(reader), NULL, "this number's exponent is beyond the limit of %d",
                     NUMBER_LARGEST_EXPONENT);
  return add(reader, value_of_number(number)) && data_spend(reader->file, number);
}

/* Where the string starts whose closing quote is at `closer`. */
static uint32_t opening_quote(const char *text, uint32_t closer) {
  uint32_t at = closer - 1;
  while (text[at] != '"' || (at && text[at - 1] == '\\')) at--;
  return at;
}

/* The value of the escape \uXXXX at `at`, or -1 if there is none. */
static long code_unit(const char *at) {
  return at[0] == '\\' && at[1] == 'u' ? strtol((char[]){at[2], at[3], at[4], at[5], '\0'}, NULL, 16) : -1;
}

/* YAJL turns half of a surrogate pair into `?` or into some other character, so the escapes are checked as
   they are written. */
static bool check_escapes(const JsonReader *reader) {
  enum { ESCAPE = 6, HIGH = 0xD800, LOW = 0xDC00, HALF_MASK = ~0x3FF };
  DataFile *file = reader->file;
  const char *text = file->source->text;
  uint32_t end = here(reader).start;
  for (uint32_t at = opening_quote(text, end); at < end; at += text[at] == '\\' ? 2 : 1) {
    long unit = code_unit(text + at), half = unit & HALF_MASK;
    if (half == HIGH && (code_unit(text + at + ESCAPE) & HALF_MASK) == LOW)
      at += ESCAPE;
    else if (!unit || half == HIGH || half == LOW)
      return data_fail(file, (ByteRange){at, at + ESCAPE}, "delete it, or write the character itself",
                       "this text has a \\u escape that is no character: `%.*s`%s", ESCAPE, text + at,
                       unit ? " is only half of a pair" : "");
  }
  return true;
}

static int on_string(void *reader, const unsigned char *bytes, size_t length) {
  return check_escapes(reader) && add(reader, text_of((const char *)bytes, length));
}

static int on_key(void *context, const unsigned char *bytes, size_t length) {
  JsonReader *reader = context;
  if (!on_string(reader, bytes, length)) return false;
  OpenBracket *object = &ARRAY_LAST(&reader->open);
  if (pool_add(&object->keys, ARRAY_LAST(&object->items)) == object->items.count / 2) return true;
  return data_fail(reader->file, here(reader), "remove one of the two, or rename it",
                   "the key \"%.*s\" comes twice in the object that opens on line %zu", (int)length, bytes,
                   data_line(reader->file, object->opener));
}

static int on_open(void *context) {
  JsonReader *reader = context;
  if (reader->open.count > DATA_DEEPEST_JSON)
    return data_fail(reader->file, here(reader), NULL, "brackets are nested more than %d deep here",
                     DATA_DEEPEST_JSON);
  ARRAY_PUSH(&reader->open, (OpenBracket){.opener = here(reader)});
  return true;
}

static int on_array_end(void *context) {
  JsonReader *reader = context;
  return add(reader, list_take(&ARRAY_POP(&reader->open).items));
}

static int on_object_end(void *context) {
  JsonReader *reader = context;
  OpenBracket object = ARRAY_POP(&reader->open);
  Value repeated, map = map_of(object.items.items, object.items.count / 2, &repeated);
  ARRAY_FREE(&object.items);
  pool_free(&object.keys);
  return add(reader, map);
}

static const char *likely_cause(const DataFile *file, ByteRange at) {
  const char *text = file->source->text;
  uint32_t before = at.start;
  while (before && strchr(" \t\n", text[before - 1])) before--;
  bool closes = text[at.start] == ']' || text[at.start] == '}';
  if (closes && before && text[before - 1] == ',') return "remove the comma before this bracket";
  if (text[at.start] == '`') return "remove the lines of ``` around the data";
  return "JSON has text in straight double quotes, numbers like -1.5, and commas between items";
}

static void report_syntax_error(JsonReader *reader) {
  unsigned char *complaint = yajl_get_error(reader->parser, 0, NULL, 0);
  const char *colon = strstr((char *)complaint, ": "), *reason = colon ? colon + 2 : (char *)complaint;
  data_fail(reader->file, here(reader), likely_cause(reader->file, here(reader)),
            "this is not valid JSON: %.*s", (int)strcspn(reason, "\n"), reason);
  yajl_free_error(reader->parser, complaint);
}

static bool parse(JsonReader *reader) {
  DataFile *file = reader->file;
  yajl_status status =
      yajl_parse(reader->parser, (const unsigned char *)file->source->text, file->source->length);
  if (status == yajl_status_error) report_syntax_error(reader);
  if (status != yajl_status_ok) return false;
  if (reader->open.count > 1)
    return data_fail(file, ARRAY_LAST(&reader->open).opener, "check whether the file was cut short",
                     "this bracket is never closed");
  if (yajl_complete_parse(reader->parser) == yajl_status_ok) return true;
  return !file->budget->overrun &&
         data_fail(file, (ByteRange){0}, NULL, "the file is empty, or its JSON is cut short");
}

/* YAJL does not check what its allocator gives, so it gets ours. */
static void *reallocate(void *context, void *block, size_t bytes) {
  (void)context;
  return memory_resize(block, bytes, 1);
}

static void *allocate(void *context, size_t bytes) {
  return reallocate(context, NULL, bytes);
}

static void release(void *context, void *block) {
  (void)context;
  free(block);
}

Value data_read_json(DataFile *file) {
  static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                           .yajl_boolean = on_boolean,
                                           .yajl_number = on_number,
                                           .yajl_string = on_string,
                                           .yajl_start_map = on_open,
                                           .yajl_map_key = on_key,
                                           .yajl_end_map = on_object_end,
                                           .yajl_start_array = on_open,
                                           .yajl_end_array = on_array_end};
  JsonReader reader = {.file = file};
  reader.parser = yajl_alloc(&callbacks, &(yajl_alloc_funcs){allocate, reallocate, release, NULL}, &reader);
  yajl_config(reader.parser, yajl_allow_comments, 1);
  ARRAY_PUSH(&reader.open, (OpenBracket){0});
  Value document = parse(&reader) ? value_retain(reader.open.items[0].items.items[0]) : VALUE_NONE;
  ARRAY_EACH (nest, &reader.open) {
    values_free(&nest->items);
    pool_free(&nest->keys);
  }
  ARRAY_FREE(&reader.open);
  yajl_free(reader.parser);
  return document;
}
