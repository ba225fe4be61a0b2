/* `let personal = {"capacity": 10..20}`. A student's value is picked by the HMAC of their id and the param's
   name under the course's secret. So it does not depend on who else is in the class, and tells nothing of the
   secret. Handouts must stay valid, so this rule may never change. */
#include "runtime/tools/seal/seal.h"

#include <string.h>

#include "runtime/eval/evaluate.h"
#include "runtime/value/text.h"
#include "support/sha256.h"

enum { MOST_CHOICES = 1000000000 };

const IrVariable *personal_declaration(const IrProgram *program) {
  for (size_t i = 0; i < program->constant_count; i++) {
    const IrVariable *constant = program->constants[i];
    if (constant->span.source == program->source && constant->name &&
        strcmp(constant->name, "personal") == 0 && !constant->is_param && constant->value.expr->op == IR_MAP)
      return constant;
  }
  return NULL;
}

typedef ARRAY(const IrVariable *) Params;

/* Those of the file and of its models, in all files but the standard modules. The caller frees the array. */
static Params params_named(const IrProgram *program, const char *name, size_t length) {
  Params all = {0}, named = {0};
  for (size_t i = 0; i < program->constant_count; i++) ARRAY_PUSH(&all, program->constants[i]);
  for (size_t i = 0; i < program->model_count; i++)
    for (size_t k = 0; k < program->models[i]->param_count; k++)
      ARRAY_PUSH(&all, program->models[i]->params[k]);
  ARRAY_EACH (param, &all)
    if ((*param)->is_param && (*param)->span.source->folder && strlen((*param)->name) == length &&
        memcmp((*param)->name, name, length) == 0)
      ARRAY_PUSH(&named, *param);
  ARRAY_FREE(&all);
  return named;
}

static bool check_entry(Machine *machine, Span span, Value name, Value choices) {
  Params params = value_kind(name) == VALUE_TEXT
                      ? params_named(machine->program, text_bytes(&name).start, text_bytes(&name).length)
                      : (Params){0};
  bool is_param = params.count,
       is_list = value_kind(choices) == VALUE_LIST || value_kind(choices) == VALUE_SET;
  ARRAY_FREE(&params);
  if (is_param && is_list && collection_count(choices) && collection_count(choices) <= MOST_CHOICES)
    return true;
  if (is_param)
    machine_fail(machine, span, "%s needs a list of 1 to %d values to choose from, but this is %s",
                 machine_show(machine, name), MOST_CHOICES, machine_describe(machine, choices));
  else
    machine_fail(machine, span, "%s is not the name of a `param`", machine_show(machine, name));
  machine_help(machine, "write it as in `let personal = {\"capacity\": 10..20}`");
  return false;
}

static size_t pick(const char *secret, const char *id, Bytes name, size_t count) {
  Buffer message = {0};
  buffer_format(&message, "%s\n%.*s", id, (int)name.length, name.start);
  Digest digest = sha256_hmac(secret, strlen(secret), message.bytes, message.length);
  buffer_free(&message);
  uint64_t number = 0;
  for (size_t i = 0; i < sizeof number; i++) number = number << 8 | digest.bytes[i];
  return (size_t)(number % count);
}

bool personal_derive(Machine *machine, Arena *arena, const char *secret, OwnValues *values) {
  const IrVariable *declaration = personal_declaration(machine->program);
  Value map = evaluate_code(machine, NULL, &declaration->value);
  if (value_is_none(map)) return false;
  size_t count = collection_count(map), done = 0;
  const char **defines = arena_new(arena, count, sizeof *defines);
  Buffer line = {0};
  for (; done < count; done++) {
    Value name = value_compound(map)->items[done], choices = map_value(map, done);
    if (!check_entry(machine, declaration->span, name, choices)) break;
    Value chosen =
        collection_at(choices, pick(secret, values->id, text_bytes(&name), collection_count(choices)));
    buffer_add(&line, done ? ", " : "");
    size_t start = line.length;
    value_print(&line, name);
    buffer_add(&line, " = ");
    value_write(&line, chosen);
    value_release(chosen);
    defines[done] = arena_string(arena, line.bytes + start, line.length - start);
  }
  values->defines = (OrmscTexts){defines, done};
  values->line = arena_take(arena, &line);
  value_release(map);
  return done == count;
}

/* ---- The starter ---- */

/* The first value of such a param at or after `from`, and what to put in its place. */
static const char *next_value(const IrProgram *starter, const OwnValues *values, uint32_t from, Span *found) {
  const char *text = NULL;
  for (size_t i = 0; i < values->defines.count; i++) {
    const char *define = values->defines.items[i];
    size_t length = strcspn(define, " ");
    Params params = params_named(starter, define, length);
    ARRAY_EACH (param, &params) {
      const IrExpr *value = (*param)->value.expr;
      if (!value || value->span.source != starter->source || value->span.start < from) continue;
      if (text && found->start < value->span.start) continue;
      *found = value->span;
      text = define + length + strlen(" = ");
    }
    ARRAY_FREE(&params);
  }
  return text;
}

void personal_write_starter(Buffer *out, const IrProgram *starter, const OwnValues *values) {
  const char *source = starter->source->text;
  uint32_t at = 0;
  Span old = {0};
  for (const char *text; (text = next_value(starter, values, at, &old)); at = old.end)
    buffer_format(out, "%.*s%s", (int)(old.start - at), source + at, text);
  buffer_add(out, source + at);
}

void personal_write_remark(Buffer *out, const Source *answer, const OwnValues *values) {
  if (!values) {
    buffer_add(out, "warning: this answer has no known owner, so it is marked with nobody's own values\n");
    return;
  }
  const char *told = strstr(answer->text, PERSONAL_COMMENT);
  if (!told) return;
  told += strlen(PERSONAL_COMMENT);
  size_t length = strlen(values->line);
  if (strncmp(told, values->line, length) == 0 && strchr(" \n", told[length])) return;
  buffer_format(out, "warning: this answer says that it is for other values than its owner's, which are %s\n",
                values->line);
}
