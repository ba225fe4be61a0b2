#include "runtime/matrix/matrix.h"

static PayoffLine line_against(const Matrix *matrix, const PayoffGraph *graph, size_t reply, Number value) {
  PayoffLine line = {.reply = reply};
  line.intercept = number_retain(matrix_payoff(matrix, graph->side, graph->second, reply));
  line.slope = number_subtract(matrix_payoff(matrix, graph->side, graph->first, reply), line.intercept);
  line.height = number_multiply(line.slope, graph->p);
  number_replace(&line.height, number_add(line.height, line.intercept));
  line.worthwhile = number_equal(line.height, value);
  return line;
}

/* Of the worthwhile lines that slope this way, the one that the opponent plays most. Where the top of the
   envelope is flat, the flat line serves. */
static size_t crossing_line(const PayoffGraph *graph, const Number *replies, int direction) {
  const PayoffLine *best = NULL;
  for (size_t i = 0; i < graph->lines.count; i++) {
    const PayoffLine *line = &graph->lines.items[i];
    if (!line->worthwhile || number_sign(line->slope) == -direction) continue;
    if (!best || !number_sign(best->slope) ||
        (number_sign(line->slope) && number_less(replies[best->reply], replies[line->reply])))
      best = line;
  }
  return best ? (size_t)(best - graph->lines.items) : 0;
}

bool payoff_graph_make(const Matrix *matrix, const Dominance *dominance, const MatrixSolution *solution,
                       PayoffGraph *graph) {
  MatrixSide side = dominance->kept[MATRIX_ROWS].count == 2 ? MATRIX_ROWS : MATRIX_COLUMNS;
  if (dominance->kept[side].count != 2) return false;
  const size_t *own = dominance->kept[side].items;
  *graph =
      (PayoffGraph){.side = side, .first = own[0], .second = own[1], .p = solution->strategy[side][own[0]]};
  const size_t *replies = dominance->kept[matrix_opponent(side)].items;
  for (size_t i = 0; i < dominance->kept[matrix_opponent(side)].count; i++)
    ARRAY_PUSH(&graph->lines, line_against(matrix, graph, replies[i], solution->value));
  graph->crossing[0] = crossing_line(graph, solution->strategy[matrix_opponent(side)], 1);
  graph->crossing[1] = crossing_line(graph, solution->strategy[matrix_opponent(side)], -1);
  return true;
}

void payoff_graph_free(PayoffGraph *graph) {
  ARRAY_EACH (line, &graph->lines) {
    number_release(line->intercept);
    number_release(line->slope);
    number_release(line->height);
  }
  ARRAY_FREE(&graph->lines);
}
