#include "runtime/cli/answers.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "support/encoding.h"
#include "support/file.h"

/* A student may have chosen the path, so it is made safe to show. */
static OrmscStatus refuse(Answers *answers, const char *path, const char *reason, const char *help) {
  Buffer shown = {0};
  encoding_write_showable(&shown, path, false);
  OrmscStatus status =
      console_fail(answers->console, help, "cannot read %s: %s", buffer_string(&shown), reason);
  buffer_free(&shown);
  return status;
}

static OrmscStatus refuse_path(Answers *answers, const char *path) {
  return refuse(answers, path, errno == ENOENT ? "there is no such file or folder" : strerror(errno), NULL);
}

/* What an operating system leaves in a folder, such as .DS_Store. */
static bool is_litter(const char *name) {
  static const char MAC[] = "__MACOSX";
  return *name == '.' || (strcspn(name, "/") == strlen(MAC) && !strncmp(name, MAC, strlen(MAC)));
}

/* ---- Folders ---- */

/* A link, which an archive can hold, might lead to the reference solution. */
static OrmscStatus offer_file(Answers *answers, const char *path, size_t top, mode_t mode) {
  const char *refusal = S_ISLNK(mode) ? "it is a link to another file" : "it is not an ordinary file";
  ormsc_grade_offer(answers->console->ormsc, path, top, S_ISREG(mode) ? NULL : refusal);
  return ORMSC_DONE;
}

static OrmscStatus offer_folder(Answers *answers, const char *folder, size_t top);

static OrmscStatus offer_entry(Answers *answers, const char *path, size_t top) {
  struct stat facts;
  if (lstat(path, &facts)) return refuse_path(answers, path);
  return S_ISDIR(facts.st_mode) ? offer_folder(answers, path, top)
                                : offer_file(answers, path, top, facts.st_mode);
}

static OrmscStatus offer_folder(Answers *answers, const char *folder, size_t top) {
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, alphasort);
  if (count < 0) return refuse_path(answers, folder);
  OrmscStatus status = ORMSC_DONE;
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    char *path = file_join(folder, name);
    if (!status && !is_litter(name))
      status = offer_entry(answers, path, top == ORMSC_NAMED ? strlen(path) - strlen(name) : top);
    free(path);
    free(entries[i]);
  }
  free((void *)entries);
  return status;
}

/* ---- Zips ---- */

static const char *read_file(void *context, const char *path, size_t limit, char **bytes, size_t *length) {
  const Answers *answers = context;
  ARRAY_EACH (entry, &answers->entries) {
    if (strcmp(entry->path, path) != 0) continue;
    if (entry->refusal || entry->bytes.length > limit)
      return entry->refusal ? entry->refusal : "it is too large";
    *length = entry->bytes.length;
    *bytes = memory_string(buffer_string(&entry->bytes), *length);
    return NULL;
  }
  return answers->disk.read(answers->disk.context, path, limit, bytes, length);
}

static char *resolve_file(void *context, const char *path) {
  const Answers *answers = context;
  return answers->disk.resolve(answers->disk.context, path);
}

static int compare_entries(const void *a, const void *b) {
  return strcmp(((const ZipEntry *)a)->path, ((const ZipEntry *)b)->path);
}

static bool has_litter(const char *name) {
  for (;; name = strchr(name, '/') + 1) {
    if (is_litter(name) && strncmp(name, "./", 2) != 0) return true;
    if (!strchr(name, '/')) return false;
  }
}

static bool leads_outside(const char *name) {
  return *name == '/' || !strncmp(name, "../", 3) || strstr(name, "/../");
}

static OrmscStatus offer_zip(Answers *answers, const char *path) {
  size_t first = answers->entries.count, top = strlen(path) + 1;
  const char *help = NULL, *failure = zip_read_answers(path, &answers->entries, &help);
  if (failure) return refuse(answers, path, failure, help);
  answers->console->host.files = (OrmscFiles){read_file, resolve_file, answers};
  size_t count = answers->entries.count - first;
  if (!count) return ORMSC_DONE;
  ZipEntry *entries = answers->entries.items + first;
  qsort(entries, count, sizeof *entries, compare_entries);
  for (ZipEntry *entry = entries; entry < entries + count; entry++) {
    /* No course system writes either, and whose file it is would be a guess. */
    if (leads_outside(entry->path + top))
      return refuse(answers, entry->path, "its path leads out of the zip", "download the zip again");
    if (entry > entries && !compare_entries(entry - 1, entry))
      return refuse(answers, entry->path, "the zip has two files of this name", "download the zip again");
    if (!has_litter(entry->path + top))
      ormsc_grade_offer(answers->console->ormsc, entry->path, top, entry->refusal);
  }
  return ORMSC_DONE;
}

/* ---- The operands ---- */

static OrmscStatus offer_operand(Answers *answers, const char *path) {
  struct stat facts;
  bool exists = stat(path, &facts) == 0;
  const char *extension = strrchr(path, '.');
  if (exists && S_ISREG(facts.st_mode) && extension && !strcasecmp(extension, ".zip"))
    return offer_zip(answers, path);
  if (!exists || !S_ISDIR(facts.st_mode)) return offer_entry(answers, path, ORMSC_NAMED);
  size_t length = strlen(path);
  while (length > 1 && path[length - 1] == '/') length--;
  char *folder = memory_string(path, length);
  OrmscStatus status = offer_folder(answers, folder, ORMSC_NAMED);
  free(folder);
  return status;
}

OrmscStatus answers_offer(Answers *answers, Console *console) {
  *answers = (Answers){.console = console, .disk = console->host.files};
  OrmscStatus status = ORMSC_DONE;
  for (size_t i = 1; !status && i < console->options.operands.count; i++)
    status = offer_operand(answers, console->options.operands.items[i]);
  return status;
}

void answers_free(Answers *answers) {
  if (answers->console) answers->console->host.files = answers->disk;
  ARRAY_EACH (entry, &answers->entries) {
    free(entry->path);
    buffer_free(&entry->bytes);
  }
  ARRAY_FREE(&answers->entries);
}
