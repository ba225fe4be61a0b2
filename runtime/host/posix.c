#include "runtime/host/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#if defined __GLIBC__
#include <malloc.h>
#elif defined __APPLE__
#include <malloc/malloc.h>
#endif

#include "support/file.h"

/* ---- Files ---- */

/* Gives 0 or an errno. */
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

static const char *read_file(void *context, const char *path, size_t limit, char **bytes, size_t *length) {
  (void)context;
  bool is_input = strcmp(path, "-") == 0;
  int file = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return file_reason(errno);
  Buffer contents = {0};
  int error = read_all(file, limit, &contents);
  if (!is_input) close(file);
  if (error) buffer_free(&contents);
  *bytes = contents.bytes;
  *length = contents.length;
  return error ? file_reason(error) : NULL;
}

static char *resolve(void *context, const char *path) {
  (void)context;
  return realpath(path, NULL);
}

/* ---- Time and memory ---- */

static double seconds(void *context, OrmscClock which) {
  (void)context;
  if (which == ORMSC_CLOCK_PROCESSOR) return (double)clock() / CLOCKS_PER_SEC;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The number after `skipped` others in a small file, or 0. It allocates nothing: the allocator calls it. */
static size_t number_in_file(const char *path, int skipped) {
  char text[128], *at = text;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  if (length <= 0) return 0;
  text[length] = '\0';
  size_t number = 0;
  for (int i = 0; i <= skipped; i++) number = (size_t)strtoull(at, &at, 10);
  return number;
}

static size_t memory_peak(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return (size_t)usage.ru_maxrss;
#else
  return (size_t)usage.ru_maxrss * 1024;
#endif
}

static size_t tighter(size_t limit, size_t other) {
  return other && other < limit ? other : limit;
}

size_t posix_memory_allocated(void) {
  size_t bytes = 0;
#if defined __GLIBC__ && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
  struct mallinfo2 counts = mallinfo2();
  bytes = counts.uordblks + counts.hblkhd;
#elif defined __APPLE__
  bytes = mstats().bytes_used;
#endif
  return tighter(memory_peak(), bytes);
}

static size_t memory_used(void) {
  size_t pages = number_in_file("/proc/self/statm", 1);
  return pages ? pages * (size_t)sysconf(_SC_PAGESIZE) : posix_memory_allocated();
}

/* The least of what the machine has, what its container allows and `ulimit -v`. */
static size_t memory_available(void) {
  size_t bytes = SIZE_MAX;
  long pages = sysconf(_SC_PHYS_PAGES);
  if (pages > 0) bytes = (size_t)pages * (size_t)sysconf(_SC_PAGESIZE);
  bytes = tighter(bytes, number_in_file("/sys/fs/cgroup/memory.max", 0));
  bytes = tighter(bytes, number_in_file("/sys/fs/cgroup/memory/memory.limit_in_bytes", 0));
  struct rlimit address_space;
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY)
    bytes = tighter(bytes, (size_t)address_space.rlim_cur);
  return bytes;
}

static size_t memory(void *context, OrmscMemory which) {
  (void)context;
  return which == ORMSC_MEMORY_USED   ? memory_used()
         : which == ORMSC_MEMORY_PEAK ? memory_peak()
                                      : memory_available();
}

/* ---- A stack for a `def` that recurses a million deep. Only the part that is used takes memory ---- */

#define LARGEST_STACK ((size_t)4 << 30)
#define ORDINARY_STACK ((size_t)4 << 20)
#define GUARD_BYTES ((size_t)1 << 20) /* more than any frame, so that an overflow cannot leap over it */

typedef struct StackJob {
  OrmscWork *work;
  void *argument;
  size_t stack_bytes;
  int result;
} StackJob;

/* The lowest address of this thread's stack; 0 outside with_stack(). */
static _Thread_local uintptr_t stack_end;

static void *run_job(void *argument) {
  StackJob *job = argument;
  stack_end = (uintptr_t)__builtin_frame_address(0) - job->stack_bytes;
  job->result = job->work(job->argument, job->stack_bytes);
  stack_end = 0;
  return NULL;
}

/* Meanwhile every signal goes to the thread that works. */
static void await(pthread_t thread) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pthread_join(thread, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool run_in_thread(StackJob *job) {
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes)) return false;
  bool started = !pthread_attr_setstacksize(&attributes, job->stack_bytes) &&
                 !pthread_attr_setguardsize(&attributes, GUARD_BYTES) &&
                 !pthread_create(&thread, &attributes, run_job, job);
  pthread_attr_destroy(&attributes);
  if (started) await(thread);
  return started;
}

/* It takes at most a third of the memory, so that an endless recursion is refused long before the machine is
   full. A call from within another stays on that one's stack. */
static int with_stack(void *context, OrmscWork *work, void *argument) {
  (void)context;
  if (stack_end) return work(argument, (uintptr_t)__builtin_frame_address(0) - stack_end);
  StackJob job = {work, argument, .stack_bytes = tighter(LARGEST_STACK, memory_available() / 3)};
  for (job.stack_bytes -= job.stack_bytes % ORDINARY_STACK; job.stack_bytes > ORDINARY_STACK;
       job.stack_bytes /= 2)
    if (run_in_thread(&job)) return job.result;
  job.stack_bytes = ORDINARY_STACK;
  run_job(&job);
  return job.result;
}

/* Hands back the stack that an earlier, deeper recursion took, and the blocks that malloc has kept. */
static void trim(void *context) {
  (void)context;
  uintptr_t low = (stack_end / GUARD_BYTES + 2) * GUARD_BYTES;
  uintptr_t high = ((uintptr_t)__builtin_frame_address(0) / GUARD_BYTES - 1) * GUARD_BYTES;
  if (stack_end && low + ORDINARY_STACK < high) madvise((void *)low, high - low, MADV_DONTNEED);
#ifdef __GLIBC__
  /* Having freed a large block, malloc would carve the next ones from its heap, where they leave holes. */
  enum { LARGE_BYTES = 1 << 20 };
  mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
  malloc_trim(0);
#endif
}

const OrmscHost ORMSC_DEFAULT_HOST = {
    .files = {read_file, resolve, NULL},
    .compiler = {posix_compiler_start, posix_compiler_is_done, posix_compiler_load, posix_compiler_find,
                 posix_compiler_release},
    .threads = {posix_threads_cores, posix_threads_start, posix_threads_join},
    .seconds = seconds,
    .memory = memory,
    .trim = trim,
    .with_stack = with_stack,
};
