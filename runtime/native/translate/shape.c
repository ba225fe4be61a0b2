/* Finding the shape of a term, and one that two shapes share. */
#include "runtime/native/translate/shape.h"

#include <math.h>

#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/sorted.h"
#include "runtime/native/translate/term.h"

const Shape *shape_new(Translator *t, Shape shape) {
  return arena_copy(&t->arena, &shape, 1, sizeof shape);
}

static const Shape *shape_of_integers(Translator *t, int64_t least, int64_t most) {
  return shape_new(t, (Shape){.kind = SHAPE_INTEGER, .cells = 1, .least = least, .most = most});
}

const Shape *shape_of_set(Translator *t, Value universe) {
  size_t count = collection_count(universe);
  if (count > MOST_SET_ELEMENTS) return NULL;
  return shape_new(t, (Shape){.kind = SHAPE_SET,
                              .cells = (count + LAYOUT_SET_BITS - 1) / LAYOUT_SET_BITS,
                              .universe = universe});
}

const Shape *shape_of_sequence(Translator *t, ValueKind container, int64_t least, int64_t most,
                               const Shape *element) {
  if (most > MOST_CELLS || (most && !element)) return NULL;
  Shape shape = {.kind = SHAPE_SEQUENCE,
                 .container = container,
                 .least = least,
                 .most = most,
                 .element = most ? element : NULL};
  shape.cells = shape_length_varies(&shape) + (most ? (size_t)most * element->cells : 0);
  return shape.cells <= MOST_CELLS ? shape_new(t, shape) : NULL;
}

const Shape *shape_of_record(Translator *t, Value keys, const Shape *const *parts, size_t count) {
  Shape shape = {.kind = SHAPE_RECORD,
                 .container = value_is_none(keys) ? VALUE_TUPLE : VALUE_MAP,
                 .universe = keys,
                 .parts = parts,
                 .count = count};
  for (size_t i = 0; i < count; i++) {
    if (!parts[i]) return NULL;
    shape.cells += parts[i]->cells;
  }
  return count && shape.cells <= MOST_CELLS ? shape_new(t, shape) : NULL;
}

/* A choice among the distinct values of both lists; integers get a range instead, which is quicker to work
   with. */
static const Shape *shape_of_values(Translator *t, const Value *a, size_t a_count, const Value *b,
                                    size_t b_count) {
  Values all = {0};
  for (size_t i = 0; i < a_count + b_count; i++)
    ARRAY_PUSH(&all, value_retain(i < a_count ? a[i] : b[i - a_count]));
  Value distinct = translator_keep(t, set_take(&all));
  const Compound *set = value_compound(distinct);
  size_t integers = 0;
  while (integers < set->count && value_is_small(set->items[integers])) integers++;
  if (integers == set->count)
    return shape_of_integers(t, value_small(set->items[0]), value_small(set->items[integers - 1]));
  return shape_new(t, (Shape){.kind = SHAPE_CHOICE, .cells = 1, .values = set->items, .count = set->count});
}

static const Shape *shape_of_items(Translator *t, const Term *sequence, size_t length) {
  const Shape *element = NULL;
  for (size_t i = 0; i < length && i <= MOST_CELLS; i++) {
    const Shape *own = shape_of(t, term_element(t, sequence, i));
    if (!(element = i ? shape_join(t, element, own) : own)) return NULL;
  }
  return shape_of_sequence(t, term_value_kind(sequence), (int64_t)length, (int64_t)length, element);
}

/* A tuple whose parts have nothing in common is a record, as is any map. */
static const Shape *shape_of_parts(Translator *t, const Term *items) {
  const Shape *sequence = items->container == VALUE_MAP ? NULL : shape_of_items(t, items, items->count);
  if (sequence || (items->container != VALUE_MAP && items->container != VALUE_TUPLE)) return sequence;
  const Shape **parts = translator_new(t, items->count, sizeof *parts);
  for (size_t i = 0; i < items->count; i++) parts[i] = shape_of(t, items->items[i]);
  return shape_of_record(t, items->container == VALUE_MAP ? items->value : VALUE_NONE, parts, items->count);
}

const Shape *shape_of(Translator *t, const Term *term) {
  stack_check();
  size_t count;
  switch (term->kind) {
  case TERM_INTEGER: return shape_of_integers(t, term->least, term->most);
  case TERM_RATIO: return shape_new(t, (Shape){.kind = SHAPE_RATIO, .cells = 1});
  case TERM_SET: return shape_of_set(t, term->value);
  case TERM_STORED: return term->shape;
  case TERM_ITEMS: return shape_of_parts(t, term);
  case TERM_RANGE: return NULL;
  default: {
    const Value *values = term_values(term, &count);
    return shape_of_values(t, values, count, NULL, 0);
  }
  }
}

static bool holds_integers(const Shape *shape) {
  return shape->kind == SHAPE_INTEGER || shape->kind == SHAPE_OPEN;
}

static bool lists_values(const Shape *shape) {
  return shape->kind == SHAPE_CHOICE || shape->kind == SHAPE_POOLED;
}

double shape_cardinality(const Shape *shape) {
  if (holds_integers(shape)) return (double)shape->most - (double)shape->least + 1;
  if (lists_values(shape) || shape->kind == SHAPE_STEPPED) return (double)shape->count;
  if (shape->kind == SHAPE_RECORD) {
    double product = shape->container == VALUE_MAP ? INFINITY : 1;
    for (size_t i = 0; i < shape->count; i++) product *= shape_cardinality(shape->parts[i]);
    return product;
  }
  if (shape->kind == SHAPE_SET) return pow(2, (double)collection_count(shape->universe));
  if (shape->kind == SHAPE_RATIO || shape_length_varies(shape) || shape_is_sorted(shape)) return INFINITY;
  return shape->most ? pow(shape_cardinality(shape->element), (double)shape->most) : 1;
}

static const Shape *opened_record(Translator *t, Value record) {
  size_t count = collection_count(record);
  const Shape **parts = translator_new(t, count, sizeof *parts);
  for (size_t i = 0; i < count; i++)
    parts[i] = shape_of(t, term_constant(t, translator_keep(t, collection_value_at(record, i))));
  bool is_map = value_kind(record) == VALUE_MAP;
  return shape_of_record(t, is_map ? translator_keep(t, collection_rebuild(record, set_of)) : VALUE_NONE,
                         parts, count);
}

/* A choice's value, shaped like `model`: as a set, a record, a sequence or a number. */
static const Shape *opened(Translator *t, Value value, const Shape *model) {
  ValueKind kind = value_kind(value);
  if (model->kind == SHAPE_SET) return kind == VALUE_SET ? shape_of_set(t, value) : NULL;
  if (kind == VALUE_MAP && model->container == VALUE_MAP)
    return collection_count(value) ? opened_record(t, value) : shape_of_sequence(t, kind, 0, 0, NULL);
  if (model->kind == SHAPE_RECORD) return kind == model->container ? opened_record(t, value) : NULL;
  if (model->kind == SHAPE_SEQUENCE)
    return kind == model->container ? shape_of_items(t, term_constant(t, value), collection_count(value))
                                    : NULL;
  return kind == VALUE_NUMBER ? shape_new(t, (Shape){.kind = SHAPE_RATIO, .cells = 1}) : NULL;
}

static const Shape *join_with_choice(Translator *t, const Shape *other, const Shape *choice) {
  if (lists_values(other))
    return shape_of_values(t, other->values, other->count, choice->values, choice->count);
  const Shape *joined = other;
  for (size_t i = 0; i < choice->count && joined; i++)
    joined = shape_join(t, joined, opened(t, choice->values[i], other));
  if (joined || !holds_integers(other) || shape_cardinality(other) > MOST_TABULATED) return joined;
  /* Integers beside symbols, as in a cell that holds a digit or ".". */
  size_t count = (size_t)shape_cardinality(other);
  Value *integers = translator_new(t, count, sizeof *integers);
  for (size_t i = 0; i < count; i++)
    integers[i] = translator_keep(t, value_of_int(other->least + (int64_t)i));
  return shape_of_values(t, integers, count, choice->values, choice->count);
}

static const Shape *join_with_record(Translator *t, const Shape *other, const Shape *record) {
  bool is_record = other->kind == SHAPE_RECORD;
  bool has_its_form = is_record
                          ? other->count == record->count && value_equal(other->universe, record->universe)
                          : other->kind == SHAPE_SEQUENCE && other->container == record->container &&
                                !shape_length_varies(other) && (size_t)other->most == record->count;
  if (!has_its_form) return NULL;
  const Shape **parts = translator_new(t, record->count, sizeof *parts);
  for (size_t i = 0; i < record->count; i++)
    parts[i] = shape_join(t, is_record ? other->parts[i] : other->element, record->parts[i]);
  return shape_of_record(t, record->universe, parts, record->count);
}

static const Shape *unstepped(Translator *t, const Shape *stepped) {
  Range range = range_parts(stepped->universe);
  if (!number_is_small(range.first) || !number_is_small(range.step))
    return shape_new(t, (Shape){.kind = SHAPE_RATIO, .cells = 1});
  int64_t first = number_small(range.first);
  return shape_of_integers(t, first, first + number_small(range.step) * (int64_t)(stepped->count - 1));
}

/* The sorted form of bits, or of a map with fixed keys; NULL for any other shape. */
static const Shape *as_sorted(Translator *t, const Shape *shape) {
  bool is_map = shape->kind == SHAPE_RECORD && shape->container == VALUE_MAP;
  if (!is_map && shape->kind != SHAPE_SET) return NULL;
  const Compound *keys = value_compound(shape->universe);
  const Shape *element = keys->count ? shape_of_values(t, keys->items, keys->count, NULL, 0) : NULL;
  if (!is_map)
    return shape_of_sequence(t, VALUE_SET, 0, keys->count < LONGEST_SCAN ? keys->count : LONGEST_SCAN,
                             element);
  const Shape *value = shape->parts[0];
  for (size_t i = 1; i < shape->count; i++) value = shape_join(t, value, shape->parts[i]);
  return shape_of_sequence(t, VALUE_MAP, 0, keys->count, sorted_entry(t, element, value));
}

const Shape *shape_join(Translator *t, const Shape *a, const Shape *b) {
  if (!a || !b) return NULL;
  if (a == b) return a;
  if (a->kind == SHAPE_STEPPED) return shape_join(t, unstepped(t, a), b);
  if (b->kind == SHAPE_STEPPED) return shape_join(t, a, unstepped(t, b));
  if (lists_values(b)) return join_with_choice(t, a, b);
  if (lists_values(a)) return join_with_choice(t, b, a);
  if (shape_is_sorted(a) != shape_is_sorted(b))
    return shape_is_sorted(a) ? shape_join(t, a, as_sorted(t, b)) : shape_join(t, as_sorted(t, a), b);
  if (a->kind == SHAPE_RECORD && a->container == VALUE_MAP && b->container == VALUE_MAP &&
      !value_equal(a->universe, b->universe))
    return shape_join(t, as_sorted(t, a), as_sorted(t, b));
  if (b->kind == SHAPE_RECORD) return join_with_record(t, a, b);
  if (a->kind == SHAPE_RECORD) return join_with_record(t, b, a);
  int64_t least = a->least < b->least ? a->least : b->least, most = a->most > b->most ? a->most : b->most;
  if (holds_integers(a) && holds_integers(b)) return shape_of_integers(t, least, most);
  if (a->kind == SHAPE_RATIO && (b->kind == SHAPE_RATIO || holds_integers(b))) return a;
  if (b->kind == SHAPE_RATIO && holds_integers(a)) return b;
  if (a->kind != b->kind || a->container != b->container) return NULL;
  if (a->kind == SHAPE_SET) return shape_of_set(t, translator_keep(t, set_union(a->universe, b->universe)));
  const Shape *element = !a->element   ? b->element
                         : !b->element ? a->element
                                       : shape_join(t, a->element, b->element);
  return shape_of_sequence(t, a->container, least, most, element);
}
