/* The words for a playbook's positions and moves, which diagrams and pages share. */
#ifndef ORMSC_RUNTIME_REPORT_CAPTION_H
#define ORMSC_RUNTIME_REPORT_CAPTION_H

#include "runtime/query/playbook/playbook.h"

/* A short name. One position of a model gives only its state, "mug = [3, 5, 0]", with `separator` between the
   variables. Parts of sums, and positions of other models than the playbook's, are named as in "Row(3)". */
void caption_position(Buffer *out, const Playbook *playbook, Value position, const char *separator);
void caption_part(Buffer *out, Value part);

/* The state variables that a caption shows: all but a minimax game's `turn`. */
size_t caption_state_count(const IrModel *model);

/* "steps", "cost" or "reward". */
const char *caption_amount(const Playbook *playbook);

#endif
