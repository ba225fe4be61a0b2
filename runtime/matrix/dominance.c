#include "runtime/matrix/matrix.h"

/* One player's turn to drop strategies. */
typedef struct RemovalTurn {
  const Matrix *matrix;
  Dominance *dominance;
  Budget *budget;
  MatrixSide side;
} RemovalTurn;

static Domination domination(const RemovalTurn *turn, size_t winner, size_t loser) {
  size_t better = 0, equal = 0;
  ARRAY_EACH (other, &turn->dominance->kept[matrix_opponent(turn->side)]) {
    int preference = matrix_preference(turn->side, matrix_payoff(turn->matrix, turn->side, winner, *other),
                                       matrix_payoff(turn->matrix, turn->side, loser, *other));
    budget_spend(turn->budget, 1);
    if (preference < 0) return DOMINATION_NONE;
    better += preference > 0;
    equal += preference == 0;
  }
  if (!better) return winner < loser ? DOMINATION_EQUAL : DOMINATION_NONE;
  return equal ? DOMINATION_WEAK : DOMINATION_STRICT;
}

/* Dominance is transitive, so a strategy need only face those that are undominated so far. */
static size_t admit(const RemovalTurn *turn, size_t *undominated, size_t count, size_t candidate) {
  for (size_t i = 0; i < count; i++)
    if (domination(turn, undominated[i], candidate)) return count;
  size_t left = 0;
  for (size_t i = 0; i < count; i++)
    if (!domination(turn, candidate, undominated[i])) undominated[left++] = undominated[i];
  undominated[left] = candidate;
  return left + 1;
}

static void record_removal(const RemovalTurn *turn, const size_t *undominated, size_t count, size_t removed) {
  DominanceStep step = {.side = turn->side, .removed = removed};
  for (size_t i = 0; i < count && step.kind != DOMINATION_STRICT; i++) {
    Domination kind = domination(turn, undominated[i], removed);
    if (kind > step.kind) step = (DominanceStep){turn->side, removed, undominated[i], kind};
  }
  ARRAY_PUSH(&turn->dominance->steps, step);
}

/* Whether anything was removed. */
static bool take_turn(const RemovalTurn *turn) {
  size_t *kept = turn->dominance->kept[turn->side].items, before = turn->dominance->kept[turn->side].count;
  size_t *undominated = memory_new(before, sizeof *undominated), count = 0, after = 0;
  for (size_t i = 0; i < before && !turn->budget->overrun; i++)
    count = admit(turn, undominated, count, kept[i]);
  for (size_t i = 0; i < before && !turn->budget->overrun; i++) {
    if (after < count && kept[i] == undominated[after])
      kept[after++] = kept[i];
    else
      record_removal(turn, undominated, count, kept[i]);
  }
  free(undominated);
  turn->dominance->kept[turn->side].count = after;
  return after < before;
}

Dominance dominance_start(const Matrix *matrix) {
  Dominance dominance = {0};
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    for (size_t own = 0; own < matrix_strategies(matrix, side); own++) ARRAY_PUSH(&dominance.kept[side], own);
  return dominance;
}

bool dominance_find(const Matrix *matrix, Budget *budget, Dominance *dominance) {
  *dominance = dominance_start(matrix);
  RemovalTurn turn = {matrix, dominance, budget, MATRIX_ROWS};
  take_turn(&turn);
  do turn.side = matrix_opponent(turn.side);
  while (!budget->overrun && take_turn(&turn));
  return !budget->overrun;
}

Matrix dominance_reduced_game(const Matrix *matrix, const Dominance *dominance) {
  Matrix reduced = matrix_new(dominance->kept[MATRIX_ROWS].count, dominance->kept[MATRIX_COLUMNS].count);
  const size_t *rows = dominance->kept[MATRIX_ROWS].items, *columns = dominance->kept[MATRIX_COLUMNS].items;
  for (size_t i = 0; i < reduced.rows; i++)
    for (size_t j = 0; j < reduced.columns; j++)
      reduced.entries[i * reduced.columns + j] =
          number_retain(matrix_payoff(matrix, MATRIX_ROWS, rows[i], columns[j]));
  return reduced;
}

void dominance_free(Dominance *dominance) {
  ARRAY_FREE(&dominance->steps);
  ARRAY_FREE(&dominance->kept[MATRIX_ROWS]);
  ARRAY_FREE(&dominance->kept[MATRIX_COLUMNS]);
}
