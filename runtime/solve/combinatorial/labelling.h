/* Labels a game's positions from the end of play backwards: depth first, on an explicit stack, each position
   once all that it leads to are labelled. A label is a small number that a rule gives: the Grundy number,
   say. Labels are kept from one question to the next, also after a failure. */
#ifndef ORMSC_RUNTIME_SOLVE_COMBINATORIAL_LABELLING_H
#define ORMSC_RUNTIME_SOLVE_COMBINATORIAL_LABELLING_H

#include "runtime/solve/context.h"
#include "runtime/solve/table.h"

typedef uint32_t GameLabel; /* below 2^31 */

/* In `small`, a state that is not yet solved has this bit. */
#define NO_LABEL_BIT (1U << 31)

typedef struct LabelRule {
  /* `parts` has the label of each successor. If it gives false, it has recorded the failure. */
  bool (*apply)(void *data, SolveContext *context, const Expansion *expansion, const GameLabel *parts,
                GameLabel *label);
  /* Tried first, if not NULL: the same, reading the parts from `small`. False if one is not there. */
  bool (*apply_to_small)(void *context, const Expansion *expansion, GameLabel *label);
  void *context;
} LabelRule;

typedef struct Labelling {
  StateTable table;
  ARRAY(GameLabel) labels; /* by state id */
  /* A copy for states that are one small word, by the state itself: heap games spend their time
     reading it. */
  ARRAY(GameLabel) small;
} Labelling;

Labelling labelling_new(const Space *space);
void labelling_free(Labelling *labelling);

/* It fails at a cycle. */
bool labelling_solve(Labelling *labelling, SolveContext *context, LabelRule rule, const Word *state,
                     GameLabel *label);

#endif
