/* `simulate`: many runs of a match. It gives the mean with its confidence interval beside the exact values, a
   histogram, and notes on what the runs leave out.

   Play that need not end is stopped. Under a discount, that is where a step counts less than a billionth of
   the first. Under `average`, a run has `most_steps`, and its result is the mean after the first tenth. Any
   other run is cut off after `most_steps`: a game's then counts as endless play, and a model's has no result.
 */
#ifndef ORMSC_RUNTIME_TOOLS_SIMULATE_SIMULATE_H
#define ORMSC_RUNTIME_TOOLS_SIMULATE_SIMULATE_H

#include "runtime/report/document.h"
#include "runtime/tools/match.h"

/* `span` is where `start` is written. False on an error, which is left in the machine. */
bool simulate(Session *session, Span span, Value start, OrmscOptions settings, Document *document);

#endif
