/* Small makers of IR. No node is ever shared, because the passes rewrite nodes in place. */
#include "lang/lower/lower.h"

IrExpr *build(CodeFrame *frame, IrExpr expr) {
  return arena_copy(frame->compiler->arena, &expr, 1, sizeof expr);
}

IrExpr *build_operation(CodeFrame *frame, IrOp op, Span span, uint32_t count) {
  return build(frame, (IrExpr){op, .operand_count = count, .operands = NEW(frame->compiler, IrExpr *, count),
                               .span = span});
}

IrExpr *build_unary(CodeFrame *frame, IrOp op, Span span, IrExpr *operand) {
  IrExpr *expr = build_operation(frame, op, span, 1);
  expr->operands[0] = operand;
  return expr;
}

IrExpr *build_binary(CodeFrame *frame, IrOp op, Span span, IrExpr *left, IrExpr *right) {
  IrExpr *expr = build_operation(frame, op, span, 2);
  expr->operands[0] = left;
  expr->operands[1] = right;
  return expr;
}

IrExpr *build_integer(CodeFrame *frame, Span span, int64_t integer) {
  return build(frame, (IrExpr){IR_INTEGER, .integer = integer, .span = span});
}

IrExpr *build_literal(CodeFrame *frame, Span span, IrLiteralKind kind, const char *text) {
  uint32_t index = (uint32_t)frame->compiler->literals.count;
  ARRAY_PUSH(&frame->compiler->literals, (IrLiteral){kind, text, strlen(text)});
  return build(frame, (IrExpr){IR_LITERAL, index, .span = span});
}

IrExpr *build_builtin(CodeFrame *frame, Builtin builtin, Span span, uint32_t count) {
  IrExpr *expr = build_operation(frame, IR_BUILTIN, span, count);
  expr->builtin = builtin;
  return expr;
}

IrExpr *build_unpack(CodeFrame *frame, IrExpr whole, const Node *pattern, uint32_t index) {
  whole.span = pattern->span;
  IrExpr *expr = build_unary(frame, IR_UNPACK, pattern->span, build(frame, whole));
  expr->index = index;
  expr->integer = pattern->items.count;
  return expr;
}

IrClauses build_clauses(CodeFrame *frame, Clauses *clauses) {
  IrClauses kept;
  KEEP(frame->compiler, *clauses, kept.items, kept.count);
  return kept;
}

IrExpr *build_block(CodeFrame *frame, Clauses *clauses, IrExpr *body, Span span) {
  if (clauses->count == 0) return body;
  IrExpr *block = build_unary(frame, IR_BLOCK, span, body);
  block->clauses = build_clauses(frame, clauses);
  return block;
}
