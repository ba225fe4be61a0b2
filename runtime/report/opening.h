/* The comment that opens a program, which heads its page and its handout. */
#ifndef ORMSC_RUNTIME_REPORT_OPENING_H
#define ORMSC_RUNTIME_REPORT_OPENING_H

#include "runtime/report/document.h"

typedef struct OpeningComment {
  const char *title;   /* its first sentence if that is short, such as "The Towers of Hanoi" */
  const char *comment; /* the rest; each line ends in "\n" */
} OpeningComment;

/* The texts live as long as the document. Without a title of its own, it has the file's name. */
OpeningComment opening_of(Document *document, const char *source, const char *file_name);
/* Adds the comment as paragraphs. Lines that are laid out with spaces keep their layout. */
void opening_write(Document *document, const char *comment);

#endif
