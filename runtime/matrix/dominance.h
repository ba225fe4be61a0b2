/* Iterated weak dominance by pure strategies. What is left depends on the order of removal, so the order is
   fixed: every dominated row, then every dominated column, and again until nothing goes. Of equal strategies
   the first stays. Optimal strategies of the reduced game are optimal in the whole. */
#ifndef ORMSC_RUNTIME_MATRIX_DOMINANCE_H
#define ORMSC_RUNTIME_MATRIX_DOMINANCE_H

#include "runtime/host/budget.h"
#include "runtime/matrix/matrix.h"
#include "support/array.h"

/* From the weakest to the strongest. */
typedef enum Domination { DOMINATION_NONE, DOMINATION_EQUAL, DOMINATION_WEAK, DOMINATION_STRICT } Domination;

typedef struct DominanceStep {
  MatrixSide side;
  size_t removed, by; /* `by` outlasts this side's turn */
  Domination kind;    /* against the opponent's strategies that were left at the time */
} DominanceStep;

typedef struct Dominance {
  ARRAY(DominanceStep) steps;
  ARRAY(size_t) kept[2]; /* by side, ascending */
} Dominance;

/* False if the budget ran out. Free the result in either case. */
bool dominance_find(const Matrix *matrix, Budget *budget, Dominance *dominance);
Matrix dominance_reduced_game(const Matrix *matrix, const Dominance *dominance);
void dominance_free(Dominance *dominance);

#endif
