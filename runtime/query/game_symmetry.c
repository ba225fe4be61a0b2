#include "runtime/query/game_symmetry.h"

#include "runtime/eval/position.h"
#include "runtime/query/game_play.h"
#include "runtime/query/task.h"
#include "runtime/solve/reach.h"
#include "runtime/value/order.h"
#include "runtime/value/text.h"

static void free_table(void *table) {
  table_free(table);
  free(table);
}

/* Adds the positions that play can reach, and that no earlier question has reached. */
static bool reach_new(Session *session, Span span, Value position, Values *reached) {
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){.without_symmetry = true});
  void **kept = task_kept(&task, free_table);
  if (!*kept) *(StateTable *)(*kept = memory_new(1, sizeof(StateTable))) = table_new(task.inquiry.space);
  StateTable *table = *kept;
  StateId first = (StateId)table->count;
  bool fine = reach_all(&task.inquiry, task.start, table);
  for (StateId id = first; fine && id < table->count; id++)
    ARRAY_PUSH(reached, model_space_unpack(task.space, table_state(table, id)));
  task_close(&task);
  return fine;
}

/* The value, or failing that the outcome. */
static Value worth_of(Session *session, Span span, Value position) {
  const Game *value;
  if (!game_values_try(session, span, position, &value)) return VALUE_NONE;
  if (value) return value_of_game(value);
  const char *outcome = game_play_outcome(session, span, position);
  return outcome ? text_of_string(outcome) : VALUE_NONE;
}

static bool verify_position(Session *session, Span span, Value position) {
  Machine *machine = session->machine;
  Value stored = position_reduce(machine, position);
  Value worth = value_is_none(stored) ? VALUE_NONE : worth_of(session, span, position);
  Value stored_worth = value_is_none(worth) ? VALUE_NONE : worth_of(session, span, stored);
  if (!value_is_none(stored_worth) && !value_equal(worth, stored_worth)) {
    machine_fail(machine, position_model(position)->symmetries[0].span,
                 "this `symmetry` is wrong: %s is worth %s, but it is stored as %s, which is worth %s",
                 machine_show(machine, position), machine_show(machine, worth), machine_show(machine, stored),
                 machine_show(machine, stored_worth));
    machine_help(machine, "a `symmetry` must give a position of equal value");
  }
  value_release_all((Value[]){stored, worth, stored_worth}, 3);
  return !machine->error;
}

static Value without_sign(Value part) {
  return value_kind(part) == VALUE_NEGATIVE ? value_compound(part)->items[0] : part;
}

bool game_symmetry_verify(Session *session, Span span, Value game) {
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  Values reached = {0};
  bool fine = true;
  for (size_t i = 0; fine && i < count; i++)
    if (value_has_positions(parts[i])) fine = reach_new(session, span, without_sign(parts[i]), &reached);
  for (size_t i = 0; fine && i < reached.count; i++) {
    Value position = without_sign(reached.items[i]);
    if (value_kind(position) == VALUE_POSITION && position_model(position)->symmetry_count)
      fine = verify_position(session, span, position);
  }
  values_free(&reached);
  return fine;
}
