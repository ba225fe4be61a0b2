#include "runtime/engine/games.h"

#include "runtime/engine/task.h"

/* ---- One position ---- */

void game_values_open(Task *task, Session *session, Span span, Value position) {
  task_open(
      task, session, span, position,
      (SpaceOptions){.without_symmetry = session->settings.verify, .without_known = session->without_known});
}

static void accept_cycle(Task *task) {
  Span place;
  const char *idle_move = slips_find_idle_move(task, &place);
  Diagnostic *warning =
      idle_move ? machine_warn(task->session->machine, place, "%s, so play can go on for ever", idle_move)
                : NULL;
  if (warning) diagnostic_help(warning, SLIPS_IDLE_MOVE_HELP);
  task->context.failure = FAILURE_NONE;
}

/* Without an error, NULL means a cycle. A known position needs no task, which counts where each of a million
   moves leads to one. */
static const Game *solve_position(Session *session, Span span, Value position, bool may_cycle) {
  Machine *machine = session->machine;
  const IrKnown *line;
  const Game *known = session->without_known ? NULL : position_known(machine, position, &line);
  if (known) session_note_start(session, position);
  if (known || machine->error) return known;
  Task task;
  game_values_open(&task, session, span, position);
  Result result;
  task_solve(&task, task.start, (Request){0}, &result);
  if (machine_check_games(machine, span) && may_cycle && task.context.failure == FAILURE_SOLVER)
    accept_cycle(&task);
  task_close(&task);
  return result.form;
}

/* ---- Sums ---- */

static const Game *solve_part(Session *session, Span span, Value part, bool may_cycle) {
  if (!value_has_positions(part)) return games_form(session->machine, span, part);
  if (value_kind(part) == VALUE_POSITION) return solve_position(session, span, part, may_cycle);
  const Game *negated = solve_position(session, span, sum_unsigned_part(part), may_cycle);
  return negated ? game_negate(session->machine->games, negated) : NULL;
}

static const Game *solve_sum(Session *session, Span span, Value sum, bool may_cycle) {
  Machine *machine = session->machine;
  size_t count;
  const Value *parts = sum_parts(&sum, &count);
  const Game *total = games_form(machine, span, VALUE_ZERO);
  for (size_t i = 0; total && i < count; i++) {
    const Game *value = solve_part(session, span, parts[i], may_cycle);
    total = value ? game_add(machine->games, total, value) : NULL;
  }
  return machine_check_games(machine, span) ? total : NULL;
}

const Game *game_values_get(Session *session, Span span, Value game) {
  Machine *machine = session->machine;
  Subject subject = subject_of(game);
  if (subject == SUBJECT_IMPARTIAL || subject == SUBJECT_PARTIZAN || sum_is_empty(game))
    return solve_sum(session, span, game, false);
  if (subject != SUBJECT_MISERE) return games_form(machine, span, game);
  machine_fail(machine, span, "%s has no value, because it is played by the `misere` rule",
               machine_show(machine, game));
  machine_help(machine, "`outcome` tells who wins a misère game, and `best` gives the winning moves");
  return NULL;
}

bool game_values_try(Session *session, Span span, Value game, const Game **value) {
  bool has_none = subject_of(game) == SUBJECT_MISERE ||
                  (session_method(session) == METHOD_RETROGRADE && value_has_positions(game));
  *value = has_none ? NULL : solve_sum(session, span, game, true);
  return !session->machine->error;
}

/* Normal play has the same moves, and solving that stops at the first cycle. */
bool game_values_look_at_cycle(Session *session, Span span, Value part) {
  solve_position(session, span, sum_unsigned_part(part), true);
  return !session->machine->error;
}

/* ---- What play can reach ---- */

bool game_values_rule_out_growth(Session *session, Span span, Value part) {
  Task task;
  Result result;
  game_values_open(&task, session, span, sum_unsigned_part(part));
  bool fine = !task.context.space->may_split ||
              task_solve(&task, task.start, (Request){.wants = WANT_FINITENESS}, &result);
  task_close(&task);
  return fine;
}
