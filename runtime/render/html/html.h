/* The parts of the writer of HTML. What it writes has no script, and loads nothing. */
#ifndef ORMSC_RUNTIME_RENDER_HTML_HTML_H
#define ORMSC_RUNTIME_RENDER_HTML_HTML_H

#include "runtime/render/layout/layout.h"

/* For an element's content or a quoted attribute. */
void html_escape(Buffer *out, const char *text);
/* The same, with the signs of mathematics. */
void html_text(Buffer *out, const char *text);

void html_mathml(Buffer *out, const Math *formula);
/* Figures that follow each other. `description` is for those who cannot see them. */
void html_figures(Buffer *out, const Figure *figures, const char *description);

#endif
