/* One `test` of an exercise, and what a student may be told about it.

   A message is shown if its place is in the answer, in a standard module or in the test itself, and only the
   answer's source is ever quoted. Of a fault anywhere else, which may be the reference, only the line is
   told. */
#ifndef ORMSC_RUNTIME_QUERY_MARKING_H
#define ORMSC_RUNTIME_QUERY_MARKING_H

#include "runtime/eval/machine.h"

/* What the test is worth: 1 unless it says otherwise. NUMBER_NONE on an error. */
Number marking_points(Machine *machine, const IrTest *test);
/* Appends its hint, if it has one. */
bool marking_hint(Machine *machine, const IrTest *test, Buffer *hint);

/* Whether the answer passes. If not, `feedback` says why, unless the test is hidden. */
bool marking_run(Machine *machine, const IrTest *test, Buffer *feedback);

/* Writes what may be shown of a message from compile(). `answer` is the name of the answer's file. */
void marking_write_problem(Buffer *out, const Diagnostic *problem, const char *answer);

#endif
