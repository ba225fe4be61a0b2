#include "runtime/eval/builtins/builtins.h"

#include "runtime/eval/builtins/functions.h"
#include "runtime/eval/games.h"
#include "runtime/eval/position.h"

Value builtin_opponent(const Call *call) {
  Value player = call->arguments[0];
  if (!value_is_player(player)) return call_refuse(call, 0, "a player, Left or Right");
  return value_opponent(player);
}

Value builtin_game(const Call *call) {
  return games_builtin(call);
}

#define ENTRY(id, name, parameters) [BUILTIN_##id] = builtin_##name,
static BuiltinFunction *const FUNCTIONS[BUILTIN_FIRST_QUESTION] = {[BUILTIN_PI] = builtin_pi,
                                                                   [BUILTIN_STAR] = games_builtin,
                                                                   [BUILTIN_UP] = games_builtin,
                                                                   [BUILTIN_SWITCH] = games_builtin,
                                                                   BUILTIN_FUNCTIONS(ENTRY)};

Value builtin_call(const Call *call) {
  return FUNCTIONS[call->builtin](call);
}
