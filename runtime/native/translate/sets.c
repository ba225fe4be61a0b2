#include "runtime/native/translate/sets.h"

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

typedef struct Bits {
  Value universe;
  size_t word;
  bool drop_outsiders;
} Bits;

static bool to_element_bit(Value element, const void *context, int64_t *result) {
  const Bits *bits = context;
  size_t position = collection_find(bits->universe, element);
  *result = position != NOT_FOUND && position / SET_WORD_BITS == bits->word
                ? (int64_t)((uint64_t)1 << position % SET_WORD_BITS)
                : 0;
  return position != NOT_FOUND || bits->drop_outsiders;
}

/* An outsider is given the first bit after the set's words. */
static bool to_element_position(Value element, const void *context, int64_t *result) {
  const Bits *bits = context;
  size_t position = collection_find(bits->universe, element);
  *result = (int64_t)(position != NOT_FOUND ? position : set_word_count(bits->universe) * SET_WORD_BITS);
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

/* Only the first word checks for elements outside the universe. */
static const char **words_of(Translator *t, const Term *listed, Conversion convert, Bits bits) {
  size_t count = set_word_count(bits.universe);
  const char **words = translator_new(t, count + 1, sizeof *words);
  for (; !bits.word || bits.word < count; bits.word++, bits.drop_outsiders = true) {
    const Term *word = term_convert(t, listed, convert, &bits);
    if (!word) return NULL;
    words[bits.word] = code(t, "(u64)%s", word->code);
  }
  return words;
}

static const char **words_of_element(Translator *t, const Term *listed, Bits bits) {
  size_t count = set_word_count(bits.universe);
  if (count <= 2) return words_of(t, listed, to_element_bit, bits);
  const Term *position = term_convert(t, listed, to_element_position, &bits);
  const char **words = position ? translator_new(t, count, sizeof *words) : NULL;
  for (size_t i = 0; words && i < count; i++)
    words[i] = code(t, "((u64)(%s >> 6 == %zu) << (%s & 63))", position->code, i, position->code);
  return words;
}

/* Whether a flat collection has only integers, and has some; if so, it gives the extremes. */
static bool spans_integers(Value collection, int64_t *least, int64_t *most) {
  const Compound *elements = value_compound(collection);
  *least = INT64_MAX;
  *most = INT64_MIN;
  for (const Value *element = elements->items; element < elements->items + elements->count; element++) {
    if (!value_is_small(*element)) return false;
    if (value_small(*element) < *least) *least = value_small(*element);
    if (value_small(*element) > *most) *most = value_small(*element);
  }
  return elements->count;
}

static bool is_wide_integer(const Term *term) {
  return term->kind == TERM_INTEGER && term_cardinality(term) > MOST_TABULATED;
}

const Term *term_listed_among(Translator *t, const Term *term, Value collection) {
  int64_t least, most;
  if (term && is_wide_integer(term) && spans_integers(collection, &least, &most) && least > -INT32_MAX &&
      most < INT32_MAX)
    term = numbers_extreme(t, true, numbers_extreme(t, false, term, term_of_int(t, least - 1)),
                           term_of_int(t, most + 1));
  return term_listed(t, term);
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

/* ---- Making sets ---- */

static const Term *set_of_listed(Translator *t, const Term *const *items, size_t count, Bits bits) {
  size_t word_count = set_word_count(bits.universe);
  const char **words = translator_new(t, word_count, sizeof *words);
  for (size_t k = 0; k < word_count; k++) words[k] = "0UL";
  for (size_t i = 0; i < count; i++) {
    const char **own = words_of_element(t, items[i], bits);
    if (!own) return NULL;
    for (size_t k = 0; k < word_count; k++) words[k] = i ? code(t, "(%s | %s)", words[k], own[k]) : own[k];
  }
  return term_set_of_items(t, bits.universe, words, items, count);
}

static const Term *empty_set(Translator *t, Value universe) {
  return term_set_of_words(t, universe, set_of_listed(t, NULL, 0, (Bits){.universe = universe})->words);
}

/* Changes the variables of an empty_set(). */
static bool add_listed(Translator *t, const Term *set, const Term *listed, bool drop_outsiders) {
  Bits bits = {set->value, 0, drop_outsiders};
  if (set->code) {
    const Term *position = term_convert(t, listed, to_element_position, &bits);
    const char *at = position ? emit_value(t, "%s", position->code) : NULL;
    if (at)
      emit(t, "%s[%s >> 6] |= (u64)(%s < %zu) << (%s & 63);", set->code, at, at, collection_count(set->value),
           at);
    return at;
  }
  const char **words = words_of_element(t, listed, bits);
  for (size_t i = 0; words && i < set_word_count(set->value); i++)
    emit(t, "%s |= %s;", set->words[i], words[i]);
  return words;
}

typedef struct SetBuilder {
  const Term *set;
  bool drop_outsiders;
} SetBuilder;

static bool add_element(Translator *t, const Element *element, void *context) {
  const SetBuilder *builder = context;
  const Term *listed = listed_element(t, element->term);
  return listed && add_listed(t, builder->set, listed, builder->drop_outsiders);
}

static const Term *moved_set(Translator *t, const Term *set, Value universe, bool drop_outsiders) {
  const Term *moved = bits_image(t, set, &TERM_ONE_CASE, bits_singletons(t, set->value), universe);
  if (moved == &TERM_UNHANDLED || drop_outsiders) return moved;
  const Compound *elements = value_compound(set->value);
  int64_t *outside = translator_new(t, elements->count, sizeof *outside), any = 0;
  for (size_t i = 0; i < elements->count; i++)
    any |= outside[i] = collection_find(universe, elements->items[i]) == NOT_FOUND;
  if (any)
    emit_decline_if(t, "%s", bits_any(t, bits_select(t, set, (ElementTable){&TERM_ONE_CASE, outside})));
  return moved;
}

const Term *term_as_set(Translator *t, const Term *collection, Value universe, bool drop_outsiders) {
  if (collection->kind == TERM_SET && value_equal(collection->value, universe)) return collection;
  if (collection_count(universe) > MOST_SET_ELEMENTS) return emit_untranslated(t);
  Bits bits = {universe, 0, drop_outsiders};
  if (term_is_listed(collection)) {
    const char **words = words_of(t, collection, to_collection_bits, bits);
    return words ? term_set_of_words(t, universe, words) : NULL;
  }
  if (collection->kind == TERM_SET) {
    const Term *moved = collection->items ? set_of_listed(t, collection->items, collection->item_count, bits)
                                          : moved_set(t, collection, universe, drop_outsiders);
    if (moved != &TERM_UNHANDLED) return moved;
  }
  SetBuilder builder = {empty_set(t, universe), drop_outsiders};
  return iterate(t, collection, add_element, &builder) ? builder.set : NULL;
}

/* Gives the element as a listed term. */
static const Term *note_values(Translator *t, const Term *element, Values *all) {
  const Term *listed = listed_element(t, element);
  size_t count = 0;
  const Value *values = listed ? term_values(listed, &count) : NULL;
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(all, value_retain(values[i]));
  return listed;
}

static bool note_element(Translator *t, const Element *element, void *context) {
  return note_values(t, element->term, context);
}

/* The loop that this writes is empty, and the compiler drops it. */
Value term_universe(Translator *t, const Term *collection) {
  if (collection->kind == TERM_SET) return collection->value;
  if (collection->kind == TERM_CONSTANT && term_value_kind(collection) == VALUE_SET) return collection->value;
  Values elements = {0};
  bool runs_on = iterate(t, collection, note_element, &elements);
  Value universe = translator_keep(t, set_take(&elements));
  return runs_on ? universe : VALUE_NONE;
}

static const Term *set_of_items(Translator *t, const Term *list) {
  const Term **items = translator_new(t, list->count, sizeof *items);
  Values elements = {0};
  bool runs_on = true;
  for (size_t i = 0; i < list->count && runs_on; i++)
    runs_on = (items[i] = note_values(t, list->items[i], &elements));
  Value universe = translator_keep(t, set_take(&elements));
  if (!runs_on) return NULL;
  return collection_count(universe) > MOST_LOOKED_UP / list->count
             ? emit_untranslated(t)
             : set_of_listed(t, items, list->count, (Bits){.universe = universe});
}

const Term *term_as_own_set(Translator *t, const Term *collection) {
  if (!collection) return NULL;
  if (collection->kind == TERM_ITEMS && collection->container != VALUE_MAP)
    return set_of_items(t, collection);
  Value universe = term_universe(t, collection);
  if (value_is_none(universe)) return NULL;
  if (collection->kind == TERM_CONSTANT && term_value_kind(collection) != VALUE_SET)
    return term_constant(t, universe);
  return term_as_set(t, collection, universe, false);
}

Value sets_universe(Translator *t, Value own) {
  size_t count = collection_count(own);
  for (size_t i = 0; i < t->model->state_count; i++) {
    if (!t->shapes[i] || t->shapes[i]->kind != SHAPE_SET) continue;
    Value universe = t->shapes[i]->universe;
    size_t size = collection_count(universe);
    if (2 * count > size && collection_count(translator_keep(t, set_union(own, universe))) == size)
      return universe;
  }
  return own;
}

const Term *sets_gather(Translator *t, Piece *start, const Site *sites, size_t count) {
  const Term **listed = translator_new(t, count, sizeof *listed);
  Values elements = {0};
  Piece *present = t->piece;
  for (size_t i = 0; i < count; i++) {
    emit_into(t, sites[i].piece);
    listed[i] = note_values(t, sites[i].term, &elements);
  }
  Value universe = sets_universe(t, translator_keep(t, set_take(&elements)));
  emit_into(t, start);
  const Term *set = collection_count(universe) <= MOST_SET_ELEMENTS ? empty_set(t, universe) : NULL;
  for (size_t i = 0; set && i < count; i++) {
    emit_into(t, sites[i].piece);
    if (listed[i]) add_listed(t, set, listed[i], false);
  }
  emit_into(t, present);
  return set ? set : emit_untranslated(t);
}

/* ---- Operations ---- */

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
  if (elements->count && values_have_shape_of(elements->items[0], elements->items, elements->count) &&
      values_have_shape_of(elements->items[0], others, count))
    return true;
  bool tuples =
      elements->count ? value_is_collection(elements->items[0]) : count && value_is_collection(others[0]);
  return are_comparable(elements->items, elements->count, tuples) && are_comparable(others, count, tuples);
}

/* Code that is 0 just if the operator gives 0 for every word. */
static const char *joined(Translator *t, const char *symbol, const Term *a, const char *const *b) {
  const char *all = "0";
  for (size_t i = 0; i < set_word_count(a->value); i++)
    all = code(t, "%s | (%s %s %s)", all, a->words[i], symbol, b[i]);
  return emit_value(t, "%s", all);
}

static const Term *has_element(Translator *t, const Term *set, const Term *element) {
  size_t count;
  if (!(element = term_listed_among(t, element, set->value))) return NULL;
  const Value *values = term_values(element, &count);
  if (!never_clash(set->value, values, count)) return emit_untranslated(t);
  Bits bits = {set->value, 0, true};
  if (set_word_count(set->value) <= 2)
    return term_bool(t, code(t, "(i64)(%s != 0)", joined(t, "&", set, words_of_element(t, element, bits))));
  const char *at = emit_value(t, "%s", term_convert(t, element, to_element_position, &bits)->code);
  return term_bool(t, emit_value(t, "%s[%s >> 6] >> (%s & 63) & 1", bits_array(t, set), at, at));
}

static const Term *compare_sets(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (op <= IR_NOT_EQUAL && !never_clash(a->value, NULL, 0)) return emit_untranslated(t);
  const char *differ = joined(t, "^", a, b->words);
  if (op <= IR_NOT_EQUAL)
    return term_bool(t, code(t, "(i64)(%s %s 0)", differ, op == IR_EQUAL ? "==" : "!="));
  const char *outside = op == IR_GREATER || op == IR_GREATER_EQUAL ? joined(t, "& ~", b, a->words)
                                                                   : joined(t, "& ~", a, b->words);
  if (op == IR_LESS_EQUAL || op == IR_GREATER_EQUAL) return term_bool(t, emit_value(t, "!%s", outside));
  return term_bool(t, emit_value(t, "!%s && %s", outside, differ));
}

static const Term *combine_sets(Translator *t, const char *symbol, const Term *a, const Term *b) {
  const char **words = translator_new(t, set_word_count(a->value), sizeof *words);
  for (size_t i = 0; i < set_word_count(a->value); i++)
    words[i] = code(t, "%s %s %s", a->words[i], symbol, b->words[i]);
  return term_set_of_words(t, a->value, words);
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

/* What is added to a state's set nearly always lies in its domain, even where that cannot be seen now. */
static bool may_take_in(const Translator *t, Value universe, const Term *added) {
  return (added->kind == TERM_CHOICE || (added->kind == TERM_SET && added->items)) &&
         is_state_universe(t, universe);
}

static bool share_universe(Translator *t, const Term **a, const Term **b, bool for_union) {
  Value first = term_universe(t, *a), second = value_is_none(first) ? VALUE_NONE : term_universe(t, *b);
  if (value_is_none(second)) return false;
  Value universe = for_union && may_take_in(t, first, *b)    ? first
                   : for_union && may_take_in(t, second, *a) ? second
                                                             : translator_keep(t, set_union(first, second));
  /* A state's universe is known by its address. */
  if (value_equal(universe, first)) universe = first;
  return (*a = term_as_set(t, *a, universe, false)) && (*b = term_as_set(t, *b, universe, false));
}

/* Sets are ordered as the lists of their elements are: the first element that only one has puts that one
   first, unless the other has ended by then, which cannot be if they have one size. */
const Term *sets_extreme(Translator *t, bool least, const Term *a, const Term *b) {
  if (a == b && a->kind == TERM_SET) return a;
  const Term *original = term_original(a) == term_original(b) ? a : NULL;
  if (!share_universe(t, &a, &b, false)) return NULL;
  if (!never_clash(a->value, NULL, 0)) return &TERM_UNHANDLED;
  size_t count = set_word_count(a->value);
  const char *first = "0", *rest_a = "0", *rest_b = "0", **words = translator_new(t, count, sizeof *words);
  for (size_t i = count; i--;) {
    const char *x = a->words[i], *y = b->words[i],
               *here = original ? code(t, "has_first(%s, %s)", x, y)
                                : code(t, "comes_first(%s, %s, %s, %s)", x, y, rest_a, rest_b);
    first =
        i + 1 == count ? emit_value(t, "%s", here) : emit_value(t, "%s != %s ? %s : %s", x, y, here, first);
    if (!i || original) continue;
    rest_a = emit_value(t, "%s | %s", rest_a, x);
    rest_b = emit_value(t, "%s | %s", rest_b, y);
  }
  for (size_t i = 0; i < count; i++)
    words[i] = code(t, "either(%s, %s, %s)", first, (least ? a : b)->words[i], (least ? b : a)->words[i]);
  const Term *result = term_set_of_words(t, a->value, words);
  return original ? term_as_image(t, result, original) : result;
}

const Term *sets_operate(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (op == IR_IN) return has_element(t, b, a);
  if (term_value_kind(a) != VALUE_SET || term_value_kind(b) != VALUE_SET ||
      (op > IR_SUBTRACT && op < IR_EQUAL))
    return &TERM_UNHANDLED;
  if (op == IR_SUBTRACT) return restrict_set(t, "& ~", a, b);
  if (!share_universe(t, &a, &b, op == IR_ADD)) return NULL;
  return op == IR_ADD ? combine_sets(t, "|", a, b) : compare_sets(t, op, a, b);
}

bool sets_can_sort(Value universe) {
  const Compound *elements = value_compound(universe);
  for (size_t i = 0; i < elements->count; i++) {
    Value clash[2];
    if (!value_same_shape(elements->items[0], elements->items[i])) return false;
    if (!value_clash(elements->items[i ? i - 1 : 0], elements->items[i], FOR_ORDER, clash)) continue;
    value_release_all(clash, 2);
    return false;
  }
  return true;
}

static bool is_short_list(Value list) {
  return collection_count(list) < MOST_CELLS / 2;
}

/* A set's subsets come in the order that they have among those of its universe. */
static const Term *subsets(Translator *t, const IrExpr *expr, const Term *set, const Term *size) {
  const Term *all =
      tabulate_operation(t, expr, (const Term *[]){term_constant(t, set->value), size}, SET_WORD_BITS);
  if (!all || all == &TERM_UNHANDLED) return all;
  if (!term_all_values(all, is_short_list)) return emit_untranslated(t);
  return gathering_filter(t, all, IR_LESS_EQUAL, set, IR_REDUCE_LIST);
}

const Term *sets_builtin(Translator *t, const IrExpr *expr, const Term *const *operands) {
  const Term *set = operands[0];
  if (expr->builtin == BUILTIN_INTERSECTION && expr->operand_count == 2 &&
      term_value_kind(set) == VALUE_SET && term_value_kind(operands[1]) == VALUE_SET)
    return set->kind == TERM_SET ? restrict_set(t, "&", set, operands[1])
                                 : restrict_set(t, "&", operands[1], set);
  if (set->kind != TERM_SET) return &TERM_UNHANDLED;
  if (expr->builtin == BUILTIN_SET) return set;
  if (expr->builtin == BUILTIN_SUBSETS) return subsets(t, expr, set, operands[1]);
  if (expr->builtin == BUILTIN_LIST || (expr->builtin == BUILTIN_SORT && sets_can_sort(set->value))) {
    Gathering elements = gathering_start(t);
    return gathering_reduce(t, &elements, IR_REDUCE_LIST, iterate(t, set, gathering_visit, &elements));
  }
  return expr->builtin == BUILTIN_LEN ? bits_count(t, set) : grids_builtin(t, expr->builtin, set);
}
