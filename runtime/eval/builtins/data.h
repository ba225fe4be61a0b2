/* The built-in functions that load data. */
#ifndef ORMSC_RUNTIME_EVAL_BUILTINS_DATA_H
#define ORMSC_RUNTIME_EVAL_BUILTINS_DATA_H

#include "runtime/eval/machine.h"

Value builtin_read(const Call *call);
Value builtin_matrix(const Call *call);

#endif
