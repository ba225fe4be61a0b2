/* Writes values as the language reads them. */
#include "runtime/value/text.h"

#include "runtime/conway/game.h"
#include "runtime/host/stack.h"
#include "runtime/value/collection.h"
#include "support/utf8.h"

enum { LONG_PARAMETER = 24, SHORT_RANGE = 3 };

typedef struct Printer {
  Buffer *out;
  size_t end; /* writing stops soon after the buffer has passed this length */
  bool brief;
  Budget *budget; /* may be NULL */
  /* In is_long(), nothing is left out: else positions within positions would double the work at each level.
   */
  bool measuring;
  NumberStyle style;
} Printer;

static void write_value(const Printer *printer, Value value);

static bool is_full(const Printer *printer) {
  return printer->out->length > printer->end || (printer->budget && printer->budget->overrun);
}

static void write_quoted(const Printer *printer, Value text) {
  Bytes bytes = text_bytes(&text);
  buffer_add_char(printer->out, '"');
  for (size_t i = 0; i < bytes.length && !is_full(printer); i++) {
    char byte = bytes.start[i];
    if (byte == '"' || byte == '\\' || byte == '\n') buffer_add_char(printer->out, '\\');
    buffer_add_char(printer->out, byte == '\n' ? 'n' : byte);
  }
  buffer_add_char(printer->out, '"');
}

static void write_elements(const Printer *printer, const char *open, Value collection, const char *close) {
  size_t first = value_is_stored_as(collection, VALUE_PICTURE); /* its form is no argument */
  buffer_add(printer->out, open);
  for (size_t i = first, count = collection_count(collection); i < count && !is_full(printer); i++) {
    if (i > first) buffer_add(printer->out, ", ");
    Value element = collection_at(collection, i);
    write_value(printer, element);
    value_release(element);
    if (!value_is_stored_as(collection, VALUE_MAP)) continue;
    buffer_add(printer->out, ": ");
    write_value(printer, map_value(collection, i));
  }
  buffer_add(printer->out, close);
}

static void write_dots(const Printer *printer, Value range) {
  Buffer *out = printer->out;
  Range parts = range_parts(range);
  Number last = range_last(range);
  number_write_styled(out, parts.first, printer->style);
  buffer_add(out, "..");
  number_write_styled(out, last, printer->style);
  number_release(last);
  if (number_equal(parts.step, NUMBER_ONE)) return;
  buffer_add(out, " by ");
  number_write_styled(out, parts.step, printer->style);
}

static void write_list(const Printer *printer, Value list) {
  size_t count = collection_count(list);
  /* A range with more elements than may be built could never be written out. */
  if (value_is_stored_as(list, VALUE_RANGE) && count > (printer->brief ? SHORT_RANGE : LIMIT_ELEMENTS))
    write_dots(printer, list);
  else
    write_elements(printer, "[", list, "]");
}

static bool is_long(Value value) {
  Buffer text = {0};
  write_value(&(Printer){&text, LONG_PARAMETER, .brief = true, .measuring = true}, value);
  bool too_long = text.length > LONG_PARAMETER;
  buffer_free(&text);
  return too_long;
}

static void write_position(const Printer *printer, Value position) {
  const IrModel *model = position_key(position)->model;
  size_t written = 0;
  buffer_add(printer->out, model->name);
  for (size_t i = 0; i < model->argument_count && !is_full(printer); i++) {
    const IrVariable *argument = model->arguments[i];
    Value value = position_argument(position, argument);
    if (printer->brief && !printer->measuring && !argument->is_state && model->state_count && is_long(value))
      continue;
    bool has_own_sign = value_is_number(value) && number_is_estimated(value_number(value), printer->style);
    buffer_format(printer->out, "%s%s %s", written++ ? ", " : "(", argument->name, has_own_sign ? "" : "= ");
    write_value(printer, value);
  }
  if (written) buffer_add_char(printer->out, ')');
}

static void write_sum(const Printer *printer, const Compound *sum) {
  if (!sum->count) buffer_add(printer->out, "0");
  for (size_t i = 0; i < sum->count && !is_full(printer); i++) {
    bool negative = value_is_stored_as(sum->items[i], VALUE_NEGATIVE);
    if (i) buffer_add(printer->out, negative ? " - " : " + ");
    write_value(printer, i && negative ? value_compound(sum->items[i])->items[0] : sum->items[i]);
  }
}

static const char *const PICTURE_OPENINGS[] = {
    [PICTURE_BARS] = "bars(",       [PICTURE_TOWERS] = "towers(",   [PICTURE_PLOT] = "plot(",
    [PICTURE_NETWORK] = "network(", [PICTURE_DRAWING] = "drawing(", [PICTURE_LINE] = "line(",
    [PICTURE_BOX] = "box(",         [PICTURE_CIRCLE] = "circle(",   [PICTURE_CAPTION] = "caption(",
    [PICTURE_TITLED] = "titled(",   [PICTURE_BESIDE] = "beside("};

static void write_value(const Printer *printer, Value value) {
  Buffer *out = printer->out;
  if (printer->budget)
    budget_spend(printer->budget, 1 + (value_is_number(value) ? number_size(value_number(value)) / 8 : 0));
  if (is_full(printer)) return;
  stack_check();
  switch (value_kind(value)) {
  case VALUE_NUMBER: number_write_styled(out, value_number(value), printer->style); break;
  case VALUE_GAME: game_write_up_to(out, value_game(value), printer->end - out->length); break;
  case VALUE_BOOL: buffer_add(out, value_is_true(value) ? "true" : "false"); break;
  case VALUE_TEXT: write_quoted(printer, value); break;
  case VALUE_MEMBER: buffer_add(out, value_member(value)->name); break;
  case VALUE_POLICY: buffer_add(out, value_policy(value)->name); break;
  case VALUE_DECISION:
    buffer_add(out, decision_name(value)->name);
    if (value_compound(value)->count) write_elements(printer, "(", value, ")");
    break;
  case VALUE_POSITION: write_position(printer, value); break;
  case VALUE_NEGATIVE: write_elements(printer, "-", value, ""); break;
  case VALUE_SUM: write_sum(printer, value_compound(value)); break;
  case VALUE_MATRIX: write_elements(printer, "matrix(", value, ")"); break;
  case VALUE_PICTURE:
    write_elements(printer, PICTURE_OPENINGS[value_small(value_compound(value)->items[0])], value, ")");
    break;
  case VALUE_BALL: buffer_add(out, "…"); break;
  case VALUE_TUPLE: write_elements(printer, "(", value, collection_count(value) == 1 ? ",)" : ")"); break;
  case VALUE_SET: write_elements(printer, "{", value, "}"); break;
  case VALUE_MAP: write_elements(printer, "{", value, collection_count(value) ? "}" : ":}"); break;
  default: write_list(printer, value); break;
  }
}

bool value_write(Buffer *out, Value value) {
  Printer printer = {out, out->length + LIMIT_PRINTED_BYTES, .brief = false};
  write_value(&printer, value);
  return !is_full(&printer);
}

bool value_print_within(Buffer *out, Value value, size_t most, NumberStyle style, Budget *budget) {
  Printer printer = {out, out->length + most, .budget = budget, .style = style};
  if (value_kind(value) == VALUE_TEXT)
    buffer_add_bytes(out, text_bytes(&value).start, text_bytes(&value).length);
  else
    write_value(&printer, value);
  return !is_full(&printer);
}

bool value_print(Buffer *out, Value value) {
  return value_print_within(out, value, LIMIT_PRINTED_BYTES, (NumberStyle){0}, NULL);
}

void value_write_briefly(Buffer *out, Value value, size_t most) {
  value_write_in_style(out, value, most, (NumberStyle){0});
}

void value_write_in_style(Buffer *out, Value value, size_t most, NumberStyle style) {
  Printer printer = {out, out->length + most, .brief = true, .style = style};
  write_value(&printer, value);
  if (!is_full(&printer)) return;
  while (utf8_continues(out->bytes[printer.end])) printer.end--;
  buffer_truncate(out, printer.end);
  buffer_add(out, "…");
}
