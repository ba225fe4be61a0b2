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
  machine_fail(call->machine, call_span(call, WITHIN_ARGUMENT),
               "`within` needs a positive number, such as 0.001 or 1e-6, but this is %s",
               machine_describe(call->machine, within));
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

Leeway *estimates_leeway(const Call *call, double within) {
  return within > 0 || value_kind(call->arguments[0]) != VALUE_POSITION ? NULL : call->leeway;
}

static uint64_t count_estimates(const Session *session) {
  uint64_t count = 0;
  ARRAY_EACH (statistic, &session->statistics.methods)
    if (statistic->method == method_title(METHOD_FLOATING_POINT)) count += statistic->runs;
  return count;
}

Value estimates_value_of_sum(Session *session, Span span, Value sum, double *error) {
  mpq_t within;
  mpq_init(within);
  mpq_set_d(within, estimates_of_run(session));
  Value arguments[] = {sum, VALUE_NONE, VALUE_NONE, value_of_number(number_take_mpq(within))};
  uint64_t before = count_estimates(session);
  Value total = session_ask(session, span, BUILTIN_VALUE, arguments, COUNT_OF(arguments));
  value_release(arguments[WITHIN_ARGUMENT]);
  bool is_finite = !value_is_none(total) && !number_is_infinite(value_number(total));
  *error = is_finite && count_estimates(session) > before ? estimates_of_run(session) : 0;
  return total;
}

bool session_shows_estimates(const Session *session, const IrQuery *query) {
  return session->settings.within > 0 && count_estimates(session) &&
         query_may_be_estimated(session->machine->program, query);
}
