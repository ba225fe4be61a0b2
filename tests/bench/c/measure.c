/* measure COMMAND...: runs it, and then prints a line with its CPU seconds and its peak memory in bytes. Its
   children count too. A child starts with its parent's peak, so the parent must be a program as small as
   this. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
enum { MEMORY_UNIT = 1 };
#else
enum { MEMORY_UNIT = 1024 };
#endif

static double seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv) {
  if (argc < 2) return 2;
  pid_t child = fork();
  if (!child) {
    execvp(argv[1], argv + 1);
    perror(argv[1]);
    _exit(127);
  }
  int status;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) return 1;
  printf("\n%f %ld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * MEMORY_UNIT);
  return status != 0;
}
