/* Sums up the values that a probe meets, place by place. */
#include "runtime/model/guess.h"

enum { LARGEST_DENOMINATOR = 1000000 };

typedef struct Observation {
  uint64_t time, work;
  bool is_news;
} Observation;

static void observe(Observed *observed, Value value, size_t depth, Observation *observation);

static int64_t greatest_divisor(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}

static void reach_to(Extreme *extreme, int64_t reach, Observation *observation) {
  if (reach <= extreme->reach) return;
  extreme->reach = reach;
  extreme->moved = observation->time;
  observation->is_news = true;
}

static void extend(Observed *observed, int64_t integer, Observation *observation) {
  Extent *extent = &observed->extent;
  if (observed->values.values.count == 1) *extent = (Extent){{.reach = -integer}, {.reach = integer}};
  observed->stride = greatest_divisor(observed->stride, integer - extent->high.reach);
  reach_to(&extent->low, -integer, observation);
  reach_to(&extent->high, integer, observation);
}

static bool scale(int64_t *integer, int64_t factor) {
  return !__builtin_mul_overflow(*integer, factor, integer) && *integer <= OBSERVED_LARGEST &&
         *integer >= -OBSERVED_LARGEST;
}

/* Makes the common denominator a multiple of the number's. */
static bool admit_fraction(Observed *observed, Number number) {
  NumberView view;
  mpz_srcptr below = mpq_denref(number_view(number, &view));
  if (mpz_cmp_ui(below, LARGEST_DENOMINATOR) > 0) return false;
  int64_t own = (int64_t)mpz_get_ui(below), factor = own / greatest_divisor(own, observed->denominator);
  Extent *extent = &observed->extent;
  return factor == 1 ||
         ((observed->denominator *= factor) <= LARGEST_DENOMINATOR && scale(&observed->stride, factor) &&
          scale(&extent->low.reach, factor) && scale(&extent->high.reach, factor) &&
          scale(&extent->low.allowed, factor) && scale(&extent->high.allowed, factor));
}

/* These give false for a value that is irregular. */
static bool observe_number(Observed *observed, Number number, Observation *observation) {
  if (number_is_infinite(number) || !(number_is_small(number) || admit_fraction(observed, number)))
    return false;
  Number scaled = number_multiply(number, number_of_small(observed->denominator));
  int64_t integer = number_small(scaled);
  bool fits = number_is_small(scaled) && scale(&integer, 1);
  number_release(scaled);
  if (fits) extend(observed, integer, observation);
  return fits;
}

static bool has_form_of(Value value, Value first) {
  ValueKind kind = value_kind(value);
  if (kind != VALUE_TUPLE && kind != VALUE_MAP) return true;
  size_t count = collection_count(value);
  return count == collection_count(first) &&
         (kind == VALUE_TUPLE ||
          value_all_equal(value_compound(value)->items, value_compound(first)->items, count));
}

static void add_inner_places(Observed *observed, ValueKind kind, size_t count) {
  IndexedLevels indexed = observed->indexed;
  bool is_record =
      kind == VALUE_TUPLE && count && count <= OBSERVED_LONGEST_RECORD && !(indexed.anywhere & 1);
  observed->inner_count = is_record ? count : 1;
  observed->inner = memory_zeroed(observed->inner_count, sizeof(Observed));
  for (size_t i = 0; i < observed->inner_count; i++)
    observed->inner[i].indexed = (IndexedLevels){indexed.set >> 1, indexed.anywhere >> 1};
}

static void observe_keys(Observed *observed, Value map, size_t depth, Observation *observation) {
  if (!observed->keys) {
    observed->keys = memory_zeroed(1, sizeof(Observed));
    observe_keys(observed, observed->values.values.items[0], depth, observation);
  }
  for (size_t i = 0; i < collection_count(map); i++)
    observe(observed->keys, value_compound(map)->items[i], depth + 1, observation);
}

static void compare_with_first(Observed *observed, const Compound *list) {
  Value flat = collection_flat(observed->values.values.items[0]);
  for (size_t i = 0, next = 0; i < list->count && !observed->is_rearranged; i++) {
    size_t at = set_find_from(value_compound(flat), next, list->items[i]);
    observed->is_rearranged = at == NOT_FOUND;
    observed->has_gaps |= i && at > next;
    next = at + 1;
  }
  value_release(flat);
}

static bool observe_collection(Observed *observed, Value value, size_t depth, Observation *observation) {
  size_t count = collection_count(value);
  if (depth == OBSERVED_DEEPEST || count > LAYOUT_MOST_DIGITS) return false;
  if (observed->keys || !has_form_of(value, observed->values.values.items[0])) {
    if (value_kind(value) != VALUE_MAP) return false;
    observe_keys(observed, value, depth, observation);
  }
  if (!observed->inner) add_inner_places(observed, value_kind(value), count);
  extend(observed, (int64_t)count, observation);
  if (value_kind(value) == VALUE_TEXT) depth = OBSERVED_DEEPEST - 1; /* a character has no parts */
  Value flat = collection_flat(value);
  if (!depth && value_kind(value) == VALUE_LIST && !observed->is_rearranged)
    compare_with_first(observed, value_compound(flat));
  const Value *parts = value_compound(flat)->items + (value_kind(value) == VALUE_MAP ? count : 0);
  for (size_t i = 0; i < count; i++)
    observe(&observed->inner[observed->inner_count > 1 ? i : 0], parts[i], depth + 1, observation);
  value_release(flat);
  return true;
}

static void observe(Observed *observed, Value value, size_t depth, Observation *observation) {
  Pool *values = &observed->values;
  size_t count = values->values.count;
  observation->work++;
  if (count < OBSERVED_MOST_VALUES) {
    if (pool_add(values, value) < count) return;
    observed->grew = observation->time;
  }
  if (!count) observed->denominator = 1;
  ValueKind kind = value_kind(value);
  bool has_structure = kind == VALUE_NUMBER || value_has_elements(value);
  observed->is_irregular = observed->is_irregular || !has_structure ||
                           kind != value_kind(values->values.items[0]) ||
                           !(kind == VALUE_NUMBER ? observe_number(observed, value_number(value), observation)
                                                  : observe_collection(observed, value, depth, observation));
  enum { FEW = 64 };
  observation->is_news |= count < FEW;
}

bool observed_add(Observed *observed, Value value, uint64_t time, uint64_t *work) {
  Observation observation = {.time = time};
  observe(observed, value, 0, &observation);
  *work += observation.work;
  return observation.is_news;
}

void observed_free(Observed *observed) {
  for (size_t i = 0; i < observed->inner_count; i++) observed_free(&observed->inner[i]);
  free(observed->inner);
  if (observed->keys) observed_free(observed->keys);
  free(observed->keys);
  pool_free(&observed->values);
}
