/* One HTML file that needs no network. Its frame, style and scripts are the files in web/, and all that it
   knows of the subject is one JSON object, whose form web/types.js describes. The browser solves nothing:
   it looks positions up in the solved graph. */
#ifndef ORMSC_RUNTIME_REPORT_PAGE_PAGE_H
#define ORMSC_RUNTIME_REPORT_PAGE_PAGE_H

#include "runtime/query/playbook/tours.h"
#include "runtime/report/report.h"

typedef struct PageOptions {
  const char *file_name; /* without its folder */
  const Source *source;  /* NULL if there is none */
  bool shows_source;     /* or else only its opening comment */
  TourLimits limits;
  size_t graph_bytes; /* about the most that the solved graph may take */
} PageOptions;

/* `tour` says how much was embedded. False on an error, which is left in the machine. */
bool page_write(Buffer *out, Report *report, Value subject, PageOptions options, Tour *tour);

#endif
