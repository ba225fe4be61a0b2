#include "runtime/matrix/bimatrix.h"

#include <string.h>

/* One player's turn to drop strategies. */
typedef struct RemovalTurn {
  const Bimatrix *game;
  Domination least;
  Dominance *dominance;
  Budget *budget;
  MatrixSide side;
} RemovalTurn;

static Domination domination(const RemovalTurn *turn, size_t winner, size_t loser) {
  const Matrix *payoffs = &turn->game->own[turn->side];
  size_t better = 0, equal = 0;
  ARRAY_EACH (other, &turn->dominance->kept[matrix_opponent(turn->side)]) {
    int order = number_compare(*matrix_at(payoffs, winner, *other), *matrix_at(payoffs, loser, *other));
    budget_spend(turn->budget, 1);
    if (order < 0 || (!order && turn->least == DOMINATION_STRICT)) return DOMINATION_NONE;
    better += order > 0;
    equal += order == 0;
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

/* By the first of the rivals that dominates it most strongly; of no kind if none does. */
static DominanceStep pure_removal(const RemovalTurn *turn, const size_t *rivals, size_t count,
                                  size_t removed) {
  DominanceStep step = {.side = turn->side, .removed = removed};
  for (size_t i = 0; i < count && step.kind != DOMINATION_STRICT; i++) {
    Domination kind = domination(turn, rivals[i], removed);
    if (kind > step.kind) step = (DominanceStep){turn->side, removed, rivals[i], .kind = kind};
  }
  return step;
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
      ARRAY_PUSH(&turn->dominance->steps, pure_removal(turn, undominated, count, kept[i]));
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

bool dominance_remove(const Bimatrix *game, Domination least, Budget *budget, Dominance *dominance) {
  RemovalTurn turn = {game, least, dominance, budget, MATRIX_ROWS};
  take_turn(&turn);
  do turn.side = matrix_opponent(turn.side);
  while (!budget->overrun && take_turn(&turn));
  return !budget->overrun;
}

bool dominance_find(const Matrix *matrix, Budget *budget, Dominance *dominance) {
  Bimatrix game = bimatrix_of_zero_sum(matrix);
  *dominance = dominance_start(matrix);
  bool found = dominance_remove(&game, DOMINATION_EQUAL, budget, dominance);
  bimatrix_free(&game);
  return found;
}

/* ---- By mixtures ---- */

static bool gains_enough(const Matrix *gains, const Number *mixture, int least_sign) {
  bool enough = true;
  for (size_t j = 0; enough && j < gains->columns; j++) {
    Number gain = matrix_expected(gains, MATRIX_COLUMNS, j, mixture);
    enough = number_sign(gain) >= least_sign;
    number_release(gain);
  }
  return enough;
}

/* By hand one would mix two strategies half and half, or in thirds, where that does as well. */
static void simplify_mixture(const Matrix *gains, int least_sign, Number *mixture) {
  enum { LARGEST_DENOMINATOR = 6 };
  size_t played[2], count = 0;
  for (size_t i = 0; i < gains->rows; i++)
    if (number_sign(mixture[i])) played[count++ % 2] = i;
  Number *simple = mixture_new(gains->rows);
  bool found = false;
  for (int64_t parts = 2; count == 2 && !found && parts <= LARGEST_DENOMINATOR; parts++)
    for (int64_t share = 1; !found && share < parts; share++) {
      simple[played[0]] = number_of_ratio(share, parts);
      simple[played[1]] = number_of_ratio(parts - share, parts);
      found = gains_enough(gains, simple, least_sign);
    }
  for (size_t i = 0; found && i < gains->rows; i++) number_replace(&mixture[i], simple[i]);
  free(simple);
}

/* The strategy is no longer among those kept. Let each of them win what it gains over that one: a mixture
   dominates it if the value of this zero-sum game is not negative, and strictly if it is positive. */
static DominanceStep mixed_removal(const RemovalTurn *turn, size_t removed) {
  const Matrix *payoffs = &turn->game->own[turn->side];
  const size_t *kept = turn->dominance->kept[turn->side].items,
               *replies = turn->dominance->kept[matrix_opponent(turn->side)].items;
  Matrix gains = dominance_reduced_game(payoffs, turn->dominance, turn->side);
  for (size_t i = 0; i < gains.rows * gains.columns; i++)
    number_replace(
        &gains.entries[i],
        number_subtract(gains.entries[i], *matrix_at(payoffs, removed, replies[i % gains.columns])));
  DominanceStep step = {.side = turn->side, .removed = removed};
  MatrixSolution best = {0};
  if (matrix_solve(&gains, turn->budget, &best) &&
      number_sign(best.value) >= (turn->least == DOMINATION_STRICT ? 1 : 0)) {
    step.kind = number_sign(best.value) ? DOMINATION_STRICT : DOMINATION_WEAK;
    simplify_mixture(&gains, number_sign(best.value), best.strategy[MATRIX_ROWS]);
    step.count = payoffs->rows;
    step.mixture = mixture_new(step.count);
    for (size_t i = 0; i < gains.rows; i++)
      step.mixture[kept[i]] = number_retain(best.strategy[MATRIX_ROWS][i]);
  }
  matrix_solution_free(&best);
  matrix_free(&gains);
  return step;
}

/* If so, nothing dominates it, and no game need be solved. The strategy is no longer among those kept. */
static bool is_needed_as_reply(const RemovalTurn *turn, size_t strategy) {
  const Matrix *payoffs = &turn->game->own[turn->side];
  const size_t *rivals = turn->dominance->kept[turn->side].items,
               count = turn->dominance->kept[turn->side].count;
  ARRAY_EACH (other, &turn->dominance->kept[matrix_opponent(turn->side)]) {
    size_t beaten = 0;
    while (beaten < count && number_compare(*matrix_at(payoffs, strategy, *other),
                                            *matrix_at(payoffs, rivals[beaten], *other)) >=
                                 (turn->least == DOMINATION_STRICT ? 0 : 1))
      beaten++;
    budget_spend(turn->budget, 1 + beaten);
    if (beaten == count) return true;
  }
  return false;
}

/* Whether the strategy at that place among those kept was removed. */
static bool try_removal(const RemovalTurn *turn, size_t place) {
  size_t *kept = turn->dominance->kept[turn->side].items, *count = &turn->dominance->kept[turn->side].count;
  size_t strategy = kept[place], moved = (--*count - place) * sizeof *kept;
  memmove(kept + place, kept + place + 1, moved);
  DominanceStep step = pure_removal(turn, kept, *count, strategy);
  if (!step.kind && *count > 1 && !is_needed_as_reply(turn, strategy)) step = mixed_removal(turn, strategy);
  if (step.kind) {
    ARRAY_PUSH(&turn->dominance->steps, step);
    return true;
  }
  memmove(kept + place + 1, kept + place, moved);
  kept[place] = strategy;
  ++*count;
  return false;
}

bool dominance_remove_by_mixtures(const Bimatrix *game, Domination least, const MatrixSolution *spared,
                                  Budget *budget, Dominance *dominance) {
  RemovalTurn turn = {game, least, dominance, budget, MATRIX_ROWS};
  for (size_t idle_turns = 0; idle_turns < 2 && !budget->overrun; turn.side = matrix_opponent(turn.side)) {
    idle_turns++;
    for (size_t place = 0; place < dominance->kept[turn.side].count && !budget->overrun;) {
      bool is_spared =
          spared && number_sign(spared->strategy[turn.side][dominance->kept[turn.side].items[place]]);
      if (!is_spared && try_removal(&turn, place))
        idle_turns = 1;
      else
        place++;
    }
  }
  return !budget->overrun;
}

Matrix dominance_reduced_game(const Matrix *matrix, const Dominance *dominance, MatrixSide side) {
  Matrix reduced = matrix_new(dominance->kept[side].count, dominance->kept[matrix_opponent(side)].count);
  const size_t *rows = dominance->kept[side].items, *columns = dominance->kept[matrix_opponent(side)].items;
  for (size_t i = 0; i < reduced.rows; i++)
    for (size_t j = 0; j < reduced.columns; j++)
      *matrix_at(&reduced, i, j) = number_retain(*matrix_at(matrix, rows[i], columns[j]));
  return reduced;
}

void dominance_free(Dominance *dominance) {
  ARRAY_EACH (step, &dominance->steps) number_free_array(step->mixture, step->count);
  ARRAY_FREE(&dominance->steps);
  ARRAY_FREE(&dominance->kept[MATRIX_ROWS]);
  ARRAY_FREE(&dominance->kept[MATRIX_COLUMNS]);
}
