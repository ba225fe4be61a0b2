/* Allocation. These functions never return NULL: GMP's allocator cannot report a failure either, so both
   share one last resort, the guard, and no caller needs a failure path for each allocation. Ordinary limits
   on memory are noticed earlier, by runtime/host/budget.h, and come back as errors. */
#ifndef ORMSC_SUPPORT_MEMORY_H
#define ORMSC_SUPPORT_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

static inline size_t size_min(size_t a, size_t b) {
  return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
  return a > b ? a : b;
}

typedef enum Shortage { SHORTAGE_OF_HEAP, SHORTAGE_OF_STACK } Shortage;

typedef struct MemoryGuard {
  bool (*allows)(void *context, size_t bytes); /* asked before each allocation of `ask_from` bytes or more */
  void (*exhausted)(void *context, Shortage shortage, size_t bytes); /* reports and ends the process */
  void *context;
  size_t ask_from;
  bool (*reclaims)(void *context); /* after the system has refused: whether to ask it again. May be NULL */
} MemoryGuard;

/* For the calling thread; gives the one that it replaces. Without a guard, a failed allocation aborts. */
MemoryGuard memory_set_guard(MemoryGuard guard);
/* The last resort. `bytes` is what was asked for. */
_Noreturn void memory_give_up(Shortage shortage, size_t bytes);

/* Each result is released with free(). */
void *memory_new(size_t count, size_t size);
void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);
void *memory_copy(const void *block, size_t count, size_t size);
char *memory_string(const char *bytes, size_t length);

/* Zeroed memory for a table that is read at random: on huge pages, where the system has them. */
void *memory_table(size_t count, size_t size);

#endif
