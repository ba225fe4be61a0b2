/* Questions about minimax games. */
#include "runtime/engine/answers.h"

#include <inttypes.h>

/* ---- The exact ones ---- */

static bool check_player(const Call *call) {
  Value position = call->arguments[0], player = call->arguments[1];
  Value mover = value_of_player(minimax_mover(position));
  if (value_is_none(player) || value_equal(player, mover)) return true;
  if (!value_is_player(player)) {
    call_refuse(call, 1, "a player, Left or Right");
    return false;
  }
  machine_fail(call->machine, call_span(call, 1), "it is %s's turn in %s", machine_show(call->machine, mover),
               machine_show(call->machine, position));
  machine_help(call->machine, "a position of a minimax game says who moves, as in %s(turn = %s)",
               position_model(position)->name, machine_show(call->machine, player));
  return false;
}

bool minimax_check_choice(const Call *call) {
  Value choice = call->arguments[1];
  if (value_is_none(choice) || value_kind(choice) == VALUE_DECISION) return true;
  const IrModel *model = position_model(call->arguments[0]);
  if (value_kind(choice) != VALUE_POLICY)
    call_refuse(call, 1, "a decision or a policy");
  else if (value_policy(choice)->model != model)
    machine_fail(call->machine, call_span(call, 1), "`%s` is a policy for %s, not for %s",
                 value_policy(choice)->name, value_policy(choice)->model->name, model->name);
  return !call->machine->error;
}

Value minimax_answer(Session *session, const Call *call) {
  bool asks_value = call->builtin == BUILTIN_VALUE;
  if (asks_value ? !minimax_check_choice(call) : call->builtin != BUILTIN_PLAN && !check_player(call))
    return VALUE_NONE;
  if (asks_value)
    return position_value(session, call, call->arguments[0], call->arguments[1],
                          estimates_within(session, call));
  return position_answer(session, call->span, call->builtin, call->arguments[0], VALUE_NONE);
}

/* ---- Searches to a depth ---- */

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
  if (value_is_small(depth) && (uint64_t)value_small(depth) < SIZE_MAX)
    question->depth = (size_t)value_small(depth);
  return read_edge(call, 2, &question->alpha) && read_edge(call, 3, &question->beta);
}

_Static_assert((int)ORMSC_WITHOUT_DEEPENING == SEARCHER_DEEPENING &&
                   (int)ORMSC_WITHOUT_HISTORY == SEARCHER_HISTORY &&
                   (int)ORMSC_WITHOUT_ASPIRATION == SEARCHER_ASPIRATION &&
                   (int)ORMSC_WITHOUT_MINIMAL == SEARCHER_MINIMAL,
               "the bits must agree");

/* A search ignores `symmetry`: a stored position has its moves in another order, which would change the
   cut-offs, and an `estimate` need not respect it. */
static bool search(Session *session, Span span, Value position, Request request, Result *result) {
  Task task;
  task_open(&task, session, span, position,
            (SpaceOptions){.without_symmetry = true, .without_guess = request.search.random_estimate});
  if (request.method == METHOD_DEPTH_LIMITED)
    request.search.heuristics = SEARCHER_ALL & ~session->settings.search_without;
  bool solved = task_solve(&task, task.start, request, result);
  task_close(&task);
  return solved;
}

bool minimax_alphabeta(Session *session, Span span, AlphaBetaQuestion question, size_t most_visits,
                       Result *result) {
  Request request = {.method = METHOD_ALPHA_BETA,
                     .most_rows = most_visits,
                     .search.depth = question.depth,
                     .alpha = question.alpha,
                     .beta = question.beta};
  return search(session, span, question.position, request, result);
}

bool minimax_whole_tree(Session *session, Span span, AlphaBetaQuestion question, size_t most_visits,
                        Result *result) {
  Request request = {.method = METHOD_ALPHA_BETA,
                     .most_rows = most_visits,
                     .search = {question.depth, .traces_all = true},
                     .alpha = question.alpha,
                     .beta = question.beta};
  return search(session, span, question.position, request, result);
}

/* Runs the plain search too, to tell what the heuristics saved. */
static bool remark_on_savings(Session *session, Span span, AlphaBetaQuestion question, uint64_t nodes) {
  enum { MOST_REMARKS = 50 };
  if (!session->settings.statistics || session->statistics.remarks.count >= MOST_REMARKS) return true;
  Result result;
  bool solved = minimax_alphabeta(session, span, question, 0, &result);
  uint64_t plain = result.count.nodes, difference = nodes <= plain ? plain - nodes : nodes - plain;
  if (solved)
    session_remark(session,
                   "%s visits %" PRIu64 " nodes, and plain alpha-beta %" PRIu64 ": %s %" PRIu64 " (%.0f%%)",
                   machine_quote(session->machine, span), nodes, plain,
                   nodes <= plain ? "it saves" : "it costs a further", difference,
                   100 * (double)difference / (double)plain);
  result_free(&result);
  return solved;
}

Value minimax_search_answer(Session *session, const Call *call) {
  AlphaBetaQuestion question;
  if (!subject_check_method(session, call->span, call->arguments[0]) ||
      !minimax_search_question(call, &question))
    return VALUE_NONE;
  Result result;
  Request request = {.method = METHOD_DEPTH_LIMITED, .search.depth = question.depth};
  bool solved = call->builtin == BUILTIN_SEARCH
                    ? search(session, call->span, question.position, request, &result) &&
                          remark_on_savings(session, call->span, question, result.count.nodes)
                    : minimax_alphabeta(session, call->span, question, 0, &result);
  Value answer = !solved                           ? VALUE_NONE
                 : call->builtin == BUILTIN_LEAVES ? value_of_int((int64_t)result.count.leaves)
                                                   : value_of_number(number_retain(result.lower));
  result_free(&result);
  return answer;
}

Value minimax_search_decision(Session *session, Span span, Value position, SearcherSettings player) {
  Moves moves = {0};
  Result result = {0};
  Request request = {.method = METHOD_DEPTH_LIMITED, .wants = WANT_CHOICE, .search = player};
  bool solved = moves_list(session->machine, span, position, &moves) &&
                search(session, span, position, request, &result);
  Value decision = solved ? value_retain(moves.decisions.items[result.choice]) : VALUE_NONE;
  result_free(&result);
  moves_free(&moves);
  return decision;
}
