/* A state's lists of small values, searched, compared and summed in the words that they are packed in. */
#include <inttypes.h>

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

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

/* ---- Sums over a board ---- */

enum { MOST_CHUNK_VALUES = 256, FEWEST_TERMS = 4 };

/* For each digit of the state, the selector that its element has; NULL for any other digit. */
static void list_selectors(Translator *t, const Term *list, const Digit *digits, const Term **selectors) {
  const Shape *element =
      list->kind == TERM_STORED && !shape_length_varies(list->shape) ? list->shape->element : NULL;
  bool is_leaf = element && (element->kind == SHAPE_INTEGER || element->kind == SHAPE_CHOICE);
  if (!is_leaf && !(element && element->kind == SHAPE_SEQUENCE)) return;
  for (size_t i = 0, at = 0; i < (size_t)list->shape->most; i++, at += element->cells) {
    const Term *term = term_element(t, list, i);
    if (!is_leaf)
      list_selectors(t, term, digits + at, selectors + at);
    else if (digits[at].radix <= MOST_CHUNK_VALUES / 2 &&
             term_cardinality(term) == (double)digits[at].radix &&
             (element->kind == SHAPE_CHOICE || element->bias == element->least))
      selectors[at] = term_listed(t, term);
  }
}

/* The sum of the `terms` of `count` digits in a row, which have `size` values together. */
static const Term *chunk_sum(Translator *t, const Digit *digits, const Term *const *terms, size_t count,
                             size_t size) {
  int64_t *table = translator_new(t, size, sizeof *table), least = INT64_MAX, most = INT64_MIN;
  for (size_t entry = 0; entry < size; entry++) {
    for (size_t i = 0, rest = entry; i < count; rest /= (size_t)digits[i++].radix)
      table[entry] += value_small(terms[i]->values[rest % digits[i].radix]);
    if (table[entry] < least) least = table[entry];
    if (table[entry] > most) most = table[entry];
  }
  const char *chunk = code(t, "(i64)(state[%zu] / %" PRIu64 "UL %% %zu)", digits->word, digits->weight, size);
  return term_integer(t, code_of_lookup(t, chunk, 0, table, size), least, most);
}

static bool is_modest(Value value) {
  return value_is_small(value) && llabs(value_small(value)) < INT32_MAX;
}

size_t packed_terms(Translator *t, const Term **terms, size_t count) {
  const Digit *digits = t->layout->digits.items;
  size_t digit_count = t->layout->digits.count, left = 0, choices = 0;
  for (size_t i = 0; i < count; i++) choices += terms[i]->kind == TERM_CHOICE;
  if (choices < FEWEST_TERMS || count * digit_count > MOST_LOOKED_UP) return count;
  const Term **selectors = translator_new(t, 2 * digit_count, sizeof *selectors),
             **by_digit = selectors + digit_count;
  for (size_t i = 0; i < t->model->state_count; i++) {
    size_t first = t->layout->fields[i].first_digit;
    if (t->scope.state[i]) list_selectors(t, t->scope.state[i], digits + first, selectors + first);
  }
  for (size_t i = 0; i < count; i++) {
    size_t at = terms[i]->kind == TERM_CHOICE && term_all_values(terms[i], is_modest) ? 0 : digit_count;
    while (at < digit_count &&
           (by_digit[at] || !selectors[at] || !term_same_selector(selectors[at], terms[i])))
      at++;
    *(at < digit_count ? &by_digit[at] : &terms[left++]) = terms[i];
  }
  for (size_t first = 0, end; first < digit_count; first = end) {
    end = first + 1;
    if (!by_digit[first]) continue;
    uint64_t size = digits[first].radix;
    while (end < digit_count && by_digit[end] && digits[end].word == digits[first].word &&
           digits[end].weight == digits[first].weight * size && size * digits[end].radix <= MOST_CHUNK_VALUES)
      size *= digits[end++].radix;
    terms[left++] = end - first > 1
                        ? chunk_sum(t, digits + first, by_digit + first, end - first, (size_t)size)
                        : by_digit[first];
  }
  return left;
}
