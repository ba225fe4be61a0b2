/* A state's list of small integers, searched and compared as the word that it is packed in. */
#include <inttypes.h>

#include "runtime/native/translate/translator.h"

typedef struct PackedList {
  const char *word; /* with the first element lowest */
  unsigned bits;    /* of an element */
  size_t length;
  const Shape *element;
} PackedList;

static bool is_power_of_two(uint64_t x) {
  return x && !(x & (x - 1));
}

static bool find_packed(Translator *t, const Term *list, PackedList *packed) {
  size_t variable = 0;
  while (variable < t->model->state_count && t->scope.state[variable] != list) variable++;
  if (variable == t->model->state_count || list->kind != TERM_STORED || shape_length_varies(list->shape) ||
      list->shape->element->kind != SHAPE_INTEGER)
    return false;
  const Digit *digits = t->layout->digits.items + t->layout->fields[variable].first_digit;
  size_t length = list->shape->cells;
  if (digits->radix < 2 || !is_power_of_two(digits->radix) || !is_power_of_two(digits->weight)) return false;
  for (size_t i = 1; i < length; i++)
    if (digits[i].word != digits->word || digits[i].weight != digits[i - 1].weight * digits->radix)
      return false;
  unsigned bits = (unsigned)__builtin_ctzll(digits->radix);
  const char *word = code(t, "(state[%zu] / %" PRIu64 "UL & %" PRIu64 "UL)", digits->word, digits->weight,
                          UINT64_MAX >> (64 - bits * length));
  *packed = (PackedList){word, bits, length, list->shape->element};
  return true;
}

/* The lowest digit that a subtraction of ones borrows from is the first that is 0. */
const Term *packed_index(Translator *t, const Term *list, const Term *wanted) {
  PackedList packed;
  if (!term_is_integer(wanted) || !find_packed(t, list, &packed)) return &TERM_UNHANDLED;
  if (!(wanted = term_within(t, wanted, packed.element->least, packed.element->most))) return NULL;
  uint64_t ones = 0;
  for (size_t i = 0; i < packed.length; i++) ones |= (uint64_t)1 << i * packed.bits;
  const char *differences = emit_word(t, code(t, "%s ^ (%s - %s) * %" PRIu64 "UL", packed.word, wanted->code,
                                              code_of_int(t, packed.element->bias), ones));
  const char *zeros = emit_word(t, code(t, "(%s - %" PRIu64 "UL) & ~%s & %" PRIu64 "UL", differences, ones,
                                        differences, ones << (packed.bits - 1)));
  emit_decline_if(t, "!%s", zeros);
  return term_integer(t, emit_value(t, "(unsigned)__builtin_ctzl(%s) / %u + 1", zeros, packed.bits), 1,
                      (int64_t)packed.length);
}

const Term *packed_compare(Translator *t, const char *symbol, const Term *list, const Term *constant) {
  PackedList packed;
  size_t length;
  if (constant->kind != TERM_CONSTANT || !term_fixed_length(constant, &length) ||
      !find_packed(t, list, &packed) || length != packed.length)
    return &TERM_UNHANDLED;
  uint64_t word = 0;
  for (size_t i = 0; i < length; i++) {
    Value element = term_element(t, constant, i)->value;
    if (!value_is_small(element) || value_small(element) < packed.element->least ||
        value_small(element) > packed.element->most)
      return &TERM_UNHANDLED;
    word |= (uint64_t)(value_small(element) - packed.element->bias) << i * packed.bits;
  }
  return term_bool(t, emit_value(t, "%s %s %" PRIu64 "UL", packed.word, symbol, word));
}
