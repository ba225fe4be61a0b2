#include "runtime/report/opening.h"

#include "support/utf8.h"

enum { LONGEST_TITLE = 60 };

static const char *opening_comment(Document *document, const char *source) {
  Buffer comment = {0};
  for (const char *line = source + strspn(source, "\n"); *line == '#'; line = line_after(line)) {
    const char *text = line + strspn(line, "#");
    if (*text == ' ') text++;
    if (line[1] != '!') buffer_format(&comment, "%.*s\n", (int)line_length(text), text);
  }
  return document_take(document, &comment);
}

OpeningComment opening_of(Document *document, const char *source, const char *file_name) {
  const char *comment = opening_comment(document, source);
  size_t length = 0;
  while (comment[length] && comment[length] != '\n' &&
         !(comment[length] == '.' && strchr(" \n", comment[length + 1])))
    length++;
  bool is_title = length && length <= LONGEST_TITLE &&
                  (comment[length] == '.' || !comment[length + 1] || comment[length + 1] == '\n');
  if (!is_title) return (OpeningComment){file_name, comment};
  return (OpeningComment){document_format(document, "%.*s", (int)length, comment), comment + length + 1};
}

static bool is_laid_out(const char *line) {
  const char *spaces = strstr(line, "   ");
  return strncmp(line, "  ", 2) == 0 || (spaces && spaces < line + line_length(line));
}

void opening_write(Document *document, const char *comment) {
  for (const char *line = comment + (*comment == ' '); *(line += strspn(line, "\n"));) {
    bool laid_out = is_laid_out(line);
    Buffer text = {0};
    for (; line_length(line) && is_laid_out(line) == laid_out; line = line_after(line))
      buffer_format(&text, "%s%.*s", !text.length ? "" : laid_out ? "\n" : " ", (int)line_length(line), line);
    if (laid_out)
      document_preformatted(document, text.bytes);
    else
      document_paragraph(document, "%s", text.bytes);
    buffer_free(&text);
  }
}
