#include "runtime/matrix/matrix.h"

static Number height_at(const PayoffLine *line, Number p) {
  Number height = number_retain(line->intercept);
  number_add_product(&height, line->slope, p);
  return height;
}

static PayoffLine line_against(const Matrix *matrix, const PayoffGraph *graph, size_t reply, Number value) {
  PayoffLine line = {.reply = reply};
  line.intercept = number_retain(matrix_payoff(matrix, graph->side, graph->second, reply));
  line.slope = number_subtract(matrix_payoff(matrix, graph->side, graph->first, reply), line.intercept);
  line.height = height_at(&line, graph->p);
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

/* Adds the envelope's corner at p, which it takes, and gives the line that the envelope then follows. */
static const PayoffLine *add_corner(PayoffGraph *graph, Number p) {
  const PayoffLine *worst = graph->lines.items;
  Number level = height_at(worst, p);
  ARRAY_EACH (line, &graph->lines) {
    Number height = height_at(line, p);
    int order = matrix_preference(graph->side, height, level);
    if (order < 0 || (!order && matrix_preference(graph->side, line->slope, worst->slope) < 0)) worst = line;
    number_replace(&level, height_at(worst, p));
    number_release(height);
  }
  ARRAY_PUSH(&graph->envelope, p);
  ARRAY_PUSH(&graph->envelope, level);
  return worst;
}

static void find_envelope(PayoffGraph *graph) {
  Number p = NUMBER_ZERO;
  for (const PayoffLine *followed = add_corner(graph, p); !number_equal(p, NUMBER_ONE);
       followed = add_corner(graph, p)) {
    p = NUMBER_ONE;
    ARRAY_EACH (line, &graph->lines) {
      if (matrix_preference(graph->side, line->slope, followed->slope) >= 0) continue;
      Number gap = number_subtract(line->intercept, followed->intercept),
             crossing = number_subtract(followed->slope, line->slope);
      number_replace(&crossing, number_divide(gap, crossing));
      number_replace(&p, number_retain(number_lesser(p, crossing)));
      number_release(crossing);
      number_release(gap);
    }
  }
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
  find_envelope(graph);
  return true;
}

void payoff_graph_free(PayoffGraph *graph) {
  ARRAY_EACH (line, &graph->lines) {
    number_release(line->intercept);
    number_release(line->slope);
    number_release(line->height);
  }
  ARRAY_FREE(&graph->lines);
  number_free_array(graph->envelope.items, graph->envelope.count);
}
