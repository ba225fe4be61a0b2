#include "lang/allowed.h"

#include <stdlib.h>
#include <string.h>

#include "support/file.h"

static bool leads_to(const char *folder, const char *name, const char *resolved) {
  char *path = file_join(folder, name), *real = realpath(path, NULL);
  bool same = real && strcmp(real, resolved) == 0;
  free(real);
  free(path);
  return same;
}

/* Only a plain name is tried beside the file, as a path could be used to probe the marker's folders. */
static bool is_name_of(const char *name, const char *resolved) {
  const char *slash = strrchr(resolved, '/');
  return slash && strcmp(slash + 1, name) == 0;
}

const char *allowed_find(const char *const *allowed, size_t count, const char *folder, const char *name) {
  for (size_t i = 0; i < count; i++)
    if (leads_to(folder, name, allowed[i])) return allowed[i];
  for (size_t i = 0; i < count; i++)
    if (is_name_of(name, allowed[i])) return allowed[i];
  return NULL;
}
