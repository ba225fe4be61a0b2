/* A command at a pseudo-terminal, which is its standard error. With `<&2 >&2` it is all three streams. */
#ifndef ORMSC_TESTS_HELPERS_TERMINAL_H
#define ORMSC_TESTS_HELPERS_TERMINAL_H

#include "tests/helpers/process.h"

/* The start of a command line. */
#define ORMSC "exec \"${ORMSC:-build/ormsc}\" "

typedef struct Terminal {
  int screen;
  Process process;
  Buffer seen;
} Terminal;

Terminal terminal_start(const char *command);
/* Reads until the text has appeared, or the command has ended. */
bool terminal_shows(Terminal *terminal, const char *text);
/* Forgets what has been seen, and presses the keys. */
void terminal_type(Terminal *terminal, const char *keys);
/* Waits for the end, and gives the exit status. */
int terminal_finish(Terminal *terminal);

#endif
