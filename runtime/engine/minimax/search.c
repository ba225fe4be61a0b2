#include "runtime/engine/minimax/search.h"

#include <inttypes.h>

#include "runtime/engine/minimax/task.h"
#include "runtime/solve/minimax/search.h"

enum { MOST_REMARKS = 50 };

static void open_search(Task *task, Session *session, Span span, Value position) {
  task_open(task, session, span, position, (SpaceOptions){.without_symmetry = true});
}

static void close_search(Task *task) {
  minimax_task_close(task, MINIMAX_INFINITIES_CLASH);
}

static bool read_edge(const Call *call, size_t index, Number *edge) {
  if (index >= call->count || value_is_none(call->arguments[index])) return true;
  *edge = value_number(call->arguments[index]);
  if (value_is_number(call->arguments[index])) return true;
  call_refuse(call, index, "a number at each end of the window");
  return false;
}

bool minimax_search_question(const Call *call, AlphaBetaQuestion *question) {
  *question = (AlphaBetaQuestion){call->arguments[0], SIZE_MAX, NUMBER_MINUS_INFINITY, NUMBER_INFINITY};
  Value depth = call->arguments[1];
  Number plies = value_number(depth);
  if (!value_is_number(depth) || number_sign(plies) < 0 ||
      !(number_is_infinite(plies) || number_is_integer(plies))) {
    call_refuse(call, 1, "a whole number of moves as its depth, 0 or more");
    return false;
  }
  if (value_is_small(depth)) question->depth = (size_t)value_small(depth);
  return read_edge(call, 2, &question->alpha) && read_edge(call, 3, &question->beta);
}

Value minimax_alphabeta(Session *session, Span span, AlphaBetaQuestion question, AlphaBetaTrace *trace,
                        SearchCount *count) {
  Task task;
  open_search(&task, session, span, question.position);
  Number value = NUMBER_NONE;
  *count = (SearchCount){0};
  alphabeta_search(&task.context, task.start, question.depth, window_between(question.alpha, question.beta),
                   trace, count, &value);
  close_search(&task);
  return value_of_number(value);
}

static unsigned heuristics(const Session *session) {
  unsigned without = session->settings.search_without;
  return (without & ORMSC_WITHOUT_DEEPENING ? 0U : SEARCHER_DEEPENING) |
         (without & ORMSC_WITHOUT_HISTORY ? 0U : SEARCHER_HISTORY) |
         (without & ORMSC_WITHOUT_ASPIRATION ? 0U : SEARCHER_ASPIRATION) |
         (without & ORMSC_WITHOUT_MINIMAL ? 0U : SEARCHER_MINIMAL);
}

/* Runs the plain search too, to tell what the heuristics saved. */
static bool remark_on_savings(Session *session, Span span, AlphaBetaQuestion question, SearchCount count) {
  if (!session->settings.statistics || session->statistics.remarks.count >= MOST_REMARKS) return true;
  SearchCount plain;
  Value value = minimax_alphabeta(session, span, question, NULL, &plain);
  if (value_is_none(value)) return false;
  value_release(value);
  bool saves = count.nodes <= plain.nodes;
  uint64_t difference = saves ? plain.nodes - count.nodes : count.nodes - plain.nodes;
  session_remark(
      session, "%s visits %" PRIu64 " nodes, and plain alpha-beta %" PRIu64 ": %s %" PRIu64 " (%.0f%%)",
      machine_quote(session->machine, span), count.nodes, plain.nodes,
      saves ? "it saves" : "it costs a further", difference, 100 * (double)difference / (double)plain.nodes);
  return true;
}

static Value answer_search(Session *session, Span span, AlphaBetaQuestion question) {
  Task task;
  open_search(&task, session, span, question.position);
  SearcherSettings settings = {.depth = question.depth, .heuristics = heuristics(session)};
  SearchCount count = {0};
  Number value;
  bool ok = searcher_value(&task.context, task.start, settings, &count, &value);
  close_search(&task);
  if (ok && !remark_on_savings(session, span, question, count)) number_replace(&value, NUMBER_NONE);
  return value_of_number(value);
}

Value minimax_search_answer(Session *session, const Call *call) {
  AlphaBetaQuestion question;
  if (!minimax_search_question(call, &question)) return VALUE_NONE;
  if (call->builtin == BUILTIN_SEARCH) return answer_search(session, call->span, question);
  SearchCount count;
  Value answer = minimax_alphabeta(session, call->span, question, NULL, &count);
  if (call->builtin == BUILTIN_LEAVES && !value_is_none(answer))
    value_replace(&answer, value_of_int((int64_t)count.leaves));
  return answer;
}

Value minimax_search_decision(Session *session, Span span, Value position, SearchPlayer player) {
  Moves moves = {0};
  Value decision = VALUE_NONE;
  if (moves_list(session->machine, span, position, &moves)) {
    Task task;
    open_search(&task, session, span, position);
    SearcherSettings settings = {player.depth, heuristics(session), player.random_estimate, player.seed};
    SearchCount count = {0};
    size_t move;
    if (searcher_move(&task.context, task.start, settings, &count, &move))
      decision = value_retain(moves.decisions.items[move]);
    close_search(&task);
  }
  moves_free(&moves);
  return decision;
}
