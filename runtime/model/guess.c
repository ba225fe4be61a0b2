/* From what has been observed to the fields of a layout. */
#include "runtime/model/guess.h"

#include <math.h>

enum {
  MOST_ROUNDS = 8,
  MOST_MISSES = 2,  /* of one range, before it is left open */
  LEAST_STEPS = 32, /* that show a range to have stopped growing */
  FEW_VALUES = 64,
  SMALL_ALPHABET = 8,
  LONGEST_WIDENED = 256, /* of a list */
  /* A list whose length varies by more is mostly a slice of a constant, which the pool shares. */
  MOST_SPARE_ELEMENTS = 64,
  /* A set may have more than LAYOUT_MOST_SET_BITS if it is this well filled. A sparser one is quicker as a
     sorted list. */
  BITS_FOR_AN_ELEMENT = 32,
  MOST_BITS_OF_A_FULL_SET = 4096,
  /* Longer sets are as quick in the pool. A map whose keys vary is rebuilt entry by entry, so a kernel gains
     more. */
  LONGEST_SORTED = 64,
  LONGEST_SORTED_MAP = 256,
  /* A method for finitely many states may visit them all. That is risked only for so many. */
  MOST_FINITE_BITS = 28,
};

/* How a large set is best packed depends on how full it gets. */
static bool needs_guess(const Domain *declared) {
  if (!layout_is_bounded(declared)) return true;
  return declared->kind == DOMAIN_SET && domain_size(declared->element) > LAYOUT_MOST_SET_BITS;
}

bool guess_is_needed(const Instance *instance) {
  for (size_t i = 0; i < instance->key.model->state_count; i++)
    if (needs_guess(instance->domains[i])) return true;
  return false;
}

static void note_indices(Observed *variable, const IrAssignment *assignment) {
  for (uint32_t level = 0; level < assignment->index_count && level < OBSERVED_DEEPEST; level++) {
    variable->indexed.set |= 1U << level;
    if (assignment->indices[level]->reads & ~IR_READS_PARAM) variable->indexed.anywhere |= 1U << level;
  }
}

Guess *guess_new(Instance *instance) {
  size_t count = instance->key.model->state_count;
  Guess guess = {.instance = instance,
                 .variables = memory_zeroed(count, sizeof(Observed)),
                 .thresholds = memory_zeroed(count + 1, sizeof(Thresholds))};
  const IrModel *model = instance->key.model;
  for (uint32_t i = 0; i < model->decision_count; i++)
    for (uint32_t at = 0; at < model->decisions[i].step_count; at++) {
      const IrStep *step = &model->decisions[i].steps[at];
      for (uint32_t k = 0; k < step->assignment_count; k++)
        note_indices(&guess.variables[step->assignments[k].state], &step->assignments[k]);
    }
  return memory_copy(&guess, 1, sizeof guess);
}

void guess_free(Guess *guess) {
  if (!guess) return;
  for (size_t i = 0; i < guess->instance->key.model->state_count; i++) observed_free(&guess->variables[i]);
  free(guess->variables);
  free(guess->thresholds);
  pool_free(&guess->universes);
  values_free(&guess->misfits);
  free(guess);
}

bool guess_observe(Guess *guess, Value position, uint64_t *work) {
  const Compound *state = value_compound(position);
  bool is_news = false;
  for (size_t i = 0; i < state->count; i++)
    if (needs_guess(guess->instance->domains[i]))
      is_news |= observed_add(&guess->variables[i], state->items[i], guess->time, work);
  return is_news;
}

/* The fields of one variable in the making. */
typedef struct Guesser {
  const Guess *guess;
  Layout *layout;
  Thresholds own, general;
  bool is_bounded;  /* so far, every range seems to end */
  bool is_resource; /* a `prefer` line names the variable */
} Guesser;

static const Domain ANYTHING = {.kind = DOMAIN_ANY};

static Value keep(Guesser *guesser, Value value) {
  ARRAY_PUSH(&guesser->layout->kept, value);
  return value;
}

static Domain *new_domain(Guesser *guesser, Domain domain) {
  return arena_copy(&guesser->layout->arena, &domain, 1, sizeof domain);
}

static const Field *new_field(Guesser *guesser, Field field) {
  return field.digit_count <= LAYOUT_MOST_DIGITS
             ? arena_copy(&guesser->layout->arena, &field, 1, sizeof field)
             : NULL;
}

static const Field *field_of(Guesser *guesser, const Domain *domain) {
  return domain ? new_field(guesser, layout_field(guesser->layout, domain)) : NULL;
}

/* Whether the probe was too short to show that anything has stopped growing. */
static bool is_weak(const Guess *guess) {
  return !guess->is_complete && !guess->is_eager && guess->time - guess->round_started < LEAST_STEPS;
}

/* Whether something that last changed at that time may well change again. */
static bool is_recent(const Guess *guess, uint64_t time) {
  if (is_weak(guess)) return time;
  return !guess->is_complete && time > guess->round_started + (guess->time - guess->round_started) / 2;
}

static size_t count_of(const Observed *observed) {
  return observed->values.values.count;
}

/* Of the first value, and of all unless they are irregular. */
static ValueKind kind_of(const Observed *observed) {
  return value_kind(observed->values.values.items[0]);
}

/* ---- A choice of the values that were seen ---- */

static bool is_settled(const Guesser *guesser, const Observed *observed) {
  return count_of(observed) < OBSERVED_MOST_VALUES && !is_recent(guesser->guess, observed->grew);
}

static Domain *members_seen(Guesser *guesser, Observed *observed) {
  Values members = {0};
  ARRAY_EACH (value, &observed->values.values) ARRAY_PUSH(&members, value_retain(*value));
  observed->values_allowed = members.count;
  return new_domain(guesser, (Domain){.kind = DOMAIN_MEMBERS, .members = keep(guesser, set_take(&members))});
}

/* The smallest constant collection that holds all the values seen. If no more are expected, it may be only a
   little larger. */
static Domain *members_of_constant(Guesser *guesser, Observed *observed, const Domain *declared,
                                   size_t most) {
  if (declared->kind != DOMAIN_ANY) return NULL;
  if (is_settled(guesser, observed) && !observed->misses && most > 2 * count_of(observed))
    most = 2 * count_of(observed);
  Value least = VALUE_NONE;
  ARRAY_EACH (universe, &guesser->guess->universes.values) {
    bool holds = collection_count(*universe) <= most;
    for (size_t i = 0; holds && i < count_of(observed); i++)
      holds = collection_contains(*universe, observed->values.values.items[i]);
    if (holds) most = collection_count(least = *universe);
  }
  if (value_is_none(least)) return NULL;
  observed->values_allowed = most;
  return new_domain(guesser, (Domain){.kind = DOMAIN_MEMBERS, .members = keep(guesser, value_retain(least))});
}

static Domain *guess_choice(Guesser *guesser, Observed *observed, const Domain *declared) {
  bool are_bools = declared->kind == DOMAIN_ANY;
  ARRAY_EACH (value, &observed->values.values) are_bools &= value_is_bool(*value);
  if (are_bools) {
    pool_add(&observed->values, VALUE_FALSE);
    pool_add(&observed->values, VALUE_TRUE);
  }
  Domain *constant =
      are_bools ? NULL : members_of_constant(guesser, observed, declared, OBSERVED_MOST_VALUES - 1);
  if (constant) return constant;
  return are_bools || (is_settled(guesser, observed) && observed->misses < MOST_MISSES)
             ? members_seen(guesser, observed)
             : NULL;
}

/* ---- Ranges ---- */

typedef struct Widening {
  int64_t span, unit; /* of what was seen; and of the number 1 */
  bool is_sparse;     /* most of it was not seen, so the ends hardly were */
  int64_t farthest;   /* that a threshold may lie beyond it */
} Widening;

/* How far one end is taken to reach; false if no end is in sight. The thresholds lie in its direction. */
static bool widen(Guesser *guesser, Extreme *end, Widening widening, double own, double general,
                  int64_t *reach) {
  const Guess *guess = guesser->guess;
  /* A resource is used up along the longest plays, which a probe seldom finds if most moves lead nowhere. */
  bool is_growing =
      is_recent(guess, end->moved) || (guesser->is_resource && end->moved && !guess->is_complete);
  bool is_uncertain = is_growing || end->misses || (end->moved && widening.is_sparse && !guess->is_complete);
  double thresholds[] = {own * (double)widening.unit, general * (double)widening.unit};
  *reach = end->reach;
  if (!is_uncertain) return true;
  if (end->reach <= 0) {
    *reach = 0;
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(thresholds); i++) {
    double beyond = ceil(thresholds[i]) + (double)widening.unit - (double)end->reach;
    if (beyond < 0 || beyond > (double)widening.farthest) continue;
    /* A step may jump over the threshold. */
    *reach += (int64_t)beyond + ((int64_t)beyond + widening.span) / 32;
    guesser->is_bounded &= !i || !is_growing;
    return true;
  }
  *reach += widening.span + widening.unit;
  return !is_growing && end->misses < MOST_MISSES;
}

static int64_t clamp(int64_t reach) {
  return reach < OBSERVED_LARGEST ? reach : OBSERVED_LARGEST;
}

static void allow(Extreme *end, int64_t reach) {
  end->allowed = reach;
  end->is_guessed = true;
}

static Number number_at(Guesser *guesser, const Observed *observed, int64_t scaled) {
  return value_number(keep(guesser, value_of_number(number_of_ratio(scaled, observed->denominator))));
}

/* An end that is moved by whole strides, and only within the declared domain. */
static int64_t aligned(Guesser *guesser, const Observed *observed, const Domain *declared, Extreme *end,
                       int64_t reach, int64_t stride) {
  reach = end->reach + (clamp(reach) - end->reach) / stride * stride;
  int64_t sign = end == &observed->extent.low ? -1 : 1;
  /* By bisection, since the declared domain may end anywhere in between. */
  int64_t inside = 0, outside = (reach - end->reach) / stride + 1;
  for (int64_t trial = outside - 1; outside - inside > 1; trial = inside + (outside - inside) / 2) {
    Number number = number_at(guesser, observed, sign * (end->reach + trial * stride));
    *(domain_contains(declared, value_of_number(number)) ? &inside : &outside) = trial;
  }
  allow(end, end->reach + inside * stride);
  return sign * end->allowed;
}

/* NULL for integers that an open digit serves as well. */
static Domain *guess_numbers(Guesser *guesser, Observed *observed, const Domain *declared) {
  Extent *extent = &observed->extent;
  int64_t span = extent->high.reach + extent->low.reach, unit = observed->denominator;
  /* Such a domain leaves out some multiples of 1 / unit. */
  bool is_stepped = declared->kind == DOMAIN_RANGE &&
                    (unit > 1 || !number_equal(range_parts(declared->members).step, NUMBER_ONE));
  bool has_stride = is_stepped || (count_of(observed) > 2 && span > FEW_VALUES);
  int64_t stride = has_stride && observed->stride ? observed->stride : 1, low, high;
  if (is_stepped && !observed->stride) return members_seen(guesser, observed);
  Widening widening = {span, unit, (int64_t)count_of(observed) < span / stride / 2, OBSERVED_LARGEST};
  Thresholds own = guesser->own, general = guesser->general;
  bool has_low = widen(guesser, &extent->low, widening, -own.least, -general.least, &low),
       has_high = widen(guesser, &extent->high, widening, own.most, general.most, &high);
  if (!span && is_weak(guesser->guess)) has_low = has_high = false;
  if (!has_low || !has_high) {
    guesser->is_bounded = false;
    if (unit == 1 && extent->low.reach < LAYOUT_OPEN_LIMIT / 2 && extent->high.reach < LAYOUT_OPEN_LIMIT / 2)
      return NULL;
    int64_t far = span < OBSERVED_LARGEST >> 24 ? (span + unit) << 24 : OBSERVED_LARGEST;
    if (!has_low) low = extent->low.reach + far;
    if (!has_high) high = extent->high.reach + far;
  }
  int64_t least = aligned(guesser, observed, declared, &extent->low, low, stride),
          most = aligned(guesser, observed, declared, &extent->high, high, stride);
  if (unit == 1 && stride == 1)
    return new_domain(guesser, (Domain){DOMAIN_INTEGERS, least, most, VALUE_NONE, NULL});
  Value range = range_of(number_at(guesser, observed, least), number_at(guesser, observed, most),
                         number_at(guesser, observed, stride));
  Domain *domain = new_domain(guesser, (Domain){.kind = DOMAIN_RANGE, .members = keep(guesser, range)});
  return domain_size(domain) == UINT64_MAX ? NULL : domain;
}

/* Such as the powers of 2, or a few prices. */
static bool are_few_and_far_apart(const Guesser *guesser, const Observed *observed) {
  enum { FAR = 4 };
  int64_t span = observed->extent.high.reach + observed->extent.low.reach;
  return count_of(observed) <= FEW_VALUES && span > FEW_VALUES && !observed->misses &&
         span / observed->stride > FAR * (int64_t)count_of(observed) && is_settled(guesser, observed);
}

/* ---- Collections ---- */

static const Domain *inside_of(const Domain *declared) {
  return declared->element ? declared->element : &ANYTHING;
}

/* All the combinations of the tuples' parts: the cells of a board, or each piece on each cell. */
static Domain *guess_product(Guesser *guesser, Observed *tuples, size_t most) {
  enum { SPARSE = 8 };
  const Domain *sides[OBSERVED_LONGEST_RECORD];
  uint64_t size = 1;
  for (size_t i = 0; i < tuples->inner_count; i++) {
    Observed *side = &tuples->inner[i];
    bool are_numbers = !side->is_irregular && kind_of(side) == VALUE_NUMBER;
    sides[i] = are_numbers ? guess_numbers(guesser, side, &ANYTHING) : members_seen(guesser, side);
    if (!sides[i] || domain_size(sides[i]) > most) return NULL;
    size *= domain_size(sides[i]);
  }
  if (size > most || (size > SPARSE * count_of(tuples) && tuples->misses < MOST_MISSES)) return NULL;
  Values all = {0};
  for (uint64_t number = 0; number < size; number++) {
    Value parts[OBSERVED_LONGEST_RECORD];
    for (uint64_t i = 0, rest = number; i < tuples->inner_count; rest /= domain_size(sides[i++]))
      parts[i] = layout_chosen(sides[i], rest % domain_size(sides[i]));
    ARRAY_PUSH(&all, tuple_of(parts, tuples->inner_count));
  }
  return new_domain(guesser, (Domain){.kind = DOMAIN_MEMBERS, .members = keep(guesser, set_take(&all))});
}

static Domain *guess_universe(Guesser *guesser, Observed *elements, const Domain *declared, size_t most) {
  if (domain_size(declared) != UINT64_MAX)
    return domain_size(declared) <= most ? new_domain(guesser, *declared) : NULL;
  if (!count_of(elements)) return NULL;
  bool is_known = is_settled(guesser, elements) && !elements->misses, is_regular = !elements->is_irregular;
  bool are_numbers = is_regular && kind_of(elements) == VALUE_NUMBER;
  bool is_dense =
      are_numbers && (int64_t)count_of(elements) > elements->extent.high.reach + elements->extent.low.reach;
  Domain *universe = is_dense ? NULL : members_of_constant(guesser, elements, declared, most);
  if (!universe && are_numbers && (is_dense || !is_known))
    universe = guess_numbers(guesser, elements, declared);
  if (!universe && is_regular && !is_known && elements->inner_count > 1 && declared->kind == DOMAIN_ANY)
    universe = guess_product(guesser, elements, most);
  if (universe && domain_size(universe) <= most) return universe;
  /* Bits are quickest, so it pays to try what was seen, even if that may grow. */
  bool is_worth_trying = count_of(elements) <= most && elements->misses < MOST_MISSES;
  return is_worth_trying ? members_seen(guesser, elements) : NULL;
}

static const Field *guess_field(Guesser *guesser, Observed *observed, const Domain *declared);

static const Field *guess_sorted(Guesser *guesser, Observed *observed, const Domain *declared);

static const Field *guess_set(Guesser *guesser, Observed *observed, const Domain *declared) {
  size_t most = BITS_FOR_AN_ELEMENT * (size_t)observed->extent.high.reach;
  if (most < LAYOUT_MOST_SET_BITS) most = LAYOUT_MOST_SET_BITS;
  if (most > MOST_BITS_OF_A_FULL_SET) most = MOST_BITS_OF_A_FULL_SET;
  Domain set = {.kind = DOMAIN_SET,
                .element = guess_universe(guesser, observed->inner, inside_of(declared), most)};
  return set.element ? new_field(guesser, layout_field_of_bits(new_domain(guesser, set)))
                     : guess_sorted(guesser, observed, declared);
}

static bool has_room_for(const Field *element, int64_t count) {
  return element && (element->kind != FIELD_OPEN || count <= LAYOUT_MOST_OPEN_ELEMENTS);
}

/* An element of a sorted set, or a key. */
static const Field *guess_key(Guesser *guesser, Observed *keys, const Domain *declared) {
  bool are_names = count_of(keys) && (keys->is_irregular || kind_of(keys) == VALUE_TEXT);
  const Domain *names =
      are_names ? members_of_constant(guesser, keys, declared, THRESHOLDS_MOST_NAMES) : NULL;
  return names ? field_of(guesser, names) : guess_field(guesser, keys, declared);
}

static const Field *guess_element(Guesser *guesser, Observed *observed, const Domain *declared) {
  if (!observed->keys)
    return (kind_of(observed) == VALUE_SET ? guess_key : guess_field)(guesser, observed->inner, declared);
  const Field **parts = arena_new(&guesser->layout->arena, 2, sizeof *parts);
  if (!(parts[0] = guess_key(guesser, observed->keys, &ANYTHING)) ||
      !(parts[1] = guess_field(guesser, observed->inner, &ANYTHING)))
    return NULL;
  return new_field(guesser, (Field){.kind = FIELD_RECORD,
                                    .digit_count = parts[0]->digit_count + parts[1]->digit_count,
                                    .parts = parts,
                                    .part_count = 2});
}

static const Field *guess_list(Guesser *guesser, Observed *observed, const Domain *declared) {
  Extent *length = &observed->extent;
  Widening widening = {length->high.reach + length->low.reach, 1, false, LONGEST_WIDENED};
  int64_t low, most;
  if (!widen(guesser, &length->low, widening, 0, 0, &low)) low = 0;
  /* With no end in sight, more room is worth a try: a list that is numbered gets no kernel. */
  if (!widen(guesser, &length->high, widening, guesser->own.most, guesser->general.most, &most)) {
    if (length->high.misses >= MOST_MISSES) return NULL;
    guesser->is_bounded = false;
  }
  Domain domain = {.kind = DOMAIN_LIST, .least = -low, .most = most};
  if (declared->kind == DOMAIN_LIST && domain.least < declared->least) domain.least = declared->least;
  if (declared->kind == DOMAIN_LIST && domain.most > declared->most) domain.most = declared->most;
  if (domain.most - domain.least > MOST_SPARE_ELEMENTS) return NULL;
  allow(&length->low, -domain.least);
  allow(&length->high, domain.most);
  const Field *element = guess_element(guesser, observed, inside_of(declared));
  if (!has_room_for(element, domain.most)) return NULL;
  size_t digit_count = (domain.most > domain.least) + (size_t)domain.most * element->digit_count;
  return new_field(guesser, (Field){FIELD_LIST, new_domain(guesser, domain), digit_count, .element = element,
                                    .container = kind_of(observed)});
}

/* What is left of a list of different things takes a bit for each, as a set does. Mere slices of it are too
   few to need that. */
static const Field *guess_sublist(Guesser *guesser, const Observed *observed, const Domain *declared) {
  bool may_be_empty = declared->kind == DOMAIN_ANY || (declared->kind == DOMAIN_LIST && !declared->least);
  if (!may_be_empty || !observed->has_gaps || observed->is_rearranged || observed->indexed.set ||
      observed->extent.high.reach > LAYOUT_MOST_SET_BITS)
    return NULL;
  Value whole = keep(guesser, collection_flat(observed->values.values.items[0])),
        members = keep(guesser, collection_rebuild(whole, set_of));
  size_t count = collection_count(whole);
  if (collection_count(members) < count) return NULL;
  int64_t *order = arena_new(&guesser->layout->arena, count, sizeof *order);
  for (size_t i = 0; i < count; i++)
    order[i] = (int64_t)collection_find(members, value_compound(whole)->items[i]);
  Domain set = {.kind = DOMAIN_SET,
                .element = new_domain(guesser, (Domain){.kind = DOMAIN_MEMBERS, .members = members})};
  Field field = layout_field_of_bits(new_domain(guesser, set));
  field.order = order;
  return new_field(guesser, field);
}

/* A few whole values are better numbered. */
static const Field *guess_sorted(Guesser *guesser, Observed *observed, const Domain *declared) {
  bool are_few = is_settled(guesser, observed) && count_of(observed) <= FEW_VALUES;
  bool is_long = observed->extent.high.reach > (observed->keys ? LONGEST_SORTED_MAP : LONGEST_SORTED);
  return are_few || is_long ? NULL : guess_list(guesser, observed, declared);
}

/* Names are better numbered, and a board or a row of counters is better spelt out. */
static const Field *guess_text(Guesser *guesser, Observed *observed) {
  bool are_few = is_settled(guesser, observed) && (!observed->misses || count_of(observed) <= FEW_VALUES);
  bool has_one_length = observed->extent.high.reach == -observed->extent.low.reach;
  return (are_few && !(observed->indexed.set & 1)) ||
                 count_of(observed->inner) > (has_one_length ? FEW_VALUES : SMALL_ALPHABET)
             ? NULL
             : guess_list(guesser, observed, &ANYTHING);
}

static const Field *guess_record(Guesser *guesser, Observed *observed) {
  Value first = observed->values.values.items[0];
  size_t count = collection_count(first);
  const Field **parts = arena_new(&guesser->layout->arena, count, sizeof *parts);
  Field record = {.kind = FIELD_RECORD, .parts = parts, .part_count = count};
  for (size_t i = 0; i < count; i++) {
    parts[i] = i < observed->inner_count ? guess_field(guesser, &observed->inner[i], &ANYTHING) : parts[0];
    if (!has_room_for(parts[i], (int64_t)count)) return NULL;
    record.digit_count += parts[i]->digit_count;
  }
  if (value_kind(first) == VALUE_MAP) record.keys = keep(guesser, collection_rebuild(first, set_of));
  return count ? new_field(guesser, record) : NULL;
}

static const Field *guess_structure(Guesser *guesser, Observed *observed, const Domain *declared) {
  switch (kind_of(observed)) {
  case VALUE_SET: return guess_set(guesser, observed, declared);
  case VALUE_LIST: {
    const Field *sublist = guess_sublist(guesser, observed, declared);
    return sublist ? sublist : guess_list(guesser, observed, declared);
  }
  case VALUE_TEXT: return guess_text(guesser, observed);
  case VALUE_NUMBER: break;
  default:
    return observed->keys ? guess_sorted(guesser, observed, declared) : guess_record(guesser, observed);
  }
  if (are_few_and_far_apart(guesser, observed)) return NULL;
  const Domain *range = guess_numbers(guesser, observed, declared);
  return field_of(guesser, range ? range : declared);
}

/* NULL if the values are best numbered in the pool. The field holds nothing outside the declared domain. */
static const Field *guess_field(Guesser *guesser, Observed *observed, const Domain *declared) {
  if (!needs_guess(declared)) return field_of(guesser, declared);
  if (!count_of(observed)) return NULL;
  const Field *field = observed->is_irregular ? NULL : guess_structure(guesser, observed, declared);
  return field ? field : field_of(guesser, guess_choice(guesser, observed, declared));
}

/* ---- The whole ---- */

static void count_miss(Extreme *end) {
  end->misses += end->is_guessed && end->reach > end->allowed;
  end->is_guessed = false;
}

/* Notes where the latest guess has turned out too narrow. */
static void count_misses(Observed *observed) {
  count_miss(&observed->extent.low);
  count_miss(&observed->extent.high);
  observed->misses += observed->values_allowed && count_of(observed) > observed->values_allowed;
  observed->values_allowed = 0;
  for (size_t i = 0; i < observed->inner_count; i++) count_misses(&observed->inner[i]);
  if (observed->keys) count_misses(observed->keys);
}

static bool is_preferred(const IrModel *model, size_t variable) {
  for (uint32_t i = 0; i < model->preference_count; i++)
    if (model->preferences[i].state == variable) return true;
  return false;
}

static Layout *layout_of(Guess *guess) {
  const Instance *instance = guess->instance;
  Layout *layout = layout_new(instance);
  Guesser guesser = {guess, layout, .general = guess->thresholds[layout->field_count], .is_bounded = true};
  bool has_sets = false;
  for (size_t i = 0; i < layout->field_count; i++) {
    count_misses(&guess->variables[i]);
    guesser.own = guess->thresholds[i];
    guesser.is_resource = is_preferred(instance->key.model, i);
    const Field *field = guess_field(&guesser, &guess->variables[i], instance->domains[i]);
    guesser.is_bounded &= field != NULL;
    layout->guessed |= field && field->domain != instance->domains[i];
    if (field) layout->fields[i] = *field;
    has_sets |= layout->fields[i].kind == FIELD_BITS;
  }
  /* The highest states of a set, those with its last elements, are common. */
  layout_place_digits(layout, instance->key.model, !has_sets && guess->rounds == 1);
  bool are_few = layout->dense && layout->first_word_limit - 1 < (uint64_t)1 << MOST_FINITE_BITS;
  layout->bounded = guesser.is_bounded && (guess->is_complete || are_few) && !guess->is_doubted;
  return layout;
}

void guess_renew(Guess *guess, Machine *machine, Span span, Value start) {
  guess->is_blind |= !guess->is_fresh && guess->rounds == MOST_ROUNDS;
  if (!guess->is_fresh && !guess->is_blind) probe_run(guess, machine, span, start);
}

Layout *guess_layout(Guess *guess) {
  if (guess->is_blind) return NULL;
  Layout *layout = layout_of(guess);
  if (layout->guessed) return layout;
  layout_free(layout);
  return NULL;
}
