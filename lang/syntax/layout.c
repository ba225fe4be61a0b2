/* Finds statements, blocks and brackets. A bracket that is never closed would swallow the rest of the file,
   so where the file has more openers of a kind than closers, indentation and keywords show where the closer
   is missing. If the brackets of a file balance, its indentation is never used for this. */
#include "lang/parser.h"

#define NO_STATEMENT UINT32_MAX

enum { ROUND, SQUARE, CURLY, SHAPES };

/* The file, or a block in it. */
typedef struct OpenBlock {
  StatementPlace place;
  uint32_t opener;    /* the index of its `{` in `out` */
  uint32_t statement; /* the index of the one being read, or NO_STATEMENT */
  bool is_indented;   /* some line of it is indented more than its heading */
} OpenBlock;

typedef struct OpenGroup {
  uint32_t opener;
  bool is_list; /* or a set, but not an index */
  bool has_clauses;
} OpenGroup;

typedef struct Arranger {
  Problems *problems;
  Tokens out;
  ARRAY(OpenBlock) blocks;
  ARRAY(OpenGroup) brackets; /* of expressions, in the statement being read */
  long surplus[SHAPES];      /* openers less closers in the file, for each shape */
} Arranger;

static const char OPENERS[] = "([{", CLOSERS[] = ")]}";

/* -1 if the token is not among `brackets`. */
static int shape_of(int kind, const char *brackets) {
  for (int shape = 0; shape < SHAPES; shape++)
    if (kind == brackets[shape]) return shape;
  return -1;
}

static OpenBlock *current_block(const Arranger *layout) {
  return &ARRAY_LAST(&layout->blocks);
}

static bool in_statement(const Arranger *layout) {
  return current_block(layout)->statement != NO_STATEMENT;
}

static Token *statement_start(const Arranger *layout) {
  return &layout->out.items[current_block(layout)->statement];
}

static const Token *previous(const Arranger *layout) {
  return &ARRAY_LAST(&layout->out);
}

static bool after_value(const Arranger *layout) {
  return in_statement(layout) && token_ends_value(previous(layout)->kind);
}

static const Token *innermost_opener(const Arranger *layout) {
  return &layout->out.items[ARRAY_LAST(&layout->brackets).opener];
}

/* Marks the statement, which the parser will then skip. Gives whether to report: only its first error is. */
static bool mark_faulty(Arranger *layout) {
  bool is_first = !statement_start(layout)->faulty && current_block(layout)->place != PLACE_NONE;
  statement_start(layout)->faulty = true;
  return is_first;
}

static void emit(Arranger *layout, Token token) {
  OpenBlock *block = current_block(layout);
  if (!in_statement(layout)) block->statement = (uint32_t)layout->out.count;
  token.statement = block->statement;
  token.place = (uint16_t)block->place;
  token.bracket = (char)(layout->brackets.count ? innermost_opener(layout)->kind : 0);
  ARRAY_PUSH(&layout->out, token);
  if (token.faulty) mark_faulty(layout);
}

static Token implied_token(const Arranger *layout, int kind) {
  Span last = previous(layout)->span;
  return (Token){.kind = (int16_t)kind, .span = {last.source, last.end, last.end}};
}

/* ---- Brackets ---- */

static void report_unclosed(Arranger *layout, const Token *opener, int shape) {
  diagnostic_help(problems_error(layout->problems, opener->span, "this `%c` is never closed", OPENERS[shape]),
                  "add the `%c` that goes with it", CLOSERS[shape]);
}

static void abandon_bracket(Arranger *layout) {
  int shape = shape_of(innermost_opener(layout)->kind, OPENERS);
  if (mark_faulty(layout)) report_unclosed(layout, innermost_opener(layout), shape);
  layout->surplus[shape]--;
  layout->brackets.count--;
}

static bool bracket_is_suspect(const Arranger *layout) {
  return layout->brackets.count && layout->surplus[shape_of(innermost_opener(layout)->kind, OPENERS)] > 0;
}

/* Whether a line inside brackets looks like the next statement, or like the end of the block. */
static bool leaves_brackets(const Arranger *layout, const Token *token) {
  unsigned indent = statement_start(layout)->indent;
  if (token->kind == '}') return token->indent < indent;
  if (token->kind == TOKEN_LET) return token->indent <= indent || !ARRAY_LAST(&layout->brackets).has_clauses;
  if (token->kind != TOKEN_NAME || !token_keyword(token)) return false;
  return token->indent <= indent || after_value(layout) || token[1].kind == TOKEN_NAME;
}

static bool among_elements(const Arranger *layout) {
  return layout->brackets.count && ARRAY_LAST(&layout->brackets).is_list &&
         !ARRAY_LAST(&layout->brackets).has_clauses;
}

/* In [[1, 2] [2]] the second row would be an index into the first. */
static void refuse_row_without_comma(Arranger *layout, const Token *token) {
  if (token->kind != '[' || !token->follows_space || !among_elements(layout) ||
      previous(layout)->kind != ']' || !mark_faulty(layout))
    return;
  diagnostic_help(
      problems_error(layout->problems, previous(layout)->span, "a comma is missing after this `]`"),
      "put one between the rows; if the next `[` starts an index, leave no space before it");
}

static void open_bracket(Arranger *layout, const Token *token) {
  refuse_row_without_comma(layout, token);
  OpenGroup bracket = {(uint32_t)layout->out.count, .is_list = token->kind != '(' && !after_value(layout)};
  emit(layout, *token);
  ARRAY_PUSH(&layout->brackets, bracket);
}

static void report_mismatch(Arranger *layout, const Token *closer) {
  const Token *opener = innermost_opener(layout);
  Diagnostic *error = problems_error(layout->problems, opener->span, "this `%c` is closed by `%c`",
                                     opener->kind, closer->kind);
  diagnostic_help(error, "`%c` goes with `%c`", opener->kind, CLOSERS[shape_of(opener->kind, OPENERS)]);
  if (span_line(closer->span) != span_line(opener->span))
    diagnostic_place(error, closer->span, "the `%c` is here", closer->kind);
}

static void close_bracket(Arranger *layout, const Token *token) {
  int shape = shape_of(token->kind, CLOSERS);
  emit(layout, *token);
  if (layout->brackets.count == 0) {
    layout->surplus[shape]++;
    if (mark_faulty(layout))
      diagnostic_help(problems_error(layout->problems, token->span, "this `%c` closes nothing", token->kind),
                      "remove it, or add the `%c` that goes with it", OPENERS[shape]);
    return;
  }
  if (innermost_opener(layout)->kind != OPENERS[shape]) {
    if (mark_faulty(layout)) report_mismatch(layout, token);
    layout->surplus[shape]++;
    layout->surplus[shape_of(innermost_opener(layout)->kind, OPENERS)]--;
  }
  layout->brackets.count--;
}

/* ---- Statements and blocks ---- */

static void end_statement(Arranger *layout) {
  if (!in_statement(layout)) return;
  while (layout->brackets.count) abandon_bracket(layout);
  statement_start(layout)->end = (uint32_t)layout->out.count;
  emit(layout, implied_token(layout, TOKEN_END));
  current_block(layout)->statement = NO_STATEMENT;
}

static void open_block(Arranger *layout, Token brace) {
  const Token *start = statement_start(layout);
  StatementPlace place = start->keyword && !start->faulty ? start->keyword->opens : PLACE_NONE;
  brace.kind = TOKEN_BLOCK;
  brace.indent = start->indent;
  emit(layout, brace);
  ARRAY_PUSH(&layout->blocks, (OpenBlock){place, (uint32_t)layout->out.count - 1, NO_STATEMENT, false});
}

static void close_block(Arranger *layout, Token brace) {
  end_statement(layout);
  layout->blocks.count--;
  brace.kind = TOKEN_BLOCK_END;
  emit(layout, brace);
  end_statement(layout);
}

static void abandon_block(Arranger *layout) {
  bool explained = in_statement(layout) && statement_start(layout)->faulty;
  if (!explained) report_unclosed(layout, &layout->out.items[current_block(layout)->opener], CURLY);
  layout->surplus[CURLY]--;
  close_block(layout, implied_token(layout, '}'));
}

/* Whether the token that starts a line shows that the block should have ended before it. */
static bool leaves_block(const Arranger *layout, const Token *token) {
  const OpenBlock *block = current_block(layout);
  if (layout->blocks.count == 1 || layout->surplus[CURLY] <= 0) return false;
  const Token *opener = &layout->out.items[block->opener];
  if (token->kind == '}') return token->indent < opener->indent;
  const Keyword *keyword = token_keyword(token);
  if (!keyword) return false;
  if (!(keyword->places & block->place) && (keyword->places & block[-1].place)) return true;
  return block->is_indented && token->indent <= opener->indent;
}

static void report_misplaced(Arranger *layout, const Token *token, const Keyword *keyword) {
  StatementPlace place = current_block(layout)->place;
  bool directly = (place & PLACES_OF_RULES) && (keyword->places & PLACE_DECISION);
  Diagnostic *error = problems_error(layout->problems, token->span, "this `%s` line cannot stand %s%s",
                                     keyword->word, directly ? "directly " : "", place_phrase(place));
  Buffer places = {0};
  place_write_all(&places, keyword->places);
  diagnostic_help(error, "it belongs %s", buffer_string(&places));
  buffer_free(&places);
  if (keyword->node == NODE_TERMINAL && (place & (PLACE_IMPARTIAL | PLACE_PARTIZAN)))
    diagnostic_help(error, "this game ends when a player cannot move: rule decisions out with `when`");
  if (keyword->node == NODE_KNOWN && (place & (PLACE_MODEL | PLACE_MINIMAX)))
    diagnostic_help(error, "to stop where the value is known, write `terminal c { reward e }`");
  if (keyword->node == NODE_HIDDEN && place == PLACE_MINIMAX)
    diagnostic_help(error, "to hide a state from a player, say what they do see, as in `sees Right = bids`");
  if (keyword->node == NODE_RETURN && place == PLACE_DECISION)
    diagnostic_help(error, "a decision pays with `reward` or `cost`, and ends play with `finish`");
  if (place == PLACE_MINIMAX && (keyword->node == NODE_MINIMIZE || keyword->node == NODE_MAXIMIZE))
    diagnostic_help(error, "remove it: Left always maximizes the reward, and Right minimizes it");
}

static void start_statement(Arranger *layout, const Token *first) {
  Token token = *first;
  OpenBlock *block = current_block(layout);
  if (layout->blocks.count > 1 && token.indent > layout->out.items[block->opener].indent)
    block->is_indented = true;
  const Keyword *keyword = token_keyword(first);
  token.keyword = keyword;
  if (keyword) token.kind = (int16_t)keyword->token;
  emit(layout, token);
  if (keyword && !(keyword->places & block->place) && mark_faulty(layout))
    report_misplaced(layout, &token, keyword);
}

/* ---- Line ends ---- */

static bool is_infix(int kind) {
  static const int infixes[] = {TOKEN_CROSS,  TOKEN_PLUS_MINUS, TOKEN_DIV, TOKEN_MOD,  TOKEN_IN,
                                TOKEN_NOT_IN, TOKEN_AND,        TOKEN_OR,  TOKEN_DOTS, TOKEN_BY,
                                TOKEN_OF,     TOKEN_THEN,       TOKEN_ELSE};
  for (size_t i = 0; i < COUNT_OF(infixes); i++)
    if (kind == infixes[i]) return true;
  return token_compares(kind) || kind == '+' || kind == '-' || kind == '*' || kind == '/' || kind == '^';
}

static bool line_continues(const Arranger *layout, const Token *token) {
  int last = previous(layout)->kind;
  if (token->kind == '}' || token->kind == TOKEN_EOF) return false;
  if (is_infix(last) || last == ',' || last == '=') return true;
  bool is_not_in = token->kind == TOKEN_NOT && token[1].kind == TOKEN_IN;
  if (is_infix(token->kind) || is_not_in || token->kind == '{') return true;
  bool is_clause = token->kind == TOKEN_FOR || token->kind == TOKEN_IF || token->kind == TOKEN_WITH;
  return is_clause && token->indent > statement_start(layout)->indent;
}

/* A heading without its `{`, in a file that has a `}` to spare. */
static bool lacks_opener(const Arranger *layout) {
  const Keyword *keyword = statement_start(layout)->keyword;
  return layout->surplus[CURLY] < 0 && keyword &&
         (keyword->opens & (PLACES_OF_RULES | PLACE_DECISION | PLACE_TEST));
}

static void supply_opener(Arranger *layout) {
  Token brace = implied_token(layout, '{');
  if (!statement_start(layout)->faulty)
    diagnostic_help(problems_error(layout->problems, brace.span, "a `{` is missing here"),
                    "add it, to open the block");
  layout->surplus[CURLY]++;
  open_block(layout, brace);
}

static void start_line(Arranger *layout, const Token *token) {
  if (bracket_is_suspect(layout) && leaves_brackets(layout, token)) end_statement(layout);
  if (layout->brackets.count) return;
  if (in_statement(layout) && !line_continues(layout, token)) {
    if (lacks_opener(layout))
      supply_opener(layout);
    else
      end_statement(layout);
  }
  while (!in_statement(layout) && leaves_block(layout, token)) abandon_block(layout);
}

/* ---- Symbols whose meaning depends on their neighbours ---- */

static int kind_of_asterisk(const Arranger *layout, const Token *token) {
  if (after_value(layout)) return '*';
  int next = token[1].kind;
  bool has_count = !token[1].starts_line && (next == TOKEN_NUMBER || next == TOKEN_NAME || next == '(');
  return has_count ? TOKEN_STAR_OF : TOKEN_STAR;
}

static void refuse_misreading(Arranger *layout, const Token *token) {
  if (!after_value(layout)) return;
  bool is_typed = token->span.source->text[token->span.start] == '+';
  if (token->kind == TOKEN_PLUS_MINUS && is_typed && !token->follows_space && mark_faulty(layout))
    diagnostic_help(
        problems_error(layout->problems, token->span, "`+-` without a space before it could be misread"),
        "write `x + -1` or `x - 1` to subtract, and `x +- 1` for the switch of game theory");
  if (token->kind != '-' || !token->follows_space || token[1].follows_space || !among_elements(layout))
    return;
  if (!mark_faulty(layout)) return;
  Span before = previous(layout)->span, after = token[1].span;
  Diagnostic *error = problems_error(layout->problems, token->span,
                                     "this `-` could be a subtraction, or a new element without its comma");
  diagnostic_help(error, "write `%.*s, -%.*s` with a comma for two elements, or `%.*s - %.*s` to subtract",
                  BRIEF_TEXT(before), BRIEF_TEXT(after), BRIEF_TEXT(before), BRIEF_TEXT(after));
}

static bool is_game_word(const Arranger *layout, const Token *token) {
  int last = previous(layout)->kind;
  return (last == TOKEN_IMPARTIAL || last == TOKEN_PARTIZAN || last == TOKEN_MINIMAX) && token->text &&
         token->kind == TOKEN_NAME && strcmp(token->text, "game") == 0;
}

static void continue_statement(Arranger *layout, const Token *token) {
  Token settled = *token;
  refuse_misreading(layout, token);
  if (token->kind == '*') settled.kind = (int16_t)kind_of_asterisk(layout, token);
  if (token->kind == TOKEN_CROSS) settled.kind = '*';
  if (is_game_word(layout, token)) settled.kind = TOKEN_GAME;
  if (token->kind == TOKEN_FOR && layout->brackets.count) ARRAY_LAST(&layout->brackets).has_clauses = true;
  if (token->kind == TOKEN_IN && previous(layout)->kind == TOKEN_NOT) {
    ARRAY_LAST(&layout->out).kind = TOKEN_NOT_IN;
    ARRAY_LAST(&layout->out).span.end = token->span.end;
  } else {
    emit(layout, settled);
  }
}

/* A set never follows a value, so such a brace opens a block. So does one after a word that needs a name. */
static bool opens_block(const Arranger *layout) {
  if (layout->brackets.count || !in_statement(layout)) return false;
  const Token *last = previous(layout);
  int first = statement_start(layout)->kind;
  if (first == TOKEN_IF || first == TOKEN_ELSE) /* a mistake, which is explained best if read as meant */
    return after_value(layout) || last->kind == TOKEN_THEN || last->kind == TOKEN_ELSE;
  return after_value(layout) || last->kind == TOKEN_GAME || last->kind == TOKEN_MODEL ||
         last->kind == TOKEN_DECISION;
}

static void abandon_brackets_before(Arranger *layout, const Token *token) {
  int shape = shape_of(token->kind, CLOSERS);
  while (bracket_is_suspect(layout)) {
    bool skips_it =
        shape >= 0 && innermost_opener(layout)->kind != OPENERS[shape] && layout->surplus[shape] >= 0;
    if (!skips_it && !(token->kind == '{' && after_value(layout))) break;
    abandon_bracket(layout);
  }
}

static void take(Arranger *layout, const Token *token) {
  abandon_brackets_before(layout, token);
  if (token->kind == ';' && !layout->brackets.count)
    end_statement(layout);
  else if (token->kind == '{' && opens_block(layout))
    open_block(layout, *token);
  else if (token->kind == '}' && !layout->brackets.count && layout->blocks.count > 1)
    close_block(layout, *token);
  else if (shape_of(token->kind, OPENERS) >= 0)
    open_bracket(layout, token);
  else if (shape_of(token->kind, CLOSERS) >= 0)
    close_bracket(layout, token);
  else if (in_statement(layout))
    continue_statement(layout, token);
  else
    start_statement(layout, token);
}

static void count_brackets(Arranger *layout, const Tokens *scanned) {
  ARRAY_EACH (token, scanned) {
    int opened = shape_of(token->kind, OPENERS), closed = shape_of(token->kind, CLOSERS);
    if (opened >= 0) layout->surplus[opened]++;
    if (closed >= 0) layout->surplus[closed]--;
  }
}

/* False if the nesting is too deep to go on. */
static bool take_all(Arranger *layout, const Token *token) {
  for (; token->kind != TOKEN_EOF; token++) {
    if (token->starts_line) start_line(layout, token);
    take(layout, token);
    if (layout->blocks.count - 1 + layout->brackets.count > LIMIT_NESTING) {
      token_report_nesting(layout->problems, token->span);
      return false;
    }
  }
  while (layout->brackets.count) abandon_bracket(layout);
  while (layout->blocks.count > 1) abandon_block(layout);
  end_statement(layout);
  return true;
}

Tokens layout_arrange(const Tokens *scanned, Problems *problems) {
  Arranger layout = {.problems = problems};
  ARRAY_PUSH(&layout.blocks, (OpenBlock){.place = PLACE_FILE, .statement = NO_STATEMENT});
  count_brackets(&layout, scanned);
  if (!take_all(&layout, scanned->items)) layout.out.count = 0;
  ARRAY_PUSH(&layout.out, ARRAY_LAST(scanned));
  ARRAY_FREE(&layout.blocks);
  ARRAY_FREE(&layout.brackets);
  return layout.out;
}
