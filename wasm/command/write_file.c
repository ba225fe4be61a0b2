#include "runtime/cli/console.h"

#include <errno.h>

#include "support/file.h"
#include "wasm/host.h"

/* Gives 0 or an errno. */
IMPORTED("writeFile") int host_write_file(const char *path, const char *bytes, size_t length);

const char *file_write(const char *path, const char *bytes, size_t length) {
  int error = host_write_file(path, bytes, length);
  if (error == ENOENT || error == ENOTDIR) return "there is no such folder";
  return error ? file_reason(error) : NULL;
}
