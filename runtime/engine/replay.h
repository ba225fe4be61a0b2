/* Plays a line of play through the rules as they are written: in the evaluator, on real positions, with no
   symmetry and no kernel. That gives a solver's moves their names, and it is how ormsc checks a plan before
   it shows one. */
#ifndef ORMSC_RUNTIME_ENGINE_REPLAY_H
#define ORMSC_RUNTIME_ENGINE_REPLAY_H

#include "runtime/model/model_space.h"
#include "runtime/solve/result.h"

/* Amounts and totals have the model's own sign. */
typedef struct Replay {
  Machine *machine;
  Span span;
  Value start; /* borrowed */
  Value position;
  Value decision; /* of the last move; borrowed until the next */
  Number amount;  /* of the last move or ending; likewise */
  Number total;
  Number weight; /* that the discount gives to the next amount */
  bool is_legal; /* no move was missing or uncertain, and play had ended where the line did */
  Moves moves;
} Replay;

Replay replay_start(Machine *machine, Span span, Value start);
void replay_free(Replay *replay);

/* These give false on an error in the model, or if the line is not legal. */
bool replay_move(Replay *replay, size_t move);
/* Adds the amount of the `terminal` line. */
bool replay_end(Replay *replay);

/* The total of a step and what follows it, in the model of `start`. */
Number replay_join(Value start, Number amount, Number rest);

/* Goes on in another part of a split, with the total so far. Borrows its arguments. */
void replay_enter_part(Replay *replay, Value part, Number weight);

/* Where a line stands after a step. The decision is VALUE_NONE at the start. */
typedef struct ReplayStep {
  Value decision, position;
  Number amount, total;
  Value before; /* the position in which the decision was taken */
} ReplayStep;

typedef ARRAY(ReplayStep) ReplaySteps;

/* Makes the first `length` moves of a plan without splits. It keeps the start, as step 0, and the steps
   before `head` and from `tail` on. */
bool replay_steps(Replay *replay, const Plan *plan, size_t length, size_t head, size_t tail,
                  ReplaySteps *steps);
void replay_steps_free(ReplaySteps *steps);

/* Whether the line was legal and came to `value`. If not, and the value rests on a `symmetry` or a `bound`,
   that is wrong and this fails. Otherwise the fault is ormsc's, and the run ends. */
bool replay_confirm(const Replay *replay, const ModelSpace *space, Number value);

/* The decisions of the Result's plan, with a list for each part of a split, once a replay has confirmed it.
 */
Value replay_plan(const ModelSpace *space, Value start, const Result *result);

#endif
