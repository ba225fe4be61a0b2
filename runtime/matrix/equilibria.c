/* Every extreme Nash equilibrium, from the best-reply polytopes (Avis, Rosenberg, Savani and von Stengel).

   Let A be one player's payoffs, made positive. A point y >= 0 with A y <= 1 is a mixed strategy of the other
   player, up to a factor, and the rows that are tight there are the best replies to it. An extreme
   equilibrium is a vertex of each player's polytope, such that whatever one plays is a best reply to the
   other. So each vertex of the smaller polytope picks out a face of the other, and the vertices of that face
   are its partners. Most such faces are empty. */
#include <string.h>

#include "runtime/linalg/tableau.h"
#include "runtime/matrix/bimatrix.h"
#include "support/invariant.h"

/* Of one player's mixed strategies. Its rows are the other's strategies. */
typedef struct Polytope {
  Matrix payoffs; /* the other's */
  LinearProgram program;
  Tableau tableau;
  bool *zero; /* by variable: the face that is wanted */
} Polytope;

typedef struct EquilibriumSearch {
  const Bimatrix *game;
  Dominance dominance; /* the polytopes are those of the strategies that are kept */
  Polytope polytopes[2];
  MatrixSide outer; /* whose polytope is searched in full */
  Budget *budget;
  Equilibria *found;
} EquilibriumSearch;

static bool polytope_init(EquilibriumSearch *search, MatrixSide side) {
  Polytope *polytope = &search->polytopes[side];
  MatrixSide other = matrix_opponent(side);
  polytope->payoffs = dominance_reduced_game(&search->game->own[other], &search->dominance, other);
  Number shift = matrix_shift_to_positive(matrix_least(&polytope->payoffs));
  bool made = matrix_program(&polytope->payoffs, shift, search->budget, &polytope->program);
  number_release(shift);
  if (!made) return false;
  tableau_init(&polytope->tableau, &polytope->program);
  polytope->zero = memory_zeroed(polytope->payoffs.rows + polytope->payoffs.columns, sizeof(bool));
  return true;
}

static void polytope_free(Polytope *polytope) {
  if (polytope->zero) tableau_free(&polytope->tableau);
  free(polytope->zero);
  program_free(&polytope->program);
  matrix_free(&polytope->payoffs);
}

/* The vertex at which the player's tableau stands, as probabilities in the whole game. */
static Number *strategy_at_vertex(const EquilibriumSearch *search, MatrixSide side, size_t count) {
  const Tableau *tableau = &search->polytopes[side].tableau;
  Number *strategy = mixture_new(count);
  for (size_t i = 0; i < tableau->rows; i++)
    if (tableau->basis.of_row[i] >= tableau->rows)
      strategy[search->dominance.kept[side].items[tableau->basis.of_row[i] - tableau->rows]] =
          number_of_mpz(tableau_cell(tableau, i, tableau->columns));
  number_release(mixture_normalize(strategy, count));
  return strategy;
}

/* The player's payoff. It is also the check on the answer, which reads only the whole game: all that is
   played must be a best reply. */
static Number certified_payoff(const Bimatrix *game, const Equilibrium *equilibrium, MatrixSide side) {
  Number best = NUMBER_MINUS_INFINITY, own = NUMBER_ZERO;
  for (size_t i = 0; i < equilibrium->count[side]; i++) {
    Number payoff =
        matrix_expected(&game->own[side], MATRIX_ROWS, i, equilibrium->strategy[matrix_opponent(side)]);
    INVARIANT(number_sign(equilibrium->strategy[side][i]) >= 0);
    number_add_product(&own, equilibrium->strategy[side][i], payoff);
    number_replace(&best, number_retain(number_greater(best, payoff)));
    number_release(payoff);
  }
  INVARIANT(number_equal(own, best));
  number_release(best);
  return own;
}

static bool add_equilibrium(void *context, const bool *positive) {
  (void)positive;
  EquilibriumSearch *search = context;
  Equilibrium equilibrium;
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
    equilibrium.count[side] = search->game->own[side].rows;
    equilibrium.strategy[side] = strategy_at_vertex(search, side, equilibrium.count[side]);
  }
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    equilibrium.payoff[side] = certified_payoff(search->game, &equilibrium, side);
  ARRAY_PUSH(search->found, equilibrium);
  return budget_spend(search->budget, 2 * equilibrium.count[MATRIX_ROWS] * equilibrium.count[MATRIX_COLUMNS]);
}

/* A quick way to see that a face is empty: against all the opponent's best replies, some strategy pays more
   than one that is played. */
static bool plays_dominated(const EquilibriumSearch *search, const bool *is_played, const bool *is_no_reply) {
  const Matrix *payoffs = &search->polytopes[matrix_opponent(search->outer)].payoffs;
  for (size_t played = 0; played < payoffs->rows; played++)
    for (size_t rival = 0; is_played[played] && rival < payoffs->rows; rival++) {
      size_t j = 0;
      while (j < payoffs->columns &&
             (is_no_reply[j] || number_less(*matrix_at(payoffs, played, j), *matrix_at(payoffs, rival, j))))
        j++;
      if (j == payoffs->columns) return true;
    }
  return false;
}

/* Each strategy is a y of one polytope and a slack of the other, and at most one of the two may be positive.
 */
static bool find_partners(void *context, const bool *positive) {
  EquilibriumSearch *search = context;
  Polytope *inner = &search->polytopes[matrix_opponent(search->outer)];
  size_t own = inner->program.rows, others = inner->program.columns;
  if (!memchr(positive + others, true, own)) return true; /* the origin is no strategy */
  if (plays_dominated(search, positive + others, positive)) return true;
  memcpy(inner->zero, positive + others, own);
  memcpy(inner->zero + own, positive, others);
  return vertices_visit(&inner->tableau, &inner->program, inner->zero, search->budget, add_equilibrium,
                        search);
}

int equilibria_compare_strategies(const Equilibrium *a, const Equilibrium *b, MatrixSide side) {
  int order = 0;
  for (size_t i = 0; !order && i < a->count[side]; i++)
    order = number_compare(a->strategy[side][i], b->strategy[side][i]);
  return order;
}

static int compare_equilibria(const void *a, const void *b) {
  int order = equilibria_compare_strategies(a, b, MATRIX_ROWS);
  return order ? order : equilibria_compare_strategies(a, b, MATRIX_COLUMNS);
}

static int compare_for_right(const void *a, const void *b) {
  return equilibria_compare_strategies(a, b, MATRIX_COLUMNS);
}

bool equilibria_share_a_strategy(const Equilibria *equilibria) {
  const Equilibrium *by_left = equilibria->items;
  Equilibrium *by_right = memory_copy(by_left, equilibria->count, sizeof *by_right);
  qsort(by_right, equilibria->count, sizeof *by_right, compare_for_right);
  bool shared = false;
  for (size_t i = 1; i < equilibria->count && !shared; i++)
    shared = !equilibria_compare_strategies(&by_left[i - 1], &by_left[i], MATRIX_ROWS) ||
             !compare_for_right(&by_right[i - 1], &by_right[i]);
  free(by_right);
  return shared;
}

/* A strictly dominated strategy is in no equilibrium. Mixtures take longer to find, and are worth it unless a
   player has so few strategies that the polytopes are small. */
static bool drop_dominated(EquilibriumSearch *search) {
  enum { FEW_STRATEGIES = 4 };
  Dominance *dominance = &search->dominance;
  if (!dominance_remove(search->game, DOMINATION_STRICT, search->budget, dominance)) return false;
  return dominance->kept[MATRIX_ROWS].count <= FEW_STRATEGIES ||
         dominance->kept[MATRIX_COLUMNS].count <= FEW_STRATEGIES ||
         dominance_remove_by_mixtures(search->game, DOMINATION_STRICT, NULL, search->budget, dominance);
}

bool equilibria_find(const Bimatrix *game, Budget *budget, Equilibria *equilibria) {
  *equilibria = (Equilibria){0};
  EquilibriumSearch search = {game, dominance_start(&game->own[MATRIX_ROWS]), .budget = budget,
                              .found = equilibria};
  bool done = drop_dominated(&search) && polytope_init(&search, MATRIX_ROWS) &&
              polytope_init(&search, MATRIX_COLUMNS);
  bool is_tall = search.dominance.kept[MATRIX_ROWS].count > search.dominance.kept[MATRIX_COLUMNS].count;
  search.outer = is_tall ? MATRIX_COLUMNS : MATRIX_ROWS;
  Polytope *outer = &search.polytopes[search.outer];
  done =
      done && vertices_visit(&outer->tableau, &outer->program, outer->zero, budget, find_partners, &search);
  INVARIANT(!done || equilibria->count); /* Nash's theorem */
  if (done) qsort(equilibria->items, equilibria->count, sizeof(Equilibrium), compare_equilibria);
  polytope_free(&search.polytopes[MATRIX_ROWS]);
  polytope_free(&search.polytopes[MATRIX_COLUMNS]);
  dominance_free(&search.dominance);
  return done;
}

void equilibria_free(Equilibria *equilibria) {
  ARRAY_EACH (equilibrium, equilibria)
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
      number_free_array(equilibrium->strategy[side], equilibrium->count[side]);
      number_release(equilibrium->payoff[side]);
    }
  ARRAY_FREE(equilibria);
}
