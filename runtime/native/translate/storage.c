/* Terms into cells, and cells into terms. */
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/sorted.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

const char *shape_element_at(Translator *t, const Shape *sequence, const char *cells, const char *position) {
  if (!shape_length_varies(sequence) && sequence->element->cells == 1)
    return code(t, "(%s + %s)", cells, position);
  return code(t, "(%s + %d + %s * %zu)", cells, shape_length_varies(sequence), position,
              sequence->element->cells);
}

/* The code of each of the shape's cells in an array. */
static const char *const *cells_in(Translator *t, const Shape *shape, const char *array) {
  const char **each = translator_new(t, shape->cells, sizeof *each);
  for (size_t i = 0; i < shape->cells; i++) each[i] = code(t, "%s[%zu]", array, i);
  return each;
}

static const Term *load_record(Translator *t, const Shape *shape, const char *cells) {
  const Term **parts = translator_new(t, shape->count, sizeof *parts);
  for (size_t i = 0, at = 0; i < shape->count; at += shape->parts[i++]->cells)
    if (!(parts[i] = shape_load(t, shape->parts[i], code(t, "(%s + %zu)", cells, at)))) return NULL;
  if (shape->container == VALUE_TUPLE) return term_items(t, VALUE_TUPLE, parts, shape->count);
  return term_new(t, (Term){.kind = TERM_ITEMS,
                            .container = VALUE_MAP,
                            .value = shape->universe,
                            .items = parts,
                            .count = shape->count});
}

static const Term *term_of_number(Translator *t, Number number) {
  return term_constant(t, value_of_number(number));
}

/* A few fractions are listed, so that whatever is done with them is tabulated. */
static const Term *load_stepped(Translator *t, const Shape *shape, const char *cell) {
  Range range = range_parts(shape->universe);
  if (shape->count <= MOST_TABULATED && !(number_is_small(range.first) && number_is_small(range.step))) {
    const Compound *numbers = value_compound(translator_keep(t, collection_flat(shape->universe)));
    return term_choice(t, cell, 0, numbers->items, numbers->count);
  }
  const Term *position = term_integer(t, cell, 0, (int64_t)shape->count - 1);
  return term_operate(t, IR_ADD, term_of_number(t, range.first),
                      term_operate(t, IR_MULTIPLY, position, term_of_number(t, range.step)));
}

const Term *shape_load(Translator *t, const Shape *shape, const char *cells) {
  const char *cell = code(t, "%s[0]", cells);
  switch (shape->kind) {
  case SHAPE_INTEGER:
    return term_integer(t, shape->bias ? code(t, "(%s + %s)", cell, code_of_int(t, shape->bias)) : cell,
                        shape->least, shape->most);
  case SHAPE_RATIO: return term_ratio(t, cell);
  case SHAPE_CHOICE: return term_choice(t, cell, 0, shape->values, shape->count);
  case SHAPE_SET: return term_set(t, shape, cells_in(t, shape, cells));
  case SHAPE_OPEN:
    emit_decline_if(t, "%s & 1", cell);
    return term_integer(t, emit_value(t, "(%s >> 2) ^ -(%s >> 1 & 1)", cell, cell), shape->least,
                        shape->most);
  case SHAPE_POOLED:
    emit_decline_if(t, "!(%s & 1) || %s >= %zu", cell, cell, 2 * shape->count);
    return term_choice(t, emit_value(t, "%s >> 1", cell), 0, shape->values, shape->count);
  case SHAPE_RECORD: return load_record(t, shape, cells);
  case SHAPE_STEPPED: return load_stepped(t, shape, cell);
  case SHAPE_SEQUENCE: break;
  }
  if (shape->most) return term_new(t, (Term){.kind = TERM_STORED, .code = cells, .shape = shape});
  return shape_is_sorted(shape) ? sorted_empty(t, shape->container)
                                : term_items(t, shape->container, NULL, 0);
}

static bool to_coordinate(Value pair, const void *axis, int64_t *result) {
  *result = value_small(collection_at(pair, *(const size_t *)axis));
  return true;
}

/* One of very many cells is worked on as its row and column, which saves a long table for each operation. */
static const Term *load_key(Translator *t, const Shape *shape, const char *cells) {
  const Term *key = shape_load(t, shape, cells), *parts[2];
  if (!key || key->kind != TERM_CHOICE || key->count <= LAYOUT_MOST_SET_BITS ||
      !term_all_values(key, value_is_pair))
    return key;
  for (size_t axis = 0; axis < 2; axis++) {
    const Term *part = term_convert(t, key, to_coordinate, &axis);
    parts[axis] = term_integer(t, emit_value(t, "%s", part->code), part->least, part->most);
  }
  return term_items(t, VALUE_TUPLE, parts, 2);
}

Element shape_load_element(Translator *t, const Term *stored, const char *position) {
  const Shape *shape = stored->shape, *element = shape->element;
  const char *at = shape_element_at(t, shape, stored->code, position);
  if (shape->container != VALUE_MAP)
    return (Element){.term = (shape->container == VALUE_SET ? load_key : shape_load)(t, element, at)};
  const Term *value = shape_load(t, element->parts[1], code(t, "(%s + %zu)", at, element->parts[0]->cells));
  return (Element){value ? load_key(t, element->parts[0], at) : NULL, value};
}

bool shape_store_element(Translator *t, const Shape *sequence, const char *cells, const char *position,
                         const Element *element) {
  const Shape *shape = sequence->element;
  const char *at = shape_element_at(t, sequence, cells, position);
  if (sequence->container != VALUE_MAP) return shape_store(t, shape, at, element->term);
  return shape_store(t, shape->parts[0], at, element->term) &&
         shape_store(t, shape->parts[1], code(t, "(%s + %zu)", at, shape->parts[0]->cells), element->mapped);
}

static bool to_open_digit(Value value, const void *context, int64_t *result) {
  *result = (int64_t)layout_open_digit((Layout *)context, value);
  return true;
}

static bool to_position_in_range(Value value, const void *range, int64_t *result) {
  size_t position = collection_find(*(const Value *)range, value);
  *result = (int64_t)position;
  return position != NOT_FOUND;
}

static const Term *position_in_range(Translator *t, const Shape *shape, const Term *term) {
  if (term_is_listed(term)) return term_convert(t, term, to_position_in_range, &shape->universe);
  if (!term_is_number(term)) return emit_decline(t);
  Range range = range_parts(shape->universe);
  const Term *offset = term_operate(t, IR_SUBTRACT, term, term_of_number(t, range.first)),
             *step = term_of_number(t, range.step);
  bool is_whole = offset && term_is_integer(offset) && term_is_integer(step);
  if (is_whole && !term_within(t, term_operate(t, IR_MODULO, offset, step), 0, 0)) return NULL;
  return term_within(t, term_operate(t, is_whole ? IR_FLOOR_DIVIDE : IR_DIVIDE, offset, step), 0,
                     (int64_t)shape->count - 1);
}

static const char *scalar_cell(Translator *t, const Shape *shape, const Term *term) {
  if (shape->kind == SHAPE_STEPPED) return (term = position_in_range(t, shape, term)) ? term->code : NULL;
  if (shape->kind == SHAPE_RATIO) return term_number_bits(t, term);
  if (shape->kind == SHAPE_CHOICE || shape->kind == SHAPE_POOLED) {
    if (!(term = term_listed(t, term))) return NULL;
    term = shape->kind == SHAPE_CHOICE ? term_position(t, term, shape->values, shape->count, true)
                                       : term_convert(t, term, to_open_digit, t->layout);
    return term ? term->code : NULL;
  }
  if (!(term = term_within(t, term, shape->least, shape->most))) return NULL;
  if (shape->kind == SHAPE_OPEN) return code(t, "((%s * 2 ^ %s >> 63) * 2)", term->code, term->code);
  return shape->bias ? code(t, "(%s - %s)", term->code, code_of_int(t, shape->bias)) : term->code;
}

static bool has_form(Value value, const Shape *record) {
  return value_kind(value) == record->container && collection_count(value) == record->count &&
         (record->container == VALUE_TUPLE ||
          value_all_equal(value_compound(value)->items, value_compound(record->universe)->items,
                          record->count));
}

static bool to_has_form(Value value, const void *record, int64_t *result) {
  *result = 0;
  return has_form(value, record);
}

/* A constant's or a choice's. It declines the values of another form. */
static const Term *const *listed_parts(Translator *t, const Shape *record, const Term *listed) {
  if (!term_convert(t, listed, to_has_form, record)) return NULL;
  size_t count, good = 0;
  const Value *wholes = term_values(listed, &count);
  while (!has_form(wholes[good], record)) good++;
  const Term **parts = translator_new(t, record->count, sizeof *parts);
  for (size_t part = 0; part < record->count; part++) {
    Value *values = translator_new(t, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
      values[i] =
          translator_keep(t, collection_value_at(wholes[has_form(wholes[i], record) ? i : good], part));
    parts[part] = term_choice(t, listed->code, listed->least, values, count);
  }
  return parts;
}

static const Term *const *sorted_parts(Translator *t, const Shape *record, const Term *map) {
  if (!term_within(t, term_length(t, map), (int64_t)record->count, (int64_t)record->count)) return NULL;
  const Term **parts = translator_new(t, record->count, sizeof *parts);
  const Value *keys = value_compound(record->universe)->items;
  for (size_t i = 0; i < record->count; i++)
    if (!(parts[i] = term_operate(t, IR_INDEX, map, term_constant(t, keys[i])))) return NULL;
  return parts;
}

static const Term *const *record_parts(Translator *t, const Shape *record, const Term *term) {
  if (term_is_listed(term)) return listed_parts(t, record, term);
  if (record->container == VALUE_MAP && term->kind == TERM_STORED && term_value_kind(term) == VALUE_MAP)
    return sorted_parts(t, record, term);
  size_t count = term->count;
  bool is_alike = term_value_kind(term) == record->container &&
                  (record->container == VALUE_TUPLE || value_equal(term->value, record->universe));
  const Term *const *parts = !is_alike                  ? NULL
                             : term->kind == TERM_ITEMS ? term->items
                                                        : term_components(t, term, &count);
  if (is_alike && (!parts || count == record->count)) return parts;
  emit_decline(t);
  return NULL;
}

static bool record_cells(Translator *t, const Shape *record, const Term *term, const char **each) {
  const Term *const *parts = record_parts(t, record, term);
  for (size_t i = 0; parts && i < record->count; i++) {
    const char *const *cells = shape_cells(t, record->parts[i], parts[i]);
    if (!cells) return false;
    for (size_t k = 0; k < record->parts[i]->cells; k++) *each++ = cells[k];
  }
  return parts;
}

const char *const *shape_cells(Translator *t, const Shape *shape, const Term *term) {
  const char **each = translator_new(t, shape->cells, sizeof *each);
  if (shape->kind == SHAPE_RECORD) return record_cells(t, shape, term, each) ? each : NULL;
  if (shape->kind == SHAPE_SET) {
    term =
        term_value_kind(term) == VALUE_SET ? term_as_set(t, term, shape->universe, false) : emit_decline(t);
    return term ? term->cells : NULL;
  }
  if (shape->kind != SHAPE_SEQUENCE) return (*each = scalar_cell(t, shape, term)) ? each : NULL;
  const char *array = emit_array(t, shape->cells);
  return shape_store(t, shape, array, term) ? cells_in(t, shape, array) : NULL;
}

typedef struct SequenceBuilder {
  const Shape *shape;
  const char *cells, *length;
  bool fits; /* its length needs no check */
} SequenceBuilder;

static bool append(Translator *t, const Element *element, void *context) {
  const SequenceBuilder *builder = context;
  if (!builder->shape->most) return emit_decline(t);
  if (!builder->fits) emit_decline_if(t, "%s == %s", builder->length, code_of_int(t, builder->shape->most));
  if (!shape_store_element(t, builder->shape, builder->cells, builder->length, element)) return false;
  emit(t, "%s++;", builder->length);
  return true;
}

static bool store_sequence(Translator *t, const Shape *shape, const char *cells, const Term *term) {
  if (term_value_kind(term) != shape->container) return emit_untranslated(t);
  if (term->kind == TERM_STORED && term->shape == shape) {
    emit(t, "__builtin_memcpy(%s, %s, %zu);", cells, term->code, shape->cells * sizeof(int64_t));
    return true;
  }
  if (shape_length_varies(shape))
    emit(t, "__builtin_memset(%s, 0, %zu);", cells, shape->cells * sizeof(int64_t));
  const Term *length =
      term->kind == TERM_ITEMS || term->kind == TERM_STORED ? term_as_integer(t, term_length(t, term)) : NULL;
  SequenceBuilder builder = {shape, cells, emit_value(t, "0"),
                             length && length->least >= shape->least && length->most <= shape->most};
  if (!iterate(t, term, append, &builder)) return false;
  if (!builder.fits) emit_decline_if(t, "%s < %s", builder.length, code_of_int(t, shape->least));
  if (shape_length_varies(shape))
    emit(t, "%s[0] = %s - %s;", cells, builder.length, code_of_int(t, shape->least));
  return true;
}

bool shape_store(Translator *t, const Shape *shape, const char *cells, const Term *term) {
  if (shape->kind == SHAPE_SEQUENCE) return store_sequence(t, shape, cells, term);
  const char *const *each = shape_cells(t, shape, term);
  for (size_t i = 0; each && i < shape->cells; i++) emit(t, "%s[%zu] = %s;", cells, i, each[i]);
  return each;
}

const Term *shape_copy(Translator *t, const Shape *shape, const Term *term) {
  if (!shape) return emit_untranslated(t);
  const char *cells = emit_array(t, shape->cells);
  return shape_store(t, shape, cells, term) ? shape_load(t, shape, cells) : NULL;
}

const Shape *sites_shape(Translator *t, const Site *sites, size_t count) {
  const Shape *shape = shape_of(t, sites->term);
  for (size_t i = 1; i < count && shape; i++) shape = shape_join(t, shape, shape_of(t, sites[i].term));
  return shape;
}

const Term *sites_merge(Translator *t, Piece *start, const Site *sites, size_t count) {
  const Shape *shape = sites_shape(t, sites, count);
  if (!shape) return emit_untranslated(t);
  Piece *present = emit_into(t, start);
  const char *cells = emit_array(t, shape->cells);
  for (size_t i = 0; i < count; i++) {
    emit_into(t, sites[i].piece);
    shape_store(t, shape, cells, sites[i].term);
  }
  emit_into(t, present);
  return shape_load(t, shape, cells);
}
