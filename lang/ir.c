#include "lang/ir.h"

const IrMember IR_PLAYERS[2] = {{"Left", 0, 0}, {"Right", 0, 1}};

const char *ir_reducer_name(IrReducer reducer) {
  static const char *const names[] = {
      [IR_REDUCE_LIST] = "list",   [IR_REDUCE_SET] = "set",         [IR_REDUCE_MAP] = "map",
      [IR_REDUCE_SUM] = "sum",     [IR_REDUCE_PRODUCT] = "product", [IR_REDUCE_MIN] = "min",
      [IR_REDUCE_MAX] = "max",     [IR_REDUCE_XOR] = "xor",         [IR_REDUCE_MEX] = "mex",
      [IR_REDUCE_ALL] = "all",     [IR_REDUCE_ANY] = "any",         [IR_REDUCE_COUNT] = "count",
      [IR_REDUCE_FIRST] = "first", [IR_REDUCE_ARGMIN] = "argmin",   [IR_REDUCE_ARGMAX] = "argmax",
  };
  return names[reducer];
}
