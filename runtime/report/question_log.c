/* The working that follows a `print` or a `table`: of each search, comparison and temperature that it asks
 * for. */
#include "runtime/report/report.h"

enum { MOST_WORKINGS = 5, MOST_FULL_WORKINGS = 100 };

/* Questions that have the same working are noted as one. */
static bool find_working(const QuestionLog *log, const Call *call, Builtin *working) {
  Span query = log->report->span;
  switch (call->builtin) {
  case BUILTIN_ALPHABETA:
  case BUILTIN_LEAVES: *working = BUILTIN_ALPHABETA; return true;
  case BUILTIN_COMPARE:
  case BUILTIN_FUZZY: *working = BUILTIN_COMPARE; break;
  case BUILTIN_MEAN:
  case BUILTIN_TEMPERATURE: *working = BUILTIN_TEMPERATURE; break;
  default: return false;
  }
  /* A function may ask these by the hundred, for ends of its own. */
  return call->span.source == query.source && call->span.start >= query.start && call->span.end <= query.end;
}

/* A comparison also has its place, since games that are written differently have different workings. */
static Value arguments_of(const Call *call, Builtin working) {
  AlphaBetaQuestion search;
  Values items = {0};
  for (size_t i = 0; i < (working == BUILTIN_TEMPERATURE ? 1 : 2); i++)
    ARRAY_PUSH(&items, value_retain(call->arguments[i]));
  if (working == BUILTIN_COMPARE) ARRAY_PUSH(&items, value_of_int(call->span.start));
  if (working == BUILTIN_ALPHABETA && minimax_search_question(call, &search)) {
    ARRAY_PUSH(&items, value_of_number(number_retain(search.alpha)));
    ARRAY_PUSH(&items, value_of_number(number_retain(search.beta)));
  }
  return list_take(&items);
}

static Value ask_and_note(void *context, const Call *call) {
  QuestionLog *log = context;
  Value answer = log->own.ask(log->own.context, call);
  Builtin working;
  if (value_is_none(answer) || log->calls.count > MOST_FULL_WORKINGS || !find_working(log, call, &working))
    return answer;
  Value arguments = arguments_of(call, working);
  if (pool_add(&log->arguments, arguments) == log->calls.count) {
    const Compound *kept = value_compound(arguments);
    ARRAY_PUSH(&log->calls,
               {call->machine, working, kept->items, kept->count, call->span, .expr = call->expr});
  }
  value_release(arguments);
  return answer;
}

void question_log_start(QuestionLog *log, Report *report) {
  *log = (QuestionLog){report, .own = report->machine->questions};
  report->machine->questions.ask = ask_and_note;
  report->machine->questions.context = log;
}

/* As it is written, unless the same words stood for several games, as in a loop. */
static const char *name_argument(const QuestionLog *log, Report *report, const Call *call, size_t index) {
  ARRAY_EACH (other, &log->calls)
    if (other != call && other->expr == call->expr) return report_value(report, call->arguments[index]);
  return machine_quote(report->machine, call_span(call, index));
}

static bool show_working(const QuestionLog *log, Report *report, const Call *call) {
  AlphaBetaQuestion search;
  if (call->builtin == BUILTIN_ALPHABETA)
    return minimax_search_question(call, &search) && report_alphabeta(report, search);
  report->span = call->span;
  report->style.decimals = false; /* the notation of games has fractions */
  const char *name = name_argument(log, report, call, 0);
  if (call->builtin == BUILTIN_COMPARE)
    return report_comparison(report, (const char *[]){name, name_argument(log, report, call, 1)},
                             call->arguments);
  const Game *game = game_values_get(report->session, call->span, call->arguments[0]);
  return game && report_thermograph(report, name, game);
}

/* The answer stands even if its working is too large, as when it would list the options of *100000. */
static bool excuse_failure(Report *report) {
  if (report->machine->budget->overrun) return false;
  Diagnostic *error = machine_take_error(report->machine);
  document_note(report->document, "The working is left out, since %s.", error->message);
  diagnostic_free(error);
  return true;
}

bool question_log_finish(QuestionLog *log, bool was_answered) {
  log->report->machine->questions = log->own;
  size_t most = log->report->options.full ? MOST_FULL_WORKINGS : MOST_WORKINGS;
  bool ok = was_answered;
  if (log->calls.count) document_answers_from(log->report->document, 0);
  for (size_t i = 0; ok && i < log->calls.count && i < most; i++) {
    Report report = *log->report;
    const Call *call = &log->calls.items[i];
    ok = show_working(log, &report, call) || (call->builtin != BUILTIN_ALPHABETA && excuse_failure(&report));
    log->report->shortened |= report.shortened;
  }
  if (ok && log->calls.count > most)
    document_note(log->report->document, "Only the first %zu %s.", most,
                  log->calls.items[most].builtin == BUILTIN_ALPHABETA ? "searches are traced"
                                                                      : "questions are worked out");
  pool_free(&log->arguments);
  ARRAY_FREE(&log->calls);
  return ok;
}
