#include "runtime/native/compiler.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 32, HIGHEST_INHERITED_FILE = 1023, NOT_RUN = 127 };

typedef enum Result { RESULT_COMPILED, RESULT_NO_FOLDER, RESULT_NO_COMPILER, RESULT_FAILED } Result;

typedef struct Report {
  Result result;
  char library[PATH_MAX];
} Report;

/* ---- In the keeper ---- */

static _Noreturn void become_compiler(const char *folder) {
  /* -O2 takes several times as long and gains nothing steady. Without libraries, linking is quicker. */
  static const char *const flags[] = {"-O1",
                                      "-w",
                                      "-pipe",
                                      "-fPIC",
                                      "-shared",
                                      "-fno-stack-protector",
                                      "-fno-asynchronous-unwind-tables",
#ifdef __linux__
                                      "-nostdlib",
#endif
                                      "-o",
                                      "kernel.so",
                                      "kernel.c",
                                      NULL};
  const char *chosen = getenv("CC"), *words[MOST_WORDS + COUNT_OF(flags)];
  char command[PATH_MAX], program[PATH_MAX], *rest;
  size_t count = 0;
  snprintf(command, sizeof command, "%s", chosen ? chosen : "");
  for (char *word = strtok_r(command, " \t", &rest); word && count < MOST_WORDS;
       word = strtok_r(NULL, " \t", &rest))
    words[count++] = word;
  if (!count) words[count++] = "cc";
  if (strchr(words[0], '/') && realpath(words[0], program))
    words[0] = words[0][0] == '/' ? words[0] : program;
  memcpy(words + count, flags, sizeof flags);
  /* The compiler's own temporary files go into the folder too. */
  if (!setenv("TMPDIR", folder, 1) && !chdir(folder)) execvp(words[0], (char *const *)words);
  _exit(NOT_RUN);
}

static bool write_source(const char *folder, const Buffer *source) {
  char path[PATH_MAX + 16];
  snprintf(path, sizeof path, "%s/kernel.c", folder);
  FILE *file = fopen(path, "w");
  if (!file) return false;
  bool written = fwrite(source->bytes, 1, source->length, file) == source->length;
  return !fclose(file) && written;
}

/* Returns when the compiler has ended, or has been stopped because the channel closed. */
static Result compile_in(const char *folder, int channel) {
  int alive[2], status = 0;
  if (pipe(alive)) return RESULT_NO_COMPILER;
  pid_t compiler = fork();
  if (compiler < 0) return RESULT_NO_COMPILER;
  setpgid(compiler, compiler);
  if (!compiler) {
    close(channel);
    become_compiler(folder);
  }
  close(alive[1]);
  struct pollfd watched[] = {{.fd = channel, .events = POLLIN}, {.fd = alive[0], .events = POLLIN}};
  /* A compiler cache may leave a server behind that holds the pipe open, so the process is looked at too. */
  enum { MILLISECONDS_BETWEEN_LOOKS = 100 };
  pid_t ended = 0;
  while (!ended && poll(watched, COUNT_OF(watched), MILLISECONDS_BETWEEN_LOOKS) <= 0)
    ended = waitpid(compiler, &status, WNOHANG);
  if (!ended && watched[0].revents) kill(-compiler, SIGKILL);
  if (!ended) waitpid(compiler, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_RUN) return RESULT_NO_COMPILER;
  return WIFEXITED(status) && !WEXITSTATUS(status) ? RESULT_COMPILED : RESULT_FAILED;
}

static void remove_folder(const char *folder) {
  enum { TRIES = 20, MICROSECONDS_BETWEEN = 5000 }; /* a compiler that is being killed may yet add a file */
  for (int attempt = 0; attempt < TRIES; attempt++) {
    DIR *entries = opendir(folder);
    for (struct dirent *entry; entries && (entry = readdir(entries));)
      unlinkat(dirfd(entries), entry->d_name, 0);
    if (entries) closedir(entries);
    if (!rmdir(folder) || errno == ENOENT) return;
    usleep(MICROSECONDS_BETWEEN);
  }
}

/* Whoever reads this process's output must not wait for the keeper, nor may a signal to the group end it. */
static int detach(int channel) {
  setsid();
  signal(SIGPIPE, SIG_IGN);
  signal(SIGCHLD, SIG_DFL);
  int kept = fcntl(channel, F_DUPFD, STDERR_FILENO + 1);
  for (int file = 0; file <= HIGHEST_INHERITED_FILE; file++)
    if (file != kept) close(file);
  for (int file = 0; file <= STDERR_FILENO; file++) open("/dev/null", O_RDWR);
  return kept;
}

static _Noreturn void keep(int channel, const Buffer *source) {
  channel = detach(channel);
  const char *temporary = getenv("TMPDIR");
  char folder[PATH_MAX - 16], byte;
  snprintf(folder, sizeof folder, "%s/ormsc-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
  Report report = {.result = RESULT_NO_FOLDER};
  bool made = mkdtemp(folder);
  if (made && write_source(folder, source)) report.result = compile_in(folder, channel);
  snprintf(report.library, sizeof report.library, "%s/kernel.so", folder);
  if (write(channel, &report, sizeof report) == sizeof report)
    while (read(channel, &byte, 1) < 0 && errno == EINTR) continue;
  if (made) remove_folder(folder);
  _exit(0);
}

/* ---- In this process ---- */

bool compilation_start(Compilation *compilation, const Buffer *source) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) return false;
  pid_t keeper = fork();
  if (!keeper) {
    close(ends[0]);
    keep(ends[1], source);
  }
  close(ends[1]);
  if (keeper < 0)
    close(ends[0]);
  else
    *compilation = (Compilation){keeper, ends[0]};
  return keeper > 0;
}

bool compilation_is_done(const Compilation *compilation, int milliseconds) {
  return poll(&(struct pollfd){.fd = compilation->channel, .events = POLLIN}, 1, milliseconds) > 0;
}

void *compilation_finish(Compilation *compilation, const char **problem) {
  static const char *const problems[] = {[RESULT_COMPILED] = "the compiled kernel could not be loaded",
                                         [RESULT_NO_FOLDER] = "no temporary folder could be written",
                                         [RESULT_NO_COMPILER] = "no C compiler was found",
                                         [RESULT_FAILED] = "the C compiler failed"};
  Report report;
  if (recv(compilation->channel, &report, sizeof report, MSG_WAITALL) != sizeof report)
    report.result = RESULT_FAILED;
  void *library = report.result == RESULT_COMPILED ? dlopen(report.library, RTLD_NOW | RTLD_LOCAL) : NULL;
  *problem = problems[report.result];
  compilation_cancel(compilation);
  return library;
}

void compilation_cancel(Compilation *compilation) {
  if (!compilation->keeper) return;
  shutdown(compilation->channel, SHUT_RDWR);
  close(compilation->channel);
  while (waitpid(compilation->keeper, NULL, 0) < 0 && errno == EINTR) continue;
  *compilation = (Compilation){0};
}
