/* What can be marked of an answer that has errors. Each declaration with an error is blanked out, and the
   rest is compiled again. What used it then has an error of its own, and goes in the next round. */
#ifndef ORMSC_LANG_SALVAGE_H
#define ORMSC_LANG_SALVAGE_H

#include "lang/diagnostic.h"
#include "lang/dictionary.h"

/* It starts zeroed, and lives in the arena. */
typedef struct Salvage {
  char *text; /* what is left of the answer, with everything where it was */
  size_t length;
  Dictionary lost;      /* the names that the blanked statements declared */
  Dictionary decisions; /* and those of their decisions */
} Salvage;

/* Blanks the statements that have the errors, and adds their names to `names`, as in "`a`, `b`". False if an
   error lies outside the file named `answer`. */
bool salvage_remove(Salvage *salvage, Arena *arena, const char *answer, const Diagnostics *problems,
                    Buffer *names);

#endif
