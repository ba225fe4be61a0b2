/* Runs the system's C compiler ($CC, else cc) in the background, and loads what it makes.

   A small shell script does the work in a private temporary folder. It stops the compiler and removes the
   folder as soon as its socket to this process closes, so that happens however this process ends, even by
   SIGKILL. */
#include "runtime/host/posix.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/memory.h"

extern char **environ;

#ifndef MSG_NOSIGNAL /* as on older macOS */
#define MSG_NOSIGNAL 0
#endif

/* -O2 takes several times as long and gains nothing steady. Without libraries, linking is quicker. */
#define FLAGS "-O1 -w -pipe -fPIC -shared -fno-stack-protector -fno-asynchronous-unwind-tables"
#ifdef __linux__
#define LINK_FLAGS "-nostdlib"
#else
#define LINK_FLAGS ""
#endif

/* It reads $1 bytes of source, and replies with the compiler's status and the library's path. Without a
   folder it gives no reply. $CC is split into words but not interpreted. */
static const char SCRIPT[] =
    "length=$1 users_path=$PATH PATH=$PATH:/usr/bin:/bin\n"
    "set -f; set -- $CC; [ $# != 0 ] || set -- cc\n"
    "case $1 in /*) cc=$1 ;; */*) cc=$PWD/$1 ;; *) cc=$1 ;; esac; shift\n"
    "case $TMPDIR in /*) ;; *) TMPDIR=/tmp ;; esac\n"
    "folder=$(mktemp -d \"$TMPDIR/ormsc-XXXXXX\") || exit\n"
    "if cd \"$folder\" && head -c \"$length\" >kernel.c; then {\n"
    "  (export TMPDIR=\"$folder\" PATH=\"$users_path\"\n"
    "   exec \"$cc\" \"$@\" " FLAGS " " LINK_FLAGS " -o kernel.so kernel.c) >/dev/null\n"
    "  printf '%s %s' $? \"$folder/kernel.so\"\n"
    "} & trap '' TERM; read -r _; kill -s TERM -- -$$; fi\n"
    /* A compiler that is being stopped may yet add a file. */
    "rm -rf \"$folder\" || { sleep 1; rm -rf \"$folder\"; }\n"
    "kill -s KILL -- -$$\n";

typedef struct Compilation {
  pid_t shell; /* 0 once it has ended, or if the cache had the library */
  int socket;
  Digest key;
  void *library;
} Compilation;

/* The shell leads a process group, so that it can stop the compiler, and no signal to ours can end it early.
 */
static bool spawn_shell(pid_t *shell, int socket, size_t length) {
  char count[32];
  snprintf(count, sizeof count, "%zu", length);
  char *const words[] = {"sh", "-c", (char *)SCRIPT, "ormsc-compiler", count, NULL};
  posix_spawn_file_actions_t streams;
  posix_spawnattr_t attributes;
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  if (posix_spawn_file_actions_init(&streams)) return false;
  bool has_attributes = !posix_spawnattr_init(&attributes);
  bool started = has_attributes && !posix_spawn_file_actions_adddup2(&streams, socket, STDIN_FILENO) &&
                 !posix_spawn_file_actions_adddup2(&streams, socket, STDOUT_FILENO) &&
                 !posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0) &&
                 !posix_spawnattr_setsigmask(&attributes, &none) &&
                 !posix_spawnattr_setsigdefault(&attributes, &all) &&
                 !posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                                            POSIX_SPAWN_SETSIGDEF) &&
                 !posix_spawn(shell, "/bin/sh", &streams, &attributes, words, environ);
  if (has_attributes) posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  return started;
}

void *posix_compiler_start(const char *source) {
  Compilation compilation = {.key = posix_cache_key(FLAGS " " LINK_FLAGS, source)};
  if ((compilation.library = posix_cache_load(&compilation.key)))
    return memory_copy(&compilation, 1, sizeof compilation);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) return NULL;
  for (int i = 0; i < 2; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
  compilation.socket = ends[0];
  size_t length = strlen(source);
  bool started = spawn_shell(&compilation.shell, ends[1], length);
  close(ends[1]);
  if (!started) {
    close(ends[0]);
    return NULL;
  }
  for (size_t done = 0; done < length;) {
    ssize_t count = send(ends[0], source + done, length - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) break; /* the shell has given up, which loading will show */
    if (count > 0) done += (size_t)count;
  }
  return memory_copy(&compilation, 1, sizeof compilation);
}

bool posix_compiler_is_done(void *job, int milliseconds) {
  const Compilation *compilation = job;
  return compilation->library ||
         poll(&(struct pollfd){.fd = compilation->socket, .events = POLLIN}, 1, milliseconds) > 0;
}

static void end_shell(Compilation *compilation) {
  if (!compilation->shell) return;
  shutdown(compilation->socket, SHUT_RDWR);
  close(compilation->socket);
  while (waitpid(compilation->shell, NULL, 0) < 0 && errno == EINTR) continue;
  compilation->shell = 0;
}

const char *posix_compiler_load(void *job) {
  enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 }; /* a shell's statuses */
  Compilation *compilation = job;
  if (compilation->library) return NULL;
  char reply[PATH_MAX + 16] = "", *path;
  bool replied = recv(compilation->socket, reply, sizeof reply - 1, 0) > 0;
  long status = strtol(reply, &path, 10);
  if (replied && !status) compilation->library = dlopen(path + 1, RTLD_NOW | RTLD_LOCAL);
  if (compilation->library) posix_cache_store(&compilation->key, path + 1);
  end_shell(compilation);
  if (!replied) return "no temporary folder could be written";
  if (status == NOT_EXECUTABLE || status == NOT_FOUND) return "no C compiler was found";
  if (status) return "the C compiler failed";
  return compilation->library ? NULL : "the compiled kernel could not be loaded";
}

void *posix_compiler_find(void *job, const char *name) {
  return dlsym(((Compilation *)job)->library, name);
}

void posix_compiler_release(void *job) {
  Compilation *compilation = job;
  end_shell(compilation);
  if (compilation->library) dlclose(compilation->library);
  free(compilation);
}
