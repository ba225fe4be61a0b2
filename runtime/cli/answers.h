/* The files that `grade` is given: by name, in folders and in zips.

   A zip is never unpacked. What may be an answer is read into memory, and the host serves it from there as
   `class.zip/NAME`, so no name or link in a zip can reach the disk. */
#ifndef ORMSC_RUNTIME_CLI_ANSWERS_H
#define ORMSC_RUNTIME_CLI_ANSWERS_H

#include "runtime/cli/console.h"

typedef struct ZipEntry {
  char *path;
  Buffer bytes;
  const char *refusal; /* why it may not be read, or NULL */
} ZipEntry;

typedef ARRAY(ZipEntry) ZipEntries;

/* It starts zeroed, and may not move in memory. */
typedef struct Answers {
  Console *console;
  OrmscFiles disk;
  ZipEntries entries;
} Answers;

/* Offers the library every file under the operands but the first. */
OrmscStatus answers_offer(Answers *answers, Console *console);
void answers_free(Answers *answers);

/* In zip.c. Appends the zip's files, with the bytes of those that end in .orms or .txt. Gives NULL, or a
   static text to follow "cannot read FILE: ", and then perhaps `help`. */
const char *zip_read_answers(const char *path, ZipEntries *entries, const char **help);

#endif
