#include "runtime/eval/builtins/data.h"

Value builtin_read(const Call *call) {
  return machine_fail(call->machine, call->span, "this version cannot read data");
}

Value builtin_matrix(const Call *call) {
  return machine_fail(call->machine, call->span, "this version has no matrix games");
}
