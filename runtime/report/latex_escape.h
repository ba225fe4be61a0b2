/* Plain text for LaTeX. */
#ifndef ORMSC_RUNTIME_REPORT_LATEX_ESCAPE_H
#define ORMSC_RUNTIME_REPORT_LATEX_ESCAPE_H

#include "support/buffer.h"

/* For LaTeX's text mode; inside a formula, put it in \text{...}. What is not ASCII is left to the renderers.
 */
void latex_escape(Buffer *out, const char *text);

#endif
