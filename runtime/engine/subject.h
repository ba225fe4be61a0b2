/* Solves a subject of any kind: a position of a model or a game, a sum, a game value or a matrix game.
   Reports and tools read the Solution, and never touch a solver. Its totals have the subject's own sign. A
   function that gives false has left an error in the machine. */
#ifndef ORMSC_RUNTIME_ENGINE_SUBJECT_H
#define ORMSC_RUNTIME_ENGINE_SUBJECT_H

#include "runtime/engine/games.h"

typedef enum Verified {
  VERIFIED_FAILED,
  VERIFIED_NOTHING, /* it was not asked for, or there is nothing to check */
  VERIFIED_NEARBY, /* it is out of reach without its aids: only that no plan near the start beats the bound */
  VERIFIED_ANSWER, /* there are too many states: only the value and those of one optimal plan */
  VERIFIED_EVERYWHERE, /* in every state that can be reached */
} Verified;

/* What comes before any answer: refuses a method that was asked for in vain and, if the settings say so,
   checks `bound`, `symmetry` and `known` against the true values. A model's sum is prepared part by part. */
Verified subject_prepare(Session *session, Span span, Value subject);

/* The texts live as long as the machine. */
typedef struct Infeasibility {
  const char *reason;           /* with nature a clause, and else whole sentences */
  const char *example, *advice; /* with nature: whole sentences; the advice may be NULL */
} Infeasibility;

typedef struct Solution {
  Session *session;
  Span span;
  Value subject;
  Result result;
  Verified verified;

  /* Of a model or a minimax game. */
  Value plan; /* the decisions of the Result's plan, which a replay has borne out; VALUE_NONE if there is none
               */
  bool has_nature, has_chance, has_adversary;
  Infeasibility why;
  struct SpaceCache *cache;

  /* Of an impartial or partizan game, as it was written. The Result has a form unless play is misère or has a
     cycle, and the same goes for each part. */
  WrittenGame written;
  bool partizan;
  GameList part_forms;
  const char *outcome;     /* "N", "P", "L", "R" or "D" */
  GameOutcome outcomes[2]; /* of each player, moving first */
  GameMoves moves[2];      /* in an impartial game, only Left's */
} Solution;

/* `subject` is written at `span`, and is no sum of a model's positions. Free the solution either way. */
bool solution_find(Session *session, Span span, Value subject, Solution *solution);
void solution_free(Solution *solution);

/* ---- More about the solution of a model or a minimax game ---- */

/* The Result for the subject, or for any position that play can reach from it. The caller frees it. */
bool solution_look_up(const Solution *solution, Value position, Request request, Result *result);
/* The same solution, but states are looked up in it without `symmetry`. It borrows from the first, and ends
   with solution_free_view(). */
Solution solution_view_without_symmetry(const Solution *solution);
void solution_free_view(Solution *view);
/* The `states` of such a Result: how many they are, and one of them. */
size_t solution_state_count(const Solution *solution, const Result *result);
Value solution_position(const Solution *solution, const Result *result, size_t index);

/* For a position of a model whose value is infinitely bad: whether it has a plan all the same. Under `max`
   and `min` it may, if no step has an amount. */
bool model_is_feasible(Session *session, Span span, Value position, bool *feasible);

/* The value of a sum of a model's positions, as near as the settings ask. `*error` is 0 if it is exact
 * (estimates.c). */
Value estimates_value_of_sum(Session *session, Span span, Value sum, double *error);

/* ---- Searches of a minimax game to a depth (minimax.c) ---- */

/* What `alphabeta` is asked; all borrowed. */
typedef struct AlphaBetaQuestion {
  Value position;
  size_t depth;
  Number alpha, beta;
} AlphaBetaQuestion;

/* From the arguments of `alphabeta`, `leaves` or `search`. False if they are wrong. */
bool minimax_search_question(const Call *call, AlphaBetaQuestion *question);
/* It traces the first `most_visits`. The caller frees the result. */
bool minimax_alphabeta(Session *session, Span span, AlphaBetaQuestion question, size_t most_visits,
                       Result *result);
/* Traces the whole tree to the question's depth, with no cut-off. It is all there if the trace is shorter
   than `most_visits`. */
bool minimax_whole_tree(Session *session, Span span, AlphaBetaQuestion question, size_t most_visits,
                        Result *result);
/* The decision of a player who searches at least one move deep, where play has not ended. The heuristics are
   the session's. */
Value minimax_search_decision(Session *session, Span span, Value position, SearcherSettings player);

/* ---- Matrix games (matrices.c) ---- */

/* A copy for the caller to free; each game is solved only once. */
bool matrices_solution(Session *session, Span span, Value game, MatrixSolution *solution);
/* Of a game with one payoff or two. Free them either way. */
bool matrices_equilibria(Session *session, Span span, Value game, Equilibria *equilibria);

/* ---- A model that is changed a little, for tools that need more than its optimum (model_variant.c) ---- */

/* The changes, as bits. */
enum {
  VARIANT_RANDOM = 1,      /* chance makes every decision, each equally likely */
  VARIANT_FAR_SIGHTED = 2, /* the total is the sum under variant_far_discount() */
  VARIANT_HURRIED = 4,     /* only the steps count, and the dead ends */
};

/* So near to 1 that the long-run average counts first, and then the way there. */
Number variant_far_discount(void);

/* Of one position, in the model's own sign. `policy` may be NULL. NUMBER_NONE on an error. */
Number variant_value(Session *session, Span span, Value position, const IrPolicy *policy, unsigned changes);
/* The ordinal of the move that is sure to end play soonest, whatever the amounts; NOT_FOUND if none is sure
 * to. */
bool variant_quickest_move(Session *session, Span span, Value position, size_t *move);

#endif
