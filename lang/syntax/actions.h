/* What the rules of parser.y call: the next token, the making of nodes, and the explaining of mistakes. */
#ifndef ORMSC_LANG_SYNTAX_ACTIONS_H
#define ORMSC_LANG_SYNTAX_ACTIONS_H

#include "lang/syntax/token.h"

typedef struct Parser {
  Syntax *syntax;
  Tokens tokens;
  uint32_t next;
  bool too_deep; /* has been reported for the statement being read */
  Nodes result;
} Parser;

/* What could have stood in place of a wrong token, as parser.y spells them. */
typedef struct Expected {
  const char **names;
  size_t count;
} Expected;

const Token *parser_take(Parser *parser);
/* Gives up the statement of the token just taken: the next one is its end. */
void parser_skip_statement(Parser *parser);
/* Reports the token just taken as a mistake. */
void mistake_explain(const Parser *parser, Expected expected);

Node *tree_node(Parser *parser, Node node);
Node *tree_leaf(Parser *parser, NodeKind kind, const Token *token);
Node *tree_statement(Parser *parser, const Token *keyword, Node node);
/* `left op right`, where `kind` is NODE_CHAIN or NODE_COMPARISON. */
Node *tree_link(Parser *parser, NodeKind kind, Node *left, IrOp op, Node *right);
Node *tree_parenthesize(Node *node, Span span);
Nodes tree_append(Nodes nodes, Node *node);
Nodes tree_prepend(Node *node, Nodes nodes);

/* ---- Shared by mistakes.c, line_starts.c and if_statement.c ---- */

/* A token that does not fit the grammar, with its surroundings. */
typedef struct SyntaxError {
  Problems *problems;
  const Token *tokens; /* of the file */
  const Token *start;  /* of the statement */
  const Token *wrong;
  Expected expected;
} SyntaxError;

/* The next token of a kind in the statement and outside its blocks, or NULL. */
const Token *mistake_find_after(const SyntaxError *mistake, int kind);
/* Reports a wrong token that is its statement's first. */
void mistake_explain_start(const SyntaxError *mistake);
/* Reports a statement that starts with `if` and holds another. False if it is not one. */
bool mistake_explain_if(const SyntaxError *mistake);

#endif
