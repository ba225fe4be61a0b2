/* What a page needs to draw one part of a position, as JSON text: the `Part` of web/types.js. Line breaks in
   the text mark where phrases end: see phrases.h. */
#ifndef ORMSC_RUNTIME_REPORT_PAGE_VIEWS_H
#define ORMSC_RUNTIME_REPORT_PAGE_VIEWS_H

#include "runtime/eval/machine.h"

/* `name` is the part's caption. False if its `view` fails. */
bool views_write_part(Buffer *out, Machine *machine, Value part, const Buffer *name);

/* A JSON string with what `print` writes, shortened if it is very long. */
void views_write_text(Buffer *out, Value value);

#endif
