#include "lang/syntax/token.h"

#include "lang/parser.h"

enum {
  RULES = PLACES_OF_RULES,
  AMOUNTS = PLACE_DECISION | PLACE_TERMINAL,
  EVERYWHERE = PLACE_FILE | RULES | AMOUNTS | PLACE_DEF | PLACE_TEST,
};

#define KEYWORD(word, ID, places, opens, example)                                                            \
  { word, TOKEN_##ID, NODE_##ID, places, PLACE_##opens, example }
static const Keyword KEYWORDS[] = {
    KEYWORD("param", PARAM, PLACE_FILE | RULES, NONE, "param n = 8"),
    KEYWORD("state", STATE, RULES, NONE, "state n: 0..9 = 3"),
    KEYWORD("when", WHEN, PLACE_DECISION, NONE, "when k <= n"),
    KEYWORD("let", LET, EVERYWHERE, NONE, "let half = n / 2"),
    KEYWORD("def", DEF, PLACE_FILE | RULES, DEF, "def square(x) = x * x"),
    KEYWORD("return", RETURN, PLACE_DEF, NONE, "return x * x"),
    KEYWORD("enum", ENUM, PLACE_FILE, NONE, "enum Peg = A, B, C"),
    KEYWORD("import", IMPORT, PLACE_FILE, NONE, "import \"other.orms\""),
    KEYWORD("model", MODEL, PLACE_FILE, MODEL, "model Name { … }"),
    KEYWORD("impartial", IMPARTIAL, PLACE_FILE, IMPARTIAL, "impartial game Name { … }"),
    KEYWORD("partizan", PARTIZAN, PLACE_FILE, PARTIZAN, "partizan game Name { … }"),
    KEYWORD("minimax", MINIMAX, PLACE_FILE, MINIMAX, "minimax game Name { … }"),
    KEYWORD("policy", POLICY, PLACE_FILE, NONE, "policy Timid for Gambler = stake(1)"),
    KEYWORD("decision", DECISION, RULES, DECISION, "decision take(k in 1..3) { next n = n - k }"),
    KEYWORD("terminal", TERMINAL, PLACE_MODEL | PLACE_MINIMAX, TERMINAL, "terminal n == 0"),
    KEYWORD("minimize", MINIMIZE, PLACE_MODEL, NONE, "minimize cost"),
    KEYWORD("maximize", MAXIMIZE, PLACE_MODEL, NONE, "maximize reward"),
    KEYWORD("discount", DISCOUNT, PLACE_MODEL, NONE, "discount 0.9"),
    KEYWORD("bound", BOUND, PLACE_MODEL, NONE, "bound abs(goal - x)"),
    KEYWORD("prefer", PREFER, PLACE_MODEL, NONE, "prefer less time"),
    KEYWORD("estimate", ESTIMATE, PLACE_MINIMAX, NONE, "estimate mine - yours"),
    KEYWORD("sees", SEES, PLACE_MINIMAX, NONE, "sees Left = (my_card, bids)"),
    KEYWORD("symmetry", SYMMETRY, RULES, NONE, "symmetry heaps = sort(heaps)"),
    KEYWORD("known", KNOWN, PLACE_IMPARTIAL | PLACE_PARTIZAN, NONE, "known *(n mod 4) if n > 10"),
    KEYWORD("view", VIEW, RULES, NONE, "view board"),
    KEYWORD("misere", MISERE, PLACE_IMPARTIAL, NONE, "misere"),
    KEYWORD("chance", CHANCE, PLACE_DECISION, NONE, "chance die in 1..6"),
    KEYWORD("adversary", ADVERSARY, PLACE_DECISION, NONE, "adversary breaks in [true, false]"),
    KEYWORD("cost", COST, AMOUNTS, NONE, "cost 2 * k"),
    KEYWORD("reward", REWARD, AMOUNTS, NONE, "reward 2 * k"),
    KEYWORD("next", NEXT, PLACE_DECISION, NONE, "next n = n - 1"),
    KEYWORD("become", BECOME, PLACE_DECISION, NONE, "become Heap(k) + Heap(n - k)"),
    KEYWORD("finish", FINISH, PLACE_DECISION, NONE, "finish"),
    KEYWORD("label", LABEL, PLACE_DECISION, NONE, "label \"take\", k"),
    KEYWORD("say", SAY, RULES | AMOUNTS, NONE, "say \"The die shows\", die"),
    KEYWORD("pick", PICK, PLACE_DECISION, NONE, "pick from, to"),
    KEYWORD("solve", SOLVE, PLACE_FILE, NONE, "solve Hanoi(n = 4)"),
    KEYWORD("print", PRINT, PLACE_FILE, NONE, "print x, y"),
    KEYWORD("table", TABLE, PLACE_FILE, NONE, "table n, n^2 for n in 1..5"),
    KEYWORD("grid", GRID, PLACE_FILE, NONE, "grid i * j for i in 1..3 for j in 1..4"),
    KEYWORD("assert", ASSERT, PLACE_FILE | PLACE_TEST, NONE, "assert value(Pub) == 6"),
    KEYWORD("test", TEST, PLACE_FILE, TEST, "test \"its name\" { … }"),
    KEYWORD("points", POINTS, PLACE_TEST, NONE, "points 3"),
    KEYWORD("hint", HINT, PLACE_TEST, NONE, "hint \"Count again.\""),
    KEYWORD("hidden", HIDDEN, PLACE_TEST, NONE, "hidden"),
};

const Keyword *keyword_find(const char *word) {
  for (size_t i = 0; word && i < COUNT_OF(KEYWORDS); i++)
    if (strcmp(KEYWORDS[i].word, word) == 0) return &KEYWORDS[i];
  return NULL;
}

const char *keyword_nearest(const char *word, StatementPlace place) {
  Spelling spelling = {.word = word};
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
    if (KEYWORDS[i].places & place) spelling_offer(&spelling, KEYWORDS[i].word);
  return spelling.best;
}

void keyword_write_choices(Buffer *out, StatementPlace place) {
  size_t total = 0, written = 0;
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) total += (KEYWORDS[i].places & place) != 0;
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
    if (KEYWORDS[i].places & place)
      buffer_format(out, "%s`%s`", list_separator(written++, total), KEYWORDS[i].word);
}

const char *place_phrase(StatementPlace place) {
  switch (place) {
  case PLACE_MODEL: return "in a model";
  case PLACE_IMPARTIAL: return "in an impartial game";
  case PLACE_PARTIZAN: return "in a partizan game";
  case PLACE_MINIMAX: return "in a minimax game";
  case PLACE_DECISION: return "in a decision";
  case PLACE_TERMINAL: return "in a `terminal` block";
  case PLACE_DEF: return "in a `def` block";
  case PLACE_TEST: return "in a test";
  default: return "outside all braces";
  }
}

void place_write_all(Buffer *out, unsigned places) {
  bool in_any_rules = (places & RULES) == RULES;
  if (in_any_rules) places = (places & ~(unsigned)RULES) | PLACE_MODEL;
  size_t total = (size_t)__builtin_popcount(places), written = 0;
  for (unsigned place = PLACE_FILE; place <= PLACE_TEST; place *= 2) {
    if (!(places & place)) continue;
    buffer_format(out, "%s%s%s", list_separator(written++, total), place_phrase((StatementPlace)place),
                  in_any_rules && place == PLACE_MODEL ? " or game" : "");
  }
}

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
  const Keyword *keyword = token->kind == TOKEN_TEXT ? NULL : keyword_find(token->text);
  /* Many a board is named `grid`, so `grid = …` and `grid[i] = …` have only lost their keyword. */
  bool is_board = keyword && keyword->node == NODE_GRID &&
                  (token[1].kind == '=' || (token[1].kind == '[' && !token[1].follows_space));
  /* Likewise `label = …`. */
  bool is_assigned = keyword && node_is_wording(&(Node){.kind = keyword->node}) && token[1].kind == '=';
  return is_board || is_assigned ? NULL : keyword;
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
