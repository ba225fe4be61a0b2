/* Files that are built into the binary. To add a folder, declare it here and add an `embed` line to the
   Makefile; scripts/embed.sh writes the definition. */
#ifndef ORMSC_RUNTIME_HOST_EMBEDDED_H
#define ORMSC_RUNTIME_HOST_EMBEDDED_H

#include "lang/compile.h"

/* In the order of their paths. Each text ends in a NUL. */
typedef struct EmbeddedFolder {
  const EmbeddedFile *files;
  size_t count;
} EmbeddedFolder;

extern const EmbeddedFolder embedded_stdlib;   /* named like "heaps" */
extern const EmbeddedFolder embedded_examples; /* named like "sequential/hanoi" */
extern const EmbeddedFolder embedded_web;      /* named like "board.js" */
extern const EmbeddedFolder embedded_handout;  /* only its style */

#endif
