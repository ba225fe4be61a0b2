/* Definitions by cases. A textbook keeps them out of a formula, so an `if` in the middle of one gets a
 * letter. */
#include "runtime/report/equation/writer.h"

enum { WIDEST_LEFT_SIDE = 9, WIDTH_OF_WHERE = 3 };

static void add_case(FormulaWriter *writer, MathCases *cases, const char *value, const char *condition) {
  const char *word = !condition ? "otherwise" : cases->count ? "else if " : "if ";
  ARRAY_PUSH(cases, {value, equation_format(writer, "\\text{%s}%s", word, condition ? condition : "")});
}

/* `given` is the condition under which this value counts, or NULL. The first case that holds is taken. */
static void add_cases(FormulaWriter *writer, MathCases *cases, const Node *value, const char *given) {
  for (value = math_settled(writer, value); value->kind == NODE_CONDITIONAL;
       value = math_settled(writer, value->third)) {
    Phrase condition = math_of(writer, value->first);
    bool is_joined = given || math_settled(writer, value->second)->kind == NODE_CONDITIONAL;
    const char *own = phrase_within(writer, condition, is_joined ? BINDS_AND : BINDS_CLAUSE);
    add_cases(writer, cases, value->second,
              given ? equation_format(writer, "%s " BREAK_COMMA "\\text{ and } %s", given, own) : own);
  }
  add_case(writer, cases, math_of(writer, value).text, given);
}

const char *math_definition(FormulaWriter *writer, const char *left, const Node *value, const Node *guard,
                            const char *otherwise) {
  const Node *plain = math_settled(writer, value);
  bool is_condition =
      plain->kind == NODE_COMPARISON || (plain->kind == NODE_CHAIN && plain->items.tail->op >= IR_AND);
  if (is_condition && !guard)
    return equation_format(writer, "%s \\text{ means } " BREAK_SUM "%s", left, math_of(writer, plain).text);
  MathCases cases = {0};
  bool is_joined = plain->kind == NODE_CONDITIONAL;
  add_cases(writer, &cases, value,
            guard ? phrase_within(writer, math_of(writer, guard), is_joined ? BINDS_AND : BINDS_CLAUSE)
                  : NULL);
  if (guard) add_case(writer, &cases, otherwise, NULL);
  double taken = math_width(left) > WIDEST_LEFT_SIDE ? WIDEST_LEFT_SIDE : WIDTH_OF_WHERE + math_width(left);
  const char *right = cases.count == 1 ? cases.items->value
                                       : math_cases(writer, &cases, writer->page - taken - math_width("="));
  ARRAY_FREE(&cases);
  return equation_format(writer, "%s %s= %s", left, math_width(left) > WIDEST_LEFT_SIDE ? BREAK_RELATION : "",
                         right);
}

void math_add_abbreviation(FormulaWriter *writer, const char *left, const char *line) {
  for (size_t i = writer->first_abbreviation; i < writer->abbreviations.count; i++)
    if (!strcmp(writer->abbreviations.items[i].line, line)) return;
  ARRAY_PUSH(&writer->abbreviations, {left, line, NULL});
}

static bool is_free(const FormulaWriter *writer, const char *letter) {
  ARRAY_EACH (taken, &writer->letters)
    if (!strcmp(*taken, letter)) return false;
  ARRAY_EACH (used, &writer->used)
    if (equation_mentions(used->line, letter)) return false;
  return !equation_mentions(writer->rules, letter);
}

const char *math_new_letter(FormulaWriter *writer, const char *preferred) {
  const char *const letters[] = {preferred, "u", "v", "w", "y", "z", "h"};
  size_t i = !letters[0];
  while (i < COUNT_OF(letters) && !is_free(writer, letters[i])) i++;
  ARRAY_PUSH(&writer->letters, i < COUNT_OF(letters)
                                   ? letters[i]
                                   : equation_format(writer, "\\xi_{%zu}", writer->letters.count + 1));
  return ARRAY_LAST(&writer->letters);
}

const char *math_abbreviate(FormulaWriter *writer, const Node *value, const Node *guard,
                            const char *otherwise) {
  bool is_plain = !guard && !writer->bound;
  for (size_t i = writer->first_abbreviation; is_plain && i < writer->abbreviations.count; i++) {
    const Abbreviation *known = &writer->abbreviations.items[i];
    if (known->value && span_same_text(known->value->span, value->span)) return known->left;
  }
  const char *left = math_new_letter(writer, writer->preferred_letter);
  if (writer->bound) left = equation_format(writer, "%s(%s)", left, writer->bound);
  int depth = writer->script_depth;
  size_t place = writer->abbreviations.count; /* ahead of those that it uses */
  ARRAY_PUSH(&writer->abbreviations, {left, "", is_plain && writer->decision ? value : NULL});
  writer->script_depth = 0;
  const char *line = math_definition(writer, left, value, guard, otherwise);
  writer->abbreviations.items[place].line = line;
  writer->script_depth = depth;
  return left;
}
