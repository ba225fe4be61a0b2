#include "runtime/matrix/bimatrix.h"

Bimatrix bimatrix_new(size_t rows, size_t columns) {
  /* NOLINTNEXTLINE(readability-suspicious-call-argument): the second is transposed */
  return (Bimatrix){{matrix_new(rows, columns), matrix_new(columns, rows)}};
}

Bimatrix bimatrix_of_zero_sum(const Matrix *matrix) {
  Bimatrix game = bimatrix_new(matrix->rows, matrix->columns);
  for (size_t i = 0; i < matrix->rows; i++)
    for (size_t j = 0; j < matrix->columns; j++) {
      *matrix_at(&game.own[MATRIX_ROWS], i, j) = number_retain(*matrix_at(matrix, i, j));
      *matrix_at(&game.own[MATRIX_COLUMNS], j, i) = number_negate(*matrix_at(matrix, i, j));
    }
  return game;
}

void bimatrix_free(Bimatrix *game) {
  matrix_free(&game->own[MATRIX_ROWS]);
  matrix_free(&game->own[MATRIX_COLUMNS]);
}

bool bimatrix_is_best_reply(const Bimatrix *game, MatrixSide side, MatrixCell cell) {
  Number best = matrix_worst(&game->own[side], MATRIX_COLUMNS, side == MATRIX_ROWS ? cell.column : cell.row);
  return number_equal(*bimatrix_at(game, side, cell), best);
}

static void add_corner(ReplyCurve *curve, MatrixSide side, bool plays_first, Number others) {
  curve->corners[curve->count][side] = number_of_small(plays_first);
  curve->corners[curve->count++][matrix_opponent(side)] = number_retain(others);
}

/* What the first strategy gains over the second is linear in the opponent's probability. The reply switches
   where that is 0, which may be at either end. */
ReplyCurve bimatrix_reply_curve(const Bimatrix *game, MatrixSide side) {
  const Matrix *own = &game->own[side];
  Number at_0 = number_subtract(*matrix_at(own, 0, 1), *matrix_at(own, 1, 1));
  Number at_1 = number_subtract(*matrix_at(own, 0, 0), *matrix_at(own, 1, 0));
  int start = number_sign(at_0) ? number_sign(at_0) : -number_sign(at_1);
  int end = number_sign(at_1) ? number_sign(at_1) : -number_sign(at_0);
  ReplyCurve curve = {0};
  if (start) add_corner(&curve, side, start > 0, NUMBER_ZERO);
  if (start != end) {
    Number root = number_subtract(at_0, at_1);
    number_replace(&root, number_divide(at_0, root));
    add_corner(&curve, side, start > 0, root);
    add_corner(&curve, side, end > 0, root);
    number_release(root);
  }
  if (end) add_corner(&curve, side, end > 0, NUMBER_ONE);
  number_release(at_0);
  number_release(at_1);
  return curve;
}

void reply_curve_free(ReplyCurve *curve) {
  for (size_t i = 0; i < curve->count; i++) {
    number_release(curve->corners[i][MATRIX_ROWS]);
    number_release(curve->corners[i][MATRIX_COLUMNS]);
  }
}

typedef struct PayoffPair {
  Number left, right; /* borrowed */
  size_t place;       /* of its cell, row by row */
} PayoffPair;

static int better_first(const void *first, const void *second) {
  const PayoffPair *a = first, *b = second;
  int order = number_compare(b->left, a->left);
  return order ? order : number_compare(b->right, a->right);
}

/* In order of Left's payoff, a cell is optimal if it pays Right more than all before it, or ties with the
   last that did. */
MatrixCells bimatrix_pareto_optima(const Bimatrix *game) {
  size_t columns = game->own[MATRIX_ROWS].columns, count = game->own[MATRIX_ROWS].rows * columns;
  PayoffPair *pairs = memory_new(count, sizeof *pairs);
  for (size_t i = 0; i < count; i++) {
    MatrixCell cell = {i / columns, i % columns};
    pairs[i] =
        (PayoffPair){*bimatrix_at(game, MATRIX_ROWS, cell), *bimatrix_at(game, MATRIX_COLUMNS, cell), i};
  }
  qsort(pairs, count, sizeof *pairs, better_first);
  bool *optimal = memory_new(count, sizeof *optimal);
  for (const PayoffPair *pair = pairs, *last = pairs; pair < pairs + count; pair++) {
    if (number_less(last->right, pair->right)) last = pair;
    optimal[pair->place] = !better_first(last, pair);
  }
  MatrixCells optima = {0};
  for (size_t i = 0; i < count; i++)
    if (optimal[i]) ARRAY_PUSH(&optima, (MatrixCell){i / columns, i % columns});
  free(optimal);
  free(pairs);
  return optima;
}
