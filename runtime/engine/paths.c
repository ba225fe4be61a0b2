/* Names the decisions along a path of stored states, for messages. */
#include "runtime/engine/task.h"

#include "runtime/solve/graph/explorer.h"

enum { SHOWN_AT_EACH_END = 8, MOST_STATES_SOUGHT = 2000000 };

/* The part of `position` that is stored as `state`; VALUE_NONE if there is none. */
static Value part_stored_as(ModelSpace *space, Value position, const Word *state) {
  Expansion packed = {0};
  Value found = VALUE_NONE;
  size_t words = space_of(space)->words, count;
  const Value *parts = sum_parts(&position, &count);
  if (model_space_add_parts(space, position, &packed))
    for (size_t i = 0; i < packed.successors.count / words && value_is_none(found); i++)
      if (words_equal(expansion_successor(&packed, words, i), state, words))
        found = value_retain(packed.successors.count == count * words ? parts[i] : position);
  expansion_free(&packed);
  return found;
}

/* Writes the first decision that leads from `position` to what is stored as `state`, and gives where it
   leads. */
static Value write_step(ModelSpace *space, Value position, const Word *state, Buffer *out) {
  Moves moves = {0};
  Value next = VALUE_NONE;
  bool listed = model_space_moves(space, position, &moves);
  for (size_t move = 0; listed && move < moves.tree.move_count && value_is_none(next); move++) {
    const Outcome *root = moves_outcome(&moves, move);
    for (const Outcome *leaf = root; leaf < root + root->size && value_is_none(next); leaf++) {
      if (leaf->kind == OUTCOME_CERTAIN) next = part_stored_as(space, moves_position(&moves, leaf), state);
      if (!value_is_none(next))
        buffer_add(out, machine_show(space->machine, moves_decision_to(&moves, move, leaf)));
    }
  }
  moves_free(&moves);
  return next;
}

/* It follows real positions for as long as it can, so that under `symmetry` each decision fits the
   one before it. */
static void write_steps(ModelSpace *space, const Word *states, size_t step_count, Buffer *out) {
  size_t words = space_of(space)->words;
  Value position = VALUE_NONE;
  for (size_t step = 0; step < step_count; step++, states += words) {
    if (step) buffer_add(out, ", ");
    if (!value_is_none(position)) value_replace(&position, write_step(space, position, states + words, out));
    if (!value_is_none(position)) continue;
    position = model_space_unpack(space, states);
    value_replace(&position, write_step(space, position, states + words, out));
    if (value_is_none(position)) buffer_add(out, "…");
  }
  value_release(position);
}

/* Listing moves may fail in its turn, so the error that counts is set aside meanwhile, and then restored. */
static void restore_error(Machine *machine, Diagnostic *error) {
  machine_drop_error(machine);
  machine->error = error;
}

const char *task_show_path(Task *task, const StateList *path) {
  Machine *machine = task->session->machine;
  size_t words = space_of(task->space)->words;
  if (path->count < 2 * words) return "";
  Diagnostic *error = machine_take_error(machine);
  Buffer out = {0};
  size_t step_count = path->count / words - 1;
  bool too_long = step_count > 3 * SHOWN_AT_EACH_END;
  write_steps(task->space, path->items, too_long ? SHOWN_AT_EACH_END : step_count, &out);
  if (too_long) {
    buffer_format(&out, ", … %zu more …, ", step_count - 2 * SHOWN_AT_EACH_END);
    write_steps(task->space, path->items + (step_count - SHOWN_AT_EACH_END) * words, SHOWN_AT_EACH_END, &out);
  }
  restore_error(machine, error);
  return machine_keep(machine, &out);
}

const char *task_show_state(Task *task, const Word *state) {
  Value position = model_space_unpack(task->space, state);
  const char *text = machine_show(task->session->machine, position);
  value_release(position);
  return text;
}

void task_note_way(Task *task) {
  Machine *machine = task->session->machine;
  SolveContext *context = &task->context;
  if (!context->way.count && context->culprit.count) {
    Diagnostic *error = machine_take_error(machine);
    reach_path(context->space, context->budget, task->start, context->culprit.items, MOST_STATES_SOUGHT,
               &context->way);
    restore_error(machine, error);
  }
  const char *way = task_show_path(task, &context->way);
  if (*way) diagnostic_context(machine->error, "reached from the start by %s", way);
}
