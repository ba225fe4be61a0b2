/* Plans for a model with a discount, and without chance or an adversary. The methods with nature find its
   values. Its optimal plans are then those of a plain model with the same states, in which an optimal move
   costs nothing and any other cannot be made. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_BEST_SPACE_H
#define ORMSC_RUNTIME_ENGINE_MODEL_BEST_SPACE_H

#include "runtime/engine/model/sequential.h"

typedef struct BestSpace {
  Space space;
  Space plain; /* the model's own, without symmetry */
  Task *task;
  Ordinals best;
} BestSpace;

/* It may not move while it is open. An error in it is left in the task's context. */
void best_space_open(BestSpace *self, Task *task);
void best_space_close(BestSpace *self);

#endif
