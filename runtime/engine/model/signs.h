/* Shows, where it can, that no step of a model improves its total: costs are never negative, say, or the
   factors of a reliability never above 1. A solver may then stop at the first plan that nothing is left to
   beat, even if the states are infinitely many. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_SIGNS_H
#define ORMSC_RUNTIME_ENGINE_MODEL_SIGNS_H

#include "runtime/eval/instance.h"

/* The floor (see method_floor()) of this instance and of all that `become` leads to, in the solvers' sign and
   owned; NUMBER_NONE if none can be shown. */
Number signs_floor(Machine *machine, Instance *instance);

#endif
