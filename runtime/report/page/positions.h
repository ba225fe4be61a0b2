/* The solved graph in a page: the `Play` of web/types.js. Each opened position is a record (phrases.h) whose
   text is a JSON object, and whose numbers say where its moves lead. */
#ifndef ORMSC_RUNTIME_REPORT_PAGE_POSITIONS_H
#define ORMSC_RUNTIME_REPORT_PAGE_POSITIONS_H

#include "runtime/query/playbook/tours.h"
#include "runtime/report/json.h"

/* `tour` is that of tour_near_optimal(), and is cut down to what fits in `most_bytes`. False on an error. */
bool positions_add(Json *play, const Playbook *playbook, size_t most_bytes, Tour *tour);

#endif
