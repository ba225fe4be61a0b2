#include "runtime/tools/play/play.h"

#include <ctype.h>
#include <strings.h>

typedef enum Fit { FIT_NONE, FIT_PART, FIT_WHOLE_BUT_CASE, FIT_WHOLE, FIT_AS_SHOWN } Fit;

/* The words of a text, each followed by one space. */
static char *words_of(const char *text) {
  static const char BETWEEN[] = " \t\r\n()[],=\"'";
  Buffer words = {0};
  buffer_add(&words, "");
  for (text += strspn(text, BETWEEN); *text; text += strspn(text, BETWEEN)) {
    size_t length = strcspn(text, BETWEEN);
    buffer_add_bytes(&words, text, length);
    buffer_add_char(&words, ' ');
    text += length;
  }
  return buffer_take(&words);
}

static Fit fit_of(const char *typed, const char *name) {
  size_t length = strlen(typed), whole = strlen(name);
  if (!length || length > whole) return FIT_NONE;
  if (strcasecmp(typed, name) == 0) return strcmp(typed, name) == 0 ? FIT_WHOLE : FIT_WHOLE_BUT_CASE;
  if (length == whole) return FIT_NONE;
  bool starts = strncasecmp(typed, name, length) == 0;
  bool ends = name[whole - length - 1] == ' ' && strcasecmp(typed, name + whole - length) == 0;
  return starts || ends ? FIT_PART : FIT_NONE;
}

static Fit fit_of_move(const char *typed, MoveName name) {
  char *shown = words_of(name.shown), *notation = words_of(name.notation);
  Fit as_shown = fit_of(typed, shown), as_written = fit_of(typed, notation);
  bool is_label = strcmp(shown, notation) != 0;
  free(shown);
  free(notation);
  return as_shown == FIT_WHOLE && is_label ? FIT_AS_SHOWN : as_shown > as_written ? as_shown : as_written;
}

/* Several moves may share a label, but those that are written alike are the same move. */
static TypedMove by_name(const char *line, const MoveName *names, size_t count) {
  char *typed = words_of(line);
  TypedMove found = {0};
  Fit best = FIT_NONE;
  for (size_t i = 0; i < count; i++) {
    Fit fit = fit_of_move(typed, names[i]);
    bool is_repeat = fit == best && fit >= FIT_WHOLE &&
                     (fit == FIT_WHOLE || strcmp(names[i].notation, names[found.move].notation) == 0);
    if (fit > best) found = (TypedMove){.move = i, .is_whole = fit > FIT_PART}, best = fit;
    found.fitting += fit && fit == best && !is_repeat;
  }
  free(typed);
  return found;
}

TypedMove typed_move(const char *line, const MoveName *names, size_t count) {
  char *end;
  unsigned long long number = strtoull(line, &end, 10);
  if (!isdigit((unsigned char)*line) || *end) return by_name(line, names, count);
  return (TypedMove){.fitting = number && number <= count, .move = (size_t)number - 1, .is_number = true};
}
