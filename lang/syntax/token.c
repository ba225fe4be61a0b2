#include "lang/syntax/token.h"

#include "lang/limits.h"
#include "lang/parser.h"

bool token_ends_value(int kind) {
  switch (kind) {
  case TOKEN_NAME:
  case TOKEN_NUMBER:
  case TOKEN_TEXT:
  case TOKEN_TRUE:
  case TOKEN_FALSE:
  case TOKEN_INF:
  case TOKEN_UP:
  case TOKEN_DOWN:
  case TOKEN_STAR:
  case ')':
  case ']':
  case '}': return true;
  default: return false;
  }
}

const Keyword *token_keyword(const Token *token) {
  return token->kind == TOKEN_TEXT ? NULL : keyword_find(token->text);
}

bool token_compares(int kind) {
  return kind == '<' || kind == '>' || kind == TOKEN_EQUAL || kind == TOKEN_NOT_EQUAL ||
         kind == TOKEN_LESS_EQUAL || kind == TOKEN_GREATER_EQUAL;
}

void token_report_nesting(Problems *problems, Span span) {
  diagnostic_help(
      problems_error(problems, span, "this is nested too deeply: the limit is %d levels", LIMIT_NESTING),
      "give its parts names with `let`");
}
