/* Whole files, read and written. A failure gives its reason in plain words, as a static string that follows
   "cannot read FILE: " or "cannot write FILE: ". */
#ifndef ORMSC_SUPPORT_FILE_H
#define ORMSC_SUPPORT_FILE_H

#include "support/buffer.h"

/* The folder that holds `path`, "." if it names none. The caller frees it. */
char *file_folder(const char *path);
/* `name` as seen from `folder`. The caller frees it. */
char *file_join(const char *folder, const char *name);

/* All that `import` and `read` know of files. The caller of compile() supplies it, so the files may be on a
 * disk, in a browser's memory or in an editor. */
typedef struct FileSystem {
  /* Appends the file's bytes and gives NULL, or appends nothing and gives the reason. Two reasons get advice
   * of their own: "there is no such file" and, beyond `limit` bytes, "it is too large". */
  const char *(*read)(void *context, const char *path, size_t limit, Buffer *contents);
  /* The file's canonical path, without `..` or links, for the caller to free. NULL if there is no such file.
   */
  char *(*resolve)(void *context, const char *path);
  void *context;
} FileSystem;

/* In these three, NULL is a file system without any files. */
const char *files_read(const FileSystem *files, const char *path, size_t limit, Buffer *contents);
char *files_resolve(const FileSystem *files, const char *path);
/* The one of the `allowed` canonical paths that `name` means in a student's answer, or NULL. It is looked for
 * from the answer's `folder`, then by its plain name: the student had the file beside the answer, and the
 * marker has not. */
const char *files_find_allowed(const FileSystem *files, const char *const *allowed, size_t count,
                               const char *folder, const char *name);

/* ---- The operating system's files, in file_posix.c ---- */

extern const FileSystem POSIX_FILES;

/* The `read` of POSIX_FILES; "-" is standard input. */
const char *file_read(const char *path, size_t limit, Buffer *contents);
/* Writes all of the bytes or leaves the file as it was. Gives NULL, or the reason. */
const char *file_write(const char *path, const char *bytes, size_t length);

#endif
