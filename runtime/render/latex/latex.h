/* The parts of the writer of LaTeX. What it writes needs no package but amsmath, and TikZ for figures. */
#ifndef ORMSC_RUNTIME_RENDER_LATEX_LATEX_H
#define ORMSC_RUNTIME_RENDER_LATEX_LATEX_H

#include "runtime/render/layout/layout.h"

/* What marks a character that pdflatex may not have. */
#define LATEX_UNKNOWN "\\ormscchar{"

/* ---- characters.c ---- */

/* Plain text, for text mode. */
void latex_text(Buffer *out, const char *text);
/* The same, with `code` in typewriter type, and places to break in long words. */
void latex_prose(Buffer *out, const char *text);
/* Each character keeps its width. */
void latex_typewriter(Buffer *out, const char *text);
/* The LaTeX of a formula, whose names and texts may have any characters. */
void latex_math(Buffer *out, const char *latex);

/* ---- tikz.c, tables.c ---- */

const char *latex_size(TypeSize size);
/* Figures that follow each other, as the words of a paragraph. */
void latex_figures(Buffer *out, const Figure *figures);
/* In a `fragment` its pictures are left out unless TikZ is loaded. */
void latex_table(Buffer *out, PageLayout *layout, const Table *table, bool fragment);

#endif
