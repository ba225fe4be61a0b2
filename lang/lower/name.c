/* Names used as values, and `x.name`. */
#include "lang/lower/lower.h"

/* A copy of the IR that the symbol stands for, since no node may be shared. */
static IrExpr *use_of(CodeFrame *frame, IrExpr use, Span span) {
  use.span = span;
  IrExpr **members = use.operands;
  if (use.operand_count) use.operands = NEW(frame->compiler, IrExpr *, use.operand_count);
  for (uint32_t i = 0; i < use.operand_count; i++) use.operands[i] = use_of(frame, *members[i], span);
  return build(frame, use);
}

IrExpr *lower_symbol(CodeFrame *frame, const Symbol *symbol, Span span) {
  if (symbol->signature) return lower_call_of(frame, symbol, (Nodes){0}, span);
  if (symbol->kind != SYMBOL_ALIAS) return use_of(frame, symbol->use, span);
  diagnostic_help(REPORT(frame, span, "`%s` is an imported file, not a value", symbol->name),
                  "name one of its declarations, as in `%s.name`", symbol->name);
  return build_placeholder(frame, span);
}

static IrExpr *lower_builtin_value(CodeFrame *frame, const Node *name) {
  Span span = name->span;
  for (size_t i = 0; i < COUNT_OF(IR_PLAYERS); i++)
    if (node_is_name(name, IR_PLAYERS[i].name))
      return build(frame, (IrExpr){IR_MEMBER, .member = &IR_PLAYERS[i], .span = span});
  if (node_is_name(name, "up") || node_is_name(name, "down"))
    return lower_expression(frame,
                            &(Node){.kind = node_is_name(name, "up") ? NODE_UP : NODE_DOWN, .span = span});
  if (node_is_name(name, "pi")) return build_builtin(frame, BUILTIN_PI, span, 0);
  if (node_is_name(name, "stuck") && frame->model) return build(frame, (IrExpr){IR_STUCK, .span = span});
  if (node_is_name(name, "bool"))
    return build_binary(frame, IR_LIST, span, build(frame, (IrExpr){IR_BOOL, .integer = 0, .span = span}),
                        build(frame, (IrExpr){IR_BOOL, .integer = 1, .span = span}));
  return NULL;
}

IrExpr *lower_name(CodeFrame *frame, const Node *name) {
  bool failed;
  const Symbol *symbol = scope_resolve(frame, name, NAMESPACE_VALUES, &failed);
  if (symbol) return lower_symbol(frame, symbol, name->span);
  if (failed) return build_placeholder(frame, name->span);
  IrExpr *builtin = lower_builtin_value(frame, name);
  if (builtin) return builtin;
  if ((node_is_name(name, "int") || node_is_name(name, "number")) && !unknown_is_excused(frame, name->text))
    diagnostic_help(REPORT(frame, name->span, "`%s` is a domain, not a value", name->text),
                    "it can follow the `:` of a `param` or `state`; elsewhere give a range, such as `1..10`");
  else
    unknown_name(frame, name, NAMESPACE_VALUES);
  return build_placeholder(frame, name->span);
}

static void check_field(CodeFrame *frame, const Node *node, const IrExpr *owner) {
  if (owner->op == IR_POSITION && student_owns(frame, owner->model)) return;
  const char *name = node->second->text;
  const Model *model = owner->op == IR_POSITION ? frame->compiler->scopes.items[owner->model->index] : NULL;
  const Symbol *symbol = model ? scope_get(&model->scope, NAMESPACE_VALUES, name) : NULL;
  if (symbol) analysis_resolve(ANALYSIS(frame), node->second->span, symbol->span);
  bool may_exist =
      model ? symbol != NULL : frame->file->has_tests || dictionary_get(&frame->compiler->fields, name);
  if (!may_exist) unknown_field(frame, node, model);
}

IrExpr *lower_field(CodeFrame *frame, const Node *node) {
  if (scope_is_qualified(frame, node)) return lower_name(frame, node);
  if (student_is_named(frame, node)) return lower_student(frame, node, NULL);
  size_t errors = frame->compiler->problems->error_count;
  IrExpr *field = build_unary(frame, IR_FIELD, node->span, lower_expression(frame, node->first));
  field->name = node->second->text;
  if (frame->compiler->problems->error_count == errors) check_field(frame, node, field->operands[0]);
  return field;
}
