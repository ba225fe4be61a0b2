/* What stands between the cells of a table. */
#ifndef ORMSC_RUNTIME_DATA_SEPARATOR_H
#define ORMSC_RUNTIME_DATA_SEPARATOR_H

#include "runtime/data/reading.h"

/* Any run of spaces and tabs; and none at all, in a table of one column. */
enum { SEPARATOR_BLANKS = ' ', SEPARATOR_NONE = '\n' };

/* One of those, or a character. `start` is where the table begins: after Excel's line `sep=;`, if it is
 * there. */
char separator_find(const DataFile *file, uint32_t *start);

/* Markdown's fence or rule, or a line such as `# a remark`, which remarks.c may yet find to be a row. */
bool separator_skips_line(const char *line);

#endif
