/* `page`: one HTML file that needs no network. Its frame, style and scripts are the files in web/, and all
   that it knows of the subject is one JSON object, whose form web/types.js describes. The browser solves
   nothing: it looks positions up in the solved graph. */
#ifndef ORMSC_RUNTIME_TOOLS_PAGE_PAGE_H
#define ORMSC_RUNTIME_TOOLS_PAGE_PAGE_H

#include "runtime/engine/session.h"

typedef struct PageSettings {
  const char *file_name; /* without its folder */
  bool has_source;       /* false if the program was not written by the user */
  size_t positions;      /* the most to embed */
} PageSettings;

/* `span` is where `subject` is written. False on an error. That is left in the machine, as are warnings of
   what the page leaves out. */
bool page_write(Session *session, Span span, Value subject, PageSettings settings, Buffer *out);

#endif
