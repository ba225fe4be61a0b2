/* Questions about impartial and partizan games, their sums, and game values. */
#include "runtime/engine/answers.h"

#include "runtime/conway/thermograph.h"
#include "runtime/model/traits.h"
#include "runtime/value/text.h"

static bool read_player(const Call *call, Player *player) {
  Value given = call->arguments[1];
  *player = value_is_player(given) ? value_player(given) : PLAYER_LEFT;
  if (value_is_player(given)) return true;
  if (!value_is_none(given)) {
    call_refuse(call, 1, "a player, Left or Right");
    return false;
  }
  if (!game_play_is_partizan(call->arguments[0])) return true;
  machine_fail(call->machine, call->span,
               "Left and Right have different moves in %s, so `best` must know who moves",
               machine_show(call->machine, call->arguments[0]));
  machine_help(call->machine, "write best(%s, Left) or best(%s, Right)",
               machine_quote(call->machine, call_span(call, 0)),
               machine_quote(call->machine, call_span(call, 0)));
  return false;
}

/* ---- Questions of play ---- */

static Value answer_outcome(Session *session, const Call *call) {
  const char *outcome = game_play_search_outcome(session, call->span, call->arguments[0]);
  return outcome ? text_of_string(outcome) : VALUE_NONE;
}

static Value answer_best(Session *session, const Call *call) {
  Player player;
  return read_player(call, &player) ? game_play_best(session, call->span, call->arguments[0], player)
                                    : VALUE_NONE;
}

static Value answer_choice(Session *session, const Call *call) {
  Player player;
  Value choice = read_player(call, &player)
                     ? game_play_choice(session, call->span, call->arguments[0], player)
                     : VALUE_NONE;
  return value_is_none(choice) ? VALUE_NONE : list_of(&choice, 1);
}

/* ---- Questions about the canonical form ---- */

static Value borrowed(Number number) {
  return value_of_number(number_retain(number));
}

static Value answer_grundy(const Call *call, const Game *game) {
  uint32_t heap;
  if (game_as_nimber(game, &heap)) return value_of_int(heap);
  Value value = value_of_game(game);
  machine_fail(call->machine, call_span(call, 0),
               "this game has no Grundy number: its value, %s, is not a nimber",
               machine_show(call->machine, value));
  value_release(value);
  return machine_help(call->machine, "`value` gives the value of a partizan game");
}

static Value answer_comparison(const Call *call, const Game *game) {
  static const char *const symbols[] = {
      [GAME_FUZZY] = "||", [GAME_LESS] = "<", [GAME_GREATER] = ">", [GAME_EQUAL] = "="};
  const Game *other = games_form(call->machine, call_span(call, 1), call->arguments[1]);
  if (!other) return VALUE_NONE;
  GameRelation relation = game_compare(call->machine->games, game, other);
  if (!machine_check_games(call->machine, call->span)) return VALUE_NONE;
  return call->builtin == BUILTIN_FUZZY ? value_of_bool(relation == GAME_FUZZY)
                                        : text_of_string(symbols[relation]);
}

static Value answer_options(const Call *call, const Game *game) {
  Player player;
  if (!read_player(call, &player)) return VALUE_NONE;
  GameStore *store = call->machine->games;
  Values options = {0};
  for (size_t i = 0; i < game_option_count(store, game, (Side)player); i++) {
    const Game *option = game_option(store, game, (Side)player, i);
    if (option) ARRAY_PUSH(&options, value_of_game(option));
  }
  if (machine_check_games(call->machine, call->span)) return list_take(&options);
  values_free(&options);
  return VALUE_NONE;
}

static Value answer_heat(const Call *call, const Game *game) {
  const Thermograph *graph = game_thermograph(call->machine->games, game);
  if (!machine_check_games(call->machine, call->span)) return VALUE_NONE;
  return borrowed(call->builtin == BUILTIN_MEAN ? graph->mean : graph->temperature);
}

static Value answer_about(const Call *call, const Game *game) {
  switch (call->builtin) {
  case BUILTIN_GRUNDY: return answer_grundy(call, game);
  case BUILTIN_COMPARE:
  case BUILTIN_FUZZY: return answer_comparison(call, game);
  case BUILTIN_OPTIONS: return answer_options(call, game);
  case BUILTIN_STOPS:
    return pair_of(borrowed(game_stop(game, SIDE_LEFT)), borrowed(game_stop(game, SIDE_RIGHT)));
  case BUILTIN_MEAN:
  case BUILTIN_TEMPERATURE: return answer_heat(call, game);
  case BUILTIN_BIRTHDAY: return borrowed(game_birthday(game));
  default: return value_of_game(game);
  }
}

static Value refuse_choice(const Call *call) {
  machine_fail(call->machine, call_span(call, 1),
               "`value` takes only the game here: it is the same whoever moves");
  return machine_help(call->machine, "for the value after a decision, write value(after(p, d))");
}

Value games_answer(Session *session, const Call *call) {
  if (call->builtin == BUILTIN_VALUE && !value_is_none(call->arguments[1])) return refuse_choice(call);
  if (!subject_prepare(session, call->span, call->arguments[0])) return VALUE_NONE;
  if (call->builtin == BUILTIN_OUTCOME) return answer_outcome(session, call);
  if (call->builtin == BUILTIN_BEST) return answer_best(session, call);
  if (call->builtin == BUILTIN_CHOICE) return answer_choice(session, call);
  const Game *game = game_values_get(session, call->span, call->arguments[0]);
  return game ? answer_about(call, game) : VALUE_NONE;
}

/* ---- The solution, for a report ---- */

/* The moves are those of the real position, and their outcomes come from the stored ones. */
static bool check_moves(const Solution *solution, Player player) {
  static const char *const LINES[] = {[RESTS_ON_SYMMETRY] = "`symmetry`",
                                      [RESTS_ON_KNOWN] = "`known`",
                                      [RESTS_ON_SYMMETRY | RESTS_ON_KNOWN] = "`symmetry` or `known`"};
  Machine *machine = solution->session->machine;
  GameOutcome best = solution->moves[player].count ? GAME_LOSS : solution->outcomes[player];
  ARRAY_EACH (move, &solution->moves[player])
    if (move->outcome > best) best = move->outcome;
  if (best == solution->outcomes[player]) return true;
  INVARIANT(solution->result.rests_on);
  machine_fail(machine, solution->span,
               "the game's %s is wrong: who wins %s does not fit the positions that follow it",
               LINES[solution->result.rests_on], machine_show(machine, solution->subject));
  machine_help(machine, "run with `%s` to see the first position where it is wrong",
               machine_word(machine, ORMSC_WORD_VERIFY));
  return false;
}

bool games_solve(Solution *solution) {
  Session *session = solution->session;
  Span span = solution->span;
  WrittenGame *written = &solution->written;
  Result *result = &solution->result;
  if (!written_game_read(session->machine, span, solution->subject, written)) return false;
  if (written->parts.count) value_replace(&solution->subject, written_game_sum(written, 0, VALUE_NONE));
  Value game = solution->subject;
  solution->partizan = game_play_is_written_partizan(written);
  if (traits_of(session->machine->program, game).has_symmetry) result->rests_on = RESTS_ON_SYMMETRY;
  ARRAY_EACH (part, &written->parts) {
    ARRAY_PUSH(&solution->part_forms, NULL);
    if (!game_values_try(session, span, part->game, &ARRAY_LAST(&solution->part_forms))) return false;
  }
  bool uses_known;
  if (!game_known_is_used(session, span, game, &uses_known)) return false;
  if (uses_known) result->rests_on |= RESTS_ON_KNOWN;
  for (Player player = PLAYER_LEFT; player <= (solution->partizan ? PLAYER_RIGHT : PLAYER_LEFT); player++)
    if (!game_play_outcome_for(session, span, game, player, &solution->outcomes[player]) ||
        !game_play_moves(session, span, game, written, player, &solution->moves[player]) ||
        !check_moves(solution, player))
      return false;
  solution->outcome = game_play_outcome(session, span, game);
  result->exact = solution->outcome && game_values_try(session, span, game, &result->form);
  result->method = !result->form                                      ? METHOD_RETROGRADE
                   : solution->partizan || !value_has_positions(game) ? METHOD_CANONICAL_FORMS
                                                                      : METHOD_GRUNDY;
  return result->exact;
}
