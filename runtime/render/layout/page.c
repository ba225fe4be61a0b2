/* The room on a page, and text broken into lines that fit it. */
#include "runtime/render/layout/layout.h"

#include <math.h>
#include <string.h>

double layout_room(const PageLayout *layout, TypeSize size) {
  static const double SCALES[] = {1, 0.935, 0.855};
  return layout->width / SCALES[size];
}

const char *layout_take(PageLayout *layout, Buffer *buffer) {
  return arena_take(&layout->arena, buffer);
}

/* At least one character on. Between clauses is better than between words, unless it wastes most of the line.
 */
static const char *end_of_line(const char *line, double room) {
  const char *at = line, *clause = NULL, *space = NULL, *comma = NULL;
  for (double width = 0; *at && *at != '\n';) {
    const char *before = at;
    if (*at == ' ' && at > line && at[-1] != ' ') space = at;
    if (space == at && width > room / 3 && (strchr(",:;", at[-1]) || at[1] == '(')) clause = at;
    width += measure_next(line, &at);
    if (width > room + 1e-6 && before > line) return clause ? clause : space ? space : comma ? comma : before;
    if (strchr(",(/", *before)) comma = at;
  }
  return at;
}

Lines measure_wrap(PageLayout *layout, const char *text, double room) {
  ARRAY(const char *) lines = {0};
  double width = 0;
  while (text && *text) {
    const char *end = end_of_line(text, room);
    ARRAY_PUSH(&lines, arena_string(&layout->arena, text, (size_t)(end - text)));
    width = fmax(width, measure_text(ARRAY_LAST(&lines)));
    text = end + (*end == '\n' ? 1 : strspn(end, " "));
  }
  Lines wrapped = {lines.count ? arena_copy(&layout->arena, lines.items, lines.count, sizeof *lines.items)
                               : NULL,
                   lines.count, width};
  ARRAY_FREE(&lines);
  return wrapped;
}
