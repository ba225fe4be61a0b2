/* Zips, through libzip. It is loaded only when one is given, since it and the libraries that it uses would
   slow the start of every command. The sizes that a zip declares are not believed: bytes are counted as they
   come. */
#include "runtime/cli/answers.h"

#include <dlfcn.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MOST_ENTRIES = 50000, LONGEST_NAME = 1000, LARGEST_ANSWER = 1 << 20, MOST_BYTES = 64 << 20 };
/* As in zip.h. */
enum { ZIP_RDONLY = 16, ZIP_OPSYS_UNIX = 3, ZIP_ER_OPEN = 11 };

static const char DAMAGED[] = "it is damaged, or has a password, or is not a zip";

typedef struct Libzip {
  void *(*open)(const char *path, int flags, int *error);
  int64_t (*get_num_entries)(void *zip, uint32_t flags);
  const char *(*get_name)(void *zip, uint64_t index, uint32_t flags);
  int (*file_get_external_attributes)(void *zip, uint64_t index, uint32_t flags, uint8_t *system,
                                      uint32_t *bits);
  void *(*fopen_index)(void *zip, uint64_t index, uint32_t flags);
  int64_t (*fread)(void *file, void *bytes, uint64_t length);
  int (*fclose)(void *file);
  void (*discard)(void *zip);
} Libzip;

/* It stays loaded. */
static bool load_libzip(Libzip *libzip) {
  static const char *const NAMES[] = {"libzip.so.5", "libzip.so.4", "/opt/homebrew/lib/libzip.5.dylib",
                                      "/usr/local/lib/libzip.5.dylib"};
  void *library = NULL;
  for (size_t i = 0; !library && i < COUNT_OF(NAMES); i++) library = dlopen(NAMES[i], RTLD_NOW);
#define FIND(name) (*(void **)&libzip->name = dlsym(library, "zip_" #name))
  return library && FIND(open) && FIND(get_num_entries) && FIND(get_name) &&
         FIND(file_get_external_attributes) && FIND(fopen_index) && FIND(fread) && FIND(fclose) &&
         FIND(discard);
}

/* False if the zip is damaged. libzip checks the file's checksum on reaching its end. */
static bool read_bytes(const Libzip *libzip, void *zip, uint64_t index, Buffer *bytes) {
  void *file = libzip->fopen_index(zip, index, 0);
  if (!file) return false;
  char block[8192];
  int64_t count;
  while ((count = libzip->fread(file, block, sizeof block)) > 0 && bytes->length <= LARGEST_ANSWER)
    buffer_add_bytes(bytes, block, (size_t)count);
  libzip->fclose(file);
  return count >= 0;
}

static bool is_link(const Libzip *libzip, void *zip, uint64_t index) {
  uint8_t system;
  uint32_t bits;
  return libzip->file_get_external_attributes(zip, index, 0, &system, &bits) == 0 &&
         system == ZIP_OPSYS_UNIX && S_ISLNK(bits >> 16);
}

static const char *read_entries(const Libzip *libzip, void *zip, const char *path, ZipEntries *entries) {
  int64_t count = libzip->get_num_entries(zip, 0);
  if (count > MOST_ENTRIES) return "it has more than 50,000 files";
  size_t total = 0;
  for (uint64_t i = 0; (int64_t)i < count; i++) {
    const char *name = libzip->get_name(zip, i, 0);
    if (!name || !*name || strlen(name) > LONGEST_NAME) return DAMAGED;
    if (strchr("/\\", name[strlen(name) - 1])) continue; /* a folder */
    Buffer full = {0};
    buffer_format(&full, "%s/%s", path, name);
    for (char *at = full.bytes + strlen(path); (at = strchr(at, '\\'));) *at = '/'; /* some Windows tools */
    ARRAY_PUSH(entries, {.path = buffer_take(&full)});
    ZipEntry *entry = &ARRAY_LAST(entries);
    const char *extension = strrchr(name, '.');
    if (is_link(libzip, zip, i)) entry->refusal = "it is a link to another file";
    if (entry->refusal || !extension ||
        (strcasecmp(extension, ".orms") != 0 && strcasecmp(extension, ".txt") != 0))
      continue;
    if (!read_bytes(libzip, zip, i, &entry->bytes)) return DAMAGED;
    total += entry->bytes.length;
    if (total > MOST_BYTES) return "its .orms and .txt files come to more than 64 MB";
    if (entry->bytes.length <= LARGEST_ANSWER) continue;
    entry->refusal = "it is larger than 1 MB";
    buffer_free(&entry->bytes);
  }
  return NULL;
}

const char *zip_read_answers(const char *path, ZipEntries *entries, const char **help) {
  Libzip libzip;
  if (!load_libzip(&libzip)) {
    *help = "install libzip, as `make setup` does; or unpack the zip, and give the folder instead";
    return "zips need the library libzip, which is not installed";
  }
  int error = 0;
  void *zip = libzip.open(path, ZIP_RDONLY, &error);
  if (!zip && error == ZIP_ER_OPEN) return "it cannot be opened";
  const char *failure = zip ? read_entries(&libzip, zip, path, entries) : DAMAGED;
  if (zip) libzip.discard(zip);
  if (failure)
    *help = failure == DAMAGED ? "download it again" : "unpack the answers, and give the folder instead";
  return failure;
}
