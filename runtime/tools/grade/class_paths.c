/* Canvas names a download `name[_LATE]_USER_FILE_file`, or `name[_LATE]_USER_text.html` if it was typed in.
   Moodle names a folder `Name_N_assignsubmission_PLUGIN`, or begins a file's name so. What follows was chosen
   by the student, and may look like a label too, so only the first one in a path counts. */
#include "runtime/tools/grade/class.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "support/encoding.h"

static const char DIGITS[] = "0123456789";
static const char MOODLE_MARK[] = "_assignsubmission_";

static const char *between(Arena *arena, const char *start, const char *end) {
  return arena_string(arena, start, (size_t)(end - start));
}

static const char *start_of_part(const char *path, const char *at) {
  while (at > path && at[-1] != '/') at--;
  return at;
}

static bool read_moodle(Arena *arena, const char *path, PathLabel *label) {
  const char *mark = strstr(path, MOODLE_MARK);
  if (!mark) return false;
  const char *start = start_of_part(path, mark), *number = mark;
  while (number > start && isdigit((unsigned char)number[-1])) number--;
  if (number == mark || number == start || number[-1] != '_') return false;
  const char *file = mark + strlen(MOODLE_MARK);
  file += strcspn(file, "_/");
  file += *file == '_';
  Buffer prefix = {0};
  buffer_format(&prefix, "%.*s%sfile", (int)(mark - start), start, MOODLE_MARK);
  *label = (PathLabel){DOWNLOAD_MOODLE, between(arena, start, number - 1), between(arena, number, mark),
                       arena_string(arena, prefix.bytes, prefix.length), .file = file + (*file == '/')};
  buffer_free(&prefix);
  return true;
}

/* The end of the number in a "_123_" that starts at `at`, or NULL. */
static const char *end_of_number(const char *at) {
  const char *end = *at == '_' ? at + 1 + strspn(at + 1, DIGITS) : at;
  return end > at + 1 && *end == '_' ? end : NULL;
}

static bool read_canvas(Arena *arena, const char *start, PathLabel *label) {
  static const char LATE[] = "_LATE";
  const char *user = start;
  while (*user && !end_of_number(user)) user++;
  if (!*user) return false;
  const char *user_end = end_of_number(user), *end = end_of_number(user_end);
  if (!end && strcmp(user_end, "_text.html") != 0 && strcmp(user_end, "_link.html") != 0) return false;
  if (!end) end = user_end;
  bool is_late =
      (size_t)(user - start) >= strlen(LATE) && !strncasecmp(user - strlen(LATE), LATE, strlen(LATE));
  const char *name = between(arena, start, user - (is_late ? strlen(LATE) : 0));
  /* Under anonymous grading the number is made up. */
  if (strcmp(name, "anon") == 0 || strcmp(name, "LATE_anon") == 0) return false;
  *label =
      (PathLabel){DOWNLOAD_CANVAS, name,   between(arena, user + 1, user_end), between(arena, start, end),
                  end + 1,         is_late};
  return true;
}

PathLabel path_label(Arena *arena, const char *path) {
  PathLabel label = {.file = path};
  const char *file = start_of_part(path, path + strlen(path)), *mark = strstr(path, MOODLE_MARK);
  if ((mark && mark < file) || !read_canvas(arena, file, &label)) read_moodle(arena, path, &label);
  return label;
}

const char *name_key(Arena *arena, const char *name) {
  Buffer text = {0};
  encoding_decode(name, strlen(name), &text); /* macOS stores an accent apart from its letter */
  char *key = arena_new(arena, text.length + 1, 1), *end = key;
  for (const char *at = buffer_string(&text); *at; at++) {
    if (!strncmp(at, "\u00A0", 2))
      at++;
    else if (*at & 0x80)
      *end++ = *at;
    else if (isalnum((unsigned char)*at))
      *end++ = (char)tolower(*at);
  }
  buffer_free(&text);
  return key;
}

bool label_has_name(const PathLabel *label, const char *name) {
  Arena arena = {0};
  int surplus[UINT8_MAX + 1] = {0};
  for (const char *at = name_key(&arena, label->name); *at; at++) surplus[(uint8_t)*at]++;
  for (const char *at = name_key(&arena, name); *at; at++) surplus[(uint8_t)*at]--;
  arena_free(&arena);
  for (size_t i = 'a'; i <= (label->download == DOWNLOAD_CANVAS ? 'z' : UINT8_MAX); i++)
    if (surplus[i]) return false;
  return true;
}
