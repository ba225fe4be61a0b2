/* Functions that make text, or take it apart. */
#include "runtime/eval/builtins/builtins.h"

#include <string.h>

#include "runtime/value/text.h"

static bool refuse_length(const Call *call) {
  machine_fail(call->machine, call->span, "this text would be longer than %d bytes, the limit for one text",
               LIMIT_ELEMENTS);
  return false;
}

static bool append(const Call *call, Buffer *out, Value value) {
  size_t before = out->length;
  if (value_tag(value) == VALUE_TAG_TEXT && before + sizeof value < LIMIT_ELEMENTS) {
    Bytes bytes = text_bytes(&value);
    if (bytes.length) buffer_add_bytes(out, bytes.start, bytes.length);
    return machine_spend(call->machine, call->span, 1);
  }
  bool whole =
      value_print_within(out, value, LIMIT_ELEMENTS - before, (NumberStyle){0}, call->machine->budget);
  if (call->machine->budget->overrun) return machine_fail_budget(call->machine, call->span);
  return whole ? machine_spend(call->machine, call->span, 1 + (out->length - before) / 8)
               : refuse_length(call);
}

/* Frees the buffer. */
static Value text_if(bool complete, Buffer *buffer) {
  if (complete) return text_take(buffer);
  buffer_free(buffer);
  return VALUE_NONE;
}

static Value text_of_natural(uint64_t natural) {
  char digits[20], *end = digits + sizeof digits, *start = end;
  do *--start = (char)('0' + natural % 10);
  while (natural /= 10);
  return text_of(start, (size_t)(end - start));
}

Value builtin_text(const Call *call) {
  Value x = call->arguments[0];
  if (value_is_small(x) && value_small(x) >= 0) return text_of_natural((uint64_t)value_small(x));
  Buffer text = {0};
  return text_if(append(call, &text, call->arguments[0]), &text);
}

Value builtin_kind(const Call *call) {
  static const char *const kinds[] = {[VALUE_NUMBER] = "number",
                                      [VALUE_GAME] = "game value",
                                      [VALUE_BOOL] = "bool",
                                      [VALUE_TEXT] = "text",
                                      [VALUE_MEMBER] = "enum member",
                                      [VALUE_POLICY] = "policy",
                                      [VALUE_DECISION] = "decision",
                                      [VALUE_POSITION] = "position",
                                      [VALUE_NEGATIVE] = "position",
                                      [VALUE_SUM] = "position",
                                      [VALUE_MATRIX] = "matrix game",
                                      [VALUE_PICTURE] = "picture",
                                      [VALUE_TUPLE] = "tuple",
                                      [VALUE_LIST] = "list",
                                      [VALUE_SET] = "set",
                                      [VALUE_MAP] = "map"};
  return text_of_string(kinds[value_kind(call->arguments[0])]);
}

Value builtin_join(const Call *call) {
  if (!argument_is_sequence(call, 0)) return VALUE_NONE;
  Value separator = argument_is_given(call, 1) ? call->arguments[1] : text_of_string("");
  if (value_kind(separator) != VALUE_TEXT) return call_refuse(call, 1, "text to put between the elements");
  Iterator elements = iterator_of(call->arguments[0]);
  Buffer text = {0};
  bool going = elements.remaining <= LIMIT_ELEMENTS || refuse_length(call);
  while (going && elements.remaining) {
    Value element = iterator_next(&elements);
    going = append(call, &text, element) && (!elements.remaining || append(call, &text, separator));
    value_release(element);
  }
  iterator_free(&elements);
  return text_if(going, &text);
}

Value builtin_split(const Call *call) {
  if (value_kind(call->arguments[0]) != VALUE_TEXT) return call_refuse(call, 0, "text");
  if (value_kind(call->arguments[1]) != VALUE_TEXT) return call_refuse(call, 1, "text to split at");
  Bytes text = text_bytes(&call->arguments[0]), separator = text_bytes(&call->arguments[1]);
  if (!separator.length) return argument_flatten(call, 0, call->arguments[0]);
  Values parts = {0};
  size_t start = 0;
  for (size_t at = 0; at + separator.length <= text.length;) {
    const char *next = memchr(text.start + at, *separator.start, text.length - separator.length + 1 - at);
    size_t skipped = (next ? (size_t)(next - text.start) : text.length) - at;
    if (!machine_spend(call->machine, call->span, 1 + (skipped + separator.length) / 256)) {
      values_free(&parts);
      return VALUE_NONE;
    }
    if (!next) break;
    at += skipped;
    if (memcmp(text.start + at, separator.start, separator.length) != 0) {
      at++;
    } else {
      ARRAY_PUSH(&parts, text_of(text.start + start, at - start));
      start = at += separator.length;
    }
  }
  ARRAY_PUSH(&parts, text_of(text.start + start, text.length - start));
  return list_take(&parts);
}

Value builtin_error(const Call *call) {
  Buffer message = {0};
  if (append(call, &message, call->arguments[0]))
    machine_fail(call->machine, call->span, "%s", buffer_string(&message));
  buffer_free(&message);
  return VALUE_NONE;
}
