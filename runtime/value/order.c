/* The order, equality and hash of values. */
#include <string.h>

#include "runtime/conway/game.h"
#include "runtime/host/stack.h"
#include "runtime/value/bitboard.h"
#include "runtime/value/rolling.h"
#include "runtime/value/text.h"
#include "support/table.h"

/* Values share their parts, so `[x, x]` nested 100 times is small, and yet has 2^100 leaves. A comparison
   therefore remembers the pairs of parts that took long to prove equal, and skips them when they come again.
   A short comparison allocates nothing. The parts are known by their addresses, so they must outlive it. */
typedef struct EqualParts {
  uint64_t steps;   /* how many items have been compared */
  WordTable *pairs; /* NULL while there are none */
} EqualParts;

/* `sense` tells apart the ways of being equal, if the comparison has several. */
static inline bool equal_parts_has(const EqualParts *known, Value a, Value b, unsigned sense) {
  return UNLIKELY(known->pairs) && table_find(known->pairs, (Word[]){a.bits, b.bits, sense}) != TABLE_NONE;
}

static NEVER_INLINE void equal_parts_add(EqualParts *known, Value a, Value b, unsigned sense) {
  if (!known->pairs) {
    known->pairs = memory_new(1, sizeof *known->pairs);
    *known->pairs = table_of_words(3, 0);
  }
  bool is_new;
  table_add(known->pairs, (Word[]){a.bits, b.bits, sense}, &is_new);
}

/* `began` is what `steps` was before the two were compared. */
static inline void equal_parts_note(EqualParts *known, Value a, Value b, unsigned sense, uint64_t began) {
  enum { LONG = 1024 };
  if (UNLIKELY(known->steps - began > LONG)) equal_parts_add(known, a, b, sense);
}

static inline void equal_parts_free(EqualParts *known) {
  if (LIKELY(!known->pairs)) return;
  table_free(known->pairs);
  free(known->pairs);
}

static int order_of_sizes(size_t a, size_t b) {
  return (a > b) - (a < b);
}

static int order_in_general(EqualParts *known, Value a, Value b);

static inline int order_of_parts(EqualParts *known, Value a, Value b) {
  if (!value_is_pointer(a) || !value_is_pointer(b)) return value_order(a, b);
  if (value_counted(a)->kind == VALUE_TEXT && value_counted(b)->kind == VALUE_TEXT) return text_order(a, b);
  if (equal_parts_has(known, a, b, 0)) return 0;
  uint64_t began = known->steps;
  int order = order_in_general(known, a, b);
  if (!order) equal_parts_note(known, a, b, 0, began);
  return order;
}

static inline int order_of_items(EqualParts *known, const Value *a, const Value *b, size_t count) {
  known->steps += count;
  for (size_t i = 0; i < count; i++) {
    int order = a[i].bits == b[i].bits ? 0 : order_of_parts(known, a[i], b[i]);
    if (order) return order;
  }
  return 0;
}

static inline int order_of_compounds(EqualParts *known, const Compound *a, const Compound *b) {
  int order = order_of_items(known, a->items, b->items, a->count < b->count ? a->count : b->count);
  return order ? order : order_of_sizes(a->count, b->count);
}

static bool has_items(Value sequence) {
  return value_is_pointer(sequence) && !value_is_stored_as(sequence, VALUE_RANGE);
}

static size_t count_of(Value sequence) {
  return has_items(sequence) ? value_compound(sequence)->count : collection_count(sequence);
}

/* How far two sequences must be compared. Two ranges that agree on two elements agree on all they share. */
static inline size_t shared_count(Value a, Value b) {
  size_t first = count_of(a), second = count_of(b), count = first < second ? first : second;
  return !has_items(a) && !has_items(b) && count > 2 ? 2 : count;
}

static int order_of_sequences(EqualParts *known, Value a, Value b) {
  if (has_items(a) && has_items(b)) return order_of_compounds(known, value_compound(a), value_compound(b));
  int order = 0;
  for (size_t i = 0, count = shared_count(a, b); i < count && !order; i++) {
    Value x = collection_at(a, i), y = collection_at(b, i);
    order = value_order(x, y);
    value_release(x);
    value_release(y);
  }
  if (order) return order;
  Number x = collection_length(a), y = collection_length(b);
  order = number_compare(x, y);
  number_release(x);
  number_release(y);
  return order;
}

static int order_of_members(const IrMember *a, const IrMember *b) {
  return a->enum_index != b->enum_index ? order_of_sizes(a->enum_index, b->enum_index)
                                        : order_of_sizes(a->ordinal, b->ordinal);
}

static int order_of_instances(EqualParts *known, const InstanceKey *a, const InstanceKey *b) {
  if (a->model != b->model) return order_of_sizes(a->model->index, b->model->index);
  return order_of_items(known, a->params, b->params, a->model->param_count);
}

static bool is_bitboard(Value value) {
  return value_is_stored_as(value, VALUE_SET) && bitboard_of(value) != BITBOARD_NONE;
}

static int order_in_general(EqualParts *known, Value a, Value b) {
  if (is_bitboard(a) && is_bitboard(b)) return bitboard_order(bitboard_of(a), bitboard_of(b));
  if (a.bits == b.bits) return 0;
  ValueKind kind = value_kind(a);
  if (kind != value_kind(b)) return order_of_sizes(kind, value_kind(b));
  stack_check();
  int order = 0;
  switch (kind) {
  case VALUE_NUMBER: return number_compare(value_number(a), value_number(b));
  case VALUE_GAME: return game_order(value_game(a), value_game(b));
  case VALUE_BOOL: return value_is_true(a) ? 1 : -1;
  case VALUE_TEXT: return text_order(a, b);
  case VALUE_MEMBER: return order_of_members(value_member(a), value_member(b));
  case VALUE_POLICY: return order_of_sizes(value_policy(a)->index, value_policy(b)->index);
  case VALUE_TUPLE:
  case VALUE_LIST: return order_of_sequences(known, a, b);
  case VALUE_DECISION: order = order_of_sizes(decision_name(a)->index, decision_name(b)->index); break;
  case VALUE_POSITION: order = order_of_instances(known, position_key(a), position_key(b)); break;
  default: break;
  }
  const Compound *x = value_compound(a), *y = value_compound(b);
  if (!order) order = order_of_compounds(known, x, y);
  if (!order && kind == VALUE_MAP)
    order = order_of_items(known, x->items + x->count, y->items + y->count, x->count);
  return order;
}

int value_order_slowly(Value a, Value b) {
  if (value_is_text(a) && value_is_text(b)) return text_order(a, b);
  EqualParts known = {0};
  bool are_tuples = value_is_stored_as(a, VALUE_TUPLE) && value_is_stored_as(b, VALUE_TUPLE);
  int order = are_tuples ? order_of_compounds(&known, value_compound(a), value_compound(b))
                         : order_in_general(&known, a, b);
  equal_parts_free(&known);
  return order;
}

static bool equal_pointers(EqualParts *known, Value a, Value b);

static inline bool equal_items(EqualParts *known, const Value *a, const Value *b, size_t count) {
  known->steps += count;
  for (size_t i = 0; i < count; i++) {
    if (a[i].bits == b[i].bits || equal_parts_has(known, a[i], b[i], 0)) continue;
    uint64_t began = known->steps;
    if (!value_is_pointer(a[i]) || !value_is_pointer(b[i]) || !equal_pointers(known, a[i], b[i]))
      return false;
    equal_parts_note(known, a[i], b[i], 0, began);
  }
  return true;
}

static bool equal_pointers(EqualParts *known, Value a, Value b) {
  ValueKind kind = value_counted(a)->kind;
  if (kind == VALUE_RANGE || value_counted(b)->kind == VALUE_RANGE) return !value_order_slowly(a, b);
  if (kind != value_counted(b)->kind) return false;
  if (kind == VALUE_NUMBER) return number_equal(value_number(a), value_number(b));
  if (kind == VALUE_TEXT) return text_equal(a, b);
  const Compound *x = value_compound(a), *y = value_compound(b);
  if (x->count != y->count || (kind != VALUE_SET && x->head != y->head) ||
      (x->hash && y->hash && x->hash != y->hash))
    return false;
  stack_check();
  return x->items == y->items || equal_items(known, x->items, y->items, compound_item_count(x));
}

bool value_equal_slowly(Value a, Value b) {
  if (value_counted(a)->kind == VALUE_TEXT) return value_counted(b)->kind == VALUE_TEXT && text_equal(a, b);
  EqualParts known = {0};
  bool equal = equal_pointers(&known, a, b);
  equal_parts_free(&known);
  return equal;
}

bool value_all_equal(const Value *a, const Value *b, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!value_equal(a[i], b[i])) return false;
  return true;
}

static inline uint64_t code_of(Value value) {
  return value_is_small(value) || value_is_pair(value) ? value.bits : value_hash(value);
}

static inline uint64_t hash_with(uint64_t hash, Value value) {
  return hash_join(hash, code_of(value));
}

static inline uint32_t roll_with(uint32_t hash, Value value) {
  return hash * ROLLING_BASE + (uint32_t)hash_word(code_of(value));
}

uint32_t rolling_of_values(const Value *values, size_t count) {
  uint32_t hash = 0;
  for (size_t i = 0; i < count; i++) hash = roll_with(hash, values[i]);
  return hash;
}

static uint64_t value_hash_all(const Value *values, size_t count) {
  uint64_t hash = count;
  for (size_t i = 0; i < count; i++) hash = hash_with(hash, values[i]);
  return hash;
}

/* A range must hash as the equal list does, unless it is too long for there to be one. */
static uint32_t hash_of_list(Value list) {
  const Compound *stored = value_compound(list);
  size_t count = collection_count(list);
  bool rolls = count > SHARED_FROM;
  if (has_items(list) || count > LIMIT_ELEMENTS)
    return rolls ? rolling_of_values(stored->items, stored->count)
                 : (uint32_t)value_hash_all(stored->items, stored->count) | 1;
  uint64_t hash = rolls ? 0 : count;
  for (size_t i = 0; i < count; i++) {
    Value element = collection_at(list, i);
    hash = rolls ? roll_with((uint32_t)hash, element) : hash_with(hash, element);
    value_release(element);
  }
  return (uint32_t)hash | !rolls;
}

static uint64_t hash_of_compound(Value value, ValueKind kind, uint64_t (*hash_all)(const Value *, size_t)) {
  const Compound *compound = value_compound(value);
  uint64_t hash = kind + hash_all(compound->items, compound_item_count(compound));
  if (kind == VALUE_DECISION) return hash_join(hash, decision_name(value)->index);
  if (kind != VALUE_POSITION) return hash;
  const InstanceKey *key = position_key(value);
  return hash_join(hash + key->model->index, hash_all(key->params, key->model->param_count));
}

uint64_t value_hash(Value value) {
  ValueKind kind = value_kind(value);
  switch (kind) {
  case VALUE_NUMBER: return number_hash(value_number(value));
  case VALUE_GAME: return game_hash(value_game(value));
  case VALUE_MEMBER: return hash_join(value_member(value)->enum_index, value_member(value)->ordinal);
  case VALUE_POLICY: return hash_word(value_policy(value)->index);
  default: break;
  }
  if (!value_is_pointer(value)) return hash_word(value.bits);
  if (kind == VALUE_TEXT) return text_hash(value);
  Compound *compound = value_compound(value);
  if (!compound->hash) {
    stack_check();
    compound->hash = kind == VALUE_LIST ? hash_of_list(value)
                                        : (uint32_t)hash_of_compound(value, kind, value_hash_all) | 1;
  }
  return hash_word(compound->hash);
}

static uint64_t seed_of_all(const Value *values, size_t count) {
  uint64_t seed = count;
  for (const Value *each = values; each < values + count; each++)
    seed = hash_join(seed, value_is_pointer(*each) ? value_seed(*each) : code_of(*each));
  return seed;
}

uint64_t value_seed(Value value) {
  ValueKind kind = value_kind(value);
  if (!value_is_pointer(value) || kind == VALUE_NUMBER ||
      (kind == VALUE_LIST && collection_count(value) > LIMIT_ELEMENTS))
    return value_hash(value);
  if (kind == VALUE_TEXT) return hash_bytes(text_bytes(&value).start, text_bytes(&value).length);
  stack_check();
  if (kind != VALUE_LIST) return hash_word((uint32_t)hash_of_compound(value, kind, seed_of_all) | 1);
  Value flat = collection_flat(value);
  uint64_t seed = seed_of_all(value_compound(flat)->items, value_compound(flat)->count);
  value_release(flat);
  return hash_word((uint32_t)seed | 1);
}

static bool kinds_clash(Value a, Value b, Comparison comparison) {
  ValueKind kind = value_kind(a);
  if (kind != value_kind(b))
    return comparison == FOR_ORDER || value_is_collection(a) || value_is_collection(b);
  if (comparison == FOR_EQUALITY) return false;
  if (kind == VALUE_MEMBER) return value_member(a)->enum_index != value_member(b)->enum_index;
  return kind == VALUE_GAME || kind == VALUE_POLICY || kind == VALUE_MAP ||
         (kind >= VALUE_POSITION && kind <= VALUE_PICTURE);
}

typedef enum Agreement { AGREE, DIFFER, CLASH } Agreement;

static Agreement agreement_in_general(EqualParts *known, Value a, Value b, Comparison comparison,
                                      Value clash[2]);

static inline Agreement agreement(EqualParts *known, Value a, Value b, Comparison comparison,
                                  Value clash[2]) {
  if (value_both_small(a, b) || (value_is_pair(a) && value_is_pair(b)))
    return a.bits == b.bits ? AGREE : DIFFER;
  if (value_is_text(a) && value_is_text(b)) return value_equal(a, b) ? AGREE : DIFFER;
  if (equal_parts_has(known, a, b, comparison)) return AGREE;
  uint64_t began = known->steps;
  Agreement found = agreement_in_general(known, a, b, comparison, clash);
  if (found == AGREE) equal_parts_note(known, a, b, comparison, began);
  return found;
}

/* One walk finds the first difference and judges it; testing equality at each level would be quadratic. */
static Agreement agreement_in_general(EqualParts *known, Value a, Value b, Comparison comparison,
                                      Value clash[2]) {
  if (is_bitboard(a) && is_bitboard(b)) return bitboard_of(a) == bitboard_of(b) ? AGREE : DIFFER;
  if (kinds_clash(a, b, comparison)) {
    clash[0] = value_retain(a);
    clash[1] = value_retain(b);
    return CLASH;
  }
  if (!value_is_collection(a)) return value_equal(a, b) ? AGREE : DIFFER;
  stack_check();
  /* A set may mix scalars of several kinds and is in order all the same. */
  if (value_is_stored_as(a, VALUE_SET)) comparison = FOR_EQUALITY;
  bool stored = has_items(a) && has_items(b);
  Agreement found = AGREE;
  known->steps += shared_count(a, b);
  for (size_t i = 0, count = shared_count(a, b); i < count && found == AGREE; i++) {
    if (stored) {
      Value x = value_compound(a)->items[i], y = value_compound(b)->items[i];
      if (x.bits != y.bits) found = agreement(known, x, y, comparison, clash);
      continue;
    }
    Value x = collection_at(a, i), y = collection_at(b, i);
    found = agreement(known, x, y, comparison, clash);
    value_release(x);
    value_release(y);
  }
  if (found == AGREE && count_of(a) != count_of(b)) return DIFFER;
  for (size_t i = 0; value_is_stored_as(a, VALUE_MAP) && i < collection_count(a) && found == AGREE; i++)
    found = agreement(known, map_value(a, i), map_value(b, i), comparison, clash);
  return found;
}

bool value_clash(Value a, Value b, Comparison comparison, Value clash[2]) {
  EqualParts known = {0};
  Agreement found = agreement(&known, a, b, comparison, clash);
  equal_parts_free(&known);
  return found == CLASH;
}
