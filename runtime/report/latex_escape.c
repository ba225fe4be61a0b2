/* Plain text for LaTeX. The symbols that reports use become commands, so that pdflatex takes them. */
#include "runtime/report/document.h"

#include "support/utf8.h"

typedef struct Replacement {
  const char *characters, *latex; /* the second is a format, which is given the character */
} Replacement;

/* In a drawing every character must keep its width, so these become characters of the typewriter font. */
static const Replacement IN_DRAWINGS[] = {
    {"\n", "\\\\\n\\mbox{}"},
    {" ", "~"},
    {"-─━═", "{-}"},
    {"│┃║┤", "\\textbar{}"},
    {"├└┌┐┘┬┴┼", "+"},
    {"█▄▀■", "\\#"},
    {"░·", "."},
    {"●•", "@"},
    {"○", "o"},
    {"╱", "/"},
    {"╲", "\\textbackslash{}"},
};

static const Replacement ANYWHERE[] = {
    {"\\", "\\textbackslash{}"},
    {"{}$&#%_", "\\%s"},
    {"^", "\\textasciicircum{}"},
    {"~", "\\textasciitilde{}"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"|", "\\textbar{}"},
    {"\"", "\\texttt{\\char34}"},
    /* After "\\", these would be read as its options. */
    {"[*", "{%s}"},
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
    {"✗", "$\\times$"},
    {"□", "\\fbox{}"},
    {"△", "$\\bigtriangleup$"},
    {"▽", "$\\bigtriangledown$"},
    {"✓", "$\\surd$"},
};

static const char *replacement_of(const char *character, uint32_t code, bool in_drawing) {
  if (in_drawing && code >> 8 == 0x28) return "."; /* Braille: the dots of a plot */
  for (size_t i = 0; in_drawing && i < COUNT_OF(IN_DRAWINGS); i++)
    if (strstr(IN_DRAWINGS[i].characters, character)) return IN_DRAWINGS[i].latex;
  for (size_t i = 0; i < COUNT_OF(ANYWHERE); i++)
    if (strstr(ANYWHERE[i].characters, character)) return ANYWHERE[i].latex;
  return code < ' ' ? " " : "%s";
}

static void escape(Buffer *out, const char *text, bool in_drawing) {
  while (*text && !(in_drawing && strcmp(text, "\n") == 0)) {
    char character[5] = "?";
    uint32_t code = '?';
    size_t size = utf8_decode(text, strnlen(text, 4), &code);
    memcpy(character, text, size);
    buffer_format(out, replacement_of(character, code, in_drawing), character);
    text += size ? size : 1;
  }
}

void latex_escape(Buffer *out, const char *text) {
  escape(out, text, false);
}

void latex_escape_drawing(Buffer *out, const char *lines) {
  escape(out, lines, true);
}
