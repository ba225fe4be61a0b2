#include "runtime/engine/named_method.h"

#include <string.h>

#include "runtime/eval/position.h"
#include "runtime/solve/paths/method.h"

const char *named_method(const Session *session) {
  const char *name = session->settings.method;
  return name && method_named(name) != METHOD_AUTOMATIC ? name : NULL;
}

bool named_method_is(const Session *session, const char *name) {
  return session->settings.method && !strcmp(session->settings.method, name);
}

void named_method_refuse(Task *task, const char *reason) {
  machine_fail(task->session->machine, task->span, "`--method %s` would not be right for `%s`: %s",
               named_method(task->session), position_model(task->position)->name, reason);
}

static bool can_be_meant_for(const Session *session, const IrModel *model) {
  if (model->kind == IR_MINIMAX) return false;
  if (model->kind != IR_MODEL) return named_method_is(session, NAMED_RETROGRADE);
  return method_named(named_method(session)) != METHOD_COUNT ||
         named_method_is(session, NAMED_POLICY_ITERATION) || named_method_is(session, NAMED_VALUE_ITERATION);
}

bool named_method_check_none(Session *session, Span span, const char *subjects) {
  if (!named_method(session)) return true;
  Machine *machine = session->machine;
  for (size_t i = 0; i < machine->program->model_count; i++)
    if (can_be_meant_for(session, machine->program->models[i])) return true;
  machine_fail(machine, span, "there is no method `%s` for %s", named_method(session), subjects);
  machine_help(machine, "leave `--method` out: the method for %s is chosen by itself", subjects);
  return false;
}
