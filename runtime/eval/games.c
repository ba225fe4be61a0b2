#include "runtime/eval/games.h"

#include "runtime/eval/builtins/builtins.h"
#include "runtime/value/text.h"

/* ---- Between values and canonical forms ---- */

/* The end of a calculation in the store: its result as a value, or its failure as the error. */
static Value games_result(Machine *machine, Span span, const Game *game) {
  return machine_check_games(machine, span) && game ? value_of_game(game) : VALUE_NONE;
}

static const Game *form_of_positions(Machine *machine, Span span, Value positions) {
  const Value arguments[] = {positions, VALUE_NONE};
  Call call = {machine, BUILTIN_VALUE, arguments, COUNT_OF(arguments), .span = span};
  Value value = machine->questions.ask(machine->questions.context, &call);
  const Game *game = value_is_none(value) ? NULL : games_form(machine, span, value);
  value_release(value);
  return game;
}

const Game *games_form(Machine *machine, Span span, Value game) {
  Subject subject = subject_of(game);
  if (subject == SUBJECT_GAME) return sum_constant(machine, span, game);
  if (subject > SUBJECT_GAME) return form_of_positions(machine, span, game);
  machine_fail(machine, span, "a game is needed here, but this is %s", machine_describe(machine, game));
  machine_help(
      machine,
      value_kind(game) == VALUE_TEXT
          ? "game(\"{1|0}\") reads a game from text"
          : "games are numbers, values like *2 and {1 | 0}, and positions of impartial and partizan games");
  return NULL;
}

/* ---- Writing games down ---- */

static Value read_text(const Call *call, GameList written[2]) {
  Machine *machine = call->machine;
  Bytes text = text_bytes(&call->arguments[0]);
  Buffer problem = {0};
  const Game *game = game_read(machine->games, text.start, text.length, &problem, written);
  if (problem.length) {
    machine_fail(machine, call_span(call, 0), "the game %s cannot be read: %s",
                 machine_show(machine, call->arguments[0]), buffer_string(&problem));
    machine_help(machine, "games are written like \"{2|1||0}\", \"{0,*|0}\", \"1/2^*\" or \"+-1\"");
  }
  buffer_free(&problem);
  return games_result(machine, call->span, game);
}

/* Adds the canonical form of each game in the collection that is argument `index`. */
static bool gather_options(const Call *call, size_t index, GameList *options) {
  Machine *machine = call->machine;
  Value games = call->arguments[index];
  if (!value_is_collection(games) || value_kind(games) == VALUE_MAP) {
    call_refuse(call, index, "a list of each player's options, as in game([0, *], [1])");
    return false;
  }
  if (!machine_allow_elements(machine, call->span, (double)collection_count(games))) return false;
  for (size_t i = 0; !machine->error && i < collection_count(games); i++) {
    Value element = collection_at(games, i);
    ARRAY_PUSH(options, games_form(machine, call_span(call, index), element));
    value_release(element);
  }
  return !machine->error;
}

/* +-g is {g | -g}, and +-{g, h} is {g, h | -g, -h}. */
bool games_options(const Call *call, GameList options[2]) {
  Machine *machine = call->machine;
  if (call->builtin == BUILTIN_GAME && value_is_none(call->arguments[1])) {
    value_release(read_text(call, options));
    return !machine->error;
  }
  if (call->builtin == BUILTIN_GAME)
    return gather_options(call, 0, &options[SIDE_LEFT]) && gather_options(call, 1, &options[SIDE_RIGHT]);
  if (value_kind(call->arguments[0]) == VALUE_SET)
    gather_options(call, 0, &options[SIDE_LEFT]);
  else
    ARRAY_PUSH(&options[SIDE_LEFT], games_form(machine, call_span(call, 0), call->arguments[0]));
  for (size_t i = 0; !machine->error && i < options[SIDE_LEFT].count; i++)
    ARRAY_PUSH(&options[SIDE_RIGHT], game_negate(machine->games, options[SIDE_LEFT].items[i]));
  return !machine->error && machine_check_games(machine, call->span);
}

static Value make_game(const Call *call) {
  if (call->builtin == BUILTIN_GAME && value_is_none(call->arguments[1])) {
    if (value_kind(call->arguments[0]) == VALUE_TEXT) return read_text(call, NULL);
    return call_refuse(call, 0, "text, as in game(\"{1|0}\"), or two lists of options, as in game([1], [0])");
  }
  GameList options[2] = {0}, *lefts = &options[SIDE_LEFT], *rights = &options[SIDE_RIGHT];
  const Game *game =
      games_options(call, options)
          ? game_of_options(call->machine->games, lefts->items, lefts->count, rights->items, rights->count)
          : NULL;
  ARRAY_FREE(lefts);
  ARRAY_FREE(rights);
  return games_result(call->machine, call->span, game);
}

static Value make_nimber(const Call *call) {
  Value heap = call->arguments[0];
  if (!value_is_natural(heap))
    return machine_fail(call->machine, call->span,
                        "after `*` comes the size of a Nim heap, 0, 1, 2, ..., but this is %s",
                        machine_describe(call->machine, heap));
  uint64_t size = value_is_small(heap) ? (uint64_t)value_small(heap) : UINT64_MAX;
  return games_result(call->machine, call->span, game_of_nimber(call->machine->games, size));
}

/* It also serves the notations *n, up and +-g. */
Value builtin_game(const Call *call) {
  switch (call->builtin) {
  case BUILTIN_GAME:
  case BUILTIN_SWITCH: return make_game(call);
  case BUILTIN_STAR: return make_nimber(call);
  default:
    return games_result(call->machine, call->span, game_of_parts(call->machine->games, NUMBER_ZERO, 1, 0));
  }
}

Value builtin_parts(const Call *call) {
  Subject subject = subject_of(call->arguments[0]);
  if (subject == SUBJECT_OTHER || subject == SUBJECT_MATRIX)
    return call_refuse(call, 0, "a position, a sum or a game value");
  size_t count;
  const Value *parts = sum_parts(&call->arguments[0], &count);
  Values listed = {0};
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&listed, value_retain(parts[i]));
  return list_take(&listed);
}

/* ---- Operators. A sum with positions in it stays a sum, in which moves can be made. ---- */

static Value add(Machine *machine, Span span, Value a, Value b) {
  if (value_has_positions(a) || value_has_positions(b)) return sum_of(machine, span, (Value[]){a, b}, 2);
  const Game *x = games_form(machine, span, a), *y = x ? games_form(machine, span, b) : NULL;
  return y ? games_result(machine, span, game_add(machine->games, x, y)) : VALUE_NONE;
}

static Value subtract(Machine *machine, Span span, Value a, Value b) {
  Value negative = sum_negate(machine, span, b);
  Value difference = value_is_none(negative) ? VALUE_NONE : add(machine, span, a, negative);
  value_release(negative);
  return difference;
}

static Value repeat_positions(Machine *machine, Span span, Value times, Value positions) {
  if (!value_is_small(times) || llabs(value_small(times)) > LIMIT_SUM_PARTS)
    return machine_fail(machine, span, "this sum is too large: the limit is %d positions", LIMIT_SUM_PARTS);
  if (!value_small(times)) return sum_after(positions, VALUE_ZERO);
  Value term = value_small(times) < 0 ? sum_negate(machine, span, positions) : value_retain(positions);
  if (value_is_none(term)) return VALUE_NONE;
  size_t count = (size_t)llabs(value_small(times));
  Value *terms = memory_new(count, sizeof *terms);
  for (size_t i = 0; i < count; i++) terms[i] = term;
  Value sum = sum_of(machine, span, terms, count);
  free(terms);
  value_release(term);
  return sum;
}

static Value multiply(Machine *machine, Span span, Value a, Value b) {
  Value times = value_is_number(a) ? a : b, game = value_is_number(a) ? b : a;
  if (!value_is_integer(times)) {
    machine_fail(machine, span, "%s cannot be multiplied by %s", machine_describe(machine, game),
                 machine_describe(machine, times));
    return machine_help(machine, "only whole multiples exist: 3 * g means g + g + g");
  }
  if (value_has_positions(game)) return repeat_positions(machine, span, times, game);
  return games_result(machine, span, game_multiply(machine->games, value_number(times), value_game(game)));
}

Value games_arithmetic(Machine *machine, Span span, IrOp op, Value a, Value b) {
  switch (op) {
  case IR_ADD: return add(machine, span, a, b);
  case IR_SUBTRACT: return subtract(machine, span, a, b);
  case IR_MULTIPLY: return multiply(machine, span, a, b);
  default: return sum_negate(machine, span, a);
  }
}

Value games_compare(Machine *machine, Span span, IrOp op, Value a, Value b) {
  bool of_equality = op == IR_EQUAL || op == IR_NOT_EQUAL;
  if (of_equality && (value_is_non_dyadic(a) || value_is_non_dyadic(b)))
    return value_of_bool(op == IR_NOT_EQUAL);
  const Game *x = games_form(machine, span, a), *y = x ? games_form(machine, span, b) : NULL;
  if (!y) return VALUE_NONE;
  if (of_equality) return value_of_bool((x == y) == (op == IR_EQUAL));
  if (x == y) return value_of_bool(op == IR_LESS_EQUAL || op == IR_GREATER_EQUAL);
  bool holds =
      game_as_good(machine->games, op == IR_LESS || op == IR_LESS_EQUAL ? SIDE_RIGHT : SIDE_LEFT, x, y);
  return machine_check_games(machine, span) ? value_of_bool(holds) : VALUE_NONE;
}
