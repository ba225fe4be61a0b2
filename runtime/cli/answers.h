/* Finds the answers that `grade` is given. */
#ifndef ORMSC_RUNTIME_CLI_ANSWERS_H
#define ORMSC_RUNTIME_CLI_ANSWERS_H

#include "runtime/cli/console.h"
#include "runtime/report/marks.h"

/* Adds a script, without marks, for a file, or for each .orms file in a folder and in those below it, in the
   order of their names. Any other file there gets a warning, since it may be a student's work. */
Status answers_gather(Console *console, Gradebook *book, const char *path);

/* Why the file cannot be marked, or NULL. A link, which an archive can hold, might lead to the reference. */
const char *answers_refusal(const char *path);

#endif
