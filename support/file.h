/* Whole files, read and written. A failure gives its reason in plain words, as a static string that follows
   "cannot read FILE: " or "cannot write FILE: ". */
#ifndef ORMSC_SUPPORT_FILE_H
#define ORMSC_SUPPORT_FILE_H

#include "support/buffer.h"

/* Appends the file's bytes, at most `limit` of them; "-" is standard input. Gives NULL, or the reason. */
const char *file_read(const char *path, size_t limit, Buffer *contents);

/* Writes all of the bytes or leaves the file as it was. Gives NULL, or the reason. */
const char *file_write(const char *path, const char *bytes, size_t length);

/* The folder that holds `path`, "." if it names none. The caller frees it. */
char *file_folder(const char *path);
/* `name` as seen from `folder`. The caller frees it. */
char *file_join(const char *folder, const char *name);

#endif
