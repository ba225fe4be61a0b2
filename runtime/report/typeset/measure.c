/* How plain text is set: its signs, its variables and its width. */
#include "runtime/report/typeset/typeset.h"

#include <ctype.h>

#include "support/utf8.h"

enum { LONGEST_EXPONENT = 4 }; /* digits */

Character character_next(const char **text) {
  Character character = {"?", '?'};
  size_t size = utf8_decode(*text, strnlen(*text, 4), &character.code);
  if (size)
    memcpy(character.bytes, *text, size);
  else
    character.code = '?';
  *text += size ? size : 1;
  return character;
}

double measure_character(uint32_t code) {
  /* From " " to "~", in hundredths. */
  static const uint8_t WIDTHS[] = {
      34, 28, 53, 84, 50, 84, 78, 28,  39, 39, 50, 78, 28, 34, 28, 50, 50, 50, 50, 50, 50, 50, 50, 50,
      50, 50, 28, 28, 78, 78, 78, 48,  78, 75, 71, 73, 77, 68, 66, 79, 75, 37, 52, 78, 63, 92, 75, 78,
      68, 78, 74, 56, 73, 75, 75, 103, 75, 75, 62, 28, 50, 28, 50, 50, 28, 50, 56, 45, 56, 45, 31, 50,
      56, 28, 31, 53, 28, 84, 56, 50,  56, 53, 40, 40, 39, 56, 53, 73, 53, 53, 45, 50, 28, 50, 50};
  if (code <= '~') return WIDTHS[code < ' ' ? 0 : code - ' '] / 100.0;
  if (code == U'…') return 1.35;
  if (code == U'≈' || code == U'≤' || code == U'≥' || code == U'−' || code == U'±') return 0.78;
  return code >= 0xBC && code <= 0xBE ? 1.5 : code >= 0xDF && code < 0x180 ? 0.8 : 1.05;
}

static bool joins_word(char byte) {
  return byte && (isalnum((unsigned char)byte) || byte & 0x80 || strchr("_\"'`-", byte));
}

/* Whether this is one of the few digits of an exponent that is a whole number. */
static bool is_in_exponent(const char *text, const char *at) {
  const char *first = at, *end = at;
  while (first > text && at - first < LONGEST_EXPONENT && isdigit((unsigned char)first[-1])) first--;
  while (end - first < LONGEST_EXPONENT && isdigit((unsigned char)*end)) end++;
  return end > at && first > text + 1 && first[-1] == '^' &&
         (isalnum((unsigned char)first[-2]) || first[-2] == ')') && !isalnum((unsigned char)*end) &&
         *end != '^' && *end != '_' && !(*end == '.' && isdigit((unsigned char)end[1]));
}

Character character_typeset(const char *text, const char **at) {
  static const char *const RAISED[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  if (**at == '^' && is_in_exponent(text, *at + 1)) ++*at;
  if (is_in_exponent(text, *at)) return character_next(&(const char *){RAISED[*(*at)++ - '0']});
  static const struct {
    const char *typed;
    Character sign;
  } SIGNS[] = {{"+-", {"±", U'±'}}, {"-", {"−", U'−'}}, {"inf", {"∞", U'∞'}}};
  const char *here = *at;
  bool starts_word = here == text || !joins_word(here[-1]) || (*here == 'i' && here[-1] == '-');
  bool is_flag = *here == '-' && here[1] == 'D' && here[2] == ' '; /* as a file's comment may quote it */
  for (size_t i = 0; starts_word && !is_flag && i < COUNT_OF(SIGNS); i++) {
    size_t length = strlen(SIGNS[i].typed);
    if (strncmp(here, SIGNS[i].typed, length) != 0) continue;
    if (*here == 'i' ? joins_word(here[length]) : here[length] == '-' || !here[length]) continue;
    *at += length;
    return SIGNS[i].sign;
  }
  return character_next(at);
}

static bool is_subscript(const char *at) {
  return !strncmp(at, "₀", 2) && (unsigned char)at[2] <= 0x89;
}

/* Alone in a text, a letter is a label. Beside others it may be a word, as "a" is in English and "y" in
   Spanish, or part of "e.g." or of "1e-6". */
size_t variable_length(const char *text, const char *at) {
  static const char *const RELATIONS[] = {" = ", " ≈ ", " ≤ ", " ≥ ", " < ", " > "};
  if (!isalpha((unsigned char)*at) || (joins_word(at[1]) && !is_subscript(at + 1))) return 0;
  const char *start = at;
  while (start > text && isdigit((unsigned char)start[-1])) start--;
  if (start > text && start[-1] == '-') start--;
  if ((start > text && joins_word(start[-1])) || (at > text && strchr(".,", at[-1]))) return 0;
  if (*at == 'f' && at[1] == '*') return 2;
  for (size_t i = 0; i < COUNT_OF(RELATIONS); i++)
    if (strncmp(at + 1, RELATIONS[i], strlen(RELATIONS[i])) == 0) return 1;
  if (isupper((unsigned char)*at))
    return at >= text + 3 && at[-3] == tolower(*at) && at[-2] == ','; /* (s, S) */
  if (strchr("aeiouwyz", *at) && (at[1] ? at[1] == ' ' && !strchr("+-*/\\", at[2]) : *at == 'a')) return 0;
  return (at > text || at[1]) && !(at[1] && strchr(".,", at[1]) && isalpha((unsigned char)at[2]));
}

bool is_variable_name(const char *text) {
  return islower((unsigned char)*text) && !text[1];
}

double blank_next(const char *text, const char **at) {
  size_t length = *at > text && (*at)[-1] == '_' ? 0 : strspn(*at, "_");
  if (length < 4 || length > 32) return 0;
  *at += length;
  return 1 + 0.5 * (double)length; /* handwriting is wider than type */
}

double measure_next(const char *text, const char **at) {
  double blank = blank_next(text, at);
  if (blank > 0) return blank;
  if (**at == ' ' && (*at == text || (*at)[-1] == ' ')) return (*at)++, 0.5;
  double widening = variable_length(text, *at) ? ITALIC_SLACK : 0;
  return measure_character(character_typeset(text, at).code) + widening;
}

double measure_text(const char *text) {
  double width = 0;
  for (const char *at = text; *at;) width += measure_next(text, &at);
  return width;
}
