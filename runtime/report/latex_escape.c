/* Plain text for LaTeX. The symbols that reports use become commands, so that pdflatex takes them. */
#include "runtime/report/document.h"

#include <string.h>

#include "support/utf8.h"

static const struct {
  const char *character, *latex;
} REPLACEMENTS[] = {
    {"\\", "\\textbackslash{}"},
    {"{", "\\{"},
    {"}", "\\}"},
    {"$", "\\$"},
    {"&", "\\&"},
    {"#", "\\#"},
    {"%", "\\%"},
    {"_", "\\_"},
    {"^", "\\textasciicircum{}"},
    {"~", "\\textasciitilde{}"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"|", "\\textbar{}"},
    {"\"", "\\texttt{\\char34}"},
    /* After "\\", these would be read as its options. */
    {"[", "{[}"},
    {"*", "{*}"},
    {"…", "\\ldots{}"},
    {"≈", "$\\approx$"},
    {"≤", "$\\le$"},
    {"≥", "$\\ge$"},
    {"≠", "$\\ne$"},
    {"×", "$\\times$"},
    {"·", "$\\cdot$"},
    {"−", "$-$"},
    {"±", "$\\pm$"},
    {"∞", "$\\infty$"},
    {"→", "$\\to$"},
    {"←", "$\\gets$"},
    {"↑", "$\\uparrow$"},
    {"↓", "$\\downarrow$"},
    {"⇒", "$\\Rightarrow$"},
    {"⊕", "$\\oplus$"},
    {"∈", "$\\in$"},
    {"∅", "$\\emptyset$"},
    {"‖", "$\\|$"},
    {"∗", "$\\ast$"},
    {"α", "$\\alpha$"},
    {"β", "$\\beta$"},
    {"γ", "$\\gamma$"},
    {"σ", "$\\sigma$"},
    {"π", "$\\pi$"},
    {"Σ", "$\\Sigma$"},
    {"●", "$\\bullet$"},
    {"○", "$\\circ$"},
    {"✓", "$\\surd$"},
};

static const char *replacement_at(const char *text) {
  for (size_t i = 0; i < COUNT_OF(REPLACEMENTS); i++)
    if (strncmp(text, REPLACEMENTS[i].character, strlen(REPLACEMENTS[i].character)) == 0)
      return REPLACEMENTS[i].latex;
  return (unsigned char)*text < ' ' ? " " : NULL;
}

void latex_escape(Buffer *out, const char *text) {
  while (*text) {
    uint32_t code;
    size_t size = utf8_decode(text, strnlen(text, 4), &code);
    const char *replacement = size ? replacement_at(text) : "?";
    buffer_add_bytes(out, replacement ? replacement : text, replacement ? strlen(replacement) : size);
    text += size ? size : 1;
  }
}
