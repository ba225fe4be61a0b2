/* The machine's errors and warnings. */
#include "runtime/eval/machine.h"

#include <ctype.h>
#include <string.h>

#include "runtime/value/text.h"
#include "support/utf8.h"

enum { SHOWN_BYTES = 160, QUOTED_BYTES = 48, LONGEST_NAME_BYTES = 200, MOST_NOTES = 10 };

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
  machine->limits.lacks_stack = false;
  machine->limits.postponed.call = NULL;
  values_free(&machine->limits.postponed.arguments);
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

typedef struct Feedback {
  NumberStyle style;
  Values numbers; /* that have been shown */
} Feedback;

/* No more than a message has room for. */
static void gather_numbers(Values *numbers, Value value, size_t *room) {
  if (value_is_number(value)) ARRAY_PUSH(numbers, value_retain(value));
  if (value_is_number(value) || value_kind(value) < VALUE_DECISION) return;
  for (size_t i = 0; i < collection_count(value) && *room; i++) {
    --*room;
    Value element = collection_at(value, i);
    gather_numbers(numbers, element, room);
    if (value_is_stored_as(value, VALUE_MAP)) gather_numbers(numbers, map_value(value, i), room);
    value_release(element);
  }
  if (value_kind(value) != VALUE_POSITION) return;
  for (size_t i = 0; i < position_key(value)->model->param_count && *room; i++) {
    --*room;
    gather_numbers(numbers, position_key(value)->params[i], room);
  }
}

static bool is_in_name(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte == '.' || byte & 0x80;
}

/* Of a text that was shortened. A name that is cut short reads as another name, so all of it goes. */
static void drop_cut_name(Buffer *text) {
  static const char DOTS[] = "…";
  if (text->length < SHOWN_BYTES || strcmp(text->bytes + text->length - strlen(DOTS), DOTS) != 0) return;
  size_t start = text->length - strlen(DOTS);
  while (start && is_in_name(text->bytes[start - 1])) start--;
  if (!isalpha((unsigned char)text->bytes[start]) && !(text->bytes[start] & 0x80)) return;
  if (start < SHOWN_BYTES / 2) return;
  buffer_truncate(text, start);
  buffer_add(text, DOTS);
}

const char *machine_show(Machine *machine, Value value) {
  Feedback *feedback = machine->messages.feedback;
  Buffer text = {0};
  value_write_in_style(&text, value, SHOWN_BYTES, feedback ? feedback->style : (NumberStyle){0});
  drop_cut_name(&text);
  if (feedback) gather_numbers(&feedback->numbers, value, &(size_t){SHOWN_BYTES});
  return machine_keep(machine, &text);
}

/* More places can join two numbers that fewer had kept apart, as with 0.149 and 0.151, so each gain starts
   the check afresh. */
static size_t places_to_tell_apart(Values *numbers, size_t places) {
  if (numbers->count) value_sort(numbers->items, numbers->count);
  for (size_t i = 1; i < numbers->count && places != SIZE_MAX; i++) {
    Number a = value_number(numbers->items[i - 1]), b = value_number(numbers->items[i]);
    size_t needed = number_equal(a, b) ? places : number_places_to_tell(a, b, places);
    if (needed > places) i = 0;
    places = needed;
  }
  return places;
}

void machine_write_feedback(Machine *machine, Buffer *out, void (*write)(Buffer *out, void *context),
                            void *context) {
  Feedback feedback = {machine->digits, {0}};
  if (feedback.style.rounds) {
    Buffer draft = {0};
    machine->messages.feedback = &feedback;
    write(&draft, context);
    buffer_free(&draft);
    feedback.style.places = places_to_tell_apart(&feedback.numbers, feedback.style.places);
    feedback.style.rounds = feedback.style.places != SIZE_MAX;
  }
  write(out, context);
  machine->messages.feedback = NULL;
  values_free(&feedback.numbers);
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
    bool is_within_name = text.length && is_in_name(text.bytes[text.length - 1]) && is_in_name(byte);
    if (text.length >= most + (is_within_name ? LONGEST_NAME_BYTES : 0) && !utf8_continues(byte)) {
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
