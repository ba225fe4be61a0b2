/* The equation for a terminal, in the words of the model's own source. */
#include "runtime/report/equation/writer.h"

#include "lang/passes/story.h"
#include "support/utf8.h"

enum { LONGEST_DEFINITION = 400 }; /* bytes */

static void new_line(Buffer *out, size_t indent) {
  buffer_add_char(out, '\n');
  buffer_repeat(out, "    ", indent);
}

static const char *after_keyword(FormulaWriter *writer, const Node *line) {
  return equation_source(
      writer, (Span){line->span.source, line->span.start + (uint32_t)strlen(line->text), line->span.end});
}

/* Whether all that a `next` line sets is written into f(…). */
static bool is_substituted(const FormulaWriter *writer, const Node *line) {
  for (uint32_t i = 0; i < writer->model->state_count; i++) {
    const char *state = writer->model->states[i]->name;
    if (state_is_for_show(writer->model, i)) continue;
    if (next_changes(line, state) && (line->items.count || !next_value(line, state))) return false;
  }
  return true;
}

static void add_total(FormulaWriter *writer, Buffer *out, const Node *block) {
  buffer_add(out, phrase_total(writer, block, block->items.head, true).text);
}

static void add_local_definitions(FormulaWriter *writer, Buffer *out, const Node *block, size_t indent) {
  NODES_EACH (line, block->items) {
    if (line->kind != NODE_LET && is_substituted(writer, line)) continue;
    new_line(out, indent);
    buffer_format(out, "%s %s", line->kind == NODE_LET ? "where" : "with next", after_keyword(writer, line));
  }
}

static void add_decision(FormulaWriter *writer, Buffer *out, const Node *decision) {
  size_t indent = 1, conditions = 0;
  new_line(out, indent++);
  buffer_add(out, decision->first->text);
  NODES_EACH (choice, decision->third->items)
    buffer_format(out, "%s%s%s", choice == decision->third->items.head ? "(" : ", ",
                  equation_source(writer, choice->span), choice->next ? "" : ")");
  NODES_EACH (line, decision->items)
    if (line->kind == NODE_WHEN)
      buffer_format(out, ", %s %s", conditions++ ? "and" : "if", after_keyword(writer, line));
  buffer_add_char(out, ':');
  NODES_EACH (line, decision->items) {
    if (!line_is_draw(line)) continue;
    new_line(out, indent++);
    buffer_format(out, "%s over %s of",
                  line->kind == NODE_CHANCE           ? "the mean"
                  : writer->model->objective.maximize ? "min"
                                                      : "max",
                  after_keyword(writer, line));
  }
  new_line(out, indent);
  add_total(writer, out, decision);
  add_local_definitions(writer, out, decision, indent);
}

static const char *definition_of(FormulaWriter *writer, const UsedName *used) {
  const Node *line = used->line;
  if (used->value)
    return equation_format(writer, "%s = %s", line->first->text, equation_source(writer, used->value->span));
  if (line->second) return after_keyword(writer, line);
  Buffer out = {0};
  buffer_format(&out, "%s = %s", equation_source(writer, span_join(line->first->span, line->third->span)),
                after_keyword(writer, line->items.tail));
  NODES_EACH (let, line->items)
    if (let->next) buffer_format(&out, ", with %s", after_keyword(writer, let));
  return equation_take(writer, &out);
}

static void add_definitions(FormulaWriter *writer, Buffer *out) {
  size_t count = 0;
  ARRAY_EACH (used, &writer->used) {
    if (used->line->kind == NODE_PARAM && !used->value) continue;
    const char *text = definition_of(writer, used);
    size_t length = strlen(text);
    if (length > LONGEST_DEFINITION && !writer->full)
      for (length = LONGEST_DEFINITION; utf8_continues(text[length]);) length--;
    writer->shortened |= text[length] != '\0';
    buffer_format(out, "\n%s %.*s%s", count++ ? "  and" : "where", (int)length, text,
                  text[length] ? "…" : "");
  }
}

const char *equation_as_text(FormulaWriter *writer) {
  Buffer out = {0};
  const char *f = phrase_f(writer, NULL).text;
  NODES_EACH (line, writer->rules->items) {
    if (line->kind != NODE_TERMINAL) continue;
    buffer_format(&out, "%s = ", f);
    add_total(writer, &out, line);
    buffer_format(&out, "   if %s", equation_source(writer, line->first->span));
    add_local_definitions(writer, &out, line, 1);
    new_line(&out, 0);
  }
  IrObjective objective = writer->model->objective;
  buffer_format(&out, "%s%s = %s%s over the decisions", objective.total == IR_TOTAL_AVERAGE ? "g + " : "", f,
                objective.maximize ? "max" : "min",
                writer->model->terminal_count ? ", in any other state," : "");
  NODES_EACH (line, writer->rules->items)
    if (line->kind == NODE_DECISION) add_decision(writer, &out, line);
  add_definitions(writer, &out);
  return equation_take(writer, &out);
}
