/* Positions: making them, reading a model's lines in them, and their players. */
#ifndef ORMSC_RUNTIME_EVAL_POSITION_H
#define ORMSC_RUNTIME_EVAL_POSITION_H

#include "runtime/eval/instance.h"

/* `arguments` has a borrowed value for each of model->arguments, VALUE_NONE where the default applies. */
Value position_new(Machine *machine, Span span, const IrModel *model, const Value *arguments);
/* From state values that are known to lie in their domains. They are borrowed. */
Value position_of(const Instance *instance, const Value *state);

static inline Instance *position_instance(Value position) {
  return (Instance *)position_key(position);
}

static inline const IrModel *position_model(Value position) {
  return position_key(position)->model;
}

/* Runs one of the model's lines in the position: its `view`, its `bound`, a policy's rule, a `let`. */
Value position_evaluate(Machine *machine, Value position, const IrCode *code);
/* `p.name`. */
Value position_field(Machine *machine, Span span, Value position, const char *name);
/* The position that is stored for this one under `symmetry`. */
Value position_reduce(Machine *machine, Value position);
/* The same for bare state values. The caller owns those in `reduced`, unless it fails. */
bool position_reduce_state(Machine *machine, Instance *instance, const Value *state, Value *reduced);

/* ---- Left and Right: to the solvers a Player, and to a program the members of an enum ---- */

/* Whose turn it is in a position of a minimax game. */
static inline Player minimax_mover(Value position) {
  const Compound *state = value_compound(position);
  return (Player)value_member(state->items[state->count - 1])->ordinal;
}

static inline const char *player_name(Player player) {
  return IR_PLAYERS[player].name;
}

static inline Value value_of_player(Player player) {
  return value_of_member(&IR_PLAYERS[player]);
}

/* value_is_player() must hold, here and below. */
static inline Player value_player(Value player) {
  return (Player)value_member(player)->ordinal;
}

static inline Value value_opponent(Value player) {
  return value_of_player(player_opponent(value_player(player)));
}

#endif
