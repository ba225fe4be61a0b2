/* Sets as bits. Each term has a universe, the elements that it can have; operands are brought to a common
   one. */
#include "runtime/native/translate/translator.h"

typedef struct Bits {
  Value universe;
  size_t cell;
  bool drop_outsiders;
} Bits;

static bool to_element_bit(Value element, const void *context, int64_t *result) {
  const Bits *bits = context;
  size_t position = collection_find(bits->universe, element);
  *result = position != NOT_FOUND && position / LAYOUT_SET_BITS == bits->cell
                ? (int64_t)1 << position % LAYOUT_SET_BITS
                : 0;
  return position != NOT_FOUND || bits->drop_outsiders;
}

static bool to_collection_bits(Value collection, const void *context, int64_t *result) {
  if (!value_has_elements(collection) || collection_count(collection) > MOST_LOOKED_UP) return false;
  bool fine = true;
  *result = 0;
  for (size_t i = 0; i < collection_count(collection) && fine; i++) {
    int64_t bit;
    Value element = collection_at(collection, i);
    fine = to_element_bit(element, context, &bit);
    *result |= bit;
    value_release(element);
  }
  return fine;
}

/* Only the first cell checks for elements outside the universe. */
static const char **cells_of(Translator *t, const Term *listed, Conversion convert, Bits bits) {
  size_t count = shape_of_set(t, bits.universe)->cells;
  const char **cells = translator_new(t, count + 1, sizeof *cells);
  for (; !bits.cell || bits.cell < count; bits.cell++, bits.drop_outsiders = true) {
    const Term *cell = term_convert(t, listed, convert, &bits);
    if (!cell) return NULL;
    cells[bits.cell] = cell->code;
  }
  return cells;
}

/* Whether all of a universe's elements are integers, and there are some; if so, it gives the extremes. */
static bool spans_integers(Value universe, int64_t *least, int64_t *most) {
  const Compound *elements = value_compound(universe);
  for (size_t i = 0; i < elements->count; i++)
    if (!value_is_small(elements->items[i])) return false;
  if (!elements->count) return false;
  *least = value_small(elements->items[0]);
  *most = value_small(elements->items[elements->count - 1]);
  return true;
}

static bool is_wide_integer(const Term *term) {
  return term->kind == TERM_INTEGER && term_cardinality(term) > MOST_TABULATED;
}

/* An integer without useful bounds that goes into a set is taken to be meant for one of the state's. */
static const Term *listed_element(Translator *t, const Term *element) {
  int64_t least = INT64_MAX, most = INT64_MIN, first, last;
  for (size_t i = 0; i < t->model->state_count && is_wide_integer(element); i++)
    if (t->shapes[i] && t->shapes[i]->kind == SHAPE_SET &&
        spans_integers(t->shapes[i]->universe, &first, &last)) {
      if (first < least) least = first;
      if (last > most) most = last;
    }
  return term_listed(t, least <= most ? term_within(t, element, least, most) : element);
}

typedef struct SetBuilder {
  const Term *set;
  bool drop_outsiders;
} SetBuilder;

static bool add_element(Translator *t, const Element *element, void *context) {
  const SetBuilder *builder = context;
  const Term *listed = listed_element(t, element->term);
  const char **bits =
      listed ? cells_of(t, listed, to_element_bit, (Bits){builder->set->value, 0, builder->drop_outsiders})
             : NULL;
  for (size_t i = 0; bits && i < builder->set->count; i++)
    emit(t, "%s |= %s;", builder->set->cells[i], bits[i]);
  return bits;
}

const Term *term_as_set(Translator *t, const Term *collection, Value universe, bool drop_outsiders) {
  if (collection->kind == TERM_SET && value_equal(collection->value, universe)) return collection;
  const Shape *shape = shape_of_set(t, universe);
  if (!shape) return emit_untranslated(t);
  if (term_is_listed(collection)) {
    const char **cells = cells_of(t, collection, to_collection_bits, (Bits){universe, 0, drop_outsiders});
    return cells ? term_set(t, shape, cells) : NULL;
  }
  const char **cells = translator_new(t, shape->cells, sizeof *cells);
  for (size_t i = 0; i < shape->cells; i++) cells[i] = emit_value(t, "0");
  SetBuilder builder = {term_set(t, shape, cells), drop_outsiders};
  return iterate(t, collection, add_element, &builder) ? builder.set : NULL;
}

static bool note_element(Translator *t, const Element *element, void *context) {
  const Term *listed = listed_element(t, element->term);
  size_t count = 0;
  const Value *values = listed ? term_values(listed, &count) : NULL;
  for (size_t i = 0; i < count; i++) ARRAY_PUSH((Values *)context, value_retain(values[i]));
  return listed;
}

/* All that the collection can hold. The loop that this writes is empty, and the compiler drops it. */
static Value universe_of(Translator *t, const Term *collection) {
  if (collection->kind == TERM_SET) return collection->value;
  Values elements = {0};
  bool runs_on = iterate(t, collection, note_element, &elements);
  Value universe = translator_keep(t, set_take(&elements));
  return runs_on ? universe : VALUE_NONE;
}

const Term *term_as_own_set(Translator *t, const Term *collection) {
  Value universe = universe_of(t, collection);
  if (value_is_none(universe)) return NULL;
  if (collection->kind == TERM_CONSTANT && term_value_kind(collection) != VALUE_SET)
    return term_constant(t, universe);
  return term_as_set(t, collection, universe, false);
}

/* Whether the evaluator compares any two of these without complaint: all are scalars, or all are tuples of
   integers. */
static bool are_comparable(const Value *values, size_t count, bool tuples) {
  for (size_t i = 0; i < count; i++)
    if (tuples ? value_kind(values[i]) != VALUE_TUPLE : value_is_collection(values[i])) return false;
  for (size_t i = 0; tuples && i < count; i++)
    if (!value_is_pair(values[i]) &&
        !are_comparable(value_compound(values[i])->items, value_compound(values[i])->count, false))
      return false;
  return true;
}

static bool never_clash(Value universe, const Value *others, size_t count) {
  const Compound *elements = value_compound(universe);
  bool tuples =
      elements->count ? value_is_collection(elements->items[0]) : count && value_is_collection(others[0]);
  return are_comparable(elements->items, elements->count, tuples) && are_comparable(others, count, tuples);
}

static const char *joined(Translator *t, const char *format, const char *const *a, const char *const *b,
                          size_t count) {
  const char *all = "0";
  for (size_t i = 0; i < count; i++) all = code(t, "%s | (%s %s %s)", all, a[i], format, b[i]);
  return emit_value(t, "%s", all);
}

static const Term *has_element(Translator *t, const Term *set, const Term *element) {
  size_t count;
  int64_t least, most;
  /* All integers beyond either end are equally absent. */
  if (is_wide_integer(element) && spans_integers(set->value, &least, &most) && least > -INT32_MAX &&
      most < INT32_MAX)
    element = numbers_extreme(t, true, numbers_extreme(t, false, element, term_of_int(t, least - 1)),
                              term_of_int(t, most + 1));
  if (!(element = term_listed(t, element))) return NULL;
  const Value *values = term_values(element, &count);
  if (!never_clash(set->value, values, count)) return emit_untranslated(t);
  const char **bits = cells_of(t, element, to_element_bit, (Bits){set->value, 0, true});
  return term_bool(t, code(t, "(i64)(%s != 0)", joined(t, "&", set->cells, bits, set->count)));
}

static const Term *compare_sets(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (op <= IR_NOT_EQUAL && !never_clash(a->value, NULL, 0)) return emit_untranslated(t);
  const char *only_a = joined(t, "& ~", a->cells, b->cells, a->count),
             *only_b = joined(t, "& ~", b->cells, a->cells, a->count);
  const char *within = op == IR_GREATER || op == IR_GREATER_EQUAL ? only_b : only_a;
  if (op <= IR_NOT_EQUAL)
    return term_bool(t, emit_value(t, "(%s | %s) %s 0", only_a, only_b, op == IR_EQUAL ? "==" : "!="));
  if (op == IR_LESS_EQUAL || op == IR_GREATER_EQUAL) return term_bool(t, emit_value(t, "!%s", within));
  return term_bool(t, emit_value(t, "!%s && (%s | %s)", within, only_a, only_b));
}

static const Term *combine_sets(Translator *t, const char *symbol, const Term *a, const Term *b) {
  const char **cells = translator_new(t, a->count, sizeof *cells);
  for (size_t i = 0; i < a->count; i++)
    cells[i] = emit_value(t, "%s %s %s", a->cells[i], symbol, b->cells[i]);
  return term_set(t, shape_of_set(t, a->value), cells);
}

/* What is taken from a set, or shared with it, matters only within that set's universe. */
static const Term *restrict_set(Translator *t, const char *symbol, const Term *a, const Term *b) {
  a = term_as_own_set(t, a);
  b = a ? term_as_set(t, b, a->value, true) : NULL;
  return b ? combine_sets(t, symbol, a, b) : NULL;
}

static bool is_state_universe(const Translator *t, Value universe) {
  for (size_t i = 0; i < t->model->state_count; i++)
    if (t->shapes[i] && t->shapes[i]->kind == SHAPE_SET && t->shapes[i]->universe.bits == universe.bits)
      return true;
  return false;
}

const Term *sets_operate(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (op == IR_IN) return has_element(t, b, a);
  if (term_value_kind(a) != VALUE_SET || term_value_kind(b) != VALUE_SET ||
      (op > IR_SUBTRACT && op < IR_EQUAL))
    return &TERM_UNHANDLED;
  if (op == IR_SUBTRACT) return restrict_set(t, "& ~", a, b);
  Value universe = universe_of(t, a), other = value_is_none(universe) ? VALUE_NONE : universe_of(t, b);
  if (value_is_none(other)) return NULL;
  /* What is added to a state's set nearly always lies in its domain, even where that cannot be seen now. */
  if (op == IR_ADD && is_state_universe(t, other)) universe = other;
  if (op != IR_ADD || !is_state_universe(t, universe))
    universe = translator_keep(t, set_union(universe, other));
  if (!(a = term_as_set(t, a, universe, false)) || !(b = term_as_set(t, b, universe, false))) return NULL;
  return op == IR_ADD ? combine_sets(t, "|", a, b) : compare_sets(t, op, a, b);
}

const Term *sets_builtin(Translator *t, const IrExpr *expr, const Term *const *operands) {
  const Term *set = operands[0];
  if (expr->builtin == BUILTIN_INTERSECTION && expr->operand_count == 2 &&
      term_value_kind(set) == VALUE_SET && term_value_kind(operands[1]) == VALUE_SET)
    return restrict_set(t, "&", set, operands[1]);
  if (set->kind != TERM_SET) return &TERM_UNHANDLED;
  if (expr->builtin == BUILTIN_SET) return set;
  int64_t least, most;
  if (expr->builtin == BUILTIN_LIST ||
      (expr->builtin == BUILTIN_SORT && spans_integers(set->value, &least, &most))) {
    Gathering elements = gathering_start(t);
    return gathering_reduce(t, &elements, IR_REDUCE_LIST, iterate(t, set, gathering_visit, &elements));
  }
  if (expr->builtin != BUILTIN_LEN) return &TERM_UNHANDLED;
  const char *count = "0";
  for (size_t i = 0; i < set->count; i++) count = code(t, "%s + count_bits(%s)", count, set->cells[i]);
  return term_integer(t, emit_value(t, "%s", count), 0, (int64_t)collection_count(set->value));
}
