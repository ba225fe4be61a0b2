/* What can be asked about a state of any model, within a task. Each question goes to the methods for models
   with nature or to those for models without. Totals have the solvers' sign, belong to the caller, and are
   NUMBER_NONE where no plan or policy ends. On a failure, task_close() completes the message. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_ASK_H
#define ORMSC_RUNTIME_ENGINE_MODEL_ASK_H

#include "runtime/engine/model/sequential.h"

bool ask_has_nature(const Task *task);

bool ask_value(Task *task, const Word *state, Number *total);
/* Of making the move and playing on optimally. */
bool ask_move_value(Task *task, const Word *state, uint32_t move, Number *total);
bool ask_best(Task *task, const Word *state, Ordinals *moves);
/* One optimal move that nears the end; NO_MOVE if the state is terminal or infeasible. */
bool ask_choice(Task *task, const Word *state, uint32_t *move);

/* A total as the model states it: with its own sign, and infinite if it is infeasible. */
Number ask_in_model_terms(const Task *task, Number total);

#endif
