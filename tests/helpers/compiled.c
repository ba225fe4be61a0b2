#include "tests/helpers/compiled.h"

#include <string.h>

#include "tests/helpers/testing.h"

Compiled compiled_from(CompileOptions options) {
  Compiled compiled = {0};
  static OrmscHost host;
  host = ORMSC_DEFAULT_HOST;
  host.words[ORMSC_WORD_DEFINE] = "-D";
  if (!options.host) options.host = &host;
  if (!options.path) options.path = "test.orms";
  if (options.text && !options.length) options.length = strlen(options.text);
  compiled.program = compile(&compiled.arena, &options, &compiled.diagnostics);
  return compiled;
}

Compiled compiled_text(const char *text) {
  return compiled_from((CompileOptions){.text = text, .check_only = true});
}

Compiled compiled_cleanly(const char *text) {
  Compiled compiled = compiled_text(text);
  assert_string_equal(compiled_messages(&compiled), "");
  return compiled;
}

void compiled_free(Compiled *compiled) {
  diagnostics_free(&compiled->diagnostics);
  arena_free(&compiled->arena);
  buffer_free(&compiled->shown);
}

const char *compiled_messages(Compiled *compiled) {
  buffer_free(&compiled->shown);
  ARRAY_EACH (diagnostic, &compiled->diagnostics) diagnostic_write(&compiled->shown, *diagnostic, false);
  return buffer_string(&compiled->shown);
}

const char *compiled_lines(Compiled *compiled) {
  buffer_free(&compiled->shown);
  ARRAY_EACH (diagnostic, &compiled->diagnostics) {
    Span span = (*diagnostic)->span;
    buffer_format(&compiled->shown, "%s%zu", compiled->shown.length ? " " : "",
                  span.source ? span_line(span) : 0);
  }
  return buffer_string(&compiled->shown);
}

static const char *head_of(const IrExpr *expr) {
  static const char *const heads[IR_OP_COUNT] = {[IR_CONSTANT] = "c",  [IR_PARAM] = "p",
                                                 [IR_STATE] = "s",     [IR_MODEL_LET] = "l",
                                                 [IR_LOCAL] = "$",     [IR_LAZY] = "?",
                                                 [IR_STUCK] = "stuck", [IR_NEGATE] = "-",
                                                 [IR_NOT] = "not",     [IR_ADD] = "+",
                                                 [IR_SUBTRACT] = "-",  [IR_MULTIPLY] = "*",
                                                 [IR_DIVIDE] = "/",    [IR_FLOOR_DIVIDE] = "div",
                                                 [IR_MODULO] = "mod",  [IR_POWER] = "^",
                                                 [IR_EQUAL] = "==",    [IR_NOT_EQUAL] = "!=",
                                                 [IR_LESS] = "<",      [IR_LESS_EQUAL] = "<=",
                                                 [IR_GREATER] = ">",   [IR_GREATER_EQUAL] = ">=",
                                                 [IR_IN] = "in",       [IR_NOT_IN] = "notin",
                                                 [IR_AND] = "and",     [IR_OR] = "or",
                                                 [IR_IF] = "if",       [IR_RANGE] = "..",
                                                 [IR_LIST] = "list",   [IR_TUPLE] = "tuple",
                                                 [IR_SET] = "set",     [IR_MAP] = "map",
                                                 [IR_INDEX] = "at",    [IR_UNPACK] = "part",
                                                 [IR_BLOCK] = "block"};
  static const char *const unnamed[BUILTIN_COUNT] = {[BUILTIN_STAR] = "star",
                                                     [BUILTIN_UP] = "up",
                                                     [BUILTIN_SWITCH] = "switch",
                                                     [BUILTIN_STATE_COUNT] = "state_count"};
  switch (expr->op) {
  case IR_BOOL: return expr->integer ? "true" : "false";
  case IR_MEMBER: return expr->member->name;
  case IR_POLICY: return expr->policy->name;
  case IR_FIELD: return expr->name;
  case IR_CALL: return expr->function->name;
  case IR_BUILTIN: return unnamed[expr->builtin] ? unnamed[expr->builtin] : builtin_name(expr->builtin);
  case IR_DECISION: return expr->decision->name;
  case IR_POSITION: return expr->model->name;
  case IR_LOOP:
  case IR_REDUCE: return ir_reducer_name(expr->reducer);
  default: return heads[expr->op];
  }
}

static void write_expr(Compiled *compiled, const IrExpr *expr);

static void write_operation(Compiled *compiled, const IrExpr *expr) {
  static const char *const words[] = {"for", "if", "let", "bind"};
  Buffer *out = &compiled->shown;
  buffer_format(out, "(%s", head_of(expr));
  if (expr->op == IR_UNPACK) buffer_format(out, "%u", expr->index);
  for (uint32_t i = 0; i < expr->clauses.count; i++) {
    const IrClause *clause = &expr->clauses.items[i];
    buffer_format(out, " [%s ", words[clause->kind]);
    if (clause->kind != IR_CLAUSE_IF) buffer_format(out, "%u ", clause->slot);
    write_expr(compiled, clause->expr);
    buffer_add(out, "]");
  }
  for (uint32_t i = 0; i < expr->operand_count; i++) {
    buffer_add(out, " ");
    write_expr(compiled, expr->operands[i]);
  }
  buffer_add(out, ")");
}

static void write_expr(Compiled *compiled, const IrExpr *expr) {
  Buffer *out = &compiled->shown;
  if (!expr)
    buffer_add(out, "_");
  else if (expr->op == IR_INTEGER)
    buffer_format(out, "%lld", (long long)expr->integer);
  else if (expr->op == IR_LITERAL)
    buffer_format(out, "'%s'", compiled->program->literals[expr->index].text);
  else if (expr->op >= IR_CONSTANT && expr->op <= IR_LAZY)
    buffer_format(out, "%s%u", head_of(expr), expr->index);
  else if (expr->op <= IR_STUCK)
    buffer_add(out, head_of(expr));
  else
    write_operation(compiled, expr);
}

const char *compiled_show(Compiled *compiled, const IrExpr *expr) {
  buffer_free(&compiled->shown);
  write_expr(compiled, expr);
  return buffer_string(&compiled->shown);
}
