/* `fmt`: a file in the usual layout. The author's tokens and line breaks stay, and only blanks change. A pass
   cuts the text into pieces, and gives each a new column in four steps:

     spacing.c   the spaces between neighbours
     align.c     the padding that keeps a table's columns
     indent.c    the start of each line
     comments    the column of each comment (also in align.c)

   The result is scanned again, and is refused unless it has the same statements, tokens and comments. */
#ifndef ORMSC_RUNTIME_TOOLS_FORMAT_FORMAT_H
#define ORMSC_RUNTIME_TOOLS_FORMAT_FORMAT_H

#include "include/ormsc.h"
#include "lang/diagnostic.h"

/* Appends the text of the file `name` in the usual layout: in UTF-8, with the line ends and the byte order
   mark that it came with. Gives ORMSC_ERROR if it is no text or has a mistake of syntax, and then adds the
   messages to `errors`; their sources live in `arena`. */
OrmscStatus format_file(Arena *arena, const char *name, const Buffer *bytes, Buffer *out,
                        Diagnostics *errors);

#endif
