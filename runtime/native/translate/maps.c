/* Maps whose keys are known now. They are TERM_ITEMS, so their values are worked on as a list. */
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/sorted.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

static bool is_map(const Term *term) {
  return term->kind == TERM_ITEMS && term->container == VALUE_MAP;
}

static const Term *map_term(Translator *t, Value keys, const Term *const *values) {
  Term map = {.kind = TERM_ITEMS, .container = VALUE_MAP, .value = keys, .items = values};
  map.count = collection_count(keys);
  return term_new(t, map);
}

static const Term *values_of(Translator *t, const Term *map) {
  return term_items(t, VALUE_LIST, map->items, map->count);
}

/* A few cases are better tabulated. */
static const Term *with_any_keys(Translator *t, const Term *const *entries, size_t count) {
  double cases = 1;
  for (size_t i = 0; i < 2 * count; i++) cases *= term_cardinality(entries[i]);
  if (cases <= MOST_TABULATED) return &TERM_UNHANDLED;
  Gathering keys = gathering_start(t), values = keys;
  for (size_t i = 0; i < 2 * count; i++) gathering_add(t, i % 2 ? &values : &keys, entries[i]);
  const Term *map = sorted_gather(t, &keys, &values);
  ARRAY_FREE(&keys.sites);
  ARRAY_FREE(&values.sites);
  return map;
}

const Term *maps_of_entries(Translator *t, const Term *const *entries, size_t count) {
  Values keys = {0};
  for (size_t i = 0; i < count; i++)
    if (entries[2 * i]->kind == TERM_CONSTANT) ARRAY_PUSH(&keys, value_retain(entries[2 * i]->value));
  Value set = translator_keep(t, set_take(&keys));
  if (!count || collection_count(set) != count) return with_any_keys(t, entries, count);
  const Term **values = translator_new(t, count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[collection_find(set, entries[2 * i]->value)] = entries[2 * i + 1];
  return map_term(t, set, values);
}

/* NULL unless its keys are known. */
static const Term *opened(Translator *t, const Term *term) {
  if (!term_is_listed(term) || term_value_kind(term) != VALUE_MAP) return is_map(term) ? term : NULL;
  size_t cases;
  const Value *maps = term_values(term, &cases);
  const Compound *first = value_compound(maps[0]);
  if (!first->count || first->count > MOST_CELLS || cases * first->count > MOST_LOOKED_UP) return NULL;
  for (size_t i = 1; i < cases; i++)
    if (collection_count(maps[i]) != first->count ||
        !value_all_equal(value_compound(maps[i])->items, first->items, first->count))
      return NULL;
  const Term **entries = translator_new(t, 2 * (size_t)first->count, sizeof *entries);
  for (size_t key = 0; key < first->count; key++) {
    Value *values = translator_new(t, cases, sizeof *values);
    for (size_t i = 0; i < cases; i++) values[i] = map_value(maps[i], key);
    entries[2 * key] = term_constant(t, first->items[key]);
    entries[2 * key + 1] = term_choice(t, term->code, term->least, values, cases);
  }
  return maps_of_entries(t, entries, first->count);
}

/* The key's position, from 1; it declines one that is missing. */
static const Term *key_position(Translator *t, const Term *map, const Term *key) {
  const Compound *keys = value_compound(map->value);
  if (key->kind == TERM_INTEGER && value_both_small(keys->items[0], keys->items[keys->count - 1]))
    key = term_within(t, key, value_small(keys->items[0]), value_small(keys->items[keys->count - 1]));
  if (!(key = term_listed(t, key)) || !(key = term_position(t, key, keys->items, keys->count, true)))
    return NULL;
  return numbers_ring(t, IR_ADD, key, term_of_int(t, 1));
}

const Term *maps_index(Translator *t, const Term *map, const Term *key) {
  return is_map(map) ? term_operate(t, IR_INDEX, values_of(t, map), key_position(t, map, key))
                     : &TERM_UNHANDLED;
}

const Term *maps_compare(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (op > IR_NOT_EQUAL || !(a = opened(t, a)) || !(b = opened(t, b)) || !value_equal(a->value, b->value))
    return &TERM_UNHANDLED;
  return term_operate(t, op, values_of(t, a), values_of(t, b));
}

static const Term *replaced(Translator *t, const Term *map, const Term *key, const Term *value) {
  const Term *values =
      term_call(t, BUILTIN_REPLACE, (const Term *[]){values_of(t, map), key_position(t, map, key), value}, 3);
  size_t count;
  const Term *const *items = values ? term_components(t, values, &count) : NULL;
  return items ? map_term(t, map->value, items) : NULL;
}

const Term *maps_builtin(Translator *t, Builtin builtin, const Term *const *operands) {
  const Term *map = operands[0];
  if (builtin == BUILTIN_REPLACE && (map = opened(t, map))) return replaced(t, map, operands[1], operands[2]);
  if (!map || !is_map(map)) return &TERM_UNHANDLED;
  return builtin == BUILTIN_KEYS     ? term_constant(t, map->value)
         : builtin == BUILTIN_VALUES ? values_of(t, map)
                                     : &TERM_UNHANDLED;
}
