#include "tests/helpers/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CPU_SECONDS = 120, WALL_SECONDS = 300, CANNOT_RUN = 127 };

static _Noreturn void become(const char *folder, const char *command, int out, int err) {
  struct rlimit cpu = {CPU_SECONDS, CPU_SECONDS};
  setrlimit(RLIMIT_CPU, &cpu);
  alarm(WALL_SECONDS);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  if (!folder || chdir(folder) == 0) execl("/bin/sh", "sh", "-c", command, (char *)NULL);
  perror(command);
  _exit(CANNOT_RUN);
}

Process process_start(const char *folder, const char *command, int err) {
  Process process = {.out_file = tmpfile(), .err_file = tmpfile()};
  process.id = process.out_file && process.err_file ? fork() : -1;
  if (process.id < 0) {
    perror(command);
    exit(CANNOT_RUN);
  }
  if (!process.id)
    become(folder, command, fileno(process.out_file), err < 0 ? fileno(process.err_file) : err);
  return process;
}

static void take_contents(FILE *file, Buffer *contents) {
  char block[1 << 14];
  rewind(file);
  for (size_t count; (count = fread(block, 1, sizeof block, file));) buffer_add_bytes(contents, block, count);
  fclose(file);
}

void process_finish(Process *process) {
  int status;
  if (waitpid(process->id, &status, 0) < 0)
    process->status = CANNOT_RUN;
  else
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  take_contents(process->out_file, &process->out);
  take_contents(process->err_file, &process->err);
}

Process process_run(const char *folder, const char *command) {
  Process process = process_start(folder, command, -1);
  process_finish(&process);
  return process;
}

void process_release(Process *process) {
  buffer_free(&process->out);
  buffer_free(&process->err);
}

void process_quote(Buffer *command, const char *word) {
  buffer_add_char(command, '\'');
  for (; *word; word++) {
    if (*word == '\'') buffer_add(command, "'\\'");
    buffer_add_char(command, *word);
  }
  buffer_add_char(command, '\'');
}
