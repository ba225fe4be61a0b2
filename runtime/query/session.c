#include "runtime/query/session.h"

#include <string.h>

#include "runtime/query/questions.h"
#include "runtime/query/task.h"

enum { MOST_ARGUMENTS = 4 };

static size_t parameter_count(Builtin question) {
#define PARAMETERS(id, name, parameters) [BUILTIN_##id] = (parameters),
  static const char *const lists[BUILTIN_COUNT] = {BUILTIN_QUESTIONS(PARAMETERS)};
#undef PARAMETERS
  size_t count = 1;
  for (const char *at = lists[question]; *at; at++) count += *at == ',';
  return count;
}

Value session_ask(Session *session, Span span, Builtin question, const Value *arguments, size_t count) {
  Value all[MOST_ARGUMENTS] = {0};
  memcpy(all, arguments, count * sizeof *all);
  return questions_answer(session,
                          &(Call){session->machine, question, all, parameter_count(question), span, NULL});
}

Session *session_new(const IrProgram *program, Budget *budget, Settings settings, size_t stack_bytes) {
  Session *session = memory_zeroed(1, sizeof *session);
  session->settings = settings;
  session->machine = machine_new(program, budget, stack_bytes);
  session->machine->ask = questions_answer;
  session->machine->ask_context = session;
  return session;
}

void session_free(Session *session) {
  ARRAY_EACH (chain, &session->studies) studies_free(*chain);
  ARRAY_EACH (remark, &session->remarks) free(*remark);
  ARRAY_FREE(&session->studies);
  ARRAY_FREE(&session->remarks);
  ARRAY_FREE(&session->statistics);
  pool_free(&session->starts);
  value_release(session->infeasible.position);
  pool_free(&session->remembered_keys);
  values_free(&session->remembered);
  machine_free(session->machine);
  free(session);
}

void session_remember(Session *session, Value key, Value result) {
  size_t entry = pool_add(&session->remembered_keys, key);
  if (entry == session->remembered.count) ARRAY_PUSH(&session->remembered, VALUE_NONE);
  value_replace(&session->remembered.items[entry], value_retain(result));
}

Value session_recall(const Session *session, Value key) {
  size_t entry = pool_find(&session->remembered_keys, key);
  return entry == NOT_FOUND ? VALUE_NONE : value_retain(session->remembered.items[entry]);
}

void session_remark(Session *session, const char *format, ...) {
  enum { MOST_REMARKS = 100 };
  if (session->remarks.count >= MOST_REMARKS) return;
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&text, format, arguments);
  va_end(arguments);
  bool is_new = true;
  ARRAY_EACH (remark, &session->remarks) is_new &= strcmp(*remark, buffer_string(&text)) != 0;
  if (is_new) ARRAY_PUSH(&session->remarks, buffer_take(&text));
  buffer_free(&text);
}
