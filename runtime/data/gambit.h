/* What Gambit's two formats share: their tokens, and the start of a file.

   A token is a text in quotes, a brace, or a run of other characters. Blanks and commas only part them. */
#ifndef ORMSC_RUNTIME_DATA_GAMBIT_H
#define ORMSC_RUNTIME_DATA_GAMBIT_H

#include "runtime/data/reading.h"

typedef struct GambitScanner {
  DataFile *file;
  const char *format; /* for messages: "a .nfg file" */
  ByteRange token;    /* empty at the end of the file */
} GambitScanner;

void gambit_advance(GambitScanner *scanner);
/* Whether the token starts with this character, which at the end of the file is NUL. */
bool gambit_sees(const GambitScanner *scanner, char first);
/* Whether it is a text whose quotes are closed. */
bool gambit_sees_name(const GambitScanner *scanner);
/* Passes the token if it starts like this. */
bool gambit_accept(GambitScanner *scanner, const char *start);
/* Passes a text in quotes, and gives it as a label. */
Value gambit_take_name(GambitScanner *scanner);

/* These give false, and set the file's error, unless the token is what is `wanted`. */
bool gambit_unexpected(GambitScanner *scanner, const char *wanted);
bool gambit_expect(GambitScanner *scanner, const char *start, const char *wanted);
bool gambit_read_number(GambitScanner *scanner, const char *wanted, Number *number);
bool gambit_read_count(GambitScanner *scanner, size_t least, size_t most, const char *wanted, size_t *count);
/* From after the version: `R "title" { "player" "player" }`. `kind` is "a matrix game" or the like. */
bool gambit_read_players(GambitScanner *scanner, const char *kind);

#endif
