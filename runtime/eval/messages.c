/* The machine's errors and warnings, and the words that they are made of. */
#include "runtime/eval/machine.h"

#include <ctype.h>
#include <string.h>

#include "runtime/conway/game.h"
#include "runtime/value/limits.h"
#include "runtime/value/print.h"
#include "support/utf8.h"

enum {
  SHOWN_BYTES = 160,
  QUOTED_BYTES = 48,
  MOST_NOTES = 10,
  LARGEST_ON_TRIAL = 1 << 20,
  LARGE_COLLECTION = 1 << 16
};

Value machine_fail(Machine *machine, Span span, const char *format, ...) {
  if (machine->error) return VALUE_NONE;
  va_list arguments;
  va_start(arguments, format);
  machine->error_names_call = false;
  machine->error = diagnostic_vnew(SEVERITY_ERROR, span, format, arguments);
  va_end(arguments);
  return VALUE_NONE;
}

Value machine_help(Machine *machine, const char *format, ...) {
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&text, format, arguments);
  va_end(arguments);
  diagnostic_help(machine->error, "%s", buffer_string(&text));
  buffer_free(&text);
  return VALUE_NONE;
}

Diagnostic *machine_take_error(Machine *machine) {
  Diagnostic *error = machine->error;
  machine->error = NULL;
  return error;
}

void machine_drop_error(Machine *machine) {
  diagnostic_free(machine_take_error(machine));
}

Value machine_fail_trial(Machine *machine) {
  return machine_fail(machine, (Span){0}, "this is left until it is needed");
}

Diagnostic *machine_warn(Machine *machine, Span span, const char *format, ...) {
  ARRAY_EACH (earlier, &machine->warned)
    if (earlier->source == span.source && earlier->start == span.start && earlier->end == span.end)
      return NULL;
  if (machine->on_trial) {
    machine_fail_trial(machine);
    return NULL;
  }
  ARRAY_PUSH(&machine->warned, span);
  va_list arguments;
  va_start(arguments, format);
  ARRAY_PUSH(&machine->warnings, diagnostic_vnew(SEVERITY_WARNING, span, format, arguments));
  va_end(arguments);
  return ARRAY_LAST(&machine->warnings);
}

bool machine_wants_context(const Machine *machine) {
  return !machine->budget->overrun && machine->error->notes.count < MOST_NOTES;
}

const char *machine_keep(Machine *machine, Buffer *text) {
  const char *kept = arena_string(&machine->texts, text->bytes, text->length);
  buffer_free(text);
  return kept;
}

const char *machine_show(Machine *machine, Value value) {
  Buffer text = {0};
  value_write_briefly(&text, value, SHOWN_BYTES);
  return machine_keep(machine, &text);
}

const char *machine_describe(Machine *machine, Value value) {
  const char *kind = value_kind_name(value), *after_article = strchr(kind, ' ');
  Buffer text = {0};
  buffer_format(&text, "the %s ", after_article ? after_article + 1 : kind);
  value_write_briefly(&text, value, SHOWN_BYTES);
  return machine_keep(machine, &text);
}

const char *machine_quote(Machine *machine, Span span) {
  Buffer text = {0};
  for (size_t at = span.start; span.source && at < span.end; at++) {
    char byte = span.source->text[at];
    if (text.length >= QUOTED_BYTES && !utf8_continues(byte)) {
      buffer_add(&text, "…");
      break;
    }
    if (!isspace((unsigned char)byte))
      buffer_add_char(&text, byte);
    else if (text.length && text.bytes[text.length - 1] != ' ')
      buffer_add_char(&text, ' ');
  }
  return machine_keep(machine, &text);
}

bool machine_check_games(Machine *machine, Span span) {
  if (!game_failed(machine->games)) return true;
  GameFailure failure = game_take_failure(machine->games);
  if (failure == GAME_OUT_OF_BUDGET) return machine_fail_budget(machine, span);
  Buffer text = {0};
  game_write_failure(&text, failure);
  machine_fail(machine, span, "%s", buffer_string(&text));
  buffer_free(&text);
  return false;
}

/* A case that may never occur must not use up the time or the memory. */
static bool is_too_large_for_trial(Machine *machine, double size) {
  if (!machine->on_trial || size <= LARGEST_ON_TRIAL) return false;
  machine_fail_trial(machine);
  return true;
}

bool machine_allow_many(Machine *machine, Span span, double count, const char *advice) {
  if (is_too_large_for_trial(machine, count)) return false;
  if (count <= LIMIT_ELEMENTS) {
    bool going = machine_spend(machine, span, (uint64_t)count / 8);
    if (UNLIKELY(count >= LARGE_COLLECTION))
      machine->profile.collection = (Allotment){span, (size_t)count, machine->budget->work};
    return going;
  }
  machine_fail(machine, span, "this would have more than %d elements, the limit for one collection",
               LIMIT_ELEMENTS);
  machine_help(machine, "%s", advice);
  return false;
}

bool machine_allow_elements(Machine *machine, Span span, double count) {
  return machine_allow_many(machine, span, count,
                            "go through the elements without keeping them, as in `sum(f(x) for x in 1..n)`; "
                            "a range is never built");
}

bool machine_allow_bits(Machine *machine, Span span, double bits) {
  if (is_too_large_for_trial(machine, bits)) return false;
  if (bits <= LIMIT_NUMBER_BITS) return machine_spend(machine, span, (uint64_t)bits / 64);
  machine_fail(machine, span,
               "this number would have more than ten million digits, the limit for one number");
  const char *source = machine_quote(machine, span);
  if (strchr(source, '^') != strrchr(source, '^'))
    machine_help(machine, "`^` groups from the right: a^b^c is a^(b^c)");
  else
    machine_help(machine, "check the formula for a value that is too large, or that keeps growing");
  return false;
}

Span call_span(const Call *call, size_t index) {
  bool written = call->expr && index < call->expr->operand_count && call->expr->operands[index];
  return written ? call->expr->operands[index]->span : call->span;
}

/* Arguments are often swapped. This names the parameters that the call gives values for. */
static void show_order(const Call *call) {
  Buffer form = {0};
  const char *parameter = builtin_parameters(call->builtin);
  size_t shown = 0;
  for (size_t i = 0; i < call->count && *parameter; i++) {
    size_t length = strcspn(parameter, ",?.");
    if (!value_is_none(call->arguments[i]))
      buffer_format(&form, "%s%.*s", shown++ ? ", " : "", (int)length, parameter);
    parameter += length + strspn(parameter + length, ",?. ");
  }
  if (shown > 1) machine_help(call->machine, "its form is `%s(%s)`", builtin_name(call->builtin), form.bytes);
  buffer_free(&form);
}

Value call_refuse(const Call *call, size_t index, const char *wanted) {
  const char *name = builtin_name(call->builtin);
  if (call->builtin == BUILTIN_STATE_COUNT) name = builtin_name(BUILTIN_STATES);
  if (!*name) name = machine_quote(call->machine, call->span);
  machine_fail(call->machine, call_span(call, index), "`%s` needs %s, but this is %s", name, wanted,
               machine_describe(call->machine, call->arguments[index]));
  if (*builtin_name(call->builtin) && call->count > 1) show_order(call);
  return VALUE_NONE;
}
