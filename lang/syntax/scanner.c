/* Runs the lexer, and explains the symbols that come from other languages. */
#include "lang/lexer.h"
#include "lang/parser.h"
#include "support/utf8.h"

enum { TAB_WIDTH = 4 };

typedef struct Scanner {
  Arena *arena;
  Problems *problems;
  Tokens *tokens;
  Token token; /* the one being made */
  bool line_has_error;
} Scanner;

typedef struct Foreign {
  const char *symbols; /* each between spaces */
  int stands_for;      /* so that the rest of the statement is laid out as its author meant */
  const char *help;
} Foreign;

static const char FUZZY[] = "to ask whether two games are confused, write `fuzzy(g, h)`";

static const Foreign FOREIGN[] = {
    {" ** ", '^', "write `^` for a power, as in `2^10`"},
    {" // ", TOKEN_DIV, "write `div` to divide and round down, as in `7 div 2`; a comment starts with `#`"},
    {" % ", TOKEN_NAME, "write `mod` for a remainder, as in `7 mod 2`, and `0.05` for 5 per cent"},
    {" && & ∧ ", TOKEN_AND, "write `and`, as in `x > 1 and x < 9`"},
    {" || ∨ ", TOKEN_OR, "write `or`, as in `x < 1 or x > 9`"},
    {" ∥ ‖ ", TOKEN_OR, FUZZY},
    {" ! ¬ ~ ", TOKEN_NAME, "write `not`, as in `not done`; a factorial is `factorial(n)`"},
    {" === ", TOKEN_EQUAL, "write `==` to compare"},
    {" !== <> =/= ", TOKEN_NOT_EQUAL, "write `!=` for \"is not equal to\""},
    {" =< ", TOKEN_LESS_EQUAL, "write `<=`"},
    {" => ", TOKEN_GREATER_EQUAL, "write `>=` for \"at least\"; a function is `def f(x) = …`"},
    {" := ← ", '=', "write `=`, as in `let x = 1` or `next x = 1`"},
    {" -> → ", '=', "a map is written `{key: value}`, and a change of state `next x = …`"},
    {" ... … ", TOKEN_DOTS, "a range has two dots, as in `1..5`"},
    {" += -= /= ++ ", TOKEN_NAME, "write the new value in full, as in `next n = n + 1`"},
    {" ? ", TOKEN_THEN, "write `if condition then a else b`"},
    {" ' ’ ′ ", TOKEN_NAME,
     "text goes in double quotes, and the new value of `x` is given by `next x = …`; a name cannot hold it"},
    {" \\ ", '-', "a line goes on by itself after an operator or a comma; the difference of sets is `a - b`"},
    {" ² ³ ", TOKEN_NAME, "write a power with `^`, as in `x^2`"},
    {" √ ", '-', "write `sqrt(x)`"},
    {" ∪ ", '+', "write `a + b` for the union of two sets"},
    {" ∩ ", '+', "write `intersection(a, b)`"},
    {" ⊆ ⊂ ", '<', "write `a <= b` for a subset"},
    {" ∅ ", TOKEN_NAME, "the empty set is `{}`"},
    {" ∑ ", TOKEN_NAME, "write `sum(x for x in xs)`"},
    {" ⊕ ", '+', "write `xor(a, b)`"},
    {" — ", '-', "write `-`"},
    {" $ £ € ¥ ", TOKEN_NAME, "write the amount as a plain number"},
    {" ½ ¼ ¾ ⅓ ⅔ ", TOKEN_NAME, "write a fraction with `/`, as in `1/2`"},
};

static const char *lexeme_of(const Scanner *scanner) {
  return scanner->token.span.source->text + scanner->token.span.start;
}

static size_t length_of(const Scanner *scanner) {
  return scanner->token.span.end - scanner->token.span.start;
}

/* One error a line is enough: the others often follow from the first. */
static bool should_report(Scanner *scanner) {
  bool is_first = !scanner->line_has_error;
  scanner->token.faulty = scanner->line_has_error = true;
  return is_first;
}

static void refuse(Scanner *scanner, Span span, const char *message, const char *help) {
  if (should_report(scanner))
    diagnostic_help(problems_error(scanner->problems, span, "%s", message), "%s", help);
}

static const Foreign *find_foreign(const Scanner *scanner) {
  char spaced[16];
  snprintf(spaced, sizeof spaced, " %.*s ", SPAN_TEXT(scanner->token.span));
  for (size_t i = 0; i < COUNT_OF(FOREIGN); i++)
    if (strstr(FOREIGN[i].symbols, spaced)) return &FOREIGN[i];
  return NULL;
}

/* `||` is also a bar of a game, and the sign for "is confused with". The line so far shows which. */
static void advise_on_bars(const Tokens *tokens, Diagnostic *error) {
  int closed = 0;
  for (size_t i = tokens->count; i-- > 0;) {
    const Token *token = &tokens->items[i];
    closed += (token->kind == '}') - (token->kind == '{');
    if (closed < 0 && (i == 0 || token[-1].starts_line || !token_ends_value(token[-1].kind))) {
      diagnostic_help(error, "a game with several bars is written as text: `game(\"{2|1||0}\")`");
      return;
    }
    int kind = token->kind;
    if (token_compares(kind) && i + 2 == tokens->count) return;
    if (token->starts_line || closed < 0 || kind == ';') break;
  }
  diagnostic_help(error, "%s", FUZZY);
}

static void read_foreign(Scanner *scanner) {
  const Foreign *foreign = find_foreign(scanner);
  Span span = scanner->token.span;
  scanner->token.kind = (int16_t)(foreign ? foreign->stands_for : TOKEN_NAME);
  if (scanner->token.kind == TOKEN_NAME) scanner->token.text = "";
  if (!should_report(scanner)) return;
  uint32_t character = 0;
  utf8_decode(lexeme_of(scanner), length_of(scanner), &character);
  bool is_visible = character >= ' ' && utf8_width(lexeme_of(scanner), length_of(scanner)) > 0;
  Diagnostic *error =
      is_visible ? problems_error(scanner->problems, span, "`%.*s` has no meaning here", SPAN_TEXT(span))
                 : problems_error(scanner->problems, span, "there is an invisible character here");
  if (foreign)
    diagnostic_help(error, "%s", foreign->help);
  else
    diagnostic_help(error, "remove this character (U+%04X), or put it in double quotes if it is text",
                    character);
  if (character == '|') advise_on_bars(scanner->tokens, error);
}

static void warn_of_grouping(const Scanner *scanner, const char *digits) {
  const Tokens *tokens = scanner->tokens;
  if (digits[0] != '0' || strspn(digits, "0123456789") != 3 || scanner->token.follows_space ||
      tokens->count < 2)
    return;
  const Token *comma = &ARRAY_LAST(tokens);
  if (comma->kind != ',' || comma[-1].kind != TOKEN_NUMBER) return;
  diagnostic_help(problems_warning(scanner->problems, comma->span, "this comma separates two numbers"),
                  "group the digits of one number with `_`, as in `1_000`");
}

static void read_number(Scanner *scanner) {
  const char *lexeme = lexeme_of(scanner);
  char *digits = arena_new(scanner->arena, length_of(scanner) + 1, 1), *end = digits;
  for (size_t i = 0; i < length_of(scanner); i++)
    if (lexeme[i] != '_' && !utf8_continues(lexeme[i])) *end++ = lexeme[i] & 0x80 ? '-' : lexeme[i];
  scanner->token.text = digits;
  warn_of_grouping(scanner, digits);
  const char *mark = strpbrk(digits, "eE");
  long exponent = mark ? strtol(mark + 1, NULL, 10) : 0;
  if ((exponent > LIMIT_LITERAL_EXPONENT || exponent < -LIMIT_LITERAL_EXPONENT) && should_report(scanner))
    diagnostic_help(
        problems_error(scanner->problems, scanner->token.span, "this number's exponent is too large"),
        "numbers are exact, so the limit is %d", LIMIT_LITERAL_EXPONENT);
}

static void read_text(Scanner *scanner) {
  Span span = scanner->token.span;
  const char *source = span.source->text;
  uint32_t start = span.start + (source[span.start] == '"' ? 1 : (uint32_t)strlen("“"));
  uint32_t end = span.end - (source[span.end - 1] == '"' ? 1 : (uint32_t)strlen("”"));
  char *text = arena_new(scanner->arena, end - start + 1, 1);
  scanner->token.text = text;
  for (uint32_t at = start; at < end; at++) {
    bool escaped = source[at] == '\\';
    at += escaped;
    if (escaped && !strchr("\"\\n", source[at]))
      refuse(scanner, (Span){span.source, at - 1, at}, "this `\\` starts no known escape",
             "the escapes are `\\\"`, `\\n`, and `\\\\` for a backslash itself");
    *text++ = escaped && source[at] == 'n' ? '\n' : source[at];
  }
}

static void read_token(Scanner *scanner) {
  Token *token = &scanner->token;
  switch (token->kind) {
  case TOKEN_LET:
  case TOKEN_NAME: token->text = arena_string(scanner->arena, lexeme_of(scanner), length_of(scanner)); return;
  case TOKEN_NUMBER: read_number(scanner); return;
  case TOKEN_TEXT: read_text(scanner); return;
  case LEXEME_FOREIGN: read_foreign(scanner); return;
  case LEXEME_FOREIGN_TEXT:
    refuse(scanner, token->span, "single quotes do not make a text", "use double quotes, as in \"text\"");
    break;
  case LEXEME_OPEN_TEXT:
    refuse(scanner, token->span, "this text is never closed", "end it with `\"` on the same line");
    break;
  case LEXEME_BARE_POINT:
    refuse(scanner, token->span, "a number cannot start with a point",
           "write `0.5` for `.5`; the first element of `t` is `t[1]`");
    break;
  default: return;
  }
  token->kind = TOKEN_TEXT;
}

static uint16_t width_of_blank(const Scanner *scanner) {
  size_t width = 0;
  for (const char *at = lexeme_of(scanner), *end = at + length_of(scanner); at < end; at++)
    width += *at == '\t' ? TAB_WIDTH - width % TAB_WIDTH : !utf8_continues(*at);
  return width < UINT16_MAX ? (uint16_t)width : UINT16_MAX;
}

static void take_lexeme(Scanner *scanner) {
  Token *token = &scanner->token;
  switch (token->kind) {
  case LEXEME_NEWLINE:
    *token = (Token){.starts_line = true, .follows_space = true};
    scanner->line_has_error = false;
    break;
  case LEXEME_FOREIGN_COMMENT:
    refuse(scanner, token->span, "this is not how a comment is written",
           "start each line of a comment with `#`");
    token->faulty = false;
    break;
  case LEXEME_BLANK:
    if (token->starts_line) token->indent = width_of_blank(scanner);
    token->follows_space = true;
    break;
  default:
    read_token(scanner);
    ARRAY_PUSH(scanner->tokens, *token);
    *token = (Token){.indent = token->indent};
  }
}

void scanner_read(const Source *source, Arena *arena, Problems *problems, Analysis *analysis,
                  Tokens *tokens) {
  Scanner scanner = {arena, problems, tokens, .token = {.starts_line = true}};
  yyscan_t lexer;
  lexer_lex_init(&lexer);
  lexer__scan_bytes(source->text, (int)source->length, lexer);
  uint32_t at = 0;
  while ((scanner.token.kind = (int16_t)lexer_lex(lexer)) != TOKEN_EOF) {
    scanner.token.span = (Span){source, at, at + (uint32_t)lexer_get_leng(lexer)};
    if (analysis && source->text[at] == '#') ARRAY_PUSH(&analysis->comments, scanner.token.span);
    at = scanner.token.span.end;
    take_lexeme(&scanner);
  }
  lexer_lex_destroy(lexer);
  ARRAY_PUSH(tokens, (Token){.kind = TOKEN_EOF, .span = {source, at, at}, .starts_line = true});
}
