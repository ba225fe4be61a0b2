/* The files that a student's answer may import or read. They are compared by their resolved paths, so neither
   `..` nor a link leads anywhere else. */
#ifndef ORMSC_LANG_ALLOWED_H
#define ORMSC_LANG_ALLOWED_H

#include <stddef.h>

/* The one of the `allowed` paths that `name` means, or NULL. It is looked for from the answer's `folder`, and
   then by its plain name: the student had the file beside the answer, and the marker has not. */
const char *allowed_find(const char *const *allowed, size_t count, const char *folder, const char *name);

#endif
