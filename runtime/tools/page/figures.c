/* The exact data of a page's two figures. */
#include "runtime/tools/page/page.h"

#include "runtime/conway/thermograph.h"
#include "runtime/data/payoffs.h"
#include "runtime/matrix/matrix.h"

/* ---- Matrix games ---- */

enum { MOST_REDUCED = 200 }; /* strategies on a side, beyond which dominance takes too long */

static void add_payoffs(Json *rows, const Matrix *matrix) {
  for (size_t row = 0; row < matrix->rows; row++) {
    Json *entries = json_array(rows, NULL);
    for (size_t column = 0; column < matrix->columns; column++)
      json_number(entries, NULL, matrix_payoff(matrix, MATRIX_ROWS, row, column));
  }
}

static void add_graph(Json *figure, const PayoffGraph *graph) {
  json_count(figure, "side", graph->side);
  json_count(figure, "first", graph->first);
  json_count(figure, "second", graph->second);
  json_number(figure, "p", graph->p);
  Json *lines = json_array(figure, "lines");
  ARRAY_EACH (line, &graph->lines) {
    Json *entry = json_object(lines, NULL);
    json_count(entry, "reply", line->reply);
    json_number(entry, "intercept", line->intercept);
    json_number(entry, "slope", line->slope);
  }
}

static void add_worked_game(Json *figure, Value game, const Matrix *matrix, const MatrixSolution *solution,
                            const Dominance *dominance) {
  json_number(figure, "value", solution->value);
  add_payoffs(json_array(figure, "payoffs"), matrix);
  Json *players = json_array(figure, "players");
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
    Json *player = json_object(players, NULL);
    report_matrix_player(player, game, side, solution);
    Json *kept = json_array(player, "kept");
    ARRAY_EACH (index, &dominance->kept[side]) json_count(kept, NULL, *index);
  }
  PayoffGraph graph;
  if (!payoff_graph_make(matrix, dominance, solution, &graph)) return;
  add_graph(json_object(figure, "graph"), &graph);
  payoff_graph_free(&graph);
}

/* Of a large game: the strategies that dominance leaves, and any others that are played. Nothing if those are
   still too many. */
static void add_reduced_game(Json *data, Value game, const Matrix *matrix, const MatrixSolution *solution,
                             const Dominance *dominance) {
  ARRAY(size_t) shown[2] = {0};
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    for (size_t i = 0, next = 0; i < solution->count[side]; i++) {
      bool is_kept = next < dominance->kept[side].count && dominance->kept[side].items[next] == i;
      next += is_kept;
      if (is_kept || number_sign(solution->strategy[side][i])) ARRAY_PUSH(&shown[side], i);
    }
  if (shown[MATRIX_ROWS].count <= MATRIX_REDUCED_UP_TO &&
      shown[MATRIX_COLUMNS].count <= MATRIX_REDUCED_UP_TO) {
    Json *figure = json_object(data, "matrix"), *rows = json_array(figure, "payoffs");
    ARRAY_EACH (row, &shown[MATRIX_ROWS]) {
      Json *entries = json_array(rows, NULL);
      ARRAY_EACH (column, &shown[MATRIX_COLUMNS])
        json_number(entries, NULL, matrix_payoff(matrix, MATRIX_ROWS, *row, *column));
    }
    json_number(figure, "value", solution->value);
    Json *players = json_array(figure, "players");
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
      Json *player = json_object(players, NULL), *labels = json_array(player, "labels");
      Json *strategy = json_array(player, "strategy"), *kept = json_array(player, "kept");
      json_count(player, "hidden", solution->count[side] - shown[side].count);
      for (size_t i = 0; i < shown[side].count; i++) {
        json_value(labels, NULL, payoffs_label(game, side, shown[side].items[i]));
        json_number(strategy, NULL, solution->strategy[side][shown[side].items[i]]);
        json_count(kept, NULL, i);
      }
    }
  }
  ARRAY_FREE(&shown[MATRIX_ROWS]);
  ARRAY_FREE(&shown[MATRIX_COLUMNS]);
}

static void add_reply_curve(Json *corners, const Bimatrix *both, MatrixSide side) {
  ReplyCurve curve = bimatrix_reply_curve(both, side);
  for (size_t i = 0; i < curve.count; i++) {
    Json *corner = json_array(corners, NULL);
    json_number(corner, NULL, curve.corners[i][MATRIX_ROWS]);
    json_number(corner, NULL, curve.corners[i][MATRIX_COLUMNS]);
  }
  reply_curve_free(&curve);
}

static bool add_bimatrix(Json *data, Report *report, Value game) {
  Bimatrix both = payoffs_of_both(game);
  Equilibria equilibria = {0};
  bool small = matrix_is_small(&both.own[MATRIX_ROWS]);
  bool ok = !small || matrices_equilibria(report->session, report->span, game, &equilibria);
  if (ok && small) {
    Json *figure = json_object(data, "bimatrix"), *players = json_array(figure, "players");
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
      const Matrix *own = &both.own[side];
      Json *player = json_object(players, NULL), *labels = json_array(player, "labels");
      for (size_t i = 0; i < own->rows; i++) json_value(labels, NULL, payoffs_label(game, side, i));
      add_payoffs(json_array(player, "payoffs"), own);
      if (own->rows == 2 && own->columns == 2) add_reply_curve(json_array(player, "replies"), &both, side);
    }
    report_equilibria(json_array(figure, "equilibria"), &equilibria);
  }
  equilibria_free(&equilibria);
  bimatrix_free(&both);
  return ok;
}

bool figures_add_matrix(Json *data, Report *report, Value game) {
  if (payoffs_are_pairs(game)) return add_bimatrix(data, report, game);
  MatrixSolution solution;
  if (!matrices_solution(report->session, report->span, game, &solution)) return false;
  Matrix matrix = payoffs_of_value(game);
  Dominance dominance = {0};
  bool small = matrix_is_small(&matrix),
       reduces = matrix.rows <= MOST_REDUCED && matrix.columns <= MOST_REDUCED;
  bool ok = !reduces || dominance_find(&matrix, report->machine->budget, &dominance) ||
            machine_fail_budget(report->machine, report->span);
  if (ok && small) add_worked_game(json_object(data, "matrix"), game, &matrix, &solution, &dominance);
  if (ok && !small && reduces) add_reduced_game(data, game, &matrix, &solution, &dominance);
  dominance_free(&dominance);
  matrix_free(&matrix);
  matrix_solution_free(&solution);
  return ok;
}

/* ---- Thermographs ---- */

static void add_wall(Json *corners, const Wall *wall) {
  ARRAY_EACH (corner, wall) {
    Json *entry = json_object(corners, NULL);
    json_number(entry, "tax", corner->tax);
    json_number(entry, "stop", corner->stop);
  }
}

bool figures_add_thermograph(Json *data, const SolvedGraph *solved) {
  Machine *machine = solved->graph.machine;
  Value value = solved->values.items[0].value;
  if (solved->graph.rules.kind != PLAY_PARTIZAN || value_is_none(value)) return true;
  const Game *game = sum_constant(machine, solved->graph.span, value);
  const Thermograph *graph = game ? game_thermograph(machine->games, game) : NULL;
  if (!machine_check_games(machine, solved->graph.span) || !graph) return false;
  Json *figure = json_object(data, "thermograph");
  json_text(figure, "value", machine_show(machine, value));
  json_number(figure, "mean", graph->mean);
  json_number(figure, "temperature", graph->temperature);
  Json *walls = json_array(figure, "walls");
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
    add_wall(json_array(walls, NULL), &graph->walls[side]);
  return true;
}
