/* Warns of an `==`, `!=` or `in` whose two sides have no candidate in common. */
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "lang/passes/candidates.h"
#include "support/spelling.h"

typedef struct ComparisonCheck {
  Problems *problems;
  StateOrigins origins;
  CodeOwner owner;
} ComparisonCheck;

typedef struct ComparedSide {
  const IrExpr *expr;
  bool of_elements; /* the right side of `in`, or what is compared with a list */
  PossibleValues candidates;
} ComparedSide;

/* ---- Whether two values can be equal ---- */

/* Whether one looks like a misspelling of the other. In a lookup only the case counts: it is normal to ask
 * whether "cut" is in a list that has "cat". */
static bool is_near(const char *a, const char *b, bool is_lookup) {
  return is_lookup ? strcasecmp(a, b) == 0 : spelling_nearest(a, &b, 1) != NULL;
}

static bool may_be_piece(const char *text, const PossibleValue *whole) {
  return whole->in_pieces && strstr(whole->text, text);
}

static bool may_be_equal(const PossibleValue *a, const PossibleValue *b) {
  if (a->kind != b->kind) return false;
  if (a->kind == CANDIDATE_MEMBER && a->member->enum_index != b->member->enum_index) return false;
  Precision precision = a->precision > b->precision ? a->precision : b->precision;
  if (precision == PRECISION_KIND) return true;
  if (a->kind == CANDIDATE_TEXT)
    return strcmp(a->text, b->text) == 0 || may_be_piece(a->text, b) || may_be_piece(b->text, a);
  if (precision == PRECISION_AS_WRITTEN) return true;
  return a->kind == CANDIDATE_MEMBER ? a->member == b->member
                                     : a->least <= b->greatest && b->least <= a->greatest;
}

static bool is_quoted_member(const PossibleValue *text, const PossibleValue *member) {
  return text->text && member->member && strcasecmp(text->text, member->member->name) == 0;
}

/* Texts that come from data or a start value may be changed by the author, so there only a likely misspelling
 * gets a warning. For a `def`'s parameter, only a member's name in quotes does. */
static bool may_meet(const PossibleValues *left, const PossibleValues *right, bool is_lookup) {
  if (left->unknown || right->unknown) return true;
  bool from_calls = left->from_calls || right->from_calls, may_change = from_calls, is_misspelt = false;
  ARRAY_EACH (a, &left->list)
    ARRAY_EACH (b, &right->list) {
      if (may_be_equal(a, b)) return true;
      is_misspelt |= is_quoted_member(a, b) || is_quoted_member(b, a);
      if (from_calls || a->kind != CANDIDATE_TEXT || b->kind != CANDIDATE_TEXT) continue;
      may_change |= a->precision == PRECISION_AS_WRITTEN || b->precision == PRECISION_AS_WRITTEN;
      is_misspelt |= is_near(a->text, b->text, is_lookup);
    }
  return may_change && !is_misspelt;
}

/* ---- The message ---- */

static void write_numbers(Buffer *out, const PossibleValue *numbers) {
  bool has_least = numbers->least != INT64_MIN, has_greatest = numbers->greatest != INT64_MAX;
  if (numbers->precision != PRECISION_EXACT || (!has_least && !has_greatest))
    buffer_add(out, "a number");
  else if (numbers->least == numbers->greatest)
    buffer_format(out, "%" PRId64, numbers->least);
  else if (has_least && has_greatest)
    buffer_format(out, "a number in %" PRId64 "..%" PRId64, numbers->least, numbers->greatest);
  else
    buffer_format(out, "a number of at %s %" PRId64, has_least ? "least" : "most",
                  has_least ? numbers->least : numbers->greatest);
}

static void write_candidate(Buffer *out, const PossibleValue *candidate) {
  enum { LONGEST = 40 };
  bool is_vague = candidate->precision == PRECISION_KIND;
  switch (candidate->kind) {
  case CANDIDATE_NUMBER: write_numbers(out, candidate); break;
  case CANDIDATE_BOOL: buffer_add(out, "`true` or `false`"); break;
  case CANDIDATE_DECISION: buffer_add(out, "a decision"); break;
  case CANDIDATE_MEMBER:
    buffer_format(out, is_vague ? "a member of the `enum` of `%s`" : "`%s`", candidate->member->name);
    break;
  case CANDIDATE_TEXT:
    is_vague = is_vague || strlen(candidate->text) > LONGEST || strpbrk(candidate->text, "\"\n");
    buffer_format(out, is_vague ? "a text" : "\"%s\"", candidate->text);
    break;
  }
}

static void describe(Diagnostic *warning, const ComparedSide *side) {
  enum { MOST_SHOWN = 8 };
  Buffer phrases[MOST_SHOWN + 1] = {0}, all = {0};
  size_t count = 0;
  for (size_t i = 0; i < side->candidates.list.count && count <= MOST_SHOWN; i++) {
    buffer_truncate(&phrases[count], 0);
    write_candidate(&phrases[count], &side->candidates.list.items[i]);
    size_t same = 0;
    while (strcmp(phrases[same].bytes, phrases[count].bytes) != 0) same++;
    count += same == count;
  }
  for (size_t i = 0; i < count; i++)
    buffer_format(&all, "%s%s", list_separator(i, count), i < MOST_SHOWN ? phrases[i].bytes : "…");
  diagnostic_context(warning, "%s`%.*s` is %s", side->of_elements ? "an element of " : "",
                     BRIEF_TEXT(side->expr->span), buffer_string(&all));
  for (size_t i = 0; i < COUNT_OF(phrases); i++) buffer_free(&phrases[i]);
  buffer_free(&all);
}

/* The candidate that is spelt most like a word, or NULL. */
static const PossibleValue *nearest(const PossibleValues *candidates, const char *word) {
  const PossibleValue *best = NULL;
  Spelling spelling = {.word = word};
  ARRAY_EACH (candidate, &candidates->list) {
    const char *name = candidate->member ? candidate->member->name : candidate->text;
    if (!name) continue;
    if (strcmp(name, word) == 0) return candidate;
    spelling_offer(&spelling, name);
    if (spelling.best == name) best = candidate;
  }
  return best;
}

static void advise(Diagnostic *warning, const ComparedSide *subject, const PossibleValue *given) {
  const PossibleValue *usual = &subject->candidates.list.items[0];
  const char *word = given->member ? given->member->name : given->text;
  const PossibleValue *meant = word ? nearest(&subject->candidates, word) : NULL;
  bool is_decimal = subject->expr->op == IR_BUILTIN && subject->expr->builtin == BUILTIN_DECIMAL;
  if (meant && meant->member)
    diagnostic_help(warning, "write `%s`%s", meant->member->name, given->text ? ", without quotes" : "");
  else if (meant)
    diagnostic_help(warning, "write \"%s\"%s", meant->text,
                    given->text ? ": every letter counts, and so does its case" : ", in quotes");
  else if (is_decimal)
    diagnostic_help(warning, "`decimal` gives a text: compare it with one in quotes, such as \"0.25\"");
  else if (usual->kind == CANDIDATE_BOOL)
    diagnostic_help(warning, "compare it with `true` or `false`, which are not numbers and have no quotes");
  else if (usual->kind == CANDIDATE_DECISION)
    diagnostic_help(warning, "write a decision as it is declared, without quotes, as in `stop` or `take(2)`");
  else if (usual->kind == CANDIDATE_NUMBER && given->kind != CANDIDATE_NUMBER)
    diagnostic_help(warning, "compare it with a number%s",
                    given->kind == CANDIDATE_TEXT ? ", without quotes" : "");
  else if (usual->kind == CANDIDATE_TEXT && given->kind != CANDIDATE_TEXT)
    diagnostic_help(warning, "compare it with one of those texts, in quotes");
  else
    diagnostic_help(warning, "compare it with a value that it can have%s",
                    usual->kind == CANDIDATE_NUMBER && subject->expr->op == IR_STATE ? ", or widen its domain"
                                                                                     : "");
}

static bool is_literal(const IrExpr *expr) {
  return expr->op <= IR_MEMBER;
}

static void report(ComparisonCheck *checker, const IrExpr *comparison, const ComparedSide *left,
                   const ComparedSide *right) {
  const ComparedSide *subject = is_literal(left->expr) ? right : left,
                     *other = subject == left ? right : left;
  const ComparedSide *first = right->of_elements ? left : subject, *second = first == left ? right : left;
  const char *result = comparison->op == IR_EQUAL || comparison->op == IR_IN ? ", so this is always false"
                                                                             : ", so this is always true";
  bool is_whole = right->expr == comparison->operands[1];
  Diagnostic *warning = problems_warning(
      checker->problems, comparison->span, "%s`%.*s` is never %s `%.*s`%s",
      first->of_elements ? "an element of " : "", BRIEF_TEXT(first->expr->span),
      right->of_elements ? "in" : "equal to", BRIEF_TEXT(second->expr->span), is_whole ? result : "");
  describe(warning, subject);
  if (!is_literal(other->expr)) describe(warning, other);
  advise(warning, subject, &other->candidates.list.items[0]);
}

/* ---- The pass ---- */

static ComparedSide side_of(const ComparisonCheck *checker, const IrExpr *expr, bool of_elements) {
  return (ComparedSide){expr, of_elements,
                        candidates_of(&checker->origins, (Origin){checker->owner, expr}, of_elements)};
}

/* Gives whether it warned. Two literals get no warning: their author is trying the operator out. */
static bool check_against(ComparisonCheck *checker, const IrExpr *comparison, const ComparedSide *left,
                          const IrExpr *other, bool of_elements) {
  if (is_literal(left->expr) && (is_literal(other) || other->op == IR_RANGE)) return false;
  ComparedSide right = side_of(checker, other, of_elements);
  bool is_futile = !may_meet(&left->candidates, &right.candidates, of_elements);
  if (is_futile) report(checker, comparison, left, &right);
  ARRAY_FREE(&right.candidates.list);
  return is_futile;
}

/* xs == ["a", "b"] */
static void check_listed_texts(ComparisonCheck *checker, const IrExpr *comparison, const IrExpr *whole,
                               const IrExpr *list) {
  if ((list->op != IR_LIST && list->op != IR_SET) || whole->op == list->op) return;
  ComparedSide elements = side_of(checker, whole, true);
  bool is_settled = elements.candidates.unknown;
  for (uint32_t i = 0; i < list->operand_count && !is_settled; i++)
    is_settled = list->operands[i]->op == IR_LITERAL &&
                 check_against(checker, comparison, &elements, list->operands[i], false);
  ARRAY_FREE(&elements.candidates.list);
}

/* In `x in ["a", "b"]` each text is meant to be one that `x` can be. A list of numbers may well have more. */
static void check_comparison(void *context, IrExpr *expr) {
  ComparisonCheck *checker = context;
  bool is_membership = expr->op == IR_IN || expr->op == IR_NOT_IN;
  if (!is_membership && expr->op != IR_EQUAL && expr->op != IR_NOT_EQUAL) return;
  for (int side = 0; side < 2 && !is_membership; side++)
    check_listed_texts(checker, expr, expr->operands[side], expr->operands[!side]);
  ComparedSide left = side_of(checker, expr->operands[0], false);
  const IrExpr *right = expr->operands[1];
  bool is_settled = left.candidates.unknown;
  if (is_membership && (right->op == IR_LIST || right->op == IR_SET)) {
    is_settled |= is_literal(left.expr);
    for (uint32_t i = 0; i < right->operand_count && !is_settled; i++)
      if (right->operands[i]->op != IR_INTEGER)
        is_settled = check_against(checker, expr, &left, right->operands[i], false);
  }
  if (!is_settled) check_against(checker, expr, &left, right, is_membership);
  ARRAY_FREE(&left.candidates.list);
}

void check_comparisons(const IrProgram *program, Problems *problems) {
  ComparisonCheck checker = {problems, state_origins_new(program), {0}};
  walk_program(program, &checker.owner, check_comparison, &checker);
  state_origins_free(&checker.origins);
}
