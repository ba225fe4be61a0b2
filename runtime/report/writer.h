/* The forms that a document can take. Each writer appends whole lines. For JSON, json_write() sets
   the fields alone. */
#ifndef ORMSC_RUNTIME_REPORT_WRITER_H
#define ORMSC_RUNTIME_REPORT_WRITER_H

#include "runtime/report/document.h"

/* For a terminal. */
void writer_text(Buffer *out, const Document *document, bool color);
/* A fragment to \input, which needs no package but amsmath. */
void writer_latex(Buffer *out, const Document *document);
/* Tables, parted by blank lines; any other block is a row of one cell for each of its lines. */
void writer_csv(Buffer *out, const Document *document);

/* For LaTeX's text mode; inside a formula, put it in \text{...}. */
void latex_escape(Buffer *out, const char *text);
/* One cell, quoted if need be. What a spreadsheet would run as a formula gets a "'" before it. */
void csv_write_cell(Buffer *out, const char *text);

#endif
