/* The calls of POSIX that runtime/cli/ makes, in the place of the C library's. Those would see files only
   through WASI's opened folders, which have no drive letters and cannot follow every link. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/memory.h"
#include "wasm/host.h"

typedef enum FileKind { FILE_ORDINARY, FILE_FOLDER, FILE_LINK, FILE_OTHER } FileKind;

/* These two give 0 or an errno. */
IMPORTED("describe")
int host_describe(const char *path, bool follows, FileKind *kind, dev_t *device, ino_t *number);
/* The names are from malloc(). Each ends in a NUL. */
IMPORTED("list") int host_list(const char *folder, char **names, size_t *count);
IMPORTED("makeFolder") int host_make_folder(const char *path);
IMPORTED("isTerminal") bool host_is_terminal(int file);
IMPORTED("cores") long host_cores(void);
IMPORTED("processId") int host_process_id(void);

static int describe(const char *path, bool follows, struct stat *facts) {
  static const mode_t MODES[] = {S_IFREG, S_IFDIR, S_IFLNK, S_IFCHR};
  FileKind kind;
  *facts = (struct stat){0};
  errno = host_describe(path, follows, &kind, &facts->st_dev, &facts->st_ino);
  if (errno) return -1;
  facts->st_mode = MODES[kind];
  return 0;
}

int stat(const char *restrict path, struct stat *restrict facts) {
  return describe(path, true, facts);
}

int lstat(const char *restrict path, struct stat *restrict facts) {
  return describe(path, false, facts);
}

int scandir(const char *folder, struct dirent ***entries, int (*wanted)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **)) {
  char *names;
  size_t count, kept = 0;
  errno = host_list(folder, &names, &count);
  if (errno) return -1;
  struct dirent **list = *entries = memory_new(count, sizeof *list);
  for (const char *name = names; count--; name += strlen(name) + 1) {
    struct dirent *entry = memory_zeroed(1, sizeof *entry + strlen(name) + 1);
    memcpy(entry->d_name, name, strlen(name));
    if (!wanted || wanted(entry))
      list[kept++] = entry;
    else
      free(entry);
  }
  free(names);
  qsort(list, kept, sizeof *list, (int (*)(const void *, const void *))compare);
  return (int)kept;
}

int mkdir(const char *path, mode_t mode) {
  (void)mode;
  errno = host_make_folder(path);
  return errno ? -1 : 0;
}

int isatty(int file) {
  return host_is_terminal(file);
}

long sysconf(int name) {
  return name == _SC_NPROCESSORS_ONLN ? host_cores() : -1;
}

pid_t getpid(void) {
  return host_process_id();
}
