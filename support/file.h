/* Paths, and the reading of a host's files. */
#ifndef ORMSC_SUPPORT_FILE_H
#define ORMSC_SUPPORT_FILE_H

#include "include/ormsc.h"
#include "support/buffer.h"

/* The folder that holds `path`, "." if it names none. The caller frees it. */
char *file_folder(const char *path);
/* `name` as seen from `folder`. The caller frees it. */
char *file_join(const char *folder, const char *name);

/* An errno in plain words, to follow "cannot read FILE: " or "cannot write FILE: ". */
const char *file_reason(int error);

/* In these three, NULL has no files. The first appends the file's bytes and gives NULL, or gives the reason.
 */
const char *files_read(const OrmscFiles *files, const char *path, size_t limit, Buffer *contents);
char *files_resolve(const OrmscFiles *files, const char *path);
/* The one of the `allowed` canonical paths that `name` means in a student's answer, or NULL. It is looked for
 * from the answer's `folder`, then by its plain name: the student had the file beside the answer, and the
 * marker has not. */
const char *files_find_allowed(const OrmscFiles *files, const char *const *allowed, size_t count,
                               const char *folder, const char *name);

#endif
