/* JSON values to be written. Each function adds a member named `key` to an object, replacing one of that
   name, or with a NULL key an element to an array. Everything is copied into the root's arena.

   Exact numbers are strings, such as "16/7", so that no reader rounds them; only counts are JSON numbers. */
#ifndef ORMSC_RUNTIME_REPORT_JSON_H
#define ORMSC_RUNTIME_REPORT_JSON_H

#include "runtime/value/text.h"
#include "support/arena.h"

typedef enum JsonKind { JSON_OBJECT, JSON_ARRAY, JSON_STRING, JSON_VERBATIM } JsonKind;

typedef struct Json {
  JsonKind kind;
  const char *key, *text;
  Arena *arena;
  const NumberStyle *style; /* of the numbers that are added to it and to its new members; NULL is exact */
  struct Json *first, *last, *next; /* its first and last members, and its next sibling */
} Json;

/* An empty object. */
Json *json_root(Arena *arena);

/* NULL if the object has none of that name. */
Json *json_member(const Json *object, const char *key);

/* These give the new, empty container. */
Json *json_object(Json *parent, const char *key);
Json *json_array(Json *parent, const char *key);

/* NULL is null. */
void json_text(Json *parent, const char *key, const char *text);
void json_bool(Json *parent, const char *key, bool truth);
void json_count(Json *parent, const char *key, uint64_t count);
/* For what is measured, such as seconds. */
void json_measure(Json *parent, const char *key, double measure);
/* NUMBER_NONE is null. */
void json_number(Json *parent, const char *key, Number number);
/* A string with what `print` writes; VALUE_NONE is null. */
void json_value(Json *parent, const char *key, Value value);
/* An array of such strings. */
void json_values(Json *parent, const char *key, const Value *values, size_t count);

#endif
