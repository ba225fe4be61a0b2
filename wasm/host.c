/* The default host in WebAssembly, in the place of runtime/host/posix.c. It has no C compiler. */
#include "wasm/host.h"

#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/file.h"
#include "support/invariant.h"

/* ---- Memory. The linker sends each call of the allocator here, since it keeps no count of its own ---- */

enum { PAGE_BYTES = 1 << 16, BLOCK_OVERHEAD = 4, LARGE_BYTES = 1 << 15 };

static size_t bytes_used, most_bytes_used;
void (*host_on_large_allocation)(void);

void *__real_malloc(size_t bytes), *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t bytes), __real_free(void *block);

static size_t size_of(void *block) {
  return block ? malloc_usable_size(block) + BLOCK_OVERHEAD : 0;
}

static void *counted(void *block) {
  bytes_used += size_of(block);
  if (bytes_used > most_bytes_used) most_bytes_used = bytes_used;
  return block;
}

EXPORTED("malloc") void *__wrap_malloc(size_t bytes) {
  if (bytes >= LARGE_BYTES && host_on_large_allocation) host_on_large_allocation();
  return counted(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t size) {
  return counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t bytes) {
  size_t before = size_of(block);
  void *resized = __real_realloc(block, bytes);
  if (resized) bytes_used -= before;
  return counted(resized);
}

EXPORTED("free") void __wrap_free(void *block) {
  bytes_used -= size_of(block);
  __real_free(block);
}

static bool grow_by(uint64_t bytes) {
  return __builtin_wasm_memory_grow(0, (size_t)((bytes + PAGE_BYTES - 1) / PAGE_BYTES)) != SIZE_MAX;
}

/* The allocator asks for a page at a time, and each growth is slow. So the memory grows by a quarter. */
void *sbrk(intptr_t increment) {
  static uint64_t end;
  uint64_t size = (uint64_t)__builtin_wasm_memory_size(0) * PAGE_BYTES;
  if (!end) end = size;
  uint64_t start = end, wanted = end + (uintptr_t)increment;
  if (wanted > UINT32_MAX || (wanted > size && !grow_by(wanted - size + size / 4) && !grow_by(wanted - size)))
    return (void *)-1;
  end = wanted;
  return (void *)(uintptr_t)start;
}

static size_t memory(void *context, OrmscMemory which) {
  (void)context;
  return which == ORMSC_MEMORY_USED   ? bytes_used
         : which == ORMSC_MEMORY_PEAK ? most_bytes_used
                                      : host_heap_bytes();
}

/* ---- The rest ---- */

static const char *read_file(void *context, const char *path, size_t limit, char **bytes, size_t *length) {
  int error = host_read(context, path, limit, bytes, length);
  return error ? file_reason(error) : NULL;
}

static char *resolve(void *context, const char *path) {
  char *resolved;
  return host_resolve(context, path, &resolved) ? NULL : resolved;
}

/* There is one thread, and no clock for the processor. */
static double seconds(void *context, OrmscClock which) {
  (void)context, (void)which;
  return host_seconds();
}

/* The visible stack mirrors the engine's (runtime/host/stack.h), so the smaller one counts. It lies at the
   start of the memory, and so an address in it is the room that is left. */
static int with_stack(void *context, OrmscWork *work, void *argument) {
  enum { KEPT_FOR_GMP = 1 << 20 };
  (void)context;
  size_t visible = (uintptr_t)__builtin_frame_address(0) - KEPT_FOR_GMP, hidden = host_stack_bytes();
  return work(argument, visible < hidden ? visible : hidden);
}

static void end(void *context, OrmscStatus status) {
  (void)context;
  host_end((int)status);
}

__attribute__((constructor)) static void report_faults(void) {
  invariant_set_handler(host_fault);
}

const OrmscHost ORMSC_DEFAULT_HOST = {
    .files = {read_file, resolve, NULL},
    .seconds = seconds,
    .memory = memory,
    .with_stack = with_stack,
    .end = end,
};

/* Debian builds clang's support library with a stack protector, which its C library for WASI lacks. */
__attribute__((weak)) uintptr_t __stack_chk_guard = 0xFF0A0D00;

__attribute__((weak)) _Noreturn void __stack_chk_fail(void) {
  abort();
}
