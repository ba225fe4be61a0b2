#include "runtime/eval/games.h"

#include "runtime/eval/sum.h"

Value games_builtin(const Call *call) {
  return machine_fail(call->machine, call->span, "this version has no game values");
}

Value games_arithmetic(Machine *machine, Span span, IrOp op, Value a, Value b) {
  if (op == IR_ADD) return sum_of(machine, span, (Value[]){a, b}, 2);
  return machine_fail(machine, span, "this version can only add positions");
}

Value games_compare(Machine *machine, Span span, IrOp op, Value a, Value b) {
  (void)op, (void)a, (void)b;
  return machine_fail(machine, span, "this version cannot compare games");
}
