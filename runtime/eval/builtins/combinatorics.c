/* Counting arrangements, listing them and drawing one. Each result's size is estimated before the work
 * starts. */
#include "runtime/eval/builtins/builtins.h"

#include <math.h>

#include "runtime/value/text.h"
#include "support/random.h"

static bool allow_choices(const Call *call, double elements) {
  return machine_allow_many(call->machine, call->span, elements,
                            "choose from fewer things, or let a model's decisions pick them one at a time");
}

/* ln n!, by Stirling's series; good to three places. */
static double ln_factorial(double n) {
  return n < 2 ? 0 : n * log(n) - n + log(2 * M_PI * n) / 2 + 1 / (12 * n);
}

static double ln_binomial(double n, double k) {
  return ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k);
}

Value builtin_factorial(const Call *call) {
  size_t n;
  if (!argument_count(call, 0, &n) ||
      !machine_allow_bits(call->machine, call->span, ln_factorial((double)n) * M_LOG2E))
    return VALUE_NONE;
  INVARIANT(n <= UINT32_MAX); /* by the limit on bits, so it fits any `long` */
  mpq_t product;
  mpq_init(product);
  mpz_fac_ui(mpq_numref(product), n);
  return value_of_number(number_take_mpq(product));
}

/* For 0 <= k <= n / 2. The result has at most k log2(e n / k) bits, and at most n. */
static Value binomial_of(const Call *call, Number n, Number k) {
  enum { FITS_A_WORD = 60 }; /* up to this n, so does each product on the way */
  if (!number_sign(k)) return value_of_int(1);
  if (number_is_small(n) && number_small(n) <= FITS_A_WORD) {
    int64_t ways = 1;
    for (int64_t i = 1; i <= number_small(k); i++) ways = ways * (number_small(n) - i + 1) / i;
    return value_of_int(ways);
  }
  double chosen = number_is_small(k) ? (double)number_small(k) : (double)SIZE_MAX;
  double log_n = number_is_small(n) ? log2((double)number_small(n)) : (double)number_size(n);
  double bits = fmin(chosen * (log_n - log2(chosen) + M_LOG2E), number_to_double(n));
  if (!machine_allow_bits(call->machine, call->span, bits)) return VALUE_NONE;
  /* The limit on bits bounds k, and so also n where it is below 16 k: both fit any `long`. */
  INVARIANT(number_is_small(k) && number_small(k) < UINT32_MAX / 16);
  NumberView view;
  mpq_t ways;
  mpq_init(ways);
  /* GMP's method for words counts prime factors, which pays only where k is a fair share of n. */
  if (number_is_small(n) && number_small(k) > number_small(n) / 16)
    mpz_bin_uiui(mpq_numref(ways), (unsigned long)number_small(n), (unsigned long)number_small(k));
  else
    mpz_bin_ui(mpq_numref(ways), mpq_numref(number_view(n, &view)), (unsigned long)number_small(k));
  return value_of_number(number_take_mpq(ways));
}

Value builtin_binomial(const Call *call) {
  size_t unused;
  if (!argument_count(call, 0, &unused)) return VALUE_NONE;
  if (!value_is_integer(call->arguments[1])) {
    call_refuse(call, 1, "a whole number");
    machine_help(call->machine,
                 "for the distribution, `import distributions` and write `binomial_distribution(n, p)`");
    return VALUE_NONE;
  }
  Number n = value_number(call->arguments[0]), k = value_number(call->arguments[1]);
  if (number_sign(k) < 0 || number_less(n, k)) return VALUE_ZERO;
  Number others = number_subtract(n, k);
  Value ways = binomial_of(call, n, number_less(others, k) ? others : k);
  number_release(others);
  return ways;
}

/* Moves to the next k ascending positions below n. False after the last. */
static bool next_choice(size_t *chosen, size_t k, size_t n) {
  size_t i = k;
  while (i && chosen[i - 1] == n - k + i - 1) i--;
  if (!i) return false;
  for (chosen[i - 1]++; i < k; i++) chosen[i] = chosen[i - 1] + 1;
  return true;
}

static bool add_subsets(const Call *call, Values *subsets, const Compound *set, size_t k) {
  size_t *chosen = memory_new(k + 1, sizeof *chosen);
  for (size_t i = 0; i < k; i++) chosen[i] = i;
  bool going;
  do {
    Compound *subset = compound_new(VALUE_SET, NULL, k);
    for (size_t i = 0; i < k; i++) subset->items[i] = value_retain(set->items[chosen[i]]);
    ARRAY_PUSH(subsets, value_of_compound(subset));
    going = machine_spend(call->machine, call->span, 1 + k / 8);
  } while (going && next_choice(chosen, k, set->count));
  free(chosen);
  return going;
}

/* Takes the values. */
static Value list_if(bool complete, Values *values) {
  if (complete) return list_take(values);
  values_free(values);
  return VALUE_NONE;
}

static Value subsets_of(const Call *call, const Compound *set, size_t least, size_t most) {
  if (least > set->count) return list_of(NULL, 0);
  double n = set->count, k = (double)least;
  double elements = least == most ? exp(ln_binomial(n, k)) * k : exp2(n) * n / 2;
  bool going = allow_choices(call, elements);
  Values subsets = {0};
  for (size_t size = least; size <= most && going; size++) going = add_subsets(call, &subsets, set, size);
  return list_if(going, &subsets);
}

Value builtin_subsets(const Call *call) {
  bool one_size = argument_is_given(call, 1);
  size_t k = 0;
  if (!argument_has_elements(call, 0) || (one_size && !argument_count(call, 1, &k))) return VALUE_NONE;
  Value set = argument_as_set(call, 0, call->arguments[0]);
  if (!value_is_none(set))
    value_replace(&set, subsets_of(call, value_compound(set), k, one_size ? k : collection_count(set)));
  return set;
}

static void swap(Value *a, Value *b) {
  Value old = *a;
  *a = *b;
  *b = old;
}

/* Moves to the next arrangement in lexicographic order. False after the last. */
static bool next_arrangement(Value *items, size_t count) {
  if (!count) return false;
  size_t tail = count - 1, larger = count - 1;
  while (tail && value_order(items[tail - 1], items[tail]) >= 0) tail--;
  if (!tail) return false;
  while (value_order(items[larger], items[tail - 1]) <= 0) larger--;
  swap(&items[tail - 1], &items[larger]);
  for (size_t end = count - 1; tail < end; tail++, end--) swap(&items[tail], &items[end]);
  return true;
}

/* n! over the factorial of each element's number of copies. */
static double arrangement_count(const Compound *sorted) {
  double count = 1, copies = 0;
  for (size_t i = 0; i < sorted->count; i++) {
    copies = i && value_equal(sorted->items[i - 1], sorted->items[i]) ? copies + 1 : 1;
    count *= (double)(i + 1) / copies;
  }
  return count;
}

/* It rearranges `list`. */
static Value arrangements_of(const Call *call, Compound *list) {
  value_sort(list->items, list->count);
  if (!allow_choices(call, arrangement_count(list) * list->count)) return VALUE_NONE;
  Values arrangements = {0};
  bool going;
  do {
    for (size_t i = 0; i < list->count; i++) value_retain(list->items[i]);
    ARRAY_PUSH(&arrangements, list_of(list->items, list->count));
    going = machine_spend(call->machine, call->span, 1 + list->count / 8);
  } while (going && next_arrangement(list->items, list->count));
  return list_if(going, &arrangements);
}

Value builtin_permutations(const Call *call) {
  Value list = argument_has_elements(call, 0) ? argument_copy(call, 0, call->arguments[0]) : VALUE_NONE;
  if (!value_is_none(list)) value_replace(&list, arrangements_of(call, value_compound(list)));
  return list;
}

/* ---- Samples ---- */

/* From the seed as it is printed, which is the same on every machine. */
static Random random_from(Value seed) {
  Buffer text = {0};
  value_write(&text, seed);
  Random random = {0};
  for (size_t i = 0; i < text.length; i++) random.state = random_word(&random) ^ (unsigned char)text.bytes[i];
  buffer_free(&text);
  return random;
}

/* The places of a Fisher-Yates shuffle. Only those that it has touched are stored, as a range may be long. */
typedef struct Shuffle {
  Pool touched;
  ARRAY(size_t) contents;
} Shuffle;

static size_t *shuffle_at(Shuffle *shuffle, size_t place) {
  size_t index = pool_add(&shuffle->touched, value_of_int((int64_t)place));
  if (index == shuffle->contents.count) ARRAY_PUSH(&shuffle->contents, place);
  return &shuffle->contents.items[index];
}

static Value draw_sample(const Call *call, size_t count, size_t k, bool repeats) {
  Random random = random_from(call->arguments[2]);
  Shuffle shuffle = {0};
  Values drawn = {0};
  while (drawn.count < k && machine_spend(call->machine, call->span, 4)) {
    size_t first = repeats ? 0 : drawn.count, place = first + (size_t)random_below(&random, count - first);
    if (!repeats) {
      size_t displaced = *shuffle_at(&shuffle, first), *taken = shuffle_at(&shuffle, place);
      place = *taken;
      *taken = displaced;
    }
    ARRAY_PUSH(&drawn, collection_at(call->arguments[0], place));
  }
  pool_free(&shuffle.touched);
  ARRAY_FREE(&shuffle.contents);
  if (drawn.count == k) return list_take(&drawn);
  values_free(&drawn);
  return VALUE_NONE;
}

Value builtin_sample(const Call *call) {
  size_t k;
  if (!argument_is_sequence(call, 0) || !argument_count(call, 1, &k)) return VALUE_NONE;
  if (argument_is_given(call, 3) && !value_is_bool(call->arguments[3]))
    return call_refuse(call, 3, "`true` or `false`");
  bool repeats = argument_is_given(call, 3) && value_is_true(call->arguments[3]);
  size_t count = collection_count(call->arguments[0]);
  if (count == SIZE_MAX) return call_refuse(call, 0, "a collection whose elements can be counted");
  if (k > count && !(repeats && count)) {
    machine_fail(call->machine, call->span, "`sample` cannot draw %s from %zu element%s",
                 machine_show(call->machine, call->arguments[1]), count, count == 1 ? "" : "s");
    return count ? machine_help(call->machine, "with `repeats = true`, an element may be drawn again")
                 : VALUE_NONE;
  }
  return machine_allow_elements(call->machine, call->span, (double)k) ? draw_sample(call, count, k, repeats)
                                                                      : VALUE_NONE;
}
