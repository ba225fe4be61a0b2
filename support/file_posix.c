#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *reason_for(int error) {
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

/* The functions below give 0 or an errno. */
static int read_all(int file, size_t limit, Buffer *contents) {
  struct stat status;
  if (fstat(file, &status) != 0) return errno;
  if (S_ISDIR(status.st_mode)) return EISDIR;
  if (S_ISREG(status.st_mode) && (size_t)status.st_size > limit) return EFBIG;
  char block[1 << 14];
  for (size_t total = 0;;) {
    ssize_t count = read(file, block, sizeof block);
    if (count <= 0) return count == 0 ? 0 : errno;
    total += (size_t)count;
    if (total > limit) return EFBIG;
    buffer_add_bytes(contents, block, (size_t)count);
  }
}

const char *file_read(const char *path, size_t limit, Buffer *contents) {
  bool is_input = strcmp(path, "-") == 0;
  int file = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return reason_for(errno);
  size_t before = contents->length;
  int error = read_all(file, limit, contents);
  if (!is_input) close(file);
  if (error && contents->length > before) buffer_truncate(contents, before);
  return error ? reason_for(error) : NULL;
}

static int write_and_close(int file, const char *bytes, size_t length) {
  if (file < 0) return errno;
  int error = 0;
  for (size_t done = 0; done < length && !error;) {
    ssize_t count = write(file, bytes + done, length - done);
    if (count >= 0) done += (size_t)count;
    if (count < 0 && errno != EINTR) error = errno;
  }
  if (close(file) != 0 && !error) error = errno;
  return error;
}

/* A draft beside the file takes its place in one step, once it is whole. */
static int replace(const char *path, const struct stat *old, const char *bytes, size_t length) {
  Buffer draft = {0};
  buffer_format(&draft, "%s.%ld.part", path, (long)getpid());
  int file = open(draft.bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? old->st_mode & 0777 : 0666);
  int error = write_and_close(file, bytes, length);
  if (!error && rename(draft.bytes, path) != 0) error = errno;
  if (error && file >= 0) unlink(draft.bytes);
  buffer_free(&draft);
  return error;
}

static int overwrite(const char *path, const struct stat *old, const char *bytes, size_t length) {
  if (!S_ISREG(old->st_mode)) return write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, length);
  if (access(path, W_OK) != 0) return errno;
  char *target = realpath(path, NULL); /* a link stays a link */
  int error = replace(target ? target : path, old, bytes, length);
  free(target);
  return error;
}

const char *file_write(const char *path, const char *bytes, size_t length) {
  struct stat old;
  int error =
      stat(path, &old) == 0 ? overwrite(path, &old, bytes, length) : replace(path, NULL, bytes, length);
  if (error == ENOENT || error == ENOTDIR) return "there is no such folder";
  return error ? reason_for(error) : NULL;
}

static const char *posix_read(void *context, const char *path, size_t limit, Buffer *contents) {
  (void)context;
  return file_read(path, limit, contents);
}

static char *posix_resolve(void *context, const char *path) {
  (void)context;
  return realpath(path, NULL);
}

const FileSystem POSIX_FILES = {posix_read, posix_resolve, NULL};
