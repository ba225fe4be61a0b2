#include "runtime/cli/answers.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "support/file.h"

static void add_script(Gradebook *book, const char *path) {
  ARRAY_PUSH(&book->scripts, {.path = arena_string(&book->arena, path, strlen(path)),
                              .name = gradebook_keep(book, path, false),
                              .remarks = ""});
}

static Status refuse(Console *console, Gradebook *book, const char *path) {
  const char *reason = errno == ENOENT ? "there is no such file or folder" : strerror(errno);
  return console_fail(console, diagnostic_new(SEVERITY_ERROR, (Span){0}, "cannot read %s: %s",
                                              gradebook_keep(book, path, false), reason));
}

static void pass_over(Console *console, Gradebook *book, const char *path) {
  Diagnostic *warning =
      diagnostic_new(SEVERITY_WARNING, (Span){0}, "%s is not marked, as it is not a .orms file",
                     gradebook_keep(book, path, false));
  console_show(console, warning);
  diagnostic_free(warning);
}

static Status gather_folder(Console *console, Gradebook *book, const char *folder);

static Status gather_entry(Console *console, Gradebook *book, const char *path) {
  struct stat facts;
  if (lstat(path, &facts)) return refuse(console, book, path);
  if (S_ISDIR(facts.st_mode)) return gather_folder(console, book, path);
  const char *extension = strrchr(path, '.');
  if (extension && strcasecmp(extension, ".orms") == 0)
    add_script(book, path);
  else
    pass_over(console, book, path);
  return STATUS_DONE;
}

static Status gather_folder(Console *console, Gradebook *book, const char *folder) {
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, alphasort);
  if (count < 0) return refuse(console, book, folder);
  Status status = STATUS_DONE;
  for (int i = 0; i < count; i++) {
    char *path = file_join(folder, entries[i]->d_name);
    if (!status && entries[i]->d_name[0] != '.') status = gather_entry(console, book, path);
    free(path);
    free(entries[i]);
  }
  free((void *)entries);
  return status;
}

Status answers_gather(Console *console, Gradebook *book, const char *path) {
  struct stat facts;
  size_t length = strlen(path);
  while (length > 1 && path[length - 1] == '/') length--;
  if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
    return gather_folder(console, book, arena_string(&book->arena, path, length));
  if (lstat(path, &facts)) return refuse(console, book, path);
  add_script(book, path);
  return STATUS_DONE;
}

const char *answers_refusal(const char *path) {
  struct stat facts;
  if (lstat(path, &facts) || S_ISREG(facts.st_mode)) return NULL;
  return S_ISLNK(facts.st_mode) ? "it is a link to another file" : "it is not an ordinary file";
}
