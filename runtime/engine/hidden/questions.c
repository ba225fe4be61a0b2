/* Questions about a game with secrets. */
#include "runtime/engine/answers.h"

#include "runtime/engine/hidden/hidden.h"
#include "runtime/value/text.h"

/* ---- Refusals ---- */

void hidden_refuse(Machine *machine, Span span, Value position, const char *what, const char *reason) {
  const IrModel *model = position_model(position);
  machine_fail(machine, span, "%s cannot be used with `%s`, a game with hidden information: %s", what,
               model->name, reason);
  diagnostic_place(machine->error, model->sees[!model->sees[PLAYER_LEFT].value.expr].span,
                   "this `sees` line hides the rest of the position");
}

static const char *objection_to(Builtin question) {
  switch (question) {
  case BUILTIN_VALUE: return "what a decision is worth depends on what the other player believes was played";
  case BUILTIN_BEST:
  case BUILTIN_CHOICE: return "a player does not know the position, and may have to mix decisions";
  case BUILTIN_PLAN: return "best play mixes decisions, so it has no one line";
  case BUILTIN_ALPHABETA:
  case BUILTIN_LEAVES:
  case BUILTIN_SEARCH: return "a search would play with open cards";
  case BUILTIN_EQUIVALENT: return "it compares the moves, and not what the players see";
  default: return "it needs players who know the position";
  }
}

Value hidden_refuse_question(const Call *call, Value position) {
  Buffer name = {0};
  if (call->builtin == BUILTIN_VALUE)
    buffer_add(&name, "`value(p, decision)`");
  else
    buffer_format(&name, "`%s`",
                  builtin_name(call->builtin == BUILTIN_CHOICE ? BUILTIN_BEST : call->builtin));
  hidden_refuse(call->machine, call->span, position, machine_keep(call->machine, &name),
                objection_to(call->builtin));
  return machine_help(call->machine,
                      "ask for `value(p)`, `value(p, Policy)` or `strategy(p, Left)`; or `solve` it");
}

/* ---- Answers ---- */

static Value value_of_game_under(HiddenGame *game, const IrPolicy *policy) {
  Number *behaviour = hidden_follow_policy(game, policy, PLAYER_LEFT);
  if (!behaviour) return VALUE_NONE;
  Number *plan = sequence_plan(&game->form, PLAYER_LEFT, behaviour);
  Number *worths = sequence_worths(&game->form, PLAYER_RIGHT, plan);
  Value value = value_of_number(number_retain(worths[0]));
  number_free_array(worths, game->form.sequences[PLAYER_RIGHT]);
  number_free_array(plan, game->form.sequences[PLAYER_LEFT]);
  number_free_array(behaviour, game->form.sequences[PLAYER_LEFT]);
  return value;
}

/* Takes the entries, whose keys all differ. */
static Value map_take(Values *entries) {
  Value repeated, map = map_of(entries->items, entries->count / 2, &repeated);
  INVARIANT(!value_is_none(map));
  ARRAY_FREE(entries);
  return map;
}

static Value strategy_of(const HiddenGame *game, Player player) {
  bool needs_memory = hidden_needs_memory(game, player);
  Values entries = {0};
  ARRAY_EACH (situation, &game->situations[player]) {
    if (situation_move_count(situation) == 1) continue;
    uint32_t node = situation->nodes.items[0];
    const Number *shares = hidden_shares(game, node);
    Values mix = {0};
    for (size_t move = 0; move < situation_move_count(situation); move++) {
      ARRAY_PUSH(&mix, value_retain(situation_decision(situation, move)));
      ARRAY_PUSH(&mix, value_of_number(number_retain(shares[move])));
    }
    ARRAY_PUSH(&entries, needs_memory ? hidden_memory(game, node) : value_retain(situation->seen));
    ARRAY_PUSH(&entries, map_take(&mix));
  }
  return map_take(&entries);
}

/* `detail` is a policy, a player or VALUE_NONE. */
static Value work_out(Session *session, const Call *call, Value detail) {
  HiddenGame *game = hidden_unfold(session, call->span, call->arguments[0]);
  if (!game) return VALUE_NONE;
  Value answer = value_is_policy(detail) ? value_of_game_under(game, value_policy(detail))
                 : !hidden_solve(game)   ? VALUE_NONE
                 : value_is_none(detail) ? value_of_number(number_retain(hidden_value(game)))
                                         : strategy_of(game, value_player(detail));
  hidden_free(game);
  return answer;
}

Value hidden_answer(Session *session, const Call *call) {
  Value position = call->arguments[0], detail = call->count > 1 ? call->arguments[1] : VALUE_NONE;
  if (call->builtin == BUILTIN_STRATEGY) {
    if (!value_is_player(detail)) return call_refuse(call, 1, "a player, `Left` or `Right`");
  } else if (call->builtin != BUILTIN_VALUE || value_is_stored_as(detail, VALUE_DECISION)) {
    return hidden_refuse_question(call, position);
  } else if (!minimax_check_choice(call)) {
    return VALUE_NONE;
  }
  if (!subject_check_method(session, call->span, position)) return VALUE_NONE;
  Value parts[] = {text_of_string("hidden"), value_retain(position), detail};
  Value key = list_of(parts, value_is_none(detail) ? 2 : 3), answer = session_recall(session, key);
  if (value_is_none(answer)) answer = work_out(session, call, detail);
  if (!value_is_none(answer)) session_remember(session, key, answer);
  value_release(key);
  return answer;
}
