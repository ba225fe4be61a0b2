/* Matches a call's arguments, by position and by name, to the parameters of what it calls. */
#include "lang/lower/lower.h"

static void show_form(Diagnostic *error, const Signature *signature) {
  Buffer form = {0};
  for (uint32_t i = 0; i < signature->count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    buffer_format(&form, "%s%s%s", i ? ", " : "", parameter->name ? parameter->name : "(…)",
                  parameter->optional ? " = …" : "");
  }
  if (signature->count)
    diagnostic_help(error, "its form is `%s(%s%s)`", signature->name, form.bytes,
                    signature->repeats ? ", …" : "");
  if (signature->span.source)
    diagnostic_place(error, signature->span, "`%s` is declared here", signature->name);
  buffer_free(&form);
}

const Parameter *signature_find(const Signature *signature, const char *name) {
  for (const Parameter *each = signature->parameters; each < signature->parameters + signature->count; each++)
    if (each->name && strcmp(each->name, name) == 0) return each;
  return NULL;
}

static void report_unknown_parameter(CodeFrame *frame, const Signature *signature, const Node *name,
                                     const IrExpr *call) {
  Spelling spelling = {.word = name->text};
  for (uint32_t i = 0; i < signature->count; i++)
    if (signature->parameters[i].name) spelling_offer(&spelling, signature->parameters[i].name);
  Diagnostic *error =
      REPORT(frame, name->span, "`%s` has no argument named `%s`", signature->name, name->text);
  if (spelling.best) diagnostic_help(error, "did you mean `%s`?", spelling.best);
  const IrExpr *first = call->operand_count ? call->operands[0] : NULL;
  const Model *model =
      first && first->op == IR_POSITION ? frame->compiler->scopes.items[first->model->index] : NULL;
  const Symbol *variable = model ? scope_get(&model->scope, NAMESPACE_VALUES, name->text) : NULL;
  if (variable && symbol_is_argument(variable))
    diagnostic_help(error, "give it to the model, as in `%s(%s = …)`", model->ir->name, name->text);
  show_form(error, signature);
}

static void report_surplus(CodeFrame *frame, const Signature *signature, const Node *argument,
                           uint32_t given) {
  uint32_t count = signature->count;
  const char *bound = count && signature->parameters[count - 1].optional ? "at most " : "";
  Diagnostic *error = REPORT(frame, argument->span, "`%s` takes %s%u argument%s, but is given %u",
                             signature->name, bound, count, plural(count), given);
  show_form(error, signature);
  if (!signature->span.source && strcmp(signature->name, "round") == 0)
    diagnostic_help(error, "`decimal(x, 2)` shows a number to two decimal places");
  else if (count == 1 && !signature->parameters[0].name)
    diagnostic_help(error, "its argument is a tuple, in brackets of its own, as in `%s((1, 2))`",
                    signature->name);
}

static void report_missing(CodeFrame *frame, const Signature *signature, const IrExpr *call) {
  Buffer names = {0};
  size_t count = 0;
  for (uint32_t i = 0; i < signature->count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    if (call->operands[i] || parameter->optional) continue;
    buffer_format(&names, "%s`%s`", count++ ? ", " : "", parameter->name ? parameter->name : "(…)");
  }
  if (count)
    show_form(REPORT(frame, call->span, "`%s` needs a value for its argument%s %s", signature->name,
                     plural(count), names.bytes),
              signature);
  buffer_free(&names);
}

/* The operand that an argument fills, or UINT32_MAX after an error. */
static uint32_t place_of(CodeFrame *frame, const Signature *signature, const Node *argument,
                         uint32_t position, Nodes all, const IrExpr *call) {
  if (argument->kind != NODE_NAMED) {
    if (position < call->operand_count) return position;
    report_surplus(frame, signature, argument, all.count);
    return UINT32_MAX;
  }
  const Parameter *parameter = signature_find(signature, argument->first->text);
  if (!parameter) {
    report_unknown_parameter(frame, signature, argument->first, call);
    return UINT32_MAX;
  }
  analysis_resolve(ANALYSIS(frame), argument->first->span, parameter->span);
  uint32_t place = (uint32_t)(parameter - signature->parameters);
  if (!call->operands[place]) return place;
  show_form(REPORT(frame, argument->span, "the argument `%s` is given twice", argument->first->text),
            signature);
  return UINT32_MAX;
}

static bool check_order(CodeFrame *frame, Nodes arguments) {
  NODES_EACH (argument, arguments) {
    if (argument->kind != NODE_NAMED || !argument->next || argument->next->kind == NODE_NAMED) continue;
    diagnostic_help(
        REPORT(frame, argument->next->span, "an argument without a name cannot follow one with a name"),
        "give it its name too, or move it to the front; a list needs square brackets, as in `[8, 5, 3]`");
    return false;
  }
  return true;
}

static IrExpr *lower_argument(CodeFrame *frame, const Node *argument) {
  return lower_expression(frame, argument->kind == NODE_NAMED ? argument->second : argument);
}

void lower_arguments(CodeFrame *frame, const Signature *signature, Nodes arguments, bool all_optional,
                     IrExpr *call) {
  bool grows = signature->repeats && arguments.count > signature->count;
  call->operand_count = grows ? arguments.count : signature->count;
  call->operands = NEW(frame->compiler, IrExpr *, call->operand_count);
  bool fits = check_order(frame, arguments);
  uint32_t position = 0;
  NODES_EACH (argument, arguments) {
    IrExpr *value = lower_argument(frame, argument);
    uint32_t place = fits ? place_of(frame, signature, argument, position++, arguments, call) : UINT32_MAX;
    fits = place != UINT32_MAX;
    if (fits) call->operands[place] = value;
  }
  if (fits && !all_optional) report_missing(frame, signature, call);
}

void lower_unmatched(CodeFrame *frame, Nodes arguments) {
  NODES_EACH (argument, arguments) lower_argument(frame, argument);
}
