#include "runtime/model/layout.h"

#include <inttypes.h>

#include "runtime/value/text.h"

typedef __uint128_t Capacity;

#define WHOLE_WORD ((Capacity)1 << 64)
#define ROOM_FOR_MISFITS ((uint64_t)1 << 32)

bool layout_is_bounded(const Domain *domain) {
  if (domain->kind == DOMAIN_LIST && domain->most == NUMBER_SMALL_MAX) return false;
  return domain->element ? layout_is_bounded(domain->element) : domain_size(domain) != UINT64_MAX;
}

static bool length_varies(const Domain *list) {
  return list->most > list->least;
}

Field layout_field_of_bits(const Domain *set) {
  return (Field){.kind = FIELD_BITS,
                 .domain = set,
                 .digit_count = (domain_size(set->element) + LAYOUT_SET_BITS - 1) / LAYOUT_SET_BITS};
}

Field layout_field(Layout *layout, const Domain *domain) {
  Field field = {.kind = FIELD_OPEN, .domain = domain, .digit_count = 1};
  if (domain_size(domain) != UINT64_MAX) {
    field.kind = FIELD_CHOICE;
  } else if (domain->kind == DOMAIN_SET && domain_size(domain->element) <= LAYOUT_MOST_SET_BITS) {
    return layout_field_of_bits(domain);
  } else if (domain->kind == DOMAIN_LIST && domain->least <= domain->most &&
             domain->most <= (layout_is_bounded(domain) ? LAYOUT_MOST_DIGITS : LAYOUT_MOST_OPEN_ELEMENTS)) {
    Field element = layout_field(layout, domain->element);
    size_t digit_count = length_varies(domain) + (size_t)domain->most * element.digit_count;
    if (digit_count <= LAYOUT_MOST_DIGITS)
      return (Field){FIELD_LIST, domain, digit_count, .container = VALUE_LIST,
                     .element = arena_copy(&layout->arena, &element, 1, sizeof element)};
  }
  return field;
}

static void write_choices(Buffer *out, const Domain *domain) {
  enum { MOST_SHOWN = 4, MOST_BYTES = 32 };
  if (domain->kind != DOMAIN_MEMBERS || domain_size(domain) <= MOST_SHOWN) {
    domain_write(out, domain);
    return;
  }
  buffer_add_char(out, '{');
  value_write_briefly(out, value_compound(domain->members)->items[0], MOST_BYTES);
  buffer_format(out, " and %" PRIu64 " more}", domain_size(domain) - 1);
}

static void write_parts(Buffer *out, const Field *record) {
  bool are_alike = record->parts[0] == record->parts[record->part_count - 1];
  if (are_alike)
    buffer_format(out, "%s[%zu] of ", value_is_none(record->keys) ? "tuple" : "map", record->part_count);
  for (size_t i = 0; i < (are_alike ? 1 : record->part_count); i++) {
    if (!are_alike) buffer_add(out, i ? ", " : "(");
    layout_write_field(out, record->parts[i]);
  }
  if (!are_alike) buffer_add_char(out, ')');
}

static const char *container_name(ValueKind kind) {
  return kind == VALUE_TEXT ? "text" : kind == VALUE_SET ? "set" : kind == VALUE_MAP ? "map" : "list";
}

void layout_write_field(Buffer *out, const Field *field) {
  switch (field->kind) {
  case FIELD_OPEN: domain_write(out, field->domain); break;
  case FIELD_CHOICE: write_choices(out, field->domain); break;
  case FIELD_RECORD: write_parts(out, field); break;
  case FIELD_BITS:
    buffer_add(out, field->order ? "sublist of " : "set of ");
    write_choices(out, field->domain->element);
    break;
  case FIELD_LIST:
    buffer_format(out, "%s[%" PRId64, container_name(field->container), field->domain->least);
    if (length_varies(field->domain)) buffer_format(out, "..%" PRId64, field->domain->most);
    buffer_add(out, "] of ");
    layout_write_field(out, field->element);
    break;
  }
}

typedef struct DigitPacker {
  Layout *layout;
  Capacity filled, room; /* of the last word */
} DigitPacker;

static void add_digit(DigitPacker *packer, uint64_t radix) {
  Layout *layout = packer->layout;
  if (!radix) radix = 1;
  if (packer->filled * radix > packer->room) {
    layout->words++;
    packer->filled = 1;
    packer->room = WHOLE_WORD;
  }
  ARRAY_PUSH(&layout->digits,
             {.word = layout->words - 1, .weight = (uint64_t)packer->filled, .radix = radix});
  packer->filled *= radix;
  if (layout->words == 1) layout->first_word_limit = (uint64_t)packer->filled;
}

static void add_digits(DigitPacker *packer, const Field *field) {
  const Domain *domain = field->domain;
  switch (field->kind) {
  case FIELD_CHOICE: add_digit(packer, domain_size(domain)); break;
  case FIELD_OPEN:
    packer->layout->dense = false;
    add_digit(packer, LAYOUT_OPEN_RADIX);
    break;
  case FIELD_BITS:
    for (size_t bit = 0, size = domain_size(domain->element); bit < size; bit += LAYOUT_SET_BITS)
      add_digit(packer, (uint64_t)1 << (size - bit < LAYOUT_SET_BITS ? size - bit : LAYOUT_SET_BITS));
    break;
  case FIELD_LIST:
    if (length_varies(domain)) add_digit(packer, (uint64_t)(domain->most - domain->least + 1));
    for (int64_t i = 0; i < domain->most; i++) add_digits(packer, field->element);
    break;
  case FIELD_RECORD:
    for (size_t i = 0; i < field->part_count; i++) add_digits(packer, field->parts[i]);
    break;
  }
}

static void add_fields(DigitPacker *packer, bool sets) {
  Layout *layout = packer->layout;
  for (size_t i = layout->field_count; i--;) {
    if ((layout->fields[i].kind == FIELD_BITS) != sets) continue;
    layout->fields[i].first_digit = layout->digits.count;
    add_digits(packer, &layout->fields[i]);
  }
}

static void arrange_in(Layout *layout, Capacity first_room) {
  layout->digits.count = 0;
  layout->words = layout->first_word_limit = 1;
  layout->dense = true;
  DigitPacker packer = {layout, 1, first_room};
  add_fields(&packer, false);
  add_fields(&packer, true);
  layout->dense &= layout->words == 1;
}

void layout_place_digits(Layout *layout, const IrModel *model, bool may_fill_word) {
  bool may_leave = model->has_become || model->has_finish;
  arrange_in(layout, may_leave ? WHOLE_WORD / 2 : WHOLE_WORD);
  if (!layout->guessed || layout->first_word_limit - 1 < WHOLE_WORD - ROOM_FOR_MISFITS) return;
  if (layout->words > 1 || !may_fill_word) {
    arrange_in(layout, WHOLE_WORD - ROOM_FOR_MISFITS);
    return;
  }
  layout->first_word_limit = (uint64_t)(WHOLE_WORD - ROOM_FOR_MISFITS);
  layout->may_pass_limit = true;
  layout->dense = false;
}

Layout *layout_new(const Instance *instance) {
  Layout *layout = memory_zeroed(1, sizeof *layout);
  layout->field_count = instance->key.model->state_count;
  layout->fields = memory_new(layout->field_count, sizeof(Field));
  layout->bounded = true;
  for (size_t i = 0; i < layout->field_count; i++) {
    layout->fields[i] = layout_field(layout, instance->domains[i]);
    layout->bounded &= layout_is_bounded(instance->domains[i]);
  }
  return layout;
}

void layout_free(Layout *layout) {
  free(layout->fields);
  ARRAY_FREE(&layout->digits);
  pool_free(&layout->pool);
  arena_free(&layout->arena);
  values_free(&layout->kept);
  free(layout);
}

Layout *layout_acquire(Instance *instance) {
  if (!instance->layout) {
    instance->layout = layout_new(instance);
    layout_place_digits(instance->layout, instance->key.model, false);
  }
  instance->layout->users++;
  return instance->layout;
}

void layout_release(Instance *instance) {
  Layout *layout = instance->layout;
  INVARIANT(layout && layout->users);
  if (--layout->users) return;
  instance->layout = NULL;
  layout_free(layout);
}

#define NO_CHOICE UINT64_MAX

/* NO_CHOICE if the value is outside the domain. */
static inline uint64_t choice_of(const Domain *domain, Value value) {
  if (domain->kind == DOMAIN_INTEGERS)
    return domain_has_integer(domain, value) ? (uint64_t)(value_small(value) - domain->least) : NO_CHOICE;
  size_t position = collection_find(domain->members, value);
  return position == NOT_FOUND ? NO_CHOICE : position;
}

/* These give false if the value does not fit. */
static bool encode_set(const Field *field, Value value, uint64_t *digits) {
  if (!value_is_stored_as(value, VALUE_SET)) return false;
  const Compound *set = value_compound(value);
  const Domain *domain = field->domain->element;
  for (size_t i = 0; i < field->digit_count; i++) digits[i] = 0;
  for (uint64_t i = 0, bit = 0; i < set->count; i++) {
    bit = domain->kind == DOMAIN_MEMBERS ? set_find_from(value_compound(domain->members), bit, set->items[i])
                                         : choice_of(domain, set->items[i]);
    if (bit >= NOT_FOUND) return false; /* or NO_CHOICE */
    digits[bit / LAYOUT_SET_BITS] |= (uint64_t)1 << bit % LAYOUT_SET_BITS;
  }
  return true;
}

static bool encode_sublist(const Field *field, Value list, uint64_t *digits) {
  const Compound *members = value_compound(field->domain->element->members);
  if (value_kind(list) != VALUE_LIST || collection_count(list) > members->count) return false;
  for (size_t i = 0; i < field->digit_count; i++) digits[i] = 0;
  Value flat = collection_flat(list);
  const Compound *stored = value_compound(flat);
  size_t found = 0;
  for (size_t i = 0; i < members->count && found < stored->count; i++) {
    size_t bit = (size_t)field->order[i];
    if (!value_equal(members->items[bit], stored->items[found])) continue;
    digits[bit / LAYOUT_SET_BITS] |= (uint64_t)1 << bit % LAYOUT_SET_BITS;
    found++;
  }
  bool fits = found == stored->count;
  value_release(flat);
  return fits;
}

static bool encode(Layout *layout, const Field *field, Value value, uint64_t *digits);

static bool encode_list(Layout *layout, const Field *field, Value list, uint64_t *digits) {
  if (value_kind(list) != field->container) return false;
  uint64_t length = collection_wide_count(list);
  if (length < (uint64_t)field->domain->least || length > (uint64_t)field->domain->most) return false;
  const uint64_t *end = digits + field->digit_count;
  Value flat = collection_flat(list);
  const Compound *stored = value_compound(flat);
  const Field *element = field->element;
  if (length_varies(field->domain)) *digits++ = length - (uint64_t)field->domain->least;
  bool fits = true;
  for (size_t i = 0; i < stored->count && fits; i++, digits += element->digit_count)
    fits = element->kind == FIELD_CHOICE
               ? (*digits = choice_of(element->domain, stored->items[i])) != NO_CHOICE
           : field->container == VALUE_MAP ? encode(layout, element->parts[0], stored->items[i], digits) &&
                                                 encode(layout, element->parts[1], map_value(list, i),
                                                        digits + element->parts[0]->digit_count)
                                           : encode(layout, element, stored->items[i], digits);
  while (digits < end) *digits++ = 0;
  value_release(flat);
  return fits;
}

static bool encode_record(Layout *layout, const Field *field, Value record, uint64_t *digits) {
  bool is_map = !value_is_none(field->keys);
  bool fits = value_kind(record) == (is_map ? VALUE_MAP : VALUE_TUPLE) &&
              collection_count(record) == field->part_count &&
              (!is_map || value_all_equal(value_compound(record)->items, value_compound(field->keys)->items,
                                          field->part_count));
  for (size_t i = 0; i < field->part_count && fits; digits += field->parts[i++]->digit_count) {
    Value part = collection_value_at(record, i);
    fits = encode(layout, field->parts[i], part, digits);
    value_release(part);
  }
  return fits;
}

uint64_t layout_open_digit(Layout *layout, Value value) {
  if (value_is_small(value) && value_small(value) >= -LAYOUT_OPEN_LIMIT &&
      value_small(value) < LAYOUT_OPEN_LIMIT)
    return 2 * layout_zigzag(value_small(value));
  return 2 * pool_add(&layout->pool, value) + 1;
}

static bool encode(Layout *layout, const Field *field, Value value, uint64_t *digits) {
  switch (field->kind) {
  case FIELD_CHOICE: return (*digits = choice_of(field->domain, value)) != NO_CHOICE;
  case FIELD_LIST: return encode_list(layout, field, value, digits);
  case FIELD_BITS: return (field->order ? encode_sublist : encode_set)(field, value, digits);
  case FIELD_RECORD: return encode_record(layout, field, value, digits);
  case FIELD_OPEN: break;
  }
  if (!domain_contains(field->domain, value)) return false;
  *digits = layout_open_digit(layout, value);
  return true;
}

bool layout_encode(Layout *layout, size_t variable, Value value, uint64_t *digits) {
  return encode(layout, &layout->fields[variable], value, digits + layout->fields[variable].first_digit);
}

/* If the digit falls, the unsigned difference wraps round, and the sum is still right modulo 2^64. */
static inline void change_digit(const Layout *layout, size_t at, uint64_t digit, const uint64_t *digits,
                                Word *state) {
  state[layout->digits.items[at].word] += (digit - digits[at]) * layout->digits.items[at].weight;
}

static NEVER_INLINE bool change_field(Layout *layout, const Field *field, size_t first, Value value,
                                      const uint64_t *digits, Word *state) {
  uint64_t changed[field->digit_count + 1];
  if (!encode(layout, field, value, changed)) return false;
  for (size_t i = 0; i < field->digit_count; i++) change_digit(layout, first + i, changed[i], digits, state);
  return true;
}

bool layout_change(Layout *layout, size_t variable, const size_t *path, size_t path_length, Value value,
                   const uint64_t *digits, Word *state) {
  const Field *field = &layout->fields[variable];
  size_t first = field->first_digit;
  for (size_t i = 0; i < path_length; i++) {
    if (field->kind == FIELD_LIST) {
      first += length_varies(field->domain) + path[i] * field->element->digit_count;
      bool is_map = field->container == VALUE_MAP;
      if (is_map) first += field->element->parts[0]->digit_count;
      field = is_map ? field->element->parts[1] : field->element;
    } else if (field->kind == FIELD_RECORD) {
      for (size_t part = 0; part < path[i]; part++) first += field->parts[part]->digit_count;
      field = field->parts[path[i]];
    } else {
      return false;
    }
  }
  if (field->kind != FIELD_CHOICE) return change_field(layout, field, first, value, digits, state);
  uint64_t choice = choice_of(field->domain, value);
  if (choice != NO_CHOICE) change_digit(layout, first, choice, digits, state);
  return choice != NO_CHOICE;
}

static size_t count_bits(const Field *field, const uint64_t *digits) {
  size_t count = 0;
  for (size_t i = 0; i < field->digit_count; i++) count += (size_t)__builtin_popcountll(digits[i]);
  return count;
}

static Value decode_sublist(const Field *field, const uint64_t *digits) {
  Compound *list = compound_new(VALUE_LIST, NULL, count_bits(field, digits));
  for (size_t i = 0, found = 0; found < list->count; i++) {
    size_t bit = (size_t)field->order[i];
    if (digits[bit / LAYOUT_SET_BITS] >> bit % LAYOUT_SET_BITS & 1)
      list->items[found++] = layout_chosen(field->domain->element, bit);
  }
  return value_of_compound(list);
}

static Value decode_set(const Field *field, const uint64_t *digits) {
  const Domain *domain = field->domain->element;
  size_t count = count_bits(field, digits);
  Compound *set = compound_new(VALUE_SET, NULL, count);
  Value *next = set->items;
  for (size_t i = 0; i < field->digit_count; i++)
    for (uint64_t bits = digits[i]; bits; bits &= bits - 1)
      *next++ = layout_chosen(domain, i * LAYOUT_SET_BITS + (size_t)__builtin_ctzll(bits));
  if (domain->kind == DOMAIN_RANGE) value_sort(set->items, count); /* it may run downwards */
  return value_of_compound(set);
}

static Value decode(const Layout *layout, const Field *field, const uint64_t *digits);

static Value decode_record(const Layout *layout, const Field *field, const uint64_t *digits) {
  size_t count = field->part_count;
  Value parts[count + 1];
  for (size_t i = 0; i < count; digits += field->parts[i++]->digit_count)
    parts[i] = decode(layout, field->parts[i], digits);
  if (value_is_none(field->keys)) return tuple_of(parts, count);
  Compound *map = compound_new(VALUE_MAP, NULL, count);
  for (size_t i = 0; i < count; i++) {
    map->items[i] = value_retain(value_compound(field->keys)->items[i]);
    map->items[count + i] = parts[i];
  }
  return value_of_compound(map);
}

static Value decode(const Layout *layout, const Field *field, const uint64_t *digits) {
  if (field->kind == FIELD_CHOICE) return layout_chosen(field->domain, *digits);
  if (field->kind == FIELD_BITS) return (field->order ? decode_sublist : decode_set)(field, digits);
  if (field->kind == FIELD_RECORD) return decode_record(layout, field, digits);
  if (field->kind == FIELD_OPEN)
    return *digits & 1 ? value_retain(layout->pool.values.items[*digits / 2])
                       : value_of_int(layout_unzigzag(*digits / 2));
  size_t length = (size_t)field->domain->least + (length_varies(field->domain) ? *digits++ : 0);
  Compound *list = compound_new(field->container == VALUE_TEXT ? VALUE_LIST : field->container, NULL, length);
  const Field *element = field->element;
  const Field *first = field->container == VALUE_MAP ? element->parts[0] : element;
  for (size_t i = 0; i < length; i++, digits += element->digit_count) {
    list->items[i] =
        first->kind == FIELD_CHOICE ? layout_chosen(first->domain, *digits) : decode(layout, first, digits);
    if (first != element)
      list->items[length + i] = decode(layout, element->parts[1], digits + first->digit_count);
  }
  if (field->container != VALUE_TEXT) return value_of_compound(list);
  Value text = text_joined(value_of_compound(list));
  value_release(value_of_compound(list));
  return text;
}

Value layout_decode(const Layout *layout, size_t variable, const uint64_t *digits) {
  return decode(layout, &layout->fields[variable], digits + layout->fields[variable].first_digit);
}

void layout_join(const Layout *layout, const uint64_t *digits, Word *state) {
  const Digit *places = layout->digits.items;
  for (size_t word = 0, i = 0; word < layout->words; word++) {
    Word sum = 0;
    for (; i < layout->digits.count && places[i].word == word; i++) sum += digits[i] * places[i].weight;
    state[word] = sum;
  }
}

void layout_split(const Layout *layout, const Word *state, uint64_t *digits) {
  const Digit *places = layout->digits.items;
  for (size_t word = 0, i = 0; word < layout->words; word++)
    for (Word rest = state[word]; i < layout->digits.count && places[i].word == word; i++) {
      digits[i] = rest % places[i].radix;
      rest /= places[i].radix;
    }
}
