/* The lines of a model that are taken on trust, and `prefer` as the solvers see it. */
#include "runtime/model/model_space.h"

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

static NEVER_INLINE bool refuse_rank(const ModelSpace *space, const IrPreference *line, Value value) {
  Machine *machine = space->machine;
  machine_fail(machine, line->span, "`prefer` needs a number or a bool, but `%s` is %s",
               space->model->states[line->state]->name, machine_describe(machine, value));
  machine_help(machine, "remove this line, or keep each amount that matters in a `state` of its own");
  return false;
}

/* Takes over the value. False comes before true. */
static bool rank_of(const ModelSpace *space, const IrPreference *line, Value value, Number *rank) {
  bool is_number = value_is_number(value),
       fine = is_number || value_kind(value) == VALUE_BOOL || refuse_rank(space, line, value);
  Number amount = is_number ? value_number(value) : value.bits == VALUE_TRUE.bits ? NUMBER_ONE : NUMBER_ZERO;
  *rank = line->more ? number_negate(amount) : number_retain(amount);
  value_release(value);
  return fine;
}

/* The key is the state with those variables' digits at 0. An interned state is comparable only with itself.
 */
static bool take_apart(void *context, const Word *state, Word *key, Number *ranks) {
  const ModelSpace *space = context;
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
    fine = rank_of(space, line, layout_decode(layout, line->state, digits), &ranks[i]);
  }
  return fine;
}

Preference model_space_preference(ModelSpace *space) {
  return (Preference){space->instance ? space->model->preference_count : 0, space, take_apart};
}
