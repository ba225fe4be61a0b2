#include "runtime/engine/session.h"

#include <string.h>

#include "runtime/engine/answers.h"

enum { MOST_ARGUMENTS = 4 };

static size_t parameter_count(Builtin question) {
  size_t count = 1;
  for (const char *at = builtin_parameters(question); *at; at++) count += *at == ',';
  return count;
}

Value session_ask(Session *session, Span span, Builtin question, const Value *arguments, size_t count) {
  Value all[MOST_ARGUMENTS] = {0};
  memcpy(all, arguments, count * sizeof *all);
  return questions_answer(session,
                          &(Call){session->machine, question, all, parameter_count(question), .span = span});
}

static void forget(void *context) {
  Session *session = context;
  caches_forget(session);
  if (!session->remembered.is_in_use) memo_empty(&session->remembered);
  machine_forget(session->machine);
}

bool session_recover(Session *session) {
  if (!session->may_recover || session->task) return false;
  session->may_recover = false;
  if (!budget_recover(session->machine->budget)) return false;
  machine_drop_error(session->machine);
  return true;
}

Session *session_new(const IrProgram *program, Budget *budget, OrmscOptions settings, size_t stack_bytes) {
  Session *session = memory_zeroed(1, sizeof *session);
  session->settings = settings;
  session->machine = machine_new(program, budget, stack_bytes);
  session->machine->digits = (NumberStyle){.rounds = settings.rounds, .places = settings.digits};
  session->machine->questions.ask = questions_answer;
  session->machine->questions.context = session;
  budget->forget = forget;
  budget->forget_context = session;
  return session;
}

void session_free(Session *session) {
  session->machine->budget->forget = NULL;
  caches_forget(session);
  restart_free(session);
  ARRAY_EACH (remark, &session->statistics.remarks) free(*remark);
  ARRAY_FREE(&session->caches);
  ARRAY_FREE(&session->statistics.remarks);
  ARRAY_FREE(&session->statistics.methods);
  pool_free(&session->starts);
  value_release(session->infeasible.position);
  memo_empty(&session->remembered);
  machine_free(session->machine);
  free(session);
}

Machine *session_machine(const Session *session) {
  return session->machine;
}

const OrmscOptions *session_settings(const Session *session) {
  return &session->settings;
}

bool session_is_solving(const Session *session) {
  return __atomic_load_n(&session->task, __ATOMIC_RELAXED);
}

Span session_open_question(const Session *session) {
  return session->task ? session->task->span : (Span){0};
}

void session_remember(Session *session, Value key, Value result) {
  Memo *memo = &session->remembered;
  memo->is_in_use = true;
  size_t entry = pool_add(&memo->keys, key);
  if (entry == memo->results.count) ARRAY_PUSH(&memo->results, VALUE_NONE);
  value_replace(&memo->results.items[entry], value_retain(result));
  memo->is_in_use = false;
}

Value session_recall(Session *session, Value key) {
  Memo *memo = &session->remembered;
  memo->is_in_use = true;
  size_t entry = pool_find(&memo->keys, key);
  memo->is_in_use = false;
  return entry == NOT_FOUND ? VALUE_NONE : value_retain(memo->results.items[entry]);
}

void session_remark(Session *session, const char *format, ...) {
  enum { MOST_REMARKS = 100 };
  if (session->statistics.remarks.count >= MOST_REMARKS) return;
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&text, format, arguments);
  va_end(arguments);
  bool is_new = true;
  ARRAY_EACH (remark, &session->statistics.remarks) is_new &= strcmp(*remark, buffer_string(&text)) != 0;
  if (is_new) ARRAY_PUSH(&session->statistics.remarks, buffer_take(&text));
  buffer_free(&text);
}
