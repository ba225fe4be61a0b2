#include "runtime/engine/games.h"

#include "runtime/engine/task.h"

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

/* ---- By retrograde analysis ---- */

static void open_whole(Task *task, Session *session, Span span, Value game) {
  task_open(task, session, span, game,
            (SpaceOptions){.whole = true, .unordered = true, .without_symmetry = session->settings.verify});
}

/* Of a position that play can reach from the task's. */
static bool analyse(Task *task, Value position, Player mover, OutcomeDistance *distance) {
  const Space *space = task->context.space;
  Word state[space->words];
  Result result = {0};
  model_space_pack(task->space, position, state);
  bool solved = (!space->reduce || space->reduce(space->context, state) ||
                 solve_fail(&task->context, FAILURE_MODEL, NULL)) &&
                task_solve(task, state, (Request){.method = METHOD_RETROGRADE, .mover = mover}, &result);
  *distance = result.outcome;
  return solved;
}

/* ---- Sums, with their parts valued ---- */

typedef struct ValuedSum {
  Session *session;
  Span span;
  const Game *total; /* of the parts that have a value */
  Values others;     /* the parts that have none */
  bool misere;
} ValuedSum;

static bool valued_add(ValuedSum *sum, Value game) {
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  for (size_t i = 0; i < count; i++) {
    const Game *value;
    if (!game_values_try(sum->session, sum->span, parts[i], &value)) return false;
    if (!value && !game_values_rule_out_growth(sum->session, sum->span, parts[i])) return false;
    if (value)
      sum->total = game_add(sum->session->machine->games, sum->total, value);
    else
      ARRAY_PUSH(&sum->others, value_retain(parts[i]));
    if (!machine_check_games(sum->session->machine, sum->span)) return false;
  }
  return true;
}

/* The caller frees `others` either way. */
static bool valued_start(ValuedSum *sum, Session *session, Span span, Value game) {
  *sum = (ValuedSum){session, span, games_form(session->machine, span, VALUE_ZERO),
                     .misere = subject_of(game) == SUBJECT_MISERE};
  return sum->total && valued_add(sum, game);
}

static bool outcome_by_value(const ValuedSum *sum, Player mover, GameOutcome *outcome) {
  Machine *machine = sum->session->machine;
  const Game *zero = game_of_nimber(machine->games, 0);
  bool loses = game_as_good(machine->games, mover == PLAYER_LEFT ? SIDE_RIGHT : SIDE_LEFT, sum->total, zero);
  *outcome = loses != sum->misere ? GAME_LOSS : GAME_WIN;
  return machine_check_games(machine, sum->span);
}

/* Equal games can stand for each other even beside one with cycles, so the valued parts play as
   their total. */
static bool valued_outcome(ValuedSum *sum, Player mover, GameOutcome *outcome) {
  if (!sum->others.count) return outcome_by_value(sum, mover, outcome);
  ARRAY_PUSH(&sum->others, value_of_game(sum->total));
  Value whole = sum_of(sum->session->machine, sum->span, sum->others.items, sum->others.count);
  value_release(ARRAY_POP(&sum->others));
  if (value_is_none(whole)) return false;
  Task task;
  OutcomeDistance distance = {0};
  open_whole(&task, sum->session, sum->span, whole);
  bool solved = analyse(&task, whole, mover, &distance);
  task_close(&task);
  value_release(whole);
  *outcome = distance.outcome;
  for (size_t i = 0; solved && sum->misere && *outcome == GAME_DRAW && i < sum->others.count; i++)
    solved = game_values_look_at_cycle(sum->session, sum->span, sum->others.items[i]);
  return solved;
}

bool game_play_outcome_for(Session *session, Span span, Value game, Player mover, GameOutcome *outcome) {
  ValuedSum sum;
  bool solved = valued_start(&sum, session, span, game) && valued_outcome(&sum, mover, outcome);
  values_free(&sum.others);
  return solved;
}

static const char *outcome_class(GameOutcome left, GameOutcome right) {
  if (left == GAME_DRAW || right == GAME_DRAW) return "D";
  if (left == right) return left == GAME_WIN ? "N" : "P";
  return left == GAME_WIN ? "L" : "R";
}

const char *game_play_outcome(Session *session, Span span, Value game) {
  ValuedSum sum;
  GameOutcome left, right;
  bool solved = valued_start(&sum, session, span, game) && valued_outcome(&sum, PLAYER_LEFT, &left) &&
                valued_outcome(&sum, PLAYER_RIGHT, &right);
  values_free(&sum.others);
  return solved ? outcome_class(left, right) : NULL;
}

/* ---- By a search for a win ---- */

/* Verifying, or a method that was asked for, solves the whole game. */
static bool may_search(const Session *session) {
  return !session->settings.verify && !session_method(session);
}

/* The result is exact only if the search has answered. */
static bool search_win(Session *session, Span span, Value game, Request request, Result *result) {
  *result = (Result){0};
  if (!value_is_stored_as(game, VALUE_POSITION) || !may_search(session)) return true;
  Task task;
  bool misere = subject_of(game) == SUBJECT_MISERE;
  if (misere && !game_values_rule_out_growth(session, span, game)) return false;
  (misere ? open_whole : game_values_open)(&task, session, span, game);
  request.method = METHOD_WIN_SEARCH;
  bool solved = task_solve(&task, task.start, request, result);
  task_close(&task);
  return solved;
}

/* The part that is a position, or a negative of one, and has the most moves. One that is `known` is left out,
   as it may have more than can be listed. VALUE_NONE if there is none, or on an error. */
static Value largest_part(Machine *machine, Span span, const Value *parts, size_t count, size_t *index) {
  Moves moves = {0};
  size_t most = 0;
  for (size_t i = 0; i < count && !machine->error; i++) {
    Value part = sum_unsigned_part(parts[i]);
    const IrKnown *line;
    if (!value_is_stored_as(part, VALUE_POSITION) || position_known(machine, part, &line)) continue;
    if (!machine->error && moves_list(machine, span, part, &moves) && moves.tree.move_count > most)
      most = moves.tree.move_count, *index = i;
  }
  moves_free(&moves);
  return most && !machine->error ? parts[*index] : VALUE_NONE;
}

/* Gives the part of a sum that is to be searched, and the value of the others; or the sum, if it is not to
   be. A mistake is left for the values to find, so that the first of several is the same. */
static Value split_sum(Session *session, Span span, Value sum, const Game **rest) {
  Machine *machine = session->machine;
  if (subject_of(sum) == SUBJECT_MISERE || !may_search(session)) return sum;
  size_t count, index = 0;
  const Value *parts = sum_parts(&sum, &count);
  Value part = largest_part(machine, span, parts, count, &index);
  const Game *total = value_is_none(part) ? NULL : games_form(machine, span, VALUE_ZERO);
  for (size_t i = 0; total && i < count; i++) {
    const Game *value;
    if (i == index) continue;
    total = game_values_try(session, span, parts[i], &value) && value ? game_add(machine->games, total, value)
                                                                      : NULL;
  }
  if (!machine->error) machine_check_games(machine, span);
  uint32_t heap;
  bool fits = total && !machine->error && (game_play_is_partizan(part) || game_as_nimber(total, &heap));
  if (!machine->budget->overrun) machine_drop_error(machine);
  *rest = fits ? total : NULL;
  return fits ? part : sum;
}

const char *game_play_search_outcome(Session *session, Span span, Value game) {
  Machine *machine = session->machine;
  const Game *rest = NULL;
  Value part = value_is_stored_as(game, VALUE_SUM) ? split_sum(session, span, game, &rest) : game;
  /* Left in -G + H is Right in G - H. */
  bool is_negative = value_is_stored_as(part, VALUE_NEGATIVE);
  if (is_negative && rest) rest = game_negate(machine->games, rest);
  if (machine->error || !machine_check_games(machine, span)) return NULL;
  part = sum_unsigned_part(part);
  Result left, right;
  if (!search_win(session, span, part, (Request){.mover = PLAYER_LEFT, .beside = rest}, &left)) return NULL;
  right = left;
  if (left.exact && game_play_is_partizan(part) &&
      !search_win(session, span, part, (Request){.mover = PLAYER_RIGHT, .beside = rest}, &right))
    return NULL;
  if (right.exact)
    return is_negative ? outcome_class(right.outcome.outcome, left.outcome.outcome)
                       : outcome_class(left.outcome.outcome, right.outcome.outcome);
  return game_play_outcome(session, span,
                           right.form && !rest && !is_negative ? value_of_game(right.form) : game);
}

Value game_play_best(Session *session, Span span, Value game, Player mover) {
  Result result;
  Moves all = {0};
  GameMoves judged = {0};
  Values winning = {0};
  bool solved = search_win(session, span, game, (Request){.wants = WANT_BEST, .mover = mover}, &result) &&
                (result.exact ? moves_list(session->machine, span, game, &all)
                              : game_play_moves(session, span, game, NULL, mover, &judged));
  for (size_t i = 0; solved && result.exact && i < result.best.count; i++)
    ARRAY_PUSH(&winning, value_retain(all.decisions.items[result.best.items[i]]));
  for (size_t i = 0; solved && i < judged.count; i++)
    if (judged.items[i].outcome == GAME_WIN) ARRAY_PUSH(&winning, game_move_name(game, &judged.items[i]));
  result_free(&result);
  moves_free(&all);
  game_moves_free(&judged);
  return solved ? list_take(&winning) : VALUE_NONE;
}

/* ---- Moves ---- */

/* Without one of its parts. The caller frees `others` either way. */
static bool valued_without(const ValuedSum *whole, Value part, ValuedSum *rest) {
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

static bool judge_move(ValuedSum *rest, Player mover, GameMove *move) {
  const Game *total = rest->total;
  size_t other_count = rest->others.count;
  GameOutcome reply = GAME_DRAW;
  bool solved = valued_add(rest, move->result) && valued_outcome(rest, player_opponent(mover), &reply);
  move->outcome = (GameOutcome)(GAME_WIN - reply); /* the opposite */
  move->value = rest->others.count || rest->misere ? NULL : rest->total;
  rest->total = total;
  values_truncate(&rest->others, other_count);
  return solved;
}

/* `written` has the part's options as they were written, or is NULL. */
static bool list_moves(const ValuedSum *whole, Value part, const WrittenPart *written, size_t index,
                       Player mover, GameMoves *listed) {
  if (written && written->differs) {
    ARRAY_EACH (option, &written->options[mover])
      ARRAY_PUSH(listed,
                 {.part = index, .decision = value_of_game(*option), .result = value_of_game(*option)});
    return true;
  }
  Moves moves = {0};
  Player side = game_play_is_partizan(part) ? mover : PLAYER_LEFT;
  bool fine = moves_list(whole->session->machine, whole->span, part, &moves);
  for (size_t i = 0; fine && i < moves.tree.move_count; i++)
    if (moves.tree.moves.items[i].player == side)
      ARRAY_PUSH(listed, {.part = index,
                          .decision = value_retain(moves.decisions.items[i]),
                          .result = value_retain(moves_position(&moves, moves_outcome(&moves, i)))});
  moves_free(&moves);
  return fine;
}

bool game_play_moves(Session *session, Span span, Value game, const WrittenGame *written, Player mover,
                     GameMoves *moves) {
  ValuedSum whole;
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  bool solved = valued_start(&whole, session, span, game);
  for (size_t i = 0; solved && i < (written ? written->parts.count : count); i++) {
    const WrittenPart *as_written = written ? &written->parts.items[i] : NULL;
    Value part = written ? as_written->game : parts[i];
    ValuedSum rest;
    size_t move = moves->count;
    solved = valued_without(&whole, part, &rest) && list_moves(&whole, part, as_written, i, mover, moves);
    while (solved && move < moves->count) solved = judge_move(&rest, mover, &moves->items[move++]);
    values_free(&rest.others);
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
    if (moves->items[i].outcome > moves->items[*choice].outcome) *choice = i;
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
  if (game_play_moves(session, span, game, NULL, mover, &moves)) {
    if (!moves.count)
      machine_fail(session->machine, span, "the player to move has no move in %s",
                   machine_show(session->machine, game));
    else if (choose(session, span, game, mover, &moves, &choice))
      name = game_move_name(game, &moves.items[choice]);
  }
  game_moves_free(&moves);
  return name;
}
