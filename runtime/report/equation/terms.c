/* The terms of the equation, in either notation: f of a state, the amounts of a step, and their total. */
#include "runtime/report/equation/writer.h"

#include "lang/passes/story.h"

#include <ctype.h>

const char *equation_take(FormulaWriter *writer, Buffer *buffer) {
  return arena_take(writer->arena, buffer);
}

const char *equation_source(FormulaWriter *writer, Span span) {
  Buffer line = {0};
  bool in_text = false, in_comment = false;
  for (size_t at = span.start; at < span.end; at++) {
    const char *byte = &span.source->text[at];
    in_comment = in_comment ? *byte != '\n' : *byte == '#' && !in_text;
    if (in_comment) continue;
    in_text ^= *byte == '"';
    size_t length = in_text && *byte == '\\' ? 2 : 1;
    if (in_text || !isspace((unsigned char)*byte))
      buffer_add_bytes(&line, byte, length);
    else if (line.length && line.bytes[line.length - 1] != ' ')
      buffer_add_char(&line, ' ');
    if (!in_text && *byte == ',' && byte[1] != ')') buffer_add_char(&line, ' '); /* where a line may break */
    at += length - 1;
  }
  return equation_take(writer, &line);
}

const Node *line_of_kind(Nodes lines, NodeKind kind) {
  NODES_EACH (line, lines)
    if (line->kind == kind) return line;
  return NULL;
}

/* ---- Phrases ---- */

/* An `if` may be any operator's last operand, and would take in whatever is written after it. */
static bool ends_with_if(const Node *node) {
  if (node->parenthesized) return false;
  if (node->kind == NODE_PREFIX) return ends_with_if(node->first);
  return node->kind == NODE_CHAIN ? ends_with_if(node->items.tail->first) : node->kind == NODE_CONDITIONAL;
}

/* `div` and `mod` count as loose, since a sign or a factor before them would be taken in. */
static Binding binding_of_source(const Node *node) {
  if (ends_with_if(node)) return BINDS_CLAUSE;
  if (node->parenthesized || node->kind != NODE_CHAIN) return BINDS_ATOM;
  NODES_EACH (link, node->items)
    if (link->op <= IR_SUBTRACT || link->op == IR_FLOOR_DIVIDE || link->op == IR_MODULO) return BINDS_SUM;
  return BINDS_PRODUCT;
}

static Phrase phrase_of(FormulaWriter *writer, const Node *node) {
  return writer->is_latex ? math_of(writer, node)
                          : (Phrase){equation_source(writer, node->span), binding_of_source(node)};
}

const char *phrase_within(FormulaWriter *writer, Phrase phrase, Binding least) {
  if (phrase.binding >= least) return phrase.text;
  return writer->is_latex ? math_bracket(writer, "(", phrase.text, ")")
                          : equation_format(writer, "(%s)", phrase.text);
}

const char *phrase_after_sign(FormulaWriter *writer, Phrase phrase, Binding least) {
  return phrase_within(writer, phrase, *phrase.text == '-' ? BINDS_ATOM + 1 : least);
}

Phrase phrase_add(FormulaWriter *writer, Phrase a, Phrase b, bool subtracts) {
  if (!*b.text) return a;
  if (!*a.text && !subtracts) return b;
  const char *right = phrase_after_sign(writer, b, subtracts ? BINDS_OPERATOR : BINDS_SUM);
  if (!*a.text)
    return (Phrase){equation_format(writer, "-%s", right),
                    b.binding == BINDS_OPERATOR ? BINDS_OPERATOR : BINDS_PRODUCT};
  return (Phrase){equation_format(writer, "%s %s%c %s", phrase_within(writer, a, BINDS_SUM),
                                  writer->is_latex ? BREAK_SUM : "", subtracts ? '-' : '+', right),
                  BINDS_SUM};
}

/* In mathematics the dot is left out where no reader could take the two for one name, one number or a call.
 */
static const char *times_sign(const char *left, const char *right) {
  if (!strncmp(left, "\\operatorname{Pr}", 17) && !isdigit((unsigned char)*right)) return BREAK_PRODUCT "\\,";
  bool is_number = !left[strspn(left, "-0123456789.")];
  if (!strncmp(right, "f(", 2) || !strncmp(right, "f_{", 3) || !strncmp(right, "f\\left", 6) ||
      !strncmp(right, "\\sum", 4))
    return BREAK_PRODUCT "\\,";
  return is_number && !isdigit((unsigned char)*right) && strncmp(right, "\\frac", 5) != 0 && *right != '{'
             ? "\\,"
             : " " BREAK_PRODUCT "\\cdot ";
}

Phrase phrase_multiply(FormulaWriter *writer, Phrase a, Phrase b) {
  bool is_open = writer->is_latex && b.binding == BINDS_OPERATOR;
  const char *left = phrase_within(writer, a, BINDS_PRODUCT),
             *right = phrase_after_sign(writer, b, is_open ? BINDS_OPERATOR : BINDS_PRODUCT);
  return (Phrase){
      equation_format(writer, "%s%s%s", left, writer->is_latex ? times_sign(left, right) : " * ", right),
      is_open ? BINDS_OPERATOR : BINDS_PRODUCT};
}

/* ---- f of the present and the next state ---- */

static const Node *value_for(const Node *target, const Node *value, const char *state) {
  if (node_is_name(target, state)) return value;
  if (target->kind != NODE_TUPLE || value->kind != NODE_TUPLE) return NULL;
  const Node *found = NULL;
  for (target = target->items.head, value = value->items.head; target && value && !found;
       target = target->next, value = value->next)
    found = value_for(target, value, state);
  return found;
}

const Node *next_value(const Node *line, const char *state) {
  return line->kind == NODE_NEXT ? value_for(line->first, line->second, state) : NULL;
}

static bool is_target(const Node *target, const char *state) {
  if (target->kind == NODE_INDEX) return is_target(target->first, state);
  NODES_EACH (part, target->items)
    if (is_target(part, state)) return true;
  return node_is_name(target, state);
}

bool next_changes(const Node *line, const char *state) {
  return line->kind == NODE_NEXT && is_target(line->first, state);
}

static const char *next_state(FormulaWriter *writer, const Node *decision, const char *state) {
  if (writer->is_latex) return decision ? math_next_state(writer, decision, state) : math_name(writer, state);
  for (const Node *line = decision ? decision->items.head : NULL; line; line = line->next) {
    if (!next_changes(line, state)) continue;
    const Node *value = line->items.count ? NULL : next_value(line, state);
    return value ? equation_source(writer, value->span) : equation_format(writer, "%s'", state);
  }
  return state;
}

/* One for each state. */
static Phrase f_of(FormulaWriter *writer, const char *const *arguments) {
  Buffer list = {0};
  const char *f = "f";
  for (uint32_t i = 0; i < writer->model->state_count; i++) {
    if (state_is_for_show(writer->model, i)) continue;
    if (writer->model->states[i]->name == writer->stage)
      f = equation_format(writer, "f_{%s}", math_unbroken(writer, arguments[i]));
    else
      buffer_format(&list, "%s%s",
                    !list.length       ? ""
                    : writer->is_latex ? ", " BREAK_COMMA
                                       : ", ",
                    arguments[i]);
  }
  if (writer->is_latex && !list.length) return (Phrase){f, BINDS_ATOM};
  return (Phrase){equation_format(writer, "%s%s", f,
                                  phrase_within(writer, (Phrase){equation_take(writer, &list), BINDS_CLAUSE},
                                                BINDS_ATOM)),
                  BINDS_ATOM};
}

Phrase phrase_f(FormulaWriter *writer, const Node *decision) {
  const char **arguments = arena_new(writer->arena, writer->model->state_count + 1, sizeof *arguments);
  for (uint32_t i = 0; i < writer->model->state_count; i++)
    if (!state_is_for_show(writer->model, i))
      arguments[i] = next_state(writer, decision, writer->model->states[i]->name);
  return f_of(writer, arguments);
}

/* Sets the states that a call of the model itself gives. False for any other position. */
static bool states_given(FormulaWriter *writer, const Node *call, const char **arguments) {
  const IrModel *model = writer->model;
  if (call->kind != NODE_CALL || !node_is_name(call->first, model->name)) return false;
  size_t position = 0;
  NODES_EACH (argument, call->items) {
    if (argument->kind == NODE_NAMED)
      for (position = 0; !node_is_name(argument->first, model->arguments[position]->name);) position++;
    const IrVariable *variable = model->arguments[position++];
    if (!variable->is_state) return false;
    arguments[variable->index] =
        phrase_of(writer, argument->kind == NODE_NAMED ? argument->second : argument).text;
  }
  return true;
}

/* f of each part of a sum of positions. */
static Phrase f_of_positions(FormulaWriter *writer, const Node *node) {
  bool is_sum = node->kind == NODE_CHAIN;
  NODES_EACH (link, node->items) is_sum = is_sum && link->op == IR_ADD;
  if (is_sum) {
    Phrase sum = f_of_positions(writer, node->first);
    NODES_EACH (link, node->items) sum = phrase_add(writer, sum, f_of_positions(writer, link->first), false);
    return sum;
  }
  const char **arguments = arena_new(writer->arena, writer->model->state_count + 1, sizeof *arguments);
  for (uint32_t i = 0; i < writer->model->state_count; i++)
    arguments[i] = next_state(writer, NULL, writer->model->states[i]->name);
  if (states_given(writer, node, arguments)) return f_of(writer, arguments);
  return (Phrase){
      equation_format(writer, "f%s", phrase_within(writer, phrase_of(writer, node), BINDS_ATOM + 1)),
      BINDS_ATOM};
}

/* ---- Totals ---- */

/* The total of no amounts, or its negative. */
static const char *no_amount(const FormulaWriter *writer, bool negated) {
  IrTotal total = writer->model->objective.total;
  if (total == IR_TOTAL_PRODUCT) return negated ? "-1" : "1";
  if (total != IR_TOTAL_MAX && total != IR_TOTAL_MIN) return "0";
  return &(writer->is_latex ? "-\\infty" : "-inf")[(total == IR_TOTAL_MIN) != negated];
}

static bool is_amount(const Node *line) {
  return line->kind == NODE_COST || line->kind == NODE_REWARD;
}

static bool is_negated(const FormulaWriter *writer, const Node *line) {
  return (line->kind == NODE_COST) != (writer->model->objective.amount == IR_AMOUNT_COST);
}

/* What a line gives where its `if` fails. A step's amounts add up, but a step with none leaves the total as
   it is, which under max, min or product is not what 0 would do. */
static const char *skipped_amount(const FormulaWriter *writer, const Node *block, const Node *line) {
  size_t others = 0;
  NODES_EACH (other, block->items) {
    if (is_amount(other) && !other->items.count) return "0";
    others += other != line && is_amount(other);
  }
  const char *alone = no_amount(writer, is_negated(writer, line));
  return others && *alone != '0' ? "\\text{nothing}" : alone;
}

static Phrase amount_of(FormulaWriter *writer, const Node *block, const Node *line) {
  if (writer->is_latex) return math_amount(writer, line, skipped_amount(writer, block, line));
  if (!line->items.count) return phrase_of(writer, line->first);
  const char *source = equation_source(writer, span_join(line->first->span, line->span));
  return (Phrase){equation_format(writer, "%s(%s)", line_of_kind(line->items, NODE_FOR) ? "sum" : "", source),
                  BINDS_ATOM};
}

Phrase phrase_amounts(FormulaWriter *writer, const Node *block, const Node *first, const Node *end) {
  if (writer->model->objective.amount == IR_AMOUNT_STEPS)
    return (Phrase){block->kind == NODE_DECISION && first == block->items.head ? "1" : "", BINDS_ATOM};
  Phrase sum = {"", BINDS_ATOM};
  for (const Node *line = first; line != end; line = line->next)
    if (is_amount(line))
      sum = phrase_add(writer, sum, amount_of(writer, block, line), is_negated(writer, line));
  return sum;
}

Phrase phrase_discounted(FormulaWriter *writer, Phrase phrase) {
  const Node *discount = line_of_kind(writer->rules->items, NODE_DISCOUNT);
  if (discount && writer->is_latex && phrase.binding < BINDS_OPERATOR)
    phrase = (Phrase){math_bracket(writer, "[", phrase.text, "]"), BINDS_ATOM};
  return discount ? phrase_multiply(writer, phrase_of(writer, discount->first), phrase) : phrase;
}

Phrase phrase_total(FormulaWriter *writer, const Node *block, const Node *first, bool with_discount) {
  IrTotal total = writer->model->objective.total;
  Phrase amounts = phrase_amounts(writer, block, first, NULL);
  if (block->kind == NODE_TERMINAL || line_of_kind(block->items, NODE_FINISH))
    return *amounts.text ? amounts : (Phrase){no_amount(writer, false), BINDS_ATOM};
  const Node *become = line_of_kind(block->items, NODE_BECOME);
  Phrase rest = become ? f_of_positions(writer, become->first) : phrase_f(writer, block);
  if (with_discount) rest = phrase_discounted(writer, rest);
  if (!*amounts.text) return rest;
  if (total == IR_TOTAL_PRODUCT) return phrase_multiply(writer, amounts, rest);
  if (total != IR_TOTAL_MAX && total != IR_TOTAL_MIN) return phrase_add(writer, amounts, rest, false);
  Phrase both = {
      equation_format(writer, "%s, %s%s", amounts.text, writer->is_latex ? BREAK_COMMA : "", rest.text),
      BINDS_CLAUSE};
  return (Phrase){equation_format(writer, "%s%s%s", writer->is_latex ? "\\" : "",
                                  total == IR_TOTAL_MAX ? "max" : "min",
                                  phrase_within(writer, both, BINDS_ATOM)),
                  BINDS_ATOM};
}

Equation equation_write(Arena *arena, const Machine *machine, Value position, NumberStyle style, bool full,
                        double page) {
  style.estimates = false; /* a value is read back */
  FormulaWriter writer = {arena,          machine,      position,    position_key(position)->model,
                          .style = style, .full = full, .page = page};
  equation_find_names(&writer);
  Equation equation = {.text = equation_as_text(&writer)};
  writer.is_latex = true;
  equation_as_latex(&writer, &equation);
  equation.shortened = writer.shortened;
  ARRAY_FREE(&writer.files);
  ARRAY_FREE(&writer.used);
  ARRAY_FREE(&writer.abbreviations);
  ARRAY_FREE(&writer.letters);
  return equation;
}
