#include "runtime/engine/game/play.h"

#include "runtime/engine/task.h"
#include "runtime/value/order.h"

bool game_play_is_partizan(Value game) {
  uint32_t heap;
  if (value_is_number(game)) return !value_equal(game, VALUE_ZERO);
  if (value_kind(game) == VALUE_GAME) return !game_as_nimber(value_game(game), &heap);
  return subject_of(game) == SUBJECT_PARTIZAN;
}

static bool has_impartial_options(const WrittenPart *part) {
  const GameList *lefts = &part->options[SIDE_LEFT], *rights = &part->options[SIDE_RIGHT];
  size_t shared = 0;
  uint32_t heap;
  ARRAY_EACH (left, lefts)
    ARRAY_EACH (right, rights) shared += *left == *right && game_as_nimber(*left, &heap);
  return shared == lefts->count && shared == rights->count;
}

bool game_play_is_written_partizan(const WrittenGame *written) {
  ARRAY_EACH (part, &written->parts)
    if (game_play_is_partizan(part->game) || (part->differs && !has_impartial_options(part))) return true;
  return false;
}

static GameOutcome other_fate(GameOutcome outcome) {
  return outcome == GAME_DRAW ? GAME_DRAW : outcome == GAME_WIN ? GAME_LOSS : GAME_WIN;
}

/* ---- By retrograde analysis ---- */

static void free_analysis(void *analysis) {
  retrograde_free(analysis);
  free(analysis);
}

static Retrograde *analysis_for(Task *task) {
  void **kept = task_kept(task, free_analysis);
  Subject subject = model_space_subject(task->space);
  if (!*kept)
    *(Retrograde *)(*kept = memory_new(1, sizeof(Retrograde))) =
        retrograde_new(task->context.space, subject == SUBJECT_PARTIZAN, subject == SUBJECT_MISERE);
  return *kept;
}

static void open_whole(Task *task, Session *session, Span span, Value game) {
  task_open(task, session, span, game,
            (SpaceOptions){.whole = true, .unordered = true, .without_symmetry = session->settings.verify});
}

/* Of a position that play can reach from the task's. */
static bool analyse(Task *task, Value position, Player mover, OutcomeDistance *distance) {
  const Space *space = task->context.space;
  Word *state = memory_new(space->words, sizeof *state);
  model_space_pack(task->space, position, state);
  bool solved = (!space->reduce || space->reduce(space->context, state) ||
                 solve_fail(&task->context, FAILURE_MODEL, NULL)) &&
                retrograde_solve(analysis_for(task), &task->context, state, mover, distance);
  free(state);
  return solved;
}

/* ---- Sums, with their parts valued ---- */

typedef struct Tally {
  Session *session;
  Span span;
  const Game *total; /* of the parts that have a value */
  Values others;     /* the parts that have none */
  bool misere;
} Tally;

static bool tally_add(Tally *tally, Value game) {
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  for (size_t i = 0; i < count; i++) {
    const Game *value;
    if (!game_values_try(tally->session, tally->span, parts[i], &value)) return false;
    if (!value && !game_values_rule_out_growth(tally->session, tally->span, parts[i])) return false;
    if (value)
      tally->total = game_add(tally->session->machine->games, tally->total, value);
    else
      ARRAY_PUSH(&tally->others, value_retain(parts[i]));
    if (!machine_check_games(tally->session->machine, tally->span)) return false;
  }
  return true;
}

/* The caller frees `others` either way. */
static bool tally_start(Tally *tally, Session *session, Span span, Value game) {
  *tally = (Tally){session, span, games_form(session->machine, span, VALUE_ZERO),
                   .misere = subject_of(game) == SUBJECT_MISERE};
  return tally->total && tally_add(tally, game);
}

static bool fate_by_value(const Tally *tally, Player mover, GameOutcome *outcome) {
  Machine *machine = tally->session->machine;
  const Game *zero = game_of_nimber(machine->games, 0);
  bool loses =
      game_as_good(machine->games, mover == PLAYER_LEFT ? SIDE_RIGHT : SIDE_LEFT, tally->total, zero);
  *outcome = loses != tally->misere ? GAME_LOSS : GAME_WIN;
  return machine_check_games(machine, tally->span);
}

/* Equal games can stand for each other even beside one with cycles, so the valued parts play as
   their total. */
static bool tally_fate(Tally *tally, Player mover, GameOutcome *outcome) {
  if (!tally->others.count) return fate_by_value(tally, mover, outcome);
  ARRAY_PUSH(&tally->others, value_of_game(tally->total));
  Value sum = sum_of(tally->session->machine, tally->span, tally->others.items, tally->others.count);
  value_release(ARRAY_POP(&tally->others));
  if (value_is_none(sum)) return false;
  Task task;
  OutcomeDistance distance = {0};
  open_whole(&task, tally->session, tally->span, sum);
  bool solved = analyse(&task, sum, mover, &distance);
  task_close(&task);
  value_release(sum);
  *outcome = distance.outcome;
  for (size_t i = 0; solved && tally->misere && *outcome == GAME_DRAW && i < tally->others.count; i++)
    solved = game_values_look_at_cycle(tally->session, tally->span, tally->others.items[i]);
  return solved;
}

bool game_play_outcome_for(Session *session, Span span, Value game, Player mover, GameOutcome *outcome) {
  Tally tally;
  bool solved = tally_start(&tally, session, span, game) && tally_fate(&tally, mover, outcome);
  values_free(&tally.others);
  return solved;
}

const char *game_play_outcome(Session *session, Span span, Value game) {
  Tally tally;
  GameOutcome left, right;
  bool solved = tally_start(&tally, session, span, game) && tally_fate(&tally, PLAYER_LEFT, &left) &&
                tally_fate(&tally, PLAYER_RIGHT, &right);
  values_free(&tally.others);
  if (!solved) return NULL;
  if (left == GAME_DRAW || right == GAME_DRAW) return "D";
  if (left == right) return left == GAME_WIN ? "N" : "P";
  return left == GAME_WIN ? "L" : "R";
}

/* ---- Moves ---- */

/* Without one of its parts. The caller frees `others` either way. */
static bool tally_without(const Tally *whole, Value part, Tally *rest) {
  *rest = *whole;
  rest->others = (Values){0};
  bool removed = false;
  for (size_t i = 0; i < whole->others.count; i++) {
    if (!removed && value_equal(whole->others.items[i], part))
      removed = true;
    else
      ARRAY_PUSH(&rest->others, value_retain(whole->others.items[i]));
  }
  if (removed) return true;
  const Game *value = game_values_get(whole->session, whole->span, part);
  if (value) rest->total = game_subtract(whole->session->machine->games, whole->total, value);
  return value && machine_check_games(whole->session->machine, whole->span);
}

static bool judge_move(Tally *rest, Player mover, GameMove *move) {
  const Game *total = rest->total;
  size_t other_count = rest->others.count;
  GameOutcome reply = GAME_DRAW;
  bool solved = tally_add(rest, move->result) && tally_fate(rest, player_opponent(mover), &reply);
  move->outcome = other_fate(reply);
  move->value = rest->others.count || rest->misere ? NULL : rest->total;
  rest->total = total;
  values_truncate(&rest->others, other_count);
  return solved;
}

static bool judge_options(const Tally *whole, const WrittenPart *part, size_t index, Player mover,
                          GameMoves *judged) {
  Tally rest;
  bool solved = tally_without(whole, part->game, &rest);
  for (size_t i = 0; solved && i < part->options[mover].count; i++) {
    const Game *option = part->options[mover].items[i];
    ARRAY_PUSH(judged, {.part = index, .decision = value_of_game(option), .result = value_of_game(option)});
    solved = judge_move(&rest, mover, &ARRAY_LAST(judged));
  }
  values_free(&rest.others);
  return solved;
}

static bool judge_part(const Tally *whole, Value part, size_t index, Player mover, GameMoves *judged) {
  Tally rest;
  Moves moves = {0};
  Player listed = game_play_is_partizan(part) ? mover : PLAYER_LEFT;
  bool solved =
      tally_without(whole, part, &rest) && moves_list(whole->session->machine, whole->span, part, &moves);
  for (size_t i = 0; solved && i < moves.tree.move_count; i++) {
    if (moves.tree.moves.items[i].player != listed) continue;
    ARRAY_PUSH(judged, {.part = index,
                        .decision = value_retain(moves.decisions.items[i]),
                        .result = value_retain(moves_position(&moves, moves_outcome(&moves, i)))});
    solved = judge_move(&rest, mover, &ARRAY_LAST(judged));
  }
  moves_free(&moves);
  values_free(&rest.others);
  return solved;
}

bool game_play_moves(Session *session, Span span, Value game, Player mover, GameMoves *moves) {
  Tally whole;
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  bool solved = tally_start(&whole, session, span, game);
  for (size_t i = 0; solved && i < count; i++) solved = judge_part(&whole, parts[i], i, mover, moves);
  values_free(&whole.others);
  return solved;
}

bool game_play_written_moves(Session *session, Span span, Value game, const WrittenGame *written,
                             Player mover, GameMoves *moves) {
  Tally whole;
  bool solved = tally_start(&whole, session, span, game);
  for (size_t i = 0; solved && i < written->parts.count; i++) {
    const WrittenPart *part = &written->parts.items[i];
    solved = part->differs ? judge_options(&whole, part, i, mover, moves)
                           : judge_part(&whole, part->game, i, mover, moves);
  }
  values_free(&whole.others);
  return solved;
}

void game_moves_free(GameMoves *moves) {
  ARRAY_EACH (move, moves) {
    value_release(move->decision);
    value_release(move->result);
  }
  ARRAY_FREE(moves);
}

Value game_move_name(Value game, const GameMove *move) {
  Value decision = value_retain(move->decision);
  return value_kind(game) == VALUE_SUM ? pair_of(value_of_int((int64_t)move->part + 1), decision) : decision;
}

/* ---- Choosing one ---- */

static int merit_of(GameOutcome outcome) {
  return outcome == GAME_WIN ? 2 : outcome == GAME_DRAW;
}

/* Where there are cycles, a winner who only kept the win might never finish. */
static bool choose_by_distance(Task *task, Player mover, const GameMoves *moves, size_t *choice) {
  GameOutcome outcome = moves->items[*choice].outcome;
  int64_t least = INT64_MAX;
  for (size_t i = 0; i < moves->count; i++) {
    if (moves->items[i].outcome != outcome) continue;
    Value whole = task->position, result = moves->items[i].result;
    Value after =
        value_kind(whole) == VALUE_SUM ? sum_with(whole, moves->items[i].part, result) : value_retain(result);
    OutcomeDistance reply;
    bool solved = analyse(task, after, player_opponent(mover), &reply);
    value_release(after);
    if (!solved) return false;
    int64_t delay = outcome == GAME_WIN ? reply.moves : -(int64_t)reply.moves;
    if (delay < least) least = delay, *choice = i;
  }
  return true;
}

static bool choose(Session *session, Span span, Value game, Player mover, const GameMoves *moves,
                   size_t *choice) {
  *choice = 0;
  for (size_t i = 1; i < moves->count; i++)
    if (merit_of(moves->items[i].outcome) > merit_of(moves->items[*choice].outcome)) *choice = i;
  const Game *value;
  if (!game_values_try(session, span, game, &value)) return false;
  if (value || moves->items[*choice].outcome == GAME_DRAW) return true;
  Task task;
  open_whole(&task, session, span, game);
  bool solved = choose_by_distance(&task, mover, moves, choice);
  task_close(&task);
  return solved;
}

Value game_play_choice(Session *session, Span span, Value game, Player mover) {
  GameMoves moves = {0};
  size_t choice;
  Value name = VALUE_NONE;
  if (game_play_moves(session, span, game, mover, &moves)) {
    if (!moves.count)
      machine_fail(session->machine, span, "the player to move has no move in %s",
                   machine_show(session->machine, game));
    else if (choose(session, span, game, mover, &moves, &choice))
      name = game_move_name(game, &moves.items[choice]);
  }
  game_moves_free(&moves);
  return name;
}
