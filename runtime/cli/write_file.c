#include "runtime/cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/file.h"

/* These give 0 or an errno. */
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
  bool exists = stat(path, &old) == 0;
  /* Signals and the watchdog are held off, as ending now would leave the file's draft behind. Not so for a
     pipe, which has no draft and may block. */
  sigset_t held, before;
  sigfillset(&held);
  if (exists && !S_ISREG(old.st_mode)) sigemptyset(&held);
  pthread_sigmask(SIG_BLOCK, &held, &before);
  flockfile(stdout);
  int error = exists ? overwrite(path, &old, bytes, length) : replace(path, NULL, bytes, length);
  funlockfile(stdout);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (error == ENOENT || error == ENOTDIR) return "there is no such folder";
  return error ? file_reason(error) : NULL;
}
