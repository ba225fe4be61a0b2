/* Evaluates the expressions of a file's queries. Showing the results is for runtime/report/. */
#ifndef ORMSC_RUNTIME_EVAL_QUERIES_H
#define ORMSC_RUNTIME_EVAL_QUERIES_H

#include "runtime/eval/machine.h"

/* Adds the value of each of the query's expressions to `cells`; for a `table`, row after row. */
bool query_evaluate(Machine *machine, const IrQuery *query, Values *cells);

typedef enum Verdict { VERDICT_HOLDS, VERDICT_FAILS, VERDICT_ERROR } Verdict;

/* Unless it holds, the machine has the message; that of a failure shows both sides of the comparison. */
Verdict query_assert(Machine *machine, const IrQuery *query);

struct Frame;
Verdict query_check(struct Frame *frame, const IrExpr *condition);

#endif
