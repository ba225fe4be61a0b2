/* Solves a game in its sequence form. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENCE_SOLVER_H
#define ORMSC_RUNTIME_SOLVE_SEQUENCE_SOLVER_H

#include "runtime/host/budget.h"
#include "runtime/solve/sequence/sequence_form.h"

/* False if the budget ran out. */
bool sequence_form_solve(const SequenceForm *form, Budget *budget, SequenceSolution *solution);

#endif
