/* Which questions may be answered by an estimate, and how near it must be. */
#include "runtime/engine/answers.h"

#include <math.h>

#include "lang/passes/passes.h"

enum { WITHIN_ARGUMENT = 3 };
static const double COARSEST = 1e100;

static Value given_within(const Call *call) {
  return call->count > WITHIN_ARGUMENT ? call->arguments[WITHIN_ARGUMENT] : VALUE_NONE;
}

bool estimates_check_argument(const Call *call) {
  Value within = given_within(call);
  if (value_is_none(within) || (value_is_number(within) && number_sign(value_number(within)) >= 0 &&
                                !number_is_infinite(value_number(within))))
    return true;
  call_refuse(call, WITHIN_ARGUMENT, "the error that is allowed for `within`, such as 1e-6");
  return false;
}

double estimates_of_run(const Session *session) {
  return session->settings.within > 0 ? fmin(session->settings.within, COARSEST) : 0;
}

double estimates_within(const Session *session, const Call *call) {
  if (!value_is_none(given_within(call)))
    return fmin(number_to_double(value_number(given_within(call))), COARSEST);
  bool is_allowed = session->settings.within > 0 && call->expr && !session->task &&
                    may_be_estimated(session->machine->program, call->expr);
  return is_allowed ? estimates_of_run(session) : 0;
}
