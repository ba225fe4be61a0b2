/* A document for programs. */
#include "runtime/render/render.h"

#include "support/utf8.h"

void json_write_string(Buffer *out, const char *bytes, size_t length) {
  buffer_add_char(out, '"');
  for (size_t at = 0; at < length;) {
    uint32_t character;
    size_t size = utf8_decode(bytes + at, length - at, &character);
    if (!size)
      buffer_add(out, "\\ufffd");
    else if (character == '"' || character == '\\')
      buffer_format(out, "\\%c", (char)character);
    else if (character == '\n')
      buffer_add(out, "\\n");
    else if (character < ' ')
      buffer_format(out, "\\u%04x", character);
    else
      buffer_add_bytes(out, bytes + at, size);
    at += size ? size : 1;
  }
  buffer_add_char(out, '"');
}

static void write_members(Buffer *out, const Json *container, const char brackets[2]) {
  buffer_add_char(out, brackets[0]);
  for (const Json *member = container->first; member; member = member->next) {
    if (member->key) {
      json_write_string(out, member->key, strlen(member->key));
      buffer_add(out, ": ");
    }
    json_write(out, member);
    if (member->next) buffer_add(out, ", ");
  }
  buffer_add_char(out, brackets[1]);
}

void json_write(Buffer *out, const Json *json) {
  switch (json->kind) {
  case JSON_OBJECT: write_members(out, json, "{}"); break;
  case JSON_ARRAY: write_members(out, json, "[]"); break;
  case JSON_STRING: json_write_string(out, json->text, strlen(json->text)); break;
  case JSON_VERBATIM: buffer_add(out, json->text); break;
  }
}

void render_json(Buffer *out, const Document *document) {
  json_write(out, document->fields);
  buffer_add_char(out, '\n');
}
