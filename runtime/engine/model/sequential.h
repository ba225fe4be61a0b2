/* Runs the methods for models without nature within a task. The solver is kept with the task's space. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_SEQUENTIAL_H
#define ORMSC_RUNTIME_ENGINE_MODEL_SEQUENTIAL_H

#include "runtime/engine/task.h"
#include "runtime/solve/paths/solver.h"

/* NULL, with the message, if --method names one that would not be right. */
Solver *sequential_solver(Task *task);

/* Passes on the result of a call of the solver, and writes the message if it has found a fault. */
bool sequential_check(Task *task, bool ok);

/* Writes the message for a fault of any solver on the task's states. The task's context has the culprit. */
void sequential_explain_fault(Task *task, const Solver *solver);

/* The decision of a state's move. */
Value sequential_decision(Task *task, const Word *state, uint32_t move);

/* The decisions round the context's cycle. Two may lead to the same state, so it needs the moves. */
void sequential_write_cycle(Task *task, const Ordinals *moves, Buffer *out);

/* Fails because a plan from the position does better than its bound. The numbers have the model's sign. */
void sequential_refuse_bound(Machine *machine, Span span, Value position, Number claimed, Number achieved);

#endif
