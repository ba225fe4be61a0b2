/* The built-in functions. The checker has seen to the number of arguments; each function checks
   their kinds. */
#ifndef ORMSC_RUNTIME_EVAL_BUILTINS_BUILTINS_H
#define ORMSC_RUNTIME_EVAL_BUILTINS_BUILTINS_H

#include "runtime/eval/machine.h"

/* For every builtin before BUILTIN_FIRST_QUESTION. */
Value builtin_call(const Call *call);

#endif
