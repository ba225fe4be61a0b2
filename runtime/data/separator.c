/* Each line votes for the separators that it holds outside quotes. A comma between digits may be a decimal
   comma, so it gets the vote only where the line has nothing better. */
#include "runtime/data/table.h"

#include <string.h>
#include <strings.h>

/* A tie goes to the earlier. */
typedef enum Separator { TAB, SEMICOLON, BAR, COMMA, BLANKS, SEPARATOR_COUNT } Separator;
static const char SEPARATORS[] = {'\t', ';', '|', ',', SEPARATOR_BLANKS, '\0'};

typedef struct LineClues {
  bool has[SEPARATOR_COUNT]; /* BLANKS: a space between two numbers */
  bool has_plain_comma, has_text;
} LineClues;

static bool is_above_numbers(const char *line_end) {
  const char *next = line_end + (*line_end == '\n');
  size_t length = strcspn(next, "\n");
  return length && strspn(next, "0123456789+-./eE \t") >= length && strcspn(next, "0123456789") < length;
}

bool separator_skips_line(const char *line) {
  line += strspn(line, " ");
  size_t length = strcspn(line, "\n");
  if (!strncmp(line, "```", 3)) return true;
  if (line[0] == '|' && strspn(line, "|-: ") == length) return !strncmp(line + strspn(line, "|: "), "--", 2);
  if (line[0] != '#' || line[1] != ' ') return false;
  /* Without a word it may be the row of a maze, but those do not stand above numbers. */
  bool has_letter = false;
  for (size_t i = 1; i < length; i++) {
    if (data_is_letter(line[i - 1]) && data_is_letter(line[i])) return true;
    has_letter |= data_is_letter(line[i]);
  }
  return has_letter && is_above_numbers(line + length);
}

static bool starts_number(const char *at) {
  at += strspn(at, " ");
  at += !strncmp(at, "−", strlen("−")) ? strlen("−") : *at == '-' || *at == '+';
  return data_is_digit(*at);
}

const char *separator_closing_parenthesis(const char *at) {
  const char *end = *at == '(' ? at + 1 + strcspn(at + 1, "()\n") : at;
  return end > at && *end == ')' ? end : NULL;
}

/* Gives the start of the next line. */
static const char *scan_line(const char *start, bool delimited, bool has_pairs, LineClues *line) {
  const char *at = start;
  for (; *at && *at != '\n'; at++) {
    if (data_is_digit(*at)) {
      line->has_text = true;
      continue;
    }
    const char *closing =
        *at == '"' && (at == start || strchr("\t;|, \"", at[-1])) ? strchr(at + 1, '"') : NULL;
    bool after_digit = at > start && data_is_digit(at[-1]);
    if (!closing && has_pairs) closing = separator_closing_parenthesis(at);
    if (closing) at = closing;
    bool is_layout = *at == '\t' && (!line->has_text || at[-1] == ' ') && !delimited;
    for (Separator candidate = TAB; candidate < BLANKS && !is_layout; candidate++)
      line->has[candidate] |= *at == SEPARATORS[candidate];
    line->has[BLANKS] |= *at == ' ' && after_digit && starts_number(at);
    line->has_plain_comma |=
        *at == ',' && !(after_digit && (has_pairs ? starts_number(at + 1) : data_is_digit(at[1])));
    line->has_text |= *at != ' ' && *at != '\t';
  }
  return at + (*at == '\n');
}

/* `delimited`: the file's name promises a separator other than blanks. */
static void vote(LineClues line, bool delimited, size_t *votes) {
  bool blanks = line.has[BLANKS] && !delimited;
  votes[TAB] += line.has[TAB] && !blanks;
  votes[SEMICOLON] += line.has[SEMICOLON];
  votes[BAR] += line.has[BAR];
  votes[COMMA] += line.has_plain_comma ||
                  (line.has[COMMA] && !line.has[TAB] && !line.has[SEMICOLON] && !line.has[BAR] && !blanks);
  votes[BLANKS] += line.has[BLANKS];
}

static char elect(const char *text, bool delimited, bool has_pairs) {
  size_t votes[SEPARATOR_COUNT] = {0}, lines = 0;
  while (*text) {
    LineClues line = {0};
    if (separator_skips_line(text)) text += strcspn(text, "\n");
    text = scan_line(text, delimited, has_pairs, &line);
    if (line.has_text) vote(line, delimited, votes);
    lines += line.has_text;
  }
  Separator best = TAB;
  for (Separator candidate = TAB; candidate <= BLANKS; candidate++)
    if (votes[candidate] > votes[best]) best = candidate;
  if (votes[best] && (delimited || 2 * votes[best] >= lines)) return SEPARATORS[best];
  return delimited ? SEPARATOR_NONE : SEPARATOR_BLANKS;
}

char separator_find(const DataFile *file, uint32_t *start) {
  const char *text = file->source->text, *hint = text + (*text == '"');
  size_t prefix = strlen("sep=");
  bool declared = !strncasecmp(hint, "sep=", prefix) && hint[prefix] > 0 && hint[prefix] != '\n';
  *start = declared ? (uint32_t)strcspn(text, "\n") : 0;
  if (declared) return hint[prefix];
  return elect(text, data_has_extension(file, "csv") || data_has_extension(file, "tsv"), file->has_pairs);
}
