/* The shortest counter-example. Two places that round k parts, and no earlier one, either differ where they
   stand (k = 1), or one has a step that the other cannot match. The other's best reply then leads to two
   places that round k - 1 parts; so the rounds are walked back, one decision each. */
#ifndef ORMSC_RUNTIME_QUERY_EQUIVALENT_DIFFERENCE_H
#define ORMSC_RUNTIME_QUERY_EQUIVALENT_DIFFERENCE_H

#include "runtime/query/equivalent/classes.h"
#include "runtime/query/equivalent/wording.h"

/* The last round must have parted the starts, and the atlas must have no splits. */
void difference_write(Buffer *out, const Classes *classes, const Wording *wording);

#endif
