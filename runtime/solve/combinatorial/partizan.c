/* The canonical forms of a partizan game's positions: each is {Left's options | Right's options}, where an
   option is the sum of the parts that a move leaves. */
#include "runtime/solve/combinatorial/games.h"

void partizan_free(Partizan *partizan) {
  labelling_free(&partizan->labelling);
  ARRAY_FREE(&partizan->values);
  ARRAY_FREE(&partizan->options[PLAYER_LEFT]);
  ARRAY_FREE(&partizan->options[PLAYER_RIGHT]);
}

static const Game *sum_of(Partizan *partizan, const GameLabel *places, Parts parts) {
  if (parts.first == parts.end) return game_of_number(partizan->store, NUMBER_ZERO);
  const Game *sum = partizan->values.items[places[parts.first]];
  for (size_t i = parts.first + 1; i < parts.end; i++)
    sum = game_add(partizan->store, sum, partizan->values.items[places[i]]);
  return sum;
}

static const Game *canonical_form(Partizan *partizan, const Expansion *expansion, const GameLabel *places) {
  GameList *lefts = &partizan->options[PLAYER_LEFT], *rights = &partizan->options[PLAYER_RIGHT];
  lefts->count = rights->count = 0;
  for (size_t move = 0; move < expansion->move_count; move++) {
    GameList *options = move_player(expansion, move) == PLAYER_LEFT ? lefts : rights;
    ARRAY_PUSH(options, sum_of(partizan, places, move_parts(expansion, move)));
  }
  return game_of_options(partizan->store, lefts->items, lefts->count, rights->items, rights->count);
}

static bool value_rule(void *context, const Expansion *expansion, const GameLabel *parts, GameLabel *place) {
  Partizan *partizan = context;
  const Game *value = expansion->constant ? expansion->constant : canonical_form(partizan, expansion, parts);
  if (!value) return false;
  *place = (GameLabel)partizan->values.count;
  ARRAY_PUSH(&partizan->values, value);
  return true;
}

bool partizan_solve(Partizan *partizan, SolveContext *context, const Word *state, const Game **value) {
  context->method = METHOD_CANONICAL_FORMS;
  GameLabel place;
  if (!labelling_solve(&partizan->labelling, context, (LabelRule){.apply = value_rule, .context = partizan},
                       state, &place))
    return false;
  *value = partizan->values.items[place];
  return true;
}
