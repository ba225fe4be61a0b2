/* The shapes of the state variables, and reading and setting their digits. */
#include <inttypes.h>

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/moves.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/sorted.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

enum { MOST_POOLED = 64 };

/* The values of a finite domain, in the order of their positions. */
static Value members_of(Translator *t, const Domain *domain) {
  if (domain->kind != DOMAIN_INTEGERS) return translator_keep(t, collection_flat(domain->members));
  Value range = range_of(number_of_small(domain->least), number_of_small(domain->most), NUMBER_ONE);
  return translator_keep(t, collection_flat(translator_keep(t, range)));
}

/* An open digit is taken to go on holding what the sample does: an integer, or one of a few scalars. */
static const Shape *shape_of_open(Translator *t, const Domain *domain, Value sample) {
  const Values *pool = &t->layout->pool.values;
  Shape shape = {.kind = SHAPE_OPEN, .cells = 1, .least = -LAYOUT_OPEN_LIMIT, .most = LAYOUT_OPEN_LIMIT - 1};
  if (domain->kind == DOMAIN_RANGE) {
    Range range = range_parts(domain->members);
    if (!number_is_small(range.first) || !number_equal(range.step, NUMBER_ONE) ||
        !collection_contains(domain->members, value_of_int(shape.most)))
      return NULL;
    if (number_small(range.first) > shape.least) shape.least = number_small(range.first);
  }
  if (domain->kind >= DOMAIN_MEMBERS) return NULL;
  if (domain->kind != DOMAIN_ANY || value_is_none(sample) || value_is_number(sample))
    return shape_new(t, shape);
  if (value_is_collection(sample) || pool->count > MOST_POOLED) return NULL;
  return shape_new(t, (Shape){.kind = SHAPE_POOLED,
                              .cells = 1,
                              .values = arena_copy(&t->arena, pool->items, pool->count, sizeof(Value)),
                              .count = pool->count});
}

static bool rises_within_a_word(Value range) {
  Range parts = range_parts(range);
  Number last = range_last(range);
  bool holds = number_sign(parts.step) > 0 && !number_is_big(parts.first) && !number_is_big(parts.step) &&
               !number_is_big(last);
  number_release(last);
  return holds;
}

static const Shape *shape_of_bits(Translator *t, const Domain *elements) {
  if (elements->kind == DOMAIN_RANGE && number_sign(range_parts(elements->members).step) < 0) return NULL;
  const Compound *members = value_compound(members_of(t, elements));
  for (size_t i = 0; i < members->count; i++) value_retain(members->items[i]);
  return shape_of_set(t, translator_keep(t, set_of(members->items, members->count)));
}

static const Shape *shape_of_field(Translator *t, const Field *field, Value sample);

/* Parts with one field get one shape, which shows that they can be indexed. */
static const Shape *shape_of_parts(Translator *t, const Field *field) {
  const Shape **parts = translator_new(t, field->part_count, sizeof *parts);
  for (size_t i = 0; i < field->part_count; i++)
    parts[i] =
        i && field->parts[i] == field->parts[0] ? parts[0] : shape_of_field(t, field->parts[i], VALUE_NONE);
  return shape_of_record(t, field->keys, parts, field->part_count);
}

static const Shape *shape_of_field(Translator *t, const Field *field, Value sample) {
  const Domain *domain = field->domain;
  if (field->kind == FIELD_RECORD) return shape_of_parts(t, field);
  if (field->kind == FIELD_OPEN) return shape_of_open(t, domain, sample);
  if (field->kind == FIELD_BITS) return shape_of_bits(t, domain->element);
  if (field->kind == FIELD_LIST) {
    t->has_sorted |= field->container == VALUE_SET || field->container == VALUE_MAP;
    return shape_of_sequence(t, field->container, domain->least, domain->most,
                             shape_of_field(t, field->element, VALUE_NONE));
  }
  if (!domain_size(domain)) return NULL;
  if (domain->kind == DOMAIN_INTEGERS)
    return shape_new(t, (Shape){.kind = SHAPE_INTEGER,
                                .cells = 1,
                                .least = domain->least,
                                .most = domain->most,
                                .bias = domain->least});
  if (domain->kind == DOMAIN_RANGE && rises_within_a_word(domain->members))
    return shape_new(
        t, (Shape){
               .kind = SHAPE_STEPPED, .cells = 1, .universe = domain->members, .count = domain_size(domain)});
  if (domain_size(domain) > MOST_LOOKED_UP) return NULL;
  const Compound *members = value_compound(members_of(t, domain));
  return shape_new(
      t, (Shape){.kind = SHAPE_CHOICE, .cells = 1, .values = members->items, .count = members->count});
}

void state_find_shapes(Translator *t, const Word *sample) {
  const Compound *position = value_compound(translator_keep(t, model_space_unpack(t->space, sample)));
  t->shapes = translator_new(t, position->count, sizeof *t->shapes);
  for (size_t i = 0; i < position->count; i++)
    t->shapes[i] = shape_of_field(t, &t->layout->fields[i], position->items[i]);
}

/* Each digit is taken from the word itself, so that the divisions do not wait for each other. */
static const char *digit_code(Translator *t, const char *words, size_t index) {
  const Layout *layout = t->layout;
  const Digit *digit = &layout->digits.items[index], *next = digit + 1;
  if (digit->radix == 1) return "0";
  while (next < layout->digits.items + layout->digits.count && next->radix == 1) next++;
  const char *rest = code(t, "%s[%zu] / %" PRIu64 "UL", words, digit->word, digit->weight);
  if (next == layout->digits.items + layout->digits.count || next->word != digit->word) return rest;
  if (!(digit->radix & (digit->radix - 1))) return code(t, "%s & %" PRIu64 "UL", rest, digit->radix - 1);
  return code(t, "%s - %s[%zu] / %" PRIu64 "UL * %" PRIu64 "UL", rest, words, digit->word, next->weight,
              digit->radix);
}

const char *const *state_unpack(Translator *t, const char *words) {
  const IrModel *model = t->model;
  emit(t, "i64 fuel = %d;", KERNEL_FUEL);
  const char **digits = translator_new(t, model->state_count, sizeof *digits);
  t->scope = (TermScope){translator_new(t, (size_t)model->state_count + 1, sizeof(Term *)),
                         translator_new(t, model->let_count, sizeof(Term *))};
  for (size_t i = 0; i < model->state_count; i++) {
    const Field *field = &t->layout->fields[i];
    if (!t->shapes[i]) continue;
    digits[i] = emit_array(t, field->digit_count);
    for (size_t k = 0; k < field->digit_count; k++)
      emit(t, "%s[%zu] = %s;", digits[i], k, digit_code(t, words, field->first_digit + k));
    t->scope.state[i] =
        field->order ? sublist_load(t, (uint32_t)i, digits[i]) : shape_load(t, t->shapes[i], digits[i]);
    if (!t->scope.state[i]) return NULL;
    if (!field->order) t->scope.state[i] = packed_variable(t, t->scope.state[i], field);
  }
  return digits;
}

static size_t touched_words(const Translator *t) {
  return t->layout->digits.count / 64 + 1;
}

static const char *copy_of(Translator *t, const char *array, size_t count) {
  const char *name = code_name(t), *elements = "";
  for (size_t i = 0; i < count; i++) elements = array ? code(t, "%s%s[%zu], ", elements, array, i) : "0";
  emit(t, "u64 %s[%zu] = {%s};", name, count, elements);
  return name;
}

NextState state_fork(Translator *t, NextState next) {
  return (NextState){next.digits, copy_of(t, next.words, t->layout->words),
                     copy_of(t, next.touched, touched_words(t))};
}

/* Code for the word or the weight of a variable's digit number `offset`. */
static const char *look_up_digit(Translator *t, const Field *field, const Term *offset, bool wants_word) {
  size_t count = (size_t)(offset->most - offset->least) + 1;
  int64_t *table = translator_new(t, count, sizeof *table);
  const Digit *digits = t->layout->digits.items + field->first_digit + offset->least;
  for (size_t i = 0; i < count; i++) table[i] = (int64_t)(wants_word ? digits[i].word : digits[i].weight);
  return code_of_lookup(t, offset->code, offset->least, table, count);
}

/* Declines if one of `count` digits from a variable's number `offset` on has been set before. */
static bool touch(Translator *t, const NextState *next, const Field *field, const Term *offset,
                  size_t count) {
  if (!(offset = term_as_integer(t, offset)) || !next->touched) return offset;
  for (size_t i = 0; offset->least != offset->most && i < count; i++) {
    const char *bit = code(t, "(%s + %zu)", offset->code, field->first_digit + i);
    emit(t, "TOUCH(%s[%s], %s);", next->touched, touched_words(t) == 1 ? "0" : code(t, "%s / 64", bit), bit);
  }
  if (offset->least != offset->most) return true;
  for (size_t bit = field->first_digit + (size_t)offset->least, end = bit + count; bit < end;) {
    size_t word = bit / 64;
    uint64_t mask = 0;
    for (; bit < end && bit / 64 == word; bit++) mask |= (uint64_t)1 << bit % 64;
    emit_decline_if(t, "%s[%zu] & %" PRIu64 "UL", next->touched, word, mask);
    emit(t, "%s[%zu] |= %" PRIu64 "UL;", next->touched, word, mask);
  }
  return true;
}

static bool set_digits(Translator *t, const NextState *next, uint32_t variable, const Term *offset,
                       const Shape *shape, const Term *value) {
  const Field *field = &t->layout->fields[variable];
  const char *const *cells = shape_cells(t, shape, value);
  if (!cells || !touch(t, next, field, offset, shape->cells)) return false;
  for (size_t i = 0; i < shape->cells; i++) {
    const Term *digit = term_as_integer(t, term_operate(t, IR_ADD, offset, term_of_int(t, (int64_t)i)));
    if (!digit) return false;
    if (packed_set(t, next->words, variable, digit, cells[i])) continue;
    emit(t, "%s[%s] += (u64)(%s - %s[%s]) * %s;", next->words, look_up_digit(t, field, digit, true), cells[i],
         next->digits[variable], digit->code, look_up_digit(t, field, digit, false));
  }
  return true;
}

/* ---- A list, set or map that varies in length is packed as its elements come, so spare room is free ---- */

typedef struct ListPacker {
  const Field *field;
  const Shape *shape;
  const char *words, *length;
} ListPacker;

static void clear_digits(Translator *t, const char *words, const Field *field) {
  const Digit *all = t->layout->digits.items, *end = all + field->first_digit + field->digit_count;
  for (const Digit *first = all + field->first_digit, *above = first; first < end; first = above) {
    while (above < end && above->word == first->word) above++;
    const char *word = code(t, "%s[%zu]", words, first->word), *kept = "0";
    /* Past a full word, only digits of radix 1 follow, whose weight has wrapped round to 0. */
    if (!first->weight) continue;
    if (above < all + t->layout->digits.count && above->word == first->word && above->weight)
      kept = code(t, "%s - %s %% %" PRIu64 "UL", word, word, above->weight);
    emit(t, "%s = %s + %s %% %" PRIu64 "UL;", word, kept, word, first->weight);
  }
}

static void add_digit(Translator *t, const ListPacker *packer, const Term *offset, const char *digit) {
  emit(t, "%s[%s] += (u64)(%s) * %s;", packer->words, look_up_digit(t, packer->field, offset, true), digit,
       look_up_digit(t, packer->field, offset, false));
}

/* One part of the present element, which starts `before` cells into it. */
static bool pack_part(Translator *t, const ListPacker *packer, const Shape *part, size_t before,
                      const Term *term) {
  const Shape *shape = packer->shape;
  const char *const *cells = shape_cells(t, part, term);
  int64_t width = (int64_t)shape->element->cells, first = shape_length_varies(shape) + (int64_t)before;
  for (size_t i = 0; cells && i < part->cells; i++, first++) {
    Term offset = {.kind = TERM_INTEGER,
                   .code = code(t, "(%s * %d + %d)", packer->length, (int)width, (int)first),
                   .least = first,
                   .most = first + (shape->most - 1) * width};
    add_digit(t, packer, &offset, cells[i]);
  }
  return cells;
}

static bool pack_element(Translator *t, const Element *element, void *context) {
  const ListPacker *packer = context;
  const Shape *whole = packer->shape->element, *key = element->mapped ? whole->parts[0] : whole;
  emit_decline_if(t, "%s == %s", packer->length, code_of_int(t, packer->shape->most));
  if (!pack_part(t, packer, key, 0, element->term) ||
      (element->mapped && !pack_part(t, packer, whole->parts[1], key->cells, element->mapped)))
    return false;
  emit(t, "%s++;", packer->length);
  return true;
}

static bool is_packed_in_passing(const Shape *shape, const Term *value) {
  return shape->kind == SHAPE_SEQUENCE && shape->element->cells && value->kind == TERM_STORED &&
         shape_length_varies(value->shape) && value->shape->container == shape->container;
}

static bool pack_list(Translator *t, const NextState *next, uint32_t variable, const Term *list) {
  ListPacker packer = {&t->layout->fields[variable], t->shapes[variable], next->words, emit_value(t, "0")};
  const Term *start = term_as_integer(t, term_of_int(t, 0));
  if (!touch(t, next, packer.field, start, packer.field->digit_count)) return false;
  clear_digits(t, next->words, packer.field);
  if (!iterate(t, list, pack_element, &packer)) return false;
  const char *spare = code(t, "%s - %s", packer.length, code_of_int(t, packer.shape->least));
  emit_decline_if(t, "%s < 0", spare);
  if (shape_length_varies(packer.shape)) add_digit(t, &packer, start, spare);
  return true;
}

/* ---- Assignments ---- */

bool state_set(Translator *t, const NextState *next, uint32_t variable, const Term *value) {
  const Shape *shape = t->shapes[variable];
  if (!value) return false;
  /* Without a digit, a second setting would go unnoticed. */
  if (!shape || !shape->cells) return emit_untranslated_as(t, shape ? NULL : REASON_UNPACKED);
  if (is_packed_in_passing(shape, value)) return pack_list(t, next, variable, value);
  if (t->layout->fields[variable].order && !(value = sublist_pack(t, variable, value))) return false;
  return set_digits(t, next, variable, term_of_int(t, 0), shape, value);
}

/* A part of a state variable: its term, and its first digit within the variable. */
typedef struct StatePart {
  const Shape *shape;
  const Term *term, *offset; /* the term is there only for a list */
  const char *digits;        /* of the variable */
} StatePart;

static bool enter_list(Translator *t, StatePart *place, const Term *index) {
  const Shape *list = place->shape;
  if (!place->term || place->term->kind != TERM_STORED || !list->element->cells) return emit_untranslated(t);
  if (list->container == VALUE_SET) return emit_decline(t);
  if (list->container == VALUE_MAP) {
    place->offset = term_operate(t, IR_ADD, place->offset, sorted_value_offset(t, place->term, index));
    place->shape = list->element->parts[1];
    return place->offset && (place->shape->cells || emit_untranslated(t));
  }
  if (!(index = term_within(t, index, 1, list->most))) return false;
  const char *position = lists_position(t, place->term, index);
  const Term *within =
      term_operate(t, IR_MULTIPLY, term_integer(t, position, index->least - 1, index->most - 1),
                   term_of_int(t, (int64_t)list->element->cells));
  place->offset = term_operate(t, IR_ADD, place->offset,
                               term_operate(t, IR_ADD, within, term_of_int(t, shape_length_varies(list))));
  place->shape = list->element;
  return place->offset;
}

static bool enter_record(Translator *t, StatePart *place, const Term *index) {
  const Shape *record = place->shape;
  const Term *position = NULL;
  if (record->container == VALUE_TUPLE)
    position =
        term_operate(t, IR_SUBTRACT, term_within(t, index, 1, (int64_t)record->count), term_of_int(t, 1));
  else if ((index = term_listed(t, index)))
    position = term_position(t, index, value_compound(record->universe)->items, record->count, true);
  if (!(position = term_as_integer(t, position))) return false;
  size_t first = (size_t)position->least, before = 0;
  place->shape = record->parts[first];
  for (size_t i = 0; i < first; i++) before += record->parts[i]->cells;
  for (size_t i = first; i <= (size_t)position->most; i++)
    if (record->parts[i] != place->shape || !place->shape->cells) return emit_untranslated(t);
  const Term *within =
      term_operate(t, IR_MULTIPLY, term_operate(t, IR_SUBTRACT, position, term_of_int(t, (int64_t)first)),
                   term_of_int(t, (int64_t)place->shape->cells));
  place->offset = term_operate(t, IR_ADD, place->offset,
                               term_operate(t, IR_ADD, within, term_of_int(t, (int64_t)before)));
  return place->offset;
}

static size_t key_width(const Shape *shape) {
  if (shape_is_sorted(shape))
    return shape->container == VALUE_MAP && shape->most ? sorted_key_width(shape) : 0;
  return shape->kind == SHAPE_RECORD && shape->container == VALUE_MAP ? map_key_width(shape->universe) : 0;
}

static bool descend(Translator *t, StatePart *place, const Term *index) {
  size_t count;
  if (!index) return false;
  if (term_value_kind(index) == VALUE_TUPLE && !shape_is_sorted(place->shape) && !key_width(place->shape)) {
    const Term *const *indices = term_components(t, index, &count);
    for (size_t i = 0; indices && i < count; i++)
      if (!descend(t, place, indices[i])) return false;
    return indices;
  }
  if (!(place->shape->kind == SHAPE_RECORD ? enter_record : enter_list)(t, place, index)) return false;
  const Term *offset = place->shape->kind == SHAPE_SEQUENCE ? term_as_integer(t, place->offset) : NULL;
  place->term =
      offset ? shape_load(t, place->shape, code(t, "(%s + %s)", place->digits, offset->code)) : NULL;
  return true;
}

bool state_assign(Translator *t, const NextState *next, const IrAssignment *assignment) {
  t->expr = assignment->value;
  uint32_t variable = assignment->state;
  const Term *value = sublist_filter(t, variable, next->digits[variable], assignment->value);
  if (value != &TERM_UNHANDLED)
    return value && set_digits(t, next, variable, term_of_int(t, 0), t->shapes[variable], value);
  value = translate(t, assignment->value);
  if (!value || !assignment->index_count) return state_set(t, next, variable, value);
  StatePart place = {t->shapes[variable], t->scope.state[variable], term_of_int(t, 0),
                     next->digits[variable]};
  if (!place.shape) return emit_untranslated_as(t, REASON_UNPACKED);
  const Term **indices = translator_new(t, assignment->index_count, sizeof *indices);
  for (size_t i = 0; i < assignment->index_count; i++)
    if (!(indices[i] = translate(t, assignment->indices[i]))) return false;
  for (size_t i = 0, width; i < assignment->index_count; i += width) {
    /* m[r, c] is m[(r, c)] if the keys are pairs. */
    width = key_width(place.shape);
    bool joins = width > 1 && i + width <= assignment->index_count &&
                 term_value_kind(indices[i]) < VALUE_TUPLE &&
                 (shape_is_sorted(place.shape) ||
                  value_kind(value_compound(place.shape->universe)->items[0]) == VALUE_TUPLE);
    if (!joins) width = 1;
    if (!descend(t, &place, joins ? term_items(t, VALUE_TUPLE, indices + i, width) : indices[i]))
      return false;
  }
  return set_digits(t, next, variable, place.offset, place.shape, value);
}
