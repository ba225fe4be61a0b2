#include "runtime/host/system.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#if defined __GLIBC__
#include <malloc.h>
#elif defined __APPLE__
#include <malloc/malloc.h>
#endif

double system_seconds(void) {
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

size_t system_memory_peak(void) {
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

size_t system_memory_allocated(void) {
  size_t bytes = 0;
#if defined __GLIBC__ && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
  struct mallinfo2 counts = mallinfo2();
  bytes = counts.uordblks + counts.hblkhd;
#elif defined __APPLE__
  bytes = mstats().bytes_used;
#endif
  return tighter(system_memory_peak(), bytes);
}

size_t system_memory_used(void) {
  size_t pages = number_in_file("/proc/self/statm", 1);
  return pages ? pages * (size_t)sysconf(_SC_PAGESIZE) : system_memory_allocated();
}

void system_memory_trim(void) {
#ifdef __GLIBC__
  /* Having freed a large block, malloc would carve the next ones from its heap, where they leave holes. */
  enum { LARGE_BYTES = 1 << 20 };
  mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
  malloc_trim(0);
#endif
}

size_t system_memory_available(void) {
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
