/* The forms that a document can take. Each function appends whole lines. */
#ifndef ORMSC_RUNTIME_RENDER_RENDER_H
#define ORMSC_RUNTIME_RENDER_RENDER_H

#include "runtime/report/document.h"

/* For a terminal. */
void render_text(Buffer *out, const Document *document, bool color);
/* In so many columns. With 0 it is the same as render_text(): 100, but all that a `table` or a long word
 * needs. */
void render_text_within(Buffer *out, const Document *document, bool color, size_t width);
/* A `fragment` to \input needs no package but amsmath, and draws its figures if TikZ is loaded. Otherwise it
   is for the wider page that render_latex_opening() sets up. */
void render_latex(Buffer *out, const Document *document, bool fragment);
/* Elements with MathML and SVG, for the style that render_html_opening() has. */
void render_html(Buffer *out, const Document *document);
/* Tables, parted by blank lines; any other block is a row of one cell for each of its lines. */
void render_csv(Buffer *out, const Document *document);
/* The fields alone, on one line. */
void render_json(Buffer *out, const Document *document);

/* What makes a whole file of the documents between them. */
void render_latex_opening(Buffer *out, const char *title);
void render_latex_closing(Buffer *out);
void render_html_opening(Buffer *out, const char *title);
void render_html_closing(Buffer *out);

/* The first character in what render_latex() wrote that pdflatex may not have, or NULL. The caller frees it.
 */
char *latex_find_unknown(const char *latex);
/* The first cell that is a fraction, or NULL. */
const char *csv_find_fraction(const Document *document);
/* One cell, quoted if need be. What a spreadsheet would run as a formula gets a "'" before it. */
void csv_write_cell(Buffer *out, const char *text);
/* Without a newline. */
void json_write(Buffer *out, const Json *json);
/* In quotes. Bytes that are not UTF-8 become U+FFFD. */
void json_write_string(Buffer *out, const char *bytes, size_t length);

#endif
