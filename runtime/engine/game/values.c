#include "runtime/engine/game/values.h"

#include "runtime/engine/named_method.h"
#include "runtime/engine/slips.h"
#include "runtime/engine/task.h"
#include "runtime/eval/position.h"
#include "runtime/solve/combinatorial/grundy.h"
#include "runtime/solve/combinatorial/partizan.h"
#include "runtime/solve/combinatorial/retrograde.h"
#include "runtime/solve/graph/explorer.h"

/* ---- One position ---- */

static void open_position(Task *task, Session *session, Span span, Value position) {
  task_open(task, session, span, position, (SpaceOptions){.without_symmetry = session->settings.verify});
}

static void free_grundy(void *grundy) {
  grundy_free(grundy);
  free(grundy);
}

static void free_partizan(void *partizan) {
  partizan_free(partizan);
  free(partizan);
}

static const Game *solve_impartial(Task *task) {
  void **kept = task_kept(task, free_grundy);
  if (!*kept) *(Grundy *)(*kept = memory_new(1, sizeof(Grundy))) = grundy_new(task->context.space);
  uint32_t number;
  if (!grundy_solve(*kept, &task->context, task->start, &number)) return NULL;
  return game_of_nimber(task->session->machine->games, number);
}

static const Game *solve_partizan(Task *task) {
  void **kept = task_kept(task, free_partizan);
  GameStore *store = task->session->machine->games;
  if (!*kept)
    *(Partizan *)(*kept = memory_new(1, sizeof(Partizan))) = partizan_new(task->context.space, store);
  const Game *value;
  return partizan_solve(*kept, &task->context, task->start, &value) ? value : NULL;
}

static void refuse_cycle(Task *task) {
  Machine *machine = task->session->machine;
  Span place;
  const char *idle_move = slips_find_idle_move(task, &place);
  machine_fail(machine, task->span, "%s has no value: its play has a cycle, and so may go on for ever",
               machine_show(machine, task->position));
  Value repeated = model_space_unpack(task->space, task->context.cycle.items);
  Buffer decisions = {0};
  task_write_path(task, &task->context.cycle, &decisions);
  if (idle_move) {
    diagnostic_place(machine->error, place, "%s", idle_move);
    machine_help(machine, SLIPS_IDLE_MOVE_HELP);
  } else {
    diagnostic_context(machine->error, "%s comes back after %s", machine_show(machine, repeated),
                       buffer_string(&decisions));
  }
  machine_help(
      machine,
      "`outcome` tells who wins such a game, or that it is drawn, and `best` gives the winning moves");
  buffer_free(&decisions);
  value_release(repeated);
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

/* Without an error, NULL means a cycle. */
static const Game *solve_position(Session *session, Span span, Value position, bool may_cycle) {
  Machine *machine = session->machine;
  Task task;
  open_position(&task, session, span, position);
  const Game *value =
      position_model(position)->kind == IR_IMPARTIAL ? solve_impartial(&task) : solve_partizan(&task);
  if (machine_check_games(machine, span) && task.context.failure == FAILURE_SOLVER) {
    if (may_cycle)
      accept_cycle(&task);
    else
      refuse_cycle(&task);
  }
  task_close(&task);
  return value;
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

bool game_values_are_off(const Session *session) {
  return named_method_is(session, NAMED_RETROGRADE);
}

bool game_values_try(Session *session, Span span, Value game, const Game **value) {
  bool has_none =
      subject_of(game) == SUBJECT_MISERE || (game_values_are_off(session) && value_has_positions(game));
  *value = has_none ? NULL : solve_sum(session, span, game, true);
  return !session->machine->error;
}

/* Normal play has the same moves, and solving that stops at the first cycle. */
bool game_values_look_at_cycle(Session *session, Span span, Value part) {
  solve_position(session, span, sum_unsigned_part(part), true);
  return !session->machine->error;
}

/* ---- What play can reach ---- */

static void free_growth(void *check) {
  finiteness_free(check);
  free(check);
}

static void refuse_growth(Task *task, const Word *extra_state) {
  Machine *machine = task->session->machine;
  Value repeated = model_space_unpack(task->space, task->context.culprit.items);
  Value extra = model_space_unpack(task->space, extra_state);
  machine_fail(machine, task->span,
               "play can grow without end: %s can come back with %s split off beside it, again and again",
               machine_show(machine, repeated), machine_show(machine, extra));
  machine_help(machine, "a move that splits should leave less to play: check its `become`, and the ranges of "
                        "the decision's arguments");
  value_release(repeated);
  value_release(extra);
}

bool game_values_rule_out_growth(Session *session, Span span, Value part) {
  Task task;
  open_position(&task, session, span, sum_unsigned_part(part));
  const Space *space = task.context.space;
  void **kept = task_kept(&task, free_growth);
  if (!*kept) *(FinitenessCheck *)(*kept = memory_new(1, sizeof(FinitenessCheck))) = finiteness_new(space);
  Word *extra = memory_new(space->words, sizeof *extra);
  bool fine = !space->may_split || finiteness_check(*kept, &task.context, task.start, extra);
  if (task.context.failure == FAILURE_SOLVER) refuse_growth(&task, extra);
  free(extra);
  task_close(&task);
  return fine;
}

static bool reach_from(Session *session, Span span, Value start, Pool *reached) {
  if (pool_find(reached, start) != NOT_FOUND) return true;
  Task task;
  open_position(&task, session, span, start);
  StateTable table = table_new(task.context.space);
  bool fine = reach_all(&task.context, task.start, &table);
  for (StateId id = 0; fine && id < table.count; id++) {
    Value part = model_space_unpack(task.space, table_key(&table, id));
    if (value_kind(sum_unsigned_part(part)) == VALUE_POSITION) pool_add(reached, sum_unsigned_part(part));
    value_release(part);
  }
  table_free(&table);
  task_close(&task);
  return fine;
}

bool game_values_positions(Session *session, Span span, Value game, Values *positions) {
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  Pool reached = {0};
  bool fine = true;
  for (size_t i = 0; fine && i < count; i++)
    if (value_has_positions(parts[i]))
      fine = reach_from(session, span, sum_unsigned_part(parts[i]), &reached);
  ARRAY_EACH (position, &reached.values) ARRAY_PUSH(positions, value_retain(*position));
  pool_free(&reached);
  return fine;
}
