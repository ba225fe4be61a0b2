/* What wasm/engine.js needs beside the functions of include/ormsc.h, so that it knows no struct's layout. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/memory.h"
#include "wasm/host.h"

typedef struct EngineContext {
  OrmscHost host;
  OrmscOptions options;
} EngineContext;

/* ---- Output ---- */

IMPORTED("listen")
void host_listen(void *context, OrmscRole role, const char *kind, const char *value, const char *lower,
                 const char *upper, const char *text, const char *json, bool stands_apart, const char *file,
                 size_t line, size_t column, size_t start, size_t end);

static OrmscStatus pass_on(void *context, const OrmscOutput *output) {
  const OrmscPlace *place = &output->place;
  host_listen(context, output->role, output->kind, output->value, output->lower, output->upper, output->text,
              output->json, output->stands_apart, place->file, place->line, place->column, place->start,
              place->end);
  return ORMSC_DONE;
}

/* ---- Options ---- */

typedef struct EngineOption {
  const char *name, *type;
  size_t offset;
} EngineOption;

#define TYPE_OF(x)                                                                                           \
  _Generic(x, bool: "bool", unsigned: "uint32", uint64_t: "uint64", double: "double", const char *: "text", OrmscTexts: "texts")
#define OPTION(name)                                                                                         \
  { #name, TYPE_OF((OrmscOptions){0}.name), offsetof(OrmscOptions, name) }

/* clang-format off */
static const EngineOption OPTIONS[] = {
    OPTION(defines), OPTION(expressions), OPTION(time_limit), OPTION(memory_limit),
    OPTION(format), OPTION(standalone), OPTION(json), OPTION(color_results), OPTION(color_messages),
    OPTION(full), OPTION(explain), OPTION(worksheet), OPTION(tableaux), OPTION(statistics), OPTION(rounds),
    OPTION(digits), OPTION(width),
    OPTION(method), OPTION(start_policy), OPTION(verify), OPTION(no_optimize), OPTION(eager), OPTION(search_without),
    OPTION(policy), OPTION(players[0]), OPTION(players[1]), OPTION(first), OPTION(seed), OPTION(runs),
    OPTION(most_steps), OPTION(patience),
    OPTION(depth), OPTION(optimal_only), OPTION(positions), OPTION(live),
    OPTION(marks), OPTION(allowed),
};

#define WORD(name) [ORMSC_WORD_##name] = #name
static const char *const WORD_NAMES[ORMSC_WORD_COUNT] = {
    WORD(DEFINE), WORD(EXPRESSION), WORD(TIME_LIMIT), WORD(MEMORY_LIMIT), WORD(METHOD), WORD(VERIFY),
    WORD(NATIVE), WORD(FULL), WORD(EXPLAIN), WORD(TABLEAUX), WORD(START), WORD(POLICY), WORD(LEFT),
    WORD(RIGHT), WORD(FIRST), WORD(SEED), WORD(STEPS), WORD(PATIENCE), WORD(DEPTH), WORD(OPTIMAL),
    WORD(ALLOW), WORD(PAGE), WORD(EXAMPLES), WORD(EXAMPLES_NOTE), WORD(DIGITS),
};
/* clang-format on */

static const EngineOption *option_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
    if (strcmp(OPTIONS[i].name, name) == 0) return &OPTIONS[i];
  return NULL;
}

/* NULL if there is no such option. */
EXPORTED("option_type") const char *engine_option_type(const char *name) {
  const EngineOption *option = option_named(name);
  return option ? option->type : NULL;
}

EXPORTED("option_address") void *engine_option_address(EngineContext *context, const char *name) {
  return (char *)&context->options + option_named(name)->offset;
}

EXPORTED("reset_options") void engine_reset_options(EngineContext *context) {
  context->options = (OrmscOptions){.listen = pass_on, .user = context};
}

/* False if there is no such word. */
EXPORTED("set_word") bool engine_set_word(EngineContext *context, const char *name, const char *text) {
  for (size_t i = 0; i < ORMSC_WORD_COUNT; i++) {
    if (!WORD_NAMES[i] || strcasecmp(WORD_NAMES[i], name) != 0) continue;
    context->host.words[i] = text;
    return true;
  }
  return false;
}

/* ---- A context, which is released with free() ---- */

EXPORTED("new_context") EngineContext *engine_new_context(void) {
  EngineContext *context = memory_new(1, sizeof *context);
  context->host = ORMSC_DEFAULT_HOST;
  context->host.files.context = context;
  engine_reset_options(context);
  return context;
}

EXPORTED("open") Ormsc *engine_open(EngineContext *context) {
  return ormsc_open(&context->host, &context->options);
}
