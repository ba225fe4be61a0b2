/* Literals, operators and collections. */
#include "lang/lower/lower.h"

static IrExpr *lower_number(CodeFrame *frame, const Node *node) {
  char *end;
  long long integer = strtoll(node->text, &end, 10);
  if (*end == '\0' && integer < (1LL << 62)) return build_integer(frame, node->span, integer);
  return build_literal(frame, node->span, IR_LITERAL_NUMBER, node->text);
}

static IrExpr *lower_prefix(CodeFrame *frame, const Node *node) {
  IrExpr *operand = lower_expression(frame, node->first);
  if (node->op == IR_NEGATE && operand->op == IR_INTEGER)
    return build_integer(frame, node->span, -operand->integer);
  return build_unary(frame, node->op, node->span, operand);
}

/* A long chain is cut into runs, each bound to a slot, so that the IR stays shallow. */
static IrExpr *lower_chain(CodeFrame *frame, const Node *node) {
  remainders_check_chain(frame, node);
  Clauses runs = {0};
  IrExpr *result = lower_expression(frame, node->first);
  uint32_t length = 0;
  NODES_EACH (link, node->items) {
    if (++length % TREE_CHAIN_RUN == 0)
      result = build(frame, clause_add(frame, &runs, IR_CLAUSE_BIND, result));
    Span span = link->next ? link->span : node->span;
    result = build_binary(frame, link->op, span, result, lower_expression(frame, link->first));
  }
  return build_block(frame, &runs, result, node->span);
}

/* In a < b < c, b is evaluated once. */
static IrExpr *lower_comparison(CodeFrame *frame, const Node *node) {
  remainders_check_comparison(frame, node);
  Clauses lets = {0};
  IrExpr *left = lower_expression(frame, node->first), *result = NULL;
  Span start = node->first->span;
  NODES_EACH (link, node->items) {
    IrExpr *right = lower_expression(frame, link->first);
    if (link->next && right->op >= IR_STUCK)
      right = build(frame, clause_add(frame, &lets, IR_CLAUSE_LET, right));
    IrExpr *test = build_binary(frame, link->op, span_join(start, link->span), left, right);
    result = result ? build_binary(frame, IR_AND, link->span, result, test) : test;
    if (link->next) left = build(frame, *right);
    if (!link->next) result->span = node->span;
    start = link->first->span;
  }
  return build_block(frame, &lets, result, node->span);
}

/* An operation on the node's first, second and third, as far as it has them. */
static IrExpr *lower_parts(CodeFrame *frame, IrOp op, const Node *node) {
  const Node *parts[] = {node->first, node->second, node->third};
  IrExpr *expr = build_operation(frame, op, node->span, node->third ? 3 : node->second ? 2 : 1);
  for (uint32_t i = 0; i < expr->operand_count; i++) expr->operands[i] = lower_expression(frame, parts[i]);
  return expr;
}

/* {x | x in xs}: the options of a game are never comparisons. */
static bool refuse_set_builder(CodeFrame *frame, const Node *game) {
  const Node *right = game->second->items.head;
  while (right && right->kind == NODE_CHAIN && right->items.tail->op == IR_AND) right = right->first;
  if (!right || right->kind != NODE_COMPARISON) return false;
  diagnostic_help(REPORT(frame, game->span, "braces with a `|` make a game, not a set"),
                  "write a set with `for` and `if`, as in `{x for x in 1..9 if x > 3}`");
  return true;
}

static IrExpr *lower_game(CodeFrame *frame, Builtin builtin, const Node *node) {
  if (builtin == BUILTIN_GAME && refuse_set_builder(frame, node)) return build_placeholder(frame, node->span);
  IrExpr *expr = node->first
                     ? lower_parts(frame, IR_BUILTIN, node)
                     : build_unary(frame, IR_BUILTIN, node->span, build_integer(frame, node->span, 1));
  expr->builtin = builtin;
  scope_note_players(frame, node->span);
  return expr;
}

static void refuse_lone_range(CodeFrame *frame, const Node *node) {
  const Node *range = node->items.head;
  if (node->items.count != 1 || range->kind != NODE_RANGE || range->parenthesized) return;
  Span text = problems_brief(range->span);
  if (node->kind == NODE_LIST)
    diagnostic_help(REPORT(frame, node->span,
                           "`%.*s` is already a list, so this would be a list inside a list",
                           SPAN_TEXT(text)),
                    "write `%.*s` without the brackets; if you do mean a list of one list, write `[(%.*s)]`",
                    SPAN_TEXT(text), SPAN_TEXT(text));
  else if (node->kind == NODE_SET)
    diagnostic_help(problems_warning(frame->compiler->problems, node->span,
                                     "this set has one element, the list `%.*s`", SPAN_TEXT(text)),
                    "the set of its numbers is `set(%.*s)`; if you do mean one element, write `{(%.*s)}`",
                    SPAN_TEXT(text), SPAN_TEXT(text));
}

static IrExpr *lower_collection(CodeFrame *frame, IrOp op, const Node *node) {
  refuse_lone_range(frame, node);
  return build(frame, (IrExpr){op, .operand_count = node->items.count,
                               .operands = lower_each(frame, node->items), .span = node->span});
}

static IrExpr *lower_index(CodeFrame *frame, const Node *node) {
  IrExpr *expr = build_operation(frame, IR_INDEX, node->span, 1 + node->items.count),
         **operand = expr->operands;
  *operand++ = lower_expression(frame, node->first);
  NODES_EACH (index, node->items) *operand++ = lower_expression(frame, index);
  return expr;
}

IrExpr *lower_expression(CodeFrame *frame, const Node *node) {
  Span span = node->span;
  switch (node->kind) {
  case NODE_NUMBER: return lower_number(frame, node);
  case NODE_TEXT: return build_literal(frame, span, IR_LITERAL_TEXT, node->text);
  case NODE_INFINITY: return build_literal(frame, span, IR_LITERAL_INFINITY, "inf");
  case NODE_TRUE:
  case NODE_FALSE: return build(frame, (IrExpr){IR_BOOL, .integer = node->kind == NODE_TRUE, .span = span});
  case NODE_NAME: return lower_name(frame, node);
  case NODE_UP: return build_builtin(frame, BUILTIN_UP, span, 0);
  case NODE_DOWN: return build_unary(frame, IR_NEGATE, span, build_builtin(frame, BUILTIN_UP, span, 0));
  case NODE_STAR: return lower_game(frame, BUILTIN_STAR, node);
  case NODE_SWITCH: return lower_game(frame, BUILTIN_SWITCH, node);
  case NODE_GAME: return lower_game(frame, BUILTIN_GAME, node);
  case NODE_PREFIX: return lower_prefix(frame, node);
  case NODE_CHAIN: return lower_chain(frame, node);
  case NODE_COMPARISON: return lower_comparison(frame, node);
  case NODE_RANGE: return lower_parts(frame, IR_RANGE, node);
  case NODE_CONDITIONAL: return lower_parts(frame, IR_IF, node);
  case NODE_LIST: return lower_collection(frame, IR_LIST, node);
  case NODE_TUPLE: return lower_collection(frame, IR_TUPLE, node);
  case NODE_SET: return lower_collection(frame, IR_SET, node);
  case NODE_MAP: return lower_collection(frame, IR_MAP, node);
  case NODE_COMPREHENSION: return lower_loop(frame, node, node->reducer, span);
  case NODE_GENERATOR: return lower_loop(frame, node, IR_REDUCE_LIST, span);
  case NODE_INDEX: return lower_index(frame, node);
  case NODE_FIELD: return lower_field(frame, node);
  case NODE_CALL: return lower_call(frame, node);
  default: return build_placeholder(frame, span);
  }
}

IrExpr **lower_each(CodeFrame *frame, Nodes nodes) {
  IrExpr **exprs = NEW(frame->compiler, IrExpr *, nodes.count), **expr = exprs;
  NODES_EACH (node, nodes) *expr++ = lower_expression(frame, node);
  return exprs;
}

IrCode lower_code(const CodeFrame *outer, const Node *node) {
  if (!node) return (IrCode){0};
  CodeFrame frame = {.compiler = outer->compiler, .file = outer->file, .model = outer->model};
  IrExpr *expr = lower_expression(&frame, node);
  return (IrCode){expr, frame.slot_count};
}
