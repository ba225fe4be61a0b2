#include "runtime/native/translate/term.h"

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/sets.h"
#include "runtime/value/text.h"

const Term TERM_UNHANDLED, TERM_ONE_CASE = {.code = "0", .count = 1};

const Term *term_new(Translator *t, Term term) {
  return arena_copy(&t->arena, &term, 1, sizeof term);
}

const Term *term_constant(Translator *t, Value value) {
  return term_new(t, (Term){.kind = TERM_CONSTANT, .value = translator_keep(t, value_retain(value))});
}

const Term *term_of_int(Translator *t, int64_t integer) {
  return term_new(t, (Term){.kind = TERM_CONSTANT, .value = translator_keep(t, value_of_int(integer))});
}

const Term *term_integer(Translator *t, const char *text, int64_t least, int64_t most) {
  if (least == most) return term_of_int(t, least);
  return term_new(t, (Term){.kind = TERM_INTEGER, .code = text, .least = least, .most = most});
}

const Term *term_ratio(Translator *t, const char *bits) {
  return term_new(t, (Term){.kind = TERM_RATIO, .code = bits});
}

const Term *term_bool(Translator *t, const char *truth) {
  return term_choice(t, truth, 0, arena_copy(&t->arena, (Value[]){VALUE_FALSE, VALUE_TRUE}, 2, sizeof(Value)),
                     2);
}

const Term *term_choice(Translator *t, const char *selector, int64_t first, const Value *values,
                        size_t count) {
  size_t same = 1;
  while (same < count && value_equal(values[same], values[0])) same++;
  if (same == count) return term_constant(t, values[0]);
  return term_new(
      t, (Term){.kind = TERM_CHOICE, .code = selector, .least = first, .values = values, .count = count});
}

const Term *term_items(Translator *t, ValueKind container, const Term *const *items, size_t count) {
  size_t constants = 0;
  while (constants < count && items[constants]->kind == TERM_CONSTANT) constants++;
  if (constants < count)
    return term_new(t, (Term){.kind = TERM_ITEMS,
                              .container = container,
                              .items = arena_copy(&t->arena, items, count, sizeof *items),
                              .count = count});
  Value *values = translator_new(t, count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = value_retain(items[i]->value);
  Value whole = translator_keep(t, (container == VALUE_TUPLE ? tuple_of : list_of)(values, count));
  return term_constant(t, container == VALUE_TEXT ? translator_keep(t, text_joined(whole)) : whole);
}

const Term *term_range(Translator *t, const Term *first, const Term *last, int64_t step) {
  const Term *const *ends = arena_copy(&t->arena, (const Term *[]){first, last}, 2, sizeof(Term *));
  return term_new(t, (Term){.kind = TERM_RANGE, .items = ends, .count = 2, .least = step});
}

bool values_have_shape_of(Value sample, const Value *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!value_same_shape(sample, values[i])) return false;
  return true;
}

ValueKind term_value_kind(const Term *term) {
  switch (term->kind) {
  case TERM_INTEGER:
  case TERM_RATIO: return VALUE_NUMBER;
  case TERM_ITEMS: return term->container;
  case TERM_STORED: return term->shape->container;
  case TERM_SET: return VALUE_SET;
  case TERM_RANGE: return VALUE_LIST;
  default: break;
  }
  size_t count;
  const Value *values = term_values(term, &count);
  INVARIANT(count);
  for (size_t i = 1; i < count; i++)
    if (value_kind(values[i]) != value_kind(values[0])) return VALUE_RANGE;
  return value_kind(values[0]);
}

static bool is_inline_number(Value value) {
  return value_is_number(value) && !value_is_pointer(value);
}

bool term_all_values(const Term *term, bool (*test)(Value value)) {
  size_t count;
  const Value *values = term_values(term, &count);
  for (size_t i = 0; i < count; i++)
    if (!test(values[i])) return false;
  return count;
}

bool term_is_integer(const Term *term) {
  return term->kind == TERM_INTEGER || term_all_values(term, value_is_small);
}

bool term_is_number(const Term *term) {
  return term->kind == TERM_INTEGER || term->kind == TERM_RATIO || term_all_values(term, is_inline_number);
}

const Term *term_convert(Translator *t, const Term *listed, Conversion convert, const void *context) {
  size_t count, good = 0, first_good = 0;
  const Value *values = term_values(listed, &count);
  int64_t *table = translator_new(t, 2 * count, sizeof *table), *failed = table + count;
  Term result = {.kind = TERM_INTEGER, .least = INT64_MAX, .most = INT64_MIN};
  for (size_t i = 0; i < count; i++) {
    if ((failed[i] = !convert(values[i], context, &table[i]))) continue;
    if (!good++) first_good = i;
    if (table[i] < result.least) result.least = table[i];
    if (table[i] > result.most) result.most = table[i];
  }
  if (!good) return emit_decline(t);
  if (good < count) emit_decline_if(t, "%s", code_of_lookup(t, listed->code, listed->least, failed, count));
  for (size_t i = 0; i < count; i++)
    if (failed[i]) table[i] = table[first_good];
  result.code = code_of_lookup(t, listed->code, listed->least, table, count);
  return term_new(t, result);
}

typedef struct PositionLookup {
  Pool pool;
  const int64_t *positions;
  bool must_be_there;
} PositionLookup;

static bool to_position(Value value, const void *context, int64_t *result) {
  const PositionLookup *search = context;
  size_t found = pool_find(&search->pool, value);
  *result = found == NOT_FOUND ? -1 : search->positions[found];
  return found != NOT_FOUND || !search->must_be_there;
}

const Term *term_position(Translator *t, const Term *listed, const Value *values, size_t count,
                          bool must_be_there) {
  int64_t *positions = translator_new(t, count, sizeof *positions);
  PositionLookup search = {.positions = positions, .must_be_there = must_be_there};
  for (size_t i = count; i--;) positions[pool_add(&search.pool, values[i])] = (int64_t)i;
  const Term *position = term_convert(t, listed, to_position, &search);
  pool_free(&search.pool);
  return position;
}

static bool to_integer(Value value, const void *context, int64_t *result) {
  (void)context;
  return value_is_number(value) && number_to_int64(value_number(value), result);
}

const Term *term_as_integer(Translator *t, const Term *term) {
  if (!term || term->kind == TERM_INTEGER) return term;
  if (term_is_listed(term)) return term_convert(t, term, to_integer, NULL);
  if (term->kind != TERM_RATIO) return emit_decline(t);
  if (term->denominator) {
    const Term *denominator = term_of_int(t, term->denominator);
    return term_within(t, numbers_divide(t, IR_MODULO, term->numerator, denominator), 0, 0)
               ? term_as_integer(t, numbers_divide(t, IR_FLOOR_DIVIDE, term->numerator, denominator))
               : NULL;
  }
  emit_decline_if(t, "!(%s & 1)", term->code);
  return term_integer(t, emit_value(t, "%s >> 1", term->code), NUMBER_SMALL_MIN, NUMBER_SMALL_MAX);
}

const Term *term_within(Translator *t, const Term *term, int64_t least, int64_t most) {
  term = term_as_integer(t, term);
  if (!term || (term->least >= least && term->most <= most)) return term;
  Term narrowed = *term;
  if (narrowed.least < least) narrowed.least = least;
  if (narrowed.most > most) narrowed.most = most;
  if (narrowed.least > narrowed.most) return emit_decline(t);
  emit_decline_if(t, "(u64)%s - %s > (u64)%s - %s", term->code, code_of_int(t, narrowed.least),
                  code_of_int(t, narrowed.most), code_of_int(t, narrowed.least));
  return term_new(t, narrowed);
}

static bool to_bits(Value value, const void *context, int64_t *result) {
  (void)context;
  *result = (int64_t)value.bits;
  return is_inline_number(value);
}

const char *term_number_bits(Translator *t, const Term *term) {
  if (!term) return NULL;
  if (term->kind == TERM_RATIO) return ratios_bits(t, term);
  const Term *bits = term_is_listed(term) ? term_convert(t, term, to_bits, NULL)
                                          : term_within(t, term, NUMBER_SMALL_MIN, NUMBER_SMALL_MAX);
  return !bits ? NULL : term_is_listed(term) ? bits->code : code(t, "(%s * 2 + 1)", bits->code);
}

static bool to_truth(Value value, const void *context, int64_t *result) {
  (void)context;
  *result = value_is_true(value);
  return value_is_bool(value);
}

const char *term_truth(Translator *t, const Term *term) {
  if (term) term = term_is_listed(term) ? term_convert(t, term, to_truth, NULL) : emit_decline(t);
  return term ? term->code : NULL;
}

const Term *term_as_range(Translator *t, const Term *constant) {
  if (!value_is_stored_as(constant->value, VALUE_RANGE)) return constant;
  Iterator integers = iterator_of(constant->value);
  iterator_free(&integers);
  if (!value_is_none(integers.owner) || !integers.remaining || integers.step < -INT32_MAX ||
      integers.step > INT32_MAX)
    return constant;
  return term_range(t, term_of_int(t, integers.next),
                    term_of_int(t, integers.next + integers.step * (int64_t)(integers.remaining - 1)),
                    integers.step);
}
