/* Questions about matrix games. */
#include "runtime/engine/answers.h"

#include "runtime/data/payoffs.h"
#include "runtime/matrix/matrix.h"

/* The session remembers a solution as a list of these. */
enum { PART_ROWS = MATRIX_ROWS, PART_COLUMNS = MATRIX_COLUMNS, PART_VALUE, PART_METHOD, PART_COUNT };

static Value packed(const MatrixSolution *solution) {
  Value parts[PART_COUNT] = {[PART_VALUE] = value_of_number(number_retain(solution->value)),
                             [PART_METHOD] = value_of_int(solution->method)};
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    parts[side] = payoffs_list(solution->strategy[side], solution->count[side]);
  return list_of(parts, PART_COUNT);
}

static bool fail_for_size(Machine *machine, Span span, const Matrix *matrix, const char *task,
                          const char *manner) {
  machine_fail_budget(machine, span);
  diagnostic_context(machine->error, "it was %s a matrix game of %zu rows and %zu columns%s", task,
                     matrix->rows, matrix->columns, manner);
  if (machine->budget->overrun != OVERRUN_INTERRUPT)
    machine_help(machine, "try fewer strategies or payoffs with fewer digits, or raise the limit");
  return false;
}

static Value solution_of(Session *session, Span span, Value game) {
  Value answer = session_recall(session, game);
  if (!value_is_none(answer) || !subject_check_method(session, span, game)) return answer;
  Matrix matrix = payoffs_of_value(game);
  MatrixSolution solution;
  if (matrix_solve(&matrix, session->machine->budget, &solution)) {
    if (session->settings.statistics)
      session_remark(session, "%zu × %zu matrix game: %s, certified", matrix.rows, matrix.columns,
                     method_title(METHOD_SADDLE_POINT + solution.method));
    answer = packed(&solution);
    session_remember(session, game, answer);
    matrix_solution_free(&solution);
  } else {
    fail_for_size(session->machine, span, &matrix, "solving", " exactly");
  }
  matrix_free(&matrix);
  return answer;
}

static Value solution_part(Session *session, Span span, Value game, size_t part) {
  Value answer = solution_of(session, span, game);
  if (!value_is_none(answer)) value_replace(&answer, collection_at(answer, part));
  return answer;
}

bool matrices_solution(Session *session, Span span, Value game, MatrixSolution *solution) {
  Value answer = solution_of(session, span, game);
  if (value_is_none(answer)) return false;
  *solution = matrix_solution_new(collection_count(payoffs_labels(game, MATRIX_ROWS)),
                                  collection_count(payoffs_labels(game, MATRIX_COLUMNS)),
                                  (MatrixMethod)value_small(collection_at(answer, PART_METHOD)));
  solution->value = value_number(collection_at(answer, PART_VALUE));
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
    Value strategy = collection_at(answer, side);
    for (size_t i = 0; i < solution->count[side]; i++)
      solution->strategy[side][i] = value_number(collection_at(strategy, i));
    value_release(strategy);
  }
  value_release(answer);
  return true;
}

bool matrices_equilibria(Session *session, Span span, Value game, Equilibria *equilibria) {
  Bimatrix both = payoffs_of_both(game);
  const Matrix *left = &both.own[MATRIX_ROWS];
  bool found = equilibria_find(&both, session->machine->budget, equilibria) ||
               fail_for_size(session->machine, span, left, "listing the equilibria of", "");
  if (found && session->settings.statistics)
    session_remark(session, "%zu × %zu matrix game: %s, certified", left->rows, left->columns,
                   method_title(METHOD_VERTEX_ENUMERATION));
  bimatrix_free(&both);
  return found;
}

static Value equilibria_of(Session *session, Span span, Value game) {
  Value key = pair_of(value_retain(game), value_of_int(BUILTIN_EQUILIBRIA)),
        answer = session_recall(session, key);
  Equilibria equilibria = {0};
  if (value_is_none(answer) && subject_check_method(session, span, game) &&
      matrices_equilibria(session, span, game, &equilibria)) {
    Values pairs = {0};
    ARRAY_EACH (each, &equilibria)
      ARRAY_PUSH(&pairs, pair_of(payoffs_list(each->strategy[MATRIX_ROWS], each->count[MATRIX_ROWS]),
                                 payoffs_list(each->strategy[MATRIX_COLUMNS], each->count[MATRIX_COLUMNS])));
    answer = list_take(&pairs);
    session_remember(session, key, answer);
  }
  equilibria_free(&equilibria);
  value_release(key);
  return answer;
}

bool matrices_solve(Solution *solution) {
  Result *result = &solution->result;
  if (payoffs_are_pairs(solution->subject)) {
    result->method = METHOD_VERTEX_ENUMERATION;
    return matrices_equilibria(solution->session, solution->span, solution->subject, &result->equilibria);
  }
  if (!matrices_solution(solution->session, solution->span, solution->subject, &result->strategies))
    return false;
  result->method = METHOD_SADDLE_POINT + result->strategies.method;
  result_settle(result, number_retain(result->strategies.value));
  return true;
}

static Value saddles(Value game, const Matrix *matrix) {
  MatrixCells cells = matrix_saddles(matrix);
  Values pairs = {0};
  ARRAY_EACH (cell, &cells)
    ARRAY_PUSH(&pairs, pair_of(collection_at(payoffs_labels(game, MATRIX_ROWS), cell->row),
                               collection_at(payoffs_labels(game, MATRIX_COLUMNS), cell->column)));
  ARRAY_FREE(&cells);
  return list_take(&pairs);
}

static Value dominated(const Call *call, MatrixSide side) {
  Bimatrix game = payoffs_of_both(call->arguments[0]);
  Dominance dominance = dominance_start(&game.own[MATRIX_ROWS]);
  Values labels = {0};
  bool found = (dominance_remove(&game, DOMINATION_EQUAL, call->machine->budget, &dominance) ||
                machine_fail_budget(call->machine, call->span)) &&
               machine_spend(call->machine, call->span, game.own[side].rows * game.own[side].columns);
  for (size_t own = 0, kept = 0; found && own < game.own[side].rows; own++) {
    if (kept < dominance.kept[side].count && dominance.kept[side].items[kept] == own)
      kept++;
    else
      ARRAY_PUSH(&labels, collection_at(payoffs_labels(call->arguments[0], side), own));
  }
  dominance_free(&dominance);
  bimatrix_free(&game);
  return found ? list_take(&labels) : VALUE_NONE;
}

static Value answer_without_solving(const Call *call) {
  Matrix matrix = payoffs_of_value(call->arguments[0]);
  MatrixSide side = call->builtin == BUILTIN_LOWER ? MATRIX_ROWS : MATRIX_COLUMNS;
  Value answer = call->builtin == BUILTIN_SADDLES
                     ? saddles(call->arguments[0], &matrix)
                     : value_of_number(number_retain(matrix_security(&matrix, side)));
  if (!machine_spend(call->machine, call->span, matrix.rows * matrix.columns))
    value_replace(&answer, VALUE_NONE);
  matrix_free(&matrix);
  return answer;
}

Value matrices_answer(Session *session, const Call *call) {
  enum { QUOTED_GAME = 120 }; /* enough for a file's path */
  Value game = call->arguments[0], player = call->count > 1 ? call->arguments[1] : VALUE_NONE;
  if (call->builtin == BUILTIN_EQUILIBRIA) return equilibria_of(session, call->span, game);
  if (payoffs_are_pairs(game) && call->builtin != BUILTIN_DOMINATED) {
    machine_fail(session->machine, call_span(call, 0),
                 "`%s` needs a zero-sum game, but `%s` has two payoffs in each cell",
                 builtin_name(call->builtin),
                 machine_quote_up_to(session->machine, call_span(call, 0), QUOTED_GAME));
    return machine_help(session->machine, "`equilibria(m)` lists its Nash equilibria, and `solve` adds their "
                                          "payoffs; for a zero-sum game, give only Left's payoffs");
  }
  if (call->builtin == BUILTIN_VALUE) {
    if (value_is_none(player)) return solution_part(session, call->span, game, PART_VALUE);
    machine_fail(session->machine, call_span(call, 1),
                 "the `value` of a matrix game takes no second argument");
    return machine_help(session->machine,
                        "`value(m)` is what the row player, Left, wins; Right's value is `-value(m)`");
  }
  bool of_player = call->builtin == BUILTIN_STRATEGY || call->builtin == BUILTIN_DOMINATED;
  if (of_player && !value_is_player(player))
    return call_refuse(call, 1, "`Left` for the rows or `Right` for the columns");
  MatrixSide side = of_player && value_member(player)->ordinal ? MATRIX_COLUMNS : MATRIX_ROWS;
  if (call->builtin == BUILTIN_STRATEGY) return solution_part(session, call->span, game, side);
  return of_player ? dominated(call, side) : answer_without_solving(call);
}
