/* The stored form of a sealed exercise, which docs/self-check.md describes and runtime/tools/seal/ makes.

   It is two files of the language, so a later compiler reads it as it does any old program, and a forged one
   can do no more than a program can. The `tests` are the exercise's visible tests, word for word. Each
   expression of theirs that needs the reference is a `hole`, which is filled with a look-up in the `records`.
   That is done in the syntax tree, so that messages still quote what the instructor wrote. */
#ifndef ORMSC_LANG_SEALED_H
#define ORMSC_LANG_SEALED_H

#include "lang/source.h"
#include "support/buffer.h"

#define SEALED_VERSION 1
/* The name by which the tests import the records. */
#define SEALED_ALIAS "sealed_"

enum {
  /* Under CompileOptions.sealing, `student.name(…)` is an IR_LIST with this `index`. Its first operand fails,
     and the others are the arguments. */
  SEALED_STUDENT = 2,
  LIMIT_SEALED_MEGABYTES = 7, /* in base64, that is still within the limit for a source */
};

typedef struct SealedHole {
  uint32_t start, end; /* in the tests */
  const char *filling; /* an expression, on one line */
} SealedHole;

typedef struct Sealed {
  const char *tests, *records;
  SealedHole *holes; /* in order, and apart */
  size_t hole_count;
} Sealed;

/* `comment` is whole lines that begin with `#`. */
void sealed_write(Buffer *out, const Sealed *sealed, const char *comment);
/* The second half of that: a file with this body, and its checksum. */
void sealed_wrap(Buffer *out, const char *body, size_t length, const char *comment);

struct Syntax;
struct Nodes;

/* Whether the file is meant to be one, however damaged it is. */
bool sealed_is(const Source *file);
/* Gives the source of the tests. NULL, and reported, if the file cannot be read. */
const Source *sealed_open(struct Syntax *syntax, const Source *file, Sealed *sealed);
void sealed_fill_holes(struct Syntax *syntax, const Sealed *sealed, const struct Nodes *tests);

#endif
