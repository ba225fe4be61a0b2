#include "runtime/query/failure.h"

#include <inttypes.h>

#include "runtime/solve/reach.h"
#include "support/plural.h"

enum { SHOWN_AT_EACH_END = 8, MOST_STATES_SOUGHT = 2000000, MOST_VARIABLES_SHOWN = 3 };

/* The part of `position` that is stored as `state`; VALUE_NONE if there is none. */
static Value part_stored_as(ModelSpace *space, Value position, const Word *state) {
  Expansion packed = {0};
  Value found = VALUE_NONE;
  size_t words = space->space.words, count;
  const Value *parts = sum_parts(&position, &count);
  if (model_space_add_parts(space, position, &packed))
    for (size_t i = 0; i < packed.successors.count / words && value_is_none(found); i++)
      if (state_equal(expansion_successor(&packed, words, i), state, words))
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
    for (const Outcome *leaf = root; leaf < root + root->size && value_is_none(next); leaf++)
      if (leaf->kind == OUTCOME_CERTAIN) next = part_stored_as(space, moves_position(&moves, leaf), state);
    if (!value_is_none(next)) buffer_add(out, machine_show(space->machine, moves.decisions.items[move]));
  }
  moves_free(&moves);
  return next;
}

/* The replay follows real positions for as long as it can, so that under `symmetry` each decision fits the
   one before it. */
static void write_steps(ModelSpace *space, const Word *states, size_t step_count, Buffer *out) {
  size_t words = space->space.words;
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

/* Replays may fail in their turn; the error that was there before them is the one that counts. */
static void restore_error(Machine *machine, Diagnostic *error) {
  machine_drop_error(machine);
  machine->error = error;
}

void task_write_trail(Task *task, const Trail *trail, Buffer *out) {
  size_t words = task->space->space.words;
  if (trail->count < 2 * words) return;
  Diagnostic *error = machine_take_error(task->session->machine);
  size_t step_count = trail->count / words - 1;
  bool too_long = step_count > 3 * SHOWN_AT_EACH_END;
  write_steps(task->space, trail->items, too_long ? SHOWN_AT_EACH_END : step_count, out);
  if (too_long) {
    buffer_format(out, ", … %zu more …, ", step_count - 2 * SHOWN_AT_EACH_END);
    write_steps(task->space, trail->items + (step_count - SHOWN_AT_EACH_END) * words, SHOWN_AT_EACH_END, out);
  }
  restore_error(task->session->machine, error);
}

static void add_way(Task *task) {
  Machine *machine = task->session->machine;
  Inquiry *inquiry = &task->inquiry;
  if (!inquiry->way.count && inquiry->culprit.count) {
    /* The error is set aside so that failures on the way cannot add to it. */
    Diagnostic *error = machine_take_error(machine);
    reach_trail(inquiry->space, inquiry->budget, task->start, inquiry->culprit.items, MOST_STATES_SOUGHT,
                &inquiry->way);
    restore_error(machine, error);
  }
  Buffer way = {0};
  task_write_trail(task, &inquiry->way, &way);
  if (way.length) diagnostic_context(machine->error, "reached from the start by %s", way.bytes);
  buffer_free(&way);
}

typedef struct Growth {
  const char *name;
  Value seen; /* the set of its values among the samples */
} Growth;

static Growth growth_of(Task *task, size_t variable) {
  ModelSpace *space = task->space;
  const Trail *samples = &task->inquiry.samples;
  Values seen = {0};
  for (size_t at = 0; at < samples->count; at += space->space.words) {
    if (model_space_is_guest(space, samples->items + at)) continue;
    Value position = model_space_unpack(space, samples->items + at);
    ARRAY_PUSH(&seen, value_retain(value_compound(position)->items[variable]));
    value_release(position);
  }
  return (Growth){space->model->states[variable]->name, set_take(&seen)};
}

static void write_growth(Machine *machine, Growth growth, Buffer *out) {
  const Compound *seen = value_compound(growth.seen);
  Value least = seen->items[0], greatest = seen->items[seen->count - 1];
  buffer_format(out, "%s`%s` (", out->length ? ", " : "", growth.name);
  if (value_is_number(least) && value_is_number(greatest))
    buffer_format(out, "from %s to %s)", machine_show(machine, least), machine_show(machine, greatest));
  else
    buffer_format(out, "such as %s)", machine_show(machine, greatest));
}

static void add_growth(Task *task, Diagnostic *diagnostic) {
  size_t count = task->space->model->state_count;
  Growth growths[count + 1];
  for (size_t i = 0; i < count; i++) {
    Growth growth = growth_of(task, i);
    size_t at = i;
    for (; at && collection_count(growths[at - 1].seen) < collection_count(growth.seen); at--)
      growths[at] = growths[at - 1];
    growths[at] = growth;
  }
  Buffer text = {0};
  for (size_t i = 0; i < count; i++) {
    if (i < MOST_VARIABLES_SHOWN && collection_count(growths[i].seen) > 1)
      write_growth(task->session->machine, growths[i], &text);
    value_release(growths[i].seen);
  }
  if (text.length) diagnostic_context(diagnostic, "the variables that grew most: %s", text.bytes);
  buffer_free(&text);
}

static void summarize(Task *task, Diagnostic *diagnostic) {
  Machine *machine = task->session->machine;
  const ModelSpace *space = task->space;
  const Inquiry *inquiry = &task->inquiry;
  diagnostic_context(diagnostic, "%" PRIu64 " state%s of %s %s seen%s%s", inquiry->expansions,
                     plural(inquiry->expansions), task_subject(task),
                     inquiry->expansions == 1 ? "was" : "were", inquiry->method ? ", by " : "",
                     inquiry->method ? inquiry->method : "");
  if (space->instance) add_growth(task, diagnostic);
  if (space->subject == SUBJECT_MODEL && !number_is_none(inquiry->proven) &&
      !number_is_infinite(inquiry->proven)) {
    Value bound = value_of_number(model_flip(space->model, inquiry->proven));
    diagnostic_context(diagnostic, "the best bound so far: the value is at %s %s",
                       space->model->objective.maximize ? "most" : "least", machine_show(machine, bound));
    value_release(bound);
  }
  if (machine->budget->overrun == OVERRUN_INTERRUPT || !space->instance) return;
  if (!space->layout->bounded)
    diagnostic_help(diagnostic, "if the states never run out, stop their growth with a `when` line");
  else
    diagnostic_help(diagnostic, "try smaller parameters, fewer state variables, or a `symmetry` line");
}

void task_summarize(Task *task, Diagnostic *diagnostic) {
  for (size_t shown = 0; task && shown < MOST_VARIABLES_SHOWN; task = task->outer, shown++)
    summarize(task, diagnostic);
}

void failure_complete(Task *task) {
  Machine *machine = task->session->machine;
  if (task->inquiry.failure == FAILURE_BUDGET) {
    /* Wherever the limit struck, it is the question that took too long. */
    if (machine->error && !machine->error->notes.count) restore_error(machine, NULL);
    machine_fail_budget(machine, task->span);
    if (machine->error->notes.count < 4 * MOST_VARIABLES_SHOWN) summarize(task, machine->error);
  } else if (machine->error && machine_wants_context(machine)) {
    add_way(task);
  }
}
