/* Any character, for pdflatex with its usual fonts. Symbols become mathematics, and most Latin letters are
   left to LaTeX. For the rest, \ormscchar asks the document whether it has the character. */
#include "runtime/render/latex/latex.h"

#include <ctype.h>
#include <string.h>

#include "runtime/report/latex_escape.h"
#include "support/utf8.h"

enum { LONGEST_WORD = 24 };

/* The character at some place in the first text stands for that at the same place in the second. */
static const struct {
  const char *characters, *letters, *format;
} LOOKALIKES[] = {
    {"₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ", "0123456789+-=()aeoxhklmnpstij", "$_{%c}$"},
    {"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱªº", "0123456789+-=()niao", "$^{%c}$"},
    {"ĄąĘęĮįŲųǪǫ", "AaEeIiUuOo",
     "\\leavevmode{\\ooalign{%c\\crcr\\hidewidth\\lower1.45ex\\hbox{`}\\kern.02em}}"},
    {"ÐĐđĦħŦŧ", "DDdHhTt", "\\leavevmode{\\ooalign{%c\\crcr\\raise.4ex\\hbox{-}\\hidewidth}}"},
    {"ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", "%c"},
    {"−′", "-'", "$%c$"},
    {"ℕℤℚℝℂ", "NZQRC", "\\textbf{%c}"},
    {"\u00A0\u2009\u202F", "~~~", "%c"},
    {"│┃║", "|||", "$%c$"},
};

static const char *const COMMANDS[][2] = {
    {"■█", "\\rule{.6em}{.6em}"},
    {"□░", "{\\fboxsep0pt\\fbox{\\phantom{\\rule{.55em}{.55em}}}}"},
    {"○", "$\\bigcirc$"},
    {"°", "$^\\circ$"},
    {"«", "$\\ll$"},
    {"»", "$\\gg$"},
    {"„", ",{},"},
    {"─━", "---"},
    {"½", "$\\frac12$"},
    {"¼", "$\\frac14$"},
    {"¾", "$\\frac34$"},
    {"£", "$\\mathsterling$"},
    {"§", "$\\mathsection$"},
    {"\uFE0F\u200B\u200D\u00AD\uFEFF", ""},
};

/* LaTeX knows these, but stops at them unless its fonts are in the encoding T1. */
static const char NEEDS_T1[] = "ÞþðŊŋ‚‹›˛";

static bool is_latin(Character character) {
  return (character.code >= 0xC0 && character.code < 0x17F && !strstr("ĸĿŀŉ", character.bytes)) ||
         strstr("ȘșȚț¡¿–—‘’“”€", character.bytes);
}

static void write_beyond_ascii(Buffer *out, Character character) {
  for (size_t i = 0; i < COUNT_OF(LOOKALIKES); i++) {
    const char *all = LOOKALIKES[i].characters, *found = strstr(all, character.bytes);
    if (!found) continue;
    buffer_format(out, LOOKALIKES[i].format, LOOKALIKES[i].letters[utf8_count(all, (size_t)(found - all))]);
    return;
  }
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
    if (!strstr(COMMANDS[i][0], character.bytes)) continue;
    buffer_add(out, COMMANDS[i][1]);
    return;
  }
  MathSymbol symbol = symbol_of_character(character.code);
  bool needs_t1 = strstr(NEEDS_T1, character.bytes);
  if (symbol.class)
    buffer_format(out, "$\\%s$", symbol.command);
  else if (is_latin(character) && !needs_t1)
    buffer_add(out, character.bytes);
  else if (character.code < 0xA0)
    buffer_add_char(out, ' ');
  else if (needs_t1)
    buffer_format(out, LATEX_UNKNOWN "%s}{\\encodingdefault\\string\\TH}", character.bytes);
  else
    buffer_format(out, LATEX_UNKNOWN "%s}{u8:\\detokenize{%s}}", character.bytes, character.bytes);
}

static void write_next(Buffer *out, const char *text, const char **at) {
  const char *here = *at;
  double blank = blank_next(text, at);
  Character character = blank > 0 ? (Character){0} : character_typeset(text, at);
  if (blank > 0) {
    buffer_format(out, "\\rule[-.3ex]{%gem}{.3pt}", blank);
  } else if (character.code >= 0x80) {
    write_beyond_ascii(out, character);
  } else if (*here == '^') {
    buffer_add(out, "\\texttt{\\char94}");
  } else if (variable_length(text, here)) {
    *at = here + variable_length(text, here);
    buffer_format(out, *at > here + 1 ? "$%c^*$" : "$%c$", *here);
  } else if (*here == '"') {
    buffer_add(out, here == text || strchr(" ([{", here[-1]) ||
                            (here[-1] == ',' && isalnum((unsigned char)here[1]))
                        ? "{``}"
                        : "{''}");
  } else if (*here == '$') {
    buffer_add(out, "$\\$$"); /* in text it needs a font that small installations lack */
  } else if (*here == ' ' && (here == text || here[-1] == ' ')) {
    buffer_add(out, "\\hspace*{.5em}");
  } else {
    latex_escape(out, character.bytes);
    if (strchr("-!?`'", *here) && **at && strchr("-`'", **at))
      buffer_add(out, "\\kern.08em{}"); /* no ligature */
  }
}

void latex_text(Buffer *out, const char *text) {
  for (const char *at = text; *at;) write_next(out, text, &at);
}

void latex_prose(Buffer *out, const char *text) {
  bool in_code = false;
  size_t word = 0;
  for (const char *at = text; *at;) {
    word = *at == ' ' ? 0 : word + 1;
    if (word && word % 1000 == 0) buffer_add(out, "%\n"); /* TeX reads lines of a limited length */
    if (word > LONGEST_WORD && word % 4 == 0) buffer_add(out, "\\allowbreak{}");
    if (*at == '`' && (in_code || strchr(at + 1, '`'))) {
      buffer_add(out, (in_code = !in_code) ? "\\texttt{" : "}");
      at++;
    } else if (in_code && isalnum((unsigned char)*at)) {
      buffer_add_char(out, *at++);
    } else if (in_code && strchr("{}_^<>|\\\"-", *at)) {
      buffer_format(out, "\\char%d{}", *at++);
    } else {
      write_next(out, text, &at);
    }
  }
}

void latex_typewriter(Buffer *out, const char *text) {
  static const char *const SUBSTITUTES[][2] = {
      {" ", "~"},  {"-─━═", "{-}"}, {"│┃║┤", "|"}, {"├└┌┐┘┬┴┼", "+"}, {"█▄▀■▏", "\\#"},   {"░·", "."},
      {"●•", "@"}, {"○", "o"},      {"♛", "Q"},    {"╱", "/"},        {"╲", "\\char92{}"}};
  while (*text) {
    Character character = character_next(&text);
    const char *substitute = character.code >> 8 == 0x28 ? "." : NULL; /* Braille: the dots of a plot */
    for (size_t i = 0; i < COUNT_OF(SUBSTITUTES); i++)
      if (strstr(SUBSTITUTES[i][0], character.bytes)) substitute = SUBSTITUTES[i][1];
    if (substitute)
      buffer_add(out, substitute);
    else if (strstr("\\{}$&#%_^~<>|\"`", character.bytes))
      buffer_format(out, "\\char%u{}", character.code);
    else if (character.code > ' ' && character.code < 0x7F)
      buffer_add(out, character.bytes);
    else
      latex_text(out, character.bytes);
  }
}

void latex_math(Buffer *out, const char *latex) {
  while (*latex) {
    size_t blank = 0;
    while (strncmp(latex + 2 * blank, "\\_", 2) == 0) blank++;
    if (blank >= 4) {
      buffer_format(out, "\\rule[-.3ex]{%gem}{.3pt}", 0.5 * (double)blank);
      latex += 2 * blank;
      continue;
    }
    Character character = character_next(&latex);
    buffer_add(out, character.code < 0x80 ? character.bytes : "\\text{");
    if (character.code < 0x80) continue;
    write_beyond_ascii(out, character);
    buffer_add_char(out, '}');
  }
}
