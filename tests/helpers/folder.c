#include "tests/helpers/folder.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/cli/console.h"
#include "support/file.h"
#include "tests/helpers/testing.h"

int folder_set_up(void **state) {
  const char *parent = getenv("TMPDIR");
  *state = mkdtemp(file_join(parent ? parent : "/tmp", "ormsc-test-XXXXXX"));
  return *state == NULL;
}

int folder_tear_down(void **state) {
  DIR *folder = opendir(*state);
  if (!folder) return 1;
  for (const struct dirent *entry; (entry = readdir(folder));) unlinkat(dirfd(folder), entry->d_name, 0);
  closedir(folder);
  int failed = rmdir(*state);
  free(*state);
  return failed;
}

void folder_put(const char *folder, const char *name, const char *text) {
  char *path = file_join(folder, name);
  assert_null(file_write(path, text, strlen(text)));
  free(path);
}
