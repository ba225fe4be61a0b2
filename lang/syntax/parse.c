/* Runs the parser, and makes the nodes that its rules ask for. */
#include "lang/parser.h"

const Token *parser_take(Parser *parser) {
  const Token *token = &parser->tokens.items[parser->next];
  if (token->kind != TOKEN_EOF) parser->next++;
  if (token->keyword) parser->too_deep = false;
  return token;
}

void parser_skip_statement(Parser *parser) {
  Token *tokens = parser->tokens.items;
  uint32_t start = tokens[parser->next - 1].statement, end = tokens[start].end;
  tokens[start].faulty = true;
  for (uint32_t i = start; i < end; i++)
    if (tokens[i].text && tokens[i].kind != TOKEN_TEXT)
      dictionary_put(&parser->syntax->skipped_names, parser->syntax->trees, tokens[i].text, parser->syntax);
  if (parser->next < end) parser->next = end;
}

static uint32_t deeper(uint32_t depth, const Node *node) {
  return node && node->depth > depth ? node->depth : depth;
}

/* Some lists become nested in the IR or in the evaluator, and so count as depth. */
static uint32_t levels_of(const Node *node) {
  uint32_t count = node->items.count;
  switch (node->kind) {
  case NODE_CHAIN: return count < TREE_CHAIN_RUN ? count : TREE_CHAIN_RUN;
  case NODE_LINK: return 0;
  case NODE_INDEX: /* list[a, b] is a list of lists */
  case NODE_COMPARISON:
  case NODE_COMPREHENSION:
  case NODE_GENERATOR: return count;
  default: return 1;
  }
}

static Node *measured(Parser *parser, Node *node) {
  node->depth =
      deeper(deeper(deeper(node->items.depth, node->first), node->second), node->third) + levels_of(node);
  if (node->depth <= LIMIT_NESTING) return node;
  if (!parser->too_deep) token_report_nesting(parser->syntax->problems, node->span);
  parser->too_deep = true;
  /* Whatever holds an expression can hold a broken one; the other nodes add only a few levels. */
  bool is_expression = node->kind < NODE_NAMED && node->kind != NODE_LINK;
  if (is_expression) *node = (Node){.kind = NODE_BROKEN, .span = node->span};
  return node;
}

Node *tree_node(Parser *parser, Node node) {
  return measured(parser, arena_copy(parser->syntax->trees, &node, 1, sizeof node));
}

Node *tree_leaf(Parser *parser, NodeKind kind, const Token *token) {
  return tree_node(parser, (Node){.kind = kind, .span = token->span, .text = token->text});
}

Node *tree_statement(Parser *parser, const Token *keyword, Node node) {
  node.kind = keyword->keyword->node;
  node.text = keyword->keyword->word;
  return arena_copy(parser->syntax->trees, &node, 1, sizeof node);
}

Node *tree_link(Parser *parser, NodeKind kind, Node *left, IrOp op, Node *right) {
  Node *chain = left;
  if (left->kind != kind || left->parenthesized)
    chain = tree_node(parser, (Node){.kind = kind, .span = left->span, .first = left});
  chain->span.end = right->span.end;
  Node *link = tree_node(parser, (Node){.kind = NODE_LINK, .op = op, .span = chain->span, .first = right});
  chain->items = tree_append(chain->items, link);
  return measured(parser, chain);
}

Node *tree_parenthesize(Node *node, Span span) {
  node->parenthesized = true;
  node->span = span;
  return node;
}

Nodes tree_append(Nodes nodes, Node *node) {
  if (nodes.tail) nodes.tail->next = node;
  return (Nodes){nodes.head ? nodes.head : node, node, nodes.count + 1, deeper(nodes.depth, node)};
}

Nodes tree_prepend(Node *node, Nodes nodes) {
  node->next = nodes.head;
  return (Nodes){node, nodes.tail ? nodes.tail : node, nodes.count + 1, deeper(nodes.depth, node)};
}

/* `scanned` holds what is to come before the source, on its first line. */
static Nodes parse(Syntax *syntax, const Source *source, Tokens scanned) {
  size_t errors = syntax->problems->error_count;
  size_t first = scanned.count;
  Analysis *analysis = syntax->analysis && syntax->analysis->source == source ? syntax->analysis : NULL;
  scanner_read(source, syntax->texts, syntax->problems, analysis, &scanned);
  if (first > 0) scanned.items[first].starts_line = false;
  Parser parser = {.syntax = syntax, .tokens = layout_arrange(&scanned, syntax->problems)};
  ARRAY_FREE(&scanned);
  parser_parse(&parser);
  if (analysis) names_record(analysis, parser.tokens.items);
  ARRAY_FREE(&parser.tokens);
  if (parser.result.count > 0 || syntax->problems->error_count == errors) return parser.result;
  return tree_append(parser.result, tree_node(&parser, (Node){.kind = NODE_BROKEN, .span = {source, 0, 0}}));
}

Nodes parse_file(Syntax *syntax, const Source *source) {
  return parse(syntax, source, (Tokens){0});
}

const Node *parse_after(Syntax *syntax, const char *keyword, const Source *source) {
  Tokens start = {0};
  ARRAY_PUSH(&start, (Token){.kind = TOKEN_NAME, .text = keyword, .span = {source, 0, 0}});
  Nodes statements = parse(syntax, source, start);
  if (statements.count > 1 && !nodes_count(statements, NODE_BROKEN))
    problems_error(syntax->problems, statements.head->next->span, "only an expression can be given here");
  return statements.head;
}
