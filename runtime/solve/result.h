/* What is asked of a method, and the Result that every method gives: bounds on the value, a witness, what
   they rest on, and the working. Moves are ordinals and states are a space's words; the engine gives them
   names. */
#ifndef ORMSC_RUNTIME_SOLVE_RESULT_H
#define ORMSC_RUNTIME_SOLVE_RESULT_H

#include "runtime/linalg/linear.h"
#include "runtime/matrix/bimatrix.h"
#include "runtime/solve/method.h"

/* ---- Requests ---- */

/* What is wanted beside the value, as bits. */
enum {
  WANT_CHOICE = 1 << 0,
  WANT_BEST = 1 << 1,
  WANT_MOVE_VALUE = 1 << 2,  /* the Result is that of making `move`, and playing on optimally */
  WANT_MOVE_VALUES = 1 << 3, /* only together with WANT_BEST */
  WANT_PLAN = 1 << 4,
  WANT_ALL_PLANS = 1 << 5,
  WANT_POLICY = 1 << 6,      /* with nature: its states, or else the obstacle */
  WANT_STATE_COUNT = 1 << 7, /* with nature: not to count what other starts have added */
  WANT_ROUNDS = 1 << 8,
  WANT_STAGES = 1 << 9,
  WANT_FINITENESS = 1 << 10,  /* in place of a value: fail if a game's sums can grow without end */
  WANT_BOUND_CHECK = 1 << 11, /* in place of a value: fail if a plan among `most_states` beats the bound */
  WANT_LABELS = 1 << 12,      /* in place of a value: the steps of the method, Dijkstra's or A* */
  WANT_HORIZONS = 1 << 13,    /* with WANT_ROUNDS: value iteration too, where there is policy iteration */
  WANT_EVERY_STATE = 1 << 14, /* with WANT_POLICY: also the states that it avoids, and those where it ends */
};

/* The heuristics of minimax/search.h. */
enum {
  SEARCHER_DEEPENING = 1,
  SEARCHER_HISTORY = 2,
  SEARCHER_ASPIRATION = 4,
  SEARCHER_MINIMAL = 8,
  SEARCHER_ALL = 15,
};

typedef struct SearcherSettings {
  size_t depth;
  unsigned heuristics;
  bool traces_all; /* nothing is cut off until the trace is full */
  /* In place of the game's estimate, a number between -1 and 1 that depends on the state and the seed. */
  bool random_estimate;
  uint64_t seed;
  struct Random *ties; /* draws one of the moves that are equally good; if NULL, the first is taken */
} SearcherSettings;

/* A zeroed request asks for the value, by whichever method suits. */
typedef struct Request {
  Method method;
  unsigned wants;
  uint32_t move;
  Player mover;                  /* for METHOD_RETROGRADE */
  const struct Game *beside;     /* for METHOD_WIN_SEARCH: if not NULL, a game that is added to the state */
  size_t most_states, most_rows; /* of the working; a row is a round, or a visit of alpha-beta */
  const uint32_t *first_policy;  /* of the rounds, by state, where it is not NO_MOVE; may be NULL */
  size_t most_horizons;          /* of the rounds, where `most_rows` counts the policies */
  size_t most_tests;             /* in a round of more moves than this, only some are tested */
  SearcherSettings search;       /* for METHOD_DEPTH_LIMITED, and its depth for METHOD_ALPHA_BETA */
  Number alpha, beta;            /* borrowed */
  double within; /* with nature: if positive, the values may be this far from the exact ones */
  /* With nature, or a discount: the value may be an estimate if exact work would be long, and WANT_BEST needs
     no value. If `aim` is positive, that is the error to try for on cycles. */
  bool may_round;
  double aim;
} Request;

/* ---- Witnesses ---- */

typedef struct PlanStep {
  uint32_t move;       /* NO_MOVE in a terminal state */
  uint32_t part_count; /* the plans of this many parts follow, one after another */
} PlanStep;

/* Only the main line of a minimax game can end in the last two ways. */
typedef enum PlanEnd {
  PLAN_ENDS,
  PLAN_MEETS_CHANCE, /* in its last step, which with best play after it is worth `rest` */
  PLAN_REPEATS, /* its last step leads back to where step `repeated` was taken, at least up to symmetry */
} PlanEnd;

/* A zeroed plan is empty, and so is that of an infeasible state. */
typedef struct Plan {
  ARRAY(PlanStep) steps;
  StateList states; /* of real play: where each step is taken */
  PlanEnd end;
  size_t repeated;
  Number rest;
} Plan;

void plan_free(Plan *plan);

typedef enum ObstacleKind {
  OBSTACLE_STUCK,    /* a state that is not terminal and has no move */
  OBSTACLE_INFINITE, /* a state with an infinite amount, on a move or as its ending */
  OBSTACLE_ENDLESS,  /* a state from which play never ends, or the adversary can see to that */
} ObstacleKind;

typedef struct Obstacle {
  ObstacleKind kind;
  bool can_end;  /* with luck, play from the start could come to a feasible state or an end */
  StateList way; /* from the start to that state */
} Obstacle;

typedef enum GameOutcome { GAME_LOSS, GAME_DRAW, GAME_WIN } GameOutcome; /* from worst to best */

/* For the player to move. */
typedef struct OutcomeDistance {
  GameOutcome outcome;
  uint32_t moves; /* to the end, when the winner hurries and the loser delays */
} OutcomeDistance;

/* ---- The working ---- */

typedef enum Staging {
  BY_DECISIONS_MADE, /* every way to a state is as long as any other */
  BY_DECISIONS_LEFT, /* on the longest way to an end */
  IN_ONE_TABLE,      /* stages would have hardly more than a row each */
  NO_STAGES,         /* there is a cycle */
} Staging;

/* Stages are numbered in the order of the work, so the last is 0. */
typedef struct Stages {
  Staging staging;
  size_t count; /* 0 if the states are too many, or the model has an error in one */
  size_t *of;   /* by state */
} Stages;

/* A state gets a label, or is settled with it. */
typedef struct Label {
  uint32_t state, from;             /* `from` is UINT32_MAX at the start */
  Number spent, estimate, priority; /* the g, h and f of A*; the last two are NUMBER_NONE if it is hopeless */
  bool settles;
} Label;

typedef ARRAY(Label) Labels;

/* What the moves of one state are worth by a round's values. Each list has an entry for each move. */
typedef struct MoveTests {
  size_t count;   /* 0 if the state is left out */
  Number *totals; /* NUMBER_NONE if the move is left out. Under TOTAL_AVERAGE they are by the biases */
  Number *gains;  /* under TOTAL_AVERAGE */
  Ordinals best;
} MoveTests;

/* Each array has an entry for each state. */
typedef struct Round {
  uint32_t *choices; /* ordinals; NO_MOVE where infeasible */
  Number *values;    /* NUMBER_NONE where infeasible; of policy iteration under TOTAL_AVERAGE, the gains */
  Number *biases;    /* of policy iteration under TOTAL_AVERAGE; else NUMBER_NONE */
  MoveTests *tests;
  bool is_tested;         /* in every state, with every move */
  LinearSystem equations; /* of a policy. A row or a term beyond the states is an end, and is worth 0 */
} Round;

typedef ARRAY(Round) RoundList;

typedef struct Rounds {
  size_t count;  /* of the states */
  bool branches; /* a move may lead to several of them at once */

  /* Empty where it does not apply: to a total that is no sum, or to an average against an adversary. */
  RoundList policies;
  bool start_is_unfit; /* the first policy might never end or meet a dead end, so another is taken */
  uint32_t unfit_state;
  bool policy_settled; /* the last policy is optimal */

  /* The best totals over 1, 2, ... steps. With nature they start from 0 for a sum or an average. The others
     start from infeasible, and without nature they are the passes of Bellman-Ford. */
  RoundList horizons;
  bool values_settled; /* a further round would change nothing */
} Rounds;

/* What a search cost. */
typedef struct SearchCount {
  uint64_t nodes, leaves;
  uint64_t estimates; /* the leaves that are not terminal */
} SearchCount;

/* One visit to a state. Its numbers are for the rest of the game from there. */
typedef struct AlphaBetaVisit {
  size_t level;          /* 0 for the root */
  uint32_t move, branch; /* that led here */
  Number probability;    /* of that branch */
  Player mover;
  bool terminal;
  size_t move_count, tried; /* none at a leaf; fewer are tried after a cut-off */
  Number alpha, beta;       /* on entry */
  Number last_alpha, last_beta;
  Number value;
} AlphaBetaVisit;

typedef ARRAY(AlphaBetaVisit) AlphaBetaTrace;

/* ---- The Result ---- */

enum { RESTS_ON_BOUND = 1, RESTS_ON_SYMMETRY = 2, RESTS_ON_KNOWN = 4, RESTS_ON_PREFERENCE = 8 };

/* A zeroed one is ready to be filled. It owns all that it holds but the form. */
typedef struct Result {
  Method method;
  uint64_t state_count; /* that the method stored, or visited if it stores none */
  unsigned rests_on;

  /* A method that was stopped leaves the bounds that it has proven. A search to a depth leaves its estimate
     in both, and is not exact. */
  Number lower, upper;
  bool exact;
  double error;            /* if positive, both hold an estimate that is proven to be this near the value */
  bool feasible;           /* if not, the value is inf; but under TOTAL_MIN a feasible one may be inf too */
  Number bias;             /* under TOTAL_AVERAGE, if it is feasible; else NUMBER_NONE */
  const struct Game *form; /* the value of an impartial or partizan game */
  OutcomeDistance outcome; /* by METHOD_RETROGRADE */

  uint32_t choice; /* an optimal move that nears the end; NO_MOVE if the state is terminal or infeasible */
  Ordinals best;
  ARRAY(Number) move_values;
  Plan plan;
  struct AllPlans *all_plans; /* see paths/plan.h */
  bool needs_memory;          /* see mdp/solver.h */
  Obstacle obstacle;
  MatrixSolution strategies;
  Equilibria equilibria; /* of a game with two payoffs, which has no value */

  StateList states; /* where the policy may have to decide, nearest first; or those of the working */
  bool too_many_states;
  Stages stages;
  Rounds rounds;
  Labels labels;
  SearchCount count;
  AlphaBetaTrace trace; /* the first visits, in the order of their entry */
} Result;

/* It is then zeroed. */
void result_free(Result *result);

/* Takes over the exact value, which is NUMBER_NONE for an infeasible state. */
void result_settle(Result *result, Number total);

/* The other way round; borrowed. */
static inline Number result_total(const Result *result) {
  return result->feasible ? result->lower : NUMBER_NONE;
}

#endif
