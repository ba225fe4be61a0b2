#include "lang/builtin.h"

#define BUILTIN_ROW(id, name, parameters) {name, parameters},
static const struct {
  const char *name, *parameters;
} BUILTINS[BUILTIN_COUNT] = {BUILTIN_FUNCTIONS(BUILTIN_ROW) BUILTIN_QUESTIONS(BUILTIN_ROW)};

const char *builtin_name(Builtin builtin) {
  return BUILTINS[builtin].name;
}

const char *builtin_parameters(Builtin builtin) {
  return BUILTINS[builtin].parameters;
}
