#include "runtime/query/minimax.h"

Value minimax_answer(Session *session, const Call *call) {
  return machine_fail(session->machine, call->span, "this version cannot answer that");
}
