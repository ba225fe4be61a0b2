/* Explains a token that does not fit the grammar. Each function knows one habit that people bring from other
   languages or from mathematics; the first that recognises the mistake reports it. */
#include "lang/habits.h"
#include "lang/parser.h"

static bool expects(const SyntaxError *mistake, const char *name) {
  for (size_t i = 0; i < mistake->expected.count; i++)
    if (strcmp(mistake->expected.names[i], name) == 0) return true;
  return false;
}

static bool expects_value(const SyntaxError *mistake) {
  return expects(mistake, "true");
}

static bool expects_operator(const SyntaxError *mistake) {
  return expects(mistake, "==");
}

static bool explain(const SyntaxError *mistake, const Token *token, const char *message, const char *help) {
  diagnostic_help(problems_error(mistake->problems, token->span, "%s", message), "%s", help);
  return true;
}

/* The nearest earlier token of a kind in the statement, or NULL. */
static const Token *find_before(const SyntaxError *mistake, int kind) {
  for (const Token *token = mistake->wrong; token > mistake->start;)
    if ((--token)->kind == kind) return token;
  return NULL;
}

const Token *mistake_find_after(const SyntaxError *mistake, int kind) {
  for (const Token *token = mistake->wrong; token->kind != TOKEN_END && token->kind != TOKEN_BLOCK; token++)
    if (token->kind == kind) return token;
  return NULL;
}

/* ---- Mistakes inside a statement ---- */

static bool swallowed_line(const SyntaxError *mistake) {
  for (const Token *token = mistake->wrong; token > mistake->start; token--) {
    if (!token->starts_line) continue;
    if (token->bracket || !token_keyword(token) || token->indent > mistake->start->indent) return false;
    Span last = token[-1].span;
    Diagnostic *error =
        problems_error(mistake->problems, last, "something is missing after this `%.*s`", SPAN_TEXT(last));
    diagnostic_help(error, "a line that ends in `%.*s` goes on in the next; finish it, or remove the `%.*s`",
                    SPAN_TEXT(last), SPAN_TEXT(last));
    diagnostic_place(error, token->span, "so this was read as a part of it");
    return true;
  }
  return false;
}

/* state a = 1, b = 2 and next a = 0 and b = 3 */
static bool two_on_a_line(const SyntaxError *mistake) {
  const Token *start = mistake->start, *wrong = mistake->wrong;
  const Token *joint = wrong->kind == '=' && wrong - start > 2 ? wrong - 2 : wrong;
  bool sets_name = start->kind == TOKEN_NEXT || start->kind == TOKEN_STATE || start->kind == TOKEN_PARAM ||
                   start->kind == TOKEN_LET;
  if (!sets_name || joint->bracket || (joint->kind != ',' && joint->kind != TOKEN_AND)) return false;
  if (!find_before(mistake, '=') || joint[1].kind != TOKEN_NAME ||
      (joint[2].kind != '=' && joint[2].kind != ':'))
    return false;
  for (const Token *token = start; token < joint; token++)
    if (token->kind == TOKEN_IF) return false;
  diagnostic_help(
      problems_error(mistake->problems, joint->span, "one `%s` line gives one value", start->text),
      "give each a line of its own: start another with `%s %s`", start->text, joint[1].text);
  return true;
}

static bool single_equals(const SyntaxError *mistake) {
  const Token *equals = mistake->wrong;
  if (equals->kind == TOKEN_FOR && equals->bracket == '(') { /* all(x = 0 for …) */
    equals = find_before(mistake, '=');
    if (!equals || equals->bracket != '(' || equals[-2].kind != '(') return false;
  } else if (equals->kind != '=' || !expects_operator(mistake)) {
    return false;
  }
  if (equals->bracket == '{' && equals[-2].kind == '{') return false;
  return explain(mistake, equals, "a single `=` gives a name its value, and does not compare",
                 "write `==` to ask whether two values are equal");
}

/* A line that starts with `if` or `else` goes on from the one above, but was meant to hold a statement. */
static bool branch_on_own_line(const SyntaxError *mistake) {
  const Token *wrong = mistake->wrong, *word = find_before(mistake, TOKEN_IF);
  if (wrong->kind == TOKEN_ELSE && wrong->starts_line && !word) {
    const Token *above = wrong - 1;
    while (above > mistake->tokens && (!above->starts_line || above->indent > wrong->indent)) above--;
    return above->kind == TOKEN_IF && above == &mistake->tokens[above->statement]; /* and was reported */
  }
  SyntaxError from_there = *mistake;
  from_there.start = word;
  return word && word->starts_line && !word->bracket && mistake_explain_if(&from_there);
}

static bool conditional(const SyntaxError *mistake) {
  const char *form = "write `if condition then a else b`";
  const Token *wrong = mistake->wrong, *word = find_before(mistake, TOKEN_IF);
  if (wrong->kind == TOKEN_IF && mistake_find_after(mistake, TOKEN_ELSE))
    return explain(mistake, wrong, "the `if` comes first, before both values", form);
  if (!word || !expects_operator(mistake) || wrong->kind == TOKEN_NAME) return false;
  if (expects(mistake, "then") && word == mistake->start + 1 &&
      (word[-1].kind == TOKEN_TERMINAL || word[-1].kind == TOKEN_WHEN))
    return explain(mistake, word, "this `if` has no `then`",
                   "leave out the `if`: the condition stands alone");
  if (expects(mistake, "then")) return explain(mistake, word, "this `if` has no `then`", form);
  if (expects(mistake, "else"))
    return explain(mistake, word, "this `if` has no `else`",
                   "say what the value is otherwise: `if c then a else b`");
  if (wrong->kind == TOKEN_ELSE)
    return explain(mistake, word, "the `if` comes first, before both values", form);
  return false;
}

static bool misplaced_if(const SyntaxError *mistake) {
  if (mistake->wrong->kind != TOKEN_IF || !expects_operator(mistake)) return false;
  const char *help = "write `if condition then a else b`";
  if (mistake->wrong->bracket && mistake_find_after(mistake, TOKEN_FOR))
    help = "the `for` comes first, as in `[x for x in xs if x > 0]`";
  else if (mistake->wrong->bracket == '(' && mistake->start->kind == TOKEN_DECISION)
    help = "put the condition inside the decision, on a `when` line";
  else if (mistake->start->kind == TOKEN_CHANCE)
    help = "filter the list instead: `chance x in [x for x in xs if c]`";
  return explain(mistake, mistake->wrong, "an `if` cannot follow a value here", help);
}

static bool misplaced_for(const SyntaxError *mistake) {
  if (mistake->wrong->kind != TOKEN_FOR || !expects_operator(mistake)) return false;
  const char *help = "put it in square brackets to make a list, as in `[i^2 for i in 1..5]`";
  if (mistake->start->kind == TOKEN_WHEN || mistake->start->kind == TOKEN_TERMINAL)
    help = "say whether all or any must hold, as in `all(x[i] > 0 for i in 1..n)`";
  else if (mistake->start->kind == TOKEN_PRINT && !mistake->wrong->bracket)
    help = "write `table` for `print`, or make a list in square brackets, as in `[i^2 for i in 1..5]`";
  return explain(mistake, mistake->wrong, "a `for` cannot stand here", help);
}

static bool colon(const SyntaxError *mistake) {
  const Token *wrong = mistake->wrong;
  if (wrong->kind != ':') return false;
  if (wrong->bracket == '[')
    return explain(
        mistake, wrong, "a `:` cannot stand in square brackets",
        "a slice is written `x[1..3]`: it counts from 1 and includes both ends; a map has braces, as in "
        "`{0: 0.2, 1: 0.8}`");
  if (!expects(mistake, "{")) return false;
  return explain(mistake, wrong, "a block does not start with `:`",
                 mistake->start->kind == TOKEN_DEF
                     ? "write `def f(x) = …`, or put its lines between `{` and `}`"
                     : "put its lines between `{` and `}`");
}

static bool bar(const SyntaxError *mistake) {
  if (mistake->wrong->kind != '|') return false;
  const char *help = expects_value(mistake)
                         ? "write `abs(x)` for the size of a number, `len(xs)` for a collection"
                         : "write `or` between conditions, and `+` to unite sets";
  if (mistake->wrong->bracket == '{') help = "a game has one bar, as in `{{2 | 1} | 0}`";
  return explain(mistake, mistake->wrong, "a `|` cannot stand here", help);
}

static bool reserved_word(const SyntaxError *mistake) {
  const Token *wrong = mistake->wrong;
  Span word = wrong->span;
  char initial = word.source->text[word.start];
  if (wrong->kind == TOKEN_NAME || wrong->kind == TOKEN_END || initial < 'a' || initial > 'z') return false;
  bool is_objective = mistake->start->kind == TOKEN_MINIMIZE || mistake->start->kind == TOKEN_MAXIMIZE;
  if (!expects(mistake, "a name") || is_objective) return false;
  if ((wrong->kind == TOKEN_MOD || wrong->kind == TOKEN_DIV) && wrong[1].kind == '(' &&
      expects_value(mistake))
    return explain(mistake, wrong, "this is an operator, not a function", "write `a mod b` and `a div b`");
  if (expects_value(mistake) ||
      (wrong->kind == TOKEN_IN && wrong[1].kind != TOKEN_IN && wrong[-1].kind != TOKEN_PARAM &&
       wrong[-1].kind != TOKEN_LET && wrong[-1].kind != TOKEN_STATE))
    return false;
  diagnostic_help(problems_error(mistake->problems, word, "`%.*s` is a reserved word, so it cannot be a name",
                                 SPAN_TEXT(word)),
                  "choose another name");
  return true;
}

static bool bare_tuple(const SyntaxError *mistake) {
  if (mistake->wrong->kind != ',' || expects_operator(mistake) || expects_value(mistake)) return false;
  if (!expects(mistake, "in") && !expects(mistake, "'='")) return false;
  int keyword = mistake->start->kind;
  if (keyword == TOKEN_PARAM || keyword == TOKEN_STATE)
    return explain(mistake, mistake->wrong, "one line declares one name", "give each name a line of its own");
  if (keyword == TOKEN_DECISION && !find_before(mistake, TOKEN_FOR)) return false;
  return explain(mistake, mistake->wrong, "several names need round brackets",
                 keyword == TOKEN_NEXT ? "write `next (x, y) = (1, 2)`" : "write them as `(x, y)`");
}

static bool is_member(const SyntaxError *mistake, const char *name) {
  for (const Token *token = mistake->tokens; token->kind != TOKEN_EOF; token++)
    if (token->kind == TOKEN_NAME && mistake->tokens[token->statement].kind == TOKEN_ENUM &&
        token[-1].kind != TOKEN_ENUM && strcmp(token->text, name) == 0)
      return true;
  return strcmp(name, "Left") == 0 || strcmp(name, "Right") == 0;
}

/* Past a plain value such as -1/2, "a" or (0, 1); the token itself if none starts there. */
static const Token *skip_plain_value(const Token *token) {
  for (int depth = 0; token->kind != TOKEN_END; token++) {
    int kind = token->kind;
    bool is_plain = kind == TOKEN_NUMBER || kind == TOKEN_TEXT || kind == TOKEN_NAME || kind == TOKEN_TRUE ||
                    kind == TOKEN_FALSE || kind == '-' || kind == '+' || kind == '/' || kind == '(';
    if (!depth && !is_plain) break;
    depth += (kind == '(') - (kind == ')');
  }
  return token;
}

/* k in 1, 3, 4 */
static bool bare_list(const SyntaxError *mistake) {
  bool has_domain = mistake->start->kind == TOKEN_PARAM || mistake->start->kind == TOKEN_STATE;
  const Token *opener = find_before(mistake, has_domain ? TOKEN_OF : TOKEN_IN);
  if (!opener) opener = find_before(mistake, has_domain ? ':' : TOKEN_NOT_IN);
  if (!opener) return false;
  const Token *first = opener + 1, *first_end = skip_plain_value(first), *end = first_end;
  while (end->kind == ',') {
    const Token *next = skip_plain_value(end + 1);
    if (next == end + 1 || next->kind == TOKEN_IN || next->kind == TOKEN_DOTS) break;
    end = next;
  }
  if (first == first_end || end == first_end || mistake->wrong > end) return false;
  if (first->kind == TOKEN_NAME && first->bracket && !is_member(mistake, first->text)) return false;
  Span values = span_join(first->span, end[-1].span), shown = problems_brief(values);
  diagnostic_help(
      problems_error(mistake->problems, values, "several values need square brackets to make a list"),
      "write `[%.*s%s]`", SPAN_TEXT(shown), shown.end < values.end ? " …" : "");
  return true;
}

static bool decision_header(const SyntaxError *mistake) {
  const Token *wrong = mistake->wrong;
  if (mistake->start->kind != TOKEN_DECISION || wrong->bracket != '(' || expects_operator(mistake))
    return false;
  if (wrong->kind == ')' && wrong == mistake->start + 3)
    return explain(mistake, wrong - 1, "a decision without arguments has no parentheses", "remove the `()`");
  if (wrong->kind == TOKEN_FOR && wrong[1].kind == TOKEN_NAME)
    return explain(mistake, wrong, "a decision's arguments need no `for`",
                   "write them as in `pour(from in 1..3, to in 1..3)`");
  if (!expects(mistake, "in") || wrong[-1].kind != TOKEN_NAME) return false;
  Diagnostic *error = problems_error(mistake->problems, wrong[-1].span,
                                     "`%s` needs the values that it can take", wrong[-1].text);
  diagnostic_help(error, "write them after `in`, as in `%s in 1..3`", wrong[-1].text);
  return true;
}

static bool missing_operator(const SyntaxError *mistake) {
  const Token *wrong = mistake->wrong, *last = wrong - 1;
  bool starts_value =
      token_ends_value(wrong->kind) && !strchr(")]}", wrong->span.source->text[wrong->span.start]);
  if (!starts_value || !expects_operator(mistake)) return false;
  Diagnostic *error =
      problems_error(mistake->problems, wrong->span, "something is missing between `%.*s` and `%.*s`",
                     BRIEF_TEXT(last->span), BRIEF_TEXT(wrong->span));
  const char *habit = wrong->kind == TOKEN_NAME ? habit_advice(AS_OPERATOR, wrong->text) : NULL;
  if (!habit && last->kind == TOKEN_NAME) habit = habit_advice(AS_PREFIX, last->text);
  if (habit)
    diagnostic_help(error, "%s", habit);
  else if (last->kind == TOKEN_NUMBER && wrong->kind == TOKEN_NAME && !wrong->follows_space)
    diagnostic_help(error, "to multiply, write `%s * %s`; a number has no unit", last->text, wrong->text);
  else if (expects(mistake, "then") || expects(mistake, "else"))
    diagnostic_help(error, "write `if condition then a else b`");
  else if (token_keyword(last))
    diagnostic_help(error, "`%s` is a keyword only at the start of a line: leave it out here", last->text);
  else if (token_keyword(wrong) && expects(mistake, "{"))
    diagnostic_help(error,
                    "put what belongs to the `terminal` in braces, as in `terminal n == 0 { reward 1 }`");
  else if (token_keyword(wrong) && !wrong->bracket)
    diagnostic_help(error, "start `%s` on a line of its own, or after a `;`", wrong->text);
  else if (last->kind == TOKEN_NAME && builtin_is_reserved(last->text))
    diagnostic_help(error, "what a function works on goes in round brackets, as in `%s(%.*s)`", last->text,
                    BRIEF_TEXT(wrong->span));
  else if (last->kind == TOKEN_NAME && wrong->kind == TOKEN_NAME && mistake->start->kind == TOKEN_PRINT)
    diagnostic_help(error, "words go in double quotes, and commas between values: `print \"it takes\", n`");
  else if (last->kind == TOKEN_NAME && wrong->kind == TOKEN_NUMBER && !wrong->bracket)
    diagnostic_help(error, "an argument goes in brackets, as in `%s(%s)`; or put an operator between them",
                    last->text, wrong->text);
  else
    diagnostic_help(error, "put %s between them",
                    expects(mistake, "','") ? "a comma, or an operator such as `*`,"
                                            : "an operator, such as `*` or `and`,");
  return true;
}

static bool crowded_comprehension(const SyntaxError *mistake) {
  const Token *wrong = mistake->wrong, *word = find_before(mistake, TOKEN_FOR);
  if (!word || !wrong->bracket || wrong[-1].kind != ',' || expects(mistake, "a name")) return false;
  if (wrong->kind == TOKEN_FOR || wrong->kind == TOKEN_IF)
    return explain(mistake, wrong - 1, "clauses have no commas between them", "remove this comma");
  const char *help = "to put elements beside it, join two lists with `+`";
  if (wrong->kind == TOKEN_NAME && wrong[1].kind == TOKEN_IN)
    help = "each name has a `for` of its own, and no comma: `for i in 1..3 for j in 1..3`";
  else if (wrong->bracket == '(')
    help = "beside other arguments it needs square brackets, as in `join([x for x in xs], \", \")`";
  return explain(mistake, wrong - 1, "nothing can follow a comprehension and a comma", help);
}

static bool doubled_equals(const SyntaxError *mistake) {
  if (mistake->wrong->kind != TOKEN_EQUAL || !expects(mistake, "'='")) return false;
  return explain(mistake, mistake->wrong, "`==` compares two values", "write a single `=` to give the value");
}

/* ---- Any other mistake ---- */

/* Advice for one wrong token, outside brackets or in one kind of them. 0 stands for any statement. */
typedef struct Slip {
  int statement, wrong, bracket;
  const char *help;
} Slip;

static const Slip SLIPS[] = {
    {TOKEN_MODEL, '(', 0, "its arguments are the `param` and `state` lines between its braces"},
    {TOKEN_MODEL, TOKEN_NAME, 0, "a name is one word, such as `PrincesPub` or `princes_pub`"},
    {TOKEN_DECISION, TOKEN_NAME, 0,
     "a name is one word, such as `fill_jug`; arguments go in brackets, as in `fill(jug in 1..2)`"},
    {TOKEN_STATE, '(', 0, "give each variable a `state` line of its own"},
    {TOKEN_STATE, TOKEN_IN, 0, "the domain follows a colon, as in `state n: 0..9 = 3`"},
    {TOKEN_PARAM, TOKEN_IN, 0, "the domain follows a colon, as in `param n: 1..9 = 3`"},
    {TOKEN_LET, '(', 0, "a function is declared with `def`, as in `def square(x) = x * x`"},
    {TOKEN_LET, ':', 0, "only a `param` or a `state` has a domain: leave it out"},
    {TOKEN_LET, '[', 0, "a list is given whole, as in `let xs = [i^2 for i in 1..5]`"},
    {TOKEN_DEF, '=', 0, "a `def` has arguments in brackets; a plain value is named with `let`"},
    {TOKEN_DEF, '(', '(', "give the argument one name, and take it apart in a block: `let (r, c) = cell`"},
    {TOKEN_DEF, TOKEN_NUMBER, '(', "one `def` covers all cases, as in `def f(n) = if n == 0 then 1 else …`"},
    {TOKEN_DEF, ':', '(', "an argument has only a name: leave out the `:` and what follows it"},
    {TOKEN_DEF, TOKEN_IN, '(', "an argument of a `def` has only a name, other than `in`"},
    {TOKEN_IMPORT, '-', 0, "put the file's name in double quotes"},
    {TOKEN_WHEN, ',', 0, "join conditions with `and`, or give each a `when` line"},
    {TOKEN_TERMINAL, ',', 0, "join conditions with `and` or `or`"},
    {TOKEN_WHEN, TOKEN_BLOCK, 0, "`when` holds for the whole decision, and takes no block"},
    {TOKEN_WHEN, TOKEN_THEN, 0,
     "`when` holds for the whole decision; one line gets a condition as in `cost 1 if n > 0`"},
    {TOKEN_TERMINAL, TOKEN_THEN, 0, "what it pays goes in braces, as in `terminal n == 0 { reward 1 }`"},
    {TOKEN_CHANCE, TOKEN_WITH, 0, "name the outcomes too, as in `chance won in {true: p, false: 1 - p}`"},
    {TOKEN_CHANCE, TOKEN_BLOCK, 0,
     "write `chance won in {true: p, false: 1 - p}`, and use `won` on the lines below"},
    {TOKEN_CHANCE, TOKEN_NUMBER, 0,
     "write `chance won in {true: 0.4, false: 0.6}`, and use `won` on the lines below"},
    {TOKEN_NEXT, TOKEN_WITH, 0,
     "draw first, as in `chance won in {true: p, false: 1 - p}`; then write `next … if won`"},
    {TOKEN_NEXT, ',', 0, "give each variable a `next` line of its own"},
    {TOKEN_FINISH, TOKEN_IF, 0,
     "`finish` takes no condition: write `next over = true if c`, and add `terminal over`"},
    {TOKEN_MINIMIZE, '(', 0,
     "write `minimize steps`, or `minimize cost` and give the amounts on `cost` lines"},
    {TOKEN_MINIMIZE, TOKEN_OF, 0, "write `minimize steps` or `minimize cost`, with no other words"},
    {TOKEN_MAXIMIZE, TOKEN_OF, 0, "write `maximize reward`, and give the amounts on `reward` lines"},
    {TOKEN_MAXIMIZE, '(', 0, "write `maximize reward`, and give the amounts on `reward` lines"},
    {TOKEN_PARAM, ',', 0,
     "a list needs square brackets, as in `[8, 5, 3]`; a decimal has a point, as in `0.4`"},
    {TOKEN_STATE, ',', 0, "a list needs square brackets, as in `[8, 5, 3]`"},
    {TOKEN_LET, ',', 0,
     "a list needs square brackets, as in `[8, 5, 3]`; a decimal has a point, as in `0.4`"},
    {TOKEN_PRINT, ')', '(', "for an empty line, write `print` alone"},
    {TOKEN_COST, '=', 0, "leave out the `=`, as in `cost 2 * k`"},
    {TOKEN_REWARD, '=', 0, "leave out the `=`, as in `reward 2 * k`"},
    {TOKEN_BECOME, ',', 0, "positions are added with `+`, as in `become Heap(k) + Heap(n - k)`"},
    {TOKEN_SOLVE, ',', 0, "give each a `solve` line of its own, or add games with `+`"},
    {TOKEN_IMPARTIAL, '(', 0, "its arguments are the `param` and `state` lines between its braces"},
    {TOKEN_PARTIZAN, '(', 0, "its arguments are the `param` and `state` lines between its braces"},
    {TOKEN_MINIMAX, '(', 0, "its arguments are the `param` and `state` lines between its braces"},
    {0, ',', '{', "a map has a value after each key, as in `{1: 0.2, 2: 0.8}`; a decimal has a point"},
    {0, ':', '{', "in a map every element has a key, as in `{\"a\": 1, \"b\": 2}`; in a set none has"},
    {0, TOKEN_OF, 0, "a domain follows a colon, as in `state xs: list[3] of 0..9 = [0, 0, 0]`"},
    {0, TOKEN_NOT, 0, "write `a != b`, `a not in xs`, or `not c`"},
    {0, '=', '{', "a map has a colon after each key, as in `{\"a\": 1, \"b\": 2}`"},
    {0, ';', '[', "a table is a list of rows, as in `[[1, 2], [3, 4]]`"},
};

static const char *advice_on(const SyntaxError *mistake) {
  const Token *wrong = mistake->wrong;
  if (wrong->kind == '^' && expects_value(mistake)) return "the game ↑ is written `up`";
  if (token_compares(wrong->kind) && (wrong[-1].kind == TOKEN_AND || wrong[-1].kind == TOKEN_OR))
    return "each comparison needs both its sides, as in `x > 0 and x < 5`";
  if (wrong[-1].kind == '*' && expects_value(mistake))
    return "give the other factor; to add the game *, write `+ *`";
  if (wrong[-1].kind == '.' && wrong[-2].kind == TOKEN_NUMBER)
    return "a decimal point needs a digit after it, and a range has two dots, as in `1..5`";
  if (wrong->kind == '-' && !wrong->follows_space && wrong[-1].kind == TOKEN_NAME)
    return "a name cannot hold a `-`: use `_`";
  if (wrong->kind == ',' && wrong[-1].kind == ',') return "remove the extra comma";
  if (wrong->kind == TOKEN_NUMBER && wrong[1].kind == TOKEN_NAME && !wrong[1].follows_space)
    return "a name cannot start with a digit";
  if (wrong[-1].kind == '+' && !expects_value(mistake)) return "leave out the `+`";
  /* The value of a `-D` is parsed after a `solve` that is not written, and has the slips of a param. */
  const Token *start = mistake->start;
  int statement = start->kind == TOKEN_SOLVE && start->span.end == 0 ? TOKEN_PARAM : start->kind;
  for (const Slip *slip = SLIPS; slip < SLIPS + COUNT_OF(SLIPS); slip++)
    if ((!slip->statement || slip->statement == statement) && slip->wrong == wrong->kind &&
        slip->bracket == wrong->bracket)
      return slip->help;
  return NULL;
}

/* A token's name is a phrase, a character in quotes, or the token's own text. */
static void write_token_name(Buffer *out, const char *name) {
  if (name[0] == '\'')
    buffer_format(out, "`%c`", name[1]);
  else
    buffer_format(out, strchr(name, ' ') ? "%s" : "`%s`", name);
}

static void write_expected(Buffer *out, const SyntaxError *mistake) {
  static const char *const useful[] = {
      "a name", "a text in double quotes", "game", "'='", "in", "':'", "','", "')'", "']'", "'}'", "{",
      "for",    "the end of the line"};
  if (expects_value(mistake) || expects(mistake, "a number")) {
    buffer_add(out, expects_value(mistake) ? "a value" : "a number");
    return;
  }

  if (mistake->start->kind == TOKEN_DEF && mistake->wrong == mistake->start + 2) buffer_add(out, "`(`");
  for (size_t i = 0; i < COUNT_OF(useful); i++) {
    if (!expects(mistake, useful[i]) || (expects_operator(mistake) && strcmp(useful[i], "in") == 0)) continue;
    if (out->length) buffer_add(out, " or ");
    write_token_name(out, useful[i]);
  }
}

static void unexpected(const SyntaxError *mistake) {
  const Token *wrong = mistake->wrong, *start = mistake->start;
  Buffer expected = {0};
  write_expected(&expected, mistake);
  const char *wanted = buffer_string(&expected);
  Diagnostic *error =
      wrong->kind == TOKEN_END
          ? problems_error(mistake->problems, wrong->span, "this ends too soon: %s should follow", wanted)
          : problems_error(mistake->problems, wrong->span, "`%.*s` cannot stand here: expected %s",
                           BRIEF_TEXT(wrong->span), wanted);
  buffer_free(&expected);
  bool is_written = start->span.end > start->span.start;
  const char *advice = advice_on(mistake);
  if (advice)
    diagnostic_help(error, "%s", advice);
  else if (is_written && (!wrong->bracket || start->kind == TOKEN_DECISION))
    diagnostic_help(error, "`%s` is written like this: `%s`", start->keyword->word, start->keyword->example);
}

void mistake_explain(const Parser *parser, Expected expected) {
  static bool (*const habits[])(const SyntaxError *) = {
      swallowed_line,
      two_on_a_line,
      single_equals,
      doubled_equals,
      colon,
      bare_list,
      branch_on_own_line,
      conditional,
      misplaced_if,
      misplaced_for,
      decision_header,
      reserved_word,
      bar,
      bare_tuple,
      missing_operator,
      crowded_comprehension,
  };
  const Token *wrong = &parser->tokens.items[parser->next - 1];
  SyntaxError mistake = {parser->syntax->problems, parser->tokens.items,
                         &parser->tokens.items[wrong->statement], wrong, expected};
  if (problems_are_full(mistake.problems)) return;
  if (wrong == mistake.start) {
    mistake_explain_start(&mistake);
    return;
  }
  for (size_t i = 0; i < COUNT_OF(habits); i++)
    if (habits[i](&mistake)) return;
  unexpected(&mistake);
}
