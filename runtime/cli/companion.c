/* The files for browsers are too large to be built into the command, and need tools that it does not. */
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "runtime/cli/command.h"

/* From malloc(); NULL if the system does not tell. */
static char *own_path(const OrmscFiles *files) {
#ifdef __APPLE__
  char path[4096];
  uint32_t size = sizeof path;
  return _NSGetExecutablePath(path, &size) ? NULL : files->resolve(files->context, path);
#else
  return files->resolve(files->context, "/proc/self/exe");
#endif
}

size_t folder_length(const char *path) {
  size_t length = strlen(path);
  while (length && !strchr("/\\", path[length - 1])) length--;
  return length;
}

void companion_find(const OrmscFiles *files, const char *variable, const char *built, Buffer *path) {
  const char *given = getenv(variable);
  if (given && *given) {
    buffer_add(path, given);
    return;
  }
  char *program = own_path(files);
  for (int is_installed = 0; program && !path->length && is_installed < 2; is_installed++) {
    buffer_format(path, "%.*s%s%s", (int)folder_length(program), program,
                  is_installed ? "../share/ormsc/" : "", is_installed ? built + folder_length(built) : built);
    char *found = files->resolve(files->context, path->bytes);
    if (!found) buffer_truncate(path, 0);
    free(found);
  }
  free(program);
}
