/* Packs many short texts that resemble each other. A text is cut into phrases, such as a board's rows; each
   distinct phrase is stored once, and the text becomes a few numbers. web/playbook.js reads it back.

   Numbers are written in base 45, lowest digit first, with one alphabet for the last digit and another for
   those before it. None of the characters needs an escape in JSON or HTML. */
#ifndef ORMSC_RUNTIME_REPORT_PAGE_PHRASES_H
#define ORMSC_RUNTIME_REPORT_PAGE_PHRASES_H

#include "runtime/report/json.h"
#include "runtime/value/pool.h"

/* A zeroed one is empty. */
typedef struct Phrases {
  Pool known;
  size_t known_bytes;
  Buffer digits;
} Phrases;

/* Adds a record: its text, in which "\n" marks where a phrase ends, and some numbers. */
void phrases_add(Phrases *phrases, const char *text, const uint32_t *numbers, size_t count);
/* About what phrases_write() would take. */
size_t phrases_size(const Phrases *phrases);
/* Adds the members "alphabet", "phrases" and "records". */
void phrases_write(const Phrases *phrases, Json *parent);
void phrases_free(Phrases *phrases);

#endif
