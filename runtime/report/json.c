#include "runtime/report/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MEASURE_DIGITS = 6 };

Json *json_root(Arena *arena) {
  Json *root = arena_new(arena, 1, sizeof *root);
  root->arena = arena;
  return root;
}

Json *json_member(const Json *object, const char *key) {
  Json *member = object->first;
  while (member && strcmp(member->key, key) != 0) member = member->next;
  return member;
}

static Json *add(Json *parent, const char *key, JsonKind kind, const char *text) {
  Json *json = parent->kind == JSON_OBJECT ? json_member(parent, key) : NULL;
  if (!json) {
    json = json_root(parent->arena);
    json->style = parent->style;
    if (parent->kind == JSON_OBJECT) json->key = arena_string(parent->arena, key, strlen(key));
    *(parent->last ? &parent->last->next : &parent->first) = json;
    parent->last = json;
  }
  json->kind = kind;
  json->text = text ? arena_string(parent->arena, text, strlen(text)) : NULL;
  json->first = json->last = NULL;
  return json;
}

Json *json_object(Json *parent, const char *key) {
  return add(parent, key, JSON_OBJECT, NULL);
}

Json *json_array(Json *parent, const char *key) {
  return add(parent, key, JSON_ARRAY, NULL);
}

void json_text(Json *parent, const char *key, const char *text) {
  add(parent, key, text ? JSON_STRING : JSON_VERBATIM, text ? text : "null");
}

void json_bool(Json *parent, const char *key, bool truth) {
  add(parent, key, JSON_VERBATIM, truth ? "true" : "false");
}

void json_count(Json *parent, const char *key, uint64_t count) {
  char digits[32];
  snprintf(digits, sizeof digits, "%" PRIu64, count);
  add(parent, key, JSON_VERBATIM, digits);
}

void json_measure(Json *parent, const char *key, double measure) {
  Buffer digits = {0};
  bool rounds = parent->style && parent->style->rounds;
  buffer_format(&digits, rounds ? "%.*f" : "%.*g", rounds ? (int)parent->style->places : MEASURE_DIGITS,
                measure);
  add(parent, key, JSON_VERBATIM, isfinite(measure) ? digits.bytes : "null");
  buffer_free(&digits);
}

void json_number(Json *parent, const char *key, Number number) {
  json_value(parent, key, value_of_number(number));
}

void json_value(Json *parent, const char *key, Value value) {
  Buffer text = {0};
  NumberStyle style = parent->style ? *parent->style : (NumberStyle){0};
  bool printed = !value_is_none(value) && value_print_within(&text, value, LIMIT_PRINTED_BYTES, style, NULL);
  json_text(parent, key, printed ? buffer_string(&text) : NULL);
  buffer_free(&text);
}

void json_values(Json *parent, const char *key, const Value *values, size_t count) {
  Json *array = json_array(parent, key);
  for (size_t i = 0; i < count; i++) json_value(array, NULL, values[i]);
}
