/* Loops over a set that need no loop. Where a pass reads only its element, and little else, the evaluator
   runs the loop on each element alone. A filter, `all`, `any` and `count` then take a mask; a sum, and a
   comprehension that moves the elements, take a few lookups. */
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

/* What the loop gives for each element alone, in the order of an ElementTable. */
typedef struct PassResults {
  const Term *set;
  Term which;
  const Value *values; /* VALUE_NONE for an error */
  size_t count;
} PassResults;

static ElementTable table_of(Translator *t, const PassResults *results, bool (*test)(Value value)) {
  int64_t *entries = translator_new(t, results->count, sizeof *entries);
  for (size_t i = 0; i < results->count; i++) entries[i] = test(results->values[i]);
  return (ElementTable){&results->which, entries};
}

static bool is_false(Value value) {
  return value.bits == VALUE_FALSE.bits;
}

static bool is_one(Value value) {
  return value.bits == NUMBER_ONE.bits;
}

static bool has_elements(Value set) {
  return !value_is_none(set) && collection_count(set);
}

static const Term *by_truth(Translator *t, const PassResults *results, bool any) {
  const Term *decisive = bits_select(t, results->set, table_of(t, results, any ? value_is_true : is_false));
  return term_bool(t, emit_value(t, "%s %s 0", bits_any(t, decisive), any ? "!=" : "=="));
}

static const Term *by_sum(Translator *t, const PassResults *results) {
  int64_t *entries = translator_new(t, results->count, sizeof *entries), least = 0, most = 0;
  int64_t denominator = ratios_denominator_of_values(results->values, results->count, 1);
  if (!denominator) return &TERM_UNHANDLED;
  bool counts = denominator == 1;
  for (size_t element = 0; element < results->count; element += results->which.count) {
    int64_t low = 0, high = 0;
    for (size_t i = element; i < element + results->which.count; i++) {
      if (value_is_none(results->values[i])) continue;
      if (!ratios_to_numerator(results->values[i], &denominator, &entries[i])) return &TERM_UNHANDLED;
      if (entries[i] < low) low = entries[i];
      if (entries[i] > high) high = entries[i];
    }
    if (__builtin_add_overflow(least, low, &least) || __builtin_add_overflow(most, high, &most))
      return &TERM_UNHANDLED;
    counts &= !low && high <= 1;
  }
  if (counts) return bits_count(t, bits_select(t, results->set, table_of(t, results, is_one)));
  const char *sum = bits_fold(t, results->set, (ElementTable){&results->which, entries}, true);
  return sum ? term_over(t, term_integer(t, emit_value(t, "%s", sum), least, most), denominator)
             : &TERM_UNHANDLED;
}

static const Term *by_union(Translator *t, const PassResults *results) {
  const Compound *elements = value_compound(results->set->value);
  Values all = {0};
  bool filters = true, one_each = true;
  for (size_t i = 0; i < results->count; i++) {
    size_t count = has_elements(results->values[i]) ? collection_count(results->values[i]) : 0;
    one_each &= count == 1;
    for (size_t k = 0; k < count; k++) {
      ARRAY_PUSH(&all, collection_at(results->values[i], k));
      filters &= value_equal(ARRAY_LAST(&all), elements->items[i / results->which.count]);
    }
  }
  Value reached = translator_keep(t, set_take(&all));
  if (filters)
    return one_each ? results->set : bits_select(t, results->set, table_of(t, results, has_elements));
  if (collection_count(reached) > MOST_SET_ELEMENTS) return &TERM_UNHANDLED;
  const Term *image =
      bits_image(t, results->set, &results->which, results->values, sets_universe(t, reached));
  bool one_to_one = one_each && collection_count(reached) == results->count;
  return image != &TERM_UNHANDLED && one_to_one ? term_as_image(t, image, results->set) : image;
}

/* False if that would take too long. */
static bool run_passes(Translator *t, const IrExpr *loop, PassResults *results) {
  size_t count = collection_count(results->set->value);
  if (tabulate_cases(t, loop) * (double)count > MOST_ELEMENT_CASES) return false;
  results->values = tabulate_loop(t, loop, bits_singletons(t, results->set->value), count, &results->which);
  results->count = count * results->which.count;
  return results->values;
}

static void decline_errors(Translator *t, const PassResults *results) {
  emit_decline_if(t, "%s", bits_any(t, bits_select(t, results->set, table_of(t, results, value_is_none))));
}

const Term *set_filter(Translator *t, const IrExpr *loop, const Term *set) {
  PassResults results = {.set = set};
  if (!run_passes(t, loop, &results)) return &TERM_UNHANDLED;
  bool may_fail = false;
  for (size_t i = 0; i < results.count; i++) {
    Value kept = results.values[i], element = value_compound(set->value)->items[i / results.which.count];
    may_fail |= value_is_none(kept);
    if (has_elements(kept) && (collection_count(kept) > 1 || !collection_contains(kept, element)))
      return &TERM_UNHANDLED;
  }
  if (may_fail) decline_errors(t, &results);
  return bits_select(t, set, table_of(t, &results, has_elements));
}

const Term *set_loop(Translator *t, const IrExpr *loop, const Term *set) {
  IrReducer reducer = loop->reducer;
  bool stops_early = reducer == IR_REDUCE_ALL || reducer == IR_REDUCE_ANY,
       adds = reducer == IR_REDUCE_SUM || reducer == IR_REDUCE_COUNT;
  if (set->kind != TERM_SET || !set->count ||
      !(stops_early || adds || (reducer == IR_REDUCE_SET && !loop->index)))
    return &TERM_UNHANDLED;
  PassResults results = {.set = set};
  if (!run_passes(t, loop, &results)) return &TERM_UNHANDLED;
  bool may_fail = false;
  for (size_t i = 0; i < results.count; i++) may_fail |= value_is_none(results.values[i]);
  /* An error may lie beyond the element that settles the matter. */
  if (stops_early) return may_fail ? &TERM_UNHANDLED : by_truth(t, &results, reducer == IR_REDUCE_ANY);
  const Term *result = adds ? by_sum(t, &results) : by_union(t, &results);
  if (may_fail && result != &TERM_UNHANDLED) decline_errors(t, &results);
  return result;
}
