/* A decision's total with its mean written out, as in "5 + 1/4 × 16 + 3/4 × 0 = 9". */
#include "runtime/report/model/rows.h"

enum { MOST_TERMS = 4, MOST_OUTCOMES = 64 };

/* One term for each next state. */
typedef struct Mean {
  Value positions[MOST_TERMS]; /* borrowed */
  Number probabilities[MOST_TERMS];
  size_t count;
} Mean;

/* False if there are too many terms, an adversary or a split. */
static bool collect(Mean *mean, const Moves *moves, const Outcome *outcome, Number probability) {
  if (outcome->kind == OUTCOME_CERTAIN) {
    Value next = moves_position(moves, outcome);
    size_t term = 0;
    while (term < mean->count && !value_equal(mean->positions[term], next)) term++;
    if (term == MOST_TERMS || (value_kind(next) != VALUE_POSITION && !sum_is_empty(next))) return false;
    if (term == mean->count) mean->probabilities[mean->count++] = NUMBER_ZERO;
    mean->positions[term] = next;
    number_add_product(&mean->probabilities[term], probability, NUMBER_ONE);
    return true;
  }
  bool fits = outcome->kind == OUTCOME_CHANCE;
  EACH_BRANCH (branch, outcome) {
    Number both = fits ? number_multiply(probability, branch->probability) : NUMBER_NONE;
    fits = fits && collect(mean, moves, branch, both);
    number_release(both);
  }
  return fits;
}

/* A round has no row for an end, whose value is the same in all rounds. NUMBER_NONE on an error. */
static Number value_of_next(const StateRows *rows, Value next) {
  if (sum_is_empty(next)) return NUMBER_ZERO;
  const StateRow *row = rows->are_optimal ? NULL : rows_find(rows, next);
  if (row) return number_retain(row->basis);
  Result result;
  bool solved = solution_look_up(rows->solution, next, (Request){0}, &result);
  Number value = solved ? number_retain(result.lower) : NUMBER_NONE;
  result_free(&result);
  return value;
}

/* "1/4 × 16 + 3/4 × (-2)", or NULL unless that comes to `rest`: under `symmetry`, a round may know a next
 * state only by its mirror image. */
static const char *write_terms(const StateRows *rows, const Mean *mean, Number rest) {
  Buffer text = {0};
  Number sum = NUMBER_ZERO;
  bool is_known = true;
  for (size_t i = 0; i < mean->count; i++) {
    Number value = value_of_next(rows, mean->positions[i]);
    is_known = !number_is_none(value) && !number_is_infinite(value);
    if (!is_known) break;
    const char *factor = totals_number(rows->report, value);
    buffer_format(&text, *factor == '-' ? "%s%s × (%s)" : "%s%s × %s", i ? " + " : "",
                  report_term(rows->report, mean->probabilities[i]), factor);
    number_add_product(&sum, mean->probabilities[i], value);
    number_release(value);
  }
  is_known = is_known && number_equal(sum, rest);
  number_release(sum);
  const char *terms = document_take(rows->report->document, &text);
  return is_known ? terms : NULL;
}

const char *means_write(const StateRows *rows, const Moves *moves, const Outcome *root, Number amount,
                        Number rest, Number total) {
  Report *report = rows->report;
  Mean mean = {0};
  bool is_mean = root->size <= MOST_OUTCOMES && collect(&mean, moves, root, NUMBER_ONE) && mean.count > 1;
  const char *terms = is_mean ? write_terms(rows, &mean, rest) : NULL;
  for (size_t i = 0; i < mean.count; i++) number_release(mean.probabilities[i]);
  if (!terms) return NULL;
  Number discount = position_instance(rows->solution->subject)->discount;
  if (!number_equal(discount, NUMBER_ONE))
    terms = document_format(report->document, "%s (%s)", report_term(report, discount), terms);
  if (number_sign(amount))
    terms = document_format(report->document, "%s + %s", totals_number(report, amount), terms);
  return document_format(report->document, "%s %s %s", terms, totals_is_exact(report, total) ? "=" : "≈",
                         totals_number(report, total));
}
