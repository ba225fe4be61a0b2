#include "runtime/tools/lsp/message.h"

#include <ctype.h>
#include <yajl/yajl_parse.h>

#include "runtime/render/render.h"
#include "support/utf8.h"

typedef struct MessageReader {
  ARRAY(Json *) open;
  const char *key; /* of the next member */
} MessageReader;

static Json *add_node(MessageReader *reader, JsonKind kind, const void *text, size_t length) {
  Json *parent = ARRAY_LAST(&reader->open), *node = json_root(parent->arena);
  node->kind = kind;
  node->key = parent->kind == JSON_OBJECT ? reader->key : NULL;
  node->text = arena_string(parent->arena, text, length);
  *(parent->last ? &parent->last->next : &parent->first) = node;
  parent->last = node;
  return node;
}

static int on_number(void *reader, const char *text, size_t length) {
  return add_node(reader, JSON_VERBATIM, text, length) != NULL;
}

static int on_null(void *reader) {
  return on_number(reader, "null", strlen("null"));
}

static int on_boolean(void *reader, int truth) {
  const char *text = truth ? "true" : "false";
  return on_number(reader, text, strlen(text));
}

static int on_string(void *reader, const unsigned char *text, size_t length) {
  return add_node(reader, JSON_STRING, text, length) != NULL;
}

static int on_key(void *context, const unsigned char *text, size_t length) {
  MessageReader *reader = context;
  reader->key = arena_string(ARRAY_LAST(&reader->open)->arena, (const char *)text, length);
  return true;
}

static int open_container(MessageReader *reader, JsonKind kind) {
  ARRAY_PUSH(&reader->open, add_node(reader, kind, "", 0));
  return true;
}

static int on_object(void *reader) {
  return open_container(reader, JSON_OBJECT);
}

static int on_array(void *reader) {
  return open_container(reader, JSON_ARRAY);
}

static int on_close(void *context) {
  MessageReader *reader = context;
  reader->open.count--;
  return true;
}

/* The code of the `\uXXXX` that starts here, or -1. */
static long escaped_code(const char *at) {
  if (at[0] != '\\' || at[1] != 'u') return -1;
  char digits[5] = {0};
  for (int i = 0; i < 4; i++) {
    if (!isxdigit((unsigned char)at[2 + i])) return -1;
    digits[i] = at[2 + i];
  }
  return strtol(digits, NULL, 16);
}

/* An editor's text may hold a NUL or half a surrogate pair, which C and YAJL would misread. Each becomes one
   other UTF-16 unit, so positions still hold. So does a byte that is not UTF-8. */
static void mend_characters(char *at) {
  enum { ESCAPE = 6, HIGH = 0xD800, LOW = 0xDC00, HALF = 0x400 };
  for (const char *end = at + strlen(at); at < end;) {
    uint32_t character;
    long code = escaped_code(at);
    if (code / HALF == HIGH / HALF && escaped_code(at + ESCAPE) / HALF == LOW / HALF) {
      at += ESCAPE + ESCAPE;
      continue;
    }
    bool is_bad = code == 0 || (code >= HIGH && code < LOW + HALF);
    for (int i = 2; is_bad && i < ESCAPE; i++) at[i] = "\\uFFFD"[i];
    size_t size = at[0] == '\\' && at[1] == '\\' ? 2 : utf8_decode(at, (size_t)(end - at), &character);
    if (!size) *at = '?';
    at += size;
  }
}

const Json *lsp_parse(Arena *arena, const char *message) {
  static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                           .yajl_boolean = on_boolean,
                                           .yajl_number = on_number,
                                           .yajl_string = on_string,
                                           .yajl_start_map = on_object,
                                           .yajl_map_key = on_key,
                                           .yajl_end_map = on_close,
                                           .yajl_start_array = on_array,
                                           .yajl_end_array = on_close};
  size_t length = strlen(message);
  char *mended = arena_string(arena, message, length);
  mend_characters(mended);
  Json *root = json_root(arena);
  root->kind = JSON_ARRAY;
  MessageReader reader = {0};
  ARRAY_PUSH(&reader.open, root);
  yajl_handle parser = yajl_alloc(&callbacks, NULL, &reader);
  bool is_json = yajl_parse(parser, (const unsigned char *)mended, length) == yajl_status_ok &&
                 yajl_complete_parse(parser) == yajl_status_ok;
  yajl_free(parser);
  ARRAY_FREE(&reader.open);
  return is_json ? root->first : NULL;
}

void lsp_write(Buffer *out, const Json *message) {
  json_write(out, message);
}

const Json *lsp_member(const Json *object, const char *key) {
  return object && object->kind == JSON_OBJECT ? json_member(object, key) : NULL;
}

const char *lsp_text(const Json *object, const char *key) {
  const Json *member = lsp_member(object, key);
  return member && member->kind == JSON_STRING ? member->text : NULL;
}

bool lsp_count(const Json *object, const char *key, size_t *count) {
  const Json *member = lsp_member(object, key);
  if (!member || member->kind != JSON_VERBATIM || member->text[strspn(member->text, "0123456789")])
    return false;
  unsigned long long number = strtoull(member->text, NULL, 10);
  *count = number < INT32_MAX ? (size_t)number : INT32_MAX;
  return true;
}

void lsp_add_verbatim(Json *object, const char *key, const char *text) {
  json_text(object, key, text);
  json_member(object, key)->kind = JSON_VERBATIM;
}

void lsp_add_markdown(Json *object, const char *key, const char *markdown) {
  Json *content = json_object(object, key);
  json_text(content, "kind", "markdown");
  json_text(content, "value", markdown);
}
