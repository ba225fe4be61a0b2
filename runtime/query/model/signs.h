/* Shows, where it can, that a model's costs are never negative. A solver may then stop at the first plan that
   nothing cheaper is left to beat, even if the states are infinitely many. */
#ifndef ORMSC_RUNTIME_QUERY_MODEL_SIGNS_H
#define ORMSC_RUNTIME_QUERY_MODEL_SIGNS_H

#include "runtime/eval/instance.h"

/* True only if no step or ending has an amount below 0, in the solvers' sign, in this instance or in any that
   `become` leads to. */
bool signs_never_negative(Machine *machine, Instance *instance);

#endif
