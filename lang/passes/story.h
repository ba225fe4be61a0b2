/* State that is kept only for a model's words and pictures, which reports leave out. */
#ifndef ORMSC_LANG_PASSES_STORY_H
#define ORMSC_LANG_PASSES_STORY_H

#include "lang/ir.h"

/* Whether a `symmetry` line sets the variable to a constant, and no rule reads it but its own `next` lines.
 */
bool state_is_for_show(const IrModel *model, uint32_t state);
/* Whether all its `symmetry` lines are of that kind, so that they cannot be wrong. */
bool symmetry_is_for_show(const IrModel *model);

#endif
