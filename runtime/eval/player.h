/* Left and Right: to the solvers a Player, and to a program the members of an enum. */
#ifndef ORMSC_RUNTIME_EVAL_PLAYER_H
#define ORMSC_RUNTIME_EVAL_PLAYER_H

#include "runtime/solve/space.h"
#include "runtime/value/value.h"

static inline const char *player_name(Player player) {
  return IR_PLAYERS[player].name;
}

static inline Value value_of_player(Player player) {
  return value_of_member(&IR_PLAYERS[player]);
}

/* value_is_player() must hold, here and below. */
static inline Player value_player(Value player) {
  return (Player)value_member(player)->ordinal;
}

static inline Value value_opponent(Value player) {
  return value_of_player(player_opponent(value_player(player)));
}

#endif
