/* An expression as mathematics: x[i] has a subscript, `a / b` is stacked, and `sum` is Σ. Where one of these
   would be too wide for a line, or too small to read, it keeps brackets, inside which a line can break. */
#include "runtime/report/equation/writer.h"

#include <ctype.h>

#include "runtime/report/latex_escape.h"
#include "support/utf8.h"

enum {
  WIDEST_FRACTION = 22,
  WIDEST_INDEX = 9,
  MOST_ITEMS = 16,
  MOST_LINKS = 200,
  LONGEST_WORDS = 30,
  DEEPEST_LOOKUP = 8
};

static Phrase atom(const char *text) {
  return (Phrase){text, BINDS_ATOM};
}

/* ---- Names and literals ---- */

const char *math_words(FormulaWriter *writer, const char *words) {
  size_t length = strnlen(words, LONGEST_WORDS);
  while (utf8_continues(words[length])) length--;
  Buffer out = {0};
  buffer_add(&out, "\\text{");
  latex_escape(&out, equation_format(writer, "%.*s%s", (int)length, words, words[length] ? "…" : ""));
  buffer_add_char(&out, '}');
  for (char *at = out.bytes; *at; at++)
    if ((unsigned char)*at < ' ') *at = ' ';
  return equation_take(writer, &out);
}

static bool is_among(const char *words, const char *word, size_t length) {
  for (; *words; words += strcspn(words, " ") + 1)
    if (!strncmp(words, word, length) && words[length] == ' ') return true;
  return false;
}

const char *math_name(FormulaWriter *writer, const char *name) {
  static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  static const char GREEK[] = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu pi rho "
                              "sigma tau phi chi psi omega ";
  size_t letters = strspn(name, LETTERS);
  const char *digits = name + letters;
  bool is_ours =
      !strcmp(name, "f") || (!strcmp(name, "g") && writer->model->objective.total == IR_TOTAL_AVERAGE);
  if (is_ours || digits[strspn(digits, "0123456789")] || strlen(name) > LONGEST_WORDS)
    return math_words(writer, name);
  Buffer out = {0};
  bool is_greek = is_among(GREEK, name, letters), is_word = !is_greek && letters > 1;
  buffer_add(&out, is_greek ? "{\\" : is_word ? "\\mathit{" : "");
  for (size_t i = 0; i < letters; i++) buffer_format(&out, "%s%c", name[i] == '_' ? "\\" : "", name[i]);
  buffer_add(&out, is_greek || is_word ? "}" : "");
  if (*digits) buffer_format(&out, "_{%s}", digits);
  return equation_take(writer, &out);
}

static Phrase number(FormulaWriter *writer, const char *text) {
  if (strlen(text) > LONGEST_WORDS && !strpbrk(text, "eE")) return atom(math_words(writer, text));
  int digits = (int)strcspn(text, "eE");
  if (!text[digits]) return atom(text);
  const char *power = equation_format(writer, "10^{%s}", text + digits + 1);
  if (digits == 1 && *text == '1') return (Phrase){power, BINDS_POWER};
  return (Phrase){equation_format(writer, "%.*s \\cdot %s", digits, text, power), BINDS_PRODUCT};
}

int math_truth(const FormulaWriter *writer, const Node *condition) {
  if (writer->drawn && node_is_name(condition, writer->drawn)) return writer->drawn_is_true;
  int opposite =
      condition->kind == NODE_PREFIX && condition->op == IR_NOT ? math_truth(writer, condition->first) : -1;
  return opposite < 0 ? -1 : !opposite;
}

const Node *math_settled(const FormulaWriter *writer, const Node *node) {
  while (node->kind == NODE_CONDITIONAL && math_truth(writer, node->first) >= 0)
    node = math_truth(writer, node->first) ? node->second : node->third;
  return node;
}

/* ---- Collections ---- */

static const Node *declaration_of(const FormulaWriter *writer, const char *name) {
  const Node *line = writer->decision ? equation_declaration(writer->decision->items, name) : NULL;
  if (!line) line = equation_declaration(writer->rules->items, name);
  ARRAY_EACH (used, &writer->used)
    if (!line && node_is_name(used->line->first, name)) line = used->line;
  return line && line->first->kind == NODE_NAME ? line : NULL;
}

/* As far as the text shows. A set that is missed keeps the language's +, - and ≤. */
static bool is_set(const FormulaWriter *writer, const Node *node, int depth) {
  if (!node || depth > DEEPEST_LOOKUP) return false;
  const Node *line = node->kind == NODE_NAME ? declaration_of(writer, node->text) : NULL;
  if (line && line->third && line->third->kind == NODE_OF) return node_is_name(line->third->first, "set");
  if (line) return line->kind != NODE_DEF && is_set(writer, line->second, depth + 1);
  switch (node->kind) {
  case NODE_CHAIN: return node->items.tail->op <= IR_SUBTRACT && is_set(writer, node->first, depth + 1);
  case NODE_CONDITIONAL: return is_set(writer, node->second, depth + 1);
  case NODE_COMPREHENSION: return node->reducer == IR_REDUCE_SET;
  case NODE_CALL:
    return (node_is_name(node->first, "set") || node_is_name(node->first, "keys")) &&
           !declaration_of(writer, node->first->text);
  default: return node->kind == NODE_SET;
  }
}

static const char *items_of(FormulaWriter *writer, Nodes nodes, bool are_pairs, size_t most) {
  Buffer out = {0};
  size_t count = 0;
  NODES_EACH (node, nodes) {
    if (count) buffer_add(&out, are_pairs && count % 2 ? " \\mapsto " : ", " BREAK_COMMA);
    if (count++ == (are_pairs ? 2 * most : most) && !writer->full) {
      writer->shortened = true;
      buffer_add(&out, "\\ldots");
      break;
    }
    buffer_add(&out, math_of(writer, node).text);
  }
  return equation_take(writer, &out);
}

const char *math_list(FormulaWriter *writer, Nodes nodes) {
  return items_of(writer, nodes, false, nodes.count);
}

/* Without brackets. */
static const char *range_of_dots(FormulaWriter *writer, const Node *range) {
  Phrase first = math_of(writer, range->first);
  const char *second = "";
  if (range->third) {
    Phrase step = math_of(writer, range->third);
    second = equation_format(
        writer, "%s, ", !strcmp(first.text, "0") ? step.text : phrase_add(writer, first, step, false).text);
  }
  return equation_format(writer, "%s, %s\\ldots, " BREAK_COMMA "%s", first.text, second,
                         math_of(writer, range->second).text);
}

bool math_is_literal(const Node *node) {
  if (node->kind == NODE_PREFIX) node = node->first;
  return node->kind == NODE_NUMBER || node->kind == NODE_TEXT || node->kind == NODE_TRUE ||
         node->kind == NODE_FALSE;
}

static bool may_repeat(Nodes items) {
  NODES_EACH (item, items) {
    if (items.count > MOST_ITEMS || !math_is_literal(item)) return true;
    for (const Node *later = item->next; later; later = later->next)
      if (span_same_text(item->span, later->span)) return true;
  }
  return false;
}

static const char *as_set(FormulaWriter *writer, const Node *collection) {
  if (node_is_name(collection, "bool")) return "\\{\\text{false}, \\text{true}\\}";
  /* x ∈ [0, n] would be read as an interval. */
  if (collection->kind == NODE_LIST && collection->items.count <= MOST_ITEMS)
    return math_bracket(writer, "\\{", math_list(writer, collection->items), "\\}");
  if (collection->kind == NODE_RANGE)
    return math_bracket(writer, "\\{", range_of_dots(writer, collection), "\\}");
  return phrase_within(writer, math_of(writer, collection), BINDS_MODULO);
}

const char *math_membership(FormulaWriter *writer, const Node *pattern, const Node *collection, bool counts) {
  const char *variable = math_of(writer, pattern).text;
  if (counts && collection->kind == NODE_LIST && may_repeat(collection->items))
    return equation_format(writer, "%s = %s", variable,
                           items_of(writer, collection->items, false, MOST_ITEMS));
  if (collection->kind != NODE_RANGE || collection->third)
    return equation_format(writer, "%s \\in %s", variable, as_set(writer, collection));
  const char *first = math_of(writer, collection->first).text;
  if (collection->second->kind == NODE_INFINITY)
    return equation_format(writer, "%s \\ge %s", variable, first);
  return equation_format(writer, "%s \\le %s " BREAK_RELATION "\\le %s", first, variable,
                         math_of(writer, collection->second).text);
}

const char *math_clauses(FormulaWriter *writer, Nodes clauses, bool counts) {
  Buffer out = {0};
  NODES_EACH (clause, clauses) {
    if (out.length) buffer_add(&out, ", " BREAK_COMMA "\\, ");
    if (clause->kind == NODE_FOR)
      buffer_add(&out, math_membership(writer, clause->first, clause->second, counts));
    if (clause->kind != NODE_FOR) buffer_add(&out, math_of(writer, clause->first).text);
    if (clause->kind == NODE_LET) buffer_format(&out, " = %s", math_of(writer, clause->second).text);
  }
  return equation_take(writer, &out);
}

const char *math_script(FormulaWriter *writer, const Node *node) {
  writer->script_depth++;
  const char *script = math_unbroken(writer, math_of(writer, node).text);
  writer->script_depth--;
  return script;
}

/* ---- Loops ---- */

/* Adds the clauses' variables to `bound`, and gives what that was. */
static const char *bind(FormulaWriter *writer, Nodes clauses) {
  const char *outer = writer->bound;
  NODES_EACH (clause, clauses) {
    if (clause->kind == NODE_IF) continue;
    const char *variable = math_script(writer, clause->first);
    writer->bound = writer->bound ? equation_format(writer, "%s, %s", writer->bound, variable) : variable;
  }
  return outer;
}

/* "e : x ∈ S", or with other words between them. */
static const char *comprehension(FormulaWriter *writer, const Node *element, const Node *value,
                                 const char *between, Nodes clauses) {
  const char *outer = bind(writer, clauses), *body = math_of(writer, element).text;
  if (value) body = equation_format(writer, "%s \\mapsto %s", body, math_of(writer, value).text);
  const char *text = equation_format(writer, "%s " BREAK_CLAUSE "%s %s", body, between,
                                     math_clauses(writer, clauses, *between == ':'));
  writer->bound = outer;
  return text;
}

/* NULL if they would be too wide. */
static const char *limits_of(FormulaWriter *writer, const char *symbol, Nodes clauses) {
  const Node *loop = clauses.head, *range = loop->second;
  size_t abbreviations = writer->abbreviations.count, letters = writer->letters.count;
  bool adds = symbol[1] != 'm',
       counts = adds && clauses.count == 1 && range->kind == NODE_RANGE && !range->third;
  writer->script_depth++;
  const char *limits =
      counts ? equation_format(writer, "_{%s = %s}^{%s}", math_script(writer, loop->first),
                               math_script(writer, range->first), math_script(writer, range->second))
             : equation_format(writer, "_{%s}", math_unbroken(writer, math_clauses(writer, clauses, adds)));
  if (!--writer->script_depth && math_width(limits) <= WIDEST_SCRIPT) return limits;
  writer->abbreviations.count = abbreviations;
  writer->letters.count = letters;
  return NULL;
}

Phrase math_operator(FormulaWriter *writer, const char *symbol, Nodes clauses, const Node *body) {
  const char *outer = bind(writer, clauses);
  const char *limits =
      !writer->script_depth && clauses.head->kind == NODE_FOR ? limits_of(writer, symbol, clauses) : NULL;
  Phrase inner = limits ? math_of(writer, body) : atom("");
  const char *term = symbol[1] == 'm' ? math_bracket(writer, "\\{", inner.text, "\\}")
                                      : phrase_after_sign(writer, inner, BINDS_OPERATOR);
  writer->bound = outer;
  if (limits)
    return (Phrase){equation_format(writer, "%s%s " BREAK_LAST_RESORT "%s", symbol, limits, term),
                    BINDS_OPERATOR};
  return atom(
      equation_format(writer, "%s%s", symbol,
                      math_bracket(writer, "(", comprehension(writer, body, NULL, ":", clauses), ")")));
}

/* ---- Calls ---- */

/* NULL unless the built-in function has a notation of its own for this one argument. */
static Phrase notation_for(FormulaWriter *writer, const char *name, const Node *argument) {
  static const char *const BRACKETS[][3] = {{"abs", "|", "|"},
                                            {"len", "|", "|"},
                                            {"floor", "\\lfloor ", "\\rfloor "},
                                            {"ceil", "\\lceil ", "\\rceil "}};
  if (argument->kind == NODE_GENERATOR) {
    if (is_among("sum product min max ", name, strlen(name)))
      return math_operator(writer, *name == 'p' ? "\\prod" : equation_format(writer, "\\%s", name),
                           argument->items, argument->first);
    if (!is_among("all any ", name, strlen(name))) return atom(NULL);
    return (Phrase){comprehension(writer, argument->first, NULL,
                                  name[1] == 'l' ? "\\text{ for all }" : "\\text{ for some }",
                                  argument->items),
                    BINDS_CLAUSE};
  }
  for (size_t i = 0; i < COUNT_OF(BRACKETS); i++)
    if (!strcmp(name, BRACKETS[i][0]))
      return atom(math_bracket(writer, BRACKETS[i][1], math_of(writer, argument).text, BRACKETS[i][2]));
  if (!strcmp(name, "set") && argument->kind == NODE_RANGE) return atom(as_set(writer, argument));
  if (!strcmp(name, "factorial"))
    return (Phrase){
        equation_format(writer, "%s!", phrase_within(writer, math_of(writer, argument), BINDS_ATOM)),
        BINDS_POWER};
  if (strcmp(name, "sqrt") != 0) return atom(NULL);
  const char *square = math_of(writer, argument).text;
  return (Phrase){math_width(square) <= WIDEST_FRACTION
                      ? equation_format(writer, "\\sqrt{%s}", math_unbroken(writer, square))
                      : equation_format(writer, "%s^{1/2}", math_bracket(writer, "(", square, ")")),
                  BINDS_POWER};
}

static Phrase call(FormulaWriter *writer, const Node *node) {
  const char *name =
      node->first->kind == NODE_NAME && !declaration_of(writer, node->first->text) ? node->first->text : NULL;
  Phrase special = name && node->items.count == 1 ? notation_for(writer, name, node->items.head) : atom(NULL);
  if (special.text) return special;
  const char *function = !name ? phrase_within(writer, math_of(writer, node->first), BINDS_ATOM)
                         : is_among("min max ", name, strlen(name)) ? equation_format(writer, "\\%s", name)
                                                                    : math_words(writer, name);
  return atom(equation_format(writer, "%s%s", function,
                              math_bracket(writer, "(", math_list(writer, node->items), ")")));
}

/* x[i][j] and x[i, j] alike. */
static const Node *add_indices(FormulaWriter *writer, Buffer *out, const Node *node) {
  if (node->kind != NODE_INDEX) return node;
  const Node *base = add_indices(writer, out, node->first);
  buffer_format(out, "%s%s", out->length ? ", " BREAK_COMMA : "", math_list(writer, node->items));
  return base;
}

static Phrase indexed(FormulaWriter *writer, const Node *node) {
  Buffer list = {0};
  writer->script_depth++;
  const Node *base = add_indices(writer, &list, node);
  writer->script_depth--;
  const char *indices = equation_take(writer, &list),
             *name = phrase_within(writer, math_of(writer, base), BINDS_ATOM);
  if (writer->script_depth || base->kind != NODE_NAME || strstr(name, "_{") ||
      math_width(indices) > WIDEST_INDEX)
    return atom(equation_format(writer, "%s%s", name, math_bracket(writer, "[", indices, "]")));
  return atom(equation_format(writer, "%s_{%s}", name, math_unbroken(writer, indices)));
}

/* ---- Operators ---- */

static Phrase quotient(FormulaWriter *writer, Phrase a, Phrase b) {
  const char *stacked =
      equation_format(writer, "\\frac{%s}{%s}", math_unbroken(writer, a.text), math_unbroken(writer, b.text));
  bool is_tall = strstr(stacked + 1, "\\frac") || strstr(stacked, "\\sum") || strstr(stacked, "\\prod") ||
                 strstr(stacked, "\\min_") || strstr(stacked, "\\max_");
  if (!writer->script_depth && !is_tall && math_width(stacked) <= WIDEST_FRACTION)
    return (Phrase){stacked, BINDS_POWER};
  return (Phrase){
      equation_format(
          writer, "%s " BREAK_PRODUCT "/ %s", phrase_within(writer, a, BINDS_PRODUCT),
          phrase_within(writer, b,
                        *b.text == '-' || !strncmp(b.text, "\\frac", 5) ? BINDS_ATOM + 1 : BINDS_POWER)),
      BINDS_PRODUCT};
}

static Phrase power(FormulaWriter *writer, Phrase base, const Node *node) {
  writer->script_depth++;
  const char *exponent = math_of(writer, node).text;
  writer->script_depth--;
  if (math_width(exponent) <= WIDEST_SCRIPT)
    return (Phrase){equation_format(writer, "%s^{%s}", phrase_within(writer, base, BINDS_ATOM),
                                    math_unbroken(writer, exponent)),
                    BINDS_POWER};
  return atom(equation_format(
      writer, "\\text{power}%s",
      math_bracket(writer, "(", equation_format(writer, "%s, " BREAK_COMMA "%s", base.text, exponent), ")")));
}

static Phrase infix(FormulaWriter *writer, Phrase a, const char *sign, Phrase b, Binding left, Binding right,
                    Binding result) {
  return (Phrase){equation_format(writer, "%s %s %s", phrase_within(writer, a, left), sign,
                                  phrase_within(writer, b, right)),
                  result};
}

static Phrase linked(FormulaWriter *writer, Phrase a, const Node *link, bool of_sets) {
  if (link->op == IR_POWER) return power(writer, a, link->first);
  Phrase b = math_of(writer, link->first);
  if (of_sets)
    return infix(writer, a, link->op == IR_ADD ? BREAK_SUM "\\cup" : BREAK_SUM "\\setminus", b,
                 BINDS_OPERATOR, BINDS_OPERATOR, BINDS_SUM);
  switch (link->op) {
  case IR_MULTIPLY: return phrase_multiply(writer, a, b);
  case IR_DIVIDE: return quotient(writer, a, b);
  case IR_FLOOR_DIVIDE:
    return atom(math_bracket(writer, "\\lfloor ", quotient(writer, a, b).text, "\\rfloor "));
  case IR_MODULO:
    return infix(writer, a, BREAK_SUM "\\text{ mod }", b, BINDS_POWER, BINDS_POWER, BINDS_MODULO);
  case IR_AND: return infix(writer, a, BREAK_COMMA "\\text{ and }", b, BINDS_AND, BINDS_AND, BINDS_AND);
  case IR_OR:
    return infix(writer, a, BREAK_CLAUSE "\\text{ or }", b, a.binding == BINDS_OR ? BINDS_OR : BINDS_RELATION,
                 BINDS_RELATION, BINDS_OR);
  default: return phrase_add(writer, a, b, link->op == IR_SUBTRACT);
  }
}

static Phrase chain(FormulaWriter *writer, const Node *node) {
  Phrase result = math_of(writer, node->first);
  bool of_sets = is_set(writer, node->first, 0);
  size_t count = 0;
  NODES_EACH (link, node->items) {
    if (count++ == MOST_LINKS)
      return (Phrase){equation_format(writer, "%s " BREAK_SUM "\\cdots", result.text), BINDS_CLAUSE};
    result = linked(writer, result, link, of_sets && link->op <= IR_SUBTRACT);
  }
  return result;
}

static Phrase comparison(FormulaWriter *writer, const Node *node) {
  static const char *const SIGNS[][2] = {
      {"=", "="},        {"\\ne", "\\ne"},       {"<", "\\subset"}, {"\\le", "\\subseteq"},
      {">", "\\supset"}, {"\\ge", "\\supseteq"}, {"\\in", "\\in"},  {"\\notin", "\\notin"}};
  Buffer out = {0};
  buffer_add(&out, phrase_within(writer, math_of(writer, node->first), BINDS_MODULO));
  NODES_EACH (link, node->items) {
    bool of_sets = is_set(writer, node->first, 0) || is_set(writer, link->first, 0);
    buffer_format(&out, " " BREAK_RELATION "%s %s", SIGNS[link->op - IR_EQUAL][of_sets],
                  link->op >= IR_IN ? as_set(writer, link->first)
                                    : phrase_within(writer, math_of(writer, link->first), BINDS_MODULO));
  }
  return (Phrase){equation_take(writer, &out), BINDS_RELATION};
}

static Phrase collection(FormulaWriter *writer, const Node *node) {
  bool is_loop = node->kind == NODE_COMPREHENSION,
       is_list = is_loop ? node->reducer == IR_REDUCE_LIST : node->kind == NODE_LIST;
  const char *inside = is_loop ? comprehension(writer, node->first, node->second, ":", node->items)
                               : items_of(writer, node->items, node->kind == NODE_MAP, MOST_ITEMS);
  if (node->kind == NODE_TUPLE) return atom(math_bracket(writer, "(", inside, ")"));
  if (is_list) return atom(math_bracket(writer, "[", *inside ? inside : "\\,", "]"));
  return atom(*inside ? math_bracket(writer, "\\{", inside, "\\}") : "\\emptyset");
}

Phrase math_of(FormulaWriter *writer, const Node *node) {
  node = math_settled(writer, node);
  if (math_truth(writer, node) >= 0) return atom(math_truth(writer, node) ? "\\text{true}" : "\\text{false}");
  switch (node->kind) {
  case NODE_NUMBER: return number(writer, node->text);
  case NODE_TEXT: return atom(math_words(writer, *node->text ? node->text : "\"\""));
  case NODE_NAME: return atom(math_name(writer, node->text));
  case NODE_INFINITY: return atom("\\infty");
  case NODE_PREFIX:
    if (node->op == IR_NEGATE) return phrase_add(writer, atom(""), math_of(writer, node->first), true);
    return (Phrase){equation_format(writer, "\\text{not } %s",
                                    phrase_within(writer, math_of(writer, node->first), BINDS_ATOM)),
                    BINDS_RELATION};
  case NODE_CHAIN: return chain(writer, node);
  case NODE_COMPARISON: return comparison(writer, node);
  case NODE_RANGE: return atom(math_bracket(writer, "[", range_of_dots(writer, node), "]"));
  case NODE_CONDITIONAL: return atom(math_abbreviate(writer, node, NULL, NULL));
  case NODE_LIST:
  case NODE_TUPLE:
  case NODE_SET:
  case NODE_MAP:
  case NODE_COMPREHENSION: return collection(writer, node);
  case NODE_GENERATOR:
    return (Phrase){comprehension(writer, node->first, NULL, ":", node->items), BINDS_CLAUSE};
  case NODE_INDEX: return indexed(writer, node);
  case NODE_FIELD:
    return atom(equation_format(writer, "%s.%s",
                                phrase_within(writer, math_of(writer, node->first), BINDS_ATOM),
                                math_name(writer, node->second->text)));
  case NODE_CALL: return call(writer, node);
  case NODE_NAMED:
    if (!node->second) return math_of(writer, node->first);
    return (Phrase){equation_format(writer, "%s = %s", math_name(writer, node->first->text),
                                    math_of(writer, node->second).text),
                    BINDS_RELATION};
  default:
    return (Phrase){math_words(writer, equation_source(writer, node->span)),
                    node->kind <= NODE_DOWN ? BINDS_ATOM : BINDS_SUM};
  }
}
