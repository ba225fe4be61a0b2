/* The machine's errors and warnings. */
#include "runtime/eval/machine.h"

#include <ctype.h>
#include <string.h>

#include "runtime/value/text.h"
#include "support/utf8.h"

enum { SHOWN_BYTES = 160, QUOTED_BYTES = 48, MOST_NOTES = 10 };

Value machine_fail(Machine *machine, Span span, const char *format, ...) {
  if (machine->error) return VALUE_NONE;
  va_list arguments;
  va_start(arguments, format);
  machine->messages.error_names_call = false;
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
  INVARIANT(machine->error);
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

Diagnostic *machine_warn(Machine *machine, Span span, const char *format, ...) {
  ARRAY_EACH (earlier, &machine->messages.warned)
    if (earlier->source == span.source && earlier->start == span.start && earlier->end == span.end)
      return NULL;
  if (machine->limits.speculative) {
    machine_fail_speculation(machine);
    return NULL;
  }
  ARRAY_PUSH(&machine->messages.warned, span);
  va_list arguments;
  va_start(arguments, format);
  ARRAY_PUSH(&machine->messages.warnings, diagnostic_vnew(SEVERITY_WARNING, span, format, arguments));
  va_end(arguments);
  return ARRAY_LAST(&machine->messages.warnings);
}

bool machine_wants_context(const Machine *machine) {
  return !machine->budget->overrun && machine->error->notes.count < MOST_NOTES;
}

const char *machine_keep(Machine *machine, Buffer *text) {
  const char *kept = arena_string(&machine->messages.texts, text->bytes, text->length);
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
  buffer_format(&text, "the %s %s", after_article ? after_article + 1 : kind, machine_show(machine, value));
  return machine_keep(machine, &text);
}

const char *machine_quote_up_to(Machine *machine, Span span, size_t most) {
  Buffer text = {0};
  for (size_t at = span.start; span.source && at < span.end; at++) {
    char byte = span.source->text[at];
    if (text.length >= most && !utf8_continues(byte)) {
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

const char *machine_quote(Machine *machine, Span span) {
  return machine_quote_up_to(machine, span, QUOTED_BYTES);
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
