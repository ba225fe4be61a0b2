/* The equation as a textbook prints it. Several decisions stand in one brace if they fit there; otherwise
   each gets a Q and a line of its own. Then come the states where the process ends, and the definitions. */
#include "runtime/report/equation/writer.h"

enum { ROOM_FOR_F = 5, WIDEST_ARGUMENT = 13, WIDEST_WEIGHT = 7, MOST_OUTCOMES = 10, MOST_ROWS = 24 };

/* ---- The next state, and amounts ---- */

/* The line's one `if` clause, or NULL. */
static const Node *guard_of(const Node *line) {
  return line->items.count == 1 && line->items.head->kind == NODE_IF ? line->items.head->first : NULL;
}

static int guard_truth(const FormulaWriter *writer, const Node *line) {
  return !line->items.count ? 1 : guard_of(line) ? math_truth(writer, guard_of(line)) : -1;
}

static const char *primed(FormulaWriter *writer, const char *name) {
  return equation_format(writer, strstr(name, "_{") ? "{%s}'" : "%s'", name);
}

static const char *primed_target(FormulaWriter *writer, const Node *target) {
  if (target->kind == NODE_NAME) return primed(writer, math_name(writer, target->text));
  Buffer out = {0};
  if (target->kind == NODE_TUPLE) {
    NODES_EACH (part, target->items)
      buffer_format(&out, "%s%s", out.length ? ", " : "", primed_target(writer, part));
    return math_bracket(writer, "(", equation_take(writer, &out), ")");
  }
  const Node *base = target;
  while (base->kind == NODE_INDEX) base = base->first;
  const char *name = math_name(writer, base->text);
  return equation_format(writer, "%s%s", primed(writer, name), math_of(writer, target).text + strlen(name));
}

/* For the lines that set parts of a state, or set it only in some passes. */
static void define_changes(FormulaWriter *writer, const Node *decision, const char *state, const char *next) {
  bool is_whole = false;
  NODES_EACH (line, decision->items) {
    if (!next_changes(line, state) || !guard_truth(writer, line)) continue;
    const char *change =
        math_definition(writer, primed_target(writer, line->first), line->second, NULL, NULL);
    if (guard_truth(writer, line) < 0)
      change = equation_format(writer, "%s " BREAK_CLAUSE "\\quad \\text{%s } %s", change,
                               line_of_kind(line->items, NODE_FOR) ? "for" : "if",
                               math_clauses(writer, line->items, false));
    is_whole |=
        guard_truth(writer, line) > 0 && line->first->kind == NODE_TUPLE && line->second->kind != NODE_TUPLE;
    math_add_abbreviation(writer, next, change);
  }
  if (!is_whole)
    math_add_abbreviation(writer, next,
                          equation_format(writer, "%s \\text{ is otherwise the same as } " BREAK_SUM "%s",
                                          next, math_name(writer, state)));
}

const char *math_next_state(FormulaWriter *writer, const Node *decision, const char *state) {
  const char *now = math_name(writer, state), *next = primed(writer, now);
  const Node *only = NULL;
  size_t count = 0;
  NODES_EACH (line, decision->items)
    if (next_changes(line, state) && guard_truth(writer, line) && !count++) only = line;
  if (!count) return now;
  const Node *value = count == 1 ? next_value(only, state) : NULL;
  bool is_sure = guard_truth(writer, only) > 0;
  if (!value || (!is_sure && !guard_of(only))) {
    define_changes(writer, decision, state, next);
  } else if (!is_sure || math_settled(writer, value)->kind == NODE_CONDITIONAL) {
    math_add_abbreviation(writer, next,
                          math_definition(writer, next, value, is_sure ? NULL : guard_of(only), now));
  } else {
    const char *plain = math_of(writer, value).text;
    if (math_width(plain) <= WIDEST_ARGUMENT) return plain;
    math_add_abbreviation(writer, next, equation_format(writer, "%s = %s", next, plain));
  }
  return next;
}

Phrase math_amount(FormulaWriter *writer, const Node *line, const char *otherwise) {
  int truth = guard_truth(writer, line);
  writer->preferred_letter = line->kind == NODE_COST ? "c" : "r";
  Phrase amount = !truth      ? (Phrase){"", BINDS_ATOM}
                  : truth > 0 ? math_of(writer, line->first)
                  : guard_of(line)
                      ? (Phrase){math_abbreviate(writer, line->first, guard_of(line), otherwise), BINDS_ATOM}
                      : math_operator(writer, "\\sum", line->items, line->first);
  writer->preferred_letter = NULL;
  return amount;
}

/* ---- Draws ---- */

static Phrase total_from(FormulaWriter *writer, const Node *first, bool with_discount);

static const Node *next_draw(const Node *line) {
  while (line && !line_is_draw(line)) line = line->next;
  return line;
}

static bool is_truth(const Node *node) {
  return node->kind == NODE_TRUE || node->kind == NODE_FALSE;
}

static bool rebinds(const Node *node, const char *name) {
  if (!node) return false;
  if ((node->kind == NODE_FOR && equation_mentions(node->first, name)) ||
      (node->kind == NODE_LET && equation_mentions(node, name)))
    return true;
  NODES_EACH (item, node->items)
    if (rebinds(item, name)) return true;
  return rebinds(node->first, name) || rebinds(node->second, name) || rebinds(node->third, name);
}

/* A probability as it stands, or by its name if it is wide or has cases. */
static Phrase weight_of(FormulaWriter *writer, const char *name, const Node *probability) {
  bool has_cases = probability->kind == NODE_CONDITIONAL;
  Phrase given = has_cases ? (Phrase){0} : math_of(writer, probability);
  if (!has_cases && math_width(given.text) <= WIDEST_WEIGHT) return given;
  math_add_abbreviation(writer, name,
                        has_cases ? math_definition(writer, name, probability, NULL, NULL)
                                  : equation_format(writer, "%s = %s", name, given.text));
  return (Phrase){name, BINDS_ATOM};
}

/* p f(x + 1) + (1 - p) f(x - 1), for a last draw of true or false. It has no text if that would need
   definitions of its own for each outcome. */
static Phrase written_out(FormulaWriter *writer, const Node *draw, bool with_discount) {
  const Node *outcomes = draw->second, *one = outcomes->items.head;
  bool is_chance = draw->kind == NODE_CHANCE;
  Phrase result = {NULL, BINDS_ATOM};
  if (draw->first->kind != NODE_NAME || draw->third || next_draw(draw->next) ||
      rebinds(writer->decision, draw->first->text) || outcomes->kind != (is_chance ? NODE_MAP : NODE_LIST) ||
      outcomes->items.count != (is_chance ? 4 : 2) || !is_truth(one) ||
      !is_truth(is_chance ? one->next->next : one->next))
    return result;
  size_t abbreviations = writer->abbreviations.count, letters = writer->letters.count;
  Phrase terms[2];
  const Node *keys[2];
  for (size_t i = 0; i < 2; i++, one = is_chance ? one->next->next : one->next) {
    writer->drawn = draw->first->text;
    writer->drawn_is_true = one->kind == NODE_TRUE;
    terms[i] = total_from(writer, draw->next, with_discount);
    writer->drawn = NULL;
    keys[i] = one;
  }
  if (writer->abbreviations.count > abbreviations) {
    writer->abbreviations.count = abbreviations;
    writer->letters.count = letters;
    return result;
  }
  for (size_t i = 0; is_chance && i < 2; i++) {
    const char *name =
        equation_format(writer, "\\operatorname{Pr}(%s%s)", keys[i]->kind == NODE_TRUE ? "" : "\\text{not } ",
                        math_script(writer, draw->first));
    terms[i] = phrase_multiply(writer, weight_of(writer, name, keys[i]->next), terms[i]);
  }
  if (is_chance) return phrase_add(writer, terms[0], terms[1], false);
  result.text = equation_format(
      writer, "%s%s", writer->model->objective.maximize ? "\\min" : "\\max",
      math_bracket(writer, "\\{",
                   equation_format(writer, "%s, " BREAK_COMMA "\\, %s", terms[0].text, terms[1].text),
                   "\\}"));
  return result;
}

/* The subscript of an operator: the whole condition if it fits, and else only the variables. */
static const char *subscript(FormulaWriter *writer, const char *variables, const char *condition,
                             bool *fits) {
  *fits = math_width(condition) <= WIDEST_SCRIPT && !strstr(condition, "\\sum") &&
          !strstr(condition, "\\min_") && !strstr(condition, "\\max_");
  const char *shown = math_unbroken(writer, *fits ? condition : variables);
  return math_width(shown) <= writer->page / 2.0 ? equation_format(writer, "_{%s}", shown) : "";
}

/* \sum or \max over the outcomes. */
static const char *over_outcomes(FormulaWriter *writer, const char *symbol, const Node *draw) {
  const Node *outcomes = draw->second;
  const char *variable = math_script(writer, draw->first);
  bool is_chance = draw->kind == NODE_CHANCE, fits;
  if (is_chance && outcomes->kind == NODE_RANGE && !outcomes->third)
    return equation_format(writer, "\\sum_{%s = %s}^{%s}", variable, math_script(writer, outcomes->first),
                           math_script(writer, outcomes->second));
  const char *condition = math_membership(writer, draw->first, outcomes, is_chance);
  if (!is_chance && draw->third)
    condition =
        equation_format(writer, "%s, " BREAK_CLAUSE "\\, %s", condition, math_of(writer, draw->third).text);
  const char *script = subscript(writer, variable, condition, &fits);
  if (!fits) math_add_abbreviation(writer, variable, condition);
  return equation_format(writer, "%s%s", symbol, script);
}

/* Pr(x), with its definition, for a draw that has no `with`. */
static const char *probability_of(FormulaWriter *writer, const Node *draw, const char *name) {
  const Node *outcomes = draw->second;
  const char *variable = math_of(writer, draw->first).text, *line;
  MathCases cases = {0};
  for (const Node *key = outcomes->kind == NODE_MAP ? outcomes->items.head : NULL; key;
       key = key->next->next) {
    /* Keys that are worked out may be equal, and their chances then add up. */
    if (!math_is_literal(key)) break;
    ARRAY_PUSH(&cases, {math_of(writer, key->next).text,
                        equation_format(writer, "\\text{if } %s = %s", variable, math_of(writer, key).text)});
  }
  if (cases.count && 2 * cases.count == outcomes->items.count && cases.count <= MOST_OUTCOMES)
    line = equation_format(writer, "%s = %s", name,
                           math_cases(writer, &cases, writer->page - 5 - math_width(name)));
  else
    line = equation_format(writer,
                           "%s \\text{ is the chance of } " BREAK_SUM "\\text{drawing } %s " BREAK_COMMA
                           "\\text{ from } %s",
                           name, variable, math_of(writer, outcomes).text);
  ARRAY_FREE(&cases);
  return line;
}

/* The number of equally likely outcomes, if the text shows it; else NULL. */
static const char *outcome_count(FormulaWriter *writer, const Node *outcomes) {
  if (node_is_name(outcomes, "bool")) return "2";
  if (outcomes->kind == NODE_LIST) return equation_format(writer, "%u", outcomes->items.count);
  if (outcomes->kind != NODE_RANGE || outcomes->third) return NULL;
  if (strstr(equation_source(writer, span_join(outcomes->first->span, outcomes->second->span)), "/"))
    return NULL; /* 1..n / 2 may stop short */
  Phrase first = math_of(writer, outcomes->first), last = math_of(writer, outcomes->second);
  if (!strcmp(first.text, "1")) return last.text;
  return phrase_add(writer, strcmp(first.text, "0") ? phrase_add(writer, last, first, true) : last,
                    (Phrase){"1", BINDS_ATOM}, false)
      .text;
}

static Phrase expectation(FormulaWriter *writer, const Node *draw, bool with_discount) {
  const char *count = draw->third ? NULL : outcome_count(writer, draw->second);
  const char *variable = math_script(writer, draw->first),
             *sum = equation_format(writer, "\\sum_{%s}", variable);
  Phrase weight = {
      equation_format(writer,
                      draw->first->kind == NODE_TUPLE ? "\\operatorname{Pr}%s" : "\\operatorname{Pr}(%s)",
                      variable),
      BINDS_ATOM};
  if (count || draw->third) sum = over_outcomes(writer, "\\sum", draw);
  if (count) sum = equation_format(writer, "\\frac{1}{%s} %s", math_unbroken(writer, count), sum);
  if (!count && !draw->third)
    math_add_abbreviation(writer, weight.text, probability_of(writer, draw, weight.text));
  if (draw->third) weight = weight_of(writer, weight.text, draw->third);
  Phrase rest = total_from(writer, draw->next, with_discount);
  if (rest.binding < BINDS_OPERATOR || *rest.text == '-')
    rest = (Phrase){math_bracket(writer, "[", rest.text, "]"), BINDS_ATOM};
  return (Phrase){equation_format(writer, "%s " BREAK_LAST_RESORT "%s", sum,
                                  count ? rest.text : phrase_multiply(writer, weight, rest).text),
                  BINDS_OPERATOR};
}

static Phrase after_draw(FormulaWriter *writer, const Node *draw, bool with_discount) {
  Phrase result = written_out(writer, draw, with_discount);
  if (result.text) return result;
  if (draw->kind == NODE_CHANCE) return expectation(writer, draw, with_discount);
  const char *symbol = over_outcomes(writer, writer->model->objective.maximize ? "\\min" : "\\max", draw);
  result = total_from(writer, draw->next, with_discount);
  return (Phrase){equation_format(writer, "%s " BREAK_LAST_RESORT "%s", symbol,
                                  result.binding < BINDS_OPERATOR || *result.text == '-'
                                      ? math_bracket(writer, "\\{", result.text, "\\}")
                                      : result.text),
                  BINDS_OPERATOR};
}

/* In a sum, what is paid before a draw stands before it, and so does the discount if nothing is paid after.
 */
static Phrase total_from(FormulaWriter *writer, const Node *first, bool with_discount) {
  const Node *decision = writer->decision, *draw = next_draw(first);
  IrTotal total = writer->model->objective.total;
  bool adds = total == IR_TOTAL_SUM || total == IR_TOTAL_AVERAGE;
  if (!draw) return phrase_total(writer, decision, adds ? first : decision->items.head, with_discount);
  if (!adds) return after_draw(writer, draw, with_discount);
  bool discounts_now = with_discount && !line_of_kind(decision->items, NODE_FINISH);
  for (const Node *line = draw; line; line = line->next)
    discounts_now &= line->kind != NODE_COST && line->kind != NODE_REWARD;
  Phrase before = phrase_amounts(writer, decision, first, draw),
         rest = after_draw(writer, draw, with_discount && !discounts_now);
  return phrase_add(writer, before, discounts_now ? phrase_discounted(writer, rest) : rest, false);
}

/* ---- Decisions ---- */

typedef struct Alternative {
  const char *name, *value;
  const char *condition; /* may be empty */
  bool chooses;          /* among its arguments, to which the condition may refer */
  size_t abbreviations_end;
} Alternative;

typedef ARRAY(Alternative) Alternatives;

/* Adds a `let` or a `def` to the abbreviations, ahead of those that it needs. */
static void define(FormulaWriter *writer, const Node *line) {
  const char *left = math_of(writer, line->first).text, *clauses = "";
  const Node *value = line->second ? line->second : line->items.tail->first;
  size_t place = writer->abbreviations.count;
  ARRAY_PUSH(&writer->abbreviations, {left, "", NULL});
  if (line->kind == NODE_DEF)
    left = equation_format(writer, "%s%s", left,
                           math_bracket(writer, "(", math_list(writer, line->third->items), ")"));
  bool is_table = line->kind == NODE_LET && line->first->kind == NODE_NAME && !strstr(left, "_{") &&
                  value->kind == NODE_COMPREHENSION && value->second && value->first->kind == NODE_NAME;
  if (is_table) {
    left = equation_format(writer, "%s_{%s}", left, math_script(writer, value->first));
    clauses = equation_format(writer, " " BREAK_CLAUSE "\\quad \\text{for } %s",
                              math_clauses(writer, value->items, false));
  }
  const char *definition = math_definition(writer, left, is_table ? value->second : value, NULL, NULL);
  writer->abbreviations.items[place].line = equation_format(writer, "%s%s", definition, clauses);
  NODES_EACH (inner, line->items)
    if (inner->kind == NODE_LET) define(writer, inner);
}

static void define_lets(FormulaWriter *writer, const Node *block) {
  NODES_EACH (line, block->items)
    if (line->kind == NODE_LET) define(writer, line);
}

/* Ranges that do not fit under the operator go to `conditions`. A value that would have to be broken inside
   its braces gets a name. */
static const char *best_over(FormulaWriter *writer, Nodes choices, const char *value, Buffer *conditions) {
  Buffer list = {0};
  NODES_EACH (choice, choices)
    buffer_format(&list, "%s%s", list.length ? ", " : "", math_script(writer, choice->first));
  const char *variables = equation_take(writer, &list), *ranges = math_clauses(writer, choices, false);
  bool fits;
  const char *best = equation_format(writer, "%s%s", writer->model->objective.maximize ? "\\max" : "\\min",
                                     subscript(writer, variables, ranges, &fits));
  if (!fits) buffer_add(conditions, ranges);
  const char *whole = equation_format(writer, "%s %s", best, math_bracket(writer, "\\{", value, "\\}"));
  if (math_width(whole) <= writer->page - ROOM_FOR_F) return whole;
  const char *name = math_new_letter(writer, "G");
  if (math_width(variables) <= WIDEST_SCRIPT)
    name =
        equation_format(writer, choices.count == 1 && *variables == '(' ? "%s%s" : "%s(%s)", name, variables);
  ARRAY_PUSH(&writer->abbreviations, {0});
  Abbreviation *own = writer->abbreviations.items + writer->first_abbreviation;
  memmove(own + 1, own, (writer->abbreviations.count - 1 - writer->first_abbreviation) * sizeof *own);
  *own = (Abbreviation){name, equation_format(writer, "%s = %s", name, value), NULL};
  return equation_format(writer, "%s %s", best, name);
}

static Alternative alternative_of(FormulaWriter *writer, const Node *decision) {
  writer->decision = decision;
  writer->first_abbreviation = writer->abbreviations.count;
  Nodes choices = decision->third->items;
  Phrase value = total_from(writer, decision->items.head, true);
  Buffer conditions = {0};
  if (choices.count) value.text = best_over(writer, choices, value.text, &conditions);
  bool is_alone = !conditions.length && nodes_count(decision->items, NODE_WHEN) == 1;
  NODES_EACH (line, decision->items)
    if (line->kind == NODE_WHEN)
      buffer_format(&conditions, "%s%s", conditions.length ? " " BREAK_CLAUSE "\\text{ and } " : "",
                    phrase_within(writer, math_of(writer, line->first), is_alone ? BINDS_CLAUSE : BINDS_AND));
  define_lets(writer, decision);
  writer->decision = NULL;
  writer->first_abbreviation = 0;
  return (Alternative){math_words(writer, decision->first->text), value.text,
                       equation_take(writer, &conditions), choices.count, writer->abbreviations.count};
}

/* ---- The layout ---- */

typedef struct Display {
  FormulaWriter *writer;
  Equation *equation;
  Buffer rows;
} Display;

static void end_display(Display *display) {
  buffer_truncate(&display->rows, display->rows.length - strlen(" \\\\\n"));
  ARRAY_PUSH(&display->equation->displays,
             equation_format(display->writer, "\\begin{aligned}\n%s\n\\end{aligned}",
                             equation_take(display->writer, &display->rows)));
}

static void add_line(Display *display, bool is_indented, const char *math) {
  size_t rows = 0;
  for (const char *at = buffer_string(&display->rows); *at; at++) rows += *at == '\n';
  if (rows >= MOST_ROWS) end_display(display);
  math_add_rows(display->writer, &display->rows, is_indented ? "& \\quad " : "& ", math,
                display->writer->page - is_indented);
}

static void add_abbreviations(Display *display, bool is_indented, const Abbreviation *first, size_t count) {
  for (size_t i = 0; i < count; i++)
    add_line(display, is_indented,
             equation_format(display->writer, "\\text{%s } %s", i ? "and" : "where", first[i].line));
}

static void add_alternative(Display *display, const char *left, const Alternative *alternative) {
  FormulaWriter *writer = display->writer;
  const char *right = equation_format(writer, "= %s", alternative->value);
  const char *line = equation_format(writer, "%s " BREAK_PRODUCT "%s", left, right);
  bool is_split = math_width(line) > writer->page && math_width(right) <= writer->page - 1;
  if (is_split) add_line(display, false, left);
  if (is_split) line = equation_format(writer, "\\quad %s", right);
  const char *condition = equation_format(writer, "\\text{%s } %s",
                                          alternative->chooses ? "subject to" : "if", alternative->condition);
  const char *both = equation_format(writer, "%s \\quad %s", line, condition);
  bool is_apart = *alternative->condition && math_width(both) > writer->page;
  add_line(display, false, is_apart || !*alternative->condition ? line : both);
  if (is_apart) add_line(display, true, condition);
}

/* Whether two decisions give one symbol different meanings. */
static bool symbols_clash(const FormulaWriter *writer, const Alternatives *alternatives) {
  const Abbreviation *all = writer->abbreviations.items;
  for (size_t k = 1; k < alternatives->count; k++)
    for (size_t i = alternatives->items[k - 1].abbreviations_end;
         i < alternatives->items[k].abbreviations_end; i++)
      for (size_t earlier = 0; earlier < alternatives->items[k - 1].abbreviations_end; earlier++)
        if (!strcmp(all[earlier].left, all[i].left)) return true;
  return false;
}

static bool add_in_one_brace(Display *display, const char *left, const char *best,
                             const Alternatives *alternatives) {
  FormulaWriter *writer = display->writer;
  MathCases cases = {0};
  ARRAY_EACH (each, alternatives)
    ARRAY_PUSH(&cases, {each->value, equation_format(writer, "%s%s%s", each->name,
                                                     !*each->condition ? ""
                                                     : each->chooses   ? "\\text{, with } "
                                                                       : "\\text{, if } ",
                                                     each->condition)});
  bool is_split = !math_cases_fit(&cases, writer->page - math_width(left) - math_width(best));
  double width = writer->page - (is_split ? 1 : math_width(left)) - math_width(best);
  bool fits = math_cases_fit(&cases, width) && !symbols_clash(writer, alternatives);
  if (fits) {
    if (is_split) add_line(display, false, left);
    add_line(
        display, is_split,
        equation_format(writer, "%s %s %s", is_split ? "" : left, best, math_cases(writer, &cases, width)));
    add_abbreviations(display, true, writer->abbreviations.items, writer->abbreviations.count);
  }
  ARRAY_FREE(&cases);
  return fits;
}

static void add_by_name(Display *display, const char *opening, const Alternatives *alternatives) {
  FormulaWriter *writer = display->writer;
  Buffer names = {0};
  ARRAY_EACH (each, alternatives)
    buffer_format(&names, "%sQ_{%s}", names.length ? ", " BREAK_COMMA : "", each->name);
  add_line(display, false,
           equation_format(writer, "%s %s", opening,
                           math_bracket(writer, "\\{", equation_take(writer, &names), "\\}")));
  size_t done = 0;
  ARRAY_EACH (each, alternatives) {
    add_alternative(display, equation_format(writer, "Q_{%s}", each->name), each);
    if (each->abbreviations_end > done)
      add_abbreviations(display, true, writer->abbreviations.items + done, each->abbreviations_end - done);
    done = each->abbreviations_end;
  }
}

static void add_decisions(Display *display, const char *f) {
  FormulaWriter *writer = display->writer;
  IrObjective objective = writer->model->objective;
  Alternatives alternatives = {0};
  NODES_EACH (line, writer->rules->items)
    if (line->kind == NODE_DECISION) ARRAY_PUSH(&alternatives, alternative_of(writer, line));
  const char *left = equation_format(writer, "%s%s", objective.total == IR_TOTAL_AVERAGE ? "g + " : "", f);
  const char *best = objective.maximize ? "= \\max" : "= \\min";
  if (alternatives.count == 1) {
    add_alternative(display, left, alternatives.items);
    add_abbreviations(display, true, writer->abbreviations.items, writer->abbreviations.count);
  } else if (!alternatives.count || !add_in_one_brace(display, left, best, &alternatives)) {
    add_by_name(display, equation_format(writer, "%s " BREAK_RELATION "%s", left, best), &alternatives);
  }
  ARRAY_FREE(&alternatives);
}

static void add_terminals(Display *display, const char *f) {
  FormulaWriter *writer = display->writer;
  size_t count = 0;
  NODES_EACH (line, writer->rules->items) {
    if (line->kind != NODE_TERMINAL) continue;
    writer->abbreviations.count = 0;
    const char *value = phrase_total(writer, line, line->items.head, false).text;
    add_line(display, false,
             equation_format(writer, "\\text{%s } %s = %s " BREAK_CLAUSE "\\quad \\text{if } %s",
                             count++ ? "or else" : "except that", f, value,
                             math_of(writer, line->first).text));
    define_lets(writer, line);
    add_abbreviations(display, true, writer->abbreviations.items, writer->abbreviations.count);
  }
}

static void add_definitions(Display *display) {
  FormulaWriter *writer = display->writer;
  Buffer params = {0};
  writer->abbreviations.count = 0;
  ARRAY_EACH (used, &writer->used) {
    if (used->line->kind != NODE_PARAM) define(writer, used->line);
    if (used->value)
      buffer_format(&params, "%s%s = %s", params.length ? ", " BREAK_CLAUSE "\\quad " : "",
                    math_name(writer, used->line->first->text), math_of(writer, used->value).text);
  }
  if (params.length) math_add_abbreviation(writer, "", equation_take(writer, &params));
  for (size_t i = 0; i < writer->abbreviations.count; i++)
    add_line(
        display, false,
        equation_format(writer, "\\text{%s } %s", i ? "and" : "with", writer->abbreviations.items[i].line));
}

/* Whether each decision that goes on adds or takes 1. */
static bool counts_stages(const FormulaWriter *writer, const char *state) {
  size_t steps[2] = {0}, decisions = 0;
  NODES_EACH (decision, writer->rules->items) {
    if (decision->kind != NODE_DECISION || line_of_kind(decision->items, NODE_FINISH)) continue;
    decisions++;
    NODES_EACH (line, decision->items) {
      const Node *value = line->items.count ? NULL : next_value(line, state);
      const Node *link =
          value && value->kind == NODE_CHAIN && node_is_name(value->first, state) ? value->items.head : NULL;
      if (link && !link->next && link->op <= IR_SUBTRACT && link->first->kind == NODE_NUMBER &&
          !strcmp(link->first->text, "1"))
        steps[link->op == IR_ADD]++;
    }
  }
  return decisions && (steps[0] == decisions || steps[1] == decisions);
}

void equation_as_latex(FormulaWriter *writer, Equation *equation) {
  const IrModel *model = writer->model;
  for (size_t i = 0; model->state_count > 1 && i < model->state_count && !writer->stage; i++)
    if (counts_stages(writer, model->states[i]->name)) writer->stage = model->states[i]->name;
  Display display = {writer, equation, {0}};
  const char *f = phrase_f(writer, NULL).text;
  add_decisions(&display, f);
  add_terminals(&display, f);
  add_definitions(&display);
  end_display(&display);
}
