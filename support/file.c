#include "support/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *file_folder(const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash) return memory_string(".", 1);
  return memory_string(path, slash == path ? 1 : (size_t)(slash - path));
}

char *file_join(const char *folder, const char *name) {
  Buffer path = {0};
  bool stands_alone = name[0] == '/' || (strcmp(folder, ".") == 0 && strcmp(name, "-") != 0);
  if (!stands_alone) buffer_format(&path, "%s/", strcmp(folder, "/") == 0 ? "" : folder);
  buffer_add(&path, name);
  return buffer_take(&path);
}

const char *file_reason(int error) {
  switch (error) {
  case ENOENT:
  case ENOTDIR: return "there is no such file";
  case EISDIR: return "it is a directory, not a file";
  case EACCES:
  case EPERM: return "you do not have permission";
  case EFBIG: return "it is too large";
  case ENOSPC: return "the disk is full";
  default: return strerror(error);
  }
}

const char *files_read(const OrmscFiles *files, const char *path, size_t limit, Buffer *contents) {
  if (!files || !files->read) return file_reason(ENOENT);
  char *bytes = NULL;
  size_t length = 0;
  const char *reason = files->read(files->context, path, limit, &bytes, &length);
  if (!reason && length) buffer_add_bytes(contents, bytes, length);
  free(bytes);
  return reason;
}

char *files_resolve(const OrmscFiles *files, const char *path) {
  return files && files->resolve ? files->resolve(files->context, path) : NULL;
}

const char *files_find_allowed(const OrmscFiles *files, const char *const *allowed, size_t count,
                               const char *folder, const char *name) {
  char *path = file_join(folder, name), *resolved = files_resolve(files, path);
  const char *found = NULL;
  for (size_t i = 0; resolved && !found && i < count; i++)
    if (strcmp(resolved, allowed[i]) == 0) found = allowed[i];
  /* Only a plain name is matched like this: a path could be used to probe the marker's folders. */
  for (size_t i = 0; !found && i < count; i++) {
    const char *slash = strrchr(allowed[i], '/');
    if (slash && strcmp(slash + 1, name) == 0) found = allowed[i];
  }
  free(resolved);
  free(path);
  return found;
}
