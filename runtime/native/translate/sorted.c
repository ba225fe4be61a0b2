#include "runtime/native/translate/sorted.h"

#include <math.h>

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

const Term *sorted_empty(Translator *t, ValueKind container) {
  return term_constant(t, translator_keep(t, value_of_compound(compound_new(container, NULL, 0))));
}

const Shape *sorted_entry(Translator *t, const Shape *key, const Shape *value) {
  const Shape *const *parts = arena_copy(&t->arena, (const Shape *[]){key, value}, 2, sizeof key);
  return shape_of_record(t, VALUE_NONE, parts, 2);
}

/* ---- Making them ---- */

/* Whether values are in the order of their cells, read as a word in a dictionary. */
static bool keeps_order(const Shape *shape) {
  bool keeps = true;
  switch (shape->kind) {
  case SHAPE_INTEGER:
  case SHAPE_STEPPED: return true;
  case SHAPE_CHOICE:
    for (size_t i = 0; i < shape->count && keeps; i++)
      keeps = !value_has_positions(shape->values[i]) &&
              (!i || value_order(shape->values[i - 1], shape->values[i]) < 0);
    return keeps;
  case SHAPE_RECORD:
    for (size_t i = 0; i < shape->count && keeps; i++) keeps = keeps_order(shape->parts[i]);
    return keeps && shape->container == VALUE_TUPLE;
  case SHAPE_SEQUENCE:
    return (shape->container == VALUE_TUPLE || shape->container == VALUE_LIST) &&
           !shape_length_varies(shape) && shape->element && keeps_order(shape->element);
  default: return false;
  }
}

const Term *sorted_gather(Translator *t, const Gathering *keys, const Gathering *values) {
  ValueKind container = values ? VALUE_MAP : VALUE_SET;
  size_t count = keys->sites.count;
  if (!count) return sorted_empty(t, container);
  const Shape *key = sites_shape(t, keys->sites.items, count),
              *element = values ? sorted_entry(t, key, sites_shape(t, values->sites.items, count)) : key;
  double most = 0;
  ARRAY_EACH (site, &keys->sites) most += site->passes;
  const Shape *shape = shape_of_sequence(t, container, 0, (int64_t)fmin(most, LONGEST_SCAN), element);
  if (!shape || !shape->most || !keeps_order(key)) return emit_untranslated(t);
  Piece *present = emit_into(t, keys->start);
  const char *cells = emit_array(t, shape->cells), *length = emit_value(t, "0");
  for (size_t i = 0; i < count; i++) {
    emit_into(t, keys->sites.items[i].piece);
    if (most > LONGEST_SCAN) emit_decline_if(t, "%s == %d", length, LONGEST_SCAN);
    Element added = {keys->sites.items[i].term, values ? values->sites.items[i].term : NULL};
    if (!shape_store_element(t, shape, cells, length, &added)) continue;
    const char *is_new = code(t, "insert(%s + 1, %s, %zu, %zu)", cells, length, key->cells, element->cells);
    if (values) emit_decline_if(t, "!%s", is_new); /* a repeated key is an error */
    emit(t, "%s += %s;", length, values ? "1" : is_new);
  }
  emit_into(t, present);
  emit(t, "%s[0] = %s;", cells, length);
  return shape_load(t, shape, cells);
}

static bool has_bits(const Shape *shape) {
  if (!shape) return false;
  for (size_t i = 0; shape->kind == SHAPE_RECORD && i < shape->count; i++)
    if (has_bits(shape->parts[i])) return true;
  return shape->kind == SHAPE_SET || has_bits(shape->element);
}

/* A wide element may yet be meant for a state's bits, which narrow it. */
static bool is_sparse(const Translator *t, double cardinality) {
  if (t->has_sorted) return cardinality > LAYOUT_MOST_SET_BITS;
  for (size_t i = 0; i < t->model->state_count; i++)
    if (has_bits(t->shapes[i])) return false;
  return cardinality > MOST_SET_ELEMENTS;
}

bool sorted_is_wanted(const Translator *t, const Term *element) {
  return (t->has_sorted || !term_is_listed(element)) && is_sparse(t, term_cardinality(element));
}

static const Term *sorted_of_list(Translator *t, const Term *list) {
  Gathering elements = gathering_start(t);
  const Term *set = iterate(t, list, gathering_visit, &elements) ? sorted_gather(t, &elements, NULL) : NULL;
  ARRAY_FREE(&elements.sites);
  return set;
}

/* A set that was written out is a few elements, which may be among many bits. */
static const Term *as_written(Translator *t, const Term *set) {
  return set->kind == TERM_SET && set->item_count ? term_items(t, VALUE_LIST, set->items, set->item_count)
                                                  : set;
}

static bool is_too_wide(const Term *set) {
  return set && set->kind == TERM_SET && set->item_count && collection_count(set->value) > MOST_SET_ELEMENTS;
}

const Term *sorted_if_wide(Translator *t, const Term *collection) {
  return is_too_wide(collection) ? sorted_of_list(t, as_written(t, collection)) : collection;
}

const Term *sorted_or_bits(Translator *t, const Term *list) {
  if (!list) return NULL;
  bool is_wanted = list->kind == TERM_STORED && is_sparse(t, shape_cardinality(list->shape->element));
  for (size_t i = 0; list->kind == TERM_ITEMS && i < list->count; i++)
    is_wanted |= sorted_is_wanted(t, list->items[i]);
  return is_wanted ? sorted_of_list(t, list) : term_as_own_set(t, list);
}

/* ---- Binary search ---- */

/* Here and below, -1 stands for a value that has no cell. */
static const Term *choice_cell(Translator *t, const Shape *choice, const Term *key) {
  bool can_list = term_is_integer(key) || term_value_kind(key) == VALUE_TUPLE;
  if (!term_is_listed(key) && !(can_list && term_cardinality(key) <= MOST_IN_LAST_RESORT))
    return &TERM_UNHANDLED;
  if (!(key = term_listed(t, key))) return NULL;
  size_t count;
  const Value *values = term_values(key, &count);
  return values_have_shape_of(*choice->values, choice->values, choice->count) &&
                 values_have_shape_of(*choice->values, values, count)
             ? term_position(t, key, choice->values, choice->count, false)
             : &TERM_UNHANDLED;
}

static const Term *stepped_cell(Translator *t, const Shape *stepped, const Term *key) {
  Range range = range_parts(stepped->universe);
  if (!number_is_small(range.first) || !number_is_small(range.step)) return &TERM_UNHANDLED;
  const Term *offset = term_operate(t, IR_SUBTRACT, key, term_of_int(t, number_small(range.first))),
             *step = term_of_int(t, number_small(range.step)),
             *rest = term_as_integer(t, term_operate(t, IR_MODULO, offset, step)),
             *steps = rest ? term_as_integer(t, term_operate(t, IR_FLOOR_DIVIDE, offset, step)) : NULL;
  return steps ? term_integer(t, code(t, "(%s ? -1 : %s)", rest->code, steps->code), INT64_MIN, INT64_MAX)
               : NULL;
}

static const Term *scalar_cell(Translator *t, const Shape *shape, const Term *key) {
  if (shape->kind == SHAPE_CHOICE) return choice_cell(t, shape, key);
  if (!term_is_integer(key)) return &TERM_UNHANDLED;
  return shape->kind == SHAPE_STEPPED ? stepped_cell(t, shape, key) : term_as_integer(t, key);
}

/* Appends the cells that `key` would have, even if the shape cannot hold it. TERM_UNHANDLED if the evaluator
   might refuse to compare it with such elements. */
static const Term *list_cells(Translator *t, const Shape *shape, const Term *key, const char **cells) {
  if (shape->kind != SHAPE_RECORD && shape->kind != SHAPE_SEQUENCE) {
    const Term *cell = scalar_cell(t, shape, key);
    if (cell && cell != &TERM_UNHANDLED)
      *cells = code(t, "%s(u64)%s - %s, ", *cells, cell->code, code_of_int(t, shape->bias));
    return cell;
  }
  if (term_value_kind(key) != shape->container) return &TERM_UNHANDLED;
  size_t count = shape->kind == SHAPE_RECORD ? shape->count : (size_t)shape->most;
  const Term *length = term_length(t, key), *cell = key;
  if (!length) return NULL;
  if (length->kind != TERM_CONSTANT || (size_t)value_small(length->value) != count) return &TERM_UNHANDLED;
  const Term *const *parts = term_components(t, key, &count);
  for (size_t i = 0; parts && i < count && cell && cell != &TERM_UNHANDLED; i++)
    cell = list_cells(t, shape->kind == SHAPE_RECORD ? shape->parts[i] : shape->element, parts[i], cells);
  return parts ? cell : NULL;
}

/* The position of an element or a key, from 0, or -1; TERM_UNHANDLED where it is to be scanned for. A loop
   often asks for the keys in order, so there a search starts just after the last one's. */
static const Term *bisect(Translator *t, const Term *sorted, const Term *key) {
  enum { LONGEST_SCANNED = 8 };
  const Shape *shape = sorted->shape, *element = shape->element,
              *keys = shape->container == VALUE_MAP ? element->parts[0] : element;
  if ((shape->most <= LONGEST_SCANNED && !t->machine->budget->eager) || !keeps_order(keys))
    return &TERM_UNHANDLED;
  const char *cells = "";
  const Term *listed = list_cells(t, keys, key, &cells);
  if (!listed || listed == &TERM_UNHANDLED) return listed;
  Piece *present = emit_into(t, t->before_loops ? t->before_loops : t->piece);
  const char *last = emit_value(t, "%s", code_of_int(t, shape->most / 2 - 1));
  emit_into(t, present);
  emit(t, "%s = find(%s, %s, (i64[]){%s}, %zu, %zu, %s + 1);", last,
       shape_element_at(t, shape, sorted->code, "0"), term_as_integer(t, term_length(t, sorted))->code, cells,
       keys->cells, element->cells, last);
  return term_integer(t, emit_value(t, "%s", last), -1, shape->most - 1);
}

static const Term *membership(Translator *t, IrOp op, const Term *key, const Term *sorted) {
  const Term *at = bisect(t, sorted, key);
  return at == &TERM_UNHANDLED
             ? at
             : term_operate(t, op == IR_IN ? IR_GREATER_EQUAL : IR_LESS, at, term_of_int(t, 0));
}

/* ---- Sets ---- */

static const Term *as_list(Translator *t, const Term *set) {
  Shape shape = *set->shape;
  shape.container = VALUE_LIST;
  return shape_load(t, shape_new(t, shape), set->code);
}

static const Term *filtered(Translator *t, const Term *set, IrOp op, const Term *other) {
  return gathering_filter(t, set, op, other, IR_REDUCE_SET);
}

static const Term *size_of(Translator *t, const Term *set) {
  return term_call(t, BUILTIN_LEN, &set, 1);
}

static const Term *both(Translator *t, const Term *a, const Term *b) {
  const char *first = term_truth(t, a), *second = first ? term_truth(t, b) : NULL;
  return second ? term_bool(t, emit_value(t, "%s & %s", first, second)) : NULL;
}

static const Term *compare_parts(Translator *t, IrOp op, Builtin part, const Term *a, const Term *b) {
  a = term_call(t, part, &a, 1);
  return a ? term_operate(t, op, a, term_call(t, part, &b, 1)) : NULL;
}

static const Term *includes(Translator *t, const Term *whole, const Term *part, bool properly) {
  const Term *within =
      term_operate(t, IR_EQUAL, size_of(t, filtered(t, part, IR_NOT_IN, whole)), term_of_int(t, 0));
  return within && properly ? both(t, within, compare_parts(t, IR_LESS, BUILTIN_LEN, part, whole)) : within;
}

static const Term *on_sets(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (op == IR_SUBTRACT) return filtered(t, as_written(t, a), IR_NOT_IN, as_written(t, b));
  if (op == IR_EQUAL || op == IR_NOT_EQUAL) return compare_parts(t, op, BUILTIN_LIST, a, b);
  if (op == IR_LESS || op == IR_LESS_EQUAL) return includes(t, b, a, op == IR_LESS);
  if (op == IR_GREATER || op == IR_GREATER_EQUAL) return includes(t, a, b, op == IR_GREATER);
  if (op != IR_ADD) return &TERM_UNHANDLED;
  Gathering all = gathering_start(t);
  return gathering_reduce(t, &all, IR_REDUCE_SET,
                          iterate(t, as_written(t, a), gathering_visit, &all) &&
                              iterate(t, as_written(t, b), gathering_visit, &all));
}

/* ---- Maps ---- */

typedef struct KeySearch {
  const Term *key;
  const char *at, *found;
} KeySearch;

static bool look_for_key(Translator *t, const Element *entry, void *context) {
  const KeySearch *search = context;
  const char *same = term_truth(t, term_equal_inside(t, search->key, entry->term));
  if (same) emit(t, "%s = %s ? %s : %s, %s++;", search->found, same, search->at, search->found, search->at);
  return same;
}

static const Term *scan(Translator *t, const Term *map, const Term *key) {
  KeySearch search = {key, emit_value(t, "0"), emit_value(t, "-1")};
  return iterate(t, map, look_for_key, &search) ? term_integer(t, search.found, -1, map->shape->most - 1)
                                                : NULL;
}

const Term *sorted_value_offset(Translator *t, const Term *map, const Term *key) {
  const Shape *shape = map->shape, *entry = shape->element;
  const Term *at = bisect(t, map, key);
  if (at == &TERM_UNHANDLED) at = scan(t, map, key);
  if (!at) return NULL;
  emit_decline_if(t, "%s < 0", at->code);
  int64_t first = shape_length_varies(shape) + (int64_t)entry->parts[0]->cells;
  return term_integer(t, code(t, "(%s * %zu + %d)", at->code, entry->cells, (int)first), first,
                      first + (shape->most - 1) * (int64_t)entry->cells);
}

static const char *value_cells(Translator *t, const Term *map, const Term *key) {
  const Term *offset = term_as_integer(t, sorted_value_offset(t, map, key));
  return offset ? code(t, "(%s + %s)", map->code, offset->code) : NULL;
}

size_t sorted_key_width(const Shape *map) {
  const Shape *key = map->element->parts[0];
  if (key->kind == SHAPE_RECORD) return key->container == VALUE_TUPLE ? key->count : 0;
  if (key->kind == SHAPE_SEQUENCE)
    return key->container == VALUE_TUPLE && !shape_length_varies(key) ? (size_t)key->most : 0;
  if (key->kind != SHAPE_CHOICE) return 0;
  for (size_t i = 0; i < key->count; i++)
    if (value_kind(key->values[i]) != VALUE_TUPLE ||
        collection_count(key->values[i]) != collection_count(key->values[0]))
      return 0;
  return collection_count(key->values[0]);
}

static const Term *looked_up(Translator *t, const Term *map, const Term *const *indices, size_t count) {
  bool joins = count > 1 && count == sorted_key_width(map->shape);
  for (size_t i = 0; i < count; i++) joins &= term_value_kind(indices[i]) < VALUE_TUPLE;
  if (count > 1 && !joins) return &TERM_UNHANDLED;
  const char *cells = value_cells(t, map, joins ? term_items(t, VALUE_TUPLE, indices, count) : *indices);
  return cells ? shape_load(t, map->shape->element->parts[1], cells) : NULL;
}

static const Term *replaced(Translator *t, const Term *map, const Term *key, const Term *value) {
  const Shape *old = map->shape, *wider = shape_join(t, old->element->parts[1], shape_of(t, value)),
              *entry = sorted_entry(t, old->element->parts[0], wider);
  const Term *copy = shape_copy(t, shape_of_sequence(t, VALUE_MAP, old->least, old->most, entry), map);
  const char *cells = copy ? value_cells(t, copy, key) : NULL;
  return cells && shape_store(t, wider, cells, value) ? copy : NULL;
}

static bool add_value(Translator *t, const Element *entry, void *context) {
  return gathering_add(t, context, entry->mapped);
}

static const Term *map_builtin(Translator *t, Builtin builtin, const Term *const *operands) {
  if (builtin == BUILTIN_REPLACE) return replaced(t, operands[0], operands[1], operands[2]);
  if (builtin == BUILTIN_LIST || builtin == BUILTIN_SET || builtin == BUILTIN_SORT)
    return term_call(t, builtin, (const Term *[]){term_call(t, BUILTIN_KEYS, operands, 1)}, 1);
  if (builtin != BUILTIN_KEYS && builtin != BUILTIN_VALUES) return &TERM_UNHANDLED;
  Gathering parts = gathering_start(t);
  bool runs_on = iterate(t, operands[0], builtin == BUILTIN_KEYS ? gathering_visit : add_value, &parts);
  return gathering_reduce(t, &parts, builtin == BUILTIN_KEYS ? IR_REDUCE_SET : IR_REDUCE_LIST, runs_on);
}

/* Both halves are compared in any case, so that whichever the evaluator would refuse is declined. */
static const Term *equal_maps(Translator *t, IrOp op, const Term *a, const Term *b) {
  const Term *keys = compare_parts(t, IR_EQUAL, BUILTIN_KEYS, a, b),
             *same = keys ? both(t, keys, compare_parts(t, IR_EQUAL, BUILTIN_VALUES, a, b)) : NULL;
  return term_operate(t, op, same, term_constant(t, VALUE_TRUE));
}

/* ---- Operations ---- */

static const Term *builtin(Translator *t, const IrExpr *expr, const Term *const *operands) {
  const Term *first = operands[0];
  if (expr->builtin == BUILTIN_INTERSECTION && expr->operand_count == 2 &&
      term_value_kind(first) == VALUE_SET && term_value_kind(operands[1]) == VALUE_SET)
    return term_is_sorted(first) ? filtered(t, first, IR_IN, operands[1])
                                 : filtered(t, operands[1], IR_IN, first);
  if (!term_is_sorted(first)) return &TERM_UNHANDLED;
  if (term_value_kind(first) == VALUE_MAP) return map_builtin(t, expr->builtin, operands);
  switch (expr->builtin) {
  case BUILTIN_SET: return first;
  case BUILTIN_LIST: return as_list(t, first);
  case BUILTIN_INDEX: return term_call(t, BUILTIN_INDEX, (const Term *[]){as_list(t, first), operands[1]}, 2);
  case BUILTIN_LAST:
  case BUILTIN_REVERSE:
  case BUILTIN_SORT: return term_call(t, expr->builtin, (const Term *[]){as_list(t, first)}, 1);
  default: return &TERM_UNHANDLED;
  }
}

const Term *sorted_apply(Translator *t, const IrExpr *expr, const Term *const *operands) {
  size_t count = expr->operand_count;
  if ((expr->op == IR_IN || expr->op == IR_NOT_IN) && is_too_wide(operands[1]))
    return term_operate(t, expr->op, operands[0], as_written(t, operands[1]));
  if (expr->op == IR_BUILTIN && count == 1 && is_too_wide(operands[0]))
    return term_call(t, expr->builtin, (const Term *[]){sorted_if_wide(t, operands[0])}, 1);
  if (!count || !operands[0] ||
      !(term_is_sorted(operands[0]) || (count > 1 && operands[1] && term_is_sorted(operands[1]))))
    return &TERM_UNHANDLED;
  IrOp op = expr->op;
  ValueKind kind = term_value_kind(operands[0]);
  if (op == IR_BUILTIN) return builtin(t, expr, operands);
  if (op == IR_INDEX)
    return kind == VALUE_MAP && term_is_sorted(operands[0])
               ? looked_up(t, operands[0], operands + 1, count - 1)
               : &TERM_UNHANDLED;
  if ((op == IR_IN || op == IR_NOT_IN) && term_is_sorted(operands[1]))
    return membership(t, op, operands[0], operands[1]);
  if (count != 2 || kind != term_value_kind(operands[1])) return &TERM_UNHANDLED;
  if (kind == VALUE_SET) return on_sets(t, op, operands[0], operands[1]);
  return op == IR_EQUAL || op == IR_NOT_EQUAL ? equal_maps(t, op, operands[0], operands[1]) : &TERM_UNHANDLED;
}
