/* Warnings about slips in a model that show only when it runs. None of these fails. */
#ifndef ORMSC_RUNTIME_ENGINE_SLIPS_H
#define ORMSC_RUNTIME_ENGINE_SLIPS_H

#include "runtime/engine/task.h"

/* After a `print` or a `table`: if it shows the infinite value of an infeasible model with nature, says why
 * it is so. */
void slips_warn_infeasible(Session *session, const Values *printed);

/* After the last query: names each decision that is available in no state that the queries' positions can
   reach. It stays silent if those states are too many to look through. */
void slips_warn_unavailable(Session *session);

/* If a move on the task's cycle changes nothing, gives a sentence that says so, and its place. Else NULL. */
const char *slips_find_idle_move(Task *task, Span *span);
#define SLIPS_IDLE_MOVE_HELP                                                                                 \
  "rule that move out with a `when` line, or check the decision's ranges and its `next` or `become` line"

#endif
