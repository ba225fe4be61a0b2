#include "runtime/query/equivalent.h"

Value equivalent_answer(Session *session, const Call *call) {
  return machine_fail(session->machine, call->span, "this version cannot answer that");
}
