/* An optimal policy in a report: as a decision tree, as a table, or in JSON. All work within an open task
   whose start has been solved by runtime/engine/model/nature.h and is feasible. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_POLICY_H
#define ORMSC_RUNTIME_REPORT_MODEL_POLICY_H

#include "runtime/engine/model/nature.h"
#include "runtime/report/report.h"

/* What the optimal policy does in a position. A zeroed one is ready for use, and may be used again. */
typedef struct Advice {
  Number value; /* in the model's sign */
  Moves moves;
  uint32_t choice; /* NO_MOVE where play has ended */
} Advice;

bool policy_advise(Task *task, Value position, Advice *advice);
void policy_free_advice(Advice *advice);

/* Adds nothing, and sets `*drawn` to false, if the tree would be large or endless. */
bool policy_tree(Report *report, Task *task, bool *drawn);
bool policy_table(Report *report, Task *task);
bool policy_json(Task *task, Json *array);

/* ---- Positions as rows of a table ---- */

typedef struct StateRow {
  Value position;
  size_t index; /* in the trail that it came from */
} StateRow;

typedef struct StateRows {
  ARRAY(StateRow) list;
  const IrModel *model; /* if all are of the task's instance, which then has a column for each variable */
} StateRows;

/* The first `count` states of the trail, in ascending order. */
StateRows policy_rows(Task *task, const StateList *states, size_t count);
void policy_free_rows(StateRows *rows);
void policy_state_columns(const StateRows *rows, Table *sheet);
/* Starts a row. */
void policy_state_cells(Report *report, const StateRows *rows, Value position, Table *sheet);

/* "n = 3, k = 1", or the whole position if it is of another instance than the start. */
void policy_write_state(Report *report, Value start, Value position, Buffer *out);

#endif
