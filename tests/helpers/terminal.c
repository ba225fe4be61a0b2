#define _XOPEN_SOURCE 700 /* for pseudo-terminals */

#include "tests/helpers/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/helpers/testing.h"

enum { PATIENCE_MS = 60000 };

Terminal terminal_start(const char *command) {
  Terminal terminal = {.screen = posix_openpt(O_RDWR | O_NOCTTY)};
  assert_true(terminal.screen >= 0 && grantpt(terminal.screen) == 0 && unlockpt(terminal.screen) == 0);
  int line = open(ptsname(terminal.screen), O_RDWR | O_NOCTTY);
  assert_true(line >= 0);
  terminal.process = process_start(NULL, command, line);
  close(line);
  return terminal;
}

bool terminal_shows(Terminal *terminal, const char *text) {
  struct pollfd screen = {.fd = terminal->screen, .events = POLLIN};
  while (!strstr(buffer_string(&terminal->seen), text)) {
    char block[512];
    ssize_t count = poll(&screen, 1, PATIENCE_MS) > 0 ? read(terminal->screen, block, sizeof block) : 0;
    if (count <= 0) return false;
    buffer_add_bytes(&terminal->seen, block, (size_t)count);
  }
  return true;
}

int terminal_finish(Terminal *terminal) {
  process_finish(&terminal->process);
  process_release(&terminal->process);
  close(terminal->screen);
  buffer_free(&terminal->seen);
  return terminal->process.status;
}

void terminal_type(Terminal *terminal, const char *keys) {
  buffer_truncate(&terminal->seen, 0);
  assert_int_equal(write(terminal->screen, keys, strlen(keys)), strlen(keys));
}
