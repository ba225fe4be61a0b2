/* Runs the methods for models with nature, a discount or an average (see nature_is_needed()) within a task.
   What they learn is kept with the task's space. Values have the solvers' sign, and `state` need not be
   reduced.

   On a failure the machine has the message, which task_close() completes. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_NATURE_H
#define ORMSC_RUNTIME_ENGINE_MODEL_NATURE_H

#include "runtime/engine/task.h"
#include "runtime/solve/mdp/nature.h"

bool nature_ask_state(Task *task, const Word *state, StateValue *result);
/* The caller frees them with nature_free_moves(), also after a failure. */
bool nature_ask_moves(Task *task, const Word *state, MoveValues *moves);

/* The results that are kept for the task's space. */
Nature *nature_of_task(Task *task);

#endif
