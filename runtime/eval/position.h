/* Positions: making them, and reading a model's lines in them. */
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

/* `storage` has room for scope_size() values. */
void position_open(struct Scope *scope, Value position, Value *storage);
/* Adds "in Tank(level = 4)" and then `detail` to the machine's error. */
void position_note(Machine *machine, const struct Scope *scope, const char *detail);

#endif
