/* What the questions about minimax games share: the kept solver, and the wording of its failures. */
#ifndef ORMSC_RUNTIME_ENGINE_MINIMAX_TASK_H
#define ORMSC_RUNTIME_ENGINE_MINIMAX_TASK_H

#include "runtime/engine/task.h"
#include "runtime/solve/minimax/solver.h"

MinimaxSolver *minimax_task_solver(Task *task);
/* Closes the task, with a message if a solver or a searcher found the game at fault. */
void minimax_task_close(Task *task, MinimaxFault fault);

#endif
