/* The lines of a model that are taken on trust, and `prefer` as the solvers see it. */
#include "runtime/model/model_space.h"

#include "runtime/model/traits.h"
#include "runtime/solve/method.h"
#include "runtime/solve/result.h"

unsigned model_space_aids(const ModelSpace *space) {
  const Space *shape = space_of(space);
  return (shape->bound ? RESTS_ON_BOUND : 0U) | (shape->preference.count ? RESTS_ON_PREFERENCE : 0U) |
         (model_space_met_symmetry(space) ? RESTS_ON_SYMMETRY : 0U);
}

const char *aids_phrase(Machine *machine, unsigned aids, const char *conjunction) {
  static const struct {
    unsigned bit;
    const char *word;
  } LINES[] = {{RESTS_ON_BOUND, "bound"}, {RESTS_ON_PREFERENCE, "prefer"}, {RESTS_ON_SYMMETRY, "symmetry"}};
  Buffer text = {0};
  for (size_t i = 0; i < COUNT_OF(LINES); i++) {
    if (!(aids & LINES[i].bit)) continue;
    aids &= ~LINES[i].bit;
    if (text.length) buffer_format(&text, aids ? "%.0s, " : " %s ", conjunction);
    buffer_format(&text, "`%s`", LINES[i].word);
  }
  return machine_keep(machine, &text);
}

/* ---- Ranks ---- */

static NEVER_INLINE bool refuse_rank(const ModelSpace *space, const IrPreference *line, bool is_set,
                                     Value value) {
  Machine *machine = space->machine;
  const char *name = space->model->states[line->state]->name;
  if (is_set || value_kind(value) == VALUE_SET) {
    machine_fail(machine, line->span, "`prefer` needs `%s` to be a set always or never, but it becomes %s",
                 name, machine_describe(machine, value));
    return false;
  }
  machine_fail(machine, line->span, "`prefer` needs a number, a bool or a set, but `%s` is %s", name,
               machine_describe(machine, value));
  machine_help(machine, "remove this line, or keep each amount that matters in a `state` of its own");
  return false;
}

static Number rank_of_set(ModelSpace *space, Value set, bool more) {
  mpq_t bits;
  mpq_init(bits);
  for (size_t i = 0; i < collection_count(set); i++) {
    Value element = collection_at(set, i);
    mpz_setbit(mpq_numref(bits), pool_add(&space->preferred_elements, element));
    value_release(element);
  }
  if (more) mpz_com(mpq_numref(bits), mpq_numref(bits));
  return number_take_mpq(bits);
}

/* False comes before true. */
static bool rank_of(ModelSpace *space, size_t index, Value value, Number *rank) {
  const IrPreference *line = &space->model->preferences[index];
  bool is_set = preference_is_of_sets(&space->preference, index), is_number = value_is_number(value);
  if (is_set ? value_kind(value) != VALUE_SET : !is_number && value_kind(value) != VALUE_BOOL)
    return refuse_rank(space, line, is_set, value);
  Number amount = is_number ? value_number(value) : value.bits == VALUE_TRUE.bits ? NUMBER_ONE : NUMBER_ZERO;
  *rank = is_set       ? rank_of_set(space, value, line->more)
          : line->more ? number_negate(amount)
                       : number_retain(amount);
  return true;
}

/* The key is the state with those variables' digits at 0. An interned state is comparable only with itself.
 */
static bool take_apart(void *context, const Word *state, Word *key, Number *ranks) {
  ModelSpace *space = context;
  const IrModel *model = space->model;
  const Layout *layout = space->layout;
  uint64_t digits[layout->digits.count + 1];
  bool is_packed = !model_space_is_interned(space, state), fine = true;
  for (size_t i = 0; i < layout->words; i++) key[i] = state[i];
  for (size_t i = 0; i < model->preference_count; i++) {
    ranks[i] = NUMBER_ZERO;
    if (!is_packed || !fine) continue;
    const IrPreference *line = &model->preferences[i];
    const Field *field = &layout->fields[line->state];
    for (size_t at = field->first_digit; at < field->first_digit + field->digit_count; at++) {
      const Digit *place = &layout->digits.items[at];
      digits[at] = state[place->word] / place->weight % place->radix;
      key[place->word] -= digits[at] * place->weight;
    }
    Value value = layout_decode(layout, line->state, digits);
    fine = rank_of(space, i, value, &ranks[i]);
    value_release(value);
  }
  return fine;
}

/* ---- Where the lines are used ---- */

/* As the end of "in a model with"; NULL if nothing stands in the way. */
static const char *obstacle_to_preference(const Space *shape) {
  if (shape->has_chance) return "`chance`";
  if (shape->has_adversary) return "an `adversary`";
  if (shape->objective.total == TOTAL_AVERAGE) return "an average";
  if (family_of_model(shape) != FAMILY_PATHS) return "a `discount`";
  return shape->simple ? NULL : "a `become` that may split a position";
}

static bool is_as_written(const ModelSpace *space) {
  return space->instance && space->subject == SUBJECT_MODEL && !space->options.without_bound &&
         !space->options.policy && !space->options.whole;
}

void model_space_read_preference(ModelSpace *space, Value position) {
  const IrModel *model = space->model;
  space->preference = (Preference){model->preference_count, space, take_apart, 0};
  for (size_t i = 0; i < model->preference_count && i < PREFERENCE_MOST_SETS; i++)
    if (value_kind(value_compound(position)->items[model->preferences[i].state]) == VALUE_SET)
      space->preference.sets |= (uint64_t)1 << i;
  if (is_as_written(space) && !obstacle_to_preference(&space->space))
    space->space.preference = space->preference;
}

static void warn_of_unused(Machine *machine, const IrModel *model, const char *where, const char *what) {
  Diagnostic *warning =
      machine_warn(machine, model->preferences->span, "`prefer` is not used %s %s", where, what);
  if (warning)
    diagnostic_context(warning, "the answer is right all the same, but this line makes nothing faster");
}

static bool warn_of_target(void *context, const IrExpr *target) {
  const ModelSpace *space = context;
  if (target->op == IR_POSITION && target->model->preference_count &&
      !traits_keeps_instance(space->model, target))
    warn_of_unused(space->machine, target->model, "after",
                   "a `become` that changes the model or its parameters");
  return true;
}

void model_space_warn_of_unused_preference(const ModelSpace *space) {
  if (!is_as_written(space)) return;
  const IrModel *model = space->model;
  const char *obstacle = obstacle_to_preference(&space->space);
  if (obstacle && model->preference_count) warn_of_unused(space->machine, model, "in a model with", obstacle);
  for (size_t i = 0; model->has_become && i < model->decision_count; i++)
    for (size_t at = 0; at < model->decisions[i].step_count; at++)
      if (model->decisions[i].steps[at].kind == IR_STEP_BECOME)
        traits_follow_become(space->machine->program, model, model->decisions[i].steps[at].expr,
                             warn_of_target, (void *)space);
}
