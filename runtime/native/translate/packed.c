/* A state's lists of small values, read, set, searched, compared and summed in the words that they are packed
   in. The compiler leaves out the array of their digits if nothing indexes it. */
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

static const Term *with_word(Translator *t, const Term *list, const char *word, unsigned bits) {
  if (!list || list->kind != TERM_STORED || shape_length_varies(list->shape)) return list;
  Term term = *list;
  term.packed = word;
  term.cell_bits = bits;
  return term_new(t, term);
}

const Term *packed_variable(Translator *t, const Term *variable, const Field *field) {
  if (!field->digit_count) return variable;
  const Digit *first = t->layout->digits.items + field->first_digit;
  if (first->radix < 2 || !is_power_of_two(first->radix) || !is_power_of_two(first->weight)) return variable;
  for (size_t i = 1; i < field->digit_count; i++)
    if (first[i].word != first->word || first[i].radix != first->radix) return variable;
  return with_word(t, variable, code(t, "(state[%zu] >> %d)", first->word, __builtin_ctzll(first->weight)),
                   (unsigned)__builtin_ctzll(first->radix));
}

/* In a busy loop it pays to unpack the digits once. */
const Term *packed_element(Translator *t, const Term *list, const char *position) {
  enum { MOST_PASSES = 16 };
  const Shape *element = list->shape->element;
  if (!list->packed || t->passes > MOST_PASSES) return &TERM_UNHANDLED;
  const char *word = code(t, "(%s >> %s * %zu)", list->packed, position, element->cells * list->cell_bits);
  if (element->kind == SHAPE_SEQUENCE)
    return with_word(t, shape_load(t, element, shape_element_at(t, list->shape, list->code, position)), word,
                     list->cell_bits);
  if (element->cells != 1) return &TERM_UNHANDLED;
  return shape_load(t, element,
                    code(t, "((i64[]){%s & %" PRIu64 "UL})", word, UINT64_MAX >> (64 - list->cell_bits)));
}

bool packed_set(Translator *t, const char *words, uint32_t variable, const Term *digit, const char *cell) {
  const Term *list = t->scope.state[variable];
  if (!list->packed || digit->least == digit->most) return false;
  const Digit *first = t->layout->digits.items + t->layout->fields[variable].first_digit;
  const char *word = code(t, "%s[%zu]", words, first->word),
             *shift = code(t, "(%s * %u + %d)", digit->code, list->cell_bits, __builtin_ctzll(first->weight));
  emit(t, "%s = %s & ~(%" PRIu64 "UL << %s) | (u64)%s << %s;", word, word, first->radix - 1, shift, cell,
       shift);
  return true;
}

static bool find_packed(Translator *t, const Term *list, PackedList *packed) {
  if (!list->packed || list->shape->element->kind != SHAPE_INTEGER) return false;
  size_t length = list->shape->cells;
  const char *word =
      code(t, "(%s & %" PRIu64 "UL)", list->packed, UINT64_MAX >> (64 - list->cell_bits * length));
  *packed = (PackedList){word, list->cell_bits, length, list->shape->element};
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
  return term_integer(t, emit_value(t, "(u64)__builtin_ctzl(%s) / %u + 1", zeros, packed.bits), 1,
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

/* Code for the number that the digits from `first` make, if they have `size` values together. */
static const char *chunk_code(Translator *t, const Digit *first, size_t size) {
  int shift = __builtin_ctzll(first->weight);
  if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && size == UINT8_MAX + 1 && is_power_of_two(first->weight) &&
      shift % 8 == 0)
    return code(t, "(i64)((const unsigned char *)(state + %zu))[%d]", first->word, shift / 8);
  return code(t, "(i64)(state[%zu] / %" PRIu64 "UL %% %zu)", first->word, first->weight, size);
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
  return term_integer(t, code_of_lookup(t, chunk_code(t, digits, size), 0, table, size), least, most);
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
