/* Lists and tuples that are not known now. */
#include "runtime/native/translate/lists.h"

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/sorted.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

bool term_fixed_length(const Term *sequence, size_t *length) {
  *length = 0;
  if (sequence->kind == TERM_ITEMS)
    *length = sequence->count;
  else if (sequence->kind == TERM_STORED && !shape_length_varies(sequence->shape))
    *length = (size_t)sequence->shape->most;
  else if (sequence->kind == TERM_CONSTANT && value_has_elements(sequence->value))
    *length = collection_count(sequence->value);
  else
    return false;
  return true;
}

static bool to_length(Value value, const void *context, int64_t *result) {
  (void)context;
  *result = value_has_elements(value) ? (int64_t)collection_count(value) : -1;
  return *result >= 0;
}

const Term *term_length(Translator *t, const Term *sequence) {
  const Shape *shape = sequence->shape;
  if (term_is_listed(sequence)) {
    const Term *length = term_convert(t, sequence, to_length, NULL);
    return length ? term_integer(t, length->code, length->least, length->most) : NULL;
  }
  if (sequence->kind == TERM_ITEMS) return term_of_int(t, (int64_t)sequence->count);
  if (sequence->kind == TERM_STORED)
    return term_integer(t, code(t, "(%s[0] + %s)", sequence->code, code_of_int(t, shape->least)),
                        shape->least, shape->most);
  if (sequence->kind != TERM_RANGE) return emit_untranslated(t);
  const Term *span = term_operate(t, IR_SUBTRACT, sequence->items[1], sequence->items[0]);
  const Term *length = term_operate(
      t, IR_ADD, term_operate(t, IR_FLOOR_DIVIDE, span, term_of_int(t, sequence->least)), term_of_int(t, 1));
  return length && term_is_integer(length) ? numbers_extreme(t, false, length, term_of_int(t, 0))
                                           : emit_untranslated(t);
}

const Term *term_element(Translator *t, const Term *sequence, size_t position) {
  if (sequence->kind == TERM_STORED) return shape_load_element(t, sequence, code(t, "%zu", position)).term;
  if (sequence->kind == TERM_ITEMS && sequence->container != VALUE_MAP) return sequence->items[position];
  return term_constant(t, translator_keep(t, collection_at(sequence->value, position)));
}

/* ---- Indexing ---- */

/* Makes a list from `terms`, with an element for each index. */
typedef struct ListBuilder {
  const Term *const *terms;
  size_t count;
  Gathering gathering;
} ListBuilder;

static const Term *build_list(Translator *t, const Term *indices, ElementVisitor add, ListBuilder builder) {
  builder.gathering = gathering_start(t);
  return gathering_reduce(t, &builder.gathering, IR_REDUCE_LIST, iterate(t, indices, add, &builder));
}

static bool add_indexed(Translator *t, const Element *index, void *context) {
  ListBuilder *builder = context;
  return gathering_add(t, &builder->gathering, term_operate(t, IR_INDEX, builder->terms[0], index->term));
}

static bool may_be_list(const Term *term) {
  return term_value_kind(term) == VALUE_LIST || term_value_kind(term) == VALUE_RANGE;
}

static const Term *range_element(Translator *t, const Term *range, const Term *index) {
  const Term *before =
      term_operate(t, IR_SUBTRACT, term_within(t, index, 1, NUMBER_SMALL_MAX), term_of_int(t, 1));
  const Term *rest = before ? term_operate(t, IR_SUBTRACT, term_length(t, range), before) : NULL;
  if (!term_within(t, rest, 1, INT64_MAX)) return NULL;
  return term_operate(t, IR_ADD, range->items[0],
                      term_operate(t, IR_MULTIPLY, before, term_of_int(t, range->least)));
}

const Term *const *term_components(Translator *t, const Term *tuple, size_t *count) {
  const Term *length = term_length(t, tuple);
  if (length && length->kind != TERM_CONSTANT) length = emit_untranslated(t);
  if (!length) return NULL;
  *count = (size_t)value_small(length->value);
  const Term **components = translator_new(t, *count, sizeof *components);
  for (size_t i = 0; i < *count; i++)
    if (!(components[i] = term_operate(t, IR_INDEX, tuple, term_of_int(t, (int64_t)i + 1)))) return NULL;
  return components;
}

const char *lists_position(Translator *t, const Term *stored, const Term *index) {
  if (!(index = term_within(t, index, 1, stored->shape->most))) return NULL;
  if (index->most > stored->shape->least)
    emit_decline_if(t, "%s > %s", index->code, term_as_integer(t, term_length(t, stored))->code);
  return index->least == index->most ? code_of_int(t, index->least - 1) : code(t, "(%s - 1)", index->code);
}

const Term *lists_index(Translator *t, const Term *list, const Term *index) {
  if (!term_is_sequence(list)) return maps_index(t, list, index);
  if (term_value_kind(index) == VALUE_LIST)
    return build_list(t, index, add_indexed, (ListBuilder){.terms = &list});
  size_t count;
  if (term_value_kind(index) == VALUE_TUPLE) {
    const Term *const *indices = term_components(t, index, &count);
    for (size_t i = 0; indices && i < count; i++)
      list = may_be_list(indices[i]) ? emit_untranslated(t) : term_operate(t, IR_INDEX, list, indices[i]);
    return indices ? list : NULL;
  }
  if (term_is_listed(list)) return &TERM_UNHANDLED;
  if (list->kind == TERM_RANGE) return range_element(t, list, index);
  if (index->kind == TERM_CONSTANT && value_is_small(index->value) && term_fixed_length(list, &count))
    return (uint64_t)value_small(index->value) - 1 < count
               ? term_element(t, list, (size_t)value_small(index->value) - 1)
               : emit_decline(t);
  if (list->kind != TERM_STORED)
    list = shape_copy(t, list->kind == TERM_ITEMS ? shape_of(t, list) : NULL, list);
  const char *position = list ? lists_position(t, list, index) : NULL;
  if (!position) return NULL;
  const Term *element = packed_element(t, list, position);
  return element != &TERM_UNHANDLED
             ? element
             : shape_load(t, list->shape->element, shape_element_at(t, list->shape, list->code, position));
}

/* ---- Operators ---- */

static const Term *by_element(Translator *t, IrOp op, const Term *a, const Term *b) {
  size_t counts[] = {0, 0};
  const Term *const *parts[2] = {NULL, NULL}, *operands[] = {a, b};
  for (size_t i = 0; i < 2; i++)
    if (term_value_kind(operands[i]) == VALUE_TUPLE &&
        !(parts[i] = term_components(t, operands[i], &counts[i])))
      return NULL;
  if (parts[0] && parts[1] && counts[0] != counts[1]) return emit_decline(t);
  size_t count = parts[0] ? counts[0] : counts[1];
  const Term **results = translator_new(t, count, sizeof *results);
  for (size_t i = 0; i < count; i++)
    if (!(results[i] = term_operate(t, op, parts[0] ? parts[0][i] : a, parts[1] ? parts[1][i] : b)))
      return NULL;
  return term_items(t, VALUE_TUPLE, results, count);
}

const Term *lists_operate(Translator *t, IrOp op, const Term *a, const Term *b) {
  ValueKind left = term_value_kind(a), right = term_value_kind(b);
  if (left == VALUE_LIST && right == VALUE_LIST && op == IR_ADD) {
    Gathering both = gathering_start(t);
    return gathering_reduce(t, &both, IR_REDUCE_LIST,
                            iterate(t, a, gathering_visit, &both) && iterate(t, b, gathering_visit, &both));
  }
  bool scales = (op == IR_MULTIPLY && left == VALUE_NUMBER && right == VALUE_TUPLE) ||
                ((op == IR_MULTIPLY || op == IR_DIVIDE) && left == VALUE_TUPLE && right == VALUE_NUMBER);
  return scales || (op <= IR_SUBTRACT && left == VALUE_TUPLE && right == VALUE_TUPLE)
             ? by_element(t, op, a, b)
             : &TERM_UNHANDLED;
}

/* ---- Built-in functions ---- */

typedef struct IndexSearch {
  const Term *list, *wanted;
  const char *found;
} IndexSearch;

static bool find_at(Translator *t, const Element *index, void *context) {
  const IndexSearch *finding = context;
  const Term *element = term_operate(t, IR_INDEX, finding->list, index->term);
  const char *same = element ? term_truth(t, term_equal_inside(t, element, finding->wanted)) : NULL;
  if (same)
    emit(t, "%s = %s ? %s : %s;", finding->found, same, term_as_integer(t, index->term)->code,
         finding->found);
  return same;
}

static const Term *indices_downwards(Translator *t, const Term *list) {
  IrExpr range = {.op = IR_RANGE, .operand_count = 3, .span = t->model->span};
  const Term *length = term_length(t, list);
  return length ? term_apply(t, &range, (const Term *[]){length, term_of_int(t, 1), term_of_int(t, -1)})
                : NULL;
}

/* Going through all elements, backwards, needs no branch: the place of a match is hard to predict. */
static const Term *find(Translator *t, const Term *list, const Term *wanted) {
  const Term *packed = packed_index(t, list, wanted);
  if (packed != &TERM_UNHANDLED) return packed;
  IndexSearch finding = {list, wanted, emit_value(t, "0")};
  if (!iterate(t, indices_downwards(t, list), find_at, &finding)) return NULL;
  emit_decline_if(t, "!%s", finding.found);
  return term_integer(t, finding.found, 1,
                      list->kind == TERM_ITEMS ? (int64_t)list->count : list->shape->most);
}

static const Term *sorted_integers(Translator *t, const Term *list, const Shape *shape) {
  const Term *copy = shape_copy(t, shape, list);
  if (copy)
    emit(t, "sort(%s, %s);", shape_element_at(t, shape, copy->code, "0"),
         term_as_integer(t, term_length(t, copy))->code);
  return copy;
}

static bool add_rank(Translator *t, const Element *element, void *context) {
  ListBuilder *ranks = context;
  const Compound *universe = value_compound(ranks->terms[0]->value);
  const Term *listed = term_listed(t, element->term);
  return listed && gathering_add(t, &ranks->gathering,
                                 term_position(t, listed, universe->items, universe->count, true));
}

static bool is_ordered_scalar(Value value) {
  return value_is_number(value) || value_kind(value) == VALUE_TEXT || value_is_bool(value) ||
         value_kind(value) == VALUE_MEMBER;
}

/* Whether `sort` and `>` treat its values alike: it has no set, map or game. */
static bool is_ordered(const Shape *shape) {
  if (shape->kind == SHAPE_SET || shape->kind == SHAPE_POOLED || shape_is_sorted(shape)) return false;
  if (shape->kind == SHAPE_SEQUENCE) return !shape->element || is_ordered(shape->element);
  bool holds = shape->kind != SHAPE_RECORD || shape->container == VALUE_TUPLE;
  for (size_t i = 0; holds && i < shape->count && shape->kind != SHAPE_STEPPED; i++)
    holds = shape->kind == SHAPE_RECORD ? is_ordered(shape->parts[i]) : is_ordered_scalar(shape->values[i]);
  return holds;
}

static const Term *sorted_by_insertion(Translator *t, const Term *list, const Shape *shape) {
  const Term *copy = shape_copy(t, shape, list);
  if (!copy) return NULL;
  const char *next = code_name(t), *at = code_name(t), *before = code(t, "(%s - 1)", at),
             *length = term_as_integer(t, term_length(t, copy))->code;
  Loop outer =
      emit_loop(t, (double)shape->most, code(t, "i64 %s = 1; %s < %s; %s++", next, next, length, next));
  size_t cells = shape->element->cells;
  JumpLabel placed = label_new(t);
  Loop inner = emit_loop(t, (double)shape->most, code(t, "i64 %s = %s; %s; %s--", at, next, at, at));
  const Term *left = shape_load_element(t, copy, before).term,
             *right = left ? shape_load_element(t, copy, at).term : NULL;
  if (term_jump(t, term_operate(t, IR_GREATER, left, right), false, &placed))
    emit(t, "for (i64 *x = %s, *end = x + %zu, y; x < end; x++) y = *x, *x = x[%zu], x[%zu] = y;",
         shape_element_at(t, shape, copy->code, before), cells, cells, cells);
  emit_loop_end(t, inner);
  emit_label(t, &placed, true);
  emit_loop_end(t, outer);
  return t->abandoned ? NULL : copy;
}

/* Other elements than integers are sorted by their ranks among all that there can be, if those are few. */
static const Term *sorted(Translator *t, const Term *list) {
  const Shape *shape = shape_of(t, list);
  if (!shape || !shape->element) return &TERM_UNHANDLED;
  if (shape->element->kind == SHAPE_INTEGER) return sorted_integers(t, list, shape);
  if (shape_cardinality(shape->element) > MOST_TABULATED && shape->element->kind != SHAPE_CHOICE &&
      is_ordered(shape->element))
    return sorted_by_insertion(t, list, shape);
  Value universe = term_universe(t, list);
  if (value_is_none(universe)) return NULL;
  if (!collection_count(universe) || !sets_can_sort(universe)) return &TERM_UNHANDLED;
  const Term *all = term_constant(t, universe),
             *ranks = build_list(t, list, add_rank, (ListBuilder){.terms = &all});
  Shape rank = {.kind = SHAPE_INTEGER, .cells = 1, .most = (int64_t)collection_count(universe) - 1},
        element = {.kind = SHAPE_CHOICE,
                   .cells = 1,
                   .values = value_compound(universe)->items,
                   .count = collection_count(universe)};
  if (ranks)
    ranks = sorted_integers(t, ranks,
                            shape_of_sequence(t, VALUE_LIST, shape->least, shape->most, shape_new(t, rank)));
  return ranks
             ? shape_load(t,
                          shape_of_sequence(t, VALUE_LIST, shape->least, shape->most, shape_new(t, element)),
                          ranks->code)
             : NULL;
}

/* At a (row, column). */
static const Term *replaced_in_grid(Translator *t, const Term *grid, const Term *cell, const Term *element) {
  size_t count;
  const Term *const *indices = term_components(t, cell, &count);
  if (!indices) return NULL;
  if (count != 2 || !term_is_integer(indices[0]) || !term_is_integer(indices[1])) return emit_untranslated(t);
  const Term *row =
      term_call(t, BUILTIN_REPLACE,
                (const Term *[]){term_operate(t, IR_INDEX, grid, indices[0]), indices[1], element}, 3);
  return term_call(t, BUILTIN_REPLACE, (const Term *[]){grid, indices[0], row}, 3);
}

static const Term *replaced(Translator *t, const Term *list, const Term *index, const Term *element) {
  if (term_value_kind(index) == VALUE_TUPLE) return replaced_in_grid(t, list, index, element);
  const Shape *old = shape_of(t, list);
  if (!old || old->kind != SHAPE_SEQUENCE || !old->element || !term_is_integer(index)) return &TERM_UNHANDLED;
  const Shape *shape = shape_of_sequence(t, VALUE_LIST, old->least, old->most,
                                         shape_join(t, old->element, shape_of(t, element)));
  const Term *copy = shape_copy(t, shape, list);
  const char *position = copy ? lists_position(t, copy, index) : NULL;
  return position && shape_store(t, shape->element, shape_element_at(t, shape, copy->code, position), element)
             ? copy
             : NULL;
}

/* Numbers the cells of a grid, and gives the grid of those numbers; NULL unless it is a grid. */
static const Term *numbered(Translator *t, const Term *list, size_t depth, Terms *cells) {
  size_t length;
  if (!depth) {
    ARRAY_PUSH(cells, list);
    return term_of_int(t, (int64_t)cells->count - 1);
  }
  if (term_value_kind(list) != VALUE_LIST) return NULL;
  /* A row that was made by a loop is not known to be full, but nearly always is. */
  if (!term_fixed_length(list, &length)) {
    if (list->kind != TERM_STORED) return NULL;
    term_within(t, term_length(t, list), list->shape->most, list->shape->most);
    length = (size_t)list->shape->most;
  }
  if (length > MOST_CELLS) return NULL;
  const Term **items = translator_new(t, length, sizeof *items);
  for (size_t i = 0; i < length; i++)
    if (!(items[i] = numbered(t, term_element(t, list, i), depth - 1, cells))) return NULL;
  return term_items(t, VALUE_LIST, items, length);
}

static const Term *with_cells(Translator *t, Value numbers, const Terms *cells, ValueKind rows) {
  if (value_is_small(numbers)) return cells->items[value_small(numbers)];
  const Compound *list = value_compound(numbers);
  const Term **items = translator_new(t, list->count, sizeof *items);
  for (size_t i = 0; i < list->count; i++) items[i] = with_cells(t, list->items[i], cells, rows);
  return term_items(t, list->count && value_is_small(list->items[0]) ? rows : VALUE_LIST, items, list->count);
}

static bool add_characters(Translator *t, const Element *text, void *context) {
  ListBuilder *rows = context;
  size_t count;
  const Term *const *characters = term_components(t, text->term, &count);
  if (characters && !count) return emit_untranslated(t);
  return characters && gathering_add(t, &rows->gathering, term_items(t, VALUE_LIST, characters, count));
}

/* For functions that only move a grid's cells about: the evaluator moves their numbers. */
static const Term *rearranged(Translator *t, const IrExpr *expr, const Term *grid) {
  Terms cells = {0};
  bool has_texts = texts_are_all(t, grid);
  if (has_texts && !(grid = build_list(t, grid, add_characters, (ListBuilder){0}))) return NULL;
  const Term *numbers = numbered(t, grid, 2, &cells);
  const Term *result = numbers ? tabulate_operation(t, expr, &numbers, 1) : &TERM_UNHANDLED;
  if (result && result != &TERM_UNHANDLED)
    result = with_cells(t, result->value, &cells, has_texts ? VALUE_TEXT : VALUE_LIST);
  ARRAY_FREE(&cells);
  return result;
}

static const Term *gather_rows(Translator *t, const Term *length, ElementVisitor add_row, ListBuilder rows) {
  if (length && length->kind == TERM_INTEGER && length->least == length->most)
    length = term_of_int(t, length->least);
  return build_list(t, term_operate(t, IR_RANGE, term_of_int(t, 1), length), add_row, rows);
}

static bool add_copy(Translator *t, const Element *index, void *context) {
  (void)index;
  ListBuilder *rows = context;
  return gathering_add(t, &rows->gathering, rows->terms[0]);
}

static const Term *filled(Translator *t, const Term *const *operands, size_t count) {
  const Term *result = operands[0];
  for (size_t i = count; --i && result;)
    if (operands[i])
      result = gather_rows(t, term_within(t, operands[i], 0, MOST_CELLS), add_copy,
                           (ListBuilder){.terms = &result});
  return result;
}

static bool add_tuple(Translator *t, const Element *index, void *context) {
  ListBuilder *rows = context;
  const Term **items = translator_new(t, rows->count, sizeof *items);
  for (size_t i = 0; i < rows->count; i++)
    if (!(items[i] = term_operate(t, IR_INDEX, rows->terms[i], index->term))) return false;
  return gathering_add(t, &rows->gathering, term_items(t, VALUE_TUPLE, items, rows->count));
}

/* Lists of different lengths decline, since the evaluator warns of them. */
static const Term *zipped(Translator *t, const Term *const *lists, size_t count) {
  for (size_t i = 0, known; i < count; i++)
    if (term_value_kind(lists[i]) != VALUE_LIST || (term_fixed_length(lists[i], &known) && known == SIZE_MAX))
      return &TERM_UNHANDLED;
  const Term *length = term_length(t, lists[0]);
  for (size_t i = 1; i < count && length; i++) {
    const Term *other = term_length(t, lists[i]);
    if (!term_within(t, term_operate(t, IR_SUBTRACT, length, other), 0, 0)) return NULL;
    if (other->kind == TERM_CONSTANT) length = other;
  }
  return gather_rows(t, length, add_tuple, (ListBuilder){.terms = lists, .count = count});
}

const Term *lists_builtin(Translator *t, const IrExpr *expr, const Term *const *operands) {
  const Term *list = operands[0];
  if (expr->builtin == BUILTIN_FILL) return filled(t, operands, expr->operand_count);
  if (expr->builtin == BUILTIN_ZIP) return zipped(t, operands, expr->operand_count);
  if (expr->builtin == BUILTIN_LEN && (list->kind == TERM_ITEMS || list->kind == TERM_STORED))
    return term_length(t, list);
  if (expr->builtin == BUILTIN_LAST && list->kind == TERM_SET &&
      !(list = term_call(t, BUILTIN_LIST, &list, 1)))
    return NULL;
  if (term_is_listed(list) || term_value_kind(list) != VALUE_LIST) return &TERM_UNHANDLED;
  if (expr->builtin == BUILTIN_LEN) return term_length(t, list);
  if (expr->builtin == BUILTIN_SET) return sorted_or_bits(t, list);
  if (expr->builtin == BUILTIN_LAST) return term_operate(t, IR_INDEX, list, term_length(t, list));
  if (list->kind == TERM_RANGE) return &TERM_UNHANDLED;
  switch (expr->builtin) {
  case BUILTIN_LIST: return list;
  case BUILTIN_REVERSE:
    return build_list(t, indices_downwards(t, list), add_indexed, (ListBuilder){.terms = &list});
  case BUILTIN_INDEX: return find(t, list, operands[1]);
  case BUILTIN_SORT: return sorted(t, list);
  case BUILTIN_REPLACE: return replaced(t, list, operands[1], operands[2]);
  case BUILTIN_TRANSPOSE:
  case BUILTIN_IMAGES:
  case BUILTIN_MIRRORS: return rearranged(t, expr, list);
  default: return &TERM_UNHANDLED;
  }
}
