/* Terms into cells, and cells into terms. */
#include "runtime/native/translate/translator.h"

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
  default: break;
  }
  return shape->most ? term_new(t, (Term){.kind = TERM_STORED, .code = cells, .shape = shape})
                     : term_items(t, shape->container, NULL, 0);
}

static bool to_open_digit(Value value, const void *context, int64_t *result) {
  *result = (int64_t)layout_open_digit((Layout *)context, value);
  return true;
}

static const char *scalar_cell(Translator *t, const Shape *shape, const Term *term) {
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

const char *const *shape_cells(Translator *t, const Shape *shape, const Term *term) {
  const char **each = translator_new(t, shape->cells, sizeof *each);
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
} SequenceBuilder;

static bool append(Translator *t, const Element *element, void *context) {
  const SequenceBuilder *builder = context;
  if (!builder->shape->most) return emit_decline(t);
  emit_decline_if(t, "%s == %s", builder->length, code_of_int(t, builder->shape->most));
  const char *cells = shape_element_at(t, builder->shape, builder->cells, builder->length);
  if (!shape_store(t, builder->shape->element, cells, element->term)) return false;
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
  SequenceBuilder builder = {shape, cells, emit_value(t, "0")};
  if (!iterate(t, term, append, &builder)) return false;
  emit_decline_if(t, "%s < %s", builder.length, code_of_int(t, shape->least));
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
