/* The indexes of filtered loops: see lang/passes/filters.h.

   A loop that meets the same collection again and again gets an index, once the work since the first meeting
   would have paid for it. Keys and probes are evaluated speculatively, so that nothing shows. An element
   whose key fails, or is unlike the others, is always visited; and if a probe fails, or is unlike the keys,
   all are. So each error still comes from the loop itself, at the same element. */
#include "lang/passes/filters.h"

#include <string.h>

#include "runtime/eval/handlers.h"

enum { WAYS = 4, MOST_ELEMENTS = 1 << 22, MOST_FAILURES = 256, FEWEST_STARTS = 3 };

/* Of elements in their collection, ascending. */
typedef ARRAY(uint32_t) Places;

/* The elements by the values of one key. */
typedef struct KeyIndex {
  Value sample; /* every key has its shape; VALUE_NONE if there is none */
  Pool keys;
  Places groups;  /* while it is built, the key's number for each of `places` */
  Places places;  /* by key */
  uint32_t *ends; /* of each key's places */
  /* Of `(probe, key) in table`, if all its entries are such pairs. */
  struct KeyIndex *pairs; /* by their probes */
  Values partners;        /* each pair's key */
} KeyIndex;

/* What an index is good for. */
typedef struct FilterSubject {
  Iterator elements;
  const Instance *instance;
  Value inputs[FILTER_MOST_INPUTS];
} FilterSubject;

typedef struct FilterIndex {
  FilterSubject subject; /* owned only once there are `keys`: until then its words are merely compared */
  uint64_t starts, last_start, first_work;
  KeyIndex *keys;
  Places doubtful;
} FilterIndex;

typedef struct FilterCache {
  const IrFilter *filter;
  FilterIndex ways[WAYS]; /* a `def` may be called with several tables in turn */
  uint64_t starts;
  unsigned wasted;   /* indexes that were dropped before they had paid; each doubles the wait for the next */
  unsigned failures; /* of keys and probes; their messages take memory, so there must not be many */
  bool is_busy;
} FilterCache;

static void key_index_free(KeyIndex *index) {
  value_release(index->sample);
  pool_free(&index->keys);
  ARRAY_FREE(&index->places);
  free(index->ends);
  if (index->pairs) key_index_free(index->pairs);
  free(index->pairs);
  values_free(&index->partners);
}

static void index_clear(const IrFilter *filter, FilterIndex *index) {
  if (index->keys) {
    iterator_free(&index->subject.elements);
    value_release_all(index->subject.inputs, FILTER_MOST_INPUTS);
    for (size_t i = 0; i < filter->keyed_count; i++) key_index_free(&index->keys[i]);
    free(index->keys);
    ARRAY_FREE(&index->doubtful);
  }
  *index = (FilterIndex){0};
}

static void drop(FilterCache *cache, FilterIndex *index) {
  enum { PAYS = 16, MOST_WASTED = 40 };
  if (index->keys && index->starts < PAYS && cache->wasted < MOST_WASTED) cache->wasted++;
  index_clear(cache->filter, index);
}

void filters_forget(Machine *machine) {
  for (size_t i = 0; machine->cache.filters && i < machine->program->filter_count; i++) {
    FilterCache *cache = &machine->cache.filters[i];
    for (size_t way = 0; way < WAYS && !cache->is_busy; way++) drop(cache, &cache->ways[way]);
  }
}

static Value element_at(const Iterator *elements, size_t place) {
  return elements->items ? value_retain(elements->items[place])
                         : value_of_int(elements->next + (int64_t)place * elements->step);
}

/* Whether the two have an order, and the same one. */
static bool are_ordered(Value a, Value b) {
  return value_kind(a) == value_kind(b) && (value_is_number(a) || value_kind(a) == VALUE_TEXT);
}

/* Whether `in` looks at its elements, and they are at hand. */
static bool is_searched_plainly(Value value) {
  return value_is_collection(value) && !value_is_stored_as(value, VALUE_RANGE);
}

static bool is_plain_number(Value value) {
  return value_is_number(value) && !value_is_pointer(value) && !number_is_infinite(value_number(value));
}

/* ---- Building ---- */

/* False if the key is unlike the earlier ones. */
static bool file_under(KeyIndex *index, const IrCondition *leaf, Value key, uint32_t place) {
  Value sample = value_is_none(index->sample) ? key : index->sample;
  if (!(leaf->kind == IR_CONDITION_ORDER ? are_ordered : value_same_shape)(sample, key)) return false;
  if (value_is_none(index->sample)) index->sample = value_retain(key);
  if (!leaf->selects) return true;
  ARRAY_PUSH(&index->groups, (uint32_t)pool_add(&index->keys, key));
  ARRAY_PUSH(&index->places, place);
  return true;
}

static bool file_under_each(KeyIndex *index, const IrCondition *leaf, Value keys, uint32_t place) {
  enum { MOST_KEYS = 64 };
  bool fine = is_searched_plainly(keys) && collection_count(keys) <= MOST_KEYS;
  for (size_t i = 0; fine && i < collection_count(keys); i++) {
    Value key = collection_at(keys, i);
    fine = collection_find(keys, key) < i || file_under(index, leaf, key, place);
    value_release(key);
  }
  return fine;
}

static bool file_key(KeyIndex *index, const IrCondition *leaf, Value key, uint32_t place) {
  if (value_is_none(key)) return false;
  if (leaf->kind == IR_CONDITION_KEY) return value_is_bool(key);
  if (leaf->kind == IR_CONDITION_NUMBER) return is_plain_number(key);
  if (leaf->kind == IR_CONDITION_LOOP) return value_has_elements(key) && value_kind(key) != VALUE_MAP;
  return (leaf->kind == IR_CONDITION_KEY_HAS ? file_under_each : file_under)(index, leaf, key, place);
}

/* False if the element is doubtful. */
static bool file_element(Frame *frame, const IrFilter *filter, FilterIndex *index, uint32_t place) {
  value_replace(&frame->slots[filter->slot], element_at(&index->subject.elements, place));
  for (size_t i = 0; i < filter->binding_count; i++)
    if (clause_run(frame, filter->bindings[i]) == LOOP_ERROR) return false;
  for (size_t i = 0; i < filter->keyed_count; i++) {
    const IrCondition *leaf = filter->keyed[i];
    Value key = evaluate(frame, leaf->key);
    bool fine = file_key(&index->keys[i], leaf, key, place);
    value_release(key);
    if (!fine || (leaf->is_guard && value_is_true(key) == leaf->is_negated)) return fine;
  }
  return true;
}

/* A counting sort, which keeps the order within each group. */
static void sort_by_key(KeyIndex *index) {
  size_t key_count = index->keys.values.count;
  index->ends = memory_zeroed(key_count + 1, sizeof *index->ends);
  ARRAY_EACH (group, &index->groups) index->ends[*group + 1]++;
  for (size_t i = 0; i < key_count; i++) index->ends[i + 1] += index->ends[i];
  uint32_t *sorted = memory_new(index->places.count, sizeof *sorted);
  for (size_t i = 0; i < index->places.count; i++)
    sorted[index->ends[index->groups.items[i]]++] = index->places.items[i];
  free(index->places.items);
  index->places.items = sorted;
  ARRAY_FREE(&index->groups);
}

/* False if `in` might fail on this entry of the table. */
static bool file_pair(KeyIndex *index, const IrCondition *leaf, Value pair) {
  if (value_kind(pair) != (leaf->pair->op == IR_TUPLE ? VALUE_TUPLE : VALUE_LIST) ||
      collection_count(pair) != 2)
    return false;
  size_t side = leaf->pair->operands[1] == leaf->key;
  ARRAY_PUSH(&index->partners, collection_at(pair, side));
  Value probe = collection_at(pair, !side);
  bool fine = value_same_shape(index->sample, ARRAY_LAST(&index->partners)) &&
              file_under(index->pairs, leaf, probe, (uint32_t)index->partners.count - 1);
  value_release(probe);
  return fine;
}

static void file_pairs(Frame *frame, KeyIndex *index, const IrCondition *leaf) {
  Value table = value_is_none(index->sample) ? VALUE_NONE : evaluate(frame, leaf->table);
  bool fine = !value_is_none(table) && is_searched_plainly(table);
  index->pairs = memory_zeroed(1, sizeof *index->pairs);
  for (size_t i = 0; fine && i < collection_count(table); i++) {
    Value pair = collection_at(table, i);
    fine = budget_spend(frame->machine->budget, 2) && file_pair(index, leaf, pair);
    value_release(pair);
  }
  value_release(table);
  sort_by_key(index->pairs);
  if (!fine) value_replace(&index->pairs->sample, VALUE_NONE);
}

static void forgive_failure(Machine *machine, FilterCache *cache) {
  if (!machine->error) return;
  machine_drop_error(machine);
  cache->failures++;
}

static void build(Frame *frame, FilterCache *cache, FilterIndex *index) {
  const IrFilter *filter = cache->filter;
  index->keys = memory_zeroed(filter->keyed_count, sizeof *index->keys);
  index->starts = 0;
  value_retain(index->subject.elements.owner);
  for (size_t i = 0; i < filter->input_count; i++) value_retain(index->subject.inputs[i]);
  for (uint32_t place = 0; place < index->subject.elements.remaining; place++) {
    bool may_try = cache->failures < MOST_FAILURES && budget_spend(frame->machine->budget, 2);
    if (!may_try || !file_element(frame, filter, index, place)) ARRAY_PUSH(&index->doubtful, place);
    forgive_failure(frame->machine, cache);
  }
  for (size_t i = 0; i < filter->keyed_count; i++) {
    sort_by_key(&index->keys[i]);
    if (filter->keyed[i]->table) file_pairs(frame, &index->keys[i], filter->keyed[i]);
    forgive_failure(frame->machine, cache);
  }
}

/* ---- Looking up ---- */

/* The places where a condition may hold. They are borrowed if `places` has no capacity. */
typedef struct Selection {
  bool is_all;
  Places places;
} Selection;

static void selection_free(Selection *selection) {
  if (selection->places.capacity) free(selection->places.items);
}

static bool has_place(Places places, uint32_t place) {
  size_t low = 0, high = places.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (places.items[middle] < place)
      low = middle + 1;
    else
      high = middle;
  }
  return low < places.count && places.items[low] == place;
}

static Places intersection_of(Places a, Places b) {
  if (a.count > b.count) return intersection_of(b, a);
  Places both = {0};
  ARRAY_EACH (place, &a)
    if (has_place(b, *place)) ARRAY_PUSH(&both, *place);
  return both;
}

static Places union_of(Places a, Places b) {
  Places either = {0};
  for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
    uint32_t x = i < a.count ? a.items[i] : UINT32_MAX, y = j < b.count ? b.items[j] : UINT32_MAX;
    ARRAY_PUSH(&either, x < y ? x : y);
    i += x <= y;
    j += y <= x;
  }
  return either;
}

/* Takes both. */
static Selection combine(Selection a, Selection b, IrConditionKind kind) {
  bool is_both = kind == IR_CONDITION_BOTH;
  if (is_both ? b.is_all : !b.is_all && !b.places.count) return a; /* then `b` owns nothing */
  if (is_both && a.is_all) return b;
  Selection combined = {.is_all = a.is_all || b.is_all};
  if (!combined.is_all) combined.places = (is_both ? intersection_of : union_of)(a.places, b.places);
  selection_free(&a);
  selection_free(&b);
  return combined;
}

/* Whether `key in collection` succeeds for keys like this one. A set is judged by its ends, as `in` does. */
static bool can_search(Value collection, Value key) {
  if (value_is_stored_as(collection, VALUE_RANGE)) return value_same_shape(VALUE_ZERO, key);
  if (!is_searched_plainly(collection)) return false;
  if (collection_is_all_like(collection, key)) return true;
  size_t count = collection_count(collection);
  size_t stride = value_kind(collection) >= VALUE_SET && count > 1 ? count - 1 : 1;
  bool fine = true;
  for (size_t i = 0; i < count && fine; i += stride) {
    Value element = collection_at(collection, i);
    fine = value_same_shape(key, element);
    value_release(element);
  }
  return fine;
}

/* They are borrowed. */
static Places places_of(const KeyIndex *index, Value key) {
  size_t group = pool_find(&index->keys, key);
  if (group == NOT_FOUND) return (Places){0};
  uint32_t start = group ? index->ends[group - 1] : 0;
  return (Places){index->places.items + start, .count = index->ends[group] - start};
}

static int by_place(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool is_few(uint64_t count, uint64_t all) {
  return count <= all && count * count <= 16 * all;
}

/* The places of several keys: of the first `count`, or of those that are `picked`. It gives up on many, as
   another condition may well select fewer. */
static Selection select_among(const KeyIndex *index, const Value *keys, const uint32_t *picked,
                              size_t count) {
  Selection found = {.is_all = !is_few(count, index->places.count)};
  Places *all = &found.places;
  for (size_t i = 0; i < count && !found.is_all; i++) {
    Places places = places_of(index, keys[picked ? picked[i] : i]);
    found.is_all = all->count + places.count > index->places.count / 2;
    for (size_t at = 0; at < places.count && !found.is_all; at++) ARRAY_PUSH(all, places.items[at]);
  }
  if (found.is_all) ARRAY_FREE(all);
  if (all->count < 2) return found;
  qsort(all->items, all->count, sizeof *all->items, by_place);
  size_t kept = 1;
  ARRAY_EACH (place, all)
    if (*place != all->items[kept - 1]) all->items[kept++] = *place;
  all->count = kept;
  return found;
}

static bool select_members(const KeyIndex *index, const IrCondition *leaf, Value probe, Selection *found) {
  if (value_is_none(index->sample)) return true;
  if (!can_search(probe, index->sample)) return false;
  if (leaf->selects && !value_is_pair(probe) && is_searched_plainly(probe))
    *found = select_among(index, value_compound(probe)->items, NULL, collection_count(probe));
  return true;
}

static bool select_partners(const KeyIndex *index, const IrCondition *leaf, Value probe, Selection *found) {
  if (value_is_none(index->pairs->sample) || !value_same_shape(index->pairs->sample, probe)) return false;
  Places pairs = places_of(index->pairs, probe);
  if (leaf->selects) *found = select_among(index, index->partners.items, pairs.items, pairs.count);
  return true;
}

/* False if the leaf might fail on some element. */
static bool select_by_probe(const FilterIndex *index, const IrCondition *leaf, Value probe,
                            Selection *found) {
  if (leaf->kind == IR_CONDITION_LOOP) return value_has_elements(probe);
  if (leaf->kind == IR_CONDITION_NUMBER) return is_plain_number(probe);
  if (leaf->kind == IR_CONDITION_PROBE) {
    found->is_all = value_is_true(probe) != leaf->is_negated;
    return value_is_bool(probe);
  }
  const KeyIndex *key = &index->keys[leaf->key_index];
  Value sample = value_is_none(key->sample) ? probe : key->sample;
  if (leaf->kind == IR_CONDITION_ORDER) return are_ordered(sample, probe);
  if (leaf->kind == IR_CONDITION_PROBE_HAS) return select_members(key, leaf, probe, found);
  if (leaf->kind == IR_CONDITION_PAIR_IN) return select_partners(key, leaf, probe, found);
  if (!value_same_shape(sample, probe)) return false;
  if (leaf->selects) *found = (Selection){.places = places_of(key, probe)};
  return true;
}

/* False if the condition might fail on some element. The caller frees the selection in any case. */
static bool select_by(Frame *frame, const FilterIndex *index, const IrCondition *condition,
                      Selection *found) {
  *found = (Selection){.is_all = true};
  if (condition->kind <= IR_CONDITION_EITHER) {
    if (!select_by(frame, index, condition->parts[0], found)) return false;
    if (condition->kind == IR_CONDITION_BOTH && !found->is_all && !found->places.count) return true;
    Selection second;
    bool fine = select_by(frame, index, condition->parts[1], &second);
    *found = combine(*found, second, condition->kind);
    return fine;
  }
  if (!condition->probe) return true;
  Value probe = evaluate(frame, condition->probe);
  bool fine = !value_is_none(probe) && select_by_probe(index, condition, probe, found);
  value_release(probe);
  return fine;
}

/* A loop that stops at the first of many matches is sooner there than they are gathered. */
static bool is_worth_gathering(const IrFilter *filter, uint64_t count, uint64_t all) {
  return count <= all / 2 && (!filter->stops_early || is_few(count, all));
}

/* The list of the elements to visit, or VALUE_NONE for all. */
static Value look_up(Frame *frame, FilterCache *cache, const FilterIndex *index) {
  const IrFilter *filter = cache->filter;
  for (size_t i = 0; i < filter->binding_count; i++)
    if (filter->bindings[i]->kind == IR_CLAUSE_LET) clause_run(frame, filter->bindings[i]);
  Selection found;
  bool fine = select_by(frame, index, filter->condition, &found);
  forgive_failure(frame->machine, cache);
  found = combine(found, (Selection){.places = {index->doubtful.items, .count = index->doubtful.count}},
                  IR_CONDITION_EITHER);
  Value list = VALUE_NONE;
  if (fine && !found.is_all &&
      (frame->machine->budget->eager ||
       is_worth_gathering(filter, found.places.count, index->subject.elements.remaining))) {
    Compound *chosen = compound_new(VALUE_LIST, NULL, found.places.count);
    for (size_t i = 0; i < chosen->count; i++)
      chosen->items[i] = element_at(&index->subject.elements, found.places.items[i]);
    list = value_of_compound(chosen);
  }
  selection_free(&found);
  return list;
}

/* ---- Which index, and when ---- */

/* False if something that the filter needs has no value yet. */
static bool find_subject(const Frame *frame, const IrFilter *filter, FilterSubject *subject) {
  for (size_t i = 0; i < filter->costly_count; i++)
    if (value_is_none(evaluate_peek(frame, filter->costly[i]))) return false;
  for (size_t i = 0; i < filter->input_count; i++)
    if (value_is_none(subject->inputs[i] = evaluate_peek(frame, filter->inputs[i]))) return false;
  if (filter->reads_params) subject->instance = frame->scope->instance;
  return !filter->reads_params || subject->instance;
}

static bool same_subject(const FilterSubject *a, const FilterSubject *b) {
  const Iterator *x = &a->elements, *y = &b->elements;
  return x->owner.bits == y->owner.bits && x->remaining == y->remaining && x->next == y->next &&
         x->step == y->step && a->instance == b->instance && !memcmp(a->inputs, b->inputs, sizeof a->inputs);
}

/* The subject's entry, which may be a new one in place of the least recently used. */
static FilterIndex *entry_for(FilterCache *cache, const FilterSubject *subject, uint64_t work) {
  FilterIndex *oldest = cache->ways;
  for (FilterIndex *index = cache->ways; index < cache->ways + WAYS; index++) {
    if (same_subject(&index->subject, subject)) return index;
    if (index->last_start < oldest->last_start) oldest = index;
  }
  drop(cache, oldest);
  *oldest = (FilterIndex){*subject, .first_work = work};
  return oldest;
}

Iterator filter_narrow(Frame *frame, const IrFilter *filter, Iterator all) {
  Machine *machine = frame->machine;
  if (all.remaining > MOST_ELEMENTS || (!all.items && !value_is_none(all.owner))) return all;
  if (!machine->cache.filters)
    machine->cache.filters = memory_zeroed(machine->program->filter_count, sizeof(FilterCache));
  FilterCache *cache = &machine->cache.filters[filter->index];
  FilterSubject subject = {.elements = all};
  if (cache->is_busy || cache->failures >= MOST_FAILURES || !find_subject(frame, filter, &subject))
    return all;
  cache->filter = filter;
  FilterIndex *index = entry_for(cache, &subject, machine->budget->work);
  index->last_start = ++cache->starts;
  index->starts++;
  bool is_due = index->starts >= (uint64_t)FEWEST_STARTS << cache->wasted &&
                machine->budget->work - index->first_work >= all.remaining;
  if (!index->keys && !is_due && !machine->budget->eager) return all;

  bool was_speculative = machine->limits.speculative;
  machine->limits.speculative = cache->is_busy = true;
  if (!index->keys) {
    index->subject = subject; /* another list may have come to lie at the same address */
    build(frame, cache, index);
  }
  Value chosen = look_up(frame, cache, index);
  machine->limits.speculative = was_speculative;
  cache->is_busy = false;
  if (value_is_none(chosen)) return all;
  iterator_free(&all);
  return iterator_take_stored(chosen);
}
