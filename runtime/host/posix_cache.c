/* Keeps compiled kernels between runs, in ormsc/kernels-1 under $XDG_CACHE_HOME or ~/.cache.

   A file's name is the digest of all that went into it, and its last bytes are a digest of that name and of
   the rest. What is loaded from here runs as the user, so nobody else may be able to write the file, or any
   folder above it. Whatever is wrong with the cache only costs a compilation. */
#include "runtime/host/posix.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "support/file.h"
#include "support/memory.h"

enum { MOST_KERNELS = 200, LARGEST_KERNEL = 1 << 22 };

/* ---- The folder ---- */

static bool is_safe(const struct stat *status) {
  bool is_shared = status->st_mode & (S_IWGRP | S_IWOTH);
  bool guards_entries = S_ISDIR(status->st_mode) && status->st_mode & S_ISVTX; /* as /tmp does */
  return (status->st_uid == geteuid() || status->st_uid == 0) && (!is_shared || guards_entries);
}

/* Of a canonical path. */
static bool has_safe_parents(const char *path) {
  char *parent = file_folder(path);
  struct stat status;
  bool safe =
      !stat(parent, &status) && is_safe(&status) && (!strcmp(parent, "/") || has_safe_parents(parent));
  free(parent);
  return safe;
}

/* Its canonical path, which the caller frees; or NULL. */
static char *open_folder(void) {
  const char *off = getenv("ORMSC_NO_CACHE"), *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  bool has_base = base && *base == '/';
  if ((off && *off) || !(has_base || (home && *home == '/'))) return NULL;
  const char *const steps[] = {has_base ? "" : "/.cache", "/ormsc", "/kernels-1"};
  Buffer path = {0};
  struct stat status;
  buffer_add(&path, has_base ? base : home);
  /* Under sudo, nothing is made in the other user's home. */
  for (size_t i = 0; i < 3; i++) {
    bool may_make = stat(path.bytes, &status) ? has_base && !i : is_safe(&status);
    buffer_add(&path, steps[i]);
    if (may_make) mkdir(path.bytes, S_IRWXU);
  }
  char *folder = realpath(path.bytes, NULL);
  buffer_free(&path);
  if (folder && !stat(folder, &status) && status.st_uid == geteuid() &&
      !(status.st_mode & (S_IRWXG | S_IRWXO)) && has_safe_parents(folder))
    return folder;
  free(folder);
  return NULL;
}

/* Removes the file that was used longest ago, if there are too many. */
static bool evict_one(const char *folder) {
  DIR *listing = opendir(folder);
  if (!listing) return false;
  Buffer oldest = {0};
  time_t oldest_time = 0;
  size_t count = 0;
  struct stat status;
  for (const struct dirent *entry; (entry = readdir(listing));) {
    if (fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) || !S_ISREG(status.st_mode))
      continue;
    if (count++ && status.st_mtime >= oldest_time) continue;
    oldest_time = status.st_mtime;
    buffer_truncate(&oldest, 0);
    buffer_add(&oldest, entry->d_name);
  }
  bool evicted = count >= MOST_KERNELS && !unlinkat(dirfd(listing), oldest.bytes, 0);
  closedir(listing);
  buffer_free(&oldest);
  return evicted;
}

/* ---- Entries ---- */

/* A home folder may be shared between machines of several kinds. */
Digest posix_cache_key(const char *flags, const char *source) {
  struct utsname machine = {0};
  uname(&machine);
  const char *compiler = getenv("CC");
  Buffer recipe = {0};
  buffer_format(&recipe, "%s %s %zu\n%s\n%s", machine.sysname, machine.machine, sizeof(void *),
                compiler ? compiler : "", flags);
  Digest key = sha256_hmac(recipe.bytes, recipe.length, source, strlen(source));
  buffer_free(&recipe);
  return key;
}

static char *entry_path(const char *folder, const Digest *key) {
  char name[2 * sizeof key->bytes + 1];
  for (size_t i = 0; i < sizeof key->bytes; i++) snprintf(name + 2 * i, 3, "%02x", key->bytes[i]);
  return file_join(folder, name);
}

static Digest checksum(const Digest *key, const char *library, size_t length) {
  return sha256_hmac(key->bytes, sizeof key->bytes, library, length);
}

static bool is_whole(const char *path, const Digest *key) {
  struct stat status;
  Buffer entry = {0};
  bool whole = !lstat(path, &status) && S_ISREG(status.st_mode) && is_safe(&status) &&
               !files_read(&ORMSC_DEFAULT_HOST.files, path, LARGEST_KERNEL + sizeof *key, &entry) &&
               entry.length > sizeof *key;
  if (whole) {
    size_t length = entry.length - sizeof *key;
    whole = !memcmp(checksum(key, entry.bytes, length).bytes, entry.bytes + length, sizeof *key);
  }
  buffer_free(&entry);
  return whole;
}

void *posix_cache_load(const Digest *key) {
  char *folder = open_folder();
  if (!folder) return NULL;
  char *path = entry_path(folder, key);
  void *library = is_whole(path, key) ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
  if (library) utimensat(AT_FDCWD, path, NULL, 0);
  free(path);
  free(folder);
  return library;
}

/* Another run may have the old file loaded, so a new one takes its name. */
static void write_entry(const char *folder, const Digest *key, const Buffer *entry) {
  char *path = entry_path(folder, key), *draft = file_join(folder, "draft-XXXXXX");
  int file = mkstemp(draft);
  if (file >= 0) {
    bool written = write(file, entry->bytes, entry->length) == (ssize_t)entry->length;
    if (close(file) || !written || rename(draft, path)) unlink(draft);
  }
  free(path);
  free(draft);
}

void posix_cache_store(const Digest *key, const char *library) {
  char *folder = open_folder();
  Buffer entry = {0};
  if (folder && !files_read(&ORMSC_DEFAULT_HOST.files, library, LARGEST_KERNEL, &entry)) {
    Digest sum = checksum(key, entry.bytes, entry.length);
    buffer_add_bytes(&entry, (const char *)sum.bytes, sizeof sum.bytes);
    while (evict_one(folder)) continue;
    write_entry(folder, key, &entry);
  }
  buffer_free(&entry);
  free(folder);
}
