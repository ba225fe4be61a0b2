#include "runtime/engine/game/symmetry.h"

#include "runtime/engine/game/play.h"
#include "runtime/engine/task.h"
#include "runtime/eval/position.h"
#include "runtime/value/order.h"
#include "runtime/value/text.h"

bool game_symmetry_agrees(Machine *machine, Value position, Value worth, Value stored, Value stored_worth) {
  if (value_equal(worth, stored_worth)) return true;
  machine_fail(machine, position_model(position)->symmetries[0].span,
               "this `symmetry` is wrong: %s is worth %s, but it is stored as %s, which is worth %s",
               machine_show(machine, position), machine_show(machine, worth), machine_show(machine, stored),
               machine_show(machine, stored_worth));
  machine_help(machine, "a `symmetry` must give a position of equal value");
  return false;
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
  if (!value_is_none(stored_worth)) game_symmetry_agrees(machine, position, worth, stored, stored_worth);
  value_release_all((Value[]){stored, worth, stored_worth}, 3);
  return !machine->error;
}

/* Each position is checked once. */
static bool verify_new(Session *session, Span span, Value position) {
  Value key = pair_of(text_of_string("verify"), value_retain(position));
  bool fine = !value_is_none(session_recall(session, key)) || verify_position(session, span, position);
  if (fine) session_remember(session, key, VALUE_TRUE);
  value_release(key);
  return fine;
}

bool game_symmetry_verify(Session *session, Span span, Value game) {
  Values reached = {0};
  bool fine = game_values_positions(session, span, game, &reached);
  for (size_t i = 0; fine && i < reached.count; i++)
    if (position_model(reached.items[i])->symmetry_count) fine = verify_new(session, span, reached.items[i]);
  values_free(&reached);
  return fine;
}
