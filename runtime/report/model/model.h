/* What the parts of the report on a model share. Each function that gives a bool gives false on an error. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_MODEL_H
#define ORMSC_RUNTIME_REPORT_MODEL_MODEL_H

#include "runtime/model/moves.h"
#include "runtime/report/report.h"

/* ---- The answer ---- */

/* A table of the plan's steps, or a tree if positions split. For JSON it adds the fields `plan`, with the
   decisions, and unless they split `steps`, with the amount and the position after each (plan.c). */
bool report_plan(Report *report, const Solution *solution, Json *fields);
/* "steps", "cost" or "reward". */
const char *plan_amount_name(IrObjective objective);

/* For a feasible model with nature: the best first decisions, and the optimal policy in the states that it
   reaches (policy.c). */
bool report_policy(Report *report, const Solution *solution, Json *fields);
/* Also false, with no error and nothing added, if the tree would be large or endless (policy_tree.c). */
bool policy_tree(Report *report, const Solution *solution);

/* What the optimal policy does in a position. A zeroed one is ready for use, and may be used again. */
typedef struct Advice {
  Number value;
  Moves moves;
  uint32_t choice; /* NO_MOVE where play has ended */
} Advice;

bool policy_advise(Report *report, const Solution *solution, Value position, Advice *advice);
void policy_free_advice(Advice *advice);

/* ---- The working (equation.c, stages.c, rounds.c) ---- */

void report_equation(Report *report, Value position);
bool report_stages(Report *report, const Solution *solution);
bool report_rounds(Report *report, const Solution *solution);

/* ---- Positions as rows of a table (rows.c) ---- */

typedef struct StateRow {
  Value position;
  size_t index; /* among the Result's states */
} StateRow;

typedef struct StateRows {
  ARRAY(StateRow) list;
  const IrModel *model; /* if all are of the subject's instance, which then has a column for each variable */
} StateRows;

/* Some of the Result's states, in ascending order: those with these indices or, without any, the first. */
StateRows policy_rows(const Solution *solution, const Result *result, const size_t *indices, size_t count);
void policy_free_rows(StateRows *rows);
void policy_state_columns(const StateRows *rows, Table *table);
/* Starts a row for the positions from `first` to `last`, which differ at most in the last variable. */
void policy_state_cells(Report *report, const StateRows *rows, Value first, Value last, Table *table);

/* "n = 3, k = 1", or the whole position if it is of another instance than the start. */
void policy_write_state(Report *report, Value start, Value position, Buffer *out);

#endif
