/* Explains a line that starts without a keyword. */
#include "lang/habits.h"
#include "lang/parser.h"

static Span rest_of_line(const Token *token) {
  Span span = token->span;
  for (; token->kind != TOKEN_END && token->kind != TOKEN_BLOCK; token++) span.end = token->span.end;
  return problems_brief(span);
}

static bool is_state(const SyntaxError *mistake, const char *name) {
  for (const Token *token = mistake->tokens; token->kind != TOKEN_EOF; token++)
    if (token->kind == TOKEN_STATE && token[1].kind == TOKEN_NAME && strcmp(token[1].text, name) == 0)
      return true;
  return false;
}

static bool assignment(const SyntaxError *mistake) {
  const Token *equals = mistake_find_after(mistake, '=');
  int second = mistake->start[1].kind;
  if (!equals || equals->bracket || (second != '=' && second != '[' && second != ',')) return false;
  Span line = rest_of_line(mistake->start);
  StatementPlace place = mistake->start->place;
  Diagnostic *error = problems_error(mistake->problems, mistake->start->span,
                                     "nothing is assigned in this language: a line starts with a keyword");
  if (place == PLACE_DECISION && is_state(mistake, mistake->start->text))
    diagnostic_help(error, "write `next %.*s` to give the next state", SPAN_TEXT(line));
  else if (place == PLACE_DECISION)
    diagnostic_help(error, "write `let %.*s` to give a value a name; a `state` changes by `next`",
                    SPAN_TEXT(line));
  else if (place & PLACES_OF_RULES)
    diagnostic_help(error, "write `state %.*s` if decisions change it; else use `param` or `let`",
                    SPAN_TEXT(line));
  else
    diagnostic_help(error, "write `let %.*s` to give a value a name", SPAN_TEXT(line));
  return true;
}

/* The `else` of `if c { … } else { … }` needs no message of its own. */
static bool continues_refused_if(const SyntaxError *mistake) {
  const Token *start = mistake->start;
  if (start->kind != TOKEN_ELSE || start == mistake->tokens || start[-1].kind != TOKEN_END) return false;
  int previous = mistake->tokens[start[-1].statement].kind;
  return previous == TOKEN_IF || previous == TOKEN_ELSE;
}

static bool stray_clause(const SyntaxError *mistake) {
  int kind = mistake->wrong->kind;
  if (kind != TOKEN_IF && kind != TOKEN_ELSE && kind != TOKEN_FOR && kind != TOKEN_WITH) return false;
  Span word = mistake->wrong->span;
  Diagnostic *error =
      problems_error(mistake->problems, word, "a statement cannot start with `%.*s`", SPAN_TEXT(word));
  bool in_decision = mistake->start->place == PLACE_DECISION;
  if (kind == TOKEN_FOR)
    diagnostic_help(error, "a loop follows what it repeats: %s",
                    in_decision ? "`next x[i] = 0 for i in 1..n`"
                                : "`[i^2 for i in 1..n]`, `table i, i^2 for i in 1..n`");
  else if (kind != TOKEN_WITH && in_decision)
    diagnostic_help(error,
                    "write `when c` to allow the decision only if `c`, `next x = 1 if c` to change `x` only "
                    "then, or `next x = if c then 1 else 2`");
  else if (kind != TOKEN_WITH)
    diagnostic_help(error, "`if` chooses a value, as in `%s if c then 1 else 2`",
                    mistake->start->place == PLACE_DEF ? "return" : "let x =");
  if (kind != TOKEN_ELSE)
    diagnostic_help(error, "if it goes on from the line above, indent it further than that line");
  return true;
}

static void suggest_keywords(const SyntaxError *mistake, Diagnostic *error) {
  StatementPlace place = mistake->start->place;
  if (place & (PLACE_FILE | PLACE_DEF) && mistake->start[1].kind != TOKEN_NAME)
    diagnostic_help(error,
                    place == PLACE_FILE ? "to see its value, write `print %.*s`" : "write `return %.*s`",
                    SPAN_TEXT(rest_of_line(mistake->start)));
  Buffer choices = {0};
  keyword_write_choices(&choices, place);
  diagnostic_help(error, "%s, a line starts with %s; a comment starts with `#`", place_phrase(place),
                  buffer_string(&choices));
  buffer_free(&choices);
}

void mistake_explain_start(const SyntaxError *mistake) {
  const Token *start = mistake->start;
  if (continues_refused_if(mistake) || mistake_explain_if(mistake)) return;
  if (stray_clause(mistake) || (start->kind == TOKEN_NAME && assignment(mistake))) return;
  Diagnostic *error = problems_error(mistake->problems, start->span, "a statement cannot start with `%.*s`",
                                     BRIEF_TEXT(start->span));
  const char *habit = start->kind == TOKEN_NAME ? habit_advice(AS_STATEMENT, start->text) : NULL;
  const char *meant = start->kind == TOKEN_NAME ? keyword_nearest(start->text, start->place) : NULL;
  if (habit)
    diagnostic_help(error, "%s", habit);
  else if (meant)
    diagnostic_help(error, "did you mean `%s`?", meant);
  else
    suggest_keywords(mistake, error);
}
