/* Models with chance, an adversary, a discount or a long-run average, solved exactly.

   A depth-first search (induction.c) finds the strongly connected components of the states, those nearest the
   end first. A state on no cycle gets its value from its successors' at once, and its moves are forgotten:
   that is backward induction. A component with cycles is cut out as a process of its own (process.h) and
   solved by the method that its objective needs. */
#ifndef ORMSC_RUNTIME_SOLVE_MDP_NATURE_H
#define ORMSC_RUNTIME_SOLVE_MDP_NATURE_H

#include "runtime/solve/context.h"

/* The finished results for one space, kept from question to question. */
typedef struct Nature Nature;

/* Why a context ended in FAILURE_SOLVER. The context has the state, and for the first kind the cycle. */
typedef enum NatureFaultKind {
  NATURE_FAULT_NONE,
  NATURE_FAULT_UNBOUNDED, /* a cycle improves the total each time round */
  NATURE_FAULT_COUNTING,  /* so does one that the adversary controls: a best policy would have to count
                        its rounds */
  NATURE_FAULT_BRANCHING, /* a split on a cycle, whose parts may multiply as fast as they end */
  NATURE_FAULT_SPLIT,     /* a split, but the objective is no sum */
} NatureFaultKind;

typedef struct NatureFault {
  NatureFaultKind kind;
  uint32_t move; /* the ordinal of the move at fault */
} NatureFault;

typedef struct StateValue {
  Number value;  /* the caller's; inf if infeasible */
  bool feasible; /* under TOTAL_MIN a feasible value may be inf too */
  /* The choices of all states together are an optimal policy that nears the end, unless
     nature_needs_memory(). NO_MOVE in a terminal or infeasible state. */
  uint32_t choice;
} StateValue;

typedef struct MoveValue {
  Number value; /* of making the move and playing on optimally */
  bool best;    /* it keeps the state's value, which is feasible; under TOTAL_AVERAGE its bias too */
} MoveValue;

typedef ARRAY(MoveValue) MoveValues;

/* Whether the space is one for these methods. */
bool nature_is_needed(const Space *space);
Nature *nature_new(const Space *space);
void nature_free(Nature *nature);

/* A failure leaves what was finished in place. */
bool nature_solve(Nature *nature, SolveContext *context, const Word *state, StateValue *result);
/* Adds one value for each move, in order. */
bool nature_value_moves(Nature *nature, SolveContext *context, const Word *state, MoveValues *moves);
void nature_free_moves(MoveValues *moves);

NatureFault nature_fault(const Nature *nature);
/* The ordinal of the move that is made in a state of the context's cycle. */
uint32_t nature_move_on_cycle(const Nature *nature, const Word *state);
/* Whether such a draw has turned up. The space says only that one might. */
bool nature_met_draw(const Nature *nature, OutcomeKind kind);
/* Of all starts together. */
size_t nature_state_count(const Nature *nature);
/* Whether all those states were reached from this one. */
bool nature_had_one_start(const Nature *nature, const Word *state);
/* Whether some solved state lies on a cycle. */
bool nature_met_cycles(const Nature *nature);
/* Under TOTAL_MIN or TOTAL_PRODUCT it can pay to go round a cycle once and then leave it, which no policy of
   one move a state can do. Whether that is so for some solved state. */
bool nature_needs_memory(const Nature *nature);

#endif
