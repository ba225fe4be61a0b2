/* What `print` and `table` show. Neither shortens anything. `cells` are the values of the query's
   expressions, row after row. Each gives false, with an error in the machine, if one is too long to print. */
#ifndef ORMSC_RUNTIME_REPORT_QUERIES_H
#define ORMSC_RUNTIME_REPORT_QUERIES_H

#include "runtime/report/report.h"

/* One line, or with `as_row` a table of one row. */
bool report_print(Machine *machine, const IrQuery *query, const Values *cells, bool as_row,
                  Document *document);
/* A table, or with `json` only its fields. */
bool report_table(Machine *machine, const IrQuery *query, const Values *cells, bool json, Document *document);

#endif
