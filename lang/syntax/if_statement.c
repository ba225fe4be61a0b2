/* Explains a statement inside an `if`, as other languages have it, by showing the same thing with the `if`
   inside the statement. The branches may follow `then` or `:`, or stand in braces. */
#include "lang/parser.h"

/* In `next x = 1` the head is `next x =`, and in `reward 1` it is `reward`. */
typedef struct IfBranch {
  const Keyword *keyword; /* NULL if it is no statement */
  Span head, value;
  const Token *end;
} IfBranch;

static bool separates_branches(const Token *token) {
  int kind = token->kind;
  return !token->bracket && (kind == TOKEN_THEN || kind == ':' || kind == TOKEN_BLOCK ||
                             kind == TOKEN_BLOCK_END || kind == TOKEN_END);
}

static const Token *skip_separators(const Token *token) {
  while (separates_branches(token)) token++;
  return token;
}

static bool ends_branch(const Token *token) {
  return token->kind == TOKEN_EOF || separates_branches(token) ||
         (token->kind == TOKEN_ELSE && !token->bracket);
}

static Span span_of(const Token *first, const Token *end) {
  return first < end ? problems_brief(span_join(first->span, end[-1].span))
                     : (Span){first->span.source, 0, 0};
}

static IfBranch read_branch(const Token *start) {
  IfBranch branch = {token_keyword(start), .end = start};
  if (!branch.keyword) return branch;
  const Token *value = start + 1;
  int divider =
      branch.keyword->node == NODE_CHANCE || branch.keyword->node == NODE_ADVERSARY ? TOKEN_IN : '=';
  for (; !ends_branch(branch.end); branch.end++)
    if (branch.end->kind == divider && !branch.end->bracket && value == start + 1) value = branch.end + 1;
  branch.head = span_of(start, value);
  branch.value = span_of(value, branch.end);
  return branch;
}

static void advise(Diagnostic *error, Span condition, const IfBranch *yes, const IfBranch *no) {
  NodeKind kind = yes->keyword->node;
  bool is_amount = kind == NODE_COST || kind == NODE_REWARD;
  if (kind == NODE_FINISH || (no->keyword && no->keyword->node == NODE_FINISH)) {
    diagnostic_help(error, "`finish` takes no condition: give it a decision of its own, with `when %s%.*s%s`",
                    kind == NODE_FINISH ? "" : "not (", SPAN_TEXT(condition), kind == NODE_FINISH ? "" : ")");
    diagnostic_help(error, "or end play with a `terminal` line, outside the decision");
  } else if (kind == NODE_TERMINAL) {
    diagnostic_help(error, "write `terminal %.*s`", SPAN_TEXT(condition));
  } else if (yes->keyword == no->keyword && span_same_text(yes->head, no->head)) {
    diagnostic_help(error, "write `%.*s if %.*s then %.*s else %.*s`", SPAN_TEXT(yes->head),
                    SPAN_TEXT(condition), SPAN_TEXT(yes->value), SPAN_TEXT(no->value));
  } else if (is_amount || kind == NODE_NEXT || kind == NODE_KNOWN) {
    diagnostic_help(error, "write `%.*s %.*s if %.*s`: each line takes its own `if`, at its end",
                    SPAN_TEXT(yes->head), SPAN_TEXT(yes->value), SPAN_TEXT(condition));
    diagnostic_help(error, "to choose between two values, write `%.*s if %.*s then %.*s else …`",
                    SPAN_TEXT(yes->head), SPAN_TEXT(condition), SPAN_TEXT(yes->value));
  } else {
    diagnostic_help(error, "write `%.*s if %.*s then %.*s else %s`", SPAN_TEXT(yes->head),
                    SPAN_TEXT(condition), SPAN_TEXT(yes->value), kind == NODE_WHEN ? "true" : "…");
  }
  if (kind == NODE_BECOME || kind == NODE_NEXT)
    diagnostic_help(error, "to allow the decision only then, write `when %.*s`", SPAN_TEXT(condition));
}

bool mistake_explain_if(const SyntaxError *mistake) {
  const Token *start = mistake->start, *end = start + 1;
  if (start->kind != TOKEN_IF) return false;
  while (!ends_branch(end) && !(token_keyword(end) && token_ends_value(end[-1].kind))) end++;
  Span condition = span_of(start + 1, end);
  const Token *body = skip_separators(end);
  if (end->kind == TOKEN_END && body->indent <= start->indent) return false;
  IfBranch yes = read_branch(body), no = {0};
  if (!yes.keyword || (yes.keyword->opens && yes.keyword->node != NODE_TERMINAL)) return false;
  const Token *after = skip_separators(yes.end);
  if (after->kind == TOKEN_ELSE) no = read_branch(skip_separators(after + 1));

  Diagnostic *error = problems_error(mistake->problems, start->span,
                                     "a `%s` line cannot stand inside an `if`, which only chooses a value",
                                     yes.keyword->word);
  bool is_amount = yes.keyword->node == NODE_COST || yes.keyword->node == NODE_REWARD;
  if (is_amount && (start->place & PLACES_OF_RULES))
    diagnostic_help(error, "to pay it when play ends, write `terminal %.*s { %.*s %.*s }`",
                    SPAN_TEXT(condition), SPAN_TEXT(yes.head), SPAN_TEXT(yes.value));
  else
    advise(error, condition, &yes, &no);
  return true;
}
