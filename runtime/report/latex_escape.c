#include "runtime/report/latex_escape.h"

#include <string.h>

static const char *format_of(char byte) {
  switch (byte) {
  case '\\': return "\\textbackslash{}";
  case '^': return "\\textasciicircum{}";
  case '~': return "\\textasciitilde{}";
  case '<': return "\\textless{}";
  case '>': return "\\textgreater{}";
  case '|': return "\\textbar{}";
  case '"': return "\\texttt{\\char34}";
  case '`': return "{}`"; /* after "!", it would make a ligature */
  case '[':
  case '*': return "{%c}"; /* after "\\", these would be read as its options */
  default: return (unsigned char)byte < ' ' || byte == '\x7F' ? " " : strchr("{}$&#%_", byte) ? "\\%c" : "%c";
  }
}

void latex_escape(Buffer *out, const char *text) {
  for (; *text; text++) buffer_format(out, format_of(*text), *text);
}
