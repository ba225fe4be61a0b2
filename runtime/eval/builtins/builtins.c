#include "runtime/eval/builtins/builtins.h"

#include "runtime/eval/builtins/data.h"
#include "runtime/eval/builtins/functions.h"
#include "runtime/eval/games.h"
#include "runtime/eval/player.h"

static Value builtin_opponent(const Call *call) {
  Value player = call->arguments[0];
  if (!value_is_player(player)) return call_refuse(call, 0, "a player, Left or Right");
  return value_opponent(player);
}

static BuiltinFunction *const FUNCTIONS[] = {
    [BUILTIN_ABS] = builtin_abs,
    [BUILTIN_SIGN] = builtin_sign,
    [BUILTIN_FLOOR] = builtin_floor,
    [BUILTIN_CEIL] = builtin_ceil,
    [BUILTIN_ROUND] = builtin_round,
    [BUILTIN_GCD] = builtin_gcd,
    [BUILTIN_FACTORIAL] = builtin_factorial,
    [BUILTIN_BINOMIAL] = builtin_binomial,
    [BUILTIN_DECIMAL] = builtin_decimal,
    [BUILTIN_SQRT] = builtin_sqrt,
    [BUILTIN_LN] = builtin_ln,
    [BUILTIN_EXP] = builtin_exp,
    [BUILTIN_SIN] = builtin_sin,
    [BUILTIN_COS] = builtin_cos,
    [BUILTIN_TAN] = builtin_tan,
    [BUILTIN_ATAN] = builtin_atan,
    [BUILTIN_PI] = builtin_pi,
    [BUILTIN_LEN] = builtin_len,
    [BUILTIN_LAST] = builtin_last,
    [BUILTIN_SORT] = builtin_sort,
    [BUILTIN_REVERSE] = builtin_reverse,
    [BUILTIN_LIST] = builtin_list,
    [BUILTIN_SET] = builtin_set,
    [BUILTIN_KEYS] = builtin_keys,
    [BUILTIN_VALUES] = builtin_values,
    [BUILTIN_ZIP] = builtin_zip,
    [BUILTIN_TRANSPOSE] = builtin_transpose,
    [BUILTIN_INTERSECTION] = builtin_intersection,
    [BUILTIN_PERMUTATIONS] = builtin_permutations,
    [BUILTIN_INDEX] = builtin_index,
    [BUILTIN_SUBSETS] = builtin_subsets,
    [BUILTIN_FILL] = builtin_fill,
    [BUILTIN_REPLACE] = builtin_replace,
    [BUILTIN_TEXT] = builtin_text,
    [BUILTIN_JOIN] = builtin_join,
    [BUILTIN_SPLIT] = builtin_split,
    [BUILTIN_REGIONS] = builtin_regions,
    [BUILTIN_HOME] = builtin_home,
    [BUILTIN_IMAGES] = builtin_images,
    [BUILTIN_MIRRORS] = builtin_mirrors,
    [BUILTIN_OPPONENT] = builtin_opponent,
    [BUILTIN_ERROR] = builtin_error,
    [BUILTIN_BARS] = builtin_bars,
    [BUILTIN_TOWERS] = builtin_towers,
    [BUILTIN_PLOT] = builtin_plot,
    [BUILTIN_READ] = builtin_read,
    [BUILTIN_MATRIX] = builtin_matrix,
    [BUILTIN_GAME] = games_builtin,
    [BUILTIN_STAR] = games_builtin,
    [BUILTIN_UP] = games_builtin,
    [BUILTIN_SWITCH] = games_builtin,
};

_Static_assert(COUNT_OF(FUNCTIONS) == BUILTIN_FIRST_QUESTION, "each built-in function needs an entry");

Value builtin_call(const Call *call) {
  return FUNCTIONS[call->builtin](call);
}
