/* Short names for positions, which diagrams and pages share. */
#include "runtime/tools/solved_graph.h"

#include "lang/passes/story.h"
#include "runtime/value/text.h"

enum { LONGEST_VARIABLE = 60, LONGEST_SUM = 18 };

size_t caption_state_count(const IrModel *model) {
  return model->state_count - (model->kind == IR_MINIMAX);
}

static void write_state(Buffer *out, Value position, const char *separator, bool named, NumberStyle style) {
  const IrModel *model = position_model(position);
  for (uint32_t i = 0, written = 0; i < caption_state_count(model); i++) {
    if (state_is_for_show(model, i)) continue;
    if (written++) buffer_add(out, separator);
    if (named) buffer_format(out, "%s = ", model->states[i]->name);
    value_write_in_style(out, value_compound(position)->items[i], LONGEST_VARIABLE, style);
  }
}

void caption_part(Buffer *out, Value part, NumberStyle style) {
  Value position = sum_unsigned_part(part);
  if (!value_has_positions(part) || !caption_state_count(position_model(position))) {
    value_write_in_style(out, part, LONGEST_VARIABLE, style);
    return;
  }
  buffer_format(out, "%s%s(", value_kind(part) == VALUE_NEGATIVE ? "-" : "", position_model(position)->name);
  write_state(out, position, ", ", false, style);
  buffer_add_char(out, ')');
}

static bool needs_no_name(const PositionGraph *graph, Value position) {
  return value_is_stored_as(position, VALUE_POSITION) && position_model(position) == graph->rules.model &&
         caption_state_count(graph->rules.model) && !graph->rules.model->has_become &&
         value_kind(graph_position(graph, 0)) != VALUE_SUM;
}

void caption_position(Buffer *out, const PositionGraph *graph, Value position, const char *separator) {
  size_t count, line = out->length;
  const Value *parts = sum_parts(&position, &count);
  if (!count)
    buffer_add(out, graph->rules.is_combinatorial ? "0" : "finished");
  else if (needs_no_name(graph, position))
    write_state(out, position, separator, true, graph->machine->digits);
  else
    for (size_t i = 0; i < count; i++) {
      if (i) buffer_add(out, *separator == '\n' && out->length - line > LONGEST_SUM ? "\n+ " : " + ");
      caption_part(out, parts[i], graph->machine->digits);
    }
}
