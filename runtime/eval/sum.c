/* Sums of positions, and what may be added to what. */
#include "runtime/eval/games.h"
#include "runtime/eval/instance.h"

static Subject subject_of_model(const IrModel *model) {
  switch (model->kind) {
  case IR_MODEL: return SUBJECT_MODEL;
  case IR_MINIMAX: return SUBJECT_MINIMAX;
  case IR_PARTIZAN: return SUBJECT_PARTIZAN;
  default: return model->misere ? SUBJECT_MISERE : SUBJECT_IMPARTIAL;
  }
}

static Subject subject_of_part(Value part) {
  switch (value_kind(part)) {
  case VALUE_NUMBER:
  case VALUE_GAME: return SUBJECT_GAME;
  case VALUE_NEGATIVE: return SUBJECT_PARTIZAN;
  case VALUE_MATRIX: return SUBJECT_MATRIX;
  case VALUE_POSITION: return subject_of_model(position_model(part));
  default: return SUBJECT_OTHER;
  }
}

static bool is_nimber(Value value) {
  uint32_t heap;
  return value_tag(value) == VALUE_TAG_GAME && game_as_nimber(value_game(value), &heap);
}

Subject subject_of(Value value) {
  if (!value_is_stored_as(value, VALUE_SUM)) return subject_of_part(value);
  const Compound *sum = value_compound(value);
  for (size_t i = 0; i < sum->count; i++) {
    Subject subject = subject_of_part(sum->items[i]);
    if (subject != SUBJECT_IMPARTIAL && !is_nimber(sum->items[i]))
      return subject == SUBJECT_GAME ? SUBJECT_PARTIZAN : subject;
  }
  return sum->count ? SUBJECT_IMPARTIAL : SUBJECT_MISERE;
}

const Value *sum_parts(const Value *sum, size_t *count) {
  bool is_sum = value_is_stored_as(*sum, VALUE_SUM);
  *count = is_sum ? value_compound(*sum)->count : sum->bits != VALUE_ZERO.bits;
  return is_sum ? value_compound(*sum)->items : sum;
}

const Instance *sum_instance(Value sum) {
  size_t count;
  const Value *parts = sum_parts(&sum, &count);
  for (size_t i = 0; i < count; i++)
    if (value_has_positions(parts[i])) return position_instance(sum_unsigned_part(parts[i]));
  return NULL;
}

static size_t count_parts(const Value *terms, size_t count) {
  size_t total = 0;
  for (size_t i = 0, parts; i < count; i++) {
    sum_parts(&terms[i], &parts);
    total += parts;
  }
  return total;
}

Value sum_join(const Value *terms, size_t count) {
  Compound *sum = compound_new(VALUE_SUM, NULL, count_parts(terms, count));
  Value *next = sum->items;
  for (size_t i = 0, part_count; i < count; i++) {
    const Value *parts = sum_parts(&terms[i], &part_count);
    for (size_t part = 0; part < part_count; part++) *next++ = value_retain(parts[part]);
  }
  if (sum->count > 1) return value_of_compound(sum);
  Value single = sum->count ? sum->items[0] : VALUE_ZERO;
  free(sum);
  for (size_t i = 0; i < count && single.bits == VALUE_ZERO.bits; i++) single = sum_after(terms[i], single);
  return single;
}

Value sum_after(Value from, Value to) {
  if (to.bits != VALUE_ZERO.bits || subject_of(from) != SUBJECT_MISERE) return to;
  return value_of_compound(compound_new(VALUE_SUM, NULL, 0));
}

static bool share_objective(const Instance *a, const Instance *b) {
  const IrObjective *x = &a->key.model->objective, *y = &b->key.model->objective;
  return x->maximize == y->maximize && x->total == y->total && number_equal(a->discount, b->discount);
}

static bool is_normal_play(Subject subject) {
  return subject == SUBJECT_GAME || subject == SUBJECT_IMPARTIAL || subject == SUBJECT_PARTIZAN;
}

/* Why two parts cannot be played side by side; NULL if they can. */
static const char *obstacle(Value a, Value b) {
  Subject x = subject_of_part(a), y = subject_of_part(b);
  if (is_normal_play(x) && is_normal_play(y))
    return !value_is_non_dyadic(a) && !value_is_non_dyadic(b)
               ? NULL
               : "a number is a game only if its denominator is a power of 2";
  if (x == SUBJECT_MINIMAX || y == SUBJECT_MINIMAX)
    return "minimax games have no sums; `value(p)` gives what a position is worth";
  if (x == SUBJECT_MISERE || y == SUBJECT_MISERE)
    return x == y ? NULL : "misere positions add only to misere positions";
  if (x != SUBJECT_MODEL && y != SUBJECT_MODEL) return "only positions and game values make sums";
  if (x != y) return "a model's positions add only to each other; `value(p)` gives what a position is worth";
  if (position_model(a)->objective.total != IR_TOTAL_SUM ||
      !share_objective(position_instance(a), position_instance(b)))
    return "the parts of a sum must share one objective that adds up, and one discount";
  return NULL;
}

Value sum_of(Machine *machine, Span span, const Value *terms, size_t count) {
  size_t part_count = count_parts(terms, count);
  if (part_count > LIMIT_SUM_PARTS)
    return machine_fail(machine, span, "a sum may have at most %d parts", LIMIT_SUM_PARTS);
  if (!machine_spend(machine, span, part_count)) return VALUE_NONE;
  Value sum = sum_join(terms, count);
  for (size_t i = 1; i < part_count; i++) {
    const Value *parts = value_compound(sum)->items;
    const char *why = obstacle(parts[i - 1], parts[i]);
    if (!why) continue;
    machine_fail(machine, span, "%s and %s cannot be added", machine_describe(machine, parts[i - 1]),
                 machine_describe(machine, parts[i]));
    value_release(sum);
    return machine_help(machine, "%s", why);
  }
  return sum;
}

Value sum_with(Value sum, size_t index, Value replacement) {
  size_t count;
  const Value *parts = sum_parts(&sum, &count);
  Value *terms = memory_copy(parts, count, sizeof *parts);
  INVARIANT(index < count);
  terms[index] = replacement;
  Value changed = sum_join(terms, count);
  free(terms);
  return changed;
}

const Game *sum_constant(Machine *machine, Span span, Value part) {
  if (!value_is_number(part)) return value_game(part);
  if (value_is_non_dyadic(part)) {
    machine_fail(machine, span, "%s is not a game: its denominator is not a power of 2",
                 machine_show(machine, part));
    return NULL;
  }
  const Game *game = game_of_number(machine->games, value_number(part));
  return machine_check_games(machine, span) ? game : NULL;
}

static Value negate_part(Machine *machine, Span span, Value part) {
  switch (subject_of_part(part)) {
  case SUBJECT_IMPARTIAL: return value_retain(part);
  case SUBJECT_PARTIZAN:
    if (value_is_stored_as(part, VALUE_NEGATIVE)) return value_retain(value_compound(part)->items[0]);
    return compound_of(VALUE_NEGATIVE, NULL, &(Value){value_retain(part).bits}, 1);
  case SUBJECT_GAME: break;
  default:
    return machine_fail(machine, span, "%s has no negative: only games under normal play have one",
                        machine_describe(machine, part));
  }
  if (value_is_number(part)) return value_of_number(number_negate(value_number(part)));
  const Game *negative = game_negate(machine->games, value_game(part));
  return machine_check_games(machine, span) ? value_of_game(negative) : VALUE_NONE;
}

Value sum_map(Machine *machine, Span span, Value sum,
              Value (*change)(Machine *machine, Span span, Value part)) {
  size_t count;
  const Value *parts = sum_parts(&sum, &count);
  Values changed = {0};
  bool fine = true;
  for (size_t i = 0; i < count && fine; i++) {
    ARRAY_PUSH(&changed, change(machine, span, parts[i]));
    fine = !value_is_none(ARRAY_LAST(&changed));
  }
  Value result = fine ? sum_join(changed.items, count) : VALUE_NONE;
  values_free(&changed);
  return result;
}

Value sum_negate(Machine *machine, Span span, Value sum) {
  return sum_map(machine, span, sum, negate_part);
}

/* Why play cannot go on there; NULL if it can. */
static const char *become_obstacle(const Instance *from, Value to) {
  Subject subject = subject_of(to);
  size_t count;
  const Value *parts = sum_parts(&to, &count);
  if (!count) return NULL;
  if (value_is_collection(to)) return "add the parts, as in `Row(a) + Row(b)` or `sum(parts)`";
  switch (subject_of_model(from->key.model)) {
  case SUBJECT_MODEL:
    if (subject != SUBJECT_MODEL)
      return "`become` takes a model's position, or a sum of them; `next` changes the state, and `cost` adds "
             "an amount";
    return share_objective(from, position_instance(parts[0]))
               ? NULL
               : "both models must have the same objective and discount";
  case SUBJECT_MISERE:
    return subject == SUBJECT_MISERE ? NULL : "a misere game goes on only in misere positions";
  case SUBJECT_IMPARTIAL:
    return subject == SUBJECT_IMPARTIAL || is_nimber(to)
               ? NULL
               : "an impartial game goes on only in impartial positions, such as `Heap(3)`, and nimbers";
  default:
    return is_normal_play(subject) && !value_is_non_dyadic(to)
               ? NULL
               : "a partizan game goes on only in games under normal play";
  }
}

bool sum_check_become(Machine *machine, Span span, const Instance *from, Value to) {
  const char *why = become_obstacle(from, to);
  if (!why) return true;
  machine_fail(machine, span, "play in `%s` cannot go on in %s", from->key.model->name,
               machine_describe(machine, to));
  machine_help(machine, "%s", why);
  return false;
}
